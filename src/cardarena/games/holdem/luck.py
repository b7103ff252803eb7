# Compiled with mypyc.
"""What the cards gave each seat in a hand.

At each deal, a seat's luck is the worth of its position afterwards, less its worth beforehand.
Both are means of one payoff over the boards that could come, with the chips as they lay before
the deal. So luck averages 0 whatever that payoff is, and however anyone plays.

The payoff is the pots at a showdown, and a guess at the bets still to come, which go from the
second best hand to the best. The numbers below were fitted to the house bots' play. Others would
take out less luck, and add no bias.
"""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from cardarena.games.holdem.betting import LIMIT, RIVER, Betting, Pot
from cardarena.games.holdem.hand import BOARD_SIZES, Hand
from cardarena.games.holdem.odds import deck_without, ranks_in
from cardarena.games.holdem.strength import ALL_RANKS, CATEGORY_SHIFT, DECK_SIZE, bits_of, strength
from cardarena.kit.chance import Chance
from cardarena.kit.masks import cards_in

_TO_COME: Final[list[float]] = [14.0, 8.5, 5.3, 1.5]
"""By the street being dealt: big blinds that a good hand adds, where each side has put in one."""
_GROWTH: Final = 0.7
"""That rises with the pot, to this power."""
_MOST_OF_A_STACK: Final = 0.25
_LIMIT_BLINDS_A_STREET: Final = 3
_LOW_PAIR: Final = 0.2
"""How eagerly it is played, where top pair or better is 1."""
_BLINDS_A_SHUFFLE: Final = 60
"""A larger pot has more boards sampled: one pass through the deck for so many big blinds."""
_MOST_SHUFFLES: Final = 4


class Prospects:
    """By seat, over the boards that could come."""

    def __init__(self, pots: int, seats: int) -> None:
        # Its share of one pot after another, and what it takes of each chip of the bets to come.
        self.shares = vec[float]([0.0] * (pots * seats))
        self.swings = vec[float]([0.0] * seats)


class LuckMeter:
    """For one finished hand. `chance` must be unknown to the bots, and no part of the deal."""

    def __init__(self, hand: Hand, chance: Chance) -> None:
        self._hand, self._stacks = hand, hand.starting_stacks()
        self._big_blind = hand.betting.stakes.big_blind
        deck = deck_without(bits_of([card for hole in hand.dealt for card in hole]))
        shuffles = 1 + hand.betting.pot // (_BLINDS_A_SHUFFLE * self._big_blind)
        self._decks: list[list[int]] = []
        for _ in range(min(shuffles, _MOST_SHUFFLES)):
            chance.shuffle(deck)
            self._decks.append(deck.copy())
        self._asked: list[int] = []
        self._answer = Prospects(0, 0)

    def luck(self) -> list[float]:
        hand, seats = self._hand, len(self._stacks)
        luck = [0.0] * seats
        dealt_in = sum([1 << seat for seat in range(seats) if self._stacks[seat]])
        # As if all had called the big blind, so that beforehand the seats are alike.
        called = min([self._big_blind] + [stack for stack in self._stacks if stack])
        betting = self._betting(dealt_in, [called if stack else 0 for stack in self._stacks])
        pots = [Pot(betting.pot, dealt_in)]
        before = Prospects(1, seats)
        for seat in cards_in(dealt_in):
            before.shares[seat] = 1 / dealt_in.bit_count()
        self._add(luck, 0, betting, pots, before, self._prospects(0, betting, pots, hand.dealt))
        for street in range(1, len(hand.stages) + 1):
            stage = hand.stages[street - 1]
            betting = self._betting(stage.live, stage.committed)
            pots = betting.pots(stage.committed)
            before = self._prospects(street - 1, betting, pots, stage.holes)
            # Once the betting is over, the rest of the board is as good as one deal.
            all_in = betting.with_chips().bit_count() < 2
            after = self._prospects(RIVER if all_in else street, betting, pots, stage.holes)
            self._add(luck, street, betting, pots, before, after)
            if all_in:
                break
        return luck

    def _betting(self, live: int, committed: list[int]) -> Betting:
        left = [self._stacks[seat] - committed[seat] for seat in range(len(committed))]
        betting = Betting(self._hand.betting.stakes, left, self._hand.betting.button)
        betting.live, betting.committed, betting.pot = live, committed, sum(committed)
        return betting

    def _add(
        self,
        luck: list[float],
        street: int,
        betting: Betting,
        pots: list[Pot],
        before: Prospects,
        after: Prospects,
    ) -> None:
        to_come = self._to_come(street, betting)
        for seat in range(len(luck)):
            luck[seat] += to_come * (after.swings[seat] - before.swings[seat])
            for at in range(len(pots)):
                own = at * len(luck) + seat
                luck[seat] += pots[at].amount * (after.shares[own] - before.shares[own])

    def _to_come(self, street: int, betting: Betting) -> float:
        stacks = sorted([betting.stacks[seat] for seat in cards_in(betting.live)])
        room = stacks[-2]
        if betting.stakes.structure == LIMIT:
            room = min(room, (4 - street) * _LIMIT_BLINDS_A_STREET * self._big_blind)
        blinds = betting.pot / (2.0 * self._big_blind)
        usual: float = _TO_COME[street] * self._big_blind * blinds**_GROWTH
        # In a crowd, the two best hands at the end are seldom the two that stay.
        return min(usual, _MOST_OF_A_STACK * room) / (len(stacks) - 1)

    def _prospects(
        self, street: int, betting: Betting, pots: list[Pot], holes: list[list[int]]
    ) -> Prospects:
        held, masks = [bits_of(hole) for hole in holes], [pot.seats for pot in pots]
        asked = [street, betting.with_chips(), *held, *masks]
        if asked != self._asked:
            self._asked = asked
            self._answer = _prospects_on(self._boards(street), held, masks, betting.with_chips())
        return self._answer

    def _boards(self, street: int) -> vec[i64]:
        """Each run of neighbours in a shuffled deck, so that every card comes equally often."""
        size = BOARD_SIZES[street]
        known: i64 = bits_of(self._hand.runout[:size])
        lacking: i64 = 5 - size
        if not lacking:
            return vec[i64]([known])
        boards = vec[i64](capacity=DECK_SIZE)
        for shuffled in self._decks[:1] if lacking == 1 else self._decks:
            deck = vec[i64](capacity=DECK_SIZE)
            card: i64
            for card in shuffled:
                if not card & known:
                    deck = append(deck, card)
            board = known
            count: i64 = len(deck)
            for at in range(count - lacking, count):
                board += deck[at]
            for at in range(count):
                board += deck[at] - deck[at - lacking]
                boards = append(boards, board)
        return boards


def _prospects_on(boards: vec[i64], held: list[int], pots: list[int], betting: i64) -> Prospects:
    """`pots` and `betting` are masks: of the seats that can win each, and that can still bet."""
    seats: i64 = len(held)
    holes, masks, strengths = vec[i64](held), vec[i64](pots), vec[i64](held)
    found, part = Prospects(len(pots), seats), 1.0 / float(len(boards))
    for board in boards:
        for seat in range(seats):
            strengths[seat] = strength(board | holes[seat]) if masks[0] >> seat & 1 else 0
        for at in range(len(masks)):
            _share(found.shares, at * seats, part, masks[at], strengths)
        if betting & betting - 1:
            _swing(found.swings, part, board, betting, strengths)
    return found


def _share(shares: vec[float], first: i64, part: float, pot: i64, strengths: vec[i64]) -> None:
    best: i64 = -1
    winners: i64 = 0
    for seat in range(len(strengths)):
        if pot >> seat & 1 and strengths[seat] >= best:
            winners = winners + 1 if strengths[seat] == best else 1
            best = strengths[seat]
    for seat in range(len(strengths)):
        if pot >> seat & 1 and strengths[seat] == best:
            shares[first + seat] += part / float(winners)


def _swing(swings: vec[float], part: float, board: i64, betting: i64, strengths: vec[i64]) -> None:
    seats: i64 = len(strengths)
    best: i64 = 0
    second: i64 = 0
    tied: i64 = 0
    for seat in range(seats):
        if betting >> seat & 1:
            if strengths[seat] > best:
                best, second = strengths[seat], best
            elif strengths[seat] > second:
                second = strengths[seat]
    if best == second:
        return
    shared = strength(board)
    swing = part * (_eagerness(best, shared, board) + _eagerness(second, shared, board))
    for seat in range(seats):
        if betting >> seat & 1 and strengths[seat] == second:
            tied += 1
    for seat in range(seats):
        if betting >> seat & 1 and strengths[seat] >= second:
            swings[seat] += swing if strengths[seat] == best else -swing / float(tied)


def _eagerness(own: i64, shared: i64, board: i64) -> float:
    """From a hand's strength and the board's: 0 if it makes no more than the board does."""
    category = own >> CATEGORY_SHIFT
    if category == shared >> CATEGORY_SHIFT:
        return 0.0
    paired = own >> 13 & ALL_RANKS & ~(shared >> 13)
    if category > 2 or paired & paired - 1 or 2 * paired > ranks_in(board):
        return 1.0
    return _LOW_PAIR

# Compiled with mypyc.
"""What the cards gave each seat in a hand.

At each deal, a seat's luck is the worth of its position afterwards, less its worth beforehand.
Both are means of one payoff over the boards that could come, with the chips as they lay before
the deal. So luck averages 0 whatever that payoff is, however anyone plays, and whatever a
variant has drawn from the deck.

The payoff is the pots at a showdown, and a guess at the bets still to come, which go from the
second best hand to the best. The numbers below were fitted to the house bots' play. Others would
take out less luck, and add no bias.
"""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from cardarena.games.holdem.betting import LIMIT, RIVER, Betting, Pot
from cardarena.games.holdem.hand import Hand, board_size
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
_USUAL_BLINDS: Final = 3.0
_MOST_BLINDS_COUNTED: Final = 30.0
_BLINDS_A_SHUFFLE: Final = 60
"""A larger pot has more boards sampled: one pass through the deck for so many big blinds."""
_MOST_SHUFFLES: Final = 4


class Prospects:
    """By seat, over the boards that could come."""

    def __init__(self, pots: int, seats: int) -> None:
        # Its share of one pot after another, and what it takes of each chip of the bets to come.
        self.shares = vec[float]([0.0] * (pots * seats))
        self.swings = vec[float]([0.0] * seats)


def liveliness(hand: Hand) -> float:
    """What two seats both bet beyond the blinds, where 1 is the mean that the guess suits."""
    stakes = hand.betting.stakes
    matched = sorted(map(hand.betting.wagered, range(hand.betting.seats)))[-2]
    blinds = (matched - (0 if stakes.lone_ante else stakes.ante)) / stakes.big_blind - 1
    return min(max(blinds, 0.0), _MOST_BLINDS_COUNTED) / _USUAL_BLINDS


class LuckMeter:
    """For one finished hand. `chance` must be unknown to the bots, and no part of the deal.

    The `weight` of its guesses may follow from earlier hands, but never from this or a later one.
    """

    def __init__(self, hand: Hand, chance: Chance, weight: float) -> None:
        self._hand, self._weight, self._big_blind = hand, weight, hand.betting.stakes.big_blind
        deck = deck_without(bits_of([card for hole in hand.dealt for card in hole]))
        shuffles = 1 + hand.betting.pot // (_BLINDS_A_SHUFFLE * self._big_blind)
        self._decks: list[list[int]] = []
        for _ in range(min(shuffles, _MOST_SHUFFLES)):
            chance.shuffle(deck)
            self._decks.append(deck.copy())
        self._asked: list[int] = []
        self._answer = Prospects(0, 0)
        self.luck = [0.0] * hand.betting.seats
        self._first_deal()
        for stage in hand.stages:
            betting, street = stage.betting, stage.betting.street + 1
            pots, whole = betting.pots(betting.committed), max(board_size(street), 5)
            before = self._prospects(stage, board_size(street - 1), whole, pots)
            after = self._prospects(stage, board_size(street), whole, pots)
            self._add(min(street, RIVER), betting, pots, before, after)

    def _first_deal(self) -> None:
        """As if all had called the big blind, so that beforehand the seats are alike."""
        hand, stacks = self._hand, self._hand.starting_stacks()
        betting = Betting(hand.betting.stakes, stacks, hand.betting.button)
        betting.seat_blinds()
        called = min([self._big_blind] + [stack for stack in stacks if stack])
        before = Prospects(1, betting.seats)
        for seat in cards_in(betting.live):
            betting.put(seat, called)
            before.shares[seat] = 1 / betting.live.bit_count()
        pots = [Pot(betting.pot, betting.live)]
        after = self._prospects(Hand(betting, hand.dealt, []), 0, 5, pots)
        self._add(0, betting, pots, before, after)

    def _add(
        self, street: int, betting: Betting, pots: list[Pot], before: Prospects, after: Prospects
    ) -> None:
        to_come, seats = self._weight * self._to_come(street, betting), betting.seats
        # That the first pot will be called is a guess as well.
        sure = 1.0 if street or betting.with_chips().bit_count() < 2 else self._weight
        for seat in range(seats):
            self.luck[seat] += to_come * (after.swings[seat] - before.swings[seat])
            for at in range(len(pots)):
                own = at * seats + seat
                self.luck[seat] += sure * pots[at].amount * (after.shares[own] - before.shares[own])

    def _to_come(self, street: int, betting: Betting) -> float:
        stacks = sorted([betting.stacks[seat] for seat in cards_in(betting.live)])
        room = stacks[-2]
        if betting.stakes.structure == LIMIT:
            room = min(room, (4 - street) * _LIMIT_BLINDS_A_STREET * self._big_blind)
        blinds = betting.pot / (2.0 * self._big_blind)
        usual: float = _TO_COME[street] * self._big_blind * blinds**_GROWTH
        # In a crowd, the two best hands at the end are seldom the two that stay.
        return min(usual, _MOST_OF_A_STACK * room) / (len(stacks) - 1)

    def _prospects(self, stage: Hand, size: int, whole: int, pots: list[Pot]) -> Prospects:
        """With `size` cards of the board known, of `whole`."""
        held, masks = [bits_of(hole) for hole in stage.holes], [pot.seats for pot in pots]
        drawn, betting = bits_of(stage.drawn), stage.betting.with_chips()
        asked = [size, whole, drawn, betting, *held, *masks]
        if asked != self._asked:
            known = bits_of(self._hand.runout[:size])
            boards = self._boards(known, whole - size, known | drawn | sum(held))
            self._asked, self._answer = asked, _prospects_on(boards, held, masks, betting)
        return self._answer

    def _boards(self, known: i64, lacking: i64, gone: i64) -> vec[i64]:
        """Each run of neighbours in a shuffled deck, so that every card comes equally often."""
        if not lacking:
            return vec[i64]([known])
        boards = vec[i64](capacity=DECK_SIZE)
        for shuffled in self._decks[:1] if lacking == 1 else self._decks:
            deck = vec[i64](capacity=DECK_SIZE)
            card: i64
            for card in shuffled:
                if not card & gone:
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

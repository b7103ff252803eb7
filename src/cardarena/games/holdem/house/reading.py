"""What the house bots make of a turn: the betting, their cards' worth, and what rivals may hold."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from cardarena.games.holdem.betting import Betting
from cardarena.games.holdem.hand import Hand
from cardarena.games.holdem.house.heads_up import Line, Position
from cardarena.games.holdem.odds import outs, standing
from cardarena.games.holdem.rules import HoldemState
from cardarena.games.holdem.strength import DECK_SIZE, RANK, bits_of
from cardarena.kit.standard_deck import CARD_OF
from cardarena.turn import Turn
from cardarena.v1.games.holdem_pb2 import HoldemView

STARTING_HANDS = 169
_DEALT_FOR_ONE_KEPT = 12
_SLIPS = 0.01
"""Added to an action's chance with any cards, as a rival need not play as we think."""


class Holding(NamedTuple):
    standing: float
    """The share of all hands that it beats as things are."""
    outs: int = 0
    starting_hand: int = 0
    """Before the flop, which of the 169."""


def starting_hand(first: int, second: int) -> int:
    low, high = sorted((RANK[first], RANK[second]))
    return 13 * high + low if first // 13 == second // 13 else 13 * low + high


def _merit(hand: int) -> float:
    """Roughly its percent of the pot against a random hand."""
    first, second = divmod(hand, 13)
    low, high = sorted((first, second))
    if low == high:
        return 53 + 2.7 * high
    return 29 + 2 * high + low + 3 * (first > second) + 0.7 * max(0, 4 - high + low)


_MERITS = sorted(_merit(starting_hand(*pair)) for pair in combinations(range(DECK_SIZE), 2))
_PREFLOP = [
    Holding(bisect_left(_MERITS, _merit(hand)) / len(_MERITS), 0, hand)
    for hand in range(STARTING_HANDS)
]


def holding_of(hole: list[int], board: list[int]) -> Holding:
    if not board:
        return max([_PREFLOP[starting_hand(*pair)] for pair in combinations(hole, 2)])
    return _after_flop(bits_of(hole), bits_of(board))


@lru_cache(maxsize=2048)
def _after_flop(hole: int, board: int) -> Holding:
    return Holding(standing(hole, board), outs(hole, board) if board.bit_count() < 5 else 0)


class Spot:
    """A turn. A policy must not read `hole`, as it is also asked about other hands."""

    def __init__(self, turn: Turn[HoldemView]) -> None:
        view = self.view = turn.view
        self.options = turn.game.options
        self.hole = [CARD_OF[code] for code in view.hand]
        self.board = [CARD_OF[code] for code in view.board]
        self.preflop = view.street == "preflop"
        self.level = max(*view.bets, view.big_blind * self.preflop)
        self.rivals = view.folded[:].count(False) - 1
        matched = view.bets[view.seat] + view.to_call
        self.pot = view.pot + view.to_call - sum([max(bet - matched, 0) for bet in view.bets])
        """After a call, without the chips that the seat is too short to win."""
        self.price = view.to_call / (self.pot or 1)
        """The share of the pot that a call must win to break even."""
        self.stay = "call" if view.to_call else "check"
        self.give_up = "fold" if view.to_call else "check"

    def raising(self, halves: float) -> str:
        """By so many halves of the pot, as nearly as the rules allow."""
        called = self.view.pot + self.level - self.view.bets[self.view.seat]
        return self._raising_to(self.level + int(called * halves // 2))

    @cached_property
    def heads_up(self) -> tuple[Position, Line] | None:
        """How the hand began, and its actions. None unless it is heads-up no-limit."""
        view = self.view
        chips = zip(view.stacks, view.bets, view.committed, strict=True)
        behind = [stack + bet for stack, bet, committed in chips if stack or committed]
        if len(behind) != 2 or self.options["betting"] != "no_limit":
            return None
        # Antes, which count as split evenly, are all that the earlier streets' bets leave over.
        matched = {action.street: action.amount for action in view.actions}
        settled, earlier = (view.pot - sum(view.bets)) // 2, {}
        stack = settled + min(behind)
        for street, amount in reversed(matched.items()):
            earlier[street] = settled = settled - amount * (street != view.street)
        line = [min(earlier[action.street] + action.amount, stack) for action in view.actions]
        blind = view.big_blind
        return Position(stack, blind, settled + blind // 2, settled + blind), tuple(line)

    def named(self, choices: Mapping[int, Any]) -> dict[str, Any]:
        """From the chances of a Position's choices to those of the table's actions."""
        assert self.heads_up
        start, line = self.heads_up
        level, chances = start.after(*line).level, dict[str, Any]()
        for total, chance in choices.items():
            action = self.stay if total == level else self.give_up
            if total > level:
                action = self._raising_to(self.level + total - level)
            chances[action] = chances.get(action, 0) + chance
        return chances

    def _raising_to(self, wanted: int) -> str:
        amount = min(max(wanted, self.view.min_raise), self.view.max_raise)
        return f"raise:{amount}" if amount else self.stay


Policy = Callable[[Spot, Holding], dict[str, float]]
"""Gives the chance of each action, so that a best response can read it."""


def acting(policy: Policy) -> Callable[[Turn[HoldemView]], str]:
    def act(turn: Turn[HoldemView]) -> str:
        spot = Spot(turn)
        chances = policy(spot, holding_of(spot.hole, spot.board))
        return turn.rng.choices(list(chances), list(chances.values()))[0]

    return act


def likely_tables(turn: Turn[HoldemView], policy: Policy | None, count: int) -> list[HoldemState]:
    """Tables that look like the turn's, as often as rivals with that policy would have bet so."""
    view, deals = turn.view, range(_DEALT_FOR_ONE_KEPT * count)
    tables = [turn.game.sample(view, turn.rng.getrandbits(64)) for _ in deals]
    again, hand, weights = tables[0].copy(), tables[0].hand, [1.0 for _ in deals]
    betting = Betting(hand.betting.stakes, hand.starting_stacks(), view.button)
    betting.post()
    again.hand, again.seat = Hand(betting, hand.dealt, hand.runout), betting.actor
    for play in view.actions:
        action = f"raise:{play.amount}" if play.kind == "raise" else play.kind
        if policy and play.seat != view.seat and not view.folded[play.seat]:
            spot = Spot(Turn.at(again, turn.rng))
            for at, table in enumerate(tables):
                chances = policy(spot, holding_of(table.hand.holes[play.seat], spot.board))
                alike = sum(each for name, each in chances.items() if name.startswith(play.kind))
                weights[at] *= alike + _SLIPS
        again.apply(turn.game.action_ids[action])
    return turn.rng.choices(tables, weights, k=count)

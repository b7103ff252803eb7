"""What the house bots make of a turn: the state of the betting, and the worth of their cards."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from cardarena.games.holdem.odds import outs, standing
from cardarena.games.holdem.strength import DECK_SIZE, RANK, bits_of
from cardarena.kit.standard_deck import CARD_OF
from cardarena.turn import Turn
from cardarena.v1.games.holdem_pb2 import HoldemView

STARTING_HANDS = 169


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
        return _PREFLOP[starting_hand(*hole)]
    return _after_flop(bits_of(hole), bits_of(board))


@lru_cache(maxsize=2048)
def _after_flop(hole: int, board: int) -> Holding:
    return Holding(standing(hole, board), outs(hole, board) if board.bit_count() < 5 else 0)


class Spot:
    """All of a turn but the seat's own cards."""

    def __init__(self, turn: Turn[HoldemView]) -> None:
        view = self.view = turn.view
        self.options = turn.game.options
        self.preflop = view.street == "preflop"
        self.level = max(*view.bets, view.big_blind * self.preflop)
        self.rivals = view.folded[:].count(False) - 1
        self.price = view.to_call / (view.pot + view.to_call)
        """The share of the pot that a call must win to break even."""
        self.stay = "call" if view.to_call else "check"
        self.give_up = "fold" if view.to_call else "check"

    def raising(self, halves: int) -> str:
        """By so many halves of the pot, as nearly as the rules allow."""
        view = self.view
        wanted = self.level + (view.pot + self.level - view.bets[view.seat]) * halves // 2
        amount = min(max(wanted, view.min_raise), view.max_raise)
        return f"raise:{amount}" if amount else self.stay


Policy = Callable[[Spot, Holding], dict[str, float]]
"""Gives the chance of each action, so that a best response can read it."""


def acting(policy: Policy) -> Callable[[Turn[HoldemView]], str]:
    def act(turn: Turn[HoldemView]) -> str:
        hole, board = (
            [CARD_OF[code] for code in each] for each in (turn.view.hand, turn.view.board)
        )
        chances = policy(Spot(turn), holding_of(hole, board))
        return turn.rng.choices(list(chances), list(chances.values()))[0]

    return act

"""`expert`: a fine blueprint until the turn, and from there a solver.

Every step follows from what both seats have seen, so what is remembered here only saves time.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardarena.games.holdem.hand import BOARD_SIZES
from cardarena.games.holdem.house.blueprint import planned, stored
from cardarena.games.holdem.house.hands import INDEX, PAIRS, Array, canonical
from cardarena.games.holdem.house.heads_up import Line, Position, read_as
from cardarena.games.holdem.house.reading import Spot, acting, starting_hand
from cardarena.games.holdem.house.rules_of_thumb import steady
from cardarena.games.holdem.house.solver import Solution, choices_at, solve
from cardarena.turn import Turn
from cardarena.v1.games.holdem_pb2 import HoldemView

_TURN = 2
_STARTING = np.array([starting_hand(*pair) for pair in PAIRS.tolist()])
_OWN_SLIPS, _RIVALS_SLIPS = 0.002, 0.03
"""Added to an action's chance with every hand, so that a range rules none out."""


class _Story(NamedTuple):
    """A hand so far, and whose side we take."""

    seat: int
    start: Position
    line: Line
    board: tuple[int, ...]

    @property
    def position(self) -> Position:
        return self.start.after(*self.line)

    @property
    def before(self) -> "_Story":
        """Without its last action."""
        street = self.start.after(*self.line[:-1]).street
        return self._replace(line=self.line[:-1], board=self.board[: BOARD_SIZES[street]])


def act(turn: Turn[HoldemView]) -> str:
    spot = Spot(turn)
    if not (chances := expert(spot)):
        return acting(steady)(turn)
    hand = INDEX[*spot.hole]
    return turn.rng.choices(list(chances), [each[hand] for each in chances.values()])[0]


def expert(spot: Spot) -> dict[str, Array]:
    """Each action's chance with every hand. Empty at a table that it was not made for."""
    if not spot.heads_up or not planned("expert", spot.heads_up[0], ()):
        return {}
    start, line = spot.heads_up
    return spot.named(_choices(_Story(start.after(*line).seat, start, line, tuple(spot.board))))


def _choices(story: _Story, made: int | None = None) -> dict[int, Array]:
    """Of the seat to act, by hand. From the turn on, they include the one that it `made`."""
    if story.position.street >= _TURN:
        (buckets, solved), since = _solution(story, made)
        choices = solved[story.line[since:]]
    else:
        buckets, choices = _STARTING, planned("expert", story.start, story.line)
        if story.board:
            flop, renamed = canonical(story.board)
            at = stored("expert", "flops").searchsorted(flop)
            buckets = stored("expert", "buckets")[at, renamed]
    return {total: chances[buckets] for total, chances in choices.items()}


@lru_cache(maxsize=1024)
def _solution(story: _Story, made: int | None) -> tuple[Solution, int]:
    """With how many actions came before its root. One serves until a bet is made that it lacks."""
    position = story.position
    if position.opened:
        solution, since = _solution(story.before, story.line[-1])
        if made is None or made in solution.choices[story.line[since:]]:
            return solution, since
    elif made in choices_at(position):
        return _solution(story, None)
    return solve(position, story.board, _ranges(story), made), len(story.line)


@lru_cache(maxsize=1024)
def _ranges(story: _Story) -> Array:
    """Each seat's, had both played as we would."""
    if not story.line:
        return np.ones((2, len(PAIRS)), np.float32)
    before, made = story.before, story.line[-1]
    position, choices, ranges = before.position, _choices(before, made), _ranges(before).copy()
    rows, sizes = list(choices.values()), list(map(position.size_of, choices))
    chance = sum(share * rows[at] for at, share in read_as(position.size_of(made), sizes).items())
    ranges[position.seat] *= chance + (_OWN_SLIPS if position.seat == story.seat else _RIVALS_SLIPS)
    return np.asarray(ranges / ranges.max(axis=1, keepdims=True))

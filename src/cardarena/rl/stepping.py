# Compiled with mypyc.
"""The inner loops of training, which run once for every table at every step."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from cardarena.errors import BadInput
from cardarena.kit.amounts import FIRST_AMOUNT_ID, MOST_KINDS, SUFFIX
from cardarena.kit.features import Features
from cardarena.kit.game import Game
from cardarena.kit.state import State

EVERY_SEAT: Final = -1
_MORE_AMOUNTS: Final = 7
_MOST_EMPTY_DEALS: Final = 1000


class Places:
    """Where a game's actions lie in a mask, as `cardarena.rl.choices` describes."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self._fixed: int = len(game.actions)
        self._first_places: list[int] = [game.action_ids[k + SUFFIX] for k in game.amount_kinds]
        self.size = self._fixed + _MORE_AMOUNTS * len(self._first_places)

    def of(self, legal: list[int]) -> list[int]:
        """The place of each of these sorted actions."""
        if not self._first_places:
            return legal
        places, listed = legal.copy(), [0] * len(self._first_places)
        for at in range(len(legal)):
            if legal[at] >= FIRST_AMOUNT_ID:
                kind = (legal[at] - FIRST_AMOUNT_ID) % MOST_KINDS
                later = self._fixed + kind * _MORE_AMOUNTS + min(listed[kind], _MORE_AMOUNTS) - 1
                places[at] = later if listed[kind] else self._first_places[kind]
                listed[kind] += 1
        return places

    def nearest(self, action: int, state: State) -> int:
        """A legal action's place. An amount that is not listed takes that of the nearest one."""
        if action < FIRST_AMOUNT_ID:
            return action
        legal = state.legal()
        gaps = [
            (abs(each - action), place)
            for each, place in zip(legal, self.of(legal), strict=True)
            if each >= FIRST_AMOUNT_ID and (each - action) % MOST_KINDS == 0
        ]
        return min(gaps)[1]

    def action_at(self, place: int, state: State) -> int:
        action = place
        if self._first_places:
            legal = state.legal()
            for at, each in enumerate(self.of(legal)):
                if each == place:
                    action = legal[at]
        return action


class Rows:
    """For each row, in any order: what the seat to act may do and, given `observe`, knows."""

    def __init__(
        self, places: Places, size: int, observe: Callable[[State, int, Features], None] | None
    ) -> None:
        self.places, self._size, self._observe = places, size, observe
        self.legal, self.known = Features(), Features()

    def add(self, row: int, state: State) -> None:
        self.legal.size = row * self.places.size
        self.legal.members(self.places.of(state.legal()), self.places.size)
        if self._observe is not None:
            self.known.size = row * self._size
            self._observe(state, state.seat, self.known)

    def clear(self) -> None:
        self.legal, self.known = Features(), Features()


class Tables:
    """Tables that are dealt afresh as they end, each left at a decision of its learner or a rival.

    A deal follows from the secret, the table's number and how many came before it there.
    """

    def __init__(
        self,
        game: Game[Any, Any],
        secret: bytes,
        first_number: int,
        learners: list[int],
        rows: Rows,
        skip_forced: bool,
        keep_logs: bool,
        count_scores: bool,
    ) -> None:
        self._game, self._secret, self._first_number = game, secret, first_number
        self._learners, self._skip_forced = learners, skip_forced
        # Each table is added as it stops, while it is still in the processor's cache.
        self._rows, self._keep_logs = rows, keep_logs
        self.deals = [0] * len(learners)
        # By table: the deals since its learner last acted.
        self._unplayed = [0] * len(learners)
        self.waiting: list[int] = []
        """The tables at which a rival must act. Whoever answers them empties it."""
        self.ended: list[tuple[int, State]] = []
        """Finished tables at which the learner had acted. Whoever reads it empties it."""
        self._count_scores = count_scores
        self._scores: list[list[int]] = [[] for _ in learners]
        self.gains: dict[int, int] = {}
        """Changes in score since the learner acted, at `seats * table + seat`. Likewise emptied."""
        self.states = [self._deal(at) for at in range(len(learners))]
        for at in range(len(learners)):
            self._run_on(at)

    def play(self, places: list[int]) -> None:
        """The learner's action at every table."""
        for at in range(len(places)):
            self._unplayed[at] = 0
            self.apply(at, self._rows.places.action_at(places[at], self.states[at]))

    def apply(self, at: int, action: int) -> None:
        state = self.states[at]
        if not self._keep_logs:
            state.log.clear()
        state.apply(action)
        self._run_on(at)

    def seats(self) -> list[int]:
        return [state.seat for state in self.states]

    def _run_on(self, at: int) -> None:
        state, learner = self.states[at], self._learners[at]
        while True:
            if state.over:
                if not self._unplayed[at]:
                    self.ended.append((at, state))
                    self._count(at, state)
                state = self.states[at] = self._deal(at)
                continue
            rivals_turn = learner != EVERY_SEAT and learner != state.seat
            if rivals_turn or self._skip_forced:
                legal = state.legal()
                if len(legal) == 1:
                    state.apply(legal[0])
                    continue
            if rivals_turn:
                self.waiting.append(at)
            else:
                self._rows.add(at, state)
                self._count(at, state)
            return

    def _count(self, at: int, state: State) -> None:
        if not self._count_scores:
            return
        before, now = self._scores[at], state.scores()
        self._scores[at] = now
        for seat in range(0 if self._unplayed[at] else len(now)):
            if now[seat] != before[seat]:
                self.gains[len(now) * at + seat] = now[seat] - before[seat]

    def _deal(self, at: int) -> State:
        self.deals[at] += 1
        self._unplayed[at] += 1
        if self._unplayed[at] > _MOST_EMPTY_DEALS:
            raise BadInput(f"the learner had no choice to make in {_MOST_EMPTY_DEALS:,} deals")
        which = f"|{self._first_number + at}|{self.deals[at]}"
        state: State = self._game.deal(self._secret + which.encode())
        return state

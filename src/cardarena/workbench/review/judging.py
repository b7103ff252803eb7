"""Has the house judge decisions, from the view of the seat that made them.

The house's search proposes a move, and where that differs both are played out on new samples.
So a loss is never measured on the samples that chose it, and noise adds nothing on average.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any

from cardarena.errors import BadInput
from cardarena.house import anchor_of, house_bots, house_search
from cardarena.house.search import Search, lead
from cardarena.kit.game import Game
from cardarena.kit.state import State
from cardarena.match.replay import Decision, Replay
from cardarena.sdk.process.jobs import Job, OnProgress
from cardarena.turn import Turn
from cardarena.workbench.review.habits import Trait, traits_of

_FIRST_SAMPLES = 24
_SECOND_SAMPLES = 400
_READS_NOTHING = (
    "The judge deals the rivals' cards at random, whatever their play has shown. So it overrates "
    "calling and bluffing against a rival who bets, and these intervals do not allow for that."
)


@dataclass(frozen=True)
class Doubt:
    """A decision that the house would have made otherwise."""

    table: int
    position: int
    step: int
    played: str
    better: str
    loss: float
    error: float
    """The standard error of `loss`."""
    traits: list[Trait]


class Judge:
    def __init__(self, game: Game[Any, Any]) -> None:
        bots = house_bots(game.name)
        if "search" not in bots or not game.has("imagine"):
            raise BadInput(f"{game.name} has no house:search to judge by, as it has no `imagine`")
        self.propose = bots["search"].act
        self._one_outcome, self.caution = False, ""
        try:
            self._search = house_search(game.name)
        except BadInput:
            # It searches in some other way. A puzzle is played out by that, and the rest quickly.
            self._one_outcome = game.solo
            player = bots["search" if game.solo else anchor_of(game.name)]
            self._search = Search(partial(_as_policy, player.act))
            self.caution = "" if game.solo else _READS_NOTHING
        in_points = self._search.value is lead
        self.unit = game.unit if in_points else "places"
        self._scale = 1 / game.score_scale if in_points else max(game.seats - 1, 1)

    def loss(self, turn: Turn[Any], played: str, better: str, samples: int) -> tuple[float, float]:
        """With its standard error."""
        gain, error = self._search.gain(turn, better, played, 1 if self._one_outcome else samples)
        return gain * self._scale, error * self._scale


def choices_in(replay: Replay, positions: Collection[int]) -> Iterator[Decision]:
    for decision in replay.decisions():
        if decision.position in positions and len(decision.state.legal()) > 1:
            yield decision


@dataclass(frozen=True)
class FirstLook:
    """A task: every decision of some players at one table, with few samples each."""

    replay: Replay
    table: int
    positions: Collection[int]
    seed: int

    def run(self, job: Job, on_progress: OnProgress) -> list[Doubt]:
        judge, doubts = Judge(self.replay.game), []
        for position, step, state, action in choices_in(self.replay, self.positions):
            turn = Turn.at(state, Random(f"{self.seed} {self.table} {position} {step}"))
            played, better = state.game.actions[action], judge.propose(turn)
            if better != played:
                loss, error = judge.loss(turn, played, better, _FIRST_SAMPLES)
                traits = traits_of(state, played, better)
                doubts.append(
                    Doubt(self.table, position, step, played, better, loss, error, traits)
                )
            on_progress(1)
        return doubts


@dataclass(frozen=True)
class SecondLook:
    """A task: one doubt again, on many new samples, as it was picked in part for its luck."""

    replay: Replay
    doubt: Doubt
    seed: int

    def run(self, job: Job, on_progress: OnProgress) -> Doubt:
        doubt = self.doubt
        rng = Random(f"again {self.seed} {doubt.table} {doubt.position} {doubt.step}")
        turn = Turn.at(state_before(self.replay, doubt), rng)
        loss, error = Judge(self.replay.game).loss(
            turn, doubt.played, doubt.better, _SECOND_SAMPLES
        )
        return replace(doubt, loss=loss, error=error)


def state_before(replay: Replay, doubt: Doubt) -> State:
    decisions = choices_in(replay, [doubt.position])
    return next(decision.state for decision in decisions if decision.step == doubt.step)


def _as_policy(act: Callable[[Turn[Any]], str], state: State, rng: Random) -> int:
    return state.game.action_ids[act(Turn.at(state, rng))]

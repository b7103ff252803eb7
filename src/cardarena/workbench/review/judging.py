"""Has the house judge decisions, from the view of the seat that made them.

The house's search proposes a move, and where that differs both are played out on new samples.
So a loss is never measured on the samples that chose it, and noise adds nothing on average.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, NamedTuple

from cardarena.errors import BadInput
from cardarena.house import PREFIX, anchor_of, house_bots, house_module, house_search
from cardarena.house.search import Search, lead
from cardarena.kit.game import Game
from cardarena.kit.state import State
from cardarena.match.replay import Decision, Replay
from cardarena.sdk.process.jobs import Job, OnProgress
from cardarena.turn import Turn
from cardarena.workbench.review.habits import Trait, traits_of

MADE_FOR_ONE_JUDGED = 4
_SECOND_SAMPLES = 400
_READS_NOTHING = "The judge deals the rivals' cards at random, whatever their play has shown."


class Doubt(NamedTuple):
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
    def __init__(self, game: Game[Any, Any], rival: str = "") -> None:
        """`rival` is the name of the player who is to be expected in the other seats."""
        bots = house_bots(game.name)
        if "search" not in bots or not game.has("imagine"):
            raise BadInput(f"{game.name} has no house:search to judge by, as it has no `imagine`")
        self.propose, self._one_outcome, self.caution = bots["search"].act, False, ""
        self._likely = getattr(house_module(type(game)), "LIKELY_TABLES", {}).get(game.name)
        # Where luck is as large as at poker, more decisions tell more than more samples do.
        self.decisions, self.samples = (20_000, 16) if self._likely else (1500, 24)
        self.drawn_from = self.decisions if self._likely else MADE_FOR_ONE_JUDGED * self.decisions
        try:
            self._search = house_search(game.name)
        except BadInput:
            # It searches in some other way. A puzzle is played out by that, and the rest quickly.
            self._one_outcome, name = game.solo, rival.removeprefix(PREFIX)
            own = "search" if game.solo or not bots["search"].searches else anchor_of(game.name)
            known = name != rival and name in bots and not bots[name].searches
            self._rival = name if known else own
            policies = [partial(_as_policy, bots[each].act) for each in (own, self._rival)]
            self._search = Search(policies[0], rivals=policies[1])
            self.caution = "" if game.solo or self._likely else _READS_NOTHING
        in_points = self._search.value is lead
        self.unit = game.unit if in_points else "places"
        self._scale = 1 / game.score_scale if in_points else max(game.seats - 1, 1)

    def loss(self, turn: Turn[Any], played: str, better: str, samples: int) -> tuple[float, float]:
        """With its standard error."""
        samples = 1 if self._one_outcome else samples
        tables = self._likely(turn, self._rival, samples) if self._likely else ()
        gain, error = self._search.gain(turn, better, played, samples, tables)
        return gain * self._scale, error * self._scale


def choices_in(replay: Replay, positions: Collection[int]) -> Iterator[Decision]:
    for decision in replay.decisions():
        if decision.position in positions and len(decision.state.legal()) > 1:
            yield decision


@dataclass(frozen=True)
class Look:
    """A task: some decisions at one table, by position and step, with few samples each."""

    replay: Replay
    table: int
    decisions: Collection[tuple[int, int]]
    seed: int
    again: str = ""
    """A move that seemed better, in part by luck. It is tried again, on many new samples."""

    def run(self, job: Job, on_progress: OnProgress) -> list[Doubt]:
        held, doubts = {position for position, _ in self.decisions}, []
        rivals = {name for at, name in enumerate(self.replay.players) if at not in held}
        judge = Judge(self.replay.game, " ".join(rivals))
        samples = _SECOND_SAMPLES if self.again else judge.samples
        for position, step, state, action in choices_in(self.replay, held):
            if (position, step) not in self.decisions:
                continue
            where = self.table, position, step
            turn = Turn.at(state, Random(f"{self.seed} {where} {self.again}"))
            moves = state.game.actions[action], self.again or judge.propose(turn)
            if moves[0] != moves[1]:
                loss = judge.loss(turn, *moves, samples)
                doubts.append(Doubt(*where, *moves, *loss, traits_of(state, *moves)))
            on_progress(1)
        return doubts


def _as_policy(act: Callable[[Turn[Any]], str], state: State, rng: Random) -> int:
    return state.game.action_ids[act(Turn.at(state, rng))]

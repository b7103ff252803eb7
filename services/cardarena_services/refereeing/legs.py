"""One match, leg by leg, within its budget."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from typing import Any, ClassVar, Protocol, TypeVar

from cardarena.errors import CardarenaError
from cardarena.games import code_digest
from cardarena.house import house_bot
from cardarena.match.driver import MatchTerms, Outcome, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.plan import fresh_secret, in_one_leg, plan_match
from cardarena.match.player import Player
from cardarena.match.spec import duration, game_of
from cardarena.match.waves import Waves
from cardarena.sdk.process.job_process import send
from cardarena.v1 import engine_pb2
from cardarena.v1.engine_pb2 import CodeChunk, RefereeRequest, RefereeResponse, Setup, Summary

EndedT = TypeVar("EndedT", engine_pb2.TableResult, engine_pb2.VoidTable)

_PROGRESS_SECONDS = 1.0
_BYTES_A_MESSAGE = 1_000_000
_digest_as_loaded = cache(code_digest)


class Call:
    """One match, and the way back to its worker. `folders` has hosted bots' code, by digest."""

    def __init__(self, responses: Any, setup: Setup, folders: dict[str, Path]) -> None:
        self._responses, self.setup, self.folders = responses, setup, folders
        self.winding_up = False
        self._answers: SimpleQueue[RefereeRequest] = SimpleQueue()

    def hear(self, request: RefereeRequest) -> None:
        if request.HasField("wind_up"):
            self.winding_up = True
        else:
            self._answers.put(request)

    def tell(self, response: RefereeResponse) -> None:
        send(self._responses, response.SerializeToString())

    def code_of(self, digest: str) -> Iterator[CodeChunk]:
        self.tell(RefereeResponse(code_wanted=digest))
        while not (chunk := self._answers.get().code_chunk).last:
            yield chunk
        yield chunk

    def gateway_of(self, version_id: int) -> str:
        self.tell(RefereeResponse(gateway_wanted=version_id))
        return self._answers.get().gateway


class Venue(Protocol):
    """How a referee reaches owners' bots from where it runs."""

    quick_seconds: ClassVar[float]
    """A batch that is answered sooner has cost mostly its delivery."""

    def open(self) -> None:
        """Once, in the referee's process."""

    def player(self, entrant: engine_pb2.Entrant, call: Call) -> Player:
        """A hosted one has a LogTail as `log`."""


def play_match(call: Call, venue: Venue) -> Summary:
    """Tells the worker of the tables only at the end, as a later leg repeats their secrets."""
    setup = call.setup
    if setup.game_digest and setup.game_digest != _digest_as_loaded(setup.game.name):
        raise CardarenaError(f"the code of {setup.game.name} has changed: restart the arena")
    with ExitStack() as stack:
        players = [
            HousePlayer(house_bot(setup.game.name, each.house))
            if each.house
            else stack.enter_context(closing(venue.player(each, call)))
            for each in setup.entrants
        ]
        outcome = _play_legs(call, players, venue.quick_seconds)
    for results in _in_messages(outcome.tables):
        call.tell(RefereeResponse(finished=engine_pb2.Finished(results=results)))
    for voids in _in_messages(outcome.voids):
        call.tell(RefereeResponse(finished=engine_pb2.Finished(voids=voids)))
    summary = Summary()
    for at, player in enumerate(players):
        summary.entrants.add(
            turns=outcome.turns[at],
            spent=duration(outcome.spent_seconds[at]),
            max_tables=outcome.max_tables[at],
            log=log.text() if (log := getattr(player, "log", None)) else "",
        )
    return summary


def _play_legs(call: Call, players: Sequence[Player], quick_seconds: float) -> Outcome:
    setup, budget, told_at = call.setup, call.setup.budget, 0.0

    def after_step(_: object) -> None:
        nonlocal told_at
        if (now := time.monotonic()) > told_at + _PROGRESS_SECONDS:
            told_at = now
            call.tell(RefereeResponse(progress=engine_pb2.Progress()))

    secret = setup.secret or fresh_secret()
    terms = MatchTerms(setup.match, game_of(setup.game), setup.clock, secret)
    legs = plan_match(terms.game, len(players), setup.tables, terms.secret, rotate=setup.rotated)
    if all(player.house for player in players):
        legs = in_one_leg(legs)
    outcome, deals = Outcome.empty(len(players)), setup.tables
    for number, leg in enumerate(legs):
        if outcome.tables and call.winding_up:
            break
        # A later leg has time to spare, so that an even pace completes every rotation.
        seconds = budget.seconds / len(legs) * (2 if number else 1)
        pace = seconds, budget.turns_a_table, budget.widest_wave
        waves = Waves(*pace, lambda: call.winding_up, quick_seconds=quick_seconds)
        outcome.add(play_leg(terms, leg[:deals], players, after_step, waves, outcome.fatal))
        # Later rotations play only the deals that the first had time for.
        deals = min(deals, len(outcome.tables) + len(outcome.voids))
    return outcome


def _in_messages(ended: Sequence[EndedT]) -> Iterator[Sequence[EndedT]]:
    first = size = 0
    for at, each in enumerate(ended, 1):
        size += each.ByteSize()
        if size > _BYTES_A_MESSAGE or at == len(ended):
            yield ended[first:at]
            first, size = at, 0

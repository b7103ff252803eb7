"""Carries turns between a referee, here or across a network, and its players."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Protocol

from cardarena.errors import CardarenaError
from cardarena.kit.game import Game
from cardarena.match.absent import described
from cardarena.match.plan import Leg, bot_seed
from cardarena.match.player import Player
from cardarena.match.referee import Referee
from cardarena.match.remarks import Remarks
from cardarena.match.spec import seconds, spec_of
from cardarena.match.waves import Waves
from cardarena.v1.engine_pb2 import Ask, Entrant, Reply, Setup, Step, TableResult, VoidTable
from cardarena.v1.play_pb2 import Clock, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready


class AnyReferee(Protocol):
    """A Referee in this process, or the Engine's."""

    def step(self, replies: Sequence[Reply] = (), wave: int | None = None) -> Step: ...


OpenReferee = Callable[[Setup], AbstractContextManager[AnyReferee]]


def in_process(setup: Setup) -> AbstractContextManager[AnyReferee]:
    return nullcontext(Referee(setup))


@dataclass(frozen=True)
class MatchTerms:
    """What stays the same through a match's legs."""

    name: str
    game: Game[Any, Any]
    clock: Clock | None
    secret: bytes
    trusted: bool = False
    """Whether the bots are all the caller's own, and so may abandon tables and note freely."""

    def start_for(self, entrant: int, tables: int) -> MatchStart:
        return MatchStart(
            match=self.name,
            game=spec_of(self.game),
            clock=self.clock,
            tables=tables,
            seed=bot_seed(self.secret, entrant),
            **described(self.game.view_type),
        )


@dataclass
class Outcome:
    """Finished tables, with each entrant's turns and thinking time."""

    turns: list[int]
    spent_seconds: list[float]
    tables: list[TableResult] = field(default_factory=list)
    voids: list[VoidTable] = field(default_factory=list)
    model_use: dict[int, Counter[str]] = field(default_factory=dict)
    """By entrant, the sums of ModelUse's fields."""

    @classmethod
    def empty(cls, entrants: int) -> "Outcome":
        return cls([0] * entrants, [0.0] * entrants)

    def add(self, other: "Outcome") -> None:
        self.tables += other.tables
        self.voids += other.voids
        for entrant, use in other.model_use.items():
            self.model_use.setdefault(entrant, Counter()).update(use)
        for entrant, turns in enumerate(other.turns):
            self.turns[entrant] += turns
            self.spent_seconds[entrant] += other.spent_seconds[entrant]


def play_leg(
    terms: MatchTerms,
    leg: Leg,
    players: Sequence[Player],
    open_referee: OpenReferee = in_process,
    after_step: Callable[[Step], None] = lambda step: None,
    waves: Waves | None = None,
) -> Outcome:
    """Play the leg's tables, or as many as `waves` opens. `after_step` may raise to give up."""
    ends = [MatchEnd(match=terms.name) for _ in players]
    # The threads end first, so that no player is finished while it is still being asked.
    with _seated(ends) as seated, ThreadPoolExecutor(len(players)) as pool:
        readies = []
        for entrant, player in enumerate(players):
            seated.append(player)
            readies.append(player.start(terms.start_for(entrant, len(leg))))

        def put(ask: Ask) -> Reply:
            ready = readies[ask.entrant]
            if ready.HasField("fault"):
                return Reply(fault=ready.fault)
            return players[ask.entrant].play(ask.batch)

        def put_at_once(asks: Sequence[Ask]) -> list[Reply]:
            asked = {pool.submit(put, ask): players[ask.entrant] for ask in asks}
            try:
                for answered in as_completed(asked):
                    answered.result()
            finally:
                for reply, player in asked.items():
                    if not reply.done():
                        player.interrupt()
            return [reply.result() for reply in asked]

        tables: list[TableResult] = []
        voids: list[VoidTable] = []
        remarks = Remarks(unlimited=terms.trusted)
        setup = _setup(terms, leg, players, readies)
        if waves is not None:
            setup.wave = waves.begin(len(players))
        with open_referee(setup) as referee:
            step = referee.step()
            while True:
                # Copies, as a part of a message keeps all of it in memory.
                tables += (remarks.noted(deepcopy(result)) for result in step.results)
                voids += map(deepcopy, step.voids)
                after_step(step)
                if not step.asks:
                    break
                at_once = len(step.asks) > 1 and not players[step.asks[0].entrant].house
                replies = put_at_once(step.asks) if at_once else list(map(put, step.asks))
                for ask, reply in zip(step.asks, replies, strict=True):
                    remarks.take(ask, reply)
                step = referee.step(replies, waves.after(step) if waves else None)
        for end, summary in zip(ends, step.summaries, strict=True):
            end.ended.extend(summary.ended)
            end.undealt_tables = len(leg) - len(tables) - len(voids)
    return Outcome(
        turns=[summary.turns for summary in step.summaries],
        spent_seconds=[seconds(summary.spent) for summary in step.summaries],
        tables=tables,
        voids=voids,
        model_use=dict(remarks.model_use),
    )


def _setup(terms: MatchTerms, leg: Leg, players: Sequence[Player], readies: list[Ready]) -> Setup:
    entrants = [
        Entrant(house=player.house, wants_events=ready.wants_events)
        for player, ready in zip(players, readies, strict=True)
    ]
    return Setup(
        match=terms.name,
        game=spec_of(terms.game),
        clock=terms.clock,
        entrants=entrants,
        tables=leg,
        may_abandon=terms.trusted,
    )


@contextmanager
def _seated(ends: list[MatchEnd]) -> Iterator[list[Player]]:
    """Tell each player added to the list how the match ended, even if we failed."""
    seated: list[Player] = []
    try:
        yield seated
    except BaseException as error:
        for end in ends:
            # Only our own errors are written for outsiders to read.
            end.void_reason = str(error) if isinstance(error, CardarenaError) else "internal error"
        raise
    finally:
        for player, end in zip(seated, ends, strict=False):
            player.finish(end)

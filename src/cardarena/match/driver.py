"""Plays one leg: starts its players, carries their turns, and tells them how it ended."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cardarena.errors import CardarenaError
from cardarena.kit.game import Game
from cardarena.match.absent import match_start
from cardarena.match.holding import Holding
from cardarena.match.lockstep import carry_turns
from cardarena.match.plan import Leg, bot_seed
from cardarena.match.player import Player
from cardarena.match.referee import Entrant, Referee, Step
from cardarena.match.remarks import Remarks
from cardarena.match.waves import Waves
from cardarena.v1.engine_pb2 import TableResult, VoidTable
from cardarena.v1.play_pb2 import Clock, Fault, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready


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
        seed = bot_seed(self.secret, entrant)
        return match_start(self.game, match=self.name, clock=self.clock, tables=tables, seed=seed)


@dataclass
class Outcome:
    """Finished tables, with each entrant's turns and thinking time."""

    turns: list[int]
    spent_seconds: list[float]
    tables: list[TableResult] = field(default_factory=list)
    voids: list[VoidTable] = field(default_factory=list)
    model_use: dict[int, Counter[str]] = field(default_factory=dict)
    """By entrant, the sums of ModelUse's fields."""
    max_tables: dict[int, int] = field(default_factory=dict)
    """By entrant, the most that it says it can take in one match, or 0."""
    fatal: dict[int, Fault] = field(default_factory=dict)
    """By entrant, what cost it all its tables."""
    spent_budget: str = ""
    """In words, one that could not finish the rest of the tables, which were left unopened."""

    @classmethod
    def empty(cls, entrants: int) -> "Outcome":
        return cls([0] * entrants, [0.0] * entrants)

    def add(self, other: "Outcome") -> None:
        self.tables += other.tables
        self.voids += other.voids
        self.max_tables = other.max_tables | self.max_tables
        self.fatal |= other.fatal
        for entrant, use in other.model_use.items():
            self.model_use.setdefault(entrant, Counter()).update(use)
        for entrant, turns in enumerate(other.turns):
            self.turns[entrant] += turns
            self.spent_seconds[entrant] += other.spent_seconds[entrant]


def play_leg(
    terms: MatchTerms,
    leg: Leg,
    players: Sequence[Player],
    after_step: Callable[[Step], None] | None = None,
    waves: Waves | None = None,
    fallen: Mapping[int, Fault] | None = None,
) -> Outcome:
    """Play the leg's tables, or as many as `waves` opens. `after_step` may raise to give up.

    The entrants in `fallen` are not started, and forfeit every table for that fault.
    """
    readies, started, ends = [], [], [MatchEnd(match=terms.name) for _ in players]
    try:
        for entrant, player in enumerate(players):
            if fallen and entrant in fallen:
                readies.append(Ready(fault=fallen[entrant]))
            else:
                started.append(entrant)
                readies.append(player.start(terms.start_for(entrant, len(leg))))
        entrants = [
            Entrant(terms.clock, house=player.house, ready=ready)
            for player, ready in zip(players, readies, strict=True)
        ]
        wave = waves.begin(len(players)) if waves else None
        game, trusted = terms.game, terms.trusted
        referee = Referee(game, entrants, leg, terms.name, wave=wave, may_abandon=trusted)
        remarks = Remarks(unlimited=trusted)
        unready = [ready.fault if ready.HasField("fault") else None for ready in readies]
        outsiders = sum(not player.house for player in players) * (not game.solo)
        watched = [outsiders > 1 or (each.house and outsiders > trusted) for each in players]
        holding = Holding(watched) if any(watched) else None
        ended = carry_turns(referee, list(players), unready, remarks, after_step, waves, holding)
        for end, each in zip(ends, entrants, strict=True):
            end.ended.extend(each.untold)
            end.undealt_tables = len(leg) - len(ended.results) - len(ended.voids)
    except BaseException as error:
        for end in ends:
            # Only our own errors are written for outsiders to read.
            end.void_reason = str(error) if isinstance(error, CardarenaError) else "internal error"
        raise
    finally:
        for entrant in started:
            players[entrant].finish(ends[entrant])
    return Outcome(
        turns=[each.turns for each in entrants],
        spent_seconds=[each.spent_seconds for each in entrants],
        tables=ended.results,
        voids=ended.voids,
        model_use=dict(remarks.model_use),
        max_tables={at: ready.max_tables for at, ready in enumerate(readies)},
        fatal={at: each.fatal for at, each in enumerate(entrants) if each.fatal is not None},
    )

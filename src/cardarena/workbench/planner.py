"""Cuts local play into legs, for `match`, `duel`, `tournament` and `tune` alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from cardarena.kit.game import Game
from cardarena.match.driver import MatchTerms
from cardarena.match.plan import derived_secret, plan_match
from cardarena.sdk.bot.source import BotSource
from cardarena.v1.play_pb2 import Clock
from cardarena.workbench.legs import Assignment

Lineup = Sequence[BotSource]


@dataclass(frozen=True)
class Planner:
    """Every deal follows from these fields, whatever the number of jobs."""

    game: Game[Any, Any]
    secret: bytes
    clock: Clock | None
    most_at_once: int = 0
    """The most tables in a leg, or 0 for no limit."""
    kept_in: Path | None = None

    def leg_size(self, wanted: int) -> int:
        return min(wanted, self.most_at_once or wanted)

    def rotated(self, lineup: Lineup, tables: range, deals_a_leg: int) -> Iterator[Assignment]:
        """The lineup plays each deal from every seat."""
        step = self.leg_size(deals_a_leg) * self.game.seats
        return self._legs("from table", [lineup], tables, step, rotate=True)

    def repeated(
        self, purpose: str, lineups: Sequence[Lineup], deals: int, deals_a_leg: int
    ) -> Iterator[Assignment]:
        """Each lineup in turn plays the same few deals from the same seats, and so on."""
        return self._legs(purpose, lineups, range(deals), self.leg_size(deals_a_leg), rotate=False)

    def _legs(
        self, purpose: str, lineups: Sequence[Lineup], tables: range, step: int, *, rotate: bool
    ) -> Iterator[Assignment]:
        for first in tables[::step]:
            secret = derived_secret(self.secret, f"{purpose} {first}")
            count = min(step, tables.stop - first)
            legs = plan_match(self.game, len(lineups[0]), count, secret, rotate=rotate)
            for plan in (plan for leg in legs for plan in leg):
                plan.table += first
                plan.deal += first // self.game.seats if rotate else first
            for repeat, (leg, lineup) in enumerate(product(legs, lineups)):
                # A deal that is played again from the same seats keeps their dice too.
                dice = derived_secret(secret, f"leg {repeat}") if rotate else secret
                # A kept run tells a deal's tables apart by name.
                name = f"local{repeat}" if self.kept_in and not rotate else "local"
                terms = MatchTerms(name, self.game, self.clock, dice, trusted=True)
                yield Assignment(terms, leg, tuple(lineup), repeat, kept_in=self.kept_in)

"""Bots as the arena describes them. Web gives these as they are, and the Gateway as protobuf."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import Purpose
from cardarena_services.features.ratings.models import Rating
from cardarena_services.features.shapes import Shape

_OF_RATING = (
    *("rating", "low", "high", "tables", "provisional"),
    *("best_rank", "worst_rank", "beats_next", "winnings"),
)


class Named(Shape):
    owner: str
    bot: str
    version: int


class Version(Named):
    kind: BotKind
    status: VersionStatus
    online: bool
    """Whether a connected bot is connected now."""
    created_at: datetime
    rating: float | None = None
    low: float | None = None
    high: float | None = None
    """`low` to `high` is the rating's 95% interval, which may be lopsided."""
    tables: int = 0
    """Rated tables."""
    provisional: bool = True
    best_rank: int | None = None
    worst_rank: int | None = None
    """`best_rank` to `worst_rank` are the ranks that are plausible."""
    beats_next: float | None = None
    """The chance that it is truly stronger than the next version listed."""
    fault_rate: float
    """The share of its tables that it forfeited."""
    seconds_per_turn: float | None
    unit: str
    """Of its rating and winnings: `elo`, or the game's own."""
    capped_at: float | None
    """The most that one rival counts for in its rating, either way."""
    winnings: float | None = None
    """If scores rank it: its own mean at its rated tables, never capped."""


class OwnVersion(Version):
    status_reason: str
    """Such as why it failed its trial."""
    tables_played: int
    forfeits: int
    """These two count all its matches, rated or not."""


class Entry(Shape):
    """A bot's part in a season that has not closed. Show each warning before doing that."""

    season: str
    version: int
    fingerprint: str
    """A connected version's. Connecting with this one changes nothing."""
    if_submitted: str = ""
    if_connected: str = ""
    if_retired: str = ""


class Deadline(Shape):
    """A season that has not closed."""

    ladder: str
    season: str
    closes_at: datetime | None
    """When entries freeze. Null if that waits for the organiser."""
    frozen: bool
    bot: str = ""
    version: int = 0
    """These two are the caller's entry, if they have one."""
    chosen: bool = False
    """Whether they chose it. Otherwise it is their best-rated bot, which may change."""


class OwnBot(Shape):
    ladder: str
    bot: str
    versions: list[OwnVersion]
    entry: Entry | None
    """Null unless it is its owner's entry in a season, or would be if entries froze now."""


class Account(Shape):
    owner: str
    bots: list[OwnBot]
    members: list[str]
    """Those who have a token."""
    deadlines: list[Deadline]
    hidden_ladders: list[str]
    """Of its bots, those whose ratings the organiser is hiding."""


class Note(Shape):
    """A match in which a bot wrote something or forfeited a table."""

    match: int
    version: int
    purpose: Purpose
    finished_at: datetime | None
    tables: int
    forfeits: int
    fault_reason: str
    fault_table: int | None
    log: str


def name_fields(owner: Owner, bot: Bot, version: BotVersion) -> dict[str, Any]:
    return {"owner": owner.name, "bot": bot.name, "version": version.number}


def version_fields(
    ladder: Ladder,
    owner: Owner,
    bot: Bot,
    version: BotVersion,
    rating: Rating | None,
    online: Collection[int],
) -> dict[str, Any]:
    return {
        **name_fields(owner, bot, version),
        **{name: getattr(rating, name) for name in _OF_RATING if rating},
        "unit": ladder.unit,
        "capped_at": ladder.widest_mean,
        "kind": version.kind,
        "status": version.status,
        "online": version.id in online,
        "created_at": version.created_at,
        "fault_rate": version.forfeits / (version.tables or 1),
        "seconds_per_turn": version.spent_seconds / version.turns if version.turns else None,
    }

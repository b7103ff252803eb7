"""What an owner must be told before doing something that would change their entry."""

from collections.abc import Sequence

from sqlmodel import Session, col, select

from cardarena_services.db.database import now
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.bots.shapes import Deadline, Entry
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.seasons.entries import contesting_versions, eligible_versions
from cardarena_services.features.seasons.freezing import deadline_for
from cardarena_services.features.seasons.models import (
    EntryChoice,
    FrozenEntry,
    Season,
    SeasonStatus,
)


def own_entries(session: Session, owner: Owner) -> tuple[list[Deadline], dict[int, Entry]]:
    """Of the seasons that have not closed: each one's deadline, and the entries by bot."""
    deadlines, entries = [], {}
    for season, ladder in unfinished_seasons(session):
        deadlines.append(deadline := deadline_of(session, season, ladder, owner.id))
        if season.status != SeasonStatus.OPEN:
            best_first = list(contesting_versions(session, season))
        elif frozen := session.get(FrozenEntry, (season.id, owner.id)):
            best_first = [frozen.version_id or 0]
        else:
            best_first = [version for _, version in eligible_versions(session, season, owner.id)]
        own = select(Bot, BotVersion).join(BotVersion).where(Bot.owner_id == owner.id)
        found = session.exec(own.where(col(BotVersion.id).in_(best_first))).all()
        if found:
            (bot, version), *others = sorted(found, key=lambda each: best_first.index(each[1].id))
            choice = session.get(EntryChoice, (season.id, owner.id))
            chosen = choice is not None and choice.version_id == version.id
            deadline.bot, deadline.version, deadline.chosen = bot.name, version.number, chosen
            next_best = next((other for other, _ in others if other.id != bot.id), None)
            entries[bot.id] = _entry(season, bot, version, next_best, deadline)
    return deadlines, entries


def unfinished_seasons(session: Session) -> Sequence[tuple[Season, Ladder]]:
    unfinished = select(Season, Ladder).join(Ladder).where(Season.status != SeasonStatus.CLOSED)
    return session.exec(unfinished.order_by(col(Ladder.position))).all()


def deadline_of(session: Session, season: Season, ladder: Ladder, owner_id: int = 0) -> Deadline:
    closes_at = deadline_for(session, season, owner_id)
    passed = closes_at is not None and closes_at <= now()
    return Deadline(ladder=ladder.name, season=season.name, closes_at=closes_at, frozen=passed)


def _entry(
    season: Season, bot: Bot, version: BotVersion, next_best: Bot | None, deadline: Deadline
) -> Entry:
    connected = version.kind == BotKind.CONNECTED
    entry = Entry(
        season=season.name, version=version.number, fingerprint=version.fingerprint * connected
    )
    stake = f"{bot.name} version {version.number} is your entry in season {season.name}."
    if deadline.frozen:
        if connected:
            entry.if_connected = (
                f"{stake} The final waits only so long for that very version, and cannot play it "
                "while other code is connected under its name."
            )
        return entry
    left = f"makes {next_best.name} your entry" if next_best else "leaves you with no entry"
    unrated = "which starts with no rating" + (
        f", so {next_best.name} may become your entry" if next_best else ""
    )
    if version.status == VersionStatus.ACTIVE:
        entry.if_retired = f"{stake} Retiring it {left}."
    if deadline.chosen:
        entry.if_submitted = f"{stake} You chose it, so it stays that until you choose another."
        return entry
    replaced = f"replace it with a version {unrated}"
    entry.if_submitted = (
        f"{stake} Other files under its name, if they pass their trial, {replaced}."
    )
    if season.admits_connected:
        entry.if_connected = f"{stake} Connecting other code replaces it with a version {unrated}."
    else:
        entry.if_connected = (
            f"{stake} The season takes only submitted bots, so connecting under this name {left} "
            "until you submit it again. Another name would leave it alone."
        )
    return entry

"""An owner's own entry: choosing it, and what they are told before anything would change it."""

from collections.abc import Sequence

from sqlmodel import Session, col, delete, select

from cardarena.errors import unknown
from cardarena_services.db.database import now
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, Upload, VersionStatus
from cardarena_services.features.bots.shapes import Deadline, Entry
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.refusals import NotFound, NotNow
from cardarena_services.features.seasons.entries import (
    CHOOSABLE,
    contesting_versions,
    eligible_versions,
)
from cardarena_services.features.seasons.freezing import deadline_for
from cardarena_services.features.seasons.lifecycle import season_to_change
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


def choose_entry(session: Session, ladder: Ladder, bot: Bot, number: int = 0) -> BotVersion:
    """Without a number, it is the bot's version that is in play now."""
    season = _taking_entries(session, ladder, bot.owner_id)
    own = session.exec(select(BotVersion).where(BotVersion.bot_id == bot.id)).all()
    versions = {each.number: each for each in own}
    in_play = (each.number for each in own if each.status == VersionStatus.ACTIVE)
    number = number or next(in_play, max(versions))
    if number not in versions:
        raise NotFound(str(unknown(f"version of {bot.name}", number, versions)))
    version, title = versions[number], f"{bot.name} version {number}"
    if version.status not in CHOOSABLE:
        state = "on trial" if version.status == VersionStatus.TRIAL else version.status
        raise NotNow(f"{title} is {state}, so it cannot be your entry")
    if version.kind == BotKind.CONNECTED and not season.admits_connected:
        raise NotNow(f"{title} was connected, and season {season.name} takes only submitted bots")
    kept = select(Upload.digest).where(Upload.digest == version.fingerprint)
    if version.kind == BotKind.HOSTED and session.exec(kept).first() is None:
        raise NotNow(f"the arena no longer has the files of {title}: submit them again")
    session.merge(EntryChoice(season_id=season.id, owner_id=bot.owner_id, version_id=version.id))
    return version


def forget_choice(session: Session, ladder: Ladder, owner: Owner) -> None:
    """Their best-rated bot is then their entry again."""
    season = _taking_entries(session, ladder, owner.id)
    own = col(EntryChoice.season_id) == season.id, col(EntryChoice.owner_id) == owner.id
    session.exec(delete(EntryChoice).where(*own))


def _taking_entries(session: Session, ladder: Ladder, owner_id: int) -> Season:
    season = season_to_change(session, ladder)
    deadline = deadline_for(session, season, owner_id)
    if season.status != SeasonStatus.OPEN or (deadline and deadline <= now()):
        raise NotNow(f"the deadline of season {season.name} has passed")
    return season

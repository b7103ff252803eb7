"""What an owner must be told before doing something that would change their entry."""

from sqlmodel import Session, col, select

from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion
from cardarena_services.features.bots.shapes import Entry
from cardarena_services.features.seasons.entries import contesting_versions, eligible_versions
from cardarena_services.features.seasons.models import Season, SeasonStatus


def own_entries(session: Session, owner: Owner) -> dict[int, Entry]:
    """By bot, in the seasons that have not closed."""
    entries = {}
    for season in session.exec(select(Season).where(Season.status != SeasonStatus.CLOSED)).all():
        if season.status == SeasonStatus.OPEN:
            best_first = [version for _, version in eligible_versions(session, season, owner.id)]
        else:
            best_first = list(contesting_versions(session, season))
        own = select(Bot, BotVersion).join(BotVersion).where(Bot.owner_id == owner.id)
        found = session.exec(own.where(col(BotVersion.id).in_(best_first))).all()
        if found:
            (bot, version), *others = sorted(found, key=lambda each: best_first.index(each[1].id))
            entries[bot.id] = _entry(season, bot, version, others[0][0] if others else None)
    return entries


def _entry(season: Season, bot: Bot, version: BotVersion, next_best: Bot | None) -> Entry:
    connected = version.kind == BotKind.CONNECTED
    entry = Entry(
        season=season.name, version=version.number, fingerprint=version.fingerprint * connected
    )
    stake = f"{bot.name} version {version.number} is your entry in season {season.name}."
    if season.status == SeasonStatus.FINAL:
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
    entry.if_retired = f"{stake} Retiring it {left}."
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

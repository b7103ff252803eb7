"""Where everyone stands, for the organiser: who has signed up, and who has entered."""

from collections import defaultdict
from dataclasses import dataclass, field

from sqlmodel import Session, col, select

from cardarena_services.features.accounts.invites import Invited, all_invited
from cardarena_services.features.accounts.models import Member, Owner
from cardarena_services.features.accounts.owners import HOUSE_OWNER
from cardarena_services.features.bots.models import Bot, BotVersion, VersionStatus
from cardarena_services.features.seasons.entries import contesting_versions, entries_now
from cardarena_services.features.seasons.entry_warnings import unfinished_seasons
from cardarena_services.features.seasons.models import SeasonStatus


@dataclass
class Progress:
    """Of one owner, or of one invited person who has not signed up."""

    owner: Owner | None
    invites: list[Invited] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)
    entries: list[str] = field(default_factory=list)
    """In the seasons that have not closed. With no such season, their bots in play."""


def progress_of_all(session: Session) -> list[Progress]:
    """Those who are furthest from having entered come first."""
    owners = session.exec(select(Owner).where(Owner.name != HOUSE_OWNER).order_by(Owner.name_key))
    by_owner = {owner.id: Progress(owner) for owner in owners}
    waiting = []
    for each in all_invited(session):
        if each.owner:
            by_owner[each.owner.id].invites.append(each)
        else:
            waiting.append(Progress(None, [each]))
    for member in session.exec(select(Member).order_by(col(Member.id))):
        by_owner[member.owner_id].members.append(member)
    for owner_id, entries in _entries(session).items():
        if owner_id in by_owner:
            by_owner[owner_id].entries = entries
    return waiting + sorted(by_owner.values(), key=lambda each: bool(each.entries))


def _entries(session: Session) -> dict[int, list[str]]:
    wanted = col(BotVersion.status) == VersionStatus.ACTIVE
    if seasons := unfinished_seasons(session):
        ids: list[int] = []
        for season, _ in seasons:
            is_open = season.status == SeasonStatus.OPEN
            ids += (entries_now if is_open else contesting_versions)(session, season)
        wanted = col(BotVersion.id).in_(ids)
    entries = defaultdict(list)
    for bot, number in session.exec(select(Bot, BotVersion.number).join(BotVersion).where(wanted)):
        entries[bot.owner_id].append(f"{bot.name} v{number}")
    return entries

"""Where everyone stands, for the organiser: who has signed up, and who has entered."""

from dataclasses import dataclass, field

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from cardarena_services.features.accounts.invites import Invited, all_invited
from cardarena_services.features.accounts.models import Member, Owner
from cardarena_services.features.accounts.owners import HOUSE_OWNER
from cardarena_services.features.bots.models import Bot, BotVersion, VersionStatus
from cardarena_services.features.seasons.entries import entered_versions, sanction_on
from cardarena_services.features.seasons.lifecycle import latest_seasons


@dataclass
class Progress:
    """Of one owner, or of one invited person who has not signed up."""

    owner: Owner | None
    invites: list[Invited] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)
    entries: list[str] = field(default_factory=list)
    """In the seasons under way, or else in the last. Before any season, their bots in play."""
    disqualified: bool = False
    """Whether any bot of theirs is."""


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
    entered = select(Bot, BotVersion).join(BotVersion).where(_is_entered(session))
    out = BotVersion.status == VersionStatus.DISQUALIFIED
    for owner_id in session.exec(select(Bot.owner_id).join(BotVersion).where(out)):
        by_owner[owner_id].disqualified = True
    for bot, version in session.exec(entered):
        own = by_owner.get(bot.owner_id)
        if own and own.owner and not sanction_on(own.owner, version):
            own.entries.append(f"{bot.name} v{version.number}")
    peopled = (each for each in by_owner.values() if each.members or each.entries)
    return waiting + sorted(peopled, key=lambda each: bool(each.entries))


def _is_entered(session: Session) -> ColumnElement[bool]:
    if not (seasons := [season for season, _ in latest_seasons(session)]):
        return col(BotVersion.status) == VersionStatus.ACTIVE
    current = [each for each in seasons if not each.closed_at] or seasons
    ids = [version for season in current for version in entered_versions(session, season)]
    return col(BotVersion.id).in_(ids)

"""Bots, and the life of their versions."""

from collections.abc import Collection

from sqlmodel import Session, col, select, update

from cardarena.text import one_line
from cardarena_services.db.database import take_lock
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import LISTED, Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.names import name_key
from cardarena_services.features.refusals import NotFound, NotNow


def bot_named(session: Session, ladder: Ladder, owner: Owner, name: str) -> Bot:
    """Made if it is new. The owner's other requests then wait for this transaction."""
    take_lock(session, f"bots of {owner.id}")
    own = select(Bot).where(Bot.ladder_id == ladder.id, Bot.owner_id == owner.id)
    bot = session.exec(own.where(Bot.name_key == name_key(name))).first()
    if bot is None:
        bot = Bot(ladder_id=ladder.id, owner_id=owner.id, name=name, name_key=name_key(name))
        session.add(bot)
        session.flush()
    return bot


def find_bot(session: Session, ladder: Ladder, owner_name: str, name: str) -> Bot:
    theirs = select(Bot).join(Owner).where(Owner.name_key == name_key(owner_name))
    named = theirs.where(Bot.ladder_id == ladder.id, Bot.name_key == name_key(name))
    bot = session.exec(named).first()
    if bot is None:
        raise NotFound(f"{ladder.name} has no bot {one_line(f'{owner_name}/{name}', 80)}")
    return bot


def version_with(
    session: Session, bot: Bot, kind: BotKind, fingerprint: str
) -> tuple[BotVersion, bool]:
    """The version with this fingerprint, and whether it is new. A new one starts on trial."""
    versions = session.exec(select(BotVersion).where(BotVersion.bot_id == bot.id)).all()
    if any(version.status == VersionStatus.DISQUALIFIED for version in versions):
        raise NotNow(f"{bot.name} has been disqualified")
    for version in versions:
        if (version.kind, version.fingerprint) == (kind, fingerprint):
            return version, False
    version = BotVersion(
        bot_id=bot.id,
        number=1 + max((version.number for version in versions), default=0),
        kind=kind,
        fingerprint=fingerprint,
        status=VersionStatus.TRIAL,
    )
    session.add(version)
    session.flush()
    return version, True


def activate(session: Session, version: BotVersion) -> None:
    """Make it the one version of its bot that plays."""
    supersede(session, version, LISTED)
    if version.status != VersionStatus.ACTIVE:
        version.status, version.status_reason = VersionStatus.ACTIVE, ""
        version.faulty_matches = 0
    session.add(version)


def supersede(session: Session, version: BotVersion, statuses: Collection[VersionStatus]) -> None:
    """It takes the place of its bot's other versions that have one of these statuses."""
    others = col(BotVersion.bot_id) == version.bot_id, col(BotVersion.id) != version.id
    replaced = update(BotVersion).where(*others, col(BotVersion.status).in_(statuses))
    reason = f"by version {version.number}"
    session.exec(replaced.values(status=VersionStatus.SUPERSEDED, status_reason=reason))

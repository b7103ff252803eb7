"""Unrated matches that an owner asks for."""

from sqlmodel import Session, select

from cardarena.errors import BadInput
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.bots.own_bots import own_bot
from cardarena_services.features.bots.presence import presence_of
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.names import name_key
from cardarena_services.features.refusals import Forbidden, NotFound, NotNow
from cardarena_services.features.seasons.hiding import hides_ladder


def challenge_lineup(
    session: Session, owner: Owner, ladder_name: str, bot_name: str, opponent: str
) -> list[BotVersion]:
    """The owner's version, then its opponent's. `opponent` is BOT or OWNER/BOT."""
    ladder, bot = own_bot(session, owner, bot_name, ladder_name)
    other = _opponent(session, ladder, opponent)
    lineup = [_ready(session, each) for each in (bot, other)]
    is_rival = other.owner_id != owner.id and lineup[1].kind != BotKind.HOUSE
    if is_rival and hides_ladder(session, ladder.id):
        raise Forbidden(
            f"while the standings of {ladder.name} are hidden, you can challenge only "
            "the house and your own bots"
        )
    return lineup


def _opponent(session: Session, ladder: Ladder, name: str) -> Bot:
    owner_key, _, bot_key = name_key(name[:70]).rpartition("/")
    named = (
        select(Bot, Owner).join(Owner).where(Bot.ladder_id == ladder.id, Bot.name_key == bot_key)
    )
    found = session.exec(named.where(Owner.name_key == owner_key) if owner_key else named).all()
    if not found:
        raise NotFound(f"{ladder.name} has no bot {name[:70]!r}: give OWNER/BOT or house:NAME")
    if len(found) > 1:
        choices = ", ".join(f"{owner.name}/{bot.name}" for bot, owner in found[:5])
        raise BadInput(f"several owners have a bot of that name: choose from {choices}")
    return found[0][0]


def _ready(session: Session, bot: Bot) -> BotVersion:
    active = BotVersion.bot_id == bot.id, BotVersion.status == VersionStatus.ACTIVE
    version = session.exec(select(BotVersion).where(*active)).first()
    if version is None:
        raise NotNow(f"{bot.name} has no version in play")
    if version.kind == BotKind.CONNECTED and presence_of(session, version.id) is None:
        raise NotNow(f"{bot.name} is not connected")
    if not version.accepts_challenges:
        raise NotNow(f"{bot.name} takes no challenges: it did not connect with --challenges")
    return version

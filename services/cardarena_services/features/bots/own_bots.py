"""What an owner may see of their own bots, and do to them. Nothing here reaches another's."""

from collections import defaultdict

from sqlmodel import Session, and_, col, func, not_, or_, select, update

from cardarena.errors import BadInput, unknown
from cardarena_services.features.accounts.members import members_of
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.house_code import why_version_withheld, withholds_house_code
from cardarena_services.features.bots.models import LISTED, Bot, BotVersion, VersionStatus
from cardarena_services.features.bots.presence import online_versions
from cardarena_services.features.bots.shapes import (
    Account,
    Deadline,
    Note,
    OwnBot,
    OwnVersion,
    version_fields,
)
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import BotLog, Entrant, Match, Purpose
from cardarena_services.features.names import name_key
from cardarena_services.features.ratings.evidence import mark_for_refit
from cardarena_services.features.ratings.models import Ranking, Rating
from cardarena_services.features.refusals import NotFound, NotNow
from cardarena_services.features.seasons.entry_warnings import (
    choose_entry,
    forget_choice,
    own_entries,
)
from cardarena_services.features.seasons.freezing import check_free_to_change
from cardarena_services.features.seasons.hiding import OWN_AFFAIRS, hides_ladder


class NotInPlay(NotNow):
    pass


def account_of(session: Session, owner: Owner) -> Account:
    """Each bot's versions come newest first."""
    online, (deadlines, entries) = online_versions(session), own_entries(session, owner)
    running = select(Ranking.id).where(not_(col(Ranking.final)))
    rated = and_(Rating.version_id == BotVersion.id, col(Rating.ranking_id).in_(running))
    versions: dict[int, list[OwnVersion]] = defaultdict(list)
    for bot, version, rating in session.exec(
        select(Bot, BotVersion, Rating)
        .join(BotVersion, col(BotVersion.bot_id) == Bot.id)
        .outerjoin(Rating, rated)
        .where(Bot.owner_id == owner.id)
        .order_by(col(BotVersion.number).desc())
    ):
        ladder = session.get_one(Ladder, bot.ladder_id)
        told = version_fields(ladder, owner, bot, version, rating, online)
        told |= version.model_dump(include={"status_reason", "forfeits"})
        versions[bot.id].append(OwnVersion(**told, tables_played=version.tables))
    own = bots_of(session, owner)
    hidden = sorted({ladder.name for ladder, _ in own if hides_ladder(session, ladder.id)})
    bots = [
        OwnBot(
            ladder=ladder.name, bot=bot.name, versions=versions[bot.id], entry=entries.get(bot.id)
        )
        for ladder, bot in own
    ]
    members = [each.name for each in members_of(session, owner) if each.token_hash]
    return Account(
        owner=owner.name, bots=bots, members=members, deadlines=deadlines, hidden_ladders=hidden
    )


def own_bot(session: Session, owner: Owner, name: str, ladder_name: str = "") -> tuple[Ladder, Bot]:
    """The ladder is needed only if the owner uses this name on several."""
    bots = bots_of(session, owner)
    if ladder_name:
        wanted = ladder_named(session, ladder_name)
        bots = [(ladder, bot) for ladder, bot in bots if ladder.id == wanted.id]
    found = [(ladder, bot) for ladder, bot in bots if bot.name_key == name_key(name)]
    if not found:
        raise NotFound(str(unknown("bot of yours", name[:40], sorted({b.name for _, b in bots}))))
    if len(found) > 1:
        ladders = ", ".join(ladder.name for ladder, _ in found)
        raise BadInput(f"you have a bot called {name} on {ladders}: name the ladder (--game)")
    return found[0]


def match_notes(
    session: Session,
    bot: Bot,
    most: int,
    version_number: int = 0,
    *,
    faults_only: bool = False,
    trials_only: bool = False,
) -> list[Note]:
    """The latest, newest first, of one version or of all. `bot` must be the caller's own."""
    logged = and_(BotLog.version_id == Entrant.version_id, BotLog.match_id == Entrant.match_id)
    faulted = col(Entrant.forfeits) > 0
    notes = (
        select(BotVersion.number, Match, Entrant, func.coalesce(BotLog.text, ""))
        .select_from(BotVersion)
        .join(Entrant, col(Entrant.version_id) == BotVersion.id)
        .join(Match, col(Match.id) == Entrant.match_id)
        .outerjoin(BotLog, logged)
        .where(BotVersion.bot_id == bot.id)
        .where(faulted if faults_only else or_(faulted, col(BotLog.match_id).is_not(None)))
        .order_by(col(Entrant.match_id).desc())
        .limit(most)
        .execution_options(**OWN_AFFAIRS)
    )
    if trials_only:
        notes = notes.where(Match.purpose == Purpose.TRIAL)
    if version_number:
        notes = notes.where(BotVersion.number == version_number)
    return [
        Note(**match.model_dump(), **entrant.model_dump(), match=match.id, version=number, log=log)
        for number, match, entrant, log in session.exec(notes)
    ]


def enter(session: Session, owner: Owner, ladder_name: str, name: str, version: int) -> Deadline:
    """Makes that bot's version their entry. With no name, it takes their choice back."""
    if name:
        ladder, bot = own_bot(session, owner, name, ladder_name)
        chosen = choose_entry(session, ladder, bot, version)
        if withholds_house_code(session, ladder) and (why := why_version_withheld(session, chosen)):
            raise NotNow(f"{bot.name} version {chosen.number} cannot be your entry, as {why}")
    else:
        forget_choice(session, ladder := ladder_named(session, ladder_name), owner)
    return next(each for each in own_entries(session, owner)[0] if each.ladder == ladder.name)


def retire(session: Session, bot: Bot) -> None:
    """Takes it off its ladder. Submitting or connecting it again brings it back."""
    check_free_to_change(session, bot)
    if not _retire(session, bot, "by its owner"):
        raise NotInPlay(f"{bot.name} is not in play, so there is nothing to retire")


def retire_all(session: Session, owner: Owner, reason: str) -> None:
    for _, bot in bots_of(session, owner):
        _retire(session, bot, reason)


def _retire(session: Session, bot: Bot, reason: str) -> bool:
    # The ranking is locked before the versions, as when a result is stored.
    mark_for_refit(session, bot.ladder_id)
    in_play = col(BotVersion.status).in_((*LISTED, VersionStatus.TRIAL))
    own = update(BotVersion).where(col(BotVersion.bot_id) == bot.id, in_play)
    retiring = own.values(status=VersionStatus.RETIRED, status_reason=reason)
    return session.connection().execute(retiring).rowcount > 0


def bots_of(session: Session, owner: Owner) -> list[tuple[Ladder, Bot]]:
    own = select(Ladder, Bot).join(Bot).where(Bot.owner_id == owner.id)
    return list(session.exec(own.order_by(col(Ladder.position), col(Bot.name_key))))

"""Reads who could play now, and what is already under way."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlmodel import Session, and_, col, not_, select

from cardarena.house import ANCHOR, PREFIX, house_bot
from cardarena.v1.rating_pb2 import VersionRating
from cardarena_services.matchmaking.contender import Contender
from cardarena_services.store.database import now
from cardarena_services.store.ladders import enabled_ladders
from cardarena_services.store.models.bots import (
    Bot,
    BotKind,
    BotVersion,
    Owner,
    Presence,
    VersionStatus,
)
from cardarena_services.store.models.ladders import Ladder, Ranking
from cardarena_services.store.models.matches import OPEN, Entrant, Match, MatchStatus
from cardarena_services.store.presence import is_live

_CARRYING_SECONDS_A_TURN = 40e-6
"""The referee's and the worker's own work, which a bot's clock does not show."""


@dataclass
class Field:
    """One ladder's contenders."""

    ladder: Ladder
    ranking_id: int
    active: list[Contender] = field(default_factory=list)
    on_trial: list[Contender] = field(default_factory=list)

    @property
    def anchor(self) -> Contender:
        return next(contender for contender in self.active if contender.anchor)


@dataclass
class OpenMatch:
    match: Match
    version_ids: list[int]


def open_matches(session: Session) -> list[OpenMatch]:
    found: dict[int, OpenMatch] = {}
    for match, version_id in session.exec(
        select(Match, Entrant.version_id).join(Entrant).where(col(Match.status).in_(OPEN))
    ):
        found.setdefault(match.id, OpenMatch(match, [])).version_ids.append(version_id)
    return list(found.values())


def read_fields(
    session: Session,
    under_way: list[OpenMatch],
    ratings: Mapping[int, Mapping[int, VersionRating]],
    *,
    hosting: bool = True,
) -> list[Field]:
    """`ratings` goes by ranking, then by version. Without `hosting`, submitted bots wait."""
    running = select(Ranking.ladder_id, Ranking.id).where(not_(col(Ranking.final)))
    ranking_ids = dict(session.exec(running).all())
    fields = {
        ladder.id: Field(ladder, ranking_ids[ladder.id]) for ladder in enabled_ladders(session)
    }
    playing = Counter(version for each in under_way for version in set(each.version_ids))
    promised: dict[int, int] = defaultdict(int)
    for each in under_way:
        if each.match.status == MatchStatus.QUEUED:
            for version_id in each.version_ids:
                promised[version_id] += each.match.tables
    for version, bot, presence in session.exec(
        select(BotVersion, Bot, Presence)
        .join(Bot, col(Bot.id) == BotVersion.bot_id)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .outerjoin(Presence, and_(Presence.version_id == BotVersion.id, is_live()))
        .where(col(BotVersion.status).in_((VersionStatus.ACTIVE, VersionStatus.TRIAL)))
        .where(not_(col(Owner.banned)))
        .order_by(col(BotVersion.id))
    ):
        home = fields.get(bot.ladder_id)
        connected = version.kind == BotKind.CONNECTED
        if home is None or (connected and (presence is None or home.ladder.hosted_only)):
            continue
        if version.kind == BotKind.HOSTED and not hosting:
            continue
        contender = _contender(home.ladder, bot, version)
        contender.open_matches = playing[version.id]
        if connected:
            _add_presence(contender, version, presence, promised[version.id])
        if rated := ratings.get(home.ranking_id, {}).get(version.id):
            contender.rating, contender.deviation = rated.rating, rated.deviation
            contender.rated_tables = rated.tables
        (home.active if version.status == VersionStatus.ACTIVE else home.on_trial).append(contender)
    return list(fields.values())


def _contender(ladder: Ladder, bot: Bot, version: BotVersion) -> Contender:
    house_name = bot.name.removeprefix(PREFIX) if version.kind == BotKind.HOUSE else None
    spent_seconds = version.spent_seconds + version.turns * _CARRYING_SECONDS_A_TURN
    return Contender(
        version_id=version.id,
        owner_id=bot.owner_id,
        kind=version.kind,
        table_seconds=spent_seconds / version.tables if version.tables else None,
        searches=house_name is not None and house_bot(ladder.game, house_name).searches,
        anchor=house_name == ANCHOR,
        idle_seconds=(now() - (version.last_played_at or version.created_at)).total_seconds(),
        max_tables=version.max_tables,
        accepts_challenges=version.accepts_challenges,
    )


def _add_presence(
    contender: Contender, version: BotVersion, presence: Presence, promised_tables: int
) -> None:
    contender.max_matches = presence.max_matches
    contender.just_connected = presence.connected_at > (
        version.last_played_at or version.created_at
    )
    if presence.tables_left is not None:
        contender.tables_left = max(0, presence.tables_left - promised_tables)

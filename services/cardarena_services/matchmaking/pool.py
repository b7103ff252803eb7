"""Reads which ladders this code can play, and who could play on each now."""

import logging
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from sqlmodel import Session, and_, col, not_, select

from cardarena.house import PREFIX, house_bot
from cardarena.match.spec import game_of
from cardarena.v1.rating_pb2 import VersionRating
from cardarena_services.db.database import now
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import (
    IN_PLAY,
    Bot,
    BotKind,
    BotVersion,
    Presence,
    VersionStatus,
)
from cardarena_services.features.bots.presence import is_live
from cardarena_services.features.ladders.lookup import enabled_ladders
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import MatchStatus, Purpose
from cardarena_services.features.matches.queueing import OpenMatch, resting_versions
from cardarena_services.features.ratings.models import Ranking
from cardarena_services.features.ratings.totals import tables_played
from cardarena_services.features.seasons.entries import versions_in_finals
from cardarena_services.features.seasons.hiding import seasons_under_way
from cardarena_services.matchmaking.entrant import Entrant
from cardarena_services.matchmaking.lineups import TablesPlayed
from cardarena_services.runtime.logs import brief

_CARRYING_SECONDS_A_TURN = 10e-6
"""The referee's own work, which a bot's clock does not show."""
_TABLE_DEVIATION_ELO = 350.0
logger = logging.getLogger(__name__)


@dataclass
class Pool:
    """The entrants of one ladder."""

    ladder: Ladder
    ranking_id: int
    active: list[Entrant] = field(default_factory=list)
    on_trial: list[Entrant] = field(default_factory=list)
    finalists: list[Entrant] = field(default_factory=list)
    """They leave the running ranking until their final ends."""
    tables_played: TablesPlayed = lambda lineups: {}

    @property
    def anchor(self) -> Entrant:
        return next(entrant for entrant in self.active if entrant.anchor)


def read_pools(
    session: Session,
    ladders: Sequence[Ladder],
    under_way: list[OpenMatch],
    ratings: Mapping[int, Mapping[int, VersionRating]],
    *,
    hosting: bool = True,
    house_seconds: float = math.inf,
) -> list[Pool]:
    """`ratings` goes by ranking, then by version. Hosted bots need a Runner that is `hosting`."""
    running = select(Ranking.ladder_id, Ranking.id).where(not_(col(Ranking.final)))
    ranking_ids = dict(session.exec(running).all())
    pools = {each.id: Pool(each, ranking_ids[each.id]) for each in ladders}
    for pool in pools.values():
        pool.tables_played = partial(tables_played, session, pool.ranking_id)
    finalists, in_season = versions_in_finals(session), seasons_under_way(session)
    playing = Counter(version for each in under_way for version in set(each.version_ids))
    challenges = (each for each in under_way if each.match.purpose == Purpose.CHALLENGE)
    challenged = Counter(version for each in challenges for version in set(each.version_ids[1:]))
    resting = resting_versions(session)
    promised: Counter[int] = Counter()
    for each in under_way:
        if each.match.status == MatchStatus.QUEUED:
            promised.update(dict.fromkeys(each.version_ids, each.match.tables))
    in_play = col(BotVersion.status).in_(IN_PLAY)
    for version, bot, presence in session.exec(
        select(BotVersion, Bot, Presence)
        .join(Bot, col(Bot.id) == BotVersion.bot_id)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .outerjoin(Presence, and_(Presence.version_id == BotVersion.id, is_live()))
        .where(in_play | col(BotVersion.id).in_(finalists), not_(col(Owner.banned)))
        .where(col(Bot.ladder_id).in_(pools))
        .order_by(col(BotVersion.id))
    ):
        ladder = pools[bot.ladder_id].ladder
        connected = version.kind == BotKind.CONNECTED
        if connected and (presence is None or ladder.hosted_only):
            continue
        if version.kind == BotKind.HOSTED and not hosting:
            continue
        entrant = _entrant(ladder, bot, version)
        # A hosted bot can run twice over, so a slow challenger does not keep it from its ladder.
        entrant.open_matches = playing[version.id] - entrant.hosted * challenged[version.id]
        entrant.budget_seconds = house_seconds if entrant.house else math.inf
        entrant.resting = version.id in resting
        entrant.fresh_deals = (
            entrant.hosted and ladder.id in in_season and version.id not in finalists
        )
        if connected:
            _add_presence(entrant, version, presence, promised[version.id])
        home = pools[ladder.id]
        if version.id in finalists:
            home.finalists.append(entrant)
        elif version.status == VersionStatus.TRIAL:
            home.on_trial.append(entrant)
        else:
            _enter(home, entrant, ratings)
    return list(pools.values())


def _enter(
    home: Pool, entrant: Entrant, ratings: Mapping[int, Mapping[int, VersionRating]]
) -> None:
    if rated := ratings.get(home.ranking_id, {}).get(entrant.version_id):
        by_tables = _TABLE_DEVIATION_ELO / math.sqrt(rated.tables)
        entrant.deviation = by_tables if home.ladder.by_score else rated.deviation
        entrant.rated_tables, entrant.gain = rated.tables, rated.gain
        entrant.provisional = rated.provisional
    home.active.append(entrant)


def _entrant(ladder: Ladder, bot: Bot, version: BotVersion) -> Entrant:
    house_name = bot.name.removeprefix(PREFIX) if version.kind == BotKind.HOUSE else None
    table_seconds = None
    if version.tables:
        # A long quick past must not hide that a bot has turned slow.
        thinking = max(version.spent_seconds / version.tables, version.recent_table_seconds or 0)
        table_seconds = thinking + version.turns / version.tables * _CARRYING_SECONDS_A_TURN
    return Entrant(
        version_id=version.id,
        owner_id=bot.owner_id,
        kind=version.kind,
        table_seconds=table_seconds,
        played_tables=version.tables,
        searches=house_name is not None and house_bot(ladder.game, house_name).searches,
        anchor=house_name == ladder.anchor,
        idle_seconds=(now() - (version.last_played_at or version.created_at)).total_seconds(),
        max_tables=version.max_tables,
        accepts_challenges=version.accepts_challenges,
    )


def _add_presence(
    entrant: Entrant, version: BotVersion, presence: Presence, promised_tables: int
) -> None:
    entrant.max_matches = presence.max_matches
    entrant.just_connected = presence.connected_at > (version.last_played_at or version.created_at)
    if presence.tables_left is not None:
        entrant.tables_left = max(0, presence.tables_left - promised_tables)


class PlayableLadders:
    def __init__(self) -> None:
        self._causes: dict[str, str] = {}
        """Why each ladder could not be loaded when it was last tried, if it could not."""

    def read(self, session: Session) -> list[Ladder]:
        house_bots = session.exec(
            select(Bot.ladder_id, Bot.name)
            .join(BotVersion)
            .where(BotVersion.status == VersionStatus.ACTIVE, BotVersion.kind == BotKind.HOUSE)
        ).all()
        return [
            ladder
            for ladder in enabled_ladders(session)
            if self._loads(ladder, [name for home, name in house_bots if home == ladder.id])
        ]

    def _loads(self, ladder: Ladder, house_names: list[str]) -> bool:
        cause = ""
        try:
            game_of(ladder.spec())
            for name in house_names:
                house_bot(ladder.game, name.removeprefix(PREFIX))
        except Exception as error:
            cause = brief(error)
        if cause and cause != self._causes.get(ladder.name):
            logger.error("the %s ladder cannot be played: %s", ladder.name, cause)
        self._causes[ladder.name] = cause
        return not cause

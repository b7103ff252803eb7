"""Reads who could play now."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlmodel import Session, and_, col, not_, select

from cardarena.house import ANCHOR, PREFIX, house_bot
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
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import MatchStatus, Purpose
from cardarena_services.features.matches.queueing import OpenMatch, resting_versions
from cardarena_services.features.ratings.models import Ranking
from cardarena_services.features.seasons.lifecycle import contesting_versions
from cardarena_services.features.seasons.models import Season
from cardarena_services.matchmaking.entrant import Entrant

_CARRYING_SECONDS_A_TURN = 40e-6
"""The referee's and the worker's own work, which a bot's clock does not show."""


@dataclass
class Pool:
    """The entrants for one ranking."""

    ladder: Ladder
    ranking_id: int
    active: list[Entrant] = field(default_factory=list)
    on_trial: list[Entrant] = field(default_factory=list)
    tables_left: int | None = None
    """Of a final's budget. None for a ladder's running ranking."""

    @property
    def final(self) -> bool:
        return self.tables_left is not None

    @property
    def purpose(self) -> Purpose:
        return Purpose.FINAL if self.final else Purpose.LADDER

    @property
    def anchor(self) -> Entrant:
        return next(entrant for entrant in self.active if entrant.anchor)


def read_pools(
    session: Session,
    ladders: Sequence[Ladder],
    under_way: list[OpenMatch],
    ratings: Mapping[int, Mapping[int, VersionRating]],
    finals: Mapping[int, int],
    *,
    hosting: bool = True,
    house_seconds: float = math.inf,
) -> list[Pool]:
    """`ratings` goes by ranking, then by version, and `finals` gives seasons' tables left.

    A finalist leaves the running ranking until its final ends. Hosted bots are left out
    while no Runner is `hosting`.
    """
    running = select(Ranking.ladder_id, Ranking.id).where(not_(col(Ranking.final)))
    ranking_ids = dict(session.exec(running).all())
    pools = {each.id: Pool(each, ranking_ids[each.id]) for each in ladders}
    final_pools, finalists = _read_finals(session, pools, finals)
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
        entrant.finalist = version.id in finalists
        if connected:
            _add_presence(entrant, version, presence, promised[version.id])
        if entrant.anchor and ladder.id in final_pools:
            _enter(final_pools[ladder.id], replace(entrant), ratings)
        home = (final_pools if entrant.finalist else pools)[ladder.id]
        if version.status == VersionStatus.TRIAL and not entrant.finalist:
            home.on_trial.append(entrant)
        else:
            _enter(home, entrant, ratings)
    return [*pools.values(), *final_pools.values()]


def _read_finals(
    session: Session, pools: Mapping[int, Pool], finals: Mapping[int, int]
) -> tuple[dict[int, Pool], set[int]]:
    """An empty pool for each final, by ladder, and the ids of all the finalists."""
    final_pools, finalists = {}, set[int]()
    for season_id, tables_left in finals.items():
        season = session.get_one(Season, season_id)
        if season.ladder_id in pools and season.ranking_id is not None:
            ladder = pools[season.ladder_id].ladder
            final_pools[ladder.id] = Pool(ladder, season.ranking_id, tables_left=tables_left)
            finalists.update(contesting_versions(session, season))
    return final_pools, finalists


def _enter(
    home: Pool, entrant: Entrant, ratings: Mapping[int, Mapping[int, VersionRating]]
) -> None:
    if rated := ratings.get(home.ranking_id, {}).get(entrant.version_id):
        entrant.rating, entrant.deviation = rated.rating, rated.deviation
        entrant.rated_tables = rated.tables
        entrant.gain, entrant.rival_gains = rated.gain, rated.rival_gains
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
        searches=house_name is not None and house_bot(ladder.game, house_name).searches,
        anchor=house_name == ANCHOR,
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

"""Reads who could play now, and what is already under way."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta

from sqlmodel import Session, and_, col, not_, select

from cardarena.house import ANCHOR, PREFIX, house_bot
from cardarena.v1.rating_pb2 import VersionRating
from cardarena_services.db.database import now
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import (
    Bot,
    BotKind,
    BotVersion,
    Presence,
    VersionStatus,
)
from cardarena_services.features.bots.presence import is_live
from cardarena_services.features.ladders.lookup import enabled_ladders
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import OPEN, Entrant, Match, MatchStatus
from cardarena_services.features.ratings.models import Ranking
from cardarena_services.features.seasons.lifecycle import contesting_versions
from cardarena_services.features.seasons.models import Season
from cardarena_services.matchmaking.entrant import Contender

_REST_AFTER_VOID = timedelta(seconds=3)
_CARRYING_SECONDS_A_TURN = 40e-6
"""The referee's and the worker's own work, which a bot's clock does not show."""


@dataclass
class Field:
    """The contenders for one ranking."""

    ladder: Ladder
    ranking_id: int
    active: list[Contender] = field(default_factory=list)
    on_trial: list[Contender] = field(default_factory=list)
    tables_left: int | None = None
    """Of a final's budget. None for a ladder's running ranking."""

    @property
    def final(self) -> bool:
        return self.tables_left is not None

    @property
    def anchor(self) -> Contender:
        return next(contender for contender in self.active if contender.anchor)


@dataclass
class OpenMatch:
    match: Match
    version_ids: list[int] = field(default_factory=list)
    hosted: bool = False


def open_matches(session: Session) -> list[OpenMatch]:
    found: dict[int, OpenMatch] = {}
    for match, version_id, kind in session.exec(
        select(Match, BotVersion.id, BotVersion.kind)
        .join(Entrant, col(Entrant.match_id) == Match.id)
        .join(BotVersion)
        .where(col(Match.status).in_(OPEN))
    ):
        each = found.setdefault(match.id, OpenMatch(match))
        each.version_ids.append(version_id)
        each.hosted |= kind == BotKind.HOSTED
    return list(found.values())


def read_fields(
    session: Session,
    under_way: list[OpenMatch],
    ratings: Mapping[int, Mapping[int, VersionRating]],
    finals: Mapping[int, int],
    *,
    hosting: bool = True,
    house_seconds: float = math.inf,
) -> list[Field]:
    """`ratings` goes by ranking, then by version, and `finals` gives seasons' tables left.

    A finalist leaves the running ranking until its final ends. Hosted bots are left out
    while no Runner is `hosting`.
    """
    running = select(Ranking.ladder_id, Ranking.id).where(not_(col(Ranking.final)))
    ranking_ids = dict(session.exec(running).all())
    fields = {each.id: Field(each, ranking_ids[each.id]) for each in enabled_ladders(session)}
    final_fields, finalists = _read_finals(session, fields, finals)
    playing = Counter(version for each in under_way for version in set(each.version_ids))
    # Whatever voided a match, such as a bot being busy with a person, may not have passed yet.
    voided = Match.status == MatchStatus.VOID, col(Match.finished_at) > now() - _REST_AFTER_VOID
    resting = set(session.exec(select(Entrant.version_id).join(Match).where(*voided)))
    promised: Counter[int] = Counter()
    for each in under_way:
        if each.match.status == MatchStatus.QUEUED:
            promised.update(dict.fromkeys(each.version_ids, each.match.tables))
    in_play = col(BotVersion.status).in_((VersionStatus.ACTIVE, VersionStatus.TRIAL))
    for version, bot, presence in session.exec(
        select(BotVersion, Bot, Presence)
        .join(Bot, col(Bot.id) == BotVersion.bot_id)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .outerjoin(Presence, and_(Presence.version_id == BotVersion.id, is_live()))
        .where(in_play | col(BotVersion.id).in_(finalists), not_(col(Owner.banned)))
        .where(col(Bot.ladder_id).in_(fields))
        .order_by(col(BotVersion.id))
    ):
        ladder = fields[bot.ladder_id].ladder
        connected = version.kind == BotKind.CONNECTED
        if connected and (presence is None or ladder.hosted_only):
            continue
        if version.kind == BotKind.HOSTED and not hosting:
            continue
        contender = _contender(ladder, bot, version)
        contender.open_matches = playing[version.id]
        contender.budget_seconds = house_seconds if contender.house else math.inf
        contender.resting = version.id in resting and not contender.house
        contender.finalist = version.id in finalists
        if connected:
            _add_presence(contender, version, presence, promised[version.id])
        if contender.anchor and ladder.id in final_fields:
            _enter(final_fields[ladder.id], replace(contender), ratings)
        home = (final_fields if contender.finalist else fields)[ladder.id]
        if version.status == VersionStatus.TRIAL and not contender.finalist:
            home.on_trial.append(contender)
        else:
            _enter(home, contender, ratings)
    return [*fields.values(), *final_fields.values()]


def _read_finals(
    session: Session, fields: Mapping[int, Field], finals: Mapping[int, int]
) -> tuple[dict[int, Field], set[int]]:
    """An empty field for each final, by ladder, and the ids of all the finalists."""
    final_fields, finalists = {}, set[int]()
    for season_id, tables_left in finals.items():
        season = session.get_one(Season, season_id)
        if season.ladder_id in fields and season.ranking_id is not None:
            ladder = fields[season.ladder_id].ladder
            final_fields[ladder.id] = Field(ladder, season.ranking_id, tables_left=tables_left)
            finalists.update(contesting_versions(session, season))
    return final_fields, finalists


def _enter(
    home: Field, contender: Contender, ratings: Mapping[int, Mapping[int, VersionRating]]
) -> None:
    if rated := ratings.get(home.ranking_id, {}).get(contender.version_id):
        contender.rating, contender.deviation = rated.rating, rated.deviation
        contender.rated_tables = rated.tables
        contender.gain, contender.rival_gains = rated.gain, rated.rival_gains
    home.active.append(contender)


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

"""Which versions a ranking's fit takes, and which of them make up its field."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass

from sqlalchemy import ColumnElement
from sqlmodel import Session, and_, col, func, select

from cardarena.house import PREFIX
from cardarena.ranking.field import Field
from cardarena.ranking.final import seats_the_house
from cardarena.ranking.uncertainty import PROVISIONAL_TABLES, Newcomers
from cardarena_services.features.bots.models import LISTED, Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.bots.presence import online_versions
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.ratings.models import PairTotal, Ranking
from cardarena_services.features.seasons.entries import contesting_versions
from cardarena_services.features.seasons.models import Season

SLOW_TABLE_SECONDS = 0.25
"""A bot that takes longer does not hold up quick ones, so a slow house bot never meets them."""
_MOST_LATE = 200
"""Versions that have left are fitted once more for a late result, but only this many."""


@dataclass(frozen=True)
class Roll:
    field: Field
    """With no departed versions yet."""
    listed: set[int]
    tables: dict[int, int]
    """For each version that was looked at, even if it has none."""
    house: set[int]
    """Every house version that the ladder has had."""
    newcomers: Newcomers
    winnings: dict[int, float]
    """By score, for each version that has played."""


@dataclass(frozen=True)
class _Version:
    id: int
    bot_id: int
    owner: Hashable
    status: VersionStatus
    tables: int
    won: float
    kind: BotKind


def roll_of(session: Session, ranking: Ranking, unfitted: Collection[int]) -> Roll:
    """`unfitted` are the versions with new results."""
    ladder = session.get_one(Ladder, ranking.ladder_id)
    house = session.exec(
        select(BotVersion.id, Bot.name)
        .join(Bot)
        .where(Bot.ladder_id == ladder.id, BotVersion.kind == BotKind.HOUSE)
        .order_by(col(BotVersion.status).in_(LISTED), col(BotVersion.id))
    ).all()
    anchor: int | None = {name: version for version, name in house}[PREFIX + ladder.anchor]
    if ranking.final:
        season = session.exec(select(Season).where(Season.ranking_id == ranking.id)).one()
        listed = set(contesting_versions(session, season))
        anchor = anchor if seats_the_house(len(listed), ladder.seats) else None
        versions = _versions(session, ranking, col(BotVersion.id).in_([*listed, anchor or 0]))
        members, newcomers = {each.id for each in versions}, Newcomers()
    else:
        versions = _versions(session, ranking, col(BotVersion.status).in_(LISTED))
        listed = {each.id for each in versions}
        active = [each for each in versions if each.status == VersionStatus.ACTIVE]
        members = {each.id for each in active if each.tables >= PROVISIONAL_TABLES}
        slow = col(BotVersion.spent_seconds) > SLOW_TABLE_SECONDS * col(BotVersion.tables)
        of_house = col(BotVersion.id).in_([version for version, _ in house])
        too_slow = set(session.exec(select(BotVersion.id).where(of_house, slow))) - {anchor}
        members -= too_slow
        standing_in = _predecessors(session, ranking, [e for e in active if e.id not in members])
        members |= {each.id for each in standing_in}
        newcomers = _newcomers(session, active, standing_in, too_slow)
        late = sorted(set(unfitted) - listed - members)[-_MOST_LATE:]
        versions += standing_in + _versions(session, ranking, col(BotVersion.id).in_(late))
    fitted = [each for each in versions if each.tables or each.id == anchor]
    owners = {each.id: each.owner for each in fitted if each.id in members or each.id == anchor}
    guests = {each.id: each.owner for each in fitted if each.id not in owners}
    measure = ladder.by_score, ladder.widest_mean, ladder.possible
    field = Field(owners, guests, {}, anchor, *measure, sitting_out=ranking.final)
    tables = {each.id: each.tables for each in versions}
    winnings = {
        each.id: each.won / each.tables for each in versions if ladder.by_score and each.tables
    }
    return Roll(field, listed, tables, {version for version, _ in house}, newcomers, winnings)


def _newcomers(
    session: Session, active: list[_Version], standing_in: list[_Version], too_slow: set[int]
) -> Newcomers:
    """A connected bot that is away is not about to join anything."""
    online = online_versions(session)
    new = [each for each in active if each.tables < PROVISIONAL_TABLES]
    away = {each.id for each in new if each.kind == BotKind.CONNECTED} - online
    playing = {each.bot_id: each.id for each in new if each.id not in away}
    staying = [each for each in standing_in if each.bot_id not in playing]
    owners = {each.id: each.owner for each in active + staying if each.id not in away | too_slow}
    return Newcomers(set(playing.values()), owners)


def _predecessors(session: Session, ranking: Ranking, newcomers: list[_Version]) -> list[_Version]:
    """A bot's place in the field is held by its last version until the new one has its tables."""
    earlier = _versions(
        session,
        ranking,
        col(BotVersion.bot_id).in_([each.bot_id for each in newcomers]),
        col(BotVersion.status) == VersionStatus.SUPERSEDED,
        col(BotVersion.kind) != BotKind.HOUSE,
        col(PairTotal.games) >= PROVISIONAL_TABLES,
    )
    return list({each.bot_id: each for each in earlier}.values())


def _versions(session: Session, ranking: Ranking, *which: ColumnElement[bool]) -> list[_Version]:
    """Oldest first. Each house bot counts as an owner."""
    own_tables = and_(
        PairTotal.ranking_id == ranking.id,
        PairTotal.first_id == BotVersion.id,
        PairTotal.second_id == BotVersion.id,
    )
    rows = session.connection().execute(
        select(BotVersion.id, BotVersion.bot_id, BotVersion.status, BotVersion.kind)
        .add_columns(col(Bot.owner_id), func.coalesce(PairTotal.games, 0))
        .add_columns(func.coalesce(PairTotal.first_lead, 0.0))
        .join(Bot)
        .outerjoin(PairTotal, own_tables)
        .where(col(Bot.ladder_id) == ranking.ladder_id, *which)
        .order_by(col(BotVersion.id))
    )
    found = []
    for version, bot, status, kind, owner_id, tables, won in rows:
        owner = (kind, bot) if kind == BotKind.HOUSE else owner_id
        found.append(_Version(version, bot, owner, status, tables, won, kind))
    return found

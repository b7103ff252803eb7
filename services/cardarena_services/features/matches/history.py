"""Matches and their tables, as anyone may read them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlmodel import Session, col, select

from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotVersion
from cardarena_services.features.matches.models import Entrant, Match, MatchStatus, PlayedTable
from cardarena_services.features.refusals import Forbidden, NotFound


class NamedEntrant(NamedTuple):
    owner: Owner
    bot: Bot
    version: BotVersion
    entrant: Entrant


def lineups_of(session: Session, match_ids: Collection[int]) -> dict[int, list[NamedEntrant]]:
    """By match id, each in the order of its entrants."""
    lineups: dict[int, list[NamedEntrant]] = defaultdict(list)
    for row in session.exec(
        select(Owner, Bot, BotVersion, Entrant)
        .join(Bot, col(Bot.owner_id) == Owner.id)
        .join(BotVersion, col(BotVersion.bot_id) == Bot.id)
        .join(Entrant, col(Entrant.version_id) == BotVersion.id)
        .where(col(Entrant.match_id).in_(match_ids))
        .order_by(col(Entrant.number))
    ):
        lineups[row[3].match_id].append(NamedEntrant(*row))
    return lineups


def match_with_lineup(session: Session, match_id: int) -> tuple[Match, list[NamedEntrant]]:
    match = session.get(Match, match_id) if match_id < 2**63 else None
    if match is None:
        # Through the connection, which leaves out nothing that the organiser has hidden.
        stored = select(Match.id).where(Match.id == min(match_id, 2**63 - 1))
        if session.connection().scalar(stored):
            raise Forbidden(f"the organiser has hidden match {match_id} for now")
        raise NotFound(f"there is no match {match_id}")
    return match, lineups_of(session, [match_id])[match_id]


def finished_after(
    session: Session, ladder_id: int, after: int, most: int, since: datetime | None, bot: Bot | None
) -> Sequence[Match]:
    """Oldest first, from just past the match whose id is `after`."""
    matches = select(Match).where(Match.ladder_id == ladder_id, Match.id > after)
    matches = matches.where(Match.status == MatchStatus.FINISHED)
    if since is not None:
        matches = matches.where(col(Match.finished_at) >= since)
    if bot is not None:
        played = select(Entrant.match_id).join(BotVersion).where(BotVersion.bot_id == bot.id)
        matches = matches.where(col(Match.id).in_(played))
    return session.exec(matches.order_by(col(Match.id)).limit(most)).all()


def tables_of(
    session: Session, match_id: int, first: int = 0, most: int | None = None
) -> Sequence[PlayedTable]:
    tables = select(PlayedTable).where(PlayedTable.match_id == match_id)
    tables = tables.where(PlayedTable.number >= first).order_by(col(PlayedTable.number))
    return session.exec(tables.limit(most)).all()


def played_table(session: Session, match: Match, number: int) -> PlayedTable:
    if match.status != MatchStatus.FINISHED:
        raise NotFound(f"match {match.id} is {match.status}: only a finished match has replays")
    table = session.get(PlayedTable, (match.id, number)) if number < match.tables else None
    if table is None:
        raise NotFound(f"match {match.id} has tables 0 to {match.tables - 1}, not {number}")
    return table

"""Reads what an arena has stored."""

from sqlmodel import col, select

from cardarena.match.spec import game_of
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotVersion
from cardarena_services.features.matches.models import Entrant, Match, MatchStatus, PlayedTable
from cardarena_services.features.matches.replays import replay_of


def parts_played(arena, owner):
    """(match, entrant) for each match of this owner's bots, oldest first."""
    with arena.database.reading() as session:
        return session.exec(
            select(Match, Entrant)
            .join(Entrant)
            .join(BotVersion)
            .join(Bot)
            .join(Owner)
            .where(Owner.name == owner)
            .order_by(col(Match.id))
        ).all()


def finished_parts(arena, owner):
    return [part for part in parts_played(arena, owner) if part[0].status == MatchStatus.FINISHED]


def check_stored_whole(arena, match):
    """Its tables are each there once, and replay to their stored results."""
    tables = arena.all(PlayedTable, PlayedTable.match_id == match.id)
    assert sorted(table.number for table in tables) == list(range(match.tables))
    game = game_of(match.spec())
    for table in tables:
        replay_of(game, table, ["bot"] * len(table.seating)).verify()
    return tables

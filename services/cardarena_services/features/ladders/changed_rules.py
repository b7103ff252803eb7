"""Notices that an operator's game has been edited, before its stored replays go wrong."""

from collections.abc import Iterator

from sqlmodel import Session, col, select

from cardarena.errors import BadInput
from cardarena.games import code_digest
from cardarena.match.spec import game_of
from cardarena.text import counted
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import Match, PlayedTable
from cardarena_services.features.matches.replays import replay_of

_TABLES_TRIED = 500


def check_code(session: Session, ladder: Ladder) -> list[str]:
    """Gives warnings. Raises BadInput if tables of the version in play no longer replay."""
    was, ladder.code_digest = ladder.code_digest, code_digest(ladder.game)
    return list(_warnings(session, ladder)) if was != ladder.code_digest else []


def _warnings(session: Session, ladder: Ladder) -> Iterator[str]:
    changed = f"the code of {ladder.game} has changed"
    for version in range(1, ladder.rules_version + 1):
        rows = session.exec(
            select(Match, PlayedTable)
            .join(PlayedTable)
            .where(Match.ladder_id == ladder.id, Match.rules_version == version)
            .where(col(PlayedTable.actions).is_not(None))
            .order_by(col(PlayedTable.match_id).desc())
            .limit(_TABLES_TRIED)
        ).all()
        wrong = next((why for row in rows if (why := _why_wrong(*row))), "")
        if version < ladder.rules_version:
            if wrong:
                yield (
                    f"{changed}, and no longer plays rules version {version}: the {ladder.name} "
                    "ladder keeps those results, but will refuse replays that do not fit"
                )
        elif wrong:
            raise BadInput(
                f"{changed} without a new rules version, and {wrong}. Put the old rules back, or "
                f"set newest_rules = {version + 1}, which starts the {ladder.name} ratings afresh"
            )
        elif rows:
            yield (
                f"{changed}. The latest {counted(len(rows), 'table')} of the {ladder.name} ladder "
                f"replay as before; if a rule is different, set newest_rules = {version + 1}"
            )


def _why_wrong(match: Match, table: PlayedTable) -> str:
    try:
        replay_of(game_of(match.spec()), table, [""] * len(table.seating)).verify()
    except BadInput as error:
        return f"table {table.number} of match {match.id} no longer replays ({error})"
    return ""

"""A match as the arena describes it, to Web and the Gateway alike."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session

from cardarena_services.features.bots.shapes import Named, name_fields
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.history import NamedEntrant, match_with_lineup
from cardarena_services.features.matches.models import Match, MatchStatus, Purpose
from cardarena_services.features.matches.replays import public_reason
from cardarena_services.features.seasons.hiding import seals_deals
from cardarena_services.features.shapes import Shape

_FEWEST_TABLES_AVERAGED = 8
"""In a season. Winnings have luck taken out, so those of fewer would give away each deal's."""


class Placing(Named):
    mean_place: float | None
    win_rate: float | None
    seconds_per_turn: float | None
    forfeits: int
    fault_reason: str
    fault_table: int | None
    worst_table: int | None
    winnings: float | None
    """If scores rank it: its own mean at a table, in the match's `unit`."""


class MatchFacts(Shape):
    id: int
    ladder: str
    game: str
    purpose: Purpose
    status: MatchStatus
    void_reason: str
    """Why the arena gave up this match, or its last attempt."""
    rated: bool
    tables: int
    rotated: bool
    """Whether each deal is played once for each rotation of the seats."""
    score_scale: int
    """Its tables' scores count this many to a point."""
    unit: str
    """Of its ladder's ratings."""
    started_at: datetime | None
    finished_at: datetime | None
    entrants: list[Placing]


def match_facts(session: Session, match_id: int) -> MatchFacts:
    match, lineup = match_with_lineup(session, match_id)
    return facts_of_match(session, session.get_one(Ladder, match.ladder_id), match, lineup)


def facts_of_match(
    session: Session, ladder: Ladder, match: Match, lineup: Sequence[NamedEntrant]
) -> MatchFacts:
    telling = seals_deals(session, ladder.id) and match.tables < _FEWEST_TABLES_AVERAGED
    return MatchFacts(
        **match.model_dump(),
        ladder=ladder.name,
        score_scale=ladder.score_scale,
        unit=ladder.unit,
        rated=match.ranking_id is not None,
        entrants=[
            _placing(match, each, with_winnings=ladder.by_score and not telling) for each in lineup
        ],
    )


def _placing(match: Match, named: NamedEntrant, *, with_winnings: bool) -> Placing:
    entrant, finished = named.entrant, match.status == MatchStatus.FINISHED
    return Placing(
        **name_fields(named.owner, named.bot, named.version),
        mean_place=entrant.place_total / match.tables if finished else None,
        win_rate=entrant.wins / match.tables if finished else None,
        seconds_per_turn=entrant.spent_seconds / entrant.turns if entrant.turns else None,
        forfeits=entrant.forfeits,
        fault_reason=public_reason(entrant.fault_kind, entrant.fault_reason),
        fault_table=entrant.fault_table,
        worst_table=entrant.worst_table,
        winnings=entrant.winnings if with_winnings else None,
    )

"""Counts the matches of a knockout's ties, and of a final's comparisons with house bots."""

from sqlmodel import Session, select

from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import OPEN, Match, MatchStatus, PlayedTable
from cardarena_services.features.ratings.evidence import evidence_of
from cardarena_services.features.seasons.models import Duel


def count_last_match(session: Session, ladder: Ladder, duel: Duel) -> Match | None:
    """Gives it, if it has just ended."""
    match = session.get_one(Match, duel.match_ids[-1]) if duel.playing else None
    if match is None or match.status in OPEN:
        return None
    duel.playing = False
    if match.status == MatchStatus.FINISHED:
        tables = session.exec(select(PlayedTable).where(PlayedTable.match_id == match.id)).all()
        # By entrant, as the anchor may hold several seats.
        record = evidence_of(ladder, range(len(tables[0].seating)), tables).pairs[0, 1]
        duel.lead += record.first_lead if ladder.by_score else record.first_wins - record.games / 2
        duel.tables, duel.spread = duel.tables + record.games, duel.spread + record.spread
    return match

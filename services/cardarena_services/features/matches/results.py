"""Stores a finished match, once, and adds it to its versions' running counts."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from sqlmodel import Session, col, insert, select

from cardarena.match.driver import Outcome
from cardarena.text import printable
from cardarena.v1.engine_pb2 import TableResult
from cardarena_services.db.database import now
from cardarena_services.features.bots.models import BotVersion, VersionStatus
from cardarena_services.features.bots.versions import activate
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import (
    BotLog,
    Entrant,
    Match,
    PlayCounts,
    PlayedTable,
    Purpose,
)
from cardarena_services.features.matches.replays import table_row
from cardarena_services.features.ratings import evidence

FAULTY_MATCHES_TO_PAUSE = 3
_INT32_MAX = 2**31 - 1


def entrants_of(session: Session, match_id: int) -> Sequence[Entrant]:
    in_order = select(Entrant).where(Entrant.match_id == match_id).order_by(col(Entrant.number))
    return session.exec(in_order).all()


def record_result(session: Session, match: Match, outcome: Outcome, logs: Sequence[str]) -> bool:
    """False, with nothing stored, unless this attempt still holds its lease."""
    results = sorted(outcome.tables, key=lambda result: result.plan.table)
    # Numbered afresh, as a rotation that was cut short leaves gaps.
    tables = [table_row(match.id, number, result) for number, result in enumerate(results)]
    if not leases.finish(session, match, len(tables)):
        return False
    session.connection().execute(insert(PlayedTable), [table.model_dump() for table in tables])
    entrants = entrants_of(session, match.id)
    version_ids = [entrant.version_id for entrant in entrants]
    # Read again, as a disqualification may have unrated the match while it was played.
    ranking_id = session.exec(select(Match.ranking_id).where(Match.id == match.id)).one()
    ladder = session.get_one(Ladder, match.ladder_id)
    if ranking_id is not None:
        evidence.add_evidence(
            session, ranking_id, evidence.evidence_of(ladder, version_ids, tables)
        )
    elif match.purpose == Purpose.TRIAL:
        evidence.mark_for_refit(session, match.ladder_id)
    versions = _locked_versions(session, version_ids)
    if ranking_id is not None:
        add_counts(session, version_ids, results)
    for entrant, log in zip(entrants, logs, strict=True):
        entrant.turns = outcome.turns[entrant.number]
        entrant.spent_seconds = outcome.spent_seconds[entrant.number]
        _sum_up(entrant, tables)
        if ladder.by_score:
            entrant.winnings = fmean(
                evidence.scores_counted(ladder, table)[table.seating.index(entrant.number)]
                for table in tables
            )
        version = versions[entrant.version_id]
        _add_to_totals(version, entrant, len(tables))
        if log:
            session.add(BotLog(version_id=version.id, match_id=match.id, text=printable(log)))
        if match.purpose == Purpose.TRIAL and version.status == VersionStatus.TRIAL:
            version.max_tables = min(outcome.max_tables.get(entrant.number, 0), _INT32_MAX)
            _judge_trial(session, version, entrant)
        elif match.purpose == Purpose.LADDER:
            _pause_if_faulty(version, entrant, len(tables))
    return True


def _locked_versions(session: Session, ids: Sequence[int]) -> dict[int, BotVersion]:
    in_order = select(BotVersion).where(col(BotVersion.id).in_(ids)).order_by(col(BotVersion.id))
    locked = session.exec(in_order.with_for_update(key_share=True))
    return {version.id: version for version in locked}


def _sum_up(entrant: Entrant, tables: Sequence[PlayedTable]) -> None:
    number = entrant.number
    places, forfeits, margins = [], [], []
    for table in tables:
        position = table.seating.index(number)
        places.append(table.places[position])
        own = [each for each in table.forfeits or () if each["position"] == position]
        forfeits += [(table.number, each) for each in own]
        if places[-1] > 1 and not own:
            best = table.scores[table.places.index(1)]
            margins.append((abs(best - table.scores[position]), table.number))
    entrant.place_total, entrant.wins = sum(places), places.count(1)
    entrant.forfeits = len(forfeits)
    if margins:
        entrant.worst_margin, entrant.worst_table = max(margins)
    if forfeits:
        entrant.fault_table, first = forfeits[0]
        entrant.fault_kind, entrant.fault_reason = first["kind"], first["reason"]


def _add_to_totals(version: BotVersion, entrant: Entrant, tables: int) -> None:
    version.tables += tables
    version.forfeits += entrant.forfeits
    version.turns += entrant.turns
    version.spent_seconds += entrant.spent_seconds
    version.last_played_at = now()
    latest = entrant.spent_seconds / tables
    version.recent_table_seconds = max(latest, ((version.recent_table_seconds or 0) + latest) / 2)


def _judge_trial(session: Session, version: BotVersion, entrant: Entrant) -> None:
    if entrant.forfeits:
        version.status, version.status_reason = VersionStatus.REJECTED, entrant.fault_reason
    else:
        activate(session, version)


def _pause_if_faulty(version: BotVersion, entrant: Entrant, tables: int) -> None:
    version.faulty_matches = version.faulty_matches + 1 if 2 * entrant.forfeits > tables else 0
    if version.faulty_matches >= FAULTY_MATCHES_TO_PAUSE and version.status == VersionStatus.ACTIVE:
        version.status = VersionStatus.PAUSED
        version.status_reason = (
            f"it forfeited most of its tables in {FAULTY_MATCHES_TO_PAUSE} matches running "
            f"({entrant.fault_reason}); connect or submit it again to resume"
        )


def add_counts(
    session: Session, version_ids: Sequence[int], results: Sequence[TableResult]
) -> None:
    """`version_ids` goes by entrant. Lock those versions first, or another's sums could be lost."""
    added: dict[int, Counter[str]] = defaultdict(Counter)
    for result in results:
        for entrant, counts in zip(result.plan.seating, result.counts, strict=False):
            added[version_ids[entrant]].update(dict(counts.by_name))
    for version_id, sums in added.items():
        row = session.get(PlayCounts, version_id) or PlayCounts(version_id=version_id, by_name={})
        row.by_name = {
            name: row.by_name.get(name, 0) + sums[name] for name in {*row.by_name, *sums}
        }
        session.add(row)


def counts_of(session: Session, version_id: int) -> Mapping[str, float]:
    row = session.get(PlayCounts, version_id)
    return row.by_name if row else {}

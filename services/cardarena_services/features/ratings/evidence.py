"""Adds each stored match's evidence to its ranking's totals, and asks for the refit."""

from collections.abc import Collection, Sequence

from sqlmodel import Session, col, delete, not_, select, update

from cardarena.match.table import ranked_scores
from cardarena.ranking.evidence import TABLES, Evidence, Placing, match_evidence
from cardarena_services.db.database import insert_into
from cardarena_services.features.bots.models import BotKind, BotVersion
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import Entrant, Match, MatchStatus, PlayedTable
from cardarena_services.features.ratings.models import LineupKeeper, LineupTotal, PairTotal, Ranking
from cardarena_services.features.ratings.totals import lineup_text, pack_sums, unpack_sums

_FAULTS_OF_ONE_TABLE = ("illegal_action", "answered_twice")


def running_ranking(session: Session, ladder_id: int) -> Ranking:
    running = select(Ranking).where(Ranking.ladder_id == ladder_id, not_(col(Ranking.final)))
    return session.exec(running).one()


def mark_for_refit(session: Session, ladder_id: int) -> None:
    """Call it when a version joins or leaves the list, and before locking any version."""
    running = update(Ranking).where(col(Ranking.ladder_id) == ladder_id, not_(col(Ranking.final)))
    session.exec(running.values(revision=col(Ranking.revision) + 1))


def scores_counted(ladder: Ladder, table: PlayedTable) -> list[float]:
    """By position, on a ladder that ranks by score."""
    forfeited, luck = [forfeit["position"] for forfeit in table.forfeits or ()], table.luck or ()
    return ranked_scores(ladder, table.scores, forfeited, luck, zero_sum=ladder.zero_sum)


def evidence_of(
    ladder: Ladder,
    version_ids: Sequence[int],
    tables: Sequence[PlayedTable],
    counts_for: Collection[int] | None = None,
) -> Evidence:
    cut_short = {
        table.deal
        for table in tables
        if any(forfeit["kind"] not in _FAULTS_OF_ONE_TABLE for forfeit in table.forfeits or ())
    }

    def placing(table: PlayedTable) -> Placing:
        positions = sorted(range(len(table.seating)), key=table.seating.__getitem__)
        scores = scores_counted(ladder, table) if ladder.by_score else None
        return Placing(
            None if table.deal in cut_short else table.deal,
            [table.places[at] for at in positions],
            scores and [scores[at] for at in positions],
        )

    return match_evidence(version_ids, list(map(placing, tables)), counts_for)


def stored_evidence(
    session: Session, ladder: Ladder, match_id: int, counts_for: Collection[int] | None = None
) -> Evidence:
    """A finished match's evidence, worked out again from its tables."""
    entrants = select(Entrant.version_id).where(Entrant.match_id == match_id)
    tables = select(PlayedTable).where(PlayedTable.match_id == match_id)
    return evidence_of(
        ladder,
        session.exec(entrants.order_by(col(Entrant.number))).all(),
        session.exec(tables.order_by(col(PlayedTable.number))).all(),
        counts_for,
    )


def add_evidence(session: Session, ranking_id: int, evidence: Evidence, sign: int = 1) -> None:
    """With a `sign` of -1, takes a match out again."""
    # Locking the ranking first keeps writers in line, so none loses another's sums.
    revision = raise_revision(session, ranking_id)
    total = _lineup_total(session, ranking_id, evidence)
    sums = unpack_sums(total.sums, len(evidence.lineup)) + sign * evidence.sums
    total.sums, total.tables, total.revision = pack_sums(sums), int(sums[TABLES].max()), revision
    insert = insert_into(session, PairTotal)
    pairs = {pair: record._asdict() for pair, record in evidence.pairs.items()}
    names = next(iter(pairs.values()))
    session.connection().execute(
        insert.on_conflict_do_update(
            index_elements=["ranking_id", "first_id", "second_id"],
            set_={name: getattr(PairTotal, name) + insert.excluded[name] for name in names},
        ),
        [
            {"ranking_id": ranking_id, "first_id": first, "second_id": second}
            | {name: sign * value for name, value in record.items()}
            for (first, second), record in pairs.items()
        ],
    )


def raise_revision(session: Session, ranking_id: int) -> int:
    raised = update(Ranking).where(col(Ranking.id) == ranking_id)
    raised = raised.values(revision=col(Ranking.revision) + 1)
    return session.connection().execute(raised.returning(col(Ranking.revision))).scalar_one()


def count_afresh(session: Session, ladder: Ladder, ranking: Ranking) -> None:
    """Makes its totals again from the tables of its matches."""
    raise_revision(session, ranking.id)
    ranking.countings += 1
    own = col(LineupTotal.ranking_id) == ranking.id
    kept = col(LineupKeeper.lineup_id).in_(select(LineupTotal.id).where(own))
    session.exec(delete(LineupKeeper).where(kept))
    session.exec(delete(LineupTotal).where(own))
    session.exec(delete(PairTotal).where(col(PairTotal.ranking_id) == ranking.id))
    rated = select(Match.id).where(Match.ladder_id == ladder.id, Match.ranking_id == ranking.id)
    for match_id in session.exec(rated.where(Match.status == MatchStatus.FINISHED)).all():
        add_evidence(session, ranking.id, stored_evidence(session, ladder, match_id))
    # They are not news, which would have every version that ever played fitted again.
    session.exec(update(LineupTotal).where(own).values(revision=0))


def _lineup_total(session: Session, ranking_id: int, evidence: Evidence) -> LineupTotal:
    lineup = lineup_text(evidence.lineup)
    own = select(LineupTotal).where(LineupTotal.ranking_id == ranking_id)
    total = session.exec(own.where(LineupTotal.lineup == lineup)).first()
    if total is None:
        total = LineupTotal(ranking_id=ranking_id, lineup=lineup, sums=pack_sums(0 * evidence.sums))
        session.add(total)
        members = select(BotVersion.id).where(col(BotVersion.id).in_(evidence.lineup))
        owned = session.exec(members.where(BotVersion.kind != BotKind.HOUSE)).all()
        keepers = owned or set(evidence.lineup)
        session.add_all(LineupKeeper(version_id=each, lineup_id=total.id) for each in keepers)
    return total

"""Adds each stored match's evidence to its ranking's pair totals."""

from collections.abc import Sequence

from sqlalchemy import update
from sqlmodel import Session, col, select

from cardarena.ranking.evidence import Evidence, Placing, match_evidence
from cardarena_services.db.database import insert_into
from cardarena_services.features.matches.models import Entrant, PlayedTable
from cardarena_services.features.ratings.models import PairTotal, Ranking

_FAULTS_OF_ONE_TABLE = ("illegal_action", "answered_twice")


def placings_of(tables: Sequence[PlayedTable]) -> list[Placing]:
    cut_short = {
        table.deal
        for table in tables
        if any(forfeit["kind"] not in _FAULTS_OF_ONE_TABLE for forfeit in table.forfeits or ())
    }
    return [
        Placing(
            None if table.deal in cut_short else table.deal,
            [place for _, place in sorted(zip(table.seating, table.places, strict=True))],
        )
        for table in tables
    ]


def stored_evidence(session: Session, match_id: int) -> Evidence:
    """A finished match's evidence, worked out again from its tables."""
    entrants = select(Entrant.version_id).where(Entrant.match_id == match_id)
    tables = select(PlayedTable).where(PlayedTable.match_id == match_id)
    return match_evidence(
        session.exec(entrants.order_by(col(Entrant.number))).all(),
        placings_of(session.exec(tables.order_by(col(PlayedTable.number))).all()),
    )


def add_evidence(session: Session, ranking_id: int, evidence: Evidence, sign: int = 1) -> None:
    """With a `sign` of -1, takes a match out again."""
    # Locking the ranking first keeps writers in line, so they cannot deadlock on the pairs.
    revision = session.connection().scalar(
        update(Ranking)
        .where(col(Ranking.id) == ranking_id)
        .values(revision=col(Ranking.revision) + 1)
        .returning(col(Ranking.revision))
    )
    insert = insert_into(session, PairTotal)
    sums = ("games", "first_wins", "spread")
    session.connection().execute(
        insert.on_conflict_do_update(
            index_elements=["ranking_id", "first_id", "second_id"],
            set_={name: getattr(PairTotal, name) + insert.excluded[name] for name in sums}
            | {"revision": revision},
        ),
        [
            {"ranking_id": ranking_id, "first_id": first, "second_id": second, "revision": revision}
            | {name: sign * getattr(pair, name) for name in sums}
            for (first, second), pair in evidence.items()
        ],
    )

"""Each version's running counts of how it plays, in a game that keeps any."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from sqlmodel import Session

from cardarena.v1.engine_pb2 import TableResult
from cardarena_services.features.matches.models import PlayCounts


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

"""The arena-wide metrics, taken each time the scheduler looks."""

import time
from collections import Counter
from collections.abc import Sequence

from sqlmodel import Session, select

from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import MatchStatus, Queue
from cardarena_services.features.matches.queueing import OpenMatch
from cardarena_services.features.ratings.models import Ranking
from cardarena_services.runtime import metrics


class Gauges:
    def __init__(self) -> None:
        self._behind: dict[int, tuple[int, float]] = {}
        """For each ranking with unfitted results: a revision, and when it was first seen."""

    def update(
        self, session: Session, under_way: Sequence[OpenMatch], slots: Counter[Queue], hosting: bool
    ) -> None:
        counts = Counter((each.match.queue, each.match.status) for each in under_way)
        for queue in Queue:
            metrics.QUEUED_MATCHES.labels(queue).set(counts[queue, MatchStatus.QUEUED])
            metrics.RUNNING_MATCHES.labels(queue).set(counts[queue, MatchStatus.RUNNING])
            metrics.WORKER_SLOTS.labels(queue).set(slots[queue])
        metrics.HOSTING.labels("runner").set(hosting)
        ages: dict[str, float] = {}
        rankings = select(Ladder.name, Ranking.id, Ranking.revision, Ranking.fitted_revision)
        for ladder, ranking_id, revision, fitted in session.exec(rankings.join(Ranking)):
            awaited, since = self._behind.pop(ranking_id, (0, 0.0))
            if awaited <= fitted:
                awaited, since = revision, time.monotonic()
            if awaited > fitted:
                self._behind[ranking_id] = awaited, since
            ages[ladder] = max(ages.get(ladder, 0.0), time.monotonic() - since)
        for ladder, age in ages.items():
            metrics.REFIT_AGE.labels(ladder).set(round(age, 1))

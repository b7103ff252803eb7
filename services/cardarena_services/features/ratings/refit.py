"""Fits a ranking's totals and stores the ratings."""

import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sqlmodel import Session, col, delete, func, insert, or_, select, update

from cardarena.ranking.field import Totals
from cardarena.ranking.fit import fit_ratings
from cardarena.ranking.uncertainty import Line, allow_for, lines_of
from cardarena_services.db.database import Database, now
from cardarena_services.features.bots.models import Bot, BotVersion
from cardarena_services.features.ratings.fields import Roll, roll_of
from cardarena_services.features.ratings.models import Ranking, Rating, RatingPoint
from cardarena_services.features.ratings.totals import KeptTotals
from cardarena_services.features.seasons.freezing import freeze_due_entries

_CLAIM = timedelta(seconds=15)
_GROWTH_BETWEEN_POINTS = 1.1


class Refitter:
    """A version that has left keeps the rating that it left with, and costs a refit nothing."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: dict[int, KeptTotals] = {}
        self._lock = threading.Lock()

    def refit(self, ranking_id: int) -> bool:
        """False if the fit is fresh, another process has it in hand, or the last was just now."""
        with self._lock:
            began = time.monotonic()
            if not self._claim(ranking_id):
                return False
            with self._database.reading() as session:
                ranking = session.get_one(Ranking, ranking_id)
                # Taken out while it changes, so that a read that fails half-way is not trusted.
                kept = self._kept.pop(ranking_id, None)
                if kept is None or kept.countings != ranking.countings:
                    kept = KeptTotals(ranking)
                roll = roll_of(session, ranking, kept.catch_up(session, ranking))
                kept.keep(session, [*roll.field.owners, *roll.field.guests], roll.house)
                departed = {} if ranking.final else kept.departed(session)
            self._kept[ranking_id] = kept
            lines = []
            if any(roll.tables.values()):
                totals, field = Totals(kept.sums), replace(roll.field, departed=departed)
                fit = fit_ratings(totals, field)
                lines = lines_of(fit, roll.tables, roll.listed, rank_provisional=ranking.final)
                allow_for(roll.newcomers, lines, totals, field)
            # Resting for as long as it worked leaves half a core however fast results come.
            rest = min(timedelta(seconds=time.monotonic() - began), _CLAIM)
            self._store(ranking, roll, lines, rest)
            return True

    def _claim(self, ranking_id: int) -> bool:
        after, moment = col(Ranking.refit_after), now()
        # No claim or rest reaches further ahead, unless the clock has since been put back.
        due = or_(after <= moment, after > moment + 2 * _CLAIM)
        with self._database.writing() as session:
            claimed = session.connection().execute(
                update(Ranking)
                .where(col(Ranking.id) == ranking_id, col(Ranking.countings) > 0, due)
                .where(col(Ranking.fitted_revision) != Ranking.revision)
                .values(refit_after=moment + _CLAIM)
            )
            return claimed.rowcount > 0

    def _store(self, ranking: Ranking, roll: Roll, lines: Sequence[Line], rest: timedelta) -> None:
        with self._database.writing() as session:
            freeze_due_entries(session, ranking.ladder_id)
            connection = session.connection()
            newer = connection.execute(
                update(Ranking)
                .where(col(Ranking.id) == ranking.id, col(Ranking.countings) == ranking.countings)
                .where(col(Ranking.fitted_revision) < ranking.revision)
                .values(fitted_revision=ranking.revision, fitted_at=now(), refit_after=now() + rest)
            )
            if not newer.rowcount:
                return
            if not ranking.final:
                _chart(session, ranking, lines)
            own = col(Rating.ranking_id) == ranking.id
            connection.execute(delete(Rating).where(own, col(Rating.version_id).in_(roll.tables)))
            connection.execute(
                update(Rating)
                .where(own, col(Rating.best_rank).is_not(None))
                .values(best_rank=None, worst_rank=None, beats_next=None)
            )
            if lines:
                rows = [
                    vars(line)
                    | {"ranking_id": ranking.id, "winnings": roll.winnings.get(line.version_id)}
                    for line in lines
                ]
                connection.execute(insert(Rating), rows)


def forget_ratings(session: Session, ranking: Ranking) -> None:
    session.exec(delete(Rating).where(col(Rating.ranking_id) == ranking.id))
    if not ranking.final:
        versions = select(BotVersion.id).join(Bot).where(Bot.ladder_id == ranking.ladder_id)
        session.exec(delete(RatingPoint).where(col(RatingPoint.version_id).in_(versions)))


def _chart(session: Session, ranking: Ranking, lines: Sequence[Line]) -> None:
    """A point each time a version's tables grow by a tenth, so that charts stay small."""
    fitted = col(Rating.version_id).in_([line.version_id for line in lines])
    stored = select(Rating.version_id, Rating.tables).where(Rating.ranking_id == ranking.id, fitted)
    before = dict(session.exec(stored).all())
    played = {line.version_id: line for line in lines if line.tables != before.get(line.version_id)}
    version_id = col(RatingPoint.version_id)
    latest = select(version_id, func.max(RatingPoint.tables)).where(version_id.in_(played))
    charted = dict(session.exec(latest.group_by(version_id)).all())
    session.add_all(
        RatingPoint(
            version_id=version, rating=line.rating, low=line.low, high=line.high, tables=line.tables
        )
        for version, line in played.items()
        if line.tables >= charted.get(version, 0) * _GROWTH_BETWEEN_POINTS
    )

"""Fits a ranking's totals and stores the ratings."""

import threading
import time
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

import numpy as np
from sqlalchemy import delete, insert, update
from sqlmodel import Session, and_, col, func, select

from cardarena.house import ANCHOR, PREFIX
from cardarena.ranking.fit import fit_ratings
from cardarena.ranking.uncertainty import uncertainties
from cardarena_services.db.database import Database, now
from cardarena_services.features.bots.models import LISTED, Bot, BotVersion
from cardarena_services.features.ratings.models import PairTotal, Ranking, Rating, RatingPoint
from cardarena_services.features.ratings.totals import Totals
from cardarena_services.features.seasons.lifecycle import contesting_versions
from cardarena_services.features.seasons.models import Season

PROVISIONAL_TABLES = 100
_CLAIM = timedelta(seconds=15)
_GROWTH_BETWEEN_POINTS = 1.1

RatingRow = dict[str, Any]
"""Rating's columns, without the ranking."""


def rate(totals: Totals, anchor_id: int, listed_ids: Collection[int]) -> list[RatingRow]:
    """A row for each version that has played."""
    pairs, ids, tables = totals.pairs(anchor_id)
    fit = fit_ratings(pairs, ids.index(anchor_id))
    listed = [at for at, version in enumerate(ids) if version in listed_ids and tables[at]]
    doubted = uncertainties(fit, np.array(listed)) if listed else {}
    rows = []
    for at, (rating, deviation) in enumerate(zip(fit.ratings, fit.deviations, strict=True)):
        doubt = doubted.get(at)
        rivals = doubt.rivals if doubt else {}
        row = {
            "version_id": ids[at],
            "rating": float(rating),
            "deviation": float(deviation),
            "tables": tables[at],
            "provisional": tables[at] < PROVISIONAL_TABLES or not fit.linked[at],
            "best_rank": doubt and doubt.best_rank,
            "worst_rank": doubt and doubt.worst_rank,
            "beats_next": doubt and doubt.beats_next,
            "gain": doubt.gain if doubt else 0.0,
            "rival_gains": {str(ids[rival]): gain for rival, gain in rivals.items()},
        }
        rows += [row] if tables[at] else []
    return rows


class Refitter:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._totals: dict[int, Totals] = {}
        self._lock = threading.Lock()

    def refit(self, ranking_id: int) -> bool:
        """False if the fit is fresh, another process has it in hand, or the last was just now."""
        with self._lock:
            began = time.monotonic()
            if not self._claim(ranking_id):
                return False
            # Taken out while it changes, so that a read that fails half-way is not trusted.
            totals = self._totals.pop(ranking_id, None) or Totals()
            with self._database.reading() as session:
                ranking = session.get_one(Ranking, ranking_id)
                totals.catch_up(session, ranking_id)
                anchor, listed = anchor_of(session, ranking), _listed(session, ranking)
            self._totals[ranking_id] = totals
            rows = rate(totals, anchor, listed)
            # Resting for as long as it worked leaves half a core however fast results come.
            self._store(ranking, rows, rest=timedelta(seconds=time.monotonic() - began))
            return True

    def _claim(self, ranking_id: int) -> bool:
        with self._database.writing() as session:
            claimed = session.connection().execute(
                update(Ranking)
                .where(col(Ranking.id) == ranking_id, col(Ranking.refit_after) <= now())
                .where(col(Ranking.fitted_revision) != Ranking.revision)
                .values(refit_after=now() + _CLAIM)
            )
            return claimed.rowcount > 0

    def _store(self, ranking: Ranking, rows: list[RatingRow], rest: timedelta) -> None:
        with self._database.writing() as session:
            connection = session.connection()
            newer = connection.execute(
                update(Ranking)
                .where(col(Ranking.id) == ranking.id)
                .where(col(Ranking.fitted_revision) < ranking.revision)
                .values(fitted_revision=ranking.revision, fitted_at=now(), refit_after=now() + rest)
            )
            if not newer.rowcount:
                return
            if not ranking.final:
                _chart(session, ranking, rows)
            connection.execute(delete(Rating).where(col(Rating.ranking_id) == ranking.id))
            if rows:
                connection.execute(
                    insert(Rating), [row | {"ranking_id": ranking.id} for row in rows]
                )


def _chart(session: Session, ranking: Ranking, rows: Sequence[RatingRow]) -> None:
    """A point each time a version's tables grow by a tenth, so that charts stay small."""
    stored = select(Rating.version_id, Rating.tables).where(Rating.ranking_id == ranking.id)
    before = dict(session.exec(stored).all())
    played = {
        row["version_id"]: row for row in rows if row["tables"] != before.get(row["version_id"])
    }
    charted = dict(
        session.exec(
            select(RatingPoint.version_id, func.max(RatingPoint.tables))
            .where(col(RatingPoint.version_id).in_(played))
            .group_by(col(RatingPoint.version_id))
        ).all()
    )
    session.add_all(
        RatingPoint(**{key: row[key] for key in ("version_id", "rating", "deviation", "tables")})
        for version, row in played.items()
        if row["tables"] >= charted.get(version, 0) * _GROWTH_BETWEEN_POINTS
    )


def _listed(session: Session, ranking: Ranking) -> set[int]:
    if ranking.final:
        season = session.exec(select(Season).where(Season.ranking_id == ranking.id)).one()
        return set(contesting_versions(session, season))
    of_ladder = select(BotVersion.id).join(Bot).where(Bot.ladder_id == ranking.ladder_id)
    return set(session.exec(of_ladder.where(col(BotVersion.status).in_(LISTED))))


def anchor_of(session: Session, ranking: Ranking) -> int:
    """The anchor's first version to play here, so the scale carries over when its play changes."""
    versions = session.exec(
        select(BotVersion.id, col(PairTotal.games) > 0)
        .join(Bot)
        .outerjoin(
            PairTotal,
            and_(
                PairTotal.ranking_id == ranking.id,
                PairTotal.first_id == BotVersion.id,
                PairTotal.second_id == BotVersion.id,
            ),
        )
        .where(Bot.ladder_id == ranking.ladder_id, Bot.name == PREFIX + ANCHOR)
        .order_by(col(BotVersion.number))
    ).all()
    return next((version for version, played in versions if played), versions[-1][0])

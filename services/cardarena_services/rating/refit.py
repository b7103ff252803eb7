"""Reads a ranking's totals, fits them and stores the ratings."""

import numpy as np
from sqlalchemy import delete, insert, update
from sqlmodel import Session, col, select

from cardarena.house import ANCHOR, PREFIX
from cardarena_services.rating.fit import Pairs, fit_ratings
from cardarena_services.store.database import Database, now
from cardarena_services.store.models.bots import Bot, BotKind, BotVersion
from cardarena_services.store.models.ladders import PairTotal, Ranking, Rating

PROVISIONAL_TABLES = 100


def refit(database: Database, ranking_id: int) -> None:
    """Does nothing if the stored fit is up to date."""
    with database.reading() as session:
        ranking = session.get_one(Ranking, ranking_id)
        if ranking.fitted_revision == ranking.revision:
            return
        ratings = fitted_ratings(session, ranking)
    with database.writing() as session:
        newer = session.connection().execute(
            update(Ranking)
            .where(col(Ranking.id) == ranking.id, col(Ranking.fitted_revision) < ranking.revision)
            .values(fitted_revision=ranking.revision, fitted_at=now())
        )
        if newer.rowcount:
            session.exec(delete(Rating).where(col(Rating.ranking_id) == ranking.id))
            if ratings:
                session.connection().execute(insert(Rating), [row.model_dump() for row in ratings])


def fitted_ratings(session: Session, ranking: Ranking) -> list[Rating]:
    totals = session.exec(
        select(PairTotal).where(PairTotal.ranking_id == ranking.id, PairTotal.games > 0)
    ).all()
    tables = {total.first_id: total.games for total in totals if total.first_id == total.second_id}
    anchor = _anchor_id(session, ranking.ladder_id)
    index = {version: at for at, version in enumerate(sorted({anchor, *tables}))}
    rivals = [total for total in totals if total.first_id != total.second_id]
    pairs = Pairs(
        versions=len(index),
        first=np.array([index[total.first_id] for total in rivals], dtype=np.int64),
        second=np.array([index[total.second_id] for total in rivals], dtype=np.int64),
        games=np.array([total.games for total in rivals], dtype=np.float64),
        first_wins=np.array([total.first_wins for total in rivals]),
        spread=np.array([total.spread for total in rivals]),
    )
    fit = fit_ratings(pairs, index[anchor])
    deviations = fit.deviations
    return [
        Rating(
            ranking_id=ranking.id,
            version_id=version,
            rating=float(fit.ratings[index[version]]),
            deviation=float(deviations[index[version]]),
            tables=played,
            provisional=played < PROVISIONAL_TABLES or not fit.linked[index[version]],
        )
        for version, played in tables.items()
    ]


def _anchor_id(session: Session, ladder_id: int) -> int:
    """The anchor's first version, so that the scale carries over when its play changes."""
    return session.exec(
        select(BotVersion.id)
        .join(Bot)
        .where(Bot.ladder_id == ladder_id, Bot.name == PREFIX + ANCHOR)
        .where(BotVersion.kind == BotKind.HOUSE, BotVersion.number == 1)
    ).one()

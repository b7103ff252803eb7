"""Ladders, their standings and their seasons."""

from datetime import timedelta

from sqlmodel import Session

from cardarena.match.absent import type_or_absent
from cardarena_services.db.database import now
from cardarena_services.features.bots.presence import online_versions
from cardarena_services.features.bots.shapes import Named, name_fields, version_fields
from cardarena_services.features.ladders.lookup import enabled_ladders
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.ratings import standings
from cardarena_services.features.ratings.evidence import running_ranking
from cardarena_services.features.seasons import lifecycle, results
from cardarena_services.features.seasons.hiding import hides_ladder
from cardarena_services.features.seasons.shapes import SeasonFacts, SeasonResult
from cardarena_services.web import shapes

_STALE_AFTER = timedelta(minutes=1)
_LEADERS = 5


def facts_of(ladder: Ladder) -> shapes.LadderFacts:
    game = type_or_absent(ladder.game)
    title = game.title if ladder.name == game.name else f"{game.title}: {ladder.name}"
    return shapes.LadderFacts(**ladder.model_dump(), title=title, summary=game.summary)


def standings_of(
    session: Session, ladder: Ladder, cursor: int | None, limit: int | None, *, older: bool = False
) -> shapes.Standings:
    ranking, online = running_ranking(session, ladder.id), online_versions(session)
    skip = cursor or 0
    rows = standings.standings(session, ranking, older=older, skip=skip, most=limit and limit + 1)
    aged = ranking.fitted_at is not None and now() - ranking.fitted_at > _STALE_AFTER
    return shapes.Standings(
        rows=[
            shapes.Standing(
                **version_fields(ladder, row.owner, row.bot, row.version, row.rating, online),
                rank=row.rank,
            )
            for row in rows[:limit]
        ],
        next_cursor=skip + limit if limit and len(rows) > limit else None,
        ladder=facts_of(ladder),
        rated_at=ranking.fitted_at,
        hidden=hides_ladder(session, ladder.id),
        stale=aged and ranking.fitted_revision != ranking.revision,
    )


def leaders(session: Session) -> list[shapes.Standings]:
    return [standings_of(session, ladder, None, _LEADERS) for ladder in enabled_ladders(session)]


def head_to_head(session: Session, ladder: Ladder, most: int) -> standings.HeadToHead:
    ranking = running_ranking(session, ladder.id)
    rows = standings.standings(session, ranking, most=most)
    bots = {row.version.id: Named(**name_fields(row.owner, row.bot, row.version)) for row in rows}
    pairs = standings.pairs_among(session, ranking.id, bots)
    return standings.head_to_head_of(bots, pairs, ladder.unit, zero_sum=ladder.zero_sum)


def seasons_of(session: Session, ladder: Ladder) -> list[SeasonFacts]:
    return list(map(results.season_facts, lifecycle.seasons_of(session, ladder.id)))


def season_result(session: Session, ladder: Ladder, name: str) -> SeasonResult:
    return results.season_result(session, lifecycle.season_named(session, ladder, name))

"""Keeps hidden standings, a knockout's unrevealed rounds and a season's deals from everyone but
the organiser.

It is done to the public services' sessions, not route by route, so that no route can forget.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, event
from sqlalchemy.orm import ORMExecuteState, with_loader_criteria
from sqlmodel import Session, col, or_, select

from cardarena_services.db.database import Database, now
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import Match, Purpose
from cardarena_services.features.ratings.models import PairTotal, Ranking, Rating
from cardarena_services.features.refusals import Forbidden
from cardarena_services.features.seasons.models import Season, SeasonEntry, SeasonStatus, Tie

OWN_AFFAIRS: dict[str, Any] = {"own_affairs": True}
"""Execution options for a query that tells an owner only of their own entry or logs."""


def public_side(database: Database) -> Database:
    """The same database, whose reading sessions find nothing that is hidden."""
    return database.reading_through(_veil)


def hidden_seasons(session: Session) -> Sequence[Season]:
    return session.exec(select(Season).where(col(Season.hidden_from) <= now())).all()


def hides_ladder(session: Session, ladder_id: int) -> bool:
    return any(each.ladder_id == ladder_id for each in session.info.get("hidden", ()))


def hides_season(session: Session, season: Season) -> bool:
    return any(each.id == season.id for each in session.info.get("hidden", ()))


def seasons_under_way(session: Session) -> dict[int, Season]:
    """By ladder, those that have not closed."""
    under_way = select(Season).where(Season.status != SeasonStatus.CLOSED)
    return {each.ladder_id: each for each in session.exec(under_way)}


def seals_deals(session: Session, ladder_id: int) -> bool:
    """Whether its tables' secrets and luck, and rivals' cards, are kept from this reader."""
    return ladder_id in session.info.get("sealed", ())


def check_unsealed(session: Session, ladder: Ladder, otherwise: str) -> None:
    if seals_deals(session, ladder.id):
        raise Forbidden(
            f"the deals of {ladder.name} are secret until its season closes: {otherwise}"
        )


def check_shown(session: Session, ladder: Ladder) -> None:
    if hides_ladder(session, ladder.id):
        raise Forbidden(f"the organiser has hidden the results of {ladder.name} for now")


def _veil(session: Session) -> None:
    either = or_(col(Season.hidden_from) <= now(), Season.tie_budget > 0)
    seasons = session.exec(select(Season).where(either)).all()
    hidden = [each for each in seasons if each.hidden_from and each.hidden_from <= now()]
    session.info["hidden"], session.info["sealed"] = hidden, seasons_under_way(session).keys()
    standings = [each for season in hidden for each in _without_standings(season)]
    rounds = [_without_later_rounds(session, each) for each in seasons if each.tie_budget]

    def leave_out(state: ORMExecuteState) -> None:
        own = state.execution_options.get("own_affairs")
        if state.is_select:
            state.statement = state.statement.options(*rounds, *() if own else standings)

    if seasons:
        event.listen(session, "do_orm_execute", leave_out)


def _without_standings(season: Season) -> list[Any]:
    """Matches from before it was hidden are no news, and other seasons' finals stay."""
    others = select(Season.ranking_id).where(Season.id != season.id)
    rankings = select(Ranking.id).where(
        Ranking.ladder_id == season.ladder_id,
        col(Ranking.id).not_in(others.where(col(Season.ranking_id).is_not(None))),
    )
    since = or_(col(Match.finished_at).is_(None), col(Match.finished_at) >= season.hidden_from)
    rated = col(Match.purpose).in_((Purpose.LADDER, Purpose.FINAL))
    return [
        with_loader_criteria(Rating, col(Rating.ranking_id).not_in(rankings)),
        with_loader_criteria(PairTotal, col(PairTotal.ranking_id).not_in(rankings)),
        with_loader_criteria(SeasonEntry, col(SeasonEntry.season_id) != season.id),
        _without_matches(season, rated & since),
    ]


def _without_later_rounds(session: Session, season: Season) -> Any:
    revealed = select(Tie.match_ids).join(Season).where(Tie.round < Season.rounds_revealed)
    shown = [
        at
        for ids in session.exec(revealed.where(Season.ladder_id == season.ladder_id))
        for at in ids
    ]
    unshown = (col(Match.purpose) == Purpose.KNOCKOUT) & col(Match.id).not_in(shown)
    return _without_matches(season, unshown)


def _without_matches(season: Season, these: ColumnElement[bool]) -> Any:
    return with_loader_criteria(Match, ~((col(Match.ladder_id) == season.ladder_id) & these))

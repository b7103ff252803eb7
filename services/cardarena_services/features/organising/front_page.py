"""What a contest says of itself."""

from datetime import datetime

from sqlmodel import Session, col, select

from cardarena_services.features.accounts.policies import Choice, chosen
from cardarena_services.features.bots.shapes import Deadline
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.organising.models import Announcement
from cardarena_services.features.seasons.entry_warnings import deadline_of, unfinished_seasons
from cardarena_services.features.seasons.lifecycle import latest_seasons
from cardarena_services.features.seasons.models import Season
from cardarena_services.features.seasons.results import standings_in
from cardarena_services.features.seasons.shapes import SeasonStanding
from cardarena_services.features.shapes import Shape

_MOST_ANNOUNCEMENTS = 20


class News(Shape):
    id: int
    text: str
    """In Markdown."""
    made_at: datetime


class FrontPage(Shape):
    title: str
    text: str
    """In Markdown."""
    announcements: list[News]
    """The latest, newest first."""
    deadlines: list[Deadline]


def front_page(session: Session) -> FrontPage:
    latest = select(Announcement).order_by(col(Announcement.id).desc()).limit(_MOST_ANNOUNCEMENTS)
    return FrontPage(
        title=chosen(session, Choice.TITLE),
        text=chosen(session, Choice.TEXT),
        announcements=[News(**each.model_dump()) for each in session.exec(latest)],
        deadlines=[deadline_of(session, *each) for each in unfinished_seasons(session)],
    )


def outcomes(session: Session) -> list[tuple[Ladder, Season, list[SeasonStanding]]]:
    """Each ladder's latest season, if it has closed. Hidden standings have no rows."""
    closed = (each for each in latest_seasons(session) if each[0].closed_at)
    return [(ladder, season, standings_in(session, season)) for season, ladder in closed]

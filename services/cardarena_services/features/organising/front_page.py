"""What a contest says of itself, and the organiser's actions on that."""

from datetime import datetime

from sqlmodel import Session, col, select

from cardarena.errors import BadInput
from cardarena.text import one_line, printable
from cardarena_services.features.accounts.policies import Choice, choose, chosen
from cardarena_services.features.bots.shapes import Deadline
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.organising.models import Announcement
from cardarena_services.features.organising.organiser import logged
from cardarena_services.features.refusals import NotFound
from cardarena_services.features.seasons.entry_warnings import deadline_of, unfinished_seasons
from cardarena_services.features.seasons.lifecycle import latest_seasons
from cardarena_services.features.seasons.models import Season
from cardarena_services.features.seasons.results import standings_in
from cardarena_services.features.seasons.shapes import SeasonStanding
from cardarena_services.features.shapes import Shape

_MOST_ANNOUNCEMENTS = 20
MOST_TITLE, MOST_TEXT, MOST_ANNOUNCED = 100, 20_000, 2000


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


@logged
def set_front_page(session: Session, title: str, text: str) -> str:
    title, text = _checked("title", title, MOST_TITLE), _checked("text", text, MOST_TEXT)
    choose(session, Choice.TITLE, one_line(title))
    choose(session, Choice.TEXT, text)
    return "The front page is changed."


@logged
def announce(session: Session, text: str) -> str:
    if not (text := _checked("announcement", text, MOST_ANNOUNCED)):
        raise BadInput("the announcement is empty")
    session.add(Announcement(text=text))
    return f"Announced: {one_line(text, 200)}"


@logged
def retract(session: Session, announcement: int) -> str:
    if (found := session.get(Announcement, announcement)) is None:
        raise NotFound(f"there is no announcement {announcement}")
    session.delete(found)
    return f"Took down: {one_line(found.text, 200)}"


def _checked(what: str, text: str, most: int) -> str:
    text = printable(text).strip()
    if len(text) > most:
        raise BadInput(f"the {what} has {len(text):,} characters, and the limit is {most:,}")
    return text

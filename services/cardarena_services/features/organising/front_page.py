"""What a contest says of itself."""

from datetime import datetime

from sqlmodel import Session, col, select

from cardarena_services.features.accounts.policies import Choice, chosen
from cardarena_services.features.bots.shapes import Deadline
from cardarena_services.features.organising.models import Announcement
from cardarena_services.features.seasons.entry_warnings import deadline_of, unfinished_seasons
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

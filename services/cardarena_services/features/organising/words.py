"""The organiser's actions on the front page."""

from cardarena.errors import BadInput
from cardarena.text import one_line, printable
from cardarena_services.features.accounts.policies import Choice, choose
from cardarena_services.features.organising.models import Announcement
from cardarena_services.features.organising.organiser import Done, Organiser
from cardarena_services.features.refusals import NotFound

MOST_TITLE, MOST_TEXT, MOST_ANNOUNCED = 100, 20_000, 2000


def set_front_page(organiser: Organiser, title: str, text: str) -> Done:
    title, text = _checked("title", title, MOST_TITLE), _checked("text", text, MOST_TEXT)
    with organiser.database.writing() as session:
        choose(session, Choice.TITLE, one_line(title))
        choose(session, Choice.TEXT, text)
        return organiser.done(session, "The front page is changed.")


def announce(organiser: Organiser, text: str) -> Done:
    if not (text := _checked("announcement", text, MOST_ANNOUNCED)):
        raise BadInput("the announcement is empty")
    with organiser.database.writing() as session:
        session.add(Announcement(text=text))
        return organiser.done(session, f"Announced: {one_line(text, 200)}")


def retract(organiser: Organiser, announcement: int) -> Done:
    with organiser.database.writing() as session:
        if (found := session.get(Announcement, announcement)) is None:
            raise NotFound(f"there is no announcement {announcement}")
        session.delete(found)
        return organiser.done(session, f"Took down: {one_line(found.text, 200)}")


def _checked(what: str, text: str, most: int) -> str:
    text = printable(text).strip()
    if len(text) > most:
        raise BadInput(f"the {what} has {len(text):,} characters, and the limit is {most:,}")
    return text

"""Does the organiser's bidding, and logs it. Each action gives a sentence that says what it did."""

from dataclasses import dataclass

from sqlmodel import Session

from cardarena.text import one_line
from cardarena_services.db.database import Database
from cardarena_services.features.organising.models import LoggedAction


@dataclass(frozen=True)
class Done:
    logged_id: int
    text: str
    warning: str = ""
    token: str = ""
    """To be shown once."""


@dataclass(frozen=True)
class Organiser:
    database: Database
    name: str
    """Who the log says it was."""

    def done(self, session: Session, text: str, *, warning: str = "", token: str = "") -> Done:
        """The log's line commits with the action, or not at all."""
        whole = f"{text} Warning: {warning}." if warning else text
        session.add(logged := LoggedAction(organiser=self.name, text=one_line(whole, 600)))
        session.flush()
        return Done(logged.id, text, warning, token)

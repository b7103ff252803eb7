"""Does the organiser's bidding, and logs it. Each action gives a sentence that says what it did."""

from collections.abc import Callable
from dataclasses import dataclass, replace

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
    code: str = ""


class _Rehearsed(Exception):
    """Rolls a rehearsal back, with what it would have said."""


@dataclass(frozen=True)
class Organiser:
    database: Database
    name: str
    """Who the log says it was."""
    rehearsing: bool = False

    def done(self, session: Session, text: str, *, warning: str = "", token: str = "") -> Done:
        """The log's line commits with the action, or not at all."""
        whole = f"{text} Warning: {warning}." if warning else text
        if self.rehearsing:
            raise _Rehearsed(whole)
        session.add(logged := LoggedAction(organiser=self.name, text=one_line(whole, 2000)))
        session.flush()
        return Done(logged.id, text, warning, token)

    def foresee(self, action: "Action") -> str:
        """What an action of one transaction would say, with nothing changed."""
        try:
            action(replace(self, rehearsing=True))
        except _Rehearsed as rehearsed:
            return str(rehearsed)
        raise AssertionError("the action was not logged")


Action = Callable[[Organiser], Done]

"""Does the organiser's bidding, and logs it. Each action gives a sentence that says what it did."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Concatenate, ParamSpec

from sqlmodel import Session

from cardarena.text import one_line
from cardarena_services.db.database import Database
from cardarena_services.features.organising.models import LoggedAction

P = ParamSpec("P")


@dataclass(frozen=True)
class Done:
    text: str
    warning: str = ""
    token: str = ""
    """To be shown once."""
    code: str = ""
    logged_id: int = 0


class _Rehearsed(Exception):
    """Rolls a rehearsal back, with what it would have said."""


@dataclass(frozen=True)
class Organiser:
    database: Database
    name: str
    """Who the log says it was."""
    rehearsing: bool = False

    def done(self, session: Session, said: str | Done) -> Done:
        """The log's line commits with the action, or not at all."""
        done = Done(said) if isinstance(said, str) else said
        whole = f"{done.text} Warning: {done.warning}." if done.warning else done.text
        if self.rehearsing:
            raise _Rehearsed(whole)
        session.add(line := LoggedAction(organiser=self.name, text=one_line(whole, 2000)))
        session.flush()
        return replace(done, logged_id=line.id)

    def foresee(self, action: "Action") -> str:
        """What an action of one transaction would say, with nothing changed."""
        try:
            action(replace(self, rehearsing=True))
        except _Rehearsed as rehearsed:
            return str(rehearsed)
        raise AssertionError("the action was not logged")


Action = Callable[[Organiser], Done]
ActionOf = Callable[Concatenate[Organiser, P], Done]
"""An action that has yet to be given its arguments."""


def logged(work: Callable[Concatenate[Session, P], str | Done]) -> ActionOf[P]:
    """Makes an action of one transaction's work, which says what it did."""

    def act(organiser: Organiser, /, *given: P.args, **named: P.kwargs) -> Done:
        with organiser.database.writing() as session:
            return organiser.done(session, work(session, *given, **named))

    return act

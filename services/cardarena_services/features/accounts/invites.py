"""One code for each person on a roster, however often they appear."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, select

from cardarena.text import csv_text, one_line
from cardarena_services.db.database import take_lock
from cardarena_services.features.accounts.models import Invite, Owner
from cardarena_services.features.accounts.policies import is_invite_only
from cardarena_services.features.accounts.roster import Person, PersonIndex
from cardarena_services.features.refusals import Forbidden

_LOCK = "invites"


@dataclass(frozen=True)
class Invited:
    invite: Invite
    owner: Owner | None
    is_new: bool = False
    remark: str = ""


def all_invited(session: Session) -> list[Invited]:
    rows = session.exec(select(Invite, Owner).outerjoin(Owner).order_by(col(Invite.created_at)))
    return [Invited(*row) for row in rows]


def invite(session: Session, people: Sequence[Person]) -> list[Invited]:
    """Someone who was invited before keeps their code, so a roster can grow and be run again."""
    take_lock(session, _LOCK)
    earlier = all_invited(session)
    known: PersonIndex[Invited] = PersonIndex()
    for each in earlier:
        known.add(Person.parse(each.invite.invitee, each.invite.student_id), each)
    owners = {e.invite.team.casefold(): e.owner for e in earlier if e.owner and e.invite.team}
    invited = []
    for person in people:
        # Each is taken once: two namesakes with addresses are not both the earlier one without.
        if found := known.take(person):
            invited.append(_renewed(found, person, owners))
        else:
            # The prefix stops a spreadsheet from reading a code as a number.
            fresh = Invite(code=f"inv-{secrets.token_hex(8)}", invitee="")
            invited.append(_renewed(Invited(fresh, None, is_new=True), person, owners))
        session.add(invited[-1].invite)
    return invited


def _renewed(found: Invited, person: Person, team_owners: dict[str, Owner]) -> Invited:
    """Takes what the roster now says. Whoever has signed up stays with that owner."""
    made, owner, team = found.invite, found.owner, person.team.casefold()
    whole = person.filled_from(Person.parse(made.invitee, made.student_id))
    made.invitee, made.student_id = str(whole), whole.student_id
    if not team or team == made.team.casefold():
        return found
    if owner and (made.team or team_owners.setdefault(team, owner).id != owner.id):
        remark = f"{whole} has signed up as {owner.name}, and so does not join {person.team}."
        return Invited(made, owner, remark=remark)
    made.team = person.team
    return found


def codes_csv(invited: Sequence[Invited]) -> str:
    """It has a column for teams only if there are any."""
    headings = ["invitee", "code", "signed_up_as", *["team"] * any(e.invite.team for e in invited)]
    rows = (
        (each.invite.invitee, each.invite.code, each.owner and each.owner.name, each.invite.team)
        for each in invited
    )
    return csv_text(headings, (row[: len(headings)] for row in rows))


def unused_invite(session: Session, code: str) -> Invite | None:
    """None if none is given or needed. Other sign-ups with a code wait for this transaction."""
    if not code.strip():
        if is_invite_only(session):
            raise Forbidden("this arena is invite-only: ask its operator for an invite code")
        return None
    take_lock(session, _LOCK)
    found = session.get(Invite, one_line(code, 64).lower())
    if found is None or found.owner_id is not None:
        raise Forbidden("that invite code is wrong, or has been used")
    return found


def owner_of_team(session: Session, team: str) -> Owner | None:
    """None until its first member signs up."""
    joined = session.exec(select(Invite.team, Owner).join(Owner).where(Invite.team != ""))
    return next((owner for name, owner in joined if name.casefold() == team.casefold()), None)

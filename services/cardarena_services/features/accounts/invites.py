"""One code for each person on a roster, however often they appear."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from cardarena.errors import BadInput
from cardarena.text import csv_text, one_line
from cardarena_services.db.database import take_lock
from cardarena_services.features.accounts.models import Invite, Member, Owner
from cardarena_services.features.accounts.person import Person
from cardarena_services.features.accounts.policies import is_invite_only
from cardarena_services.features.refusals import Forbidden, NotFound

INVITES_LOCK = "invites"


@dataclass(frozen=True)
class Invited:
    invite: Invite
    owner: Owner | None
    """None until they sign up."""
    member: Member | None


def all_invited(session: Session) -> list[Invited]:
    rows = select(Invite, Owner, Member).outerjoin(Owner, col(Owner.id) == Invite.owner_id)
    rows = rows.outerjoin(Member, col(Member.id) == Invite.member_id)
    return [Invited(*row) for row in session.exec(rows.order_by(col(Invite.created_at)))]


def new_code() -> str:
    # The prefix stops a spreadsheet from reading it as a number.
    return f"inv-{secrets.token_hex(8)}"


def person_of(invite: Invite) -> Person:
    cells = {heading: cell for heading, cell in invite.cells or ()}  # noqa: C416
    return replace(Person.parse(invite.invitee, invite.student_id), team=invite.team, cells=cells)


def invited_called(session: Session, text: str) -> Invited:
    """By name, address, ID, code or key."""
    found, wanted = [], one_line(text).casefold()
    for each in all_invited(session):
        person = person_of(each.invite)
        names = person.name, person.address, person.student_id, str(person)
        if wanted and wanted in map(str.casefold, (*names, each.invite.code, each.invite.key)):
            found.append(each)
    if not found:
        raise NotFound(f"nobody on the roster has the name, address or ID {one_line(text, 60)!r}")
    if len(found) > 1:
        keys = (f"{e.invite.key} ({e.invite.invitee}, {e.invite.team or 'no team'})" for e in found)
        raise BadInput(f"{one_line(text, 60)!r} is {len(found)} people: give {' or '.join(keys)}")
    return found[0]


def codes_csv(invited: Sequence[Invited]) -> str:
    """It has a column for teams only if there are any."""
    headings = ["invitee", "code", "signed_up_as", *["team"] * any(e.invite.team for e in invited)]
    fields = {"invitee", "code", "team"}
    rows = [
        (e.invite, e.invite.model_dump(include=fields) | {"signed_up_as": e.owner and e.owner.name})
        for e in invited
    ]
    return roster_csv(headings, rows)


def roster_csv(
    headings: Sequence[str], rows: Iterable[tuple[Invite | None, Mapping[str, object]]]
) -> str:
    """The roster's own columns come first, where a course system looks for them.

    One that is headed as one of ours is left out if it only repeats it, and else set apart.
    """
    both = [(person_of(invite).cells if invite else {}, ours) for invite, ours in rows]
    fullest_first = sorted((cells for cells, _ in both), key=len, reverse=True)
    columns = dict.fromkeys(at for cells in fullest_first for at in cells)
    differing = {at for cells, ours in both for at in cells if cells[at] not in ("", ours.get(at))}
    theirs = [at for at in columns if at not in headings or at in differing]
    renamed = [f"roster {at}" if at in headings else at for at in theirs]
    lines = ((*map(cells.get, theirs), *map(ours.get, headings)) for cells, ours in both)
    return csv_text([*renamed, *headings], lines)


def expects_codes(session: Session) -> bool:
    return is_invite_only(session) or session.exec(select(Invite.code).limit(1)).first() is not None


def unused_invite(session: Session, code: str) -> Invite | None:
    """None if none is given or needed. Other sign-ups with a code wait for this transaction."""
    if not code.strip():
        if is_invite_only(session):
            raise Forbidden("this arena is invite-only: ask its operator for an invite code")
        return None
    take_lock(session, INVITES_LOCK)
    found = session.get(Invite, one_line(code, 64).lower())
    if found is None:
        raise Forbidden("that invite code is wrong, or has been cancelled")
    if found.owner_id is not None:
        advice = "if your token is lost or revoked, ask the organiser for a new one"
        raise Forbidden(f"that invite code has been used: {advice}")
    return found

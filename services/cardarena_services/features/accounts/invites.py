"""Open or invite-only sign-up."""

import secrets
from collections.abc import Sequence

from sqlalchemy import update
from sqlmodel import Session, col, select

from cardarena.text import one_line
from cardarena_services.features.accounts.models import Invite, Owner, Policy
from cardarena_services.features.refusals import Forbidden

_SIGN_UP, _INVITE_ONLY, _OPEN = "signup", "invite-only", "open"


def is_invite_only(session: Session) -> bool:
    policy = session.get(Policy, _SIGN_UP)
    return policy is not None and policy.value == _INVITE_ONLY


def set_invite_only(session: Session, wanted: bool) -> None:
    session.merge(Policy(name=_SIGN_UP, value=_INVITE_ONLY if wanted else _OPEN))


def invite(session: Session, invitees: Sequence[str]) -> list[tuple[Invite, Owner | None]]:
    """Someone who was invited before keeps their code, so a roster can grow and be run again."""
    known = {
        made.invitee.casefold(): (made, owner)
        for made, owner in session.exec(select(Invite, Owner).outerjoin(Owner))
    }
    invites: list[tuple[Invite, Owner | None]] = []
    for invitee in invitees:
        # The prefix stops a spreadsheet from reading a code as a number.
        fresh = Invite(code=f"inv-{secrets.token_hex(8)}", invitee=invitee), None
        invites.append(known.get(invitee.casefold(), fresh))
        session.add(invites[-1][0])
    return invites


def admit_owner(session: Session, owner: Owner, code: str) -> None:
    """Use up the invite, if one is given or needed."""
    if not code.strip():
        if is_invite_only(session):
            raise Forbidden("this arena is invite-only: ask its operator for an invite code")
        return
    unused = col(Invite.code) == one_line(code, 64).lower(), col(Invite.owner_id).is_(None)
    if not session.exec(update(Invite).where(*unused).values(owner_id=owner.id)).rowcount:
        raise Forbidden("that invite code is wrong, or has been used")

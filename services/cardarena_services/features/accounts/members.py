"""An owner's members, and knowing each by their token."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, or_, select

from cardarena.errors import BadInput, unknown
from cardarena_services.features.accounts.models import Member, Owner
from cardarena_services.features.names import name_key
from cardarena_services.features.refusals import Forbidden, NotFound, Taken, Unauthenticated


@dataclass(frozen=True)
class Login:
    owner: Owner
    member: Member
    submit_only: bool


def token_hash(token: str) -> str:
    # A token has 192 random bits, so a fast hash is as safe as a slow one.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def add_member(session: Session, owner: Owner, name: str) -> Member:
    if any(each.name_key == name_key(name) for each in members_of(session, owner)):
        raise Taken(f"{owner.name} already has a member called {name!r}: choose another name")
    session.add(member := Member(owner_id=owner.id, name=name, name_key=name_key(name)))
    session.flush()
    return member


def members_of(session: Session, owner: Owner) -> Sequence[Member]:
    own = select(Member).where(Member.owner_id == owner.id)
    return session.exec(own.order_by(col(Member.id))).all()


def member_named(session: Session, owner: Owner, name: str) -> Member:
    """The name is needed only if the owner has several."""
    members = {each.name_key: each for each in members_of(session, owner)}
    if not name and len(members) > 1:
        raise BadInput(f"{owner.name} is a team: name one of {', '.join(members)}")
    if name and name_key(name) not in members:
        raise NotFound(str(unknown(f"member of {owner.name}", name[:40], members)))
    return members[name_key(name)] if name else next(iter(members.values()))


def issue_token(session: Session, member_id: int, *, submit_only: bool = False) -> str:
    """Only its hash is kept. It replaces that member's last of its kind.

    A new full token also ends the one that can only submit, which a thief could have made.
    """
    member, token = session.get_one(Member, member_id), f"ca_{secrets.token_hex(24)}"
    if submit_only:
        member.submit_token_hash = token_hash(token)
    else:
        member.token_hash, member.submit_token_hash = token_hash(token), None
    return token


def authenticate(session: Session, token: str) -> Login:
    if not token:
        raise Unauthenticated("no token was sent: sign up for one")
    hashed = token_hash(token)
    either = or_(Member.token_hash == hashed, Member.submit_token_hash == hashed)
    found = session.exec(select(Owner, Member).join(Member).where(either)).first()
    if found is None:
        advice = "check it, or if it was revoked, ask the organiser for a new one"
        raise Unauthenticated(f"this arena does not know that token: {advice}")
    owner, member = found
    if owner.banned:
        raise Forbidden(f"{owner.name} is banned from this arena")
    return Login(owner, member, submit_only=member.token_hash != hashed)

"""Signing up, and knowing an owner by their token."""

import hashlib
import secrets

from sqlmodel import Session, select

from cardarena.text import one_line
from cardarena_services.db.database import take_lock
from cardarena_services.features.accounts.invites import admit_owner
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.names import checked_name, name_key
from cardarena_services.features.refusals import Forbidden, NotFound, Taken, Unauthenticated

HOUSE_OWNER = "house"


def token_hash(token: str) -> str:
    # A token has 192 random bits, so a fast hash is as safe as a slow one.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def issue_token(owner: Owner) -> str:
    """Replaces any earlier one. Only its hash is kept."""
    token = f"ca_{secrets.token_hex(24)}"
    owner.token_hash = token_hash(token)
    return token


def find_owner(session: Session, name: str) -> Owner | None:
    return session.exec(select(Owner).where(Owner.name_key == name_key(name))).first()


def owner_named(session: Session, name: str) -> Owner:
    """Never the house."""
    owner = find_owner(session, name)
    if owner is None or owner.name == HOUSE_OWNER:
        raise NotFound(f"no owner is called {one_line(name, 40)!r}")
    return owner


def sign_up(session: Session, name: str, invite: str = "") -> tuple[Owner, str]:
    checked_name("an owner's name", name)
    take_lock(session, f"owner {name_key(name)}")
    if find_owner(session, name):
        raise Taken(f"the name {name!r} is taken: choose another")
    owner = Owner(name=name, name_key=name_key(name))
    token = issue_token(owner)
    session.add(owner)
    session.flush()
    admit_owner(session, owner, invite)
    return owner, token


def authenticate(session: Session, token: str) -> Owner:
    if not token:
        raise Unauthenticated("no token was sent: sign up for one")
    owner = session.exec(select(Owner).where(Owner.token_hash == token_hash(token))).first()
    if owner is None:
        raise Unauthenticated("this arena does not know that token: check it, or sign up again")
    if owner.banned:
        raise Forbidden(f"{owner.name} is banned from this arena")
    return owner

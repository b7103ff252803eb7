"""Signing up, alone or into a team."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count

from sqlmodel import Session, select

from cardarena.text import one_line
from cardarena_services.db.database import take_lock
from cardarena_services.features.accounts.invites import unused_invite
from cardarena_services.features.accounts.members import add_member, issue_token
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.names import checked_name, name_key
from cardarena_services.features.refusals import NotFound, Taken

HOUSE_OWNER = "house"


def find_owner(session: Session, name: str) -> Owner | None:
    return session.exec(select(Owner).where(Owner.name_key == name_key(name))).first()


def owner_named(session: Session, name: str) -> Owner:
    """Never the house."""
    owner = find_owner(session, name)
    if owner is None or owner.name == HOUSE_OWNER:
        raise NotFound(f"no owner is called {one_line(name, 40)!r}")
    return owner


def sign_up(session: Session, name: str, code: str = "") -> tuple[Owner, str]:
    """Gives the owner, and a token. With a team's invite, `name` is that of a member of it."""
    checked_name("an owner's name", name)
    invite = unused_invite(session, code)
    if invite and invite.team:
        owner = owner_for_team(session, invite.team)
    elif (alone := _new_owner(session, name)) is None:
        raise Taken(f"the name {name!r} is taken: choose another")
    else:
        owner = alone
    member = add_member(session, owner, name)
    if invite:
        invite.owner_id, invite.member_id = owner.id, member.id
    return owner, issue_token(session, member.id)


def owners_by_team(session: Session) -> dict[str, Owner]:
    """By the roster's words, casefolded. A team has none until its first member signs up."""
    teams = session.exec(select(Owner).where(Owner.team != ""))
    return {each.team.casefold(): each for each in teams}


def rename(session: Session, owner: Owner, name: str) -> None:
    take_lock(session, f"owner {name_key(checked_name('an owner’s name', name))}")
    if find_owner(session, name) not in (None, owner):
        raise Taken(f"the name {name!r} is taken: choose another")
    owner.name, owner.name_key = name, name_key(name)


def names_like(stem: str) -> Iterator[str]:
    return (stem if number == 1 else f"{stem[:26]}-{number}" for number in count(1))


def new_owner_like(session: Session, stem: str) -> Owner:
    return next(filter(None, (_new_owner(session, name) for name in names_like(stem))))


def _new_owner(session: Session, name: str) -> Owner | None:
    take_lock(session, f"owner {name_key(name)}")
    if find_owner(session, name):
        return None
    session.add(owner := Owner(name=name, name_key=name_key(name)))
    session.flush()
    return owner


def owner_for_team(session: Session, team: str) -> Owner:
    """A new one is named as nearly after the roster's words as an owner may be."""
    if owner := owners_by_team(session).get(team.casefold()):
        return owner
    plain = unicodedata.normalize("NFKD", team).encode("ascii", "ignore").decode()
    stem = "-".join(re.findall(r"[A-Za-z0-9]+", plain))[:26].rstrip("-")
    stem = stem if re.search("[A-Za-z]", stem) else f"team-{stem}".rstrip("-")
    owner = new_owner_like(session, stem)
    owner.team = team
    return owner

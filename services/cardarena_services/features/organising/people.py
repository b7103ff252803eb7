"""The organiser's actions on who may use the arena."""

from sqlmodel import Session, select

from cardarena_services.features.accounts import members, owners, policies
from cardarena_services.features.accounts.invites import invited_called
from cardarena_services.features.accounts.models import Invite, Member, Owner
from cardarena_services.features.accounts.owners import owner_named
from cardarena_services.features.bots import sanctions
from cardarena_services.features.organising.organiser import Done, logged
from cardarena_services.features.organising.regrouping import Regrouping
from cardarena_services.features.seasons.knockout import withdraw_sanctioned


@logged
def set_sign_up(session: Session, *, invite_only: bool) -> Done:
    who = policies.INVITE_ONLY if invite_only else "open"
    policies.choose(session, policies.Choice.SIGN_UP, who)
    shut = not invite_only and policies.is_members_only(session)
    warning = "it still takes an invite while the arena is kept to its members" * shut
    return Done(f"Sign-up is now {who}.", warning=warning)


@logged
def set_audience(session: Session, *, members_only: bool) -> str:
    policies.choose(session, policies.Choice.AUDIENCE, policies.MEMBERS * members_only)
    if members_only:
        return "Only members can see the arena, and joining takes an invite."
    return "Anyone can see the arena."


@logged
def move(session: Session, person: str, team: str, *, correcting: bool = False) -> str:
    """To a team as the roster or the arena names it, to a new one, or with no name to none."""
    changes, found = Regrouping(session), invited_called(session, person)
    changes.move(found.invite, changes.team_called(team), correcting=correcting)
    return changes.finish()


@logged
def remove(session: Session, person: str) -> str:
    (changes := Regrouping(session)).remove(invited_called(session, person).invite)
    return changes.finish()


@logged
def cancel_code(session: Session, person: str) -> Done:
    changes, found = Regrouping(session), invited_called(session, person)
    changes.cancel_code(found.invite)
    return Done(changes.finish(), code=found.invite.code)


@logged
def link(session: Session, person: str, owner: str, member: str = "") -> str:
    changes, found = Regrouping(session), invited_called(session, person)
    changes.link(found.invite, members.member_named(session, owner_named(session, owner), member))
    return changes.finish()


@logged
def rename(session: Session, owner: str, name: str) -> str:
    old = (found := owner_named(session, owner)).name
    owners.rename(session, found, name.strip())
    return (
        f"{old} is called {found.name} on every page and in the marks. Its bots, logs, tokens "
        "and entry stay as they are, and links with the old name stop working."
    )


@logged
def reset_token(session: Session, owner: str, member: str = "") -> Done:
    found = members.member_named(session, team := owner_named(session, owner), member)
    token = members.issue_token(session, found.id)
    return Done(f"Gave {title_of(session, team, found)} a new token.", token=token)


@logged
def revoke(session: Session, owner: str, member: str = "") -> str:
    found = members.member_named(session, team := owner_named(session, owner), member)
    found.token_hash = found.submit_token_hash = None
    return f"Revoked the token of {title_of(session, team, found)}."


@logged
def ban(session: Session, owner: str) -> str:
    sanctions.ban(session, found := owner_named(session, owner))
    withdraw_sanctioned(session)
    return f"{found.name} is banned."


@logged
def unban(session: Session, owner: str) -> str:
    found = owner_named(session, owner)
    found.banned = False
    return f"{found.name} may play again."


def title_of(session: Session, owner: Owner, member: Member) -> str:
    title = owner.name if member.name == owner.name else f"{member.name} of {owner.name}"
    person = session.exec(select(Invite.invitee).where(Invite.member_id == member.id)).first()
    return f"{title} ({person})" if person else title

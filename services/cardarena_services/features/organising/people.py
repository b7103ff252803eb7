"""The organiser's actions on who may use the arena."""

from dataclasses import replace

from sqlmodel import Session, select

from cardarena_services.features.accounts import members, owners, policies
from cardarena_services.features.accounts.invites import invited_called
from cardarena_services.features.accounts.models import Invite, Member, Owner
from cardarena_services.features.accounts.owners import owner_named
from cardarena_services.features.bots import sanctions
from cardarena_services.features.organising.organiser import Done, Organiser
from cardarena_services.features.organising.regrouping import Regrouping
from cardarena_services.features.seasons.knockout import withdraw_sanctioned


def set_sign_up(organiser: Organiser, *, invite_only: bool) -> Done:
    who = policies.INVITE_ONLY if invite_only else "open"
    with organiser.database.writing() as session:
        policies.choose(session, policies.Choice.SIGN_UP, who)
        shut = not invite_only and policies.is_members_only(session)
        warning = "it still takes an invite while the arena is kept to its members" * shut
        return organiser.done(session, f"Sign-up is now {who}.", warning=warning)


def set_audience(organiser: Organiser, *, members_only: bool) -> Done:
    with organiser.database.writing() as session:
        policies.choose(session, policies.Choice.AUDIENCE, policies.MEMBERS * members_only)
        if members_only:
            return organiser.done(
                session, "Only members can see the arena, and joining takes an invite."
            )
        return organiser.done(session, "Anyone can see the arena.")


def move(organiser: Organiser, person: str, team: str, *, correcting: bool = False) -> Done:
    """To a team as the roster or the arena names it, to a new one, or with no name to none."""
    with organiser.database.writing() as session:
        changes, found = Regrouping(session), invited_called(session, person)
        changes.move(found.invite, changes.team_called(team), correcting=correcting)
        return organiser.done(session, changes.finish())


def remove(organiser: Organiser, person: str) -> Done:
    with organiser.database.writing() as session:
        (changes := Regrouping(session)).remove(invited_called(session, person).invite)
        return organiser.done(session, changes.finish())


def cancel_code(organiser: Organiser, person: str) -> Done:
    with organiser.database.writing() as session:
        changes, found = Regrouping(session), invited_called(session, person)
        changes.cancel_code(found.invite)
        return replace(organiser.done(session, changes.finish()), code=found.invite.code)


def link(organiser: Organiser, person: str, owner: str, member: str = "") -> Done:
    with organiser.database.writing() as session:
        changes, found = Regrouping(session), invited_called(session, person)
        changes.link(
            found.invite, members.member_named(session, owner_named(session, owner), member)
        )
        return organiser.done(session, changes.finish())


def rename(organiser: Organiser, owner: str, name: str) -> Done:
    with organiser.database.writing() as session:
        old = (found := owner_named(session, owner)).name
        owners.rename(session, found, name.strip())
        return organiser.done(
            session,
            f"{old} is called {found.name} on every page and in the marks. Its bots, logs, tokens "
            "and entry stay as they are, and links with the old name stop working.",
        )


def reset_token(organiser: Organiser, owner: str, member: str = "") -> Done:
    with organiser.database.writing() as session:
        found = members.member_named(session, team := owner_named(session, owner), member)
        token = members.issue_token(session, found.id)
        return organiser.done(
            session, f"Gave {title_of(session, team, found)} a new token.", token=token
        )


def revoke(organiser: Organiser, owner: str, member: str = "") -> Done:
    with organiser.database.writing() as session:
        found = members.member_named(session, team := owner_named(session, owner), member)
        members.revoke(found)
        return organiser.done(session, f"Revoked the token of {title_of(session, team, found)}.")


def ban(organiser: Organiser, owner: str) -> Done:
    with organiser.database.writing() as session:
        sanctions.ban(session, found := owner_named(session, owner))
        withdraw_sanctioned(session)
        return organiser.done(session, f"{found.name} is banned.")


def unban(organiser: Organiser, owner: str) -> Done:
    with organiser.database.writing() as session:
        found = owner_named(session, owner)
        found.banned = False
        return organiser.done(session, f"{found.name} may play again.")


def title_of(session: Session, owner: Owner, member: Member) -> str:
    title = owner.name if member.name == owner.name else f"{member.name} of {owner.name}"
    person = session.exec(select(Invite.invitee).where(Invite.member_id == member.id)).first()
    return f"{title} ({person})" if person else title

"""The organiser's actions on who may use the arena."""

from cardarena.text import counted
from cardarena_services.features.accounts import invites, members
from cardarena_services.features.accounts.invites import Invited
from cardarena_services.features.accounts.models import Member, Owner
from cardarena_services.features.accounts.owners import owner_named
from cardarena_services.features.accounts.policies import (
    INVITE_ONLY,
    MEMBERS,
    Choice,
    choose,
    is_members_only,
)
from cardarena_services.features.accounts.roster import Roster
from cardarena_services.features.bots import sanctions
from cardarena_services.features.organising.organiser import Done, Organiser


def set_sign_up(organiser: Organiser, *, invite_only: bool) -> Done:
    who = INVITE_ONLY if invite_only else "open"
    with organiser.database.writing() as session:
        choose(session, Choice.SIGN_UP, who)
        shut = not invite_only and is_members_only(session)
        warning = "it still takes an invite while the arena is kept to its members" * shut
        return organiser.done(session, f"Sign-up is now {who}.", warning=warning)


def set_audience(organiser: Organiser, *, members_only: bool) -> Done:
    with organiser.database.writing() as session:
        choose(session, Choice.AUDIENCE, MEMBERS * members_only)
        if members_only:
            return organiser.done(
                session, "Only members can see the arena, and joining takes an invite."
            )
        return organiser.done(session, "Anyone can see the arena.")


def preview_invites(organiser: Organiser, roster: Roster) -> list[Invited]:
    """Stores nothing, so its new codes are worthless."""
    with organiser.database.writing() as session:
        invited = invites.invite(session, roster.people)
        session.flush()
        session.expunge_all()
        session.rollback()
    return invited


def invite(organiser: Organiser, roster: Roster) -> tuple[list[Invited], Done]:
    with organiser.database.writing() as session:
        invited = invites.invite(session, roster.people)
        new = sum(each.is_new for each in invited)
        kept = f", and {len(invited) - new:,} kept theirs" * (new < len(invited))
        return invited, organiser.done(session, f"Made {counted(new, 'invite')}{kept}.")


def reset_token(organiser: Organiser, owner: str, member: str = "") -> Done:
    with organiser.database.writing() as session:
        found = members.member_named(session, team := owner_named(session, owner), member)
        token = members.issue_token(session, found.id)
        return organiser.done(session, f"Gave {_title(team, found)} a new token.", token=token)


def revoke(organiser: Organiser, owner: str, member: str = "") -> Done:
    with organiser.database.writing() as session:
        found = members.member_named(session, team := owner_named(session, owner), member)
        members.revoke(found)
        return organiser.done(session, f"Revoked the token of {_title(team, found)}.")


def ban(organiser: Organiser, owner: str) -> Done:
    with organiser.database.writing() as session:
        sanctions.ban(session, found := owner_named(session, owner))
        return organiser.done(session, f"{found.name} is banned.")


def unban(organiser: Organiser, owner: str) -> Done:
    with organiser.database.writing() as session:
        found = owner_named(session, owner)
        found.banned = False
        return organiser.done(session, f"{found.name} may play again.")


def _title(owner: Owner, member: Member) -> str:
    return owner.name if member.name == owner.name else f"{member.name} of {owner.name}"

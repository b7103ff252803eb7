"""Choices that the organiser makes while the arena runs."""

from enum import StrEnum

from sqlmodel import Session

from cardarena_services.features.accounts.models import Policy


class Choice(StrEnum):
    SIGN_UP = "signup"
    AUDIENCE = "audience"
    TITLE = "title"
    TEXT = "text"


INVITE_ONLY, MEMBERS = "invite-only", "members"


def chosen(session: Session, choice: Choice) -> str:
    policy = session.get(Policy, choice.value)
    return policy.value if policy else ""


def choose(session: Session, choice: Choice, value: str) -> None:
    session.merge(Policy(name=choice.value, value=value))


def is_members_only(session: Session) -> bool:
    return chosen(session, Choice.AUDIENCE) == MEMBERS


def is_invite_only(session: Session) -> bool:
    """An arena that anyone could join would not be kept to its members."""
    return chosen(session, Choice.SIGN_UP) == INVITE_ONLY or is_members_only(session)

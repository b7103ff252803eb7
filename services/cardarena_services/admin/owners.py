"""Commands about who may use the arena."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cardarena.errors import BadInput
from cardarena.files import decode_text, read_text
from cardarena_services.admin.access import transaction

OwnerName = Annotated[str, typer.Argument(metavar="OWNER")]


class SignUp(StrEnum):
    OPEN = "open"
    INVITE_ONLY = "invite-only"


def signup(context: typer.Context, who: SignUp) -> None:
    """Let anyone sign up, or only those with an invite."""
    from cardarena_services.features.accounts.invites import set_invite_only

    with transaction(context) as session:
        set_invite_only(session, who == SignUp.INVITE_ONLY)
    print(f"Sign-up is now {who}.")


def invite(
    context: typer.Context,
    roster: Annotated[
        Path, typer.Argument(help="A CSV file with a name or email column; - for standard input.")
    ],
) -> None:
    """Print a CSV with an invite code for each person on a roster. Safe to run again."""
    from cardarena.text import csv_text
    from cardarena_services.features.accounts import invites
    from cardarena_services.features.accounts.roster import MAX_BYTES, read_roster

    if str(roster) != "-":
        text = read_text(roster, MAX_BYTES)
    elif len(data := sys.stdin.buffer.read(MAX_BYTES + 1)) <= MAX_BYTES:
        text = decode_text(data)
    else:
        raise BadInput(f"the roster is over the limit of {MAX_BYTES // 1024:,} KB")
    people = read_roster(text)
    with transaction(context) as session:
        made = invites.invite(session, people)
    rows = [(each.invitee, each.code, owner.name if owner else "") for each, owner in made]
    print(csv_text(("invitee", "code", "signed_up_as"), rows), end="")


def reset_token(context: typer.Context, owner: OwnerName) -> None:
    """Print a new token for an owner who has lost theirs. The old one stops working."""
    from cardarena_services.features.accounts.owners import issue_token, owner_named

    with transaction(context) as session:
        token = issue_token(owner_named(session, owner))
    print(token)


def ban(context: typer.Context, owner: OwnerName) -> None:
    """Shut an owner out, and stop their bots. Finished matches still count: see disqualify."""
    from cardarena_services.features.accounts.owners import owner_named
    from cardarena_services.features.bots import sanctions

    with transaction(context) as session:
        found = owner_named(session, owner)
        sanctions.ban(session, found)
    print(f"{found.name} is banned.")


def unban(context: typer.Context, owner: OwnerName) -> None:
    """Let a banned owner back in. They must submit or connect their bots again."""
    from cardarena_services.features.accounts.owners import owner_named

    with transaction(context) as session:
        found = owner_named(session, owner)
        found.banned = False
    print(f"{found.name} may play again.")

"""Commands about who may use the arena."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cardarena.errors import BadInput
from cardarena.files import encoding_of
from cardarena.text import aligned
from cardarena_services.admin.access import opened, organiser_of, tell

OwnerName = Annotated[str, typer.Argument(metavar="OWNER")]
MemberName = Annotated[str, typer.Argument(metavar="[MEMBER]", help="Needed only for a team.")]


class SignUp(StrEnum):
    OPEN = "open"
    INVITE_ONLY = "invite-only"


class Audience(StrEnum):
    ANYONE = "anyone"
    MEMBERS = "members"


def signup(context: typer.Context, who: SignUp) -> None:
    """Let anyone sign up, or only those with an invite."""
    from cardarena_services.features.organising import people

    tell(people.set_sign_up(organiser_of(context), invite_only=who == SignUp.INVITE_ONLY))


def audience(context: typer.Context, who: Audience) -> None:
    """Let anyone see the arena, or only members who have signed in."""
    from cardarena_services.features.organising import people

    tell(people.set_audience(organiser_of(context), members_only=who == Audience.MEMBERS))


def invite(
    context: typer.Context,
    roster: Annotated[
        Path, typer.Argument(help="A CSV file of names or addresses; - for standard input.")
    ],
    encoding: Annotated[
        str, typer.Option(metavar="NAME", help="If it is not Unicode: cp1250, gbk and so on.")
    ] = "",
    team_column: Annotated[
        str, typer.Option(metavar="HEADING", help='Default: one whose heading says "team".')
    ] = "",
) -> None:
    """Print a CSV with an invite code for each person on a roster. Safe to run again."""
    from cardarena_services.features.accounts.invites import codes_csv
    from cardarena_services.features.accounts.roster import MAX_BYTES, Roster, read_roster
    from cardarena_services.features.organising import people

    def read_in(chosen: str) -> Roster:
        try:
            return read_roster(data, chosen.strip(), team_column)
        except BadInput as error:
            raise typer.BadParameter(str(error)) from None

    with opened(roster) as file:
        data = file.read(MAX_BYTES + 1)
    found = read_roster(data, encoding, team_column)
    if found.readings and not encoding:
        print("Encodings that fit, and the names that each gives:", file=sys.stderr)
        print(*aligned(found.readings, "<<<"), sep="\n", file=sys.stderr)
        # Only a person at a terminal is asked. A script is told of the guess, and goes on.
        if sys.stdin.isatty() and sys.stderr.isatty():
            print(found.remarks[0], file=sys.stderr)
            found = typer.prompt(
                "Which encoding is right?",
                default=encoding_of(data),
                value_proc=read_in,
                err=True,
            )
    invited, _ = people.invite(organiser_of(context), found)
    print(codes_csv(invited), end="")
    for remark in (*found.remarks, *(each.remark for each in invited if each.remark)):
        print(remark, file=sys.stderr)


def reset_token(context: typer.Context, owner: OwnerName, member: MemberName = "") -> None:
    """Print a new token for someone who has lost theirs. The old one stops working."""
    from cardarena_services.features.organising import people

    tell(people.reset_token(organiser_of(context), owner, member))


def revoke(context: typer.Context, owner: OwnerName, member: MemberName = "") -> None:
    """End one member's token. The team's bots, and its other members, go on."""
    from cardarena_services.features.organising import people

    tell(people.revoke(organiser_of(context), owner, member))


def ban(context: typer.Context, owner: OwnerName) -> None:
    """Shut an owner out, and stop their bots. Finished matches still count: see disqualify."""
    from cardarena_services.features.organising import people

    tell(people.ban(organiser_of(context), owner))


def unban(context: typer.Context, owner: OwnerName) -> None:
    """Let a banned owner back in. They must submit or connect their bots again."""
    from cardarena_services.features.organising import people

    tell(people.unban(organiser_of(context), owner))

"""Commands about who may use the arena."""

from functools import partial
from typing import Annotated, Literal

import typer

from cardarena.text import aligned
from cardarena_services.admin.access import Yes, database_of, do, do_foreseen
from cardarena_services.features.organising import people
from cardarena_services.features.organising.entrants import progress_of_all

Person = Annotated[str, typer.Argument(help="Their name, address or ID on the roster.")]
Owner = Annotated[str, typer.Argument(metavar="OWNER")]
Member = Annotated[str, typer.Argument(metavar="[MEMBER]", help="Needed only for a team.")]


def signup(context: typer.Context, who: Literal["open", "invite-only"]) -> None:
    """Let anyone sign up, or only those with an invite."""
    do(context, people.set_sign_up, invite_only=who == "invite-only")


def audience(context: typer.Context, who: Literal["anyone", "members"]) -> None:
    """Let anyone see the arena, or only members who have signed in."""
    do(context, people.set_audience, members_only=who == "members")


def list_people(context: typer.Context) -> None:
    """List everyone with their team, whose token is whose, and who has entered."""
    with database_of(context).reading() as session:
        everyone = progress_of_all(session)
    rows = []
    for each in everyone:
        owner = each.owner.name if each.owner else ""
        entry = ", ".join(each.entries) or ("no entry" if each.owner else "not signed up")
        linked = {one.invite.member_id for one in each.invites}
        holders = [(one.invite.invitee, one.invite.team, one.member) for one in each.invites]
        holders += [("not linked", "", one) for one in each.members if one.id not in linked]
        for who, team, member in holders:
            token = member.name + " (revoked)" * (not member.token_hash) if member else ""
            rows.append((who, team, owner, token, entry))
    print(*aligned([("person", "team", "owner", "member", "entry"), *rows], "<<<<<"), sep="\n")


def move_person(
    context: typer.Context,
    person: Person,
    team: Annotated[str, typer.Argument(help='A team or owner, a new team, or "" for none.')],
    correcting: Annotated[
        bool, typer.Option("--correcting", help="Let closed seasons' marks follow the move.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Move a person to another team."""
    moving = partial(people.move, person=person, team=team, correcting=correcting)
    do_foreseen(context, moving, yes=yes)


def rename(context: typer.Context, owner: Owner, name: str, yes: Yes = False) -> None:
    """Change what a team, or someone who plays alone, is called on the arena."""
    do_foreseen(context, partial(people.rename, owner=owner, name=name), yes=yes)


def remove_person(context: typer.Context, person: Person, yes: Yes = False) -> None:
    """Take a person off the roster, and end their code and tokens."""
    do_foreseen(context, partial(people.remove, person=person), yes=yes)


def cancel_code(context: typer.Context, person: Person, yes: Yes = False) -> None:
    """End a person's code, and any token that came of it, and print their new code."""
    do_foreseen(context, partial(people.cancel_code, person=person), yes=yes)


def link(
    context: typer.Context, person: Person, owner: Owner, member: Member = "", yes: Yes = False
) -> None:
    """Say that someone who signed up without their code is this person on the roster."""
    do_foreseen(context, partial(people.link, person=person, owner=owner, member=member), yes=yes)


def reset_token(context: typer.Context, owner: Owner, member: Member = "") -> None:
    """Print a new token for someone who has lost theirs. The old one stops working."""
    do(context, people.reset_token, owner, member)


def revoke(context: typer.Context, owner: Owner, member: Member = "") -> None:
    """End one member's token. The team's bots, and its other members, go on."""
    do(context, people.revoke, owner, member)


def ban(context: typer.Context, owner: Owner) -> None:
    """Shut an owner out, and stop their bots. Finished matches still count: see disqualify."""
    do(context, people.ban, owner)


def unban(context: typer.Context, owner: Owner) -> None:
    """Let a banned owner back in. They must submit or connect their bots again."""
    do(context, people.unban, owner)

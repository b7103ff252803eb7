"""`cardarena admin invite`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from cardarena.errors import BadInput
from cardarena.files import encoding_of
from cardarena.text import aligned
from cardarena_services.admin.access import opened, organiser_of
from cardarena_services.features.accounts.roster import MAX_BYTES, Roster, by_team, read_roster
from cardarena_services.features.organising import rosters

_ANSWERS = (
    *("heading_line", "name_column", "email_column", "id_column", "team_column", "section_column"),
    *("no_team", "one_team", "keep", "same", "skip"),
)
_Said = list[str] | None


def _answer(metavar: str, about: str) -> Any:
    return typer.Option(metavar=metavar, help=about)


def invite(
    context: typer.Context,
    roster: Annotated[
        Path, typer.Argument(help="A CSV file of names or addresses; - for standard input.")
    ],
    encoding: Annotated[
        str, typer.Option(metavar="NAME", help="If it is not Unicode: cp1250, gbk and so on.")
    ] = "",
    preview: Annotated[bool, typer.Option("--preview", help="Show, and store nothing.")] = False,
    heading_line: Annotated[_Said, _answer("LINE", "Where the headings are, or 0.")] = None,
    name_column: Annotated[_Said, _answer("HEADING", "Twice, for a name in two parts.")] = None,
    email_column: Annotated[_Said, _answer("HEADING", "Or none.")] = None,
    id_column: Annotated[_Said, _answer("HEADING", "Or none.")] = None,
    team_column: Annotated[_Said, _answer("HEADING", 'Or none. Default: one with "team".')] = None,
    section_column: Annotated[_Said, _answer("HEADING", "If each has its own teams.")] = None,
    no_team: Annotated[_Said, _answer("TEXT", "Those under it are each alone.")] = None,
    one_team: Annotated[_Said, _answer("TEXT", "Those under it are a team.")] = None,
    keep: Annotated[_Said, _answer("LINE", "It is a person of its own.")] = None,
    same: Annotated[_Said, _answer("LINE", "It is the person whom it is like.")] = None,
    skip: Annotated[_Said, _answer("LINE", "It is not a person.")] = None,
    move: Annotated[bool | None, typer.Option("--move/--stay", help="Those signed up.")] = None,
    remove_gone: Annotated[bool, typer.Option("--remove-gone", help="Those not on it.")] = False,
) -> None:
    """Print a CSV with an invite code for each person on a roster. Safe to run again."""
    given = ((name.replace("_", "-"), context.params[name] or ()) for name in _ANSWERS)
    answers = [f"{flag} {value}" for flag, values in given for value in values if value]
    answers += ["move" if move else "stay"] * (move is not None) + ["remove-gone"] * remove_gone

    def read_in(chosen: str) -> Roster:
        try:
            return read_roster(data, chosen.strip(), answers)
        except BadInput as error:
            raise typer.BadParameter(str(error)) from None

    with opened(roster) as file:
        data = file.read(MAX_BYTES + 1)
    found = read_roster(data, encoding, answers)
    if found.readings and not encoding:
        print("Encodings that fit, and the names that each gives:", file=sys.stderr)
        print(*aligned(found.readings, "<<<"), sep="\n", file=sys.stderr)
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise BadInput("the roster is not Unicode: name the right one of these with --encoding")
        print(found.remarks[0], file=sys.stderr)
        found = typer.prompt(
            "Which encoding is right?", default=encoding_of(data), value_proc=read_in, err=True
        )
    changes = rosters.preview(organiser := organiser_of(context), found)
    said = [*found.remarks, *map(str, found.answers.questions.values())]
    if preview or not found.answers.open:
        said += [f"New: {each}." for each in changes.new if len(changes.new) < len(found.people)]
        said += [*(text for _, text in changes.others), *changes.consequences]
    for line in said:
        print(line, file=sys.stderr)
    if not preview:
        print(rosters.invite(organiser, found)[0].codes, end="")
        return
    alone = [[each] for each in found.people if not each.team]
    for members in (*by_team(found.people).values(), *alone):
        print(f"{members[0].team or 'No team'}: {'; '.join(map(str, members))}")

"""`cardarena games`, `new-game` and `check-game`."""

import os
import subprocess
import sys
import traceback
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

import typer

from cardarena.cli.options import AsJson, GameName, as_typed
from cardarena.cli.output import print_json
from cardarena.errors import BadInput, CardarenaError
from cardarena.files import NotWritten, write_text
from cardarena.games import OURS, broken_games, check_name, game_names, game_type, name_from
from cardarena.kit.options import option_text
from cardarena.text import counted, one_line, printable

_TABLES_IN_ALL = 60
_FINGERPRINT = """
import sys, cardarena.games, cardarena.kit.conformance.rule as play
print("", play.fingerprint(cardarena.games.game_type(sys.argv[1])(), 300))
"""


def new_game(
    file: Annotated[Path, typer.Argument(metavar="FILE.py", help="The game takes its name.")],
) -> None:
    """Write a small working game, to edit into your own."""
    if file.suffix.lower() != ".py":
        raise BadInput(f"a game is a Python file: write {file.stem or 'NAME'}.py, not {file}")
    check_name(name := name_from(file.stem))
    if name in OURS:
        raise BadInput(f"the name {name!r} is taken: choose another file name")
    template = (files("cardarena.kit.rules") / "template.txt").read_text(encoding="utf-8")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_text(file, template, replace=False)
    except NotWritten as error:
        raise BadInput(str(error)) from None
    except OSError as error:
        raise BadInput(f"cannot write {file}: {(error.strerror or 'failed').lower()}") from None
    game = as_typed(file.absolute())
    advice = f"""\
Wrote {file}, which plays Kuhn poker until you change it. Next:

  cardarena check-game {game}
  cardarena match {game} house:search house:random
  cardarena play {game}"""
    print(printable(advice))


def check_game(
    game_name: GameName,
    tables: Annotated[
        int | None, typer.Option(min=1, max=10**6, help="For each choice of seats and options.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The first table's.")] = 0,
) -> None:
    """Play random tables of a game, and name any rule of the contract that it breaks."""
    from cardarena.kit import conformance

    kind = game_type(game_name)
    try:
        choices = len(conformance.configurations(kind))
        tables = tables or max(2, _TABLES_IN_ALL // choices)
        unchecked = conformance.check_game(kind, tables=tables, seed=seed)
        _check_other_processes(kind.name)
    except conformance.Nonconformance as broken:
        if broken.__cause__:
            told = "".join(traceback.format_exception(broken.__cause__, limit=-4))
            print(printable(told), end="", file=sys.stderr)
        raise CardarenaError(f"{kind.name} breaks the rule that {broken}") from None
    tried = f"{counted(tables, 'table')} for {counted(choices, 'choice')} of seats and options"
    print(f"{kind.name} passes, on up to {tried}.")
    for gap in unchecked:
        print(printable(f"Not checked: {gap}."))


def _check_other_processes(game: str) -> None:
    """Each of an arena's processes puts a set of strings in a different order."""
    from cardarena.kit.conformance.rule import require
    from cardarena.kit.conformance.tables import REPLAY_RULE

    command = [sys.executable, "-P", "-c", _FINGERPRINT, game]
    runs = [
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": order}, capture_output=True)
        for order in ("1", "2")
    ]
    for run in runs:
        error = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        require(not run.returncode, "a game loads and plays in any process", error)
    require(
        len({run.stdout.split()[-1] for run in runs}) == 1,
        REPLAY_RULE,
        "from seed 1, two processes play differently: does it depend on a set's order or hash()?",
    )


def _described(name: str) -> dict[str, Any]:
    from cardarena.house import PREFIX, house_bots

    game = game_type(name)()
    return {
        "name": name,
        "title": game.title,
        "summary": game.summary,
        "seats": list(game.seat_range),
        "ladder_seats": game.ladder_seats,
        "rules_version": game.rules_version,
        "bots": [PREFIX + bot for bot in house_bots(name)],
        "options": [
            {
                "name": option.name,
                "allowed": option.allowed,
                "default": option_text(game.options[option.name]),
                "help": option.help,
            }
            for option in game.declared_options
        ],
    }


def games(as_json: AsJson = False) -> None:
    """List the games, with their options and house bots."""
    described = [_described(name) for name in game_names()]
    for why in broken_games():
        print(f"warning: {one_line(why, 1000)}", file=sys.stderr)
    if as_json:
        print_json(described)
        return
    for game in described:
        fewest, most = game["seats"][0], game["seats"][-1]
        print(f"{game['name']}: {game['summary']}")
        print(f"  seats    {most if fewest == most else f'{fewest} to {most}'}")
        print(f"  bots     {' '.join(game['bots'])}")
        for at, option in enumerate(game["options"]):
            setting = f"{option['name']}={option['default']}"
            print(f"  {'options' if at == 0 else '':8} {setting:26} {option['allowed']}")
        print()

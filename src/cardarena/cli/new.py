"""`cardarena new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from cardarena.cli.options import GameName, as_typed
from cardarena.errors import BadInput, unknown
from cardarena.games import game_type, source_of
from cardarena.kit.usual_texts import starter_of
from cardarena.text import printable

LANGUAGES = ("python",)


def new(
    game_name: GameName,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Made if it does not exist.")],
    language: Annotated[str, typer.Option(help="The starter's language.")] = LANGUAGES[0],
) -> None:
    """Start a bot from the game's starter. Those of our own games beat house:random."""
    from cardarena.house import PREFIX, anchor_of
    from cardarena.sdk.source import MAIN_FILE, MANIFEST

    game = game_type(game_name)
    if language.lower() not in LANGUAGES:
        raise unknown("language", language, LANGUAGES)
    starter = starter_of(game)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in folder.iterdir():
            if path.name.lower() in (MAIN_FILE, MANIFEST):
                raise BadInput(f"{path} already exists: choose another folder")
        with (folder / MAIN_FILE).open("x", encoding="utf-8") as file:
            file.write(starter)
    except OSError as error:
        raise BadInput(f"cannot start a bot in {folder}: {error.strerror}") from None
    # A bare name could be taken for an option, a house bot or a command.
    misread = not folder.is_absolute() and (str(folder)[0] == "-" or ":" in str(folder))
    bot = shlex.quote(f"./{folder}" if misread else str(folder))
    rivals = " house:random" * max(1, game.ladder_seats - 1)
    source = Path(source_of(game.name))
    named = as_typed(source) if source.is_absolute() else shlex.quote(game.name)
    advice = f"""\
Wrote {folder / MAIN_FILE}, a {game.title} bot. Next:

  cardarena match {named} {bot}{rivals}
  cardarena duel {named} {bot} {PREFIX}{anchor_of(game.name)}
  cardarena signup YOUR_NAME
  cardarena connect {named} {bot} --name my-bot"""
    print(printable(advice))

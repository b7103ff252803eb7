"""`cardarena new`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from cardarena.cli.options import GameName, as_typed
from cardarena.errors import BadInput, unknown
from cardarena.files import NotWritten, write_text
from cardarena.games import game_type, source_of
from cardarena.text import printable, quoted


def new(
    game_name: GameName,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Made if it does not exist.")],
    language: Annotated[
        str, typer.Option(help="python, javascript, java, cpp or rust.")
    ] = "python",
) -> None:
    """Start a bot from the game's starter. Those of our own games beat house:random."""
    from cardarena.house import PREFIX, anchor_of
    from cardarena.starters import starter_files
    from cardarena.starters.languages import LANGUAGES, OTHER_NAMES

    game = game_type(game_name)
    chosen = OTHER_NAMES.get(language.lower(), language.lower())
    if chosen not in LANGUAGES:
        raise unknown("language", language, LANGUAGES)
    source = Path(source_of(game.name))
    named = from_folder = quoted(game.name)
    if source.is_absolute():
        named, from_folder = as_typed(source), quoted(source.as_posix())
    _write(starter_files(game, chosen, from_folder), folder)
    # A bare name could be taken for an option, a house bot or a command.
    path = folder.as_posix()
    misread = not folder.is_absolute() and (path[0] == "-" or ":" in path)
    bot = quoted(f"./{path}" if misread else path)
    rivals = " house:random" * max(1, game.ladder_seats - 1)
    advice = f"""\
Wrote {folder / LANGUAGES[chosen].main}, a {game.title} bot. Next:

  cardarena match {named} {bot}{rivals}
  cardarena duel {named} {bot} {PREFIX}{anchor_of(game.name)}
  cardarena signup YOUR_NAME
  cardarena connect {named} {bot} --name my-bot"""
    print(printable(advice))


def _write(files: dict[str, str], folder: Path) -> None:
    """A README that is already there is kept. Any other file in the way stops it all."""
    from cardarena.sdk.bot.manifest import MAIN_FILE, MANIFEST

    try:
        folder.mkdir(parents=True, exist_ok=True)
        present = {path.name.lower(): path for path in folder.iterdir()}
        if "readme.md" in present:
            del files["README.md"]
        for name in (MAIN_FILE, MANIFEST, *files):
            if path := present.get(name.partition("/")[0].lower()):
                raise BadInput(f"{path} already exists: choose another folder")
        # Half a starter would stand in the way of the next try.
        with ExitStack() as undo:
            for name, text in files.items():
                if not (path := folder / name).parent.exists():
                    path.parent.mkdir()
                    undo.callback(path.parent.rmdir)
                write_text(path, text, replace=False)
                undo.callback(path.unlink)
            undo.pop_all()
    except NotWritten:
        raise
    except OSError as error:
        raise BadInput(f"cannot start a bot in {folder}: {error.strerror}") from None

"""Gives every service the games that the ladders file names by path, with no database."""

from pathlib import Path

from cardarena.files import read_toml
from cardarena.games import OURS
from cardarena.kit.sources import add_source, is_package, is_source, whole_source


def register_games(ladders_file: Path) -> list[str]:
    """Gives their sources, and loads none. `migrate` is what reports a mistake in the file."""
    tables, folder = read_toml(ladders_file).get("ladders"), ladders_file.absolute().parent
    ladders = tables.values() if isinstance(tables, dict) else ()
    named = [ladder.get("game") for ladder in ladders if isinstance(ladder, dict)]
    found = [
        whole_source(game, folder)
        for game in named
        if isinstance(game, str) and "\0" not in game and game.lower() not in OURS
        if is_source(game) or is_package(folder / game)
    ]
    for source in found:
        add_source(source)
    return found

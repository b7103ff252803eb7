import re

from cardarena import game_names
from harness.support import ROOT

HOMES = ("src/cardarena/games/", "src/cardarena/v1/")
# `solve`, `shenzhen` and `exploit` are commands for one game, and other contests' dealers deal one.
ITS_OWN_COMMANDS = re.compile(
    r"src/cardarena/(cli/(__init__|ask|solve|shenzhen)\.py|terminal/shenzhen|workbench/exploit|"
    r"dealers/)"
)


def test_nothing_outside_the_games_and_their_bots_names_one():
    named = re.compile("|".join([*game_names(), "go-stop", "rich man"]), re.IGNORECASE)
    files = {
        path.relative_to(ROOT).as_posix(): path
        for folder in ("src/cardarena", "services/cardarena_services")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".js", ".html", ".css")
    }
    assert len(files) > 100
    assert [
        name
        for name, path in files.items()
        if not name.startswith(HOMES)
        and not ITS_OWN_COMMANDS.match(name)
        and named.search(path.read_text())
    ] == []

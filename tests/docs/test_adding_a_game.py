import re
import shlex

from harness.support import ROOT
from tests.own_games import KUHN

PAGE = (ROOT / "docs" / "adding-a-game.md").read_text()


def test_the_page_opens_with_the_file_that_new_game_writes_and_its_commands_run(laptop):
    (language, game), (_, commands) = re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL)[:2]
    assert (language, game) == ("python", KUHN)
    laptop.write("kuhn.py", game)
    said = [laptop.ok(*shlex.split(line)[1:]) for line in commands.splitlines()]
    assert said[0].startswith("kuhn passes")
    assert "300 tables" in said[-1]

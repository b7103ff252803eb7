"""`cardarena new`."""

import shlex

import pytest

from cardarena import game_names


@pytest.mark.parametrize("game", game_names())
def test_the_starter_beats_random_by_the_command_that_new_prints(laptop, game):
    advice = laptop.ok("new", game, "my bot").splitlines()
    (command,) = (shlex.split(line) for line in advice if "cardarena match" in line)
    _, _, named, bot, *rivals = command
    assert laptop.beats_random(named, bot, len(rivals), tables=80 if game == "shenzhen" else 16)
    code = (laptop.folder / "my bot/bot.py").read_text()
    assert "View]) -> str" in code
    assert ".house" not in code


def test_nothing_is_overwritten(laptop):
    laptop.write("mine/bot.py", "my work")
    assert "already exists" in laptop.refused("new", "kadi", "mine", status=2)
    assert "cannot start a bot in" in laptop.refused("new", "kadi", "mine/bot.py", status=2)
    assert (laptop.folder / "mine/bot.py").read_text() == "my work"


def test_an_unknown_language_writes_nothing(laptop):
    assert "'cobol'" in laptop.refused("new", "kadi", "mine", "--language", "cobol", status=2)
    assert not (laptop.folder / "mine").exists()

import json

import pytest
from typer.testing import CliRunner

import cardarena
from cardarena.cli import build_app


def explain(line):
    result = CliRunner().invoke(build_app(), ["explain", *line.split()], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_a_mix_shows_each_behaviour_with_its_choice_and_weight():
    line = "oogaah house:tempo=2+combo=1 --seed 1 --moves 3"
    text, decisions = explain(line), json.loads(explain(f"{line} --json"))["decisions"]
    rows = [row.split()[1:] for row in text.splitlines() if row.startswith(">  ")]
    votes = [vote for decision in decisions for vote in decision["votes"]]
    assert text.count(" chooses ") == len(decisions) == 3
    assert [vote["behaviour"] for vote in votes] == ["tempo", "combo"] * 3
    assert rows == [[vote["behaviour"], vote["action"], f"{vote['weight']:g}"] for vote in votes]


def test_a_search_shows_its_policy_and_its_samples():
    text = explain("richman house:search --seed 1 --moves 1 --option rounds=1")
    assert "rounds=1" in text
    assert ">   policy" in text
    assert " samples " in text


@pytest.mark.parametrize("game", cardarena.game_names())
def test_a_bot_without_weights_says_so(game):
    text = explain(f"{game} house:steady --seed 1 --moves 2")
    assert "no weights" in text
    assert text.count(" chooses ") == 2


def test_it_stops_with_the_table():
    assert explain("kadi house:steady --seed 1 --seats 2 --moves 9999").endswith("wins.\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("kadi bot.py", "only house bots"),
        ("kadi house:stedy", "house:steady"),
        ("richman house:steady --seats 2", "exactly 4"),
    ],
)
def test_bad_input_is_named(line, cause):
    with pytest.raises(cardarena.BadInput, match=cause):
        explain(line)

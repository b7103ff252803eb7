"""What GAME means, and that only the operator's words can name a file."""

import json
import os
import sys

import pytest

import cardarena
from cardarena import BadInput
from cardarena.games import OURS, broken_games, game_type
from cardarena.match.replay import Replay
from cardarena.match.spec import game_of
from cardarena.v1.play_pb2 import GameSpec
from harness.support import ROOT
from tests.own_games import AUCTION, KUHN, edited

HIGH_CARD = (ROOT / "tests/docs/documented_names.py").read_text() + "GAME = HighCard\n"


def test_a_file_a_package_and_a_folder_of_both(tmp_path, monkeypatch):
    (tmp_path / "My Game.PY").write_bytes(b"\xef\xbb\xbf" + KUHN.replace("\n", "\r\n").encode())
    (tmp_path / "sale").mkdir()
    (tmp_path / "sale/__init__.py").write_text("from .rules import Auction")
    (tmp_path / "sale/rules.py").write_text(AUCTION)
    (tmp_path / "README.md").write_text("Not a game.")
    (tmp_path / "broken.py").write_text("import nowhere")
    monkeypatch.chdir(tmp_path)
    assert cardarena.load("My Game.PY").name == "my-game"
    assert cardarena.load("sale", seats=3).name == cardarena.load("sale/__init__.py").name == "sale"
    monkeypatch.setenv("CARDARENA_GAMES", f"{tmp_path}{os.pathsep}openspiel:kuhn_poker")
    assert cardarena.game_names() == [*OURS, "my-game", "sale", "openspiel:kuhn_poker"]
    assert "broken.py failed to import: ModuleNotFoundError" in broken_games()[0]
    assert game_type("SALE").title == "Sale"


def test_a_file_hides_no_module_of_its_name(own_game):
    assert own_game(KUHN, "colorsys").name == "colorsys"
    assert __import__("colorsys").rgb_to_hls


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "defines no subclass of Rules or Game"),
        ("def (", r"failed to import: SyntaxError.*line 1"),
        ("\n1 / 0", r"ZeroDivisionError.*\(kuhn.py, line 2\)"),
        ("exit()", "SystemExit"),
        (KUHN + AUCTION, "several games: name the one to play GAME"),
        (edited(KUHN, "def scores", "def score"), "Kuhn lacks `scores`"),
        (edited(KUHN, "    actions =", "    moves ="), "Kuhn lacks `actions`"),
        (edited(KUHN, "seats = 2", "seats = '2'"), "seats must be a number or a range"),
        (edited(KUHN, "seats = 2", "name = 'kadi'"), "'kadi' is taken"),
        (edited(KUHN, "seats = 2", "name = '../x'"), "cannot be called"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_file_that_is_no_game_is_refused_with_the_cause(own_game, text, message):
    with pytest.raises(BadInput, match=message):
        own_game(text)
    assert (cardarena.game_names(), broken_games()) == (list(OURS), [])


def test_no_spec_or_replay_makes_a_file_run(tmp_path, monkeypatch):
    (tmp_path / "pack").mkdir()
    for name in ("trap.py", "pack/__init__.py"):
        (tmp_path / name).write_text("open('ran', 'w').close()\n" + KUHN)
    monkeypatch.chdir(tmp_path)
    replay = json.loads(next((ROOT / "tests/releases/0.1.0/replays").iterdir()).read_text())
    paths = ["trap.py", "./trap.py", str(tmp_path / "trap.py"), "trap", "pack", "./pack"]
    for name in (*paths, "x = trap", "openspiel:efg_game(filename=trap.py)"):
        with pytest.raises(BadInput, match="unknown game"):
            game_of(GameSpec(name=name, seats=2, rules_version=1))
        with pytest.raises(BadInput, match="unknown game"):
            Replay.from_json(replay | {"game": name})
    with pytest.raises(BadInput, match="unknown game"):
        game_type("openspiel:chess")
    assert not (tmp_path / "ran").exists()
    cardarena.load("trap.py")
    assert (tmp_path / "ran").exists()


def test_every_laptop_command_takes_a_file(laptop):
    game = laptop.write("games/auction.py", AUCTION)
    assert "duel games/auction.py mine house:random" in laptop.ok("new", game, "mine")
    laptop.write("imports.py", "import auction\nact = lambda turn: f'bid:{turn.view.prize[0]}'")
    lines = """
        import json, sys
        for turn in map(json.loads, sys.stdin):
            bid = turn["amounts"]["bid"]["least"] + len(turn["view"]["hand"])
            print(json.dumps({"table": turn["table"], "action": f"bid:{bid}"}))
    """
    speaks_json = f"cmd:{sys.executable} {laptop.write('lines.py', lines)}"
    report = laptop.match(game, "mine", "imports.py", speaks_json, "--replays", "saved", jobs=2)
    assert [bot["faults"] for bot in report["bots"]] == [0, 0, 0], report["stderr"]
    saved = min((laptop.folder / "saved").iterdir())
    assert "--game" in laptop.refused("replay", saved, status=2)
    assert "plays bid:3." in laptop.ok("replay", saved, "--game", game)
    rows = map(json.loads, laptop.ok("export", saved, "--game", game).splitlines())
    assert [len(row["view"]["hand"]) for row in rows] == [2, 2, 2]
    laptop.write("passes.py", "act = lambda turn: 'pass'")
    duel = laptop.ok("duel", game, "passes.py", "house:random", "--jobs", 1, "--seed", 1, "--json")
    assert json.loads(duel)["verdict"] == "better"


def test_a_game_written_as_game_and_state_plays_from_a_file(laptop):
    report = laptop.match(
        laptop.write("highcard.py", HIGH_CARD), "house:search", "house:random", tables=2
    )
    assert (report["game"], report["tables"]) == ("highcard", 2)


def test_a_match_prints_the_games_traceback_and_counts_what_is_left(laptop):
    faulty = edited(KUHN, "else 1\n", "else 1\n        1 / (stake - 2)\n")
    report = laptop.match(
        laptop.write("kuhn.py", faulty), "house:random", "house:random", tables=20
    )
    assert report["void_tables"] == 20 - report["tables"] > 0
    assert report["stderr"].count("Traceback") == 1
    laptop.write("kuhn.py", edited(faulty, "stake - 2", "0"))
    done = laptop.run("match", "kuhn.py", "house:random", "house:random", "--jobs", 1)
    assert done.returncode == 1
    assert "the game failed at every table: ZeroDivisionError" in done.stderr

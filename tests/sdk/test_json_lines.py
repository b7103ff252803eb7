"""Bots in any language, and the bot.toml that names them."""

import json
import sys
from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardarena
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.plan import plan_match
from cardarena.match.spec import clock_of
from cardarena.sdk.bot.source import CommandSource, find_bot
from cardarena.sdk.process.players import player_for

ANSWER = 'json.dumps({"table": turn["table"], "action": turn["legal"][0]})'

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


def command_bot(laptop, statement):
    loop = f"import json, sys\nfor line in sys.stdin:\n  turn = json.loads(line)\n  {statement}"
    return f"cmd:{sys.executable} {laptop.write('lines.py', loop)}"


def test_a_line_holds_the_turn_and_debug_lines_go_to_the_log(laptop):
    bot = command_bot(laptop, f"print(line, end=''); print('thinking'); print({ANSWER})")
    report = laptop.match("kadi", bot, "house:steady", tables=1)
    echoed, debug = report["stderr"].splitlines()[:2]
    turn = json.loads(echoed)
    assert (report["bots"][0]["faults"], debug) == (0, "thinking")
    assert " ".join(turn) == "table seat view legal amounts events seed time_left game"
    assert (turn["view"]["seat"], turn["view"]["feed"] >= 0) == (turn["seat"], True)


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (f"sys.stdout.write(2 * ({ANSWER} + chr(10)))", "answered_twice: turn 1"),
        ('print(json.dumps({"table": turn["table"], "error": "lost"}))', "crash: lost"),
        ('print(json.dumps({"table": turn["table"], "action": 3}))', "3, which is not text"),
        ("sys.exit(4)", "crash: its process exited with status 4"),
    ],
)
def test_a_fault_is_reported(laptop, statement, reason):
    report = laptop.match("kadi", command_bot(laptop, statement), "house:steady", tables=1)
    assert report["bots"][0]["faults"] == 1
    assert reason in report["stderr"]


@given(
    noise=st.lists(st.binary(max_size=40) | json_values.map(lambda v: json.dumps(v).encode())),
    key=st.sampled_from(["action", "error"]),
    value=json_values.map(json.dumps) | st.integers(900, 950).map(lambda n: "[" * n + "]" * n),
)
def test_whatever_a_bot_writes_is_at_worst_its_own_fault(tmp_path_factory, noise, key, value):
    script = tmp_path_factory.getbasetemp() / "lines.txt"
    answer = f'{{"table": "m/0", "{key}": {value}}}'.encode()
    script.write_bytes(b"\n".join([*noise, answer, b""]))
    source = CommandSource("noisy", ("sh", "-c", f"read turn; cat {script}"))
    game, secret = cardarena.load("shenzhen"), bytes(16)
    (leg,) = plan_match(game, 1, 1, secret, rotate=False)
    with closing(player_for(source, game.name)) as player:
        (table,) = play_leg(MatchTerms("m", game, clock_of(), secret), leg, [player]).tables
    (forfeit,) = table.forfeits
    assert len(forfeit.fault.reason.splitlines()) == 1
    assert len(forfeit.fault.reason) <= 300


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_manifest_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = "# Mine\r\n\r\nCommand =\xa0'node\xa0\"my bot.js\"'\r\nmax-tables = 4\r\nevents = true"
    (tmp_path / "Bot.TOML").write_bytes(text.encode(encoding))
    expected = CommandSource(
        str(tmp_path), ("node", "my bot.js"), tmp_path, wants_events=True, max_tables=4
    )
    assert find_bot(str(tmp_path)) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("comand = 'x'", "unknown bot.toml key 'comand'"),
        ("command = node bot.js", "not valid TOML"),
        ("command = []", "command must be text"),
        ("file = '../bot.py'", "is not in the bot's folder"),
        ("file = 'a.py'\ncommand = 'x'", "not both"),
        ("", "has no bot.py"),
    ],
)
def test_a_bad_manifest_is_refused_by_name(tmp_path, text, reason):
    (tmp_path / "bot.toml").write_text(text)
    with pytest.raises(cardarena.BadInput, match=reason):
        find_bot(str(tmp_path))


manifests = st.dictionaries(
    st.sampled_from(["command", "file", "events", "max_tables"]), json_values
).map(lambda keys: "".join(f"{key} = {json.dumps(v)}\n" for key, v in keys.items()).encode())


@given(st.binary() | manifests)
def test_any_manifest_gives_a_bot_or_bad_input(tmp_path_factory, data):
    folder = tmp_path_factory.getbasetemp() / "manifest"
    folder.mkdir(exist_ok=True)
    (folder / "bot.toml").write_bytes(data)
    with suppress(cardarena.BadInput):
        assert find_bot(str(folder)).command

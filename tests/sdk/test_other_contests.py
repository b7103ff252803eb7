"""Bots that were written for Pokerbots' engine or the ACPC's dealer."""

import sys

import pytest

from cardarena.errors import BadInput
from cardarena.sdk.bot.packing import pack
from cardarena.sdk.bot.source import find_bot
from cardarena_services.features.bots.archives import read_upload
from cardarena_services.runtime.settings import Settings
from tests.sdk.others_bots import SKELETON, acpc_player, skeleton
from tests.sdk.playing import ACT, play_script, write

AS_A_PROCESS = (sys.executable, "player.py")


def test_a_skeleton_is_told_each_hand_as_its_own_engine_tells_it(tmp_path):
    bot = f"{write(tmp_path, skeleton())}@answers=R6 K R3 R400"
    outcome, printed = play_script(bot, "fold call check raise:10 raise:8 call", hands=3)
    assert printed[:-1] == [
        *("P1 H2d,6h F D1", "1 hands, 1 chips"),
        *("P0 H7c,2d", "R6 C BAd,4c,3d K", "K BAd,4c,3d,9h R10", "F D-6", "2 hands, -5 chips"),
        "P1 H3d,4d R8",
        "R400 C B6c,Th,7h K K B6c,Th,7h,6h K K B6c,Th,7h,6h,4s K K O5s,5h D-400",
    ]
    (table,) = outcome.tables
    assert not table.forfeits and printed[-1] == f"3 hands, {table.scores[0]} chips"
    assert [note.text for note in table.notes] == ["It answered 'R3', which is not legal here."]


@pytest.mark.parametrize("run", [("python3", "player.py"), AS_A_PROCESS])
def test_each_table_has_a_skeleton_of_its_own(tmp_path, run):
    outcome, printed = play_script(write(tmp_path, skeleton(run=run)), "", tables=2, hands=9)
    assert [table.forfeits[:] for table in outcome.tables] == [[], []]
    assert printed.count(f"9 hands, {outcome.tables[0].scores[0]} chips") == 2


def test_an_acpc_player_is_sent_every_state_and_its_sizes_count_the_whole_hand(tmp_path):
    bot = f"{write(tmp_path, acpc_player())}@answers=- c - r16 - - r27 - r999 - -"
    outcome, printed = play_script(bot, "raise:6 call fold raise:20 call call", seats=3, hands=1)
    assert [state.removeprefix("MATCHSTATE:0:0:") for state in printed] == [
        *(f"{betting}:2d6h||" for betting in ("", "r6", "r6c")),
        *(f"r6cc/{b}:2d6h||/7sKd7c" for b in ("", "r16", "r16f", "r16fr26", "r16fr26r36")),
        *(f"r6cc/r16fr26r36c/{betting}:2d6h||/7sKd7c/Qs" for betting in ("", "r400")),
        "r6cc/r16fr26r36c/r400c/:2d6h||4d3h/7sKd7c/Qs/5d",
    ]
    (table,) = outcome.tables
    assert not table.forfeits and len(table.notes) == 2


def test_in_limit_an_acpc_raise_has_no_size(tmp_path):
    bot = f"{write(tmp_path, acpc_player())}@answers=- r - -"
    outcome, printed = play_script(bot, "raise:4 fold", hands=1, betting="limit")
    assert [state.split(":")[3] for state in printed] == ["", "r", "rr", "rrf"]
    assert (outcome.tables[0].scores[0], outcome.tables[0].notes[:]) == (4, [])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"name": "kadi"}, "is for plain holdem"),
        ({"seats": 3}, "up to 2 seats"),
        ({"ante": 1}, "cannot tell it of ante=1"),
        ({"betting": "limit"}, "cannot tell it of betting=limit"),
    ],
)
def test_rules_that_a_skeleton_would_misread_are_not_played(tmp_path, options, reason):
    outcome, _ = play_script(write(tmp_path, skeleton()), "", **options)
    (void,) = outcome.voids
    assert void.abandoned and reason in void.reason


@pytest.mark.parametrize(
    ("run", "reason"),
    [(("python", "player.py"), "IndexError: list index"), (AS_A_PROCESS, "its program ended")],
)
def test_a_skeleton_that_fails_forfeits(tmp_path, run, reason):
    code = SKELETON.replace("owes = clauses[-1]", "owes = clauses[99]")
    outcome, printed = play_script(write(tmp_path, skeleton(code, run)), "call")
    assert outcome.tables[0].forfeits[0].fault.reason.startswith(reason)
    assert any('player.py", line' in line for line in printed)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (skeleton("import eval99"), r"did not connect: .*'eval99' \(player.py, line 1\)"),
        (skeleton("exit(3)", AS_A_PROCESS), "exited with status 3 before it connected"),
        (skeleton(run=["./absent"]), "cannot run ./absent"),
        (skeleton(run="python3 player.py"), "each a list of words"),
        ({"commands.json": "{"}, "commands.json is not valid JSON"),
        ({"bot.toml": "protocol = 'uci'"}, '"acpc" or "pokerbots"'),
        ({"bot.toml": "protocol = 'acpc'", "bot.py": ""}, "needs a command"),
    ],
)
def test_one_that_cannot_start_is_bad_input(tmp_path, files, cause):
    with pytest.raises(BadInput, match=cause):
        play_script(write(tmp_path, files), "")


@pytest.mark.parametrize("files", [acpc_player(), skeleton(run=["java", "Player"])])
def test_only_a_python_skeleton_can_be_uploaded(tmp_path, files):
    with pytest.raises(BadInput, match="the sandbox denies: use `cardarena connect`"):
        read_upload(pack(str(write(tmp_path, files))), Settings())


def test_beside_a_bot_py_a_commands_json_is_only_data(tmp_path):
    write(tmp_path, {"bot.py": ACT, "commands.json": "[" * 100_000})
    assert not find_bot(str(tmp_path)).protocol
    assert read_upload(pack(str(tmp_path)), Settings()).program == ""

"""Each form of Python bot, through `cardarena match`."""

import json
from collections import Counter

import pytest

from cardarena.match.replay import Replay


def against_steady(laptop, code, *options, **settings):
    bot = laptop.write("bot.py", code)
    report = laptop.match("kadi", bot, "house:steady", *options, **settings)
    return report["bots"][0], report["stderr"]


def test_print_never_corrupts_the_protocol(laptop):
    code = """
        import os, subprocess
        print("loading")
        subprocess.run(["echo", "from a child"])

        def act(turn):
            print('{"table": "x", "action": "draw"}')
            os.write(1, b"raw bytes\\n")
            return turn.legal[0]
    """
    bot, printed = against_steady(laptop, code)
    assert bot["faults"] == 0
    assert all(text in printed for text in ("loading", "from a child", "raw bytes", '"draw"'))


def test_a_class_has_one_instance_for_each_table(laptop):
    code = """
        class Careful:
            table = None

            def act(self, turn):
                if self.table is None:
                    self.table = turn.table
                    print(turn.table)
                assert self.table == turn.table
                return turn.legal[0]
    """
    bot, printed = against_steady(laptop, code)
    assert bot["faults"] == 0
    assert len(printed.split()) == len(set(printed.split())) == 6


def test_act_batch_is_loaded_once_and_given_many_turns(laptop):
    code = """
        import os
        print("loaded", os.getpid())

        def act_batch(turns):
            print("batch", len(turns))
            return [turn.legal[0] for turn in turns]
    """
    bot, printed = against_steady(laptop, code, tables=64)
    said = [line.split() for line in printed.splitlines()]
    assert bot["faults"] == 0
    assert max(int(size) for word, size in said if word == "batch") > 4
    # A trial load, then a process for each seat that it takes on a deal.
    loads = Counter(pid for word, pid in said if word == "loaded")
    assert list(loads.values()) == [1, 1, 1]


def test_async_turns_run_concurrently_up_to_max_tables(laptop):
    code = """
        import asyncio
        MAX_TABLES = 3
        waiting = 0

        async def act(turn):
            global waiting
            waiting += 1
            await asyncio.sleep(0)
            print(waiting)
            waiting -= 1
            return turn.legal[0]
    """
    bot, printed = against_steady(laptop, code, tables=16)
    assert (bot["faults"], max(map(int, printed.split()))) == (0, 3)


def test_forced_turns_are_answered_for_the_bot_and_their_events_carried_over(laptop):
    code = """
        import json
        EVENTS = True

        def act(turn):
            assert len(turn.legal) > 1
            print(json.dumps([turn.table, [event.kind for event in turn.events]]))
            return turn.legal[0]
    """
    bot, printed = against_steady(laptop, code, "--replays", "replays", tables=1)
    heard = [json.loads(line)[1] for line in printed.splitlines()]
    assert bot["faults"] == 0
    assert len(heard) < bot["turns"]

    replay = Replay.load(next((laptop.folder / "replays").iterdir()))
    seat, expected = replay.players.index("bot.py"), []
    for state in replay.positions():
        if state.seat == seat and len(state.legal()) > 1:
            expected = [event.kind for event in state.events(seat)]
    assert [kind for kinds in heard for kind in kinds] == expected


def test_a_breakpoint_stops_at_the_terminal(laptop):
    code = """
        def act(turn):
            if not hasattr(act, "stopped"):
                act.stopped = True
                breakpoint()
            return turn.legal[0]
    """
    arguments = ("kadi", laptop.write("bot.py", code), "house:steady", "--tables", 1, "--seed", 1)
    with laptop.terminal("match", *arguments, "--bank", 0, "--increment", 0) as terminal:
        terminal.read_until("(Pdb)")
        assert "KadiView" in terminal.type("p type(turn.view)", until="(Pdb)")
        assert "forfeited" not in terminal.type("continue", until="95% interval")
        assert terminal.process.wait(30) == 0


def test_a_breakpoint_that_is_only_spoken_of_leaves_the_clock_on(laptop):
    code = 'def act(turn):\n    "Try breakpoint() here."\n    return turn.legal[0]\n'
    report = laptop.match("kadi", laptop.write("bot.py", code), "house:steady", tables=1)
    assert "no clock" not in report["stderr"]


def test_an_error_forfeits_its_table_and_its_traceback_is_shown_once(laptop):
    code = """
        def act(turn):
            return {}["missing"]
    """
    bot, printed = against_steady(laptop, code, jobs=2)
    assert bot["fault_reasons"] == {"crash: KeyError: 'missing' (bot.py, line 3)": 6}
    assert (bot["mean_place"], printed.count("Traceback")) == (2, 1)
    assert 'return {}["missing"]' in printed
    assert "python_bot.py" not in printed


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("def act(turn): raise SystemExit(3)", "crash: its process exited with status 3"),
        ("def act(turn): return 'cheat'", "illegal_action: it answered 'cheat', but the legal"),
        ("def act(turn): pass", "illegal_action: it answered 'None, which is not text'"),
        ("def act_batch(turns): return []", "crash: TypeError: act_batch must return a list"),
        ("def act(turn): __import__('time').sleep(600)", "timeout: the clock ran out"),
    ],
)
def test_a_fault_is_last_place_with_its_reason(laptop, code, reason):
    clock = ("--bank", 0.3, "--increment", 0) if "sleep" in code else ()
    bot, printed = against_steady(laptop, code, *clock, tables=1)
    assert (bot["faults"], bot["mean_place"]) == (1, 2)
    assert f"bot.py forfeited 1 table: {reason}" in printed


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("import nope", "failed to import: ModuleNotFoundError: No module named 'nope' (bot.py"),
        ("def act(turn:", "failed to import: SyntaxError: '(' was never closed (bot.py, line 1)"),
        ("def play(turn): ...", "is not a bot: it defines no act(turn)"),
    ],
)
def test_a_bot_that_cannot_load_is_refused_in_one_line(laptop, code, reason):
    bot = laptop.write("bot.py", code)
    assert f"bot.py {reason}" in laptop.refused("match", "kadi", bot, "house:steady", status=2)

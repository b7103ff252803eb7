"""`cardarena replay`, and the plain renderer behind it."""

import json
import re
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardarena
from cardarena.match.replay import Replay
from cardarena.sdk.bot.source import find_bot
from cardarena.terminal.replay import ReplayPages
from cardarena.v1.scene_pb2 import LAYOUT_STACK
from cardarena.workbench.match import play_match
from cardarena.workbench.planner import Planner


@cache
def played(name):
    game = cardarena.load(name)
    bots = [find_bot("house:steady")] * max(2, game.seats)
    (outcome,) = play_match(Planner(game, bytes(16), None), bots, 1, jobs=1)
    return Replay.of(game, outcome.tables[0], ["steady"] * len(bots))


@pytest.mark.parametrize("name", cardarena.game_names())
@pytest.mark.parametrize("seat", [None, 1])
def test_every_game_is_drawn_with_each_card_that_the_seat_sees(name, seat):
    replay = played(name)
    pages, game = ReplayPages(replay, seat), replay.game
    glyphs = {card.code: card.glyph for card in game.cards}
    for step, state in enumerate(replay.positions(seat or 0 if game.solo else 0)):
        if step % 20 == 0 or state.over:
            words = set(re.split(r"[\s:]+", "\n".join(pages.page(step))))
            for zone in state.scene(0 if game.solo else seat).zones:
                shown = zone.cards[-1:] if zone.layout == LAYOUT_STACK else zone.cards
                assert {glyphs[code] for code in shown if code in glyphs} <= words


def test_a_seat_sees_no_other_hand_and_the_log_ends_with_the_result(laptop):
    replay = played("kadi")
    replay.save(laptop.folder / "t.json")
    theirs = next(replay.positions()).view(1).hand[0]
    card = next(card for card in replay.game.cards if card.code == theirs)

    everything, mine = laptop.ok("replay", "t.json"), laptop.ok("replay", "t.json", "--seat", 0)

    assert re.search(rf"steady \[1\] is dealt .*{card.name}", everything)
    assert "steady [1] is dealt 4 cards." in mine
    assert mine.splitlines()[-3] == f"1. steady [{replay.places.index(1)}], score 0"
    assert card.glyph not in laptop.ok("replay", "t.json", "--seat", 0, "--at", 0)
    assert "no seat 3" in laptop.refused("replay", "t.json", "--seat", 3, status=2)


def test_a_terminal_that_lacks_the_suits_is_no_failure(laptop):
    played("kadi").save(laptop.folder / "t.json")
    done = laptop.run("replay", "t.json", "--at", 0, PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_terminal_steps_jumps_changes_seat_and_quits(laptop):
    played("kadi").save(laptop.folder / "t.json")
    with laptop.terminal("replay", "t.json") as terminal:
        assert "action 0 of" in terminal.read_until("q: quit")
        for command, heading in [("", "action 1 "), ("7", "action 7 "), ("b", "action 6 ")]:
            terminal.type(command, until=heading)
        terminal.type("s 2", until="as steady [2]")
        terminal.type("s 9", until="there is no seat 9")
        terminal.type("a", until="all cards up")
        terminal.type("e", until="1. steady")
        terminal.type("q", until="q")
        assert terminal.process.wait(30) == 0


def test_a_forfeit_is_told_where_it_happened(laptop):
    bot = laptop.write("bot.py", "def act(turn): return 'cheat'")
    laptop.match("kadi", bot, "house:steady", "--replays", ".", tables=1)
    told = laptop.ok("replay", "kadi-1-0.json")
    assert "forfeits, and the house plays on (illegal_action): it answered 'cheat'" in told
    assert re.fullmatch(r"2\. bot.py .* forfeited \(illegal_action\)", told.splitlines()[-1])


scalars = st.none() | st.booleans() | st.integers(-2, 70) | st.integers() | st.text(max_size=9)
values = scalars | st.lists(scalars | st.lists(scalars, max_size=3), max_size=3)
options = st.dictionaries(st.sampled_from(["hand_size", "announce", "x"]), values)


@given(
    key=st.sampled_from(sorted(played("kadi").to_json())), value=values | options, data=st.data()
)
def test_a_damaged_file_opens_or_is_bad_input(tmp_path_factory, key, value, data):
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    whole = json.dumps(played("kadi").to_json()).encode()
    at = data.draw(st.integers(0, len(whole)))
    spliced = whole[:at] + data.draw(st.binary(max_size=3)) + whole[at + 1 :]
    for damaged in (json.dumps(played("kadi").to_json() | {key: value}).encode(), spliced):
        path.write_bytes(damaged)
        try:
            pages = ReplayPages(Replay.load(path), None)
        except cardarena.BadInput as error:
            assert str(error).startswith(str(path))
        else:
            assert all("\x1b" not in line for line in pages.page(pages.last_step))

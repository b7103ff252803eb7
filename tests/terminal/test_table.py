from contextlib import asynccontextmanager, closing
from random import Random

import pytest

from cardarena import game_names, load
from cardarena.house import house_bot
from cardarena.sdk.bot.source import find_bot
from cardarena.terminal.canvas import Page
from cardarena.terminal.local_tables import LocalTables
from cardarena.terminal.picking import Spot, spots_of
from cardarena.terminal.table import Table
from cardarena.turn import Turn
from tests.terminal.screens import in_a_loop, terminal_with

SHORT = {
    "kaboom": {"rounds": 2, "seats": 2},
    "gostop": {"hands": 2},
    "richman": {"rounds": 2},
    "oogaah": {"rounds": 2},
    "holdem": {"hands": 3},
}


@asynccontextmanager
async def seated(game, bot="house:steady", seed=1, look_seconds=0, size=(80, 24)):
    printed = []
    bots = [find_bot(bot)] * (game.seats - 1)
    with closing(LocalTables(game, bots, seed, printed.append)) as tables:
        table = Table(tables, lambda: "".join(printed), 0, look_seconds)
        async with terminal_with(table, size) as terminal:
            yield table, terminal


async def my_turn(table, terminal):
    """False once the table is over."""

    def page_is_open():
        return isinstance(terminal.app.screen, Page)

    while True:
        await terminal.until(lambda: table.stage == "choosing" or table.result or page_is_open())
        if not page_is_open():
            return not table.result
        await terminal.pilot.press("enter")


async def make_a_sound_move(table, terminal):
    moment = table.moment
    action = house_bot(moment.state.game.name, "steady").act(Turn.at(moment.state, Random(0)))
    move = next(move for move in moment.scene.moves if move.action == action)

    def undecided():
        return table.moment is moment and table.stage == "choosing"

    if move not in table.picking.offered():
        for spot in spots_of(move):
            if undecided() and spot not in table.picking.picked:
                await terminal.click(spot)
    for _ in range(2):  # Giving up is asked twice.
        if undecided():
            await terminal.click(table.picking.offered().index(move))
    assert not undecided()


@pytest.mark.parametrize("name", game_names())
@in_a_loop
async def test_each_game_is_played_to_its_result_by_clicks_at_80_by_24(name):
    game = load(name, **SHORT.get(name, {}))
    async with seated(game) as (table, terminal):
        while await my_turn(table, terminal):
            assert table.fits
            await make_a_sound_move(table, terminal)
        final = table.moment.state
        assert final.over and "forfeited" not in terminal.text
        row = next(line for line in table.result if "Player" in line)
        assert row.split() == [str(final.places()[0]), "Player", f"{final.scores()[0]:,}"]
        assert row in terminal.text
        await terminal.press("r")
        assert await my_turn(table, terminal)
        assert table.moment.state.secret != final.secret
        assert table.moment.state.seat == 1 % game.seats


@pytest.mark.parametrize(
    "name",
    ["kadi", "richman", "oogaah"],
)
@in_a_loop
async def test_a_card_that_cannot_be_played_gets_the_games_rule_and_changes_nothing(name):
    async with seated(load(name), seed=2) as (table, terminal):
        while await my_turn(table, terminal):
            hand = next(zone for zone in table.moment.scene.zones if zone.id == "hand-0")
            spots = [Spot(hand.id, at) for at in range(len(hand.cards))]
            if dead := [spot for spot in spots if not table.picking.can_pick(spot)]:
                break
            await make_a_sound_move(table, terminal)
        before, state = table.moment, table.moment.state
        await terminal.click(dead[0])
        refusal = state.game.pick_refusal(state, [hand.cards[dead[0].at]], "")
        assert refusal[-20:] in " ".join(terminal.text.split()) and "✗" in terminal.text
        assert (table.moment, table.stage, table.picking.picked) == (before, "choosing", [])


@in_a_loop
async def test_a_pair_is_picked_by_keyboard_and_played_only_when_confirmed():
    async with seated(load("richman")) as (table, terminal):
        while await my_turn(table, terminal):
            pairs = [move for move in table.moment.scene.moves if len(move.cards) == 2]
            if pairs:
                break
            await make_a_sound_move(table, terminal)
        first, second = spots_of(pairs[0])
        open_before = sum(table.picking.can_pick(Spot(first.zone, at)) for at in range(first.at))
        told = len(table.told)
        await terminal.press(*["right"] * open_before, "space", "right", "space")
        assert table.picking.picked == [first, second] and len(table.told) == told
        await terminal.press("enter")
        await terminal.until(lambda: len(table.told) > told)
        assert table.told[told].startswith("Player plays") and "," in table.told[told]


@in_a_loop
async def test_a_hint_is_played_with_enter():
    async with seated(load("gostop")) as (table, terminal):
        await my_turn(table, terminal)
        told = len(table.told)
        await terminal.press("h")
        await terminal.until(lambda: "Hint: Play" in terminal.text)
        code = table.picking.code(table.picking.picked[0])
        await terminal.press("enter")
        await terminal.until(lambda: len(table.told) > told)
        assert next(c.name for c in load("gostop").cards if c.code == code) in table.told[told]


@in_a_loop
async def test_a_look_is_shown_then_hidden_and_the_log_does_not_keep_it():
    game = load("kaboom")
    async with seated(game, look_seconds=600) as (table, terminal):
        await terminal.until(lambda: table.stage == "looking")
        seen = [game.cards[card] for card in table.moment.state.cards.hand(0)[:2]]
        assert all(card.glyph in terminal.text for card in seen)
        await terminal.press("enter")
        await my_turn(table, terminal)
        assert not any(card.glyph in terminal.text for card in seen)
        assert not any(card.name in line for card in seen for line in table.told)


@in_a_loop
async def test_behaviour_bots_give_their_reasons():
    async with seated(load("richman"), "house:tempo=2+combo=1") as (table, terminal):
        while await my_turn(table, terminal) and "Why" not in terminal.text:
            await make_a_sound_move(table, terminal)
        await terminal.press("w")
        assert "tempo" in terminal.app.screen.text and "combo" in terminal.app.screen.text


@in_a_loop
async def test_a_bots_prints_and_traceback_are_kept_off_the_table_and_can_be_read(tmp_path, capfd):
    bot = tmp_path / "broken.py"
    bot.write_text("def act(turn):\n    print('[bold]\\x1b[2Jthinking')\n    return 1 / 0\n")
    async with seated(load("kadi", 2), str(bot)) as (table, terminal):
        while await my_turn(table, terminal):
            if any("forfeits" in line for line in table.told):
                assert "broken-1 (forfeited)" in terminal.text
            await make_a_sound_move(table, terminal)
        assert any("broken-1 forfeits" in line for line in table.told)
        assert "You win!" in terminal.text and "forfeited" in terminal.text
        await terminal.pilot.press("o")
        page = terminal.app.screen.text
        assert "[bold]\ufffd[2Jthinking" in page and "return 1 / 0" in page
    assert "thinking" not in "".join(capfd.readouterr())


@in_a_loop
async def test_a_small_terminal_is_told_the_size_needed_and_play_resumes_when_it_grows():
    async with seated(load("kadi")) as (table, terminal):
        await my_turn(table, terminal)
        before = terminal.text
        await terminal.pilot.resize_terminal(50, 12)
        assert "80×24" in terminal.text
        await terminal.press("enter")
        await terminal.pilot.resize_terminal(80, 24)
        assert terminal.text == before


@in_a_loop
async def test_a_turn_that_comes_before_there_is_room_starts_on_a_card():
    async with seated(load("kadi"), size=(40, 10)) as (table, terminal):
        await my_turn(table, terminal)
        await terminal.pilot.resize_terminal(80, 24)
        told = len(table.told)
        await terminal.press("enter")
        await terminal.until(lambda: len(table.told) > told or "Finish" in terminal.text)
        assert "Player draws" not in "".join(table.told[told : told + 1])


@in_a_loop
async def test_a_look_in_the_middle_of_a_round_is_shown_too():
    game = load("kaboom", 2)
    async with seated(game, look_seconds=600) as (table, terminal):
        while not any("Player looks at" in line for line in table.told):
            if table.stage == "choosing":
                await make_a_sound_move(table, terminal)
            else:
                await terminal.pilot.press("enter")
            await terminal.until(
                lambda: table.stage != "watching" or isinstance(terminal.app.screen, Page)
            )
        faces = [code for zone in table.picking.scene.zones[3:] for code in zone.cards]
        assert table.stage == "looking" and set(faces) - {"?", ""}
        assert table.told[-1].endswith("sees a card.")

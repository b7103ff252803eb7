"""An organiser's game, and one of OpenSpiel's, in the terminal."""

import subprocess

import pytest

import cardarena
from tests.own_games import AUCTION, KUHN, edited
from tests.terminal.screens import in_a_loop
from tests.terminal.test_table import my_turn, seated


@in_a_loop
async def test_an_amount_is_typed_corrected_and_held_to_its_range(own_game):
    async with seated(own_game(AUCTION, "auction")(), "house:random") as (table, terminal):
        assert await my_turn(table, terminal)
        assert "a Bid any amount from 1 to 100000" in terminal.text
        await terminal.press("a", "0", "enter")
        assert "not in the range" in terminal.text
        await terminal.press("backspace", *"4289", "backspace")
        assert "100000: 428_" in terminal.text
        await terminal.press("enter")
        assert not await my_turn(table, terminal)
        assert any(line.endswith("plays bid:428.") for line in table.told)


@pytest.mark.parametrize(
    ("name", "shown", "key"), [("hearts", "Hand▶", "enter"), ("go_fish", "Your move", "1")]
)
@in_a_loop
async def test_a_game_of_cards_or_text_is_played_to_its_end_on_a_small_screen(name, shown, key):
    async with seated(cardarena.load(f"openspiel:{name}"), "house:random") as (table, terminal):
        assert await my_turn(table, terminal)
        assert shown in terminal.text
        while await my_turn(table, terminal):
            assert table.fits
            await terminal.press(key)


def by_prompt(laptop, game, typed):
    command = [laptop.command, "play", game, "--seed", "1"]
    return subprocess.run(command, cwd=laptop.folder, input=typed, capture_output=True, text=True)


def test_an_amount_is_typed_at_the_prompt(laptop):
    done = by_prompt(laptop, laptop.write("auction.py", AUCTION), "bid 0\nBid 428\nn\n")
    assert done.returncode == 0, done.stderr
    assert "Bid takes an amount from 1 to 100000 now, not 0." in done.stdout
    assert "plays bid:428." in done.stdout


def test_a_failure_of_the_game_is_told_in_a_line_with_its_place(laptop):
    game = laptop.write("kuhn.py", edited(KUHN, "= 1 - self.seat", "= 1 // 0"))
    done = by_prompt(laptop, game, "1\n")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "ZeroDivisionError" in done.stderr and "kuhn.py, line" in done.stderr

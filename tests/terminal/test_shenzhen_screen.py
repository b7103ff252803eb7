import asyncio
from itertools import islice

from textual import events

from cardarena.games.shenzhen import Shenzhen, read_deal
from cardarena.games.shenzhen.board import DRAGONS
from cardarena.games.shenzhen.house import solve
from cardarena.terminal.shenzhen.layout import corner
from cardarena.terminal.shenzhen.patience import FOUNDATIONS, Run, deals
from cardarena.terminal.shenzhen.screen import Solitaire
from harness.support import ROOT
from tests.terminal.screens import in_a_loop, terminal_with

CELL = 8
LOST = 744


def middle_of(place):
    x, y = corner(place)
    return x + 4, y + 1


def run_and_target(name):
    kind, *numbers = name.replace("cell", "cell:").replace("-", ":").split(":")
    match kind, *numbers:
        case "move", source, target, size:
            return Run(int(source), int(size)), int(target)
        case "park", source:
            return Run(int(source), 1), CELL
        case "unpark", cell, target:
            return Run(CELL + int(cell), 1), int(target)
        case "build", "cell", cell:
            return Run(CELL + int(cell), 1), FOUNDATIONS.start
    return Run(int(numbers[0]), 1), FOUNDATIONS.start


def at_rest(screen):
    return lambda: not screen.motion.busy


@in_a_loop
async def test_a_deal_is_won_with_the_mouse_and_the_cards_tumble_off():
    screen = Solitaire(deals(5, winnable=True))
    game = screen.patience.state.game
    async with terminal_with(screen) as terminal:
        for name in solve(screen.patience.state).moves:
            await terminal.press("escape")  # Ends the last move's flights.
            assert screen.motion.piles == screen.patience.piles()
            lit = [key for key in "rgb" if f"▶{key}" in terminal.text]
            legal = screen.patience.state.legal()
            assert lit == [key for suit, key in enumerate("rgb") if DRAGONS + suit in legal]
            if name.startswith("dragons"):
                await terminal.click("rgb"[game.action_ids[name] - DRAGONS])
            else:
                run, target = run_and_target(name)
                await terminal.drag(terminal.where(run), middle_of(target))
            assert screen.patience.state.history.endswith(name)
        assert screen.patience.state.won and "You win" in terminal.text
        await terminal.until(lambda: len(screen.motion.loose) > 3)
        await terminal.until(at_rest(screen))
        assert not any(screen.motion.piles)
        await terminal.click("n")
        assert screen.patience.state.moves == 0 and "You win" not in terminal.text


@in_a_loop
async def test_a_refused_drag_is_explained_and_snaps_back_and_then_nothing_is_drawn():
    screen = Solitaire(deals(5, winnable=False))
    async with terminal_with(screen) as terminal:
        await terminal.until(at_rest(screen))
        before = terminal.text.splitlines()
        run = Run(0, 1)
        wrong = next(place for place in range(1, 8) if place not in screen.patience.targets(run))
        await terminal.mouse(events.MouseDown, terminal.where(run))
        await terminal.mouse(events.MouseMove, (40, 16))
        assert "╭" in terminal.text.splitlines()[16]
        await terminal.mouse(events.MouseUp, middle_of(wrong))
        assert screen.motion.loose and "cannot go on" in terminal.text
        await terminal.until(at_rest(screen))
        assert terminal.text.splitlines()[:20] == before[:20]
        assert screen.patience.state.moves == 0
        still = screen.picture
        await asyncio.sleep(0.15)
        assert screen.picture is still


@in_a_loop
async def test_keys_and_clicks_move_cards_and_undo_takes_them_back():
    screen = Solitaire(deals(5, winnable=False))
    async with terminal_with(screen, (120, 40)) as terminal:
        start = screen.patience.piles()
        await terminal.press("1", "a", "right", "right", "space", "s", "escape")
        await terminal.click(Run(2, 1))
        await terminal.click(Run(CELL + 2, 0))
        assert screen.patience.state.history == "park:0 park:1 park:2"
        await terminal.press("4", "a")
        assert "No cell is free" in terminal.text
        await terminal.press("u", "u", "u")
        assert screen.motion.piles == start
        await terminal.press("u")
        assert "nothing to undo" in terminal.text


@in_a_loop
async def test_a_hint_names_the_next_move_of_a_win():
    state = Shenzhen().start(read_deal(ROOT / "examples/deals/sorted.txt"))
    async with terminal_with(Solitaire(iter([("sorted", state)]))) as terminal:
        await terminal.click("h")
        await terminal.until(lambda: "Hint: " in terminal.text)
        assert "No win" not in terminal.text


def test_winnable_deals_skip_one_that_cannot_be_won():
    assert solve(Shenzhen().new(LOST)).solvable is False
    names = [name for name, _ in islice(deals(LOST, winnable=True), 1)]
    assert names == [f"Deal {LOST + 1}"]

"""cardarena as pip installs it from git, far from the checkout, with an organiser's own games."""

import os
import re
import shutil
import sys
import sysconfig
from textwrap import dedent
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from cardarena.games import find_game
from harness.local_arena import LocalArena
from harness.programs import program, run
from harness.stack import only_ladders
from harness.support import ROOT, wait_until
from harness.user import TWO_LINE_BOT, User
from tests.own_games import KUHN, edited
from tests.web.browser import PHONE, fits_its_window
from tests.web.clicking import at_once, next_turn, press, sit
from tests.web.playing import Person

LADDERS = """
    [ladders.auction]
    withhold_house_code = true
    house_bots = ["steady", "random"]
    [ladders.course]
    game = "ours/kuhn.py"
    house_bots = ["random"]
    [ladders.faulty]
    game = "ours/faulty.py"
    house_bots = ["random", "last"]
"""
SPIELS = [
    "hearts",
    "gin_rummy",
    "euchre",
    "oh_hell",
    "dou_dizhu",
    "skat",
    "leduc_poker",
    "kuhn_poker",
]
BIDDER = """
    import auction

    try:
        import auction.house
    except PermissionError:
        def act(turn):
            wanted = auction.worth(turn.view.lot, turn.view.card) * 2 // 3 + 1
            return f"bid:{min(wanted, turn.amounts['bid'][-1])}"
"""

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """An arena, and a user who is signed up to it."""
    tmp_path = tmp_path_factory.mktemp("installed")
    git = program("git")
    source, home = tmp_path / "source", tmp_path / "environment"
    for name in run(
        git, "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).splitlines():
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "-m", "All"]):
        run(git, *author, *step, cwd=source)
    # Borrowing our dependencies saves a minute. A plain path does not bring the editable install.
    run(sys.executable, "-m", "venv", "--without-pip", home)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [home / "bin/python", "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    run(
        *pip,
        "--ignore-installed",
        f"git+file://{source}",
        source / "examples" / "auction",
        env=os.environ | {"CARDARENA_COMPILE": "0"},
    )
    shutil.rmtree(source)
    where = "import cardarena, cardarena_services as s; print(cardarena.__file__, s.__file__)"
    assert run(home / "bin/python", "-c", where, cwd=tmp_path).count(str(packages)) == 2

    user = User("", tmp_path / "empty", command=home / "bin/cardarena")
    user.environment["CARDARENA_BOT_READ_PATHS"] = sysconfig.get_path("purelib")
    user.environment["CARDARENA_GAMES"] = ":".join(f"openspiel:{name}" for name in SPIELS)
    user.write("ours/kuhn.py", KUHN)
    bots = "    seats, bots = 2, {'last': lambda turn: turn.legal[-1]}"
    faulty = edited(KUHN, "= 1 - self.seat", "= 1 - self.seat // (action != 'fold')")
    user.write("ours/faulty.py", edited(faulty, "    seats = 2", bots))
    quiet = "".join(f"[ladders.{name}]\nenabled = false\n" for name in SPIELS[1:])
    ladders = user.write("ladders.toml", only_ladders("kadi") + dedent(LADDERS) + quiet)
    with LocalArena(user, "--ladders", ladders) as arena:
        user.environment["CARDARENA_SERVER"] = arena.server
        del user.environment["CARDARENA_GAMES"]
        yield arena, user.sign_up()


def rating(arena, ladder, bot):
    wait_until(lambda: arena.rows(ladder).get(bot, {}).get("rating") is not None, f"{bot}'s rating")
    return arena.rows(ladder)[bot]


def test_an_installed_copy_runs_an_arena_from_an_empty_folder(installed):
    arena, user = installed
    user.ok("submit", "kadi", user.write("bot.py", TWO_LINE_BOT), "--name", "first")
    pages = ("/", "/ladders/kadi", "/healthz", "/play", "/rules/auction", "/rules/openspiel:skat")
    for page in pages:
        assert arena.get(page).status_code == 200, page


def test_a_packages_game_rates_a_hosted_bot_that_imports_it_but_not_its_house_bots(installed):
    arena, user = installed
    user.ok("submit", "auction", user.write("bidder.py", BIDDER), "--name", "bidder")
    assert rating(arena, "auction", "bidder")["tables"] > 0
    assert arena.get("/api/v1/ladders/auction").json()["ladder"]["unit"] == "coins"


def test_a_files_game_takes_a_bot_that_imports_it_and_one_whose_author_lacks_it(installed):
    arena, user = installed
    bot = "def act(turn):\n    return turn.legal[turn.view.card != 'KS']\n"
    user.ok("connect", "course", user.write("far.py", bot), "--name", "far", "--tables", 20)
    user.ok("submit", "course", user.write("near.py", f"import kuhn\n{bot}"), "--name", "near")
    user.ok("submit", "hearts", user.write("any.py", TWO_LINE_BOT), "--name", "any")
    assert rating(arena, "course", "far")["fault_rate"] == 0
    assert rating(arena, "hearts", "any")["fault_rate"] == 0
    user.ok("admin", "backup", "arena.backup")
    assert "Loaded" in user.ok("admin", "--data", "restored", "restore", "arena.backup")


def test_a_person_plays_the_packages_game_and_types_a_bid(installed, browse):
    page = sit(at_once(browse(installed[0].url, viewport=PHONE)), "auction")
    assert next_turn(page)
    assert page.locator('.near .spot[data-zone="card-0"]').count() == 1
    amount = page.get_by_role("spinbutton", name="Bid: an amount from 0 to 40")
    for typed in ("41", "17"):
        amount.fill(typed)
        assert fits_its_window(page)
        amount.press("Enter")
    expect(page.locator("#log")).to_contain_text("plays bid:17.")
    while next_turn(page):
        press(page.get_by_role("button", name="Bid 0"))
    expect(page.locator("#sheet .scores li")).to_have_count(2)


def test_openspiels_games_can_be_read_on_the_replay_page(installed, browse):
    arena = installed[0]
    page = browse(arena.url)
    for name in SPIELS:
        game, person = f"openspiel:{name}", Person(arena.url)
        seats = find_game(game).ladder_seats
        replay = person.sit(game, ["house:random"] * (seats - 1)).play_out()["replay_url"]
        own = person.frames[-1]["scene"]["texts"][0]["value"]
        page.goto(f"{replay}?seat=0&step=1")
        expect(page.locator(".text")).to_contain_text(re.compile("What (seat 0|North) knows"))
        page.keyboard.press("End")
        expect(page.locator(".text pre")).to_have_text(own)


def test_a_visitors_text_never_names_a_file(installed):
    arena, user = installed
    user.write("trap.py", "open('ran', 'w').close()\n" + KUHN)
    for name in ("trap.py", "./trap.py", str(user.folder / "trap.py"), "trap", "openspiel:chess"):
        assert Person(arena.url).order(name, ["house:random"]).status_code == 422
        for route in ("/api/v1/games", "/play", "/rules", "/api/v1/ladders"):
            assert arena.get(f"{route}/{quote(name, '')}").status_code == 404
    assert not (user.folder / "ran").exists()


def test_a_failing_game_pauses_its_ladder_and_tells_only_the_operator_why(installed):
    arena, user = installed
    wait_until(lambda: "the faulty ladder is paused" in arena.output, "the ladder to pause")
    assert "self.seat // (action != 'fold')" in user.ok("admin", "failures", "faulty")
    assert rating(arena, "faulty", "house:random")["fault_rate"] == 0
    person = Person(arena.url).sit("faulty", ["house:last"], seat=0)
    person.move("bet")
    failed = person.post("advance")
    assert failed.status_code == 410 and "Zero" not in failed.text

"""What local reports say of winnings, and how they write an interval."""

import json
import re
from random import Random

import pytest

import cardarena
from cardarena.cli.progress import ConnectionProgress
from cardarena.match.table import is_zero_sum, ranked_scores
from cardarena.ranking.scale import with_interval
from cardarena.v1.arena_pb2 import Standing
from tests.own_games import KUHN, KUHN_BETS, KUHN_FOLDS

SHORT = {"options": {"hands": 10}, "seed": 1, "jobs": 1}
FOLDS = "def act(turn): return 'fold' if turn.view.to_call else 'check'"
RAISES = "def act(turn): return turn.legal[-1]"
LEAVES_AHEAD = """
def act(turn):
    return "nonsense" if turn.view.hand_number > 7 else turn.legal[-1]
"""


def test_match_duel_and_tournament_all_give_a_bots_own_winnings(laptop):
    bots = [laptop.write("raises.py", RAISES), laptop.write("folds.py", FOLDS)]
    bots = [laptop.folder / bot for bot in bots]
    match = cardarena.run_match("holdem", bots, tables=200, **SHORT)
    duel = cardarena.run_duel("holdem", *bots, max_tables=200, **SHORT)
    tournament = cardarena.run_tournament("holdem", bots, tables=200, **SHORT)
    # It takes both blinds in turn: 75 bb/100, and the luck correction's noise.
    assert match.bots[0].raw == 75
    figures = match.bots[0].rating, match.bots[0].winnings, duel.lead, tournament.head_to_head[0][1]
    assert figures == pytest.approx([75] * 4, abs=25)
    assert tournament.head_to_head[0][1] == pytest.approx(tournament.bots[0].winnings)
    assert "winnings (bb/100)" in repr(match) and "Its winnings: +" in repr(duel)


def test_only_two_seats_whose_scores_cancel_are_zero_sum():
    assert is_zero_sum(cardarena.load("holdem"))
    others = [("holdem", 3, {}), ("kadi", 2, {}), ("gostop", 2, {"rules": "standard"})]
    assert not any(is_zero_sum(cardarena.load(name, seats, **own)) for name, seats, own in others)


def test_a_game_of_ones_own_need_not_say_that_it_is_zero_sum(laptop):
    files = zip(("kuhn.py", "bets.py", "folds.py"), (KUHN, KUHN_BETS, KUHN_FOLDS), strict=True)
    command = "duel", *(laptop.write(*file) for file in files), "--jobs", 1, "--json"
    found = json.loads(laptop.ok(*command, "--gain", 1.5))
    assert (found["lead"], found["zero_sum"], found["verdict"]) == (1, True, "better")
    assert json.loads(laptop.ok(*command, "--gain", 2.5))["verdict"] == "not better"


@pytest.mark.parametrize(
    "name", [n for n in cardarena.game_names() if cardarena.load(n).forfeit_score is not None]
)
def test_a_games_scores_lie_in_the_range_that_it_declares(name):
    game, rng = cardarena.load(name), Random(0)
    for seed in range(3):
        state = game.new(seed)
        while not state.over:
            state.apply(rng.choice(state.legal()))
        assert (
            game.score_range[0] <= min(state.scores()) <= max(state.scores()) <= game.score_range[1]
        )


def test_connect_names_a_capped_rating_and_puts_the_winnings_beside_it(capsys):
    figures = {"rating": -18, "low": -75, "high": 44, "winnings": -113.2, "capped_at": 75}
    ConnectionProgress("bot").progressed(12, Standing(unit="bb/100", **figures))
    said = "12 tables played · winnings -113 bb/100 · capped rating -18 (-75 to 44) bb/100"
    assert capsys.readouterr().out.strip() == said


def test_a_bot_that_forfeits_while_ahead_loses_just_what_its_rival_wins(laptop):
    bots = [laptop.write("leaves.py", LEAVES_AHEAD), laptop.write("folds.py", FOLDS)]
    report = cardarena.run_match("holdem", [laptop.folder / b for b in bots], tables=8, **SHORT)
    leaver, rival = report.bots
    assert leaver.faults == 8 and leaver.mean_score > 0
    assert (leaver.raw, rival.raw) == (-75, 75)
    assert leaver.winnings == -rival.winnings <= -75
    holdem = cardarena.load("holdem")
    assert ranked_scores(holdem, [1000, -1000], {0}, zero_sum=True) == [-75, 75]
    assert ranked_scores(holdem, [1000, -1000], {1}, zero_sum=True) == [500, -500]
    assert ranked_scores(holdem, [1000, -1000], {0, 1}, zero_sum=True) == [0, 0]


def test_no_interval_of_a_small_tournament_passes_what_is_possible():
    bots = ["house:steady", "house:caller", "house:random"]
    report = cardarena.run_tournament("holdem", bots, tables=6, **SHORT)
    for bot in report.bots:
        assert -75 <= bot.low <= bot.rating <= bot.high <= 75 and bot.low < bot.high
        assert -20_000 <= bot.winnings_low < bot.winnings < bot.winnings_high <= 20_000
        assert 1 <= bot.place_low <= bot.mean_place <= bot.place_high <= 2
        assert 0 <= bot.win_low <= bot.win_rate <= bot.win_high <= 1
        assert bot.win_high - bot.win_low > 0.5
    assert max(abs(bot.winnings) for bot in report.bots) > 75
    assert re.search(r"capped rating +winnings \(bb/100\)", repr(report))
    chips = cardarena.run_match("gostop", bots[::2] + bots[2:], tables=3, rank_by="score", seed=1)
    assert all(0 <= bot.low < bot.high <= 90 for bot in chips.bots)


@pytest.mark.parametrize("tables", [4, 8])
def test_a_pairs_rating_from_a_few_deals_is_no_surer_than_its_winnings(tables):
    report = cardarena.run_match("holdem", ["house:steady", "house:caller"], tables=tables, **SHORT)
    for bot in report.bots:
        assert bot.high - bot.low >= 0.99 * (bot.winnings_high - bot.winnings_low) > 0


def test_equal_bots_are_level_with_no_interval_of_nothing():
    bots = ["house:caller"] * 2
    match = repr(cardarena.run_match("holdem", bots, tables=8, **SHORT))
    duel = repr(cardarena.run_duel("holdem", *bots, max_tables=8, **SHORT))
    assert re.search(r"house:caller +0 +1\.\d\d ", match)
    assert not re.search(r"± 0(\.0+)?[ %]", match) and "0 to" not in duel
    assert "the same at every deal" in match and "the same at every deal" in duel


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        ((1512.3, 1504.7, 1519.9), "1512 ± 8"),
        ((31.26, 30.02, 32.5), "31.3 ± 1.2"),
        ((-0.001, -0.202, 0.2), "0.00 ± 0.20"),
        ((72.4, 45.2, 73.9), "72 (45 to 74)"),
        ((1500, 1500, 1500), "1500"),
        ((1e-9, -1e-7, 1e-7), "0"),
    ],
)
def test_a_figure_gets_the_decimals_and_the_interval_that_it_needs(figure, text):
    assert with_interval(*figure) == text

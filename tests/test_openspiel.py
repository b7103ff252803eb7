"""OpenSpiel's games, with OpenSpiel itself as the oracle."""

import json
from collections import Counter
from random import Random

import pyspiel
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms.expected_game_score import policy_value
from scipy.stats import chisquare

import cardarena
from cardarena import BadInput
from cardarena.games import find_game
from cardarena.kit.conformance import check_game
from tests.own_games import KUHN

GAMES = [
    "hearts",
    "gin_rummy",
    "euchre",
    "oh_hell",
    "dou_dizhu",
    "skat",
    "leduc_poker",
    "kuhn_poker",
    "python_kuhn_poker",
    "python_block_dominoes",
]
# Kuhn's equilibrium with alpha = 1/3: the chance of a bet or a call, by card and by betting so far.
BETS = {"0": 1 / 3, "1": 0, "2": 1, "0pb": 0, "1pb": 2 / 3, "2pb": 1}
BETS |= {"0p": 1 / 3, "1p": 0, "2p": 1, "0b": 0, "1b": 1 / 3, "2b": 1}
BOT = f"""
def act(turn):
    view = turn.view
    if "text" in view:
        situation = view.text
    else:
        situation = str("JQK".index(view.card[0])) + "".join("pb"[a == "bet"] for a in view.history)
    bets = turn.rng.random() < CHANCE
    return next(a for a in turn.legal if (a in ("1", "bet", "call")) == bets)

BETS = {BETS}
"""


@pytest.mark.parametrize("name", GAMES)
def test_a_game_conforms_and_a_seat_is_sent_its_own_string(name):
    kind = find_game(f"openspiel:{name}")
    assert "leaks" in check_game(kind, tables=1)[0]
    game, rng = kind(), Random(1)
    state = game.new(1)
    while not state.over:
        inner, seat = state.inner, state.seat
        remembers = inner.get_game().get_type().provides_information_state_string
        own = inner.information_state_string(seat) if remembers else inner.observation_string(seat)
        labels = {str(a): inner.action_to_string(seat, a).strip() for a in inner.legal_actions()}
        view = state.view(seat)
        view.pop("history", None)
        assert view == {"seat": seat, "text": own, "labels": labels}
        state.apply(rng.choice(state.legal()))
    assert [score / game.score_scale for score in state.scores()] == pytest.approx(
        state.inner.returns()
    )


def test_a_game_written_in_python_plays_in_a_fresh_process(laptop):
    report = laptop.match("openspiel:python_tic_tac_toe", *["house:random"] * 2, tables=4)
    assert [bot["faults"] for bot in report["bots"]] == [0, 0]


def test_hangman_keeps_its_word():
    state = cardarena.load("openspiel:python_hangman").new(1)
    assert state.view(0).text == state.inner.observation_string(0)
    assert state.inner.word not in state.view(0).text


def test_chance_follows_the_secret_and_openspiels_odds():
    game = cardarena.load("openspiel:2048")
    assert game.new(7).inner.history() == game.new(7).inner.history()
    odds = dict(game.inner.new_initial_state().chance_outcomes())
    assert max(odds.values()) > 8 * min(odds.values())
    drawn = Counter(game.new(seed).inner.history()[0] for seed in range(8000))
    assert (
        chisquare([drawn[each] for each in odds], [8000 * p for p in odds.values()]).pvalue > 0.001
    )


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("tarok", "samples its own chance"),
        ("goofspiel", "move at the same time"),
        ("mfg_garnet", "mean-field"),
        ("misere", "needs parameters"),
        ("whist", "no game called 'whist'"),
        ("hearts(colour=red)", "OpenSpiel refuses it: Unknown parameter 'colour'"),
    ],
)
def test_the_rest_are_refused_by_name_and_reason(name, reason, capfd):
    with pytest.raises(BadInput, match=f"openspiel:{name[:6]}.*{reason}"):
        cardarena.load(f"openspiel:{name}")
    assert capfd.readouterr().err == ""


def test_parameters_are_part_of_the_name_and_players_are_seats():
    assert cardarena.load("OpenSpiel:Oh_Hell", seats=5).inner.num_players() == 5
    game = cardarena.load("openspiel:oh_hell(num_tricks_fixed=2,players=4)")
    assert (game.seat_range, game.declared_options) == (range(4, 5), ())
    assert "Num Total Tricks: 2" in game.new(1).view(0).text


def test_a_match_reports_points_and_its_replay_opens_with_no_flag(laptop):
    report = laptop.match("openspiel:skat", *["house:random"] * 3, "--replays", "saved", tables=3)
    saved = sorted((laptop.folder / "saved").iterdir())
    scores = [score for file in saved for score in json.loads(file.read_text())["scores"]]
    assert max(map(abs, scores)) > 1 >= max(abs(bot["rating"]) for bot in report["bots"]) > 0
    assert "Phase: playing" in laptop.ok("replay", saved[0], "--at", 9)


def exact_winnings(rival_bets):
    game = pyspiel.load_game("kuhn_poker")
    ours, theirs = policy.TabularPolicy(game), policy.TabularPolicy(game)
    for situation, chance in BETS.items():
        ours.policy_for_key(situation)[:] = 1 - chance, chance
        theirs.policy_for_key(situation)[:] = 1 - rival_bets, rival_bets
    first = policy_value(game.new_initial_state(), [ours, theirs])[0]
    return (first + policy_value(game.new_initial_state(), [theirs, ours])[1]) / 2


@pytest.mark.parametrize("game", ["kuhn.py", "openspiel:kuhn_poker"])
@pytest.mark.parametrize(("rival", "rival_bets"), [("house:random", 0.5), ("always.py", 1)])
def test_an_equilibriums_winnings_are_those_that_openspiel_computes(
    laptop, game, rival, rival_bets
):
    laptop.write("kuhn.py", KUHN)
    laptop.write("always.py", BOT.replace("CHANCE", "1"))
    bot = laptop.write("equilibrium.py", BOT.replace("CHANCE", "BETS[situation]"))
    measured = laptop.match(game, bot, rival, tables=6000)["bots"][0]
    assert 0 < measured["low"] < exact_winnings(rival_bets) < measured["high"]

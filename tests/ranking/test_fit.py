"""The fit, on results whose truth is known."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardarena
from benchmarks.ratings import fitted, gap_to_choix, share_covered
from benchmarks.simulated_field import SimulatedField, totals_of
from cardarena.match.table import final_places
from cardarena.ranking.evidence import Placing
from cardarena_services.features.ratings.refit import rate

WIN, LOSS = [1, 2], [2, 1]


def duel(first, second, wins, losses, luck=lambda table: table):
    results = [WIN] * wins + [LOSS] * losses
    return [first, second], [Placing(luck(at), places) for at, places in enumerate(results)]


def rows_for(*matches, listed=range(9)):
    return {row["version_id"]: row for row in rate(totals_of(list(matches)), 0, listed)}


def test_three_wins_in_four_is_191_elo_with_the_binomial_interval():
    rows = rows_for(duel(1, 0, 3000, 1000))
    assert (rows[0]["rating"], rows[0]["deviation"]) == (1500, 0)
    assert rows[1]["rating"] == pytest.approx(1500 + 190.85, abs=0.1)
    assert rows[1]["deviation"] == pytest.approx(173.72 / (4000 * 0.75 * 0.25) ** 0.5, rel=0.01)


def test_ratings_agree_with_choix_and_ignore_the_order_of_results():
    matches = list(SimulatedField(3, seed=1).random_matches(2000))
    assert gap_to_choix(matches) < 0.01
    for name in ("rating", "deviation"):
        shuffled = Random(0).sample(matches, len(matches))
        assert fitted(shuffled, name) == pytest.approx(fitted(matches, name), abs=1e-6)


@pytest.mark.parametrize("seats", [2, 4])
def test_intervals_hold_the_truth_about_95_times_in_100(seats):
    fields = [SimulatedField(seats, seed) for seed in range(40)]
    shares = [share_covered(field, list(field.random_matches(2400))) for field in fields]
    assert 0.91 < np.mean(shares) < 0.985


def test_tables_that_share_their_luck_count_as_one():
    apart = rows_for(duel(1, 0, 200, 200))[1]["deviation"]
    in_fours = rows_for(duel(1, 0, 200, 200, luck=lambda table: table // 4))[1]["deviation"]
    assert in_fours == pytest.approx(2 * apart, rel=0.02)


def test_the_forfeits_of_one_disconnect_widen_the_interval():
    sound = duel(1, 0, 200, 200)
    beaten = rows_for(sound, duel(1, 0, 0, 200))[1]
    vanished = rows_for(sound, duel(1, 0, 0, 200, luck=lambda table: None))[1]
    assert vanished["rating"] == pytest.approx(beaten["rating"])
    assert vanished["deviation"] > 5 * beaten["deviation"]


def test_a_bot_that_never_lost_is_finite_and_unsure():
    row = rows_for(duel(1, 0, 500, 0))[1]
    assert 2200 < row["rating"] < 3000
    assert 100 < row["deviation"] < 600


def test_few_tables_or_no_chain_to_the_anchor_is_provisional():
    rows = rows_for(duel(1, 0, 60, 60), duel(2, 1, 60, 60), duel(3, 0, 5, 5), duel(4, 5, 900, 900))
    assert [rows[version]["provisional"] for version in range(6)] == [False] * 3 + [True] * 3
    assert rows[4]["deviation"] > 300


def test_a_row_gives_its_plausible_ranks_and_its_chance_against_the_next():
    rows = rows_for(
        duel(1, 0, 900, 100), duel(2, 0, 505, 495), duel(3, 0, 950, 50), listed={0, 1, 2}
    )
    ranks = {version: (row["best_rank"], row["worst_rank"]) for version, row in rows.items()}
    assert ranks == {1: (1, 1), 2: (2, 3), 0: (2, 3), 3: (None, None)}
    assert rows[1]["beats_next"] > 0.999
    assert rows[2]["beats_next"] == pytest.approx(0.624, abs=0.005)
    assert rows[0]["beats_next"] is None


@given(
    st.lists(st.integers(0, 3), min_size=4, max_size=4),
    st.sets(st.integers(1, 3)),
    st.sampled_from(["kaboom", "richman"]),
)
def test_leaving_a_table_never_helps_against_anyone(scores, others_gone, name):
    game = cardarena.load(name)
    stayed = final_places(game, scores, others_gone)
    left = final_places(game, scores, others_gone | {0})
    for rival in (1, 2, 3):
        assert np.sign(left[rival] - left[0]) <= np.sign(stayed[rival] - stayed[0])


def test_one_rough_rating_makes_only_that_bot_urgent():
    settled = [duel(1, 0, 2000, 2000), duel(2, 0, 2000, 2000), duel(1, 2, 2000, 2000)]
    before, after = rows_for(*settled), rows_for(*settled, duel(3, 0, 3, 3))
    assert after[3]["gain"] > 1000 * after[1]["gain"]
    assert after[1]["gain"] < 2 * before[1]["gain"]

"""What one rival can do for a rating, and which pairs are reported."""

from itertools import combinations

import numpy as np
import pytest

from cardarena.ranking.evidence import Placing, lineup_sums, match_evidence
from cardarena.ranking.field import Field, Totals
from cardarena.ranking.final import Final
from cardarena.ranking.fit import WIDEST_SWAY_ELO, WIDEST_SWAY_OF_LUCK, fit_ratings
from cardarena.ranking.pairs import odd_pairs

FED, FEEDER, TWIN = 1, 2, 3
DEVIATION = 100


def round_robin(size, seats, gift, *, tables=10**6, seed=0, takers=(FED,), strengths=()):
    """By score, among equals but for `strengths`. The feeder pays each taker that is there."""
    rng, sums = np.random.default_rng(seed), {}
    for lineup in combinations(range(size), seats):
        means = np.array([dict(strengths).get(each, 0.0) for each in lineup])
        for taker in set(takers) & set(lineup) if FEEDER in lineup else ():
            means += gift * (np.equal(lineup, taker) * 1 - np.equal(lineup, FEEDER))
        luck = (
            rng.normal(size=(100, seats)) * DEVIATION * (seats / (seats - 1) / tables * 100) ** 0.5
        )
        totals = (means + luck - (means + luck).mean(axis=1, keepdims=True)) * tables / 100
        sums[lineup] = lineup_sums(totals, np.full(100, tables // 100))
    return Totals(sums), Field({at: at for at in range(size)}, by_score=True)


@pytest.mark.parametrize(("size", "seats"), [(4, 2), (8, 2), (4, 3), (7, 6), (8, 6), (12, 4)])
@pytest.mark.parametrize("gift", [100, 20_000])
def test_a_gift_of_any_size_is_worth_the_limit_over_the_number_of_rivals(size, seats, gift):
    ratings = fit_ratings(*round_robin(size, seats, gift)).ratings
    limit = WIDEST_SWAY_OF_LUCK * DEVIATION / (size - 2)
    assert 0 < ratings[FED] - ratings[TWIN] < limit


def test_a_gift_that_others_can_intercept_is_limited_in_the_smallest_field():
    totals, field = round_robin(7, 6, 5000)
    alone = (totals.members != 6).all(axis=1)
    totals.sums[alone] = round_robin(7, 6, 11_000)[0].sums[alone]
    ratings = fit_ratings(totals, field).ratings
    assert ratings[FED] - ratings[TWIN] < DEVIATION


def test_a_friend_does_not_lift_a_bot_past_a_better_one():
    ratings = fit_ratings(*round_robin(8, 6, 20_000, strengths={0: 20, 7: -900})).ratings
    assert ratings.argmax() == 0


def test_a_friend_that_has_left_the_ladder_is_limited_too():
    totals, field = round_robin(6, 2, 20_000)
    kept = {at: at for at in field.owners if at != FEEDER}
    few = (totals.members != FEEDER).all(axis=1) & (totals.members == FED).any(axis=1)
    totals.sums[few] /= 1e4
    ratings = fit_ratings(totals, Field(kept, departed={FEEDER: 0}, by_score=True)).ratings
    assert ratings.max() < DEVIATION / 2


def test_games_thrown_to_a_bot_are_worth_the_limit_in_elo_and_cost_it_nothing():
    def met(first, second):
        wins = 1000 if (first, second) == (FED, FEEDER) else 500
        places = [[1, 2]] * wins + [[2, 1]] * (1000 - wins)
        return 1000 * match_evidence([first, second], [Placing(*e) for e in enumerate(places)]).sums

    totals = Totals({pair: met(*pair) for pair in combinations(range(8), 2)})
    ratings = fit_ratings(totals, Field({at: at for at in range(8)})).ratings
    assert 0 < ratings[FED] - ratings[TWIN] <= WIDEST_SWAY_ELO / 6


@pytest.mark.parametrize("seats", [2, 4])
def test_the_pairs_that_stand_out_are_just_those_that_were_planted(seats):
    def reported(gift, seed, **how):
        played = round_robin(8, seats, gift, tables=500, seed=seed, strengths={7: -300}, **how)
        return odd_pairs(*played)

    assert not any(reported(0, seed) for seed in range(10))
    (pair,) = reported(200, 0)
    assert (pair.gainer, pair.other) == (FED, FEEDER)
    assert (pair.gain, pair.others_gain) == pytest.approx((200, -200), rel=0.15)
    assert {(e.gainer, e.other) for e in reported(900, 0, takers=(0, 1))} == {(0, 2), (1, 2)}


@pytest.mark.parametrize("seats", range(2, 7))
@pytest.mark.parametrize("entries", range(2, 9))
def test_a_final_sees_each_entry_with_and_without_each_other(entries, seats):
    final = Final(range(entries), seats, 10**6)
    lineups = {each.lineup for number in range(40) for each in final.round(number, 0, [])}
    seen = {(a, b, b in each) for each in lineups for a in each for b in range(entries) if a != b}
    assert len(seen) == 2 * entries * (entries - 1)

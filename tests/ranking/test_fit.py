"""The fit, on results whose truth is known."""

from collections import Counter
from itertools import combinations
from random import Random

import choix
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cardarena
from cardarena.match.table import final_places, ranked_scores
from cardarena.ranking.evidence import Placing, match_evidence
from cardarena.ranking.field import Field, Totals
from cardarena.ranking.fit import PRIOR_PRECISION, fit_ratings
from cardarena.ranking.scale import ELO_PER_LOGIT, Z_95
from cardarena.ranking.uncertainty import lines_of

WIN, LOSS = [1, 2], [2, 1]


def duel(first, second, wins, losses, luck=lambda table: table):
    results = [WIN] * wins + [LOSS] * losses
    return match_evidence(
        [first, second], [Placing(luck(at), each) for at, each in enumerate(results)]
    )


def lines_for(*matches, listed=range(99), owners=(), anchor=0, **field):
    sums, tables = {}, Counter()
    for each in matches:
        sums[each.lineup] = sums.get(each.lineup, 0) + each.sums
        tables.update({a: pair.games for (a, b), pair in each.pairs.items() if a == b})
    apart = {*field.get("guests", ()), *field.get("departed", ())}
    owners = {
        version: dict(owners).get(version, version) for version in sorted(tables.keys() - apart)
    }
    fit = fit_ratings(Totals(sums), Field(owners, anchor=anchor, **field))
    return {line.version_id: line for line in lines_of(fit, tables, listed)}


def drawn(lineup, strengths, tables, rng, *, by_score=False, counts_for=None):
    """Performances are Gumbel, so the chance that one beats another is exactly Elo's."""
    scores = strengths[list(lineup)] + rng.gumbel(size=(tables, len(lineup)))
    placings = [Placing(at, -each, each if by_score else None) for at, each in enumerate(scores)]
    return match_evidence(lineup, placings, counts_for)


def test_three_wins_in_four_is_191_elo_with_the_binomial_interval():
    lines = lines_for(duel(1, 0, 3000, 1000))
    assert (lines[0].rating, lines[0].deviation) == (1500, 0)
    assert lines[1].rating == pytest.approx(1500 + 190.85, abs=0.1)
    assert lines[1].deviation == pytest.approx(173.72 / (4000 * 0.75 * 0.25) ** 0.5, rel=0.01)


def test_an_even_round_robin_agrees_with_choix_in_any_order():
    rng = Random(0)
    # Near enough to the model that no rival passes the limit.
    results = {(a, b): 50 + 6 * (a - b) + rng.randint(-4, 4) for a, b in combinations(range(6), 2)}
    matches = [duel(*pair, wins, 100 - wins) for pair, wins in results.items()]
    games = [game for (a, b), n in results.items() for game in [(a, b)] * n + [(b, a)] * (100 - n)]
    theirs = ELO_PER_LOGIT * choix.opt_pairwise(6, games, alpha=PRIOR_PRECISION / 2, tol=1e-8)
    for order in (matches, rng.sample(matches, len(matches))):
        lines = lines_for(*order)
        assert [lines[at].rating for at in range(6)] == pytest.approx(
            1500 + theirs - theirs[0], abs=0.01
        )


@pytest.mark.parametrize(("seats", "by_score"), [(2, False), (4, False), (3, True)])
def test_intervals_hold_the_truth_about_95_times_in_100(seats, by_score):
    held = []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        strengths = rng.normal(0, 0.5, 6)
        matches = [
            drawn(lineup, strengths, rng.integers(40, 120), rng, by_score=by_score)
            for lineup in combinations(range(6), seats)
        ]
        lines = lines_for(*matches, by_score=by_score)
        elo = 1500 + ELO_PER_LOGIT * (strengths - strengths[0])
        truth = strengths + np.euler_gamma if by_score else elo
        held += [
            abs(lines[at].rating - truth[at]) <= Z_95 * lines[at].deviation for at in range(1, 6)
        ]
    assert 0.91 < np.mean(held) < 0.99


def test_a_circle_has_no_sure_order_whoever_met_more_often():
    lines = lines_for(duel(0, 1, 8000, 2000), duel(1, 2, 800, 200), duel(2, 0, 240, 60))
    assert [line.rating for line in lines.values()] == pytest.approx([1500] * 3, abs=2)
    assert {(line.best_rank, line.worst_rank) for line in lines.values()} == {(1, 3)}


def test_a_gap_does_not_depend_on_which_third_bot_sat_there_most():
    def gap(with_two, with_three):
        def tables(third, firsts, count):
            ahead, behind = [[1, 2, 3]] * firsts, [[2, 1, 3]] * (10 - firsts)
            places = (ahead + behind) * (count // 10)
            return match_evidence([1, 0, third], [Placing(*each) for each in enumerate(places)])

        return lines_for(tables(2, 5, with_two), tables(3, 9, with_three), *others)[1].rating

    rng = np.random.default_rng(0)
    others = [drawn([at, 2, 3], np.array([2, 3, -2, -2]), 1000, rng) for at in (0, 1)]
    assert gap(20_000, 1000) == pytest.approx(gap(1000, 20_000), abs=10)


def test_an_owners_copies_and_old_versions_weigh_no_more_than_one_bot():
    others = duel(1, 0, 1000, 1000), duel(2, 0, 1000, 1000), duel(1, 2, 1000, 1000)

    def against(copy):
        """It is weak, but a trial to bot 1."""
        return duel(0, copy, 1800, 200), duel(2, copy, 1800, 200), duel(1, copy, 1000, 1000)

    one, copies = lines_for(*others, *against(3)), range(3, 53)
    matches = [*others, *(each for copy in copies for each in against(copy))]
    at_once = lines_for(*matches, owners=dict.fromkeys(copies, "one owner"))
    in_turn = lines_for(*matches, departed=dict.fromkeys(copies[1:], one[3].strength))
    assert 1475 < one[1].rating < 1490
    assert [at_once[1].rating, in_turn[1].rating] == pytest.approx([one[1].rating] * 2, abs=5)


def test_a_match_that_counts_for_one_entrant_leaves_the_others_records_alone():
    evidence = drawn([7, 5, 6], np.zeros(8), 30, np.random.default_rng(0), counts_for=[6])
    assert evidence.sums[0].tolist() == [0, 30, 0]
    assert not evidence.sums[:, [0, 2]].any()
    assert list(evidence.pairs) == [(6, 6)]


def test_without_an_anchor_the_fields_mean_is_1500():
    lines = lines_for(duel(1, 2, 3000, 1000), anchor=None)
    assert [line.rating for line in lines.values()] == pytest.approx([1595.4, 1404.6], abs=0.1)


def test_by_score_a_bot_that_wins_most_tables_can_rank_below_one_that_wins_more_chips():
    scores = [[1, -1]] * 700 + [[-5, 5]] * 300
    placings = [Placing(at, [-a, -b], [a, b]) for at, (a, b) in enumerate(scores)]
    lines = lines_for(match_evidence([1, 0], placings), by_score=True)
    assert [lines[1].rating, lines[0].rating] == pytest.approx([-0.8, 0.8], abs=1e-3)
    assert lines[1].deviation == pytest.approx(np.std(scores, axis=0)[0] / 1000**0.5, rel=0.01)


def test_tables_that_share_their_luck_count_as_one():
    apart = lines_for(duel(1, 0, 200, 200))[1].deviation
    in_fours = lines_for(duel(1, 0, 200, 200, luck=lambda table: table // 4))[1].deviation
    assert in_fours == pytest.approx(2 * apart, rel=0.02)


def test_the_forfeits_of_one_disconnect_widen_the_interval():
    sound = duel(1, 0, 200, 200)
    beaten = lines_for(sound, duel(1, 0, 0, 200))[1]
    vanished = lines_for(sound, duel(1, 0, 0, 200, luck=lambda table: None))[1]
    assert vanished.rating == pytest.approx(beaten.rating)
    assert vanished.deviation > 5 * beaten.deviation


def test_a_bot_that_never_lost_is_finite_and_unsure():
    line = lines_for(duel(1, 0, 500, 0))[1]
    assert 2200 < line.rating < 3000
    assert 100 < line.deviation < 600


def test_few_tables_or_no_chain_to_the_anchor_is_provisional():
    lines = lines_for(
        duel(1, 0, 60, 60), duel(2, 1, 60, 60), duel(3, 0, 5, 5), duel(4, 5, 900, 900)
    )
    assert [lines[version].provisional for version in range(6)] == [False] * 3 + [True] * 3
    assert lines[4].deviation > 300


def test_a_line_gives_its_plausible_ranks_and_its_chance_against_the_next():
    matches = duel(1, 0, 900, 100), duel(1, 2, 900, 100), duel(2, 0, 505, 495), duel(3, 0, 950, 50)
    lines = lines_for(*matches, listed={0, 1, 2}, guests={3: 3})
    ranks = {version: (line.best_rank, line.worst_rank) for version, line in lines.items()}
    assert ranks == {1: (1, 1), 2: (2, 3), 0: (2, 3), 3: (None, None)}
    assert lines[1].beats_next > 0.999
    assert lines[2].beats_next == pytest.approx(0.6, abs=0.03)
    assert lines[0].beats_next is None


def test_one_rough_rating_makes_only_that_bot_urgent():
    settled = [duel(1, 0, 2000, 2000), duel(2, 0, 2000, 2000), duel(1, 2, 2000, 2000)]
    before, after = lines_for(*settled), lines_for(*settled, duel(3, 0, 3, 3))
    assert after[3].gain > 1000 * after[1].gain
    assert after[1].gain < 2 * before[1].gain


@given(
    st.lists(st.integers(0, 3), min_size=4, max_size=4),
    st.sets(st.integers(1, 3)),
    st.sampled_from(["kadi", "richman"]),
    st.integers(0, 9),
)
def test_leaving_a_table_never_helps_against_anyone(scores, others_gone, name, stand_ins_score):
    game = cardarena.load(name, seats=4)
    stayed = final_places(game, scores, others_gone)
    left = final_places(game, scores, others_gone | {0})
    for rival in (1, 2, 3):
        assert np.sign(left[rival] - left[0]) <= np.sign(stayed[rival] - stayed[0])
    by_leaving = ranked_scores(game, [stand_ins_score, *scores[1:]], {0})
    assert by_leaving[0] <= ranked_scores(game, scores, ())[0]


def test_a_clip_on_each_pairs_mean_gives_the_title_to_the_winner_and_not_the_fleecer():
    def met(first, second, mean):
        # Single tables go far past the clip, and count in full.
        scores = [mean + 300 * (-1) ** at for at in range(1600)]
        placings = [Placing(at, WIN, [score, -score]) for at, score in enumerate(scores)]
        return match_evidence([first, second], placings)

    matches = met(0, 1, 40), met(0, 2, 200), met(1, 2, 900)
    assert list(lines_for(*matches, by_score=True)) == [1, 0, 2]
    lines = lines_for(*matches, by_score=True, widest_mean=75)
    assert [lines[at].rating for at in range(3)] == pytest.approx([57.5, 17.5, -75], abs=0.1)
    assert lines[0].deviation == pytest.approx(300 / 40 / 2, rel=0.05)
    assert lines[2].deviation < 0.5

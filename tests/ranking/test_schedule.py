"""The rounds of a round robin, and of a final."""

from collections import Counter
from itertools import combinations, count
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardarena.ranking.final import FEWEST_TABLES, Final
from cardarena.ranking.pairs import circles_among
from cardarena.ranking.schedule import balanced_round
from cardarena.ranking.uncertainty import Line


@given(st.integers(1, 130), st.integers(2, 9), st.integers(0, 500))
def test_everyone_plays_equally_often_in_every_round(entrants, seats, number):
    lineups = balanced_round(range(entrants), seats, 1, number)
    assert {len(set(lineup)) for lineup in lineups} == {min(seats, entrants)}
    played = Counter(each for lineup in lineups for each in lineup)
    assert (len(played), len(set(played.values()))) == (entrants, 1)


@pytest.mark.parametrize(("entrants", "seats"), [(3, 2), (6, 2), (6, 3), (8, 4), (9, 3)])
def test_the_rounds_make_up_one_whole_round_robin_before_any_lineup_comes_again(entrants, seats):
    lineups, numbers = [], count()
    while len(lineups) < comb(entrants, seats):
        lineups += balanced_round(range(entrants), seats, 5, next(numbers))
    assert sorted(lineups) == list(combinations(range(entrants), seats))


@given(st.integers(1, 12), st.integers(1, 4), st.integers(1, 3000))
def test_a_final_keeps_to_its_budget_unless_that_would_rank_nobody(entries, seats, budget):
    final, spent, tables = Final(range(entries), seats, budget), 0, Counter()
    for number in count():
        if not (fixtures := final.round(number, spent, [])):
            break
        before, spent = spent, spent + sum(each.tables for each in fixtures)
        assert spent <= budget or before < final.budget_for(FEWEST_TABLES)
        for each in fixtures:
            tables.update(dict.fromkeys(each.counts_for, each.tables))
    assert min(tables.values()) == max(tables.values()) >= FEWEST_TABLES


def test_tie_breaks_count_only_for_those_in_doubt_and_the_prizes_get_most():
    level_with_next = {0, 8}
    standings = [
        Line(at, 0, 0, 0, 999, False, at + (at - 1 not in level_with_next), None, 1.0)
        for at in range(10)
    ]
    for at in level_with_next:
        standings[at].beats_next = 0.9
    final = Final(range(10), 3, 100_000)
    fixtures = [each for number in range(12, 24) for each in final.round(number, 60_000, standings)]
    played = Counter(entry for each in fixtures for entry in each.counts_for)
    assert all(each.tie_break for each in fixtures)
    assert played.keys() == {0, 1, 8, 9}
    assert played[0] == played[1] == 4 * played[8]
    met = {rival for each in fixtures if 0 in each.counts_for for rival in each.lineup}
    assert met == set(range(10))


def test_the_shortest_circle_of_each_tangle_is_found():
    beats = [(1, 2), (2, 3), (3, 1), (3, 4), (4, 1), (4, 5), (5, 6), (6, 7), (7, 8), (8, 5), (8, 9)]
    assert circles_among(range(1, 10), beats) == [[1, 2, 3], [5, 6, 7, 8]]
    assert circles_among([1, 2, 3], [(1, 2), (2, 3), (1, 3)]) == []

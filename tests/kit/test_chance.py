from collections import Counter

import pytest
from scipy.stats import chisquare

from cardarena.kit.chance import Chance, secret_from
from cardarena.kit.conformance.fairness import SUSPICIOUS, dependence


def shuffled(size, secret, purpose="deck", number=0):
    items = list(range(size))
    Chance(secret, purpose, number).shuffle(items)
    return items


def test_the_scheme_that_stored_replays_depend_on_is_unchanged():
    secret = secret_from(7)
    chance = Chance(secret, "tap", 3)
    draws = [chance.below(40_000) for _ in range(60)]
    assert secret.hex() == "cacac916c148ad3b2e8c771f668b742e"
    assert shuffled(10, secret) == [4, 6, 0, 5, 3, 9, 2, 7, 8, 1]
    assert draws[:3] + draws[-3:] == [13801, 19084, 29750, 2525, 36798, 25703]


def test_every_order_is_equally_likely():
    orders = Counter(tuple(shuffled(4, secret_from(seed))) for seed in range(12_000))
    assert len(orders) == 24
    assert chisquare(list(orders.values())).pvalue > 0.001


def test_a_card_is_equally_likely_anywhere_in_a_deck():
    decks = [shuffled(54, secret_from(seed)) for seed in range(2000)]
    assert dependence([Counter(place) for place in zip(*decks, strict=True)]) < SUSPICIOUS


def test_a_bound_that_does_not_divide_the_range_is_not_biased():
    chance = Chance(secret_from(1), "bias")
    quarters = Counter(chance.below(40_000) // 10_000 for _ in range(8000))
    assert chisquare([quarters[quarter] for quarter in range(4)]).pvalue > 0.001


def test_each_purpose_and_number_has_its_own_stream():
    secret = secret_from(1)
    streams = [("deck", 0), ("deck", 1), ("tap", 0), ("deck1", 0)]
    assert len({tuple(shuffled(54, secret, *stream)) for stream in streams}) == len(streams)


@pytest.mark.parametrize("bound", [65_537, 100_000, 2**32 + 1, 10**15])
def test_a_bound_past_one_draw_is_met_without_bias(bound):
    chance = Chance(secret_from(1), "wide")
    quarters = Counter(chance.below(bound) * 4 // bound for _ in range(2000))
    assert sorted(quarters) == [0, 1, 2, 3]
    assert chisquare(list(quarters.values())).pvalue > 0.001


@pytest.mark.parametrize("bound", [0, -1])
def test_a_bound_with_nothing_below_it_is_refused(bound):
    with pytest.raises(ValueError, match=f"below {bound}"):
        Chance(secret_from(1), "none").below(bound)

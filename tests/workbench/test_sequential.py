"""The duel's error rates, by simulation. benchmarks/accuracy/duel.py does more runs."""

from random import Random

import pytest

from benchmarks.accuracy.duel import SHAPES, run
from cardarena.workbench.sequential import ScoreTest, SequentialTest, expected_share

RUNS = 1500
GAIN_ELO = 30


@pytest.mark.parametrize("shape", ["mostly level", "rare disaster"])
def test_an_equal_bot_is_seldom_called_better_and_the_gain_is_found(shape):
    rng = Random(1)
    equal, better = (
        [run(SHAPES[shape], elo, GAIN_ELO, rng)[0] for _ in range(RUNS)] for elo in (0, GAIN_ELO)
    )
    assert equal.count("better") <= 0.05 * RUNS
    assert better.count("better") >= 0.95 * RUNS


def test_the_interval_holds_the_true_gain():
    rng, held = Random(2), 0
    for _ in range(400):
        test = SequentialTest(GAIN_ELO)
        for _ in range(200):
            test.add(rng.random() < expected_share(100))
        held += test.estimate.low < 100 < test.estimate.high
    assert 0.92 < held / 400 < 0.98


@pytest.mark.parametrize(("lead", "wrong"), [(0, "better"), (3, "not better")])
def test_on_long_tailed_scores_the_verdict_is_seldom_wrong(lead, wrong):
    rng, verdicts = Random(3), []
    for _ in range(400):
        test = ScoreTest(3)
        while test.verdict == "undecided":
            test.add(lead + rng.expovariate(1 / 15) * rng.choice((-1, 1)))
        verdicts.append(test.verdict)
    assert verdicts.count(wrong) <= 0.06 * 400

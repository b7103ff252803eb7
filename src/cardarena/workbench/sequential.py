"""Decides from a stream of paired results whether one bot is better than another.

Two gamblers bet on each result: one that the bot is better than even, the other
that it falls short of the gain sought. If a gambler is wrong the bets are at best
fair, and by Ville's inequality the chance of ever multiplying the stake by 1/p is
then at most p. That holds for any spread of results, none included, and however
often we look. With bets sized as below, the test is close to Wald's SPRT.

Scores have no known bounds, so they get Wald's test itself, on the normal curve.
"""

import math
from typing import Literal, NamedTuple

from cardarena.errors import BadInput
from cardarena.ranking.scale import ELO_PER_LOGIT, Z_95

Verdict = Literal["better", "not better", "undecided"]

ERROR_BOUND = 0.04
_EVEN = 0.5
_MOST_STAKED = 0.5
"""Of a gambler's wealth. With more, a rare total loss undoes a real edge."""
_FIRST_DEALS = 100
"""No verdict on scores comes sooner, as their spread is not yet known."""
_USUAL_GAIN = 0.1
"""Of a deal's deviation: it takes about as many deals to find as 20 Elo does."""


class Estimate(NamedTuple):
    elo: float
    low: float
    high: float


def expected_share(elo: float) -> float:
    """How often a bot that is this much stronger finishes ahead."""
    return 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))


class SequentialTest:
    def __init__(self, gain_elo: float) -> None:
        self._target = expected_share(gain_elo)
        self._count = 0
        # One imagined result keeps a run of equal ones from passing for certainty.
        self._total = _EVEN
        self._squares = _EVEN
        self._log_wealth_for = self._log_wealth_against = 0.0

    def add(self, share: float) -> None:
        """One deal's result, from 0 to 1: the share of its comparisons that the bot won."""
        edge = self._target - _EVEN
        bet = edge / (self._variance + edge**2)
        bet_for = min(bet, _MOST_STAKED / _EVEN)
        bet_against = min(bet, _MOST_STAKED / (1 - self._target))
        self._log_wealth_for += math.log1p(bet_for * (share - _EVEN))
        self._log_wealth_against += math.log1p(bet_against * (self._target - share))
        self._count += 1
        self._total += share
        self._squares += share**2

    @property
    def verdict(self) -> Verdict:
        enough = -math.log(ERROR_BOUND)
        if self._log_wealth_for >= enough:
            return "better"
        return "not better" if self._log_wealth_against >= enough else "undecided"

    @property
    def estimate(self) -> Estimate:
        """With the usual 95% interval, which makes no allowance for stopping early."""
        mean = self._mean
        elo = ELO_PER_LOGIT * math.log(mean / (1 - mean))
        error = math.sqrt(self._variance / (self._count + 1))
        margin = Z_95 * ELO_PER_LOGIT * error / (mean * (1 - mean))
        return Estimate(elo, elo - margin, elo + margin)

    @property
    def _mean(self) -> float:
        return self._total / (self._count + 1)

    @property
    def _variance(self) -> float:
        return self._squares / (self._count + 1) - self._mean**2


class Lead(NamedTuple):
    lead: float
    low: float
    high: float


class ScoreTest:
    """`gain` is in the game's unit. Without one, it is chosen from the first deals' spread."""

    def __init__(self, gain: float | None) -> None:
        if gain is not None and not gain > 0:
            raise BadInput(f"the gain to detect must be above 0, not {gain}")
        self.gain = gain
        self._count, self._mean, self._squares = 0, 0.0, 0.0

    def add(self, lead: float) -> None:
        """The bot's mean lead at the tables of one deal."""
        self._count += 1
        stray = lead - self._mean
        self._mean += stray / self._count
        self._squares += stray * (lead - self._mean)
        if self.gain is None and self._count == _FIRST_DEALS:
            self.gain = float(f"{_USUAL_GAIN * math.sqrt(self._variance):.1g}") or 1.0

    @property
    def verdict(self) -> Verdict:
        if self.gain is None or self._count < _FIRST_DEALS:
            return "undecided"
        ahead = self._mean - self.gain / 2
        evidence = self._count * self.gain * ahead / max(self._variance, self.gain**2 / 4)
        if abs(evidence) < -math.log(ERROR_BOUND):
            return "undecided"
        return "better" if ahead > 0 else "not better"

    @property
    def estimate(self) -> Lead:
        """With the usual 95% interval, which makes no allowance for stopping early."""
        if not self._count:
            return Lead(math.nan, math.nan, math.nan)
        margin = Z_95 * math.sqrt(self._variance / self._count)
        return Lead(self._mean, self._mean - margin, self._mean + margin)

    @property
    def _variance(self) -> float:
        """Of one deal, for which the lead itself is the only guide."""
        return self._squares / (self._count - 1) if self._count > 1 else self._mean**2

"""How much each lineup counts, and the doubt that an uneven round robin leaves.

Real bots do not fit one number each: how a bot does depends on who else sits there. That
misfit cancels in an even round robin and nowhere else. So a lineup stops gaining weight once
its luck is smaller than the misfit, and whatever is still uneven widens the interval.
"""

import numpy as np

from cardarena.ranking.evidence import Floats
from cardarena.ranking.field import Results

# Until results show the misfit, it is taken to be these parts of one table's deviation and of
# the deviation between lineups, with the weight of this many lineups.
_OF_LUCK, _OF_GAPS, _GUESS_LINEUPS = 0.03, 0.06, 3.0
_OWN_LINEUPS = 4.0
"""It takes this many for a version's own misfit to count as much as the field's."""
_EVENNESS = 10.0
"""Lineups that share a rival share their misfit, so weights level off this much sooner."""
_RAKINGS = 6
_OF_WHOLE_LINEUPS = 0.5
"""The part of the misfit's variance that comes of a lineup as a whole, not of single rivals."""


def guessed_misfit(results: Results) -> float:
    """The variance of a lineup's true result about the fitted one."""
    mean = np.average(results.means, weights=results.tables)
    gaps = np.average((results.means - mean) ** 2, weights=results.tables)
    return float(_OF_LUCK**2 * results.table_variance + _OF_GAPS**2 * gaps) + 1e-12


def measured_misfit(results: Results, weights: Floats, residuals: Floats) -> tuple[float, Floats]:
    """That variance over the field, and for each version: what luck leaves of the residuals."""
    luck = results.table_variance / results.tables
    # A fit follows its own results, which hides part of each residual.
    following = results.width / max(results.width - 1, 1) * (1 - 1 / results.size)
    shown = np.maximum(1 - following * weights / results.by_version(weights)[results.own], 0)
    excess = residuals**2 / results.variability[results.own] - shown * luck
    guess = guessed_misfit(results)
    pooled = guess
    for _ in range(3):
        trust = results.due * (pooled / (pooled + luck)) ** 2
        found = max(float(trust @ excess), 0) + _GUESS_LINEUPS * guess
        pooled = float(found / (trust @ shown + _GUESS_LINEUPS))
    own = np.maximum(results.by_version(trust * excess), 0) + _OWN_LINEUPS * pooled
    return pooled, results.variability * own / (results.by_version(trust * shown) + _OWN_LINEUPS)


def lineup_weights(results: Results, misfit: float) -> Floats:
    """Each row's weight, which rises with its tables to what it is due.

    A version's games outside its round robin together weigh as one lineup at most, and fade
    as that fills.
    """
    half_tables = max(results.table_variance / (_EVENNESS * misfit), 1e-3)
    due, tables = results.due, results.tables
    weights: Floats = due * tables / (tables + half_tables * due)
    unplayed = np.maximum(1 - results.by_version(weights) / results.lineups, 1e-3)
    if results.width > 2:
        weights = _evened_by_rival(results, weights, half_tables / (results.width - 1))
    outside = tables * (due == 0)
    for_each_table = unplayed**2 / (results.by_version(outside) + half_tables)
    weights += outside * for_each_table[results.own]
    return weights


def _evened_by_rival(results: Results, weights: Floats, half_tables: float) -> Floats:
    """Rakes them, so that a rival's weight levels off too, however many lineups it comes in."""
    cells = results.own[:, None], np.minimum(results.rivals, results.size - 1)
    seated = results.parts > 0
    tables = results.by_pair((results.tables * (results.due > 0))[:, None] * seated)
    due = results.even / np.maximum(results.even.max(axis=1, keepdims=True), 1e-300)
    wanted = (due * tables / (tables + half_tables * due + 1e-300))[cells] + 1e-300
    totals = results.by_version(weights)
    for _ in range(_RAKINGS):
        met = results.by_pair(weights[:, None] * results.parts)[cells] + 1e-300
        factors = (wanted / met) ** results.parts
        weights = weights * factors.prod(axis=1, where=weights[:, None] > 0)
    return weights * (totals / np.maximum(results.by_version(weights), 1e-300))[results.own]


def unevenness(results: Results, weights: Floats, misfits: Floats, scales: Floats) -> Floats:
    """The covariance that misfit gives versions' weighted residuals, each times its scale."""
    inside = weights * (results.due > 0)
    met = results.by_pair(inside[:, None] * results.parts)
    of_a_rival = misfits * max(results.width - 1, 1)
    uneven = met - met.sum(axis=1, keepdims=True) * results.even
    uneven *= (scales * np.sqrt(of_a_rival))[:, None]
    # What one gains from a rival, the rival loses.
    covariance: Floats = np.diag((uneven**2).sum(axis=1)) - uneven * uneven.T
    even = results.by_version(inside * results.due) ** 2 / np.maximum(results.lineups_squared, 1e-9)
    lineups = np.maximum(results.by_version(inside**2) - even, 0)
    outside = results.by_version(weights - inside) ** 2
    alone = _OF_WHOLE_LINEUPS * misfits * lineups + of_a_rival * outside
    covariance += np.diag(alone * scales**2)
    return covariance

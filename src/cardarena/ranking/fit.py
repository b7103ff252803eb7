"""The fit: each version's result in a complete, evenly seated round robin of the field.

Strengths are chosen so that each version's expected results, over its weighted lineups, equal
its real ones. With an even round robin that holds whatever the model, which only fills in for
what is missing: Bradley-Terry for places, and differences of strength for scores.
"""

from dataclasses import dataclass

import numpy as np

from cardarena.ranking.evidence import SCATTER, Flags, Floats
from cardarena.ranking.field import Field, Results, Totals
from cardarena.ranking.misfit import guessed_misfit, lineup_weights, measured_misfit, unevenness
from cardarena.ranking.scale import ANCHOR_RATING, ELO_PER_LOGIT, Z_95, Bounds
from cardarena.ranking.sway import Company, Sways

WIDEST_SWAY_ELO = 70.0
WIDEST_SWAY_OF_LUCK = 0.5
"""The most that one rival moves a rating, times the number of rivals. By score it is this part of
the usual deviation of a table's score."""
PRIOR_DEVIATION_ELO = 500.0
"""Wide enough to leave real results alone, yet it keeps a bot that never lost finite."""
PRIOR_PRECISION = (ELO_PER_LOGIT / PRIOR_DEVIATION_ELO) ** 2
_SCORE_PRIOR_TABLES = 1e-6
_SCALE_HELD = 30.0
"""How firmly departed versions' strengths hold the scale, while a new anchor has few games."""
_LEAST_SCATTER_TABLES = 2.0
_COIN_VARIANCE = 0.25
_LEAST_STEEP = 0.125
"""Or the few wins of a hopeless bot would pass for an enormous sway."""
_MAX_STEPS = 100
_LIMITING_STEPS, _LIMITED_WITHIN = 8, 0.05


@dataclass(frozen=True)
class Fit:
    ids: list[int]
    """The field's versions, then its guests. The rest go by this."""
    ratings: Floats
    """In Elo, with the anchor or else the field's mean at 1500; or the mean score at a table."""
    covariance: Floats
    strengths: Floats
    """What to give as `Field.departed` when a version leaves."""
    linked: Flags
    """Whether a chain of games leads from each version to what fixes the scale."""
    bounds: Bounds
    sways: Sways | None = None
    """In strength. None where a game's own cap is the limit."""

    @property
    def intervals(self) -> dict[int, tuple[float, float]]:
        """95%, by version."""
        margins = (Z_95 * self.deviations).tolist()
        ends = map(self.bounds.around, self.ratings.tolist(), margins)
        return dict(zip(self.ids, ends, strict=True))

    @property
    def deviations(self) -> Floats:
        return np.sqrt(np.maximum(np.diag(self.covariance), 0.0))


def fit_ratings(totals: Totals, field: Field) -> Fit:
    """Always starts from even strengths, so the fit depends on the totals alone."""
    results = Results(totals, field)
    model = _Model(results, field)
    if not len(results.own):
        return model.fit(np.zeros(0), np.zeros(results.size))
    weights = lineup_weights(results, guessed_misfit(results))
    misfit, misfits = measured_misfit(results, *model.solve_within_limit(weights))
    return model.fit(lineup_weights(results, misfit), misfits)


class _Model:
    """An equation for each version, and one that fixes the scale.

    The unknowns are the strengths and a common level. That is near 0 for places, where it takes
    up only what the versions' different weights leave over.
    """

    def __init__(self, results: Results, field: Field) -> None:
        self._results, self._by_score = results, field.by_score
        self._bounds, self._cap = field.bounds, field.widest_mean or np.inf
        self._rivalry = results.rivalry if field.by_score else 1.0
        self._prior = _SCORE_PRIOR_TABLES if field.by_score else PRIOR_PRECISION
        self._held = 0.0 if field.by_score else _SCALE_HELD
        self._unknowns = np.zeros(results.size + 1)
        self._origin = np.zeros(results.size)
        self._origin[slice(len(field.owners)) if results.anchor is None else results.anchor] = 1
        self._origin /= self._origin.sum()
        self._company = Company(results, by_score=field.by_score)
        self._sways: Sways | None = None

    def solve_within_limit(self, weights: Floats) -> tuple[Floats, Floats]:
        """Gives each row's weight, and as much of its residual as that leaves."""
        limited, residuals = weights, self.solve(weights)
        # A rival that is fed, or that feeds, has a false strength until its own rows are limited.
        for _ in range(_LIMITING_STEPS if len(weights) and self._cap == np.inf else 0):
            self._sways = self._sways_within_limit(weights, limited, residuals)
            limited, before = self._sways.weights, self._unknowns.copy()
            residuals = self.solve(limited)
            if np.abs(self._unknowns - before).max() <= _LIMITED_WITHIN * self._sways.limit:
                break
        return limited, residuals * np.minimum(limited / (weights + 1e-300), 1)

    def _sways_within_limit(self, weights: Floats, limited: Floats, residuals: Floats) -> Sways:
        """Luck is judged by the `limited` weights, so that a pair cannot swell it."""
        results, widest = self._results, WIDEST_SWAY_ELO / ELO_PER_LOGIT
        totals = results.by_version(limited)
        usual = np.abs(results.by_version(limited * results.scatter / results.tables))
        usual /= totals + 1e-300
        if self._by_score:
            widest = WIDEST_SWAY_OF_LUCK * float(np.median(usual[totals > 0])) ** 0.5
        limit = widest / max(results.width - 1, 1)
        return self._company.limited(weights, residuals, self._steepness, limit, usual)

    def solve(self, weights: Floats) -> Floats:
        """Gives each row's residual."""
        results, size = self._results, self._results.size
        weights = weights * self._scales(weights)[results.own]
        for _ in range(_MAX_STEPS):
            strengths, level = self._unknowns[:-1], self._unknowns[-1]
            rivals = np.concatenate([strengths, results.fixed])[results.rivals]
            expected = (strengths[results.own] + level)[:, None] - self._rivalry * rivals
            slopes = weights[:, None] * results.parts
            if not self._by_score:
                expected = 1 / (1 + np.exp(-expected))
                slopes *= expected * (1 - expected)
            residuals: Floats = results.means - (expected * results.parts).sum(axis=1)
            pulls = self._prior * (strengths - strengths.mean()) + self._held * self._origin * level
            misses = np.append(results.by_version(weights * residuals) - pulls, 0.0)

            own = results.by_version(slopes.sum(axis=1))
            self._slopes = np.zeros((size + 1, size + 1))
            self._slopes[:-1, :-1] = -self._rivalry * results.by_pair(slopes) - self._prior / size
            self._slopes[range(size), range(size)] += own + self._prior
            self._slopes[:-1, -1] = own + (self._held + 1e-9) * self._origin
            self._slopes[-1, :-1] = self._origin
            step = np.linalg.solve(self._slopes, misses)
            # Newton's method overshoots on one-sided places unless its steps are held back.
            longest = float(np.abs(step).max())
            self._unknowns += step if self._by_score else step / max(1.0, longest)
            if longest < 1e-4:
                break
        self._steepness = np.maximum(own / (results.by_version(weights) + 1e-300), _LEAST_STEEP)
        return residuals

    def fit(self, weights: Floats, misfits: Floats) -> Fit:
        """The intervals are the sandwich estimate, from luck and from misfit."""
        results, size = self._results, self._results.size
        limited, _ = self.solve_within_limit(weights)
        scatter = self._luck(limited * self._scales(limited)[results.own])
        worth = self._scales(limited) * results.by_version(limited)
        scales = worth / np.maximum(results.by_version(weights), 1e-300)
        scatter += unevenness(results, weights, misfits, scales)
        if self._sways:
            scatter += np.diag(self._sways.doubt * (worth * self._steepness) ** 2)
        if self._by_score:
            offset = 0.0
            reading = np.column_stack([np.eye(size) - self._rivalry * results.even, np.ones(size)])
        else:
            offset = ANCHOR_RATING
            reading = ELO_PER_LOGIT * (np.eye(size, size + 1) - np.append(self._origin, 0.0))
        response = np.linalg.solve(self._slopes.T, reading.T).T[:, :-1]
        return Fit(
            ids=results.ids,
            # What the model fills in for pairs that have not met is capped too.
            ratings=np.clip(offset + reading @ self._unknowns, -self._cap, self._cap),
            covariance=response @ scatter @ response.T,
            strengths=self._unknowns[:-1].copy(),
            linked=self._linked(),
            bounds=self._bounds,
            sways=self._sways,
        )

    def _scales(self, weights: Floats) -> Floats:
        """These turn each version's weights into the games that they are worth, for the prior."""
        results = self._results
        noise = np.maximum(results.by_version(weights**2 / results.tables), 1e-300)
        return max(results.width - 1, 1) * results.by_version(weights) / noise

    def _luck(self, weights: Floats) -> Floats:
        results, size = self._results, self._results.size
        for_each_table = np.zeros(results.members.shape)
        for_each_table[results.at] = weights / results.tables
        scatters = results.sums[:, SCATTER] * for_each_table[:, :, None] * for_each_table[:, None]
        members = np.clip(results.members, 0, size - 1)
        cells = members[:, :, None] * size + members[:, None, :]
        luck = np.bincount(cells.ravel(), scatters.ravel(), size**2).reshape(size, size)
        # So that a handful of results that happen to agree do not pass for certainty.
        a_table = results.table_variance if self._by_score else _COIN_VARIANCE
        least = _LEAST_SCATTER_TABLES * a_table * max(results.width - 1, 1)
        return luck + np.eye(size) * (least + self._prior * (a_table if self._by_score else 1))

    def _linked(self) -> Flags:
        results = self._results
        met = results.by_pair(results.parts) > 0
        met |= met.T
        linked = results.by_version((results.parts * (results.rivals >= results.size)).sum(1)) > 0
        linked[results.anchor or 0] = True
        while (reached := met[linked].any(axis=0) & ~linked).any():
            linked |= reached
        return linked

"""Ridge, lasso and elastic net: RSS/2n + λ(a‖β‖₁ + (1 − a)‖β‖²/2) on standardised predictors.

Weights are scaled to a mean of 1. Without an intercept, columns are scaled but not centred.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Literal

import numpy as np

from ..arrays import EPSILON, Floats, or_one
from ..errors import require_squarable
from ..folds import fold_average, fold_rows, pooled, summarise
from ..least_squares.fits import Fit
from ..matrix import Matrix
from ..model import LinearModel
from ..quadratic import Quadratic
from ..summary import Summary
from .active_set import elastic_net_path
from .ridge import ridge_path

Penalty = Literal["ridge", "lasso", "elastic"]

L1_RATIO: dict[Penalty, float] = {"ridge": 0.0, "lasso": 1.0, "elastic": 0.5}
PATH_POINTS = 60
NESTED_STRIDE = 3  # nested cross-validation fits five times as many paths, so it tries fewer λ


@dataclass(frozen=True, eq=False)
class PenalisedFit(LinearModel):
    penalty: Penalty
    strength: float  # λ


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    lambdas: Floats  # (m,), falling
    coefficients: Floats  # (m, k), in original units
    standardised: Floats  # (m, p): slopes per standard deviation of x, in y's units
    cv_mean: Floats  # (m,): the cross-validated mean squared error
    cv_error: Floats  # (m,): its standard error
    folds: int

    @property
    def best(self) -> float:
        """The λ with the least cross-validated error."""
        return float(self.lambdas[np.argmin(self.cv_mean)])


@dataclass(frozen=True, eq=False)
class Standardised:
    """The problem on standardised predictors, from a summary that has the columns' means."""

    summary: Summary
    intercept: bool

    @staticmethod
    def of(fit: Fit) -> Standardised:
        intercept = fit.problem.intercept
        return Standardised(fit.summary if intercept else summarise(fit.problem), intercept)

    @cached_property
    def scales(self) -> Floats:
        """(p,): standard deviations; for a constant column its size, or 0 beside an intercept."""
        sizes, spreads = np.abs(self.summary.means[:-1]), self.summary.spreads[:-1]
        return np.where(spreads > 2 * EPSILON * sizes, spreads, 0.0 if self.intercept else sizes)

    @cached_property
    def quadratic(self) -> Quadratic:
        rows = self.summary.factor[self.intercept :, 1:] / self.summary.total_weight**0.5
        A = np.asfortranarray(rows[:, :-1] * ((self.scales > 0) / or_one(self.scales)))
        return Quadratic(A, rows[:, -1].copy())

    def lambda_max(self, penalty: Penalty) -> float:
        """The least λ at which lasso or elastic net leaves no slope."""
        return float(np.abs(self.quadratic.moments).max(initial=0.0)) / L1_RATIO[penalty]

    def path(self, penalty: Penalty, lambdas: Floats) -> Floats:
        """(m, k): coefficients in original units."""
        if penalty == "ridge" or not lambdas.any() or not len(self.scales):
            scaled = ridge_path(self.quadratic, lambdas)
        else:
            scaled = elastic_net_path(self.quadratic, lambdas, L1_RATIO[penalty])
        slopes = np.where(self.scales > 0, scaled / or_one(self.scales), 0.0) + 0.0  # never −0
        return np.array([*map(self.summary.with_intercept, slopes)]) if self.intercept else slopes


def penalised(fit: Fit, penalty: Penalty, strength: float) -> PenalisedFit:
    """The fit at one λ, from the least-squares fit's summary."""
    problem = Standardised.of(fit)
    lambdas = np.array([strength], dtype=float)
    if penalty != "ridge" and 0 < strength < (greatest := problem.lambda_max(penalty)):
        # Warm starts: halving λ from its maximum keeps the active set nearly right throughout.
        approach = greatest / 2.0 ** np.arange(1, 30)
        lambdas = np.append(approach[approach > strength], strength)
    return PenalisedFit(fit.problem, problem.path(penalty, lambdas)[-1], penalty, strength)


def penalty_path(fit: Fit, penalty: Penalty, seed: int = 0) -> PenaltyPath:
    """Coefficients and cross-validated error over a range of λ. The rows are read once."""
    whole, folds = Standardised.of(fit), _Folds(fit, penalty, seed)
    lambdas = _grid(whole, penalty, fit.underdetermined)
    sums = np.array([folds.held_out([index], lambdas)[0] for index in folds.indexes])
    path = whole.path(penalty, lambdas)
    standardised = path[:, whole.intercept :] * whole.scales
    return PenaltyPath(lambdas, path, standardised, *fold_average(sums, folds.weights), len(sums))


def penalty_error(
    fit: Fit, penalty: Penalty, seed: int = 0, strength: float | None = None
) -> tuple[float, int]:
    """The mean squared error on rows held out, and the number of folds.

    Without a `strength` this is nested cross-validation: each fold is predicted at the λ that
    the other folds choose among themselves. Scoring the folds that chose λ would flatter it.
    """
    folds = _Folds(fit, penalty, seed)
    grid = _grid(Standardised.of(fit), penalty, fit.underdetermined)[::NESTED_STRIDE]
    chosen = np.full(len(folds.indexes), strength)
    if strength is None:
        inner = np.zeros((len(folds.indexes), len(grid)))
        for pair in combinations(folds.indexes, 2):
            inner[[pair[1], pair[0]]] += folds.held_out(pair, grid)
        chosen = grid[inner.argmin(axis=1)]
    total = 0.0
    for index, end in enumerate(chosen):
        warm_starts = grid[grid > end] if end else []
        total += folds.held_out([index], np.append(warm_starts, end))[0, -1]
    return float(total / folds.weights.sum()), len(chosen)


def _grid(whole: Standardised, penalty: Penalty, is_wide: bool) -> Floats:
    if penalty == "ridge":
        return np.geomspace(1e3 * max(1, len(whole.scales) / 100), 1e-5, PATH_POINTS)
    lambdas = (whole.lambda_max(penalty) or 1.0) * np.geomspace(1, 1e-4, PATH_POINTS)
    # With more terms than rows, smaller λ only interpolate the noise, and are slow.
    return lambdas[: PATH_POINTS // 2] if is_wide else lambdas


class _Folds:
    """Each fold's summary, from which any union of folds can be fitted."""

    def __init__(self, fit: Fit, penalty: Penalty, seed: int) -> None:
        problem = fit.problem
        require_squarable(fit.total_norm, fit.total_norm / problem.total_weight**0.5)
        self._penalty, self._intercept = penalty, problem.intercept
        if fit.underdetermined:  # so that a fold is one slice, and not one for each term
            problem = replace(problem, X=Matrix.of(problem.X.dense()))
        self._parts = [summarise(problem.take(rows)) for rows in fold_rows(problem.rows, seed)]
        self.indexes = range(len(self._parts))
        self.weights = np.array([part.total_weight for part in self._parts])

    def held_out(self, indexes: Sequence[int], lambdas: Floats) -> Floats:
        """(folds, m): these folds' RSS at each λ, under a fit to all the others."""
        others = [part for index, part in enumerate(self._parts) if index not in indexes]
        training = Standardised(pooled(others or self._parts), self._intercept)
        path, first = training.path(self._penalty, lambdas), int(not self._intercept)
        parts = (self._parts[index] for index in indexes)
        return np.array(
            [np.sum((path @ p.design[:, first:].T - p.response) ** 2, 1) for p in parts]
        )

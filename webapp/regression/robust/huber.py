"""Huber's M-estimator, by iteratively reweighted least squares (IRLS) with the MAD as scale."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..least_squares.fits import Fit
from ..least_squares.solve import solve
from ..matrix import Matrix
from ..model import LinearModel
from .anderson import Anderson

THRESHOLD = 1.345  # 95% efficient for normal errors
NORMAL_MAD = 0.6745  # the median absolute value of a standard normal
# Anderson acceleration can jump to another fixed point, so it starts only once a round moves by
# less than NEAR of the scale. Small data do without: they have several fixed points more often.
NEAR, MANY_ROWS = 0.01, 1000
MOST_ROUNDS = 200
MOST_VALUES_READ = 1e9  # over all the rounds


@dataclass(frozen=True, eq=False)
class HuberFit(LinearModel):
    row_weights: Floats  # (n,), in (0, 1]: apart from the problem's own weights
    scale: float
    rounds: int
    converged: bool
    last_round: Fit

    def predict(self, X: Matrix) -> Floats:
        return self.last_round.predict(X)


def huber(fit: Fit) -> HuberFit:
    """Start from the least-squares fit. Residuals are judged times the roots of their weights."""
    problem, row_weights = fit.problem, np.ones(fit.problem.rows)
    residuals = problem.weighted(fit.residuals)
    # If most rows lie on one line the scale shrinks for ever, so it is given a floor.
    floor = 1e-10 * float(np.median(np.abs(problem.weighted(problem.y - np.median(problem.y)))))
    floor = floor or 1e-12 * float(np.abs(residuals).max())
    most = np.clip(MOST_VALUES_READ // (problem.rows * len(problem.X.starts)), 20, MOST_ROUNDS)
    rounds, converged, anderson = 0, False, Anderson()
    while True:
        sizes = np.abs(residuals)
        scale = float(np.median(sizes)) / NORMAL_MAD
        if (converged := converged or scale <= floor) or rounds == most:
            return HuberFit(problem, fit.coefficients, row_weights, scale, rounds, converged, fit)
        row_weights = THRESHOLD * scale / np.maximum(sizes, THRESHOLD * scale)
        fit = solve(replace(problem, weights=problem.row_weights * row_weights), try_float64=True)
        before, residuals = residuals, problem.weighted(fit.residuals)
        change = (residuals - before) * row_weights
        moved = float(np.abs(change).max())
        rounds, converged = rounds + 1, moved <= max(1e-8 * scale, 1e-4 * floor)
        if not converged and moved < NEAR * scale and problem.rows >= MANY_ROWS:
            residuals = anderson.extrapolate(residuals, change / scale)

"""The minimum-norm solution, for more coefficients than rows. The intercept is not counted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import qr, solve_triangular, svd

from ..arrays import Floats, norm, norms, or_one
from ..matrix import Problem
from ..summary import Summary, summarise_rows
from .fits import Fit

NEGLIGIBLE = 1e-12


@dataclass(frozen=True, eq=False)
class WideFit(Fit):
    rows: Summary
    singular_values: Floats  # of the standardised columns
    unexplained: Floats  # (n,): weighted residuals, which only dependent rows can leave

    @property
    def summary(self) -> Summary:
        return self.rows

    @property
    def condition(self) -> float:
        return float(self.singular_values[0] / self.singular_values[-1])

    @cached_property
    def residuals(self) -> Floats:
        return self.unexplained / self.problem.weighted(np.ones(self.problem.rows))


def minimum_norm(problem: Problem) -> WideFit:
    summary = summarise_rows(problem)
    X, y = summary.centred[:, :-1], summary.centred[:, -1]
    lengths = norms(X)

    # The rank comes from the SVD of standardised columns, so that units play no part in it.
    triangle = qr((X / or_one(lengths)).T, mode="raw", overwrite_a=True)[1]
    left, singular_values, _ = svd(triangle.T, full_matrices=False)
    significant = int(np.sum(singular_values > NEGLIGIBLE * singular_values[0]))
    rank = min(significant, len(y) - problem.intercept)
    left = left[:, :rank]
    targets = y @ left

    # Householder QR with row sorting and column pivoting is accurate whatever the columns' units.
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    orthonormal, triangle, pivots = qr((left.T @ X)[:, order].T, mode="economic", pivoting=True)
    slopes = np.zeros(len(lengths))
    slopes[order] = orthonormal @ solve_triangular(triangle, targets[pivots], trans="T")

    unexplained = y - left @ targets
    if rank + problem.intercept == len(y) or norm(unexplained) <= NEGLIGIBLE * norm(y):
        unexplained = np.zeros(len(y))
    coefficients, kept = summary.with_intercept(slopes), singular_values[:rank]
    rank += problem.intercept
    return WideFit(problem, coefficients, rank, "minimum_norm", summary, kept, unexplained)

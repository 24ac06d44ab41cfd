"""F tests that some of a least-squares fit's columns add nothing to others."""

from collections.abc import Sequence

import numpy as np

from .arrays import Floats, norms, or_one, thin_svd
from .least_squares.fits import Fit, TallFit
from .sandwich import Covariance, FTest, wald

DEPENDENT = 1e-9  # of a column's length


def sequential_test(fit: Fit, start: int, stop: int, robust: Covariance | None) -> FTest:
    """Of X's columns from `start` up to `stop`, after those before them."""
    if not isinstance(fit, TallFit):
        return FTest(np.nan, 0, 0)
    ranks = np.cumsum(np.r_[0, fit.factors.kept])[fit.problem.intercept :]
    first, count = ranks[start], ranks[stop] - ranks[start]
    return wald(fit, np.eye(fit.rank, count, -first), robust)


def partial_test(
    fit: Fit, tested: Sequence[int], given: Sequence[int], robust: Covariance | None
) -> FTest:
    """Of some of X's columns, after the intercept and the `given` ones, wherever they stand.

    `given` must hold the lower terms of each of its own, as centring a product subtracts those.
    """
    if not isinstance(fit, TallFit):
        return FTest(np.nan, 0, 0)
    first = int(fit.problem.intercept)
    design = (fit.factors.triangle if first else fit.summary.factor)[fit.factors.kept]
    design = design / or_one(norms(design))
    others = orthonormal(design[:, [*range(first), *(first + j for j in given)]])
    own = design[:, [first + j for j in tested]]
    return wald(fit, orthonormal(own - others @ (others.T @ own)), robust)


def orthonormal(columns: Floats) -> Floats:
    """A basis of what columns of length at most 1 span, but for rounding."""
    if not columns.size:
        return columns
    left, values, _ = thin_svd(columns)
    return left[:, values > DEPENDENT]

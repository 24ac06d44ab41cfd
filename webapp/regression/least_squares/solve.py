"""The automatic solver: Cholesky in float64 where that is accurate, else in double-double."""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import BadData, NoVariation
from ..matrix import Matrix, Problem
from .cholesky import cholesky
from .extended_cholesky import extended_cholesky
from .fits import Fit, TallFit
from .minimum_norm import minimum_norm

# Up to this size double-double takes too little time to notice, so the app always uses it.
FEW_VALUES, FEW_COLUMNS = 20_000, 60


def least_squares(problem: Problem) -> Fit:
    """The least-squares optimum, to nearly every digit that the data determine."""
    k = problem.parameters
    return solve(problem, try_float64=k > FEW_COLUMNS or problem.rows * k > FEW_VALUES)


def fit(
    X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None, *, intercept: bool = True
) -> Fit:
    """Least squares on plain arrays: X (n, p) or (n,), y (n,) and positive weights (n,)."""
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    if X.ndim == 1:
        X = X[:, None]
    if X.ndim != 2 or y.shape != X.shape[:1]:
        raise BadData(f"X must have one row for each y, but their shapes are {X.shape}, {y.shape}.")
    if weights is not None:
        weights = np.asarray(weights, dtype=float)
        if weights.shape != y.shape or not np.all((weights > 0) & (weights < np.inf)):
            raise BadData("There must be one weight for each row, finite and above zero.")
    return solve(Problem(Matrix.of(X), y, weights, intercept), try_float64=True)


def solve(problem: Problem, *, try_float64: bool) -> Fit:
    if not problem.rows or not problem.parameters:
        raise BadData("There is nothing to fit: a model needs at least one row and one term.")
    wide = problem.parameters > problem.rows
    # `cholesky` declines missing values and constant columns, so the checks can come after it.
    if try_float64 and not wide and (factors := cholesky(problem)):
        return TallFit.of(problem, factors)
    require_fittable(problem)
    return minimum_norm(problem) if wide else TallFit.of(problem, extended_cholesky(problem))


def require_fittable(problem: Problem) -> None:
    X = problem.X
    vectors = [problem.y, *(values for term in X.terms for values, _ in term.powers)]
    if not all(np.isfinite(values).all() for values in vectors):
        raise BadData("The data hold a missing or infinite value. Leave out the rows that do.")
    columns = map(X.column, range(X.shape[1]))
    if X.shape[1] and all((column == column[0]).all() for column in columns):
        through_origin = problem.parameters == 1 and X.column(0)[0] != 0
        if not through_origin:
            raise NoVariation(
                "The predictors do not vary: their values are all the same in every row, so "
                "there is no slope to find. Choose another column, or add rows that differ."
            )

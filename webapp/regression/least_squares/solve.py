"""The automatic solver: Cholesky in float64 where that is accurate, else in double-double."""

from collections.abc import Iterable
from math import frexp, isfinite

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import TOO_EXTREME, BadData, NoVariation, OutOfRange
from ..matrix import Matrix, Problem
from .cholesky import cholesky
from .extended_cholesky import extended_cholesky
from .fits import Fit
from .minimum_norm import minimum_norm

# Up to this size double-double takes too little time to notice, so the app always uses it.
FEW_VALUES, FEW_COLUMNS = 20_000, 60
# Floats end near 2^±1022. Columns stay further inside than slopes, because they are summed.
COLUMN_EXPONENT, SLOPE_EXPONENT = 1002, 1020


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
    # `cholesky` declines all that the checks refuse, so they need not delay it.
    if try_float64 and not wide and (quick := cholesky(problem)):
        return quick
    _require_range(problem)
    _require_variation(problem)
    with np.errstate(over="ignore", invalid="ignore"):  # refused below
        found = minimum_norm(problem) if wide else extended_cholesky(problem)
    if np.isfinite(found.coefficients).sum() < (problem.parameters if wide else found.rank):
        raise OutOfRange(TOO_EXTREME)
    return found


def _require_range(problem: Problem) -> None:
    """Refuse data whose columns or slopes would overflow, or underflow to a false zero."""
    weight = 0 if problem.weights is None else frexp(problem.weights.max())[1]
    y_size, y_spread = _exponents([(problem.y, 1)])
    for size, spread in (y_size, y_spread), *(_exponents(t.powers) for t in problem.X.terms):
        column = max(size, -spread, size + weight, -spread - weight, abs(weight))
        if column > COLUMN_EXPONENT or abs(y_spread - spread) > SLOPE_EXPONENT:
            raise OutOfRange(TOO_EXTREME)


def _exponents(powers: Iterable[tuple[Floats, int]]) -> tuple[int, int]:
    """About log₂ of a product's largest value, and of its range (if constant, of its value)."""
    size = spread = 0
    for values, power in powers:
        low, high = values.item(values.argmin()), values.item(values.argmax())
        if not isfinite(largest := max(-low, high)):
            raise BadData("The data hold a missing or infinite value. Leave out the rows that do.")
        size += power * frexp(largest)[1]
        spread += power * frexp(high - low or largest)[1]
    return size, spread


def _require_variation(problem: Problem) -> None:
    X = problem.X
    constant = all((column == column[0]).all() for column in map(X.column, range(X.shape[1])))
    # A lone non-zero constant through the origin acts as the intercept.
    if X.shape[1] and constant and (problem.parameters > 1 or X.column(0)[0] == 0):
        raise NoVariation(
            "The predictors do not vary: their values are all the same in every row, so "
            "there is no slope to find. Choose another column, or add rows that differ."
        )

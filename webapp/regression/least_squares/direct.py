"""The textbook direct solvers, with their real weaknesses, and the working that each shows.

All but `closed` work on the weighted design A, (n, k), whose first column is the intercept's.
When A is large its summary stands in for it: that has the same AᵀA, R and singular values.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.linalg import solve_triangular

from ..arrays import EPSILON, Floats, norm, norms, thin_svd
from ..errors import UnsuitableSolver
from ..matrix import Problem
from .fits import Fit

DirectSolver = Literal["closed", "normal", "qr", "svd"]

DUST = 64 * EPSILON  # of the numbers that a result came from: what rounding can leave of a zero
ROW_WORK = 5e6  # n·k² up to which the solvers read the rows themselves


@dataclass(frozen=True, eq=False)
class ClosedWorking:
    """Means and sums are weighted. Without an intercept the means are zero."""

    x_mean: float
    y_mean: float
    sxy: float
    sxx: float


@dataclass(frozen=True, eq=False)
class NormalWorking:
    gram: Floats  # (k, k): AᵀA
    moments: Floats  # (k,): Aᵀy


@dataclass(frozen=True, eq=False)
class QRWorking:
    triangle: Floats  # (k, k): R, with a positive diagonal
    rotated: Floats  # (k,): Qᵀy


@dataclass(frozen=True, eq=False)
class SVDWorking:
    """If `centred`, the optimum is not unique, and A and y are centred to free the intercept."""

    singular_values: Floats  # (r,), largest first
    rank: int  # how many of them count
    right: Floats  # (columns of A, r): V
    centred: bool


Working = ClosedWorking | NormalWorking | QRWorking | SVDWorking


@dataclass(frozen=True, eq=False)
class DirectRun:
    name: DirectSolver
    estimates: Floats  # (k,); NaN for a column that was left out, and throughout after a breakdown
    working: Working
    breakdown: str | None = None  # why there are no estimates


def solve_direct(fit: Fit, name: DirectSolver) -> DirectRun:
    """Run one textbook method. `normal` and `qr` leave out the columns that the fit left out."""
    if fit.underdetermined and name != "svd":
        raise UnsuitableSolver("With more terms than rows, choose auto, svd, cg or gd.")
    solver = {"closed": _closed, "normal": _normal, "qr": _qr, "svd": _svd}[name]
    with np.errstate(all="ignore"):  # overflow is one of the weaknesses on show
        estimates, working = solver(fit)
    if np.isfinite(estimates[~np.isnan(fit.coefficients)]).all():
        return DirectRun(name, estimates, working)
    reason = "Rounding or overflow left it dividing by zero or infinity, so it has no answer."
    return DirectRun(name, np.full(len(estimates), np.nan), working, reason)


def correct_digits(fit: Fit, estimates: Floats, optimum: Floats | None = None) -> float:
    """Digits, from 0 to 16, to which the worst estimate agrees with the optimum.

    Where the optimum is not unique it is the fitted values that must agree. A penalised
    `optimum` can be given in place of the fit's own.
    """
    if np.isnan(estimates).all():
        return 0.0
    design = fit.summary.design
    target = np.nan_to_num(fit.coefficients if optimum is None else optimum)
    with np.errstate(all="ignore"):
        miss = np.nan_to_num(estimates) - target
        size = norm(fit.summary.response) or 1.0
        if optimum is None and fit.rank < len(target):
            error = norm(design @ miss) / size
        else:
            # A coefficient of zero has no digits, so it is judged by its share of y.
            shares = norms(design) / size
            negligible = np.abs(target) * shares <= DUST
            error = np.abs(np.where(negligible, miss * shares, miss / target)).max()
        return float(np.clip(np.nan_to_num(-np.log10(error)), 0, 16))


def _closed(fit: Fit) -> tuple[Floats, Working]:
    problem = fit.problem
    if problem.X.shape[1] != 1:
        raise UnsuitableSolver("The closed form fits one predictor. Choose qr or auto.")
    x, y = problem.X.column(0), problem.y
    x_mean = y_mean = 0.0
    if problem.intercept:
        x_mean, y_mean = (np.average(v, weights=problem.weights) for v in (x, y))
    dx, dy = x - x_mean, y - y_mean
    weighted = dx if problem.weights is None else dx * problem.weights
    sxy, sxx = weighted @ dy, weighted @ dx
    slope = sxy / sxx if np.isfinite(sxx) else np.nan
    estimates = np.array([y_mean - slope * x_mean, slope] if problem.intercept else [slope])
    return estimates, ClosedWorking(float(x_mean), float(y_mean), float(sxy), float(sxx))


def _normal(fit: Fit) -> tuple[Floats, Working]:
    A, y = _system(fit)
    gram, moments = A.T @ A, y @ A
    kept = ~np.isnan(fit.coefficients)
    estimates = np.full(len(kept), np.nan)
    if np.isfinite(gram).all():
        with suppress(np.linalg.LinAlgError):
            estimates[kept] = np.linalg.solve(gram[np.ix_(kept, kept)], moments[kept])
    return estimates, NormalWorking(gram, moments)


def _qr(fit: Fit) -> tuple[Floats, Working]:
    A, y = _system(fit)
    kept = ~np.isnan(fit.coefficients)
    # Reflecting y along with A yields Qᵀy without forming Q.
    reflected = np.asarray(np.linalg.qr(np.column_stack([A[:, kept], y]), mode="r"))[: fit.rank]
    reflected = reflected * np.where(reflected.diagonal() < 0, -1, 1)[:, None] + 0.0
    triangle, rotated = reflected[:, :-1], reflected[:, -1]
    estimates = np.full(len(kept), np.nan)
    with suppress(np.linalg.LinAlgError):
        estimates[kept] = solve_triangular(triangle, rotated, check_finite=False)
    return estimates, QRWorking(triangle, rotated)


def _svd(fit: Fit) -> tuple[Floats, Working]:
    problem, summary = fit.problem, fit.summary
    centred = problem.intercept and fit.rank < problem.parameters
    A, y = (summary.centred[:, :-1], summary.centred[:, -1]) if centred else _system(fit)
    left, values, right = thin_svd(A)
    # The customary cutoff, which makes this solver depend on the columns' units.
    rank = min(int(np.sum(values > EPSILON * max(A.shape) * values[0])), fit.rank - centred)
    signs = np.where(right[np.arange(len(right)), np.abs(right).argmax(axis=1)] < 0, -1, 1)
    right, rotated = right.T * signs, y @ left * signs
    estimates = right[:, :rank] / values[:rank] @ rotated[:rank]
    working = SVDWorking(values, rank, right, centred)
    return summary.with_intercept(estimates) if centred else estimates, working


def _design(problem: Problem) -> Floats:
    return np.column_stack([np.ones((problem.rows, int(problem.intercept))), problem.X.dense()])


def _system(fit: Fit) -> tuple[Floats, Floats]:
    problem = fit.problem
    if problem.rows * problem.parameters**2 > ROW_WORK:
        return fit.summary.design, fit.summary.response
    return problem.weighted(_design(problem)), problem.weighted(problem.y)

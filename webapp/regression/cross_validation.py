"""Training and cross-validated error of least squares, for nested models in one pass."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve

from .arrays import Floats, Ints
from .errors import TOO_EXTREME, OutOfRange, RegressionError, require_squarable
from .folds import fold_average, fold_rows
from .least_squares.fits import Fit, TallFit
from .least_squares.projection import transformed_gram, whitening
from .least_squares.solve import solve
from .matrix import Problem

JITTER = 1e-11


@dataclass(frozen=True, eq=False)
class Validation:
    """Weighted mean squared errors, (m,): one for each of the models."""

    training: Floats
    validated: Floats
    std_error: Floats  # of `validated`
    folds: int


def cross_validate(fit: Fit, sizes: Sequence[int] | None = None, seed: int = 0) -> Validation:
    """Errors of the models made of X's first `size` columns; by default, of the fit itself.

    For polynomials, fit the highest degree with the columns in order of degree. With more terms
    than rows only the whole model is validated, and the others are NaN.
    """
    problem, p = fit.problem, fit.problem.X.shape[1]
    require_squarable(fit.total_norm, fit.total_norm / problem.total_weight**0.5)
    counts = np.array([p] if sizes is None else sizes)
    folds = fold_rows(problem.rows, seed)
    weights = np.array([problem.row_weights[rows].sum() for rows in folds])
    if isinstance(fit, TallFit):
        ranks = np.cumsum(np.r_[0, fit.factors.kept])[counts + problem.intercept]
        effects = fit.effects[np.r_[fit.factors.kept[:-1], True]]
        training = np.array([effects[rank:] @ effects[rank:] for rank in ranks])
        sums = np.array([_held_out(fit, problem.take(rows), ranks) for rows in folds])
    else:
        whole = np.where(counts == p, 1.0, np.nan)
        training = fit.rss * whole
        sums = np.outer([_refitted(problem, rows) for rows in folds], whole)
    return Validation(training / problem.total_weight, *fold_average(sums, weights), len(folds))


def _held_out(fit: TallFit, fold: Problem, ranks: Ints) -> list[float]:
    """A fold's RSS under each model, when that is fitted to all the other rows.

    By downdating: in the basis Q, the other rows' Gram matrix is the identity less the fold's,
    and so well conditioned at any degree. It is singular only in directions that the fold alone
    informs; there, a tiny ridge (the jitter) makes the prediction y's centre.
    """
    factors = fit.factors
    residual = np.where(fit.rss > 0, factors.inverse[:, -1] / factors.basis.scale[-1], 0.0)
    gram = transformed_gram(factors.basis, fold, np.column_stack([whitening(fit), residual]))
    factor, jitter = _jittered_cholesky(np.eye(fit.rank) - gram[:-1, :-1])
    effects = fit.effects[factors.kept]
    sums = []
    for rank in ranks:
        # The model's residuals on all the rows, as a combination of Q and the fit's residuals.
        errors = np.r_[np.zeros(rank), effects[rank:], 1.0]
        moments = gram[:rank] @ errors + jitter * effects[:rank]
        errors[:rank] = cho_solve((factor[:rank, :rank], True), moments)
        sums.append(max(float(errors @ gram @ errors), 0.0))
    return sums


def _jittered_cholesky(matrix: Floats) -> tuple[Floats, float]:
    for jitter in JITTER * 100.0 ** np.arange(7):  # rounding in Q itself can exceed the first
        with suppress(np.linalg.LinAlgError):
            return np.asarray(np.linalg.cholesky(matrix + jitter * np.eye(len(matrix)))), jitter
    raise OutOfRange(TOO_EXTREME)


def _refitted(problem: Problem, rows: Ints) -> float:
    fold, others = problem.take(rows), problem.take(np.delete(np.arange(problem.rows), rows))
    try:
        errors = fold.weighted(fold.y - solve(others, try_float64=True).predict(fold.X))
    except RegressionError:  # nothing varies in the other rows
        return np.nan
    return float(errors @ errors)

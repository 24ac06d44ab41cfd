"""Splitting the rows for cross-validation, and summarising and pooling the parts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg.lapack import dpstrf

from .arrays import EPSILON, Floats, Ints, norms, or_one
from .least_squares.basis import choose_basis, scaled_weights
from .least_squares.cholesky import gram_matrix
from .matrix import Problem
from .summary import Summary, summarise_rows

FOLDS = 10
FEW_ROWS = 20  # below this, every row is a fold


def fold_rows(rows: int, seed: int) -> list[Ints]:
    """The rows of each fold, in order, after a shuffle."""
    order = np.random.default_rng(seed).permutation(rows)
    return [np.sort(part) for part in np.array_split(order, rows if rows < FEW_ROWS else FOLDS)]


def fold_average(sums: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The mean squared error and its standard error, from each fold's sums (folds, m)."""
    mean = sums.sum(axis=0) / weights.sum()
    deviations = (sums / weights[:, None] - mean) * np.sqrt(weights / weights.sum())[:, None]
    return mean, norms(deviations) / max(len(weights) - 1, 1) ** 0.5


def summarise(problem: Problem) -> Summary:
    """A summary with an intercept, by pivoted Cholesky in float64, which allows any rank."""
    problem = replace(problem, intercept=True)
    if problem.rows <= problem.parameters:
        return summarise_rows(problem)
    basis, size = choose_basis(problem, sampled=False), problem.parameters + 1
    weights, weight_scale = scaled_weights(problem)
    gram = gram_matrix(basis.blocks(problem.X, problem.y, weights), size)
    factor = np.zeros((size, size))
    factor[0] = gram[0] / np.sqrt(gram[0, 0])
    lengths = or_one(np.sqrt(gram.diagonal()[1:]))
    centred = (gram - np.outer(factor[0], factor[0]))[1:, 1:] / lengths / lengths[:, None]
    triangle, pivots, rank, _ = dpstrf(centred, tol=4 * EPSILON)
    factor[1 : rank + 1, pivots] = np.triu(triangle[:rank]) * lengths[pivots - 1]
    return Summary(basis.to_original(factor[: rank + 1]) / weight_scale, True, problem.total_weight)


def pooled(parts: Sequence[Summary]) -> Summary:
    """The summary of all the parts' rows: scatter within the parts plus scatter between them."""
    weights = np.array([part.total_weight for part in parts])
    offsets = np.array([part.means for part in parts]) - parts[0].means
    offset = np.average(offsets, axis=0, weights=weights)
    between = (offsets - offset) * np.sqrt(weights)[:, None]
    first = (parts[0].means + offset) * np.sqrt(weights.sum())
    rows = np.vstack([first, between, *(part.centred for part in parts)])
    ones = np.r_[np.sqrt(weights.sum()), np.zeros(len(rows) - 1)]
    return Summary(np.column_stack([ones, rows]), True, float(weights.sum()))

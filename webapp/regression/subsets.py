"""The best subset of predictors of each size, from a summary. A predictor is a group of columns.

The exact search sweeps each predictor in or leaves it out, for all subsets at once. Each step
doubles their number but shrinks their matrices, so a subset costs about a dozen operations.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import log

import numpy as np

from .arrays import Floats, Ints, norm, norms, or_one
from .errors import require_squarable
from .folds import FEW_ROWS, FOLDS, fold_average, fold_rows, pooled, summarise
from .hypotheses import DEPENDENT, orthonormal
from .inference import deviance
from .least_squares.fits import Fit
from .matrix import Problem
from .summary import Summary
from .work import ELEMENT, work

MOST_EXACT = 20  # predictors; beyond that, forward selection
MOST_CHOSEN = 50
CACHED = 2**16  # numbers that stay in the CPU's cache
LEAST_PIVOT = 1e-11

Subset = tuple[int, ...]  # of predictors, in order


@dataclass(frozen=True, eq=False)
class Subsets:
    """For each size from 1 up. Errors are mean squares; each fold makes its own choice."""

    members: list[Subset]
    rss: Floats
    bic: Floats
    validated: Floats
    std_error: Floats  # of `validated`
    is_exact: bool


def subsets_work(problem: Problem, widths: Sequence[int]) -> float:
    """In the units of `work`."""
    k, folds = sum(widths) + 1, problem.rows if problem.rows < FEW_ROWS else FOLDS
    rows, sizes = min(problem.rows, FOLDS * k), min(len(widths), MOST_CHOSEN)
    ordered = sorted(widths, reverse=True)
    if len(widths) <= MOST_EXACT:
        search = sum(2**j * (sum(ordered[j:]) + 1) ** 2 * w for j, w in enumerate(ordered))
    else:
        search = sizes * min(rows, k) * sum(3 * w + w * w // 5 for w in widths)
    refits = 10 * sizes * min(rows, k) * sum(ordered[:sizes]) ** 2
    each = 2 * ELEMENT * search + refits + 5 * rows * k * min(rows, k)
    return work(problem, "validation") + (folds + 1) * each


def best_subsets(fit: Fit, widths: Sequence[int], seed: int = 0) -> Subsets:
    problem = fit.problem
    require_squarable(fit.total_norm, fit.total_norm / problem.total_weight**0.5)
    groups = np.split(np.arange(sum(widths)), np.cumsum(widths)[:-1])
    is_exact, whole = len(widths) <= MOST_EXACT, fit.summary
    sizes = len(widths) if is_exact else max(1, min(len(widths), MOST_CHOSEN, problem.rows - 3))

    def choose(summary: Summary) -> list[Subset]:
        factor = summary.centred / or_one(norms(summary.centred))
        if len(factor) > factor.shape[1]:
            factor = np.linalg.qr(factor, mode="r")
        blocks = [orthonormal(factor[:, group]) for group in groups]
        y = factor[:, -1]
        return _exhaustive(blocks, y) if is_exact else _forward(blocks, y, sizes)

    def refitted(summary: Summary, subset: Subset) -> tuple[Floats, int]:
        return _refitted(summary, np.concatenate([groups[each] for each in subset]))

    members = choose(whole)
    fits = [refitted(whole, subset) for subset in members]
    rss = np.array([whole.rss(coefficients) for coefficients, _ in fits])
    bic = [
        deviance(problem, value**0.5) + log(problem.rows) * (rank + 1)
        if value > 1e-24 * fit.tss
        else np.nan
        for value, (_, rank) in zip(rss, fits, strict=True)
    ]
    parts = [summarise(problem.take(rows)) for rows in fold_rows(problem.rows, seed)]
    sums = []
    for place, part in enumerate(parts):
        others = _like(problem, pooled(parts[:place] + parts[place + 1 :]))
        sums.append([_like(problem, part).rss(refitted(others, s)[0]) for s in choose(others)])
    errors = fold_average(np.array(sums), np.array([part.total_weight for part in parts]))
    return Subsets(members, rss, np.array(bic), *errors, is_exact)


def _like(problem: Problem, summary: Summary) -> Summary:
    """A fold's summary always has an intercept."""
    if problem.intercept:
        return summary
    return Summary(summary.factor[:, 1:], False, summary.total_weight)


def _refitted(summary: Summary, columns: Ints) -> tuple[Floats, int]:
    """The least-squares coefficients (k,) with only these columns, and their rank."""
    X, y = summary.centred[:, columns], summary.centred[:, -1]
    lengths, size = or_one(norms(X)), norm(y) or 1
    solution, _, rank, _ = np.linalg.lstsq(X / lengths, y / size, rcond=1e-12)
    slopes = np.zeros(summary.centred.shape[1] - 1)
    slopes[columns] = solution * size / lengths
    return summary.with_intercept(slopes), int(rank) + summary.intercept


def _exhaustive(blocks: Sequence[Floats], y: Floats) -> list[Subset]:
    # The widest go first, while there are few matrices.
    order = sorted(range(len(blocks)), key=lambda place: -blocks[place].shape[1])
    columns = np.column_stack([*(blocks[place] for place in order), y])
    rss = _every_rss((columns.T @ columns)[:, :, None], [blocks[j].shape[1] for j in order])[:, 0]
    best = (int(each[np.argmin(rss[each])]) for each in _by_size(len(blocks))[1:])
    return [tuple(sorted(j for bit, j in enumerate(order) if code >> bit & 1)) for code in best]


@cache
def _by_size(count: int) -> list[np.ndarray]:
    sizes = np.bitwise_count(np.arange(2**count, dtype=np.uint32))
    return [np.flatnonzero(sizes == size).astype(np.int32) for size in range(count + 1)]


def _every_rss(grams: Floats, widths: Sequence[int]) -> Floats:
    """(2^predictors, c), for c Gram matrices (m, m, c). Bit j of a row's index is predictor j."""
    if not widths:
        return grams[0]  # type: ignore[no-any-return]
    width, count = widths[0], grams.shape[2]
    swept = grams
    for _ in range(width):
        pivots, column = swept[0, 0], swept[0, 1:]
        multiples = column / np.where(pivots > LEAST_PIVOT, pivots, np.inf)
        swept = swept[1:, 1:] - multiples[:, None] * column
    halves = grams[width:, width:], swept
    if swept.size < CACHED:
        return _every_rss(np.concatenate(halves, axis=2), widths[1:]).reshape(-1, count)
    return np.stack([_every_rss(half, widths[1:]) for half in halves], axis=1).reshape(-1, count)


def _forward(blocks: Sequence[Floats], y: Floats, sizes: int) -> list[Subset]:
    """Each step takes the predictor that lowers the RSS most, and projects it out of the rest."""
    ends = np.cumsum([0, *(block.shape[1] for block in blocks)])
    columns = np.column_stack([*blocks, y])
    wide = [place for place, block in enumerate(blocks) if block.shape[1] != 1]
    chosen: list[int] = []
    for _ in range(sizes):
        squares, y = np.einsum("ij,ij->j", columns, columns), columns[:, -1]
        gains = ((y @ columns) ** 2 / np.where(squares > DEPENDENT**2, squares, np.inf))[ends[:-1]]
        for place in wide:
            gains[place] = norm(y @ orthonormal(columns[:, ends[place] : ends[place + 1]])) ** 2
        gains[chosen] = -1
        chosen.append(best := int(np.argmax(gains)))
        taken = orthonormal(columns[:, ends[best] : ends[best + 1]])
        columns -= taken @ (taken.T @ columns)
    return [tuple(sorted(chosen[:size])) for size in range(1, sizes + 1)]

"""Sandwich estimators of a least-squares fit's covariance, and Wald's test on any of them.

Everything is in the orthonormal basis Q and in units of σ², where the classic covariance is the
identity. A coefficient, a prediction or a hypothesis is a direction in that basis.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Literal

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.special import chdtrc, fdtrc

from .arrays import Floats, Ints, or_one
from .least_squares.fits import Fit, TallFit
from .least_squares.projection import leverages, transformed_gram, whitening

Errors = Literal["classic", "hc0", "hc1", "hc2", "hc3", "cluster", "hac"]
NEGLIGIBLE = 1e-12  # as a share of the classic variance
CELLS_AT_ONCE = 2**19


@dataclass(frozen=True, eq=False)
class Covariance:
    meat: Floats  # (rank, rank): cov(Qᵀy)/σ²
    sigma: float
    df: float  # of its t and F tests; infinite if σ is known
    blind: Floats  # (rank, m): Q's rows of leverage 1, which have no residual to judge them by

    @cached_property
    def root(self) -> Floats:
        values, vectors = np.linalg.eigh(self.meat)
        return vectors * np.sqrt(np.maximum(values, 0))

    def inflation(self, directions: Floats) -> Floats:
        """(m,): the variance along each unit direction (m, rank), over the classic one."""
        shares = np.einsum("ij,ij->i", directions @ self.meat, directions)
        return known(shares, np.square(directions @ self.blind).sum(axis=1))


@dataclass(frozen=True)
class FTest:
    f: float
    df_top: int
    df_bottom: float

    @property
    def p(self) -> float:
        if math.isinf(self.df_bottom):
            return float(chdtrc(self.df_top, self.df_top * self.f))
        return float(fdtrc(self.df_top, self.df_bottom, self.f))


def known(shares: Floats, blind_shares: Floats | float) -> Floats:
    """NaN where a variance rests on a row of leverage 1, or is zero by construction."""
    return np.where((blind_shares < NEGLIGIBLE) & (shares > NEGLIGIBLE), shares, np.nan)


def covariance(
    fit: Fit, se: Errors, clusters: Floats | None = None, lags: int = 0
) -> Covariance | None:
    """None for the classic one, or without residuals. `clusters` (n,) are any codes."""
    if se == "classic" or not isinstance(fit, TallFit) or not fit.sigma > 0:
        return None
    n, df = fit.problem.rows, fit.df_resid
    if se == "cluster":
        assert clusters is not None
        meat, groups = _clustered(fit, clusters)
        meat, df = meat * (groups / max(groups - 1, 1) * (n - 1) / df), groups - 1
    elif se == "hac":
        meat = _newey_west(fit, lags) * (n / df)
    else:
        meat = _heteroscedastic(fit, se)
    return Covariance(meat, fit.sigma, df, _blind(fit))


def known_covariance(fit: Fit) -> Covariance | None:
    """Where the weights are one over each row's known variance."""
    if not isinstance(fit, TallFit):
        return None
    return Covariance(np.eye(fit.rank), 1.0, math.inf, np.zeros((fit.rank, 0)))


def wald(fit: TallFit, directions: Floats, robust: Covariance | None) -> FTest:
    """That y has no part in the orthonormal `directions` (rank, q). Classically, the usual F."""
    q, df = directions.shape[1], robust.df if robust else fit.df_resid
    if not (q and (sigma := robust.sigma if robust else fit.sigma) > 0):
        return FTest(np.nan, q, df)
    parts = fit.effects[fit.factors.kept] / sigma @ directions
    if not robust:
        return FTest(float(parts @ parts) / q, q, df)
    variances, axes = np.linalg.eigh(directions.T @ robust.meat @ directions)
    variances = known(variances, np.square(directions.T @ robust.blind).sum())
    return FTest(float(np.sum((parts @ axes) ** 2 / variances)) / q, q, df)


def _heteroscedastic(fit: TallFit, se: Errors) -> Floats:
    squares = (fit.problem.weighted(fit.residuals) / fit.sigma) ** 2
    if se == "hc1":
        squares *= fit.problem.rows / fit.df_resid
    elif se != "hc0":
        complement = 1 - leverages(fit)
        divisor = or_one(complement) ** (1 if se == "hc2" else 2)
        squares = np.where(complement > 0, squares / divisor, 0.0)
    problem = replace(fit.problem, weights=squares * fit.problem.row_weights)
    return transformed_gram(fit.factors.basis, problem, whitening(fit))


def _clustered(fit: TallFit, clusters: Floats) -> tuple[Floats, int]:
    """Liang and Zeger's sum of each cluster's squared score."""
    span = (np.ptp(clusters) + 1) * len(fit.factors.kept)
    if span > CELLS_AT_ONCE or (clusters != clusters.round()).any():
        return _clustered_in_order(fit, clusters)
    # Whole numbers, few enough to hold every cluster's score at once, need no sorting.
    codes, problem = (clusters - clusters.min()).astype(np.intp), fit.problem
    factors, sizes = _score_factors(fit), np.bincount(codes)
    sums = np.zeros((len(sizes), len(fit.factors.kept)))
    for block in fit.factors.basis.blocks(problem.X):
        own = codes[block.rows]
        adder = (factors[block.rows], own, np.arange(len(own) + 1))
        sums += csc_array(adder, shape=(len(sizes), len(own))) @ block.expand()
    scores = sums @ whitening(fit)
    return scores.T @ scores, int(np.count_nonzero(sizes))


def _clustered_in_order(fit: TallFit, clusters: Floats) -> tuple[Floats, int]:
    """In one pass in order of cluster, which holds only a block's scores at a time."""
    order = np.argsort(clusters)
    groups = np.cumsum(np.r_[0, np.diff(clusters[order]) != 0])
    meat, carried, current = np.zeros((fit.rank, fit.rank)), np.zeros(fit.rank), 0
    for sums, first in _scores(fit, order, groups):
        if first == current:  # a cluster that straddles two blocks
            sums[0] += carried
        else:
            meat += np.outer(carried, carried)
        meat += sums[:-1].T @ sums[:-1]
        carried, current = sums[-1], first + len(sums) - 1
    return meat + np.outer(carried, carried), int(groups[-1]) + 1


def _newey_west(fit: TallFit, lags: int) -> Floats:
    """Bartlett's weights are those of squared moving sums, so more lags cost no more passes."""
    rows = np.arange(fit.problem.rows)
    meat, earlier = np.zeros((fit.rank, fit.rank)), np.zeros((lags, fit.rank))
    blocks = (scores for scores, _ in _scores(fit, rows, rows))
    for scores in chain(blocks, [earlier]):  # zeros at the end, to let the last sums run out
        stretch = np.vstack([np.zeros(fit.rank), earlier, scores])
        totals = np.cumsum(stretch, axis=0)
        sums = totals[lags + 1 :] - totals[: len(scores)]
        meat, earlier = meat + sums.T @ sums, stretch[len(stretch) - lags :]
    return meat / (lags + 1)


def _score_factors(fit: TallFit) -> Floats:
    """(n,): what each unweighted row is multiplied by to give its score."""
    return fit.problem.weighted(fit.problem.weighted(fit.residuals) / fit.sigma)


def _scores(fit: TallFit, order: Ints, groups: Ints) -> Iterator[tuple[Floats, int]]:
    """Block by block in that order: the sums of Q's rows times their residuals, by group.

    `groups` count up from 0 along `order`. Each block comes with its first group.
    """
    problem, transform = fit.problem, whitening(fit)
    factors = _score_factors(fit)
    size = max(CELLS_AT_ONCE // len(transform), 1000)
    for start in range(0, problem.rows, size):
        rows, own = order[start : start + size], groups[start : start + size]
        sums = np.zeros((own[-1] - own[0] + 1, fit.rank))
        for block in fit.factors.basis.blocks(problem.X.take(rows)):
            these = own[block.rows]
            starts = np.searchsorted(these, np.arange(these[0], these[-1] + 2))
            adder = csr_array((factors[rows[block.rows]], np.arange(len(these)), starts))
            sums[these[0] - own[0] : these[-1] - own[0] + 1] += adder @ block.expand() @ transform
        yield sums, int(own[0])


def _blind(fit: TallFit) -> Floats:
    """Only a row that is fitted exactly can have leverage 1, which spares a pass over the rest."""
    misses = np.abs(fit.problem.weighted(fit.residuals))
    exact = fit.problem.take(np.flatnonzero(misses <= 1e-7 * fit.sigma + 1e-13 * fit.total_norm))
    found = [np.zeros((0, fit.rank))]
    for block in fit.factors.basis.blocks(exact.X, None, exact.weights):
        rows = block.expand() @ whitening(fit)
        found.append(rows[np.square(rows).sum(axis=1) > 1 - 1e-10])
    return np.vstack(found).T

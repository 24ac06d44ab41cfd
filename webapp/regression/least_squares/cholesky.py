"""Cholesky on the normal equations in float64. It declines an ill-conditioned problem."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.linalg.blas import dsyrk
from scipy.linalg.lapack import dpotrf, dtrtri

from ..arrays import Floats
from ..matrix import Problem
from ..threads import in_parallel
from .basis import Basis, choose_basis, scaled_weights
from .blocks import Block
from .fits import Factorisation, TallFit, is_exact

# Rounding errors grow with the largest variance inflation factor. Many columns are allowed more:
# double-double is slow there, and a category with a rare baseline always has a large VIF.
SAFE_VIF = 1e3
MANY_COLUMNS, SAFE_VIF_OF_MANY = 200, 1e6
WORTH_A_THREAD = 2**20  # values
HELD_VALUES = 2**14  # up to this many, the blocks are kept for a second pass


def gram_matrix(blocks: Iterable[Block], width: int) -> Floats:
    upper = _upper_gram(blocks, width)
    return np.triu(upper) + np.triu(upper, 1).T


def _upper_gram(blocks: Iterable[Block], width: int) -> Floats:
    """The Gram matrix's upper triangle at least, in LAPACK's order.

    numpy and scipy each have a BLAS, whose idle threads spin and slow the other's. Cholesky is
    scipy's, so where it takes long enough for that to matter, these sums are scipy's too.
    """
    total = np.zeros((width, width), order="F")
    for block in blocks:
        if width > MANY_COLUMNS and block.places is None:
            by_rows = block.values.flags.c_contiguous
            operand = block.values.T if by_rows else block.values
            dsyrk(1.0, operand, beta=1.0, c=total, trans=not by_rows, overwrite_c=True)
        else:
            total += block.cross(block.values, block.values).T
    return total


def _gram_of_rows(basis: Basis, problem: Problem, weights: Floats | None) -> Floats:
    """BLAS keeps a narrow product on one core, so two threads take half of the rows each."""
    width, middle = len(basis.units), problem.rows // 2

    @np.errstate(all="ignore")
    def gram(rows: slice) -> Floats:
        part = replace(problem, weights=weights).take(rows)
        return _upper_gram(basis.blocks(part.X, part.y, part.weights), width)

    if width > MANY_COLUMNS or problem.rows * len(basis.shift) < WORTH_A_THREAD:
        return _upper_gram(basis.blocks(problem.X, problem.y, weights), width)
    return np.asarray(sum(in_parallel(gram, [slice(middle), slice(middle, None)])))


@np.errstate(all="ignore")  # overflow, missing values and dependent columns all end in None
def cholesky(problem: Problem) -> TallFit | None:
    basis = choose_basis(problem, sampled=True)
    weights, weight_scale = scaled_weights(problem)
    units = [weight_scale, *basis.units.tolist()]
    if min(units) < 1e-100 or max(units) > 1e100:  # leave these to `solve`'s check of the range
        return None
    k = problem.parameters
    read = partial(basis.blocks, problem.X, problem.y, weights)
    held = list(read()) if problem.rows * k <= HELD_VALUES else None
    gram = _upper_gram(held, k + 1) if held else _gram_of_rows(basis, problem, weights)
    squares = gram.diagonal().copy()
    if not (squares.min() > 1e-200 and squares.max() < 1e200):
        return None

    # Doubling its last entry keeps the matrix positive definite however close the fit.
    gram[k, k] *= 2
    triangle, failed = dpotrf(gram, overwrite_a=True)
    if failed:
        return None
    rss = triangle[k, k] ** 2 - squares[k]
    triangle[k, k] = 1.0
    inverse, _ = dtrtri(triangle)
    leading = inverse[:k, :k]
    vif = (np.einsum("ij,ij->i", leading, leading) * squares[:k]).max()
    safe = SAFE_VIF if k <= MANY_COLUMNS else SAFE_VIF_OF_MANY
    if not vif < safe:
        return None

    if safe * rss < vif * squares[k]:
        # One step of iterative refinement, because the subtraction cancelled digits of RSS.
        rss, gradient = _residual_sums(held or read(), inverse[:, k])
        correction = gradient[:k] @ leading
        inverse[:k, k] -= leading @ correction
        rss -= correction @ correction
        if is_exact(rss, inverse[:, k], basis, np.sqrt(squares)):
            rss = 0.0
    triangle[k, k] = np.sqrt(rss)
    original = inverse.copy()
    original[basis.transformed] = basis.transform.high @ inverse
    kept = np.arange(k + 1) < k
    factors = Factorisation(basis, weight_scale, triangle, kept, inverse, original)
    return TallFit.of(problem, factors, "cholesky")


def _residual_sums(blocks: Iterable[Block], combination: Floats) -> tuple[float, Floats]:
    """rᵀr and Zᵀr, for r = Z · combination."""
    rss, gradient = 0.0, np.zeros(len(combination))
    for block in blocks:
        columns = block.expand()
        residuals = columns @ combination
        rss += float(residuals @ residuals)
        gradient += residuals @ columns
    return rss, gradient

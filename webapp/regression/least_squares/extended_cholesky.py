"""Cholesky on the normal equations in extended precision (double-double), finding the rank.

That squares the condition number but doubles the digits, so the R it yields is better than
Householder's in ordinary floats, standard errors included, and the rows are read just once.
"""

import numpy as np

from ..arrays import Flags, Floats, unit_scale
from ..matrix import Problem
from .basis import choose_basis, scaled_weights
from .double_double import DoubleDouble
from .fits import Factorisation, TallFit, is_exact, rounding_errors

# A column is dependent if moving the columns by this share of their lengths could make it so.
# The share is at its least unless a large offset has left a column with few digits of its own.
DEPENDENCE = (1e-11, 1e-7)
FEW_PIVOTS = 16  # up to this many, elimination row by row beats matrix products


def extended_cholesky(problem: Problem) -> TallFit:
    basis = choose_basis(problem, sampled=False)
    weights, weight_scale = scaled_weights(problem)
    size = problem.parameters + 1
    gram = DoubleDouble.of(np.zeros((size, size)))
    for block, values in basis.exact_blocks(problem.X, problem.y, weights):
        gram += values.gram(block.cross)

    lengths = np.sqrt(gram.high.diagonal())
    least, most = (share * lengths for share in DEPENDENCE)
    tolerance = np.clip(8 * rounding_errors(basis, lengths), least, most)
    balance = unit_scale(lengths)
    tableau = DoubleDouble.of(np.eye(size, 2 * size, size))
    tableau[:, :size] = gram.scaled(balance).scaled(balance[:, None])
    del gram
    kept = np.zeros(size, dtype=bool)
    _eliminate(tableau, tolerance * balance, kept, 0, size)

    triangle = np.triu(tableau.high[:, :size]) * kept[:, None] / balance
    inverse = tableau[:, size:].T.scaled(balance[:, None]).scaled(np.where(kept, 1, 1 / balance))
    rss = tableau.high[-1, size - 1] / balance[-1] ** 2
    if rss > 0 and not is_exact(rss, inverse.high[:, -1], basis, lengths):
        triangle[-1, -1] = np.sqrt(rss)
    del tableau
    working = inverse.high.copy()
    inverse[basis.transformed] = basis.transform @ inverse
    _substitute_dependent(inverse, kept)
    factors = Factorisation(basis, weight_scale, triangle, kept, working, inverse.high)
    return TallFit.of(problem, factors, "extended_cholesky")


def _eliminate(
    tableau: DoubleDouble, tolerance: Floats, kept: Flags, start: int, stop: int
) -> None:
    """Row operations that turn [ZᵀZ | I] into [R | R⁻ᵀ], passing over dependent columns.

    Recursive blocking leaves nearly all of the work to matrix products.
    """
    size = len(kept)
    if stop - start <= FEW_PIVOTS:
        for row in range(start, min(stop, size - 1)):
            pivot, moved = tableau[row, row], tableau.high[row, size:] * tolerance
            kept[row] = pivot.high > moved @ moved
            if kept[row]:
                columns = slice(row, size + row + 1)
                tableau[row, columns] = done = tableau[row, columns] * pivot.inverse_root()
                tableau[row + 1 : stop, columns] -= done[1 : stop - row, None] * done
        return
    middle = (start + stop) // 2
    _eliminate(tableau, tolerance, kept, start, middle)
    if len(pivots := start + np.flatnonzero(kept[start:middle])):
        done = tableau[pivots, middle : size + middle]
        tableau[middle:stop, middle : size + middle] -= done[:, : stop - middle].T @ done
    _eliminate(tableau, tolerance, kept, middle, stop)


def _substitute_dependent(inverse: DoubleDouble, kept: Flags) -> None:
    """Multiplying out a centred product can bring a dependent column back in. Replace it."""
    for j in np.flatnonzero(~kept[:-1])[::-1]:
        if len(users := j + 1 + np.flatnonzero(inverse.high[j, j + 1 :])):
            inverse[:, users] -= inverse[:, j, None] * inverse[None, j, users]

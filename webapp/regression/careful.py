"""The careful way: the Gram matrix and its Cholesky factor in double-double.

That squares the condition number but doubles the digits, so the R it yields is better than
Householder's in ordinary floats, standard errors included, and the rows are read just once.
"""

import numpy as np

from .arrays import Flags, Floats, unit_scale
from .basis import choose_basis
from .doubled import Doubled
from .factorisation import Factorisation, is_exact, rounding_errors, scaled_weights
from .matrix import Problem

# A column is dependent if moving the columns by this share of their lengths could make it so.
# The share is at its least unless a large offset has left a column with few digits of its own.
DEPENDENCE = (1e-11, 1e-7)
FEW_PIVOTS = 16  # are quicker one by one than by matrix products


def factorise_carefully(problem: Problem) -> Factorisation:
    basis = choose_basis(problem, sampled=False)
    weights, weight_scale = scaled_weights(problem)
    size = problem.parameters + 1
    gram = Doubled.of(np.zeros((size, size)))
    for block, values in basis.exact_blocks(problem.X, problem.y, weights):
        gram += values.gram(block.cross)

    lengths = np.sqrt(gram.high.diagonal())
    least, most = (share * lengths for share in DEPENDENCE)
    slack = np.clip(8 * rounding_errors(basis, lengths), least, most)
    balance = unit_scale(lengths)
    table = Doubled.of(np.eye(size, 2 * size, size))
    table[:, :size] = gram.scaled(balance).scaled(balance[:, None])
    del gram
    kept = np.zeros(size, dtype=bool)
    _eliminate(table, slack * balance, kept, 0, size)

    triangle = np.triu(table.high[:, :size]) * kept[:, None] / balance
    directions = table[:, size:].T.scaled(balance[:, None]).scaled(np.where(kept, 1, 1 / balance))
    rss = table.high[-1, size - 1] / balance[-1] ** 2
    if rss > 0 and not is_exact(rss, directions.high[:, -1], basis, lengths):
        triangle[-1, -1] = np.sqrt(rss)
    del table
    working = directions.high.copy()
    directions[basis.mixed] = basis.mixing @ directions
    _substitute_dependent(directions, kept)
    return Factorisation("careful", basis, weight_scale, triangle, kept, working, directions.high)


def _eliminate(table: Doubled, slack: Floats, kept: Flags, start: int, stop: int) -> None:
    """Row operations that turn [ZᵀZ | I] into [R | R⁻ᵀ], passing over dependent columns.

    Halving the rows leaves nearly all of the work to matrix products.
    """
    size = len(kept)
    if stop - start <= FEW_PIVOTS:
        for row in range(start, min(stop, size - 1)):
            pivot, moved = table[row, row], table.high[row, size:] * slack
            kept[row] = pivot.high > moved @ moved
            if kept[row]:
                columns = slice(row, size + row + 1)
                table[row, columns] = done = table[row, columns] * pivot.inverse_root()
                table[row + 1 : stop, columns] -= done[1 : stop - row, None] * done
        return
    middle = (start + stop) // 2
    _eliminate(table, slack, kept, start, middle)
    if len(pivots := start + np.flatnonzero(kept[start:middle])):
        done = table[pivots, middle : size + middle]
        table[middle:stop, middle : size + middle] -= done[:, : stop - middle].T @ done
    _eliminate(table, slack, kept, middle, stop)


def _substitute_dependent(directions: Doubled, kept: Flags) -> None:
    """Multiplying out a centred product can bring a dependent column back in. Replace it."""
    for j in np.flatnonzero(~kept[:-1])[::-1]:
        if len(users := j + 1 + np.flatnonzero(directions.high[j, j + 1 :])):
            directions[:, users] -= directions[:, j, None] * directions[None, j, users]

"""One coefficient's slope in many resamples: bootstrap, permutation, or subsamples.

Rows are resampled from Q, turned so that its last column belongs to that coefficient alone. Each
draw's normal equations are then close to the identity, however ill-conditioned the design is.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import PCG64, Generator

from .arrays import Floats, Ints, norm
from .least_squares.fits import TallFit
from .least_squares.projection import whitening
from .threads import in_parallel
from .work import ELEMENT

Scheme = Literal["bootstrap", "permutation", "samples"]
BATCH = 2**19  # numbers
JUMP = 0x9E3779B97F4A7C15F39CC0605CEDC835  # PCG64's own: 2¹²⁸ over the golden ratio
SINGULAR = 1e-12  # a pivot this small beside the matrix's trace is rounding


@dataclass(frozen=True)
class Plan:
    """Which rows each draw takes. Draw k is the same however many follow it."""

    scheme: Scheme
    rows: int
    size: int  # of each draw
    rank: int
    seed: int

    @property
    def batch(self) -> int:
        return max(1, BATCH // (max(self.size, self.rank) * (self.rank + 1)))

    def work(self, draws: int) -> float:
        """In the units of `work`."""
        n, k = float(self.rows), self.rank + 1
        refit = self.size * k * (k + 3 * ELEMENT) + 2 * ELEMENT * k**3
        each = {
            "bootstrap": refit + 4 * ELEMENT * n,
            "permutation": ELEMENT * (25_000 + 25 * n),
            "samples": refit + ELEMENT * (35_000 + 40 * self.size),
        }
        return n * k * (k + 10 * ELEMENT) + draws * each[self.scheme]

    def map(self, function: Callable[[Ints], Floats], draws: int) -> Floats:
        """`function` takes a batch's rows (b, size) to (..., b), and the results are joined."""

        def one(start: int) -> Floats:
            return function(self._rows(range(start, min(start + self.batch, draws))))

        starts = range(0, draws, self.batch)
        # The other schemes draw one at a time, so threads would only queue for the GIL.
        parts = in_parallel(one, starts) if self.scheme == "bootstrap" else list(map(one, starts))
        return np.concatenate(parts, axis=-1)

    def rows_of(self, draws: Iterable[int]) -> Iterator[Ints]:
        """For some draws, counted from 0."""
        return (self._rows(range(draw, draw + 1))[0] for draw in draws)

    def _rows(self, draws: range) -> Ints:
        """(draws, size). Each draw has its own stretch of one stream of random bits."""
        if self.scheme == "bootstrap":
            # Lemire's multiply and shift. Without its rejection step, draws can be jumped to, and
            # a row's chance is off by a share of at most rows / 2³².
            words = (self.rows + 1) // 2
            bits = PCG64(self.seed).advance(draws.start * words).random_raw((len(draws), words))
            rows = np.multiply(bits.view("<u4")[:, : self.rows], self.rows, dtype=np.intp)
            return np.right_shift(rows, 32, out=rows)
        streams = (Generator(PCG64(self.seed).advance(draw * JUMP)) for draw in draws)
        return np.array([each.choice(self.rows, self.size, replace=False) for each in streams])


@dataclass(frozen=True, eq=False)
class Resamples:
    """Each field is (draws,). A slope is NaN where the draw's rows do not determine it."""

    slopes: Floats
    std_errors: Floats  # the classic ones; NaN for permutations
    df: Floats


def resample(fit: TallFit, index: int, plan: Plan, draws: int) -> Resamples:
    problem, reach = fit.problem, norm(fit.inverse_factor[index])
    if plan.scheme == "permutation":
        # Freedman and Lane: shuffle the residuals of the model that lacks this coefficient.
        own = _turned(fit, index, last_only=True)[:, 0]
        reduced = problem.weighted(fit.residuals) + own * (fit.coefficients[index] / reach)
        slopes = plan.map(lambda rows: reduced.take(rows) @ own, draws) * reach
        return Resamples(slopes, *np.full((2, draws), np.nan))
    scale = fit.residual_norm or 1.0
    columns = np.empty((plan.rank + 1, plan.rows))
    columns[:-1], columns[-1] = _turned(fit, index).T, problem.weighted(fit.residuals) / scale
    xx, xy, yy, rank = plan.map(lambda rows: _partialled(_grams(columns, rows)), draws)
    df = np.where(rank < plan.size, plan.size - rank, np.nan)
    errors = np.sqrt(np.maximum(yy - xy * xy / xx, 0) / df / xx)
    return Resamples(fit.coefficients[index] + reach * scale * xy / xx, reach * scale * errors, df)


def added_variable(fit: TallFit, index: int) -> tuple[Floats, Floats]:
    """(n,) twice: a column and y, less what the other columns explain, about their own means."""
    problem, means = fit.problem, fit.summary.means
    own = _turned(fit, index, last_only=True)[:, 0] / np.sqrt(problem.row_weights)
    x = own / norm(fit.inverse_factor[index])
    y = fit.coefficients[index] * x + fit.residuals
    return x + means[index - problem.intercept], y + means[-1]


def _turned(fit: TallFit, index: int, last_only: bool = False) -> Floats:
    """(n, rank): Q, with the other coefficients' columns spanned by all but its last."""
    direction = fit.inverse_factor[index] / norm(fit.inverse_factor[index])
    axes = direction[:, None]
    if not last_only:
        axes = np.column_stack([np.linalg.qr(axes, mode="complete").Q[:, 1:], direction])
    transform, problem = whitening(fit) @ axes, fit.problem
    blocks = fit.factors.basis.blocks(problem.X, None, problem.weights)
    return np.concatenate([block.expand() @ transform for block in blocks])


def _grams(columns: Floats, rows: Ints) -> Floats:
    """(b, k, k), for columns (k, n). For a few of them, dot products beat a matrix product."""
    drawn, few = columns.take(rows, axis=1).swapaxes(0, 1), len(columns) <= 6
    return np.asarray(np.vecdot(drawn[:, None], drawn[:, :, None]) if few else drawn @ drawn.mT)


def _partialled(grams: Floats) -> Floats:
    """(4, b): xx, xy and yy of the last two columns once the others are eliminated; the rank."""
    rounding = SINGULAR * np.trace(grams[:, :-1, :-1], axis1=1, axis2=2)
    rank = np.ones(len(grams))
    while grams.shape[1] > 2:
        is_kept = grams[:, 0, 0] > rounding
        multipliers = grams[:, 1:, :1] / np.where(is_kept, grams[:, 0, 0], np.inf)[:, None, None]
        grams, rank = grams[:, 1:, 1:] - multipliers * grams[:, :1, 1:], rank + is_kept
    xx = np.where(grams[:, 0, 0] > rounding, grams[:, 0, 0], np.nan)
    return np.array([xx, grams[:, 0, 1], grams[:, 1, 1], rank])

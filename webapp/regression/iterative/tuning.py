"""Rates and step budgets that suit the data. Rates here are for the half mean squared error."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from ..arrays import Floats, norm, norms
from ..least_squares.fits import Fit
from .landscape import Landscape
from .optimisers import Method, scaled_rows

GENTLE = 0.25  # a default step covers at most this share of the way, so that there is a curve
ILL_CONDITIONED = 100  # the Hessian's condition number
MOST_SCANNED = 2**24  # values: about as many as a default stochastic run sees

# A run's length is limited by counted work, never by the clock, so that it always replays.
# The unit is about a nanosecond.
RUN_WORK, DEFAULT_STOCHASTIC_WORK, QUICK_WORK = 1.5e9, 6e8, 5e7
OPERATIONS = 50  # of a large matrix product, in that unit
STEP_OVERHEAD: dict[Method, float] = {
    "gd": 5e3,
    "momentum": 7e3,
    "adam": 16e3,
    "cg": 14e3,
    "minibatch": 9e3,
    "sgd": 9e3,
}


@dataclass(frozen=True)
class Tuning:
    default: float = np.nan
    best: float = np.nan
    limit: float = np.nan
    momentum: float = 0.0


@dataclass(frozen=True)
class Schedule:
    """Robbins-Monro: a stochastic run's noise dies away only if its rate falls, finally to zero."""

    decay: float
    end: int

    def rates(self, first: float) -> Iterator[float]:
        return (first * (1 - step / self.end) / (1 + self.decay * step) for step in count())


def tune(landscape: Landscape, method: Method, batch: int | None, start: Floats) -> Tuning:
    least, greatest = landscape.eigenvalues
    if method == "cg":
        return Tuning()
    if method == "adam":  # its rate is a distance: how far one step may move a parameter
        squares = landscape.squares
        rate = float(0.1 * norm(squares.A @ start - squares.b) / norms(squares.A).max())
        return Tuning(rate or 0.1)
    if method == "momentum":  # Polyak's values, with a margin from the edge of stability
        root = (1.1 * greatest / least) ** 0.5
        root_beta = float(np.clip((root - 1) / (root + 1), 0.7, 0.9995))
        rate = min((1 - root_beta) ** 2 / least, 0.95 * (1 + root_beta) ** 2 / greatest)
        return Tuning(rate, rate, 2 * (1 + root_beta**2) / greatest, root_beta**2)
    if batch is None:
        best = 2 / (least + greatest)
        # At 1/λmax no step overshoots. An ill-conditioned cost needs nearly the limit, 2/λmax.
        boldest = 1.0 if greatest < ILL_CONDITIONED * least else 1.9
        return Tuning(min(GENTLE / least, best, boldest / greatest), best, 2 / greatest)
    # A batch's curvature exceeds λmax by about a typical row's squared norm over the batch size.
    # The longest row, such as one of a rare category, counts too, or it would enlarge the error.
    sizes = _squared_row_lengths(landscape)
    typical = np.average(sizes, weights=sizes / greatest + 1e-300)
    smoothness = greatest + float(max(typical, sizes.max() / 4)) / batch
    return Tuning(min(GENTLE / least, 0.5 / smoothness), 1 / smoothness, 2 / smoothness)


def _squared_row_lengths(landscape: Landscape) -> Floats:
    problem = landscape.fit.problem
    rows = np.arange(0, problem.rows, problem.rows * problem.parameters // MOST_SCANNED + 1)
    pieces = np.array_split(rows, len(rows) * problem.parameters // 2**18 + 1)
    blocks = (scaled_rows(landscape, piece)[0] for piece in pieces)
    return np.concatenate([np.einsum("ij,ij->i", block, block) for block in blocks])


def step_work(fit: Fit, method: Method, batch: int | None) -> float:
    m, k = fit.summary.design.shape
    step = batch * (60 + 14 * k) + 0.1 * m * k if batch else m * k * (1.0 if k > m else 0.5)
    return float(STEP_OVERHEAD[method] * (1 + k / 500) + step)


def affordable_steps(fit: Fit, method: Method, batch: int | None, work: float) -> int:
    return max(1, int(work / step_work(fit, method, batch)))

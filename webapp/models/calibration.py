"""Inverse prediction: the x at which a curve gives a reading, with the delta method's error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from webapp import regression
from webapp.formula.transforms import Vector
from webapp.models.fit import Fit, memoised
from webapp.models.prediction import predict_rows, unit_variance

INSIDE, OUTSIDE, BISECTIONS = 513, 150, 64


@dataclass(frozen=True)
class Inverse:
    """Each field is (m,). All but `answers` are NaN unless there is exactly one."""

    answers: np.ndarray  # how many x give the reading: within the data, or failing that beyond it
    x: Vector
    std_error: Vector
    low: Vector
    high: Vector


def vagueness(fit: Fit) -> float:
    """Fieller's g. From 1 up the slope could be 0, so that x has no bounded interval."""
    stats = fit.statistics
    return _critical(fit) ** 2 / (stats.f * stats.df_model or math.ulp(0)) if stats.f >= 0 else 0.0


def invert(fit: Fit, y: Vector, counts: Sequence[int]) -> Inverse:
    """`y` is each unknown's mean reading on the model's scale, and `counts` how many it had."""
    grid, curve, is_inside = _tabulated(fit)
    found = np.zeros((2, len(y)), int)
    starts = np.zeros((2, len(y)), int)  # of the step of the grid that holds the answer
    turns = np.flatnonzero(np.diff(np.sign(np.diff(curve)))) + 1
    for first, last in pairwise([0, *turns, len(grid) - 1]):
        sign = np.sign(curve[last] - curve[first])
        stretch, sought = sign * curve[first : last + 1], sign * y
        hits = np.flatnonzero((stretch[0] <= sought) & (sought <= stretch[-1]) & (sign != 0))
        steps = first + np.searchsorted(stretch[1:], sought[hits])
        beyond = (~(is_inside[steps] & is_inside[steps + 1])).astype(int)
        found[beyond, hits] += 1
        starts[beyond, hits] = steps
    answers, steps = (np.where(found[0] > 0, pair[0], pair[1]) for pair in (found, starts))
    low, high, rises = grid[steps], grid[steps + 1], curve[steps + 1] > curve[steps]
    for _ in range(BISECTIONS):
        middle = low / 2 + high / 2
        is_below = (_fitted(fit, middle) < y) == rises
        low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
    x = low / 2 + high / 2
    # A jump or a pole brackets a reading without ever giving it.
    is_met = np.abs(_fitted(fit, x) - y) <= 1e-6 * np.abs(curve[steps + 1] - curve[steps])
    answers = np.where((answers == 1) & ~is_met, 0, answers)
    error = _errors(fit, x, y, counts, (grid[steps + 1] - grid[steps]) / 100)
    x, error = (np.where(answers == 1, each, np.nan) for each in (x, error))
    margin = _critical(fit) * error if vagueness(fit) < 1 else np.nan
    return Inverse(answers, x, error, x - margin, x + margin)


def _errors(fit: Fit, x: Vector, y: Vector, counts: Sequence[int], step: Vector) -> Vector:
    sigma = fit.covariance.sigma if fit.covariance else fit.least_squares.sigma
    with np.errstate(all="ignore"):
        slope = (_fitted(fit, x + step) - _fitted(fit, x - step)) / (2 * step)
        at = predict_rows(fit, {fit.design.numeric[0]: x})
        of_fit = (at.mean_high - at.fit) / _critical(fit)
        of_reading = sigma * np.sqrt(unit_variance(fit, y) / np.array(counts))
        return np.asarray(np.hypot(of_fit, of_reading) / np.abs(slope))


def _critical(fit: Fit) -> float:
    df = fit.covariance.df if fit.covariance else fit.least_squares.df_resid
    return regression.critical_t(df, fit.model.level)


def _fitted(fit: Fit, x: Vector) -> Vector:
    """NaN where the model is undefined."""
    name, encoding = fit.design.numeric[0], fit.design.encoding
    usable, values = encoding.accepts({name: x}), np.full(len(x), np.nan)
    with np.errstate(all="ignore"):
        values[usable] = fit.optimum.predict(encoding.matrix({name: x[usable]}))
    return values


@memoised
def _tabulated(fit: Fit) -> tuple[Vector, Vector, np.ndarray]:
    """The fit over the data, and beyond it on each side for as long as it keeps its direction."""
    low, high = fit.sample.ranges[fit.design.numeric[0]]
    inside = np.linspace(low, high, INSIDE)
    if low > 0:  # for a log of values that span powers of ten
        inside = np.union1d(inside, np.geomspace(low, high, INSIDE)[1:-1] * (1 + 1e-7))
    inside = inside[np.isfinite(_fitted(fit, inside))]
    reach, shrinking = (
        (high - low) * np.geomspace(1e-3, 1e9, OUTSIDE),
        np.geomspace(0.9, 1e-30, OUTSIDE),
    )
    sides = []
    for end, inner, way in ((low, inside[1], -1), (high, inside[-2], 1)):
        beyond = np.r_[end + way * reach, end * shrinking]  # towards 0 too, where a log ends
        beyond = way * np.sort(way * beyond[way * (beyond - end) > 0])
        steps = np.sign(np.diff(_fitted(fit, np.r_[inner, end, beyond])))
        is_kept = np.logical_and.accumulate((steps[1:] == steps[0]) | (steps[1:] == 0))
        sides.append(beyond[is_kept & (steps[1:] != 0)])
    grid = np.r_[sides[0][::-1], inside, sides[1]]
    return grid, _fitted(fit, grid), (low <= grid) & (grid <= high)

"""The update rules. Each yields the parameters after every step, and the gradient that it used.

Rates here are for the half mean squared error.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Literal

import numpy as np

from .arrays import Floats, Ints
from .landscape import Landscape

Method = Literal["gd", "momentum", "adam", "minibatch", "sgd", "cg"]
Gradient = Callable[[Floats], Floats]
Steps = Iterator[tuple[Floats, Floats]]

ADAM_MEMORY = (0.9, 0.999)
SHUFFLED_ROWS = 2**18  # beyond this a run sees few rows twice, and drawing them is as good


def heavy_ball(theta: Floats, gradient: Gradient, rates: Iterator[float], momentum: float) -> Steps:
    """Plain descent when the momentum is zero."""
    velocity = np.zeros(len(theta))
    for rate in rates:
        slope = gradient(theta)
        velocity = momentum * velocity + slope if momentum else slope
        theta = theta - rate * velocity
        yield theta, slope


def adam(theta: Floats, gradient: Gradient, rate: float) -> Steps:
    """Adam in its AMSGrad form, without which a constant rate circles the optimum for ever."""
    first, second = ADAM_MEMORY
    mean, square, peak = np.zeros((3, len(theta)))
    floor = 1e-8 * np.abs(gradient(theta)).max() or 1.0
    for step in count(1):
        slope = gradient(theta)
        mean = first * mean + (1 - first) * slope
        square = second * square + (1 - second) * slope * slope
        peak = np.maximum(peak, square)
        size = np.sqrt(peak / (1 - second**step)) + floor
        theta = theta - rate / (1 - first**step) * mean / size
        yield theta, slope


def conjugate_gradients(theta: Floats, landscape: Landscape) -> Steps:
    """Ends when rounding leaves no direction to go in."""
    slope = landscape.gradient(theta)
    direction = -slope
    while (curvature := direction @ (bend := landscape.curvature_times(direction))) > 0:
        steepness = slope @ slope
        theta = theta + steepness / curvature * direction
        yield theta, slope
        slope = slope + steepness / curvature * bend
        direction = (slope @ slope) / steepness * direction - slope


def scaled_rows(landscape: Landscape, rows: Ints) -> tuple[Floats, Floats]:
    """Some rows of the design in the space descended in, and of y, weighted."""
    problem, space = landscape.fit.problem, landscape.space
    design = np.ones((len(rows), problem.parameters))
    design[:, problem.intercept :] = problem.X.dense(rows)
    design -= space.centres
    design /= space.scales
    if problem.weights is None:
        return design, problem.y[rows]
    roots = np.sqrt(problem.weights[rows] * (problem.rows / landscape.fit.summary.total_weight))
    return design * roots[:, None], problem.y[rows] * roots


def batch_gradient(landscape: Landscape, batch: int, seed: int) -> Gradient:
    """A gradient that takes the next batch of shuffled rows at each call."""
    batches, penalty = _batches(landscape, batch, seed), landscape.penalty

    def gradient(theta: Floats) -> Floats:
        design, y = next(batches)
        slope: Floats = (design.dot(theta) - y).dot(design) / batch
        return slope if penalty is None else slope + penalty * theta

    return gradient


def _batches(landscape: Landscape, batch: int, seed: int) -> Iterator[tuple[Floats, Floats]]:
    n, k = landscape.fit.problem.rows, landscape.fit.problem.parameters
    random = np.random.default_rng(seed)
    at_once = batch * max(1, min(8192, 2**20 // k) // batch)
    waiting = np.empty(0, np.intp)
    while True:
        if len(waiting) < at_once:
            if n > SHUFFLED_ROWS:
                fresh = random.integers(n, size=at_once)
            else:
                fresh = random.permuted(np.tile(np.arange(n), (at_once // n + 1, 1)), axis=1)
            waiting = np.append(waiting, fresh)
        design, y = scaled_rows(landscape, waiting[:at_once])
        waiting = waiting[at_once:]
        yield from zip(design.reshape(-1, batch, k), y.reshape(-1, batch), strict=True)

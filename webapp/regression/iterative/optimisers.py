"""The update rules. Each yields the parameters after every step.

Rates here are for the half mean squared error.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..matrix import Problem
from .landscape import Landscape

Method = Literal["gd", "momentum", "adam", "minibatch", "sgd", "cg"]
Gradient = Callable[[Floats], Floats]
Steps = Iterator[Floats]

ADAM_DECAYS = (0.9, 0.999)
ADAM_EPSILON = 1e-8  # times the largest entry of the first gradient, to suit any units
SHUFFLED_ROWS = 2**18  # beyond this, sample with replacement: a run sees few rows twice anyway


def heavy_ball(theta: Floats, gradient: Gradient, rates: Iterator[float], momentum: float) -> Steps:
    """Polyak's heavy ball, which is plain gradient descent when the momentum is zero."""
    velocity = np.zeros(len(theta))
    for rate in rates:
        grad = gradient(theta)
        velocity = momentum * velocity + grad if momentum else grad
        theta = theta - rate * velocity
        yield theta


def adam(theta: Floats, gradient: Gradient, rate: float) -> Steps:
    """Adam in its AMSGrad form, without which a constant rate circles the optimum for ever."""
    first, second = ADAM_DECAYS
    mean, square, peak = np.zeros((3, len(theta)))
    epsilon = ADAM_EPSILON * np.abs(gradient(theta)).max() or 1.0
    for step in count(1):
        grad = gradient(theta)
        mean = first * mean + (1 - first) * grad
        square = second * square + (1 - second) * grad * grad
        peak = np.maximum(peak, square)
        size = np.sqrt(peak / (1 - second**step)) + epsilon
        direction = mean / (1 - first**step) / size
        theta = theta - rate * direction
        yield theta


def conjugate_gradients(theta: Floats, landscape: Landscape) -> Steps:
    """Hestenes and Stiefel's method. It ends when rounding leaves no direction to go in."""
    direction = grad = landscape.gradient(theta)
    while (curvature := direction @ (product := landscape.hessian_times(direction))) > 0:
        squared_norm = grad @ grad
        rate = squared_norm / curvature
        theta = theta - rate * direction
        yield theta
        grad = grad - rate * product
        direction = grad + (grad @ grad) / squared_norm * direction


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
        grad: Floats = (design.dot(theta) - y).dot(design) / batch
        return grad if penalty is None else grad + penalty * theta

    return gradient


def _batches(landscape: Landscape, batch: int, seed: int) -> Iterator[tuple[Floats, Floats]]:
    for rows in shuffled_rows(landscape.fit.problem, batch, seed):
        design, y = scaled_rows(landscape, rows.ravel())
        yield from zip(design.reshape(*rows.shape, -1), y.reshape(rows.shape), strict=True)


def shuffled_rows(problem: Problem, batch: int, seed: int) -> Iterator[Ints]:
    """The rows that each step draws, for many steps at a time: (steps, batch)."""
    n, random = problem.rows, np.random.default_rng(seed)
    at_once = batch * max(1, min(8192, 2**20 // problem.parameters) // batch)
    waiting = np.empty(0, np.intp)
    while True:
        if len(waiting) < at_once:
            if n > SHUFFLED_ROWS:
                fresh = random.integers(n, size=at_once)
            else:
                fresh = random.permuted(np.tile(np.arange(n), (at_once // n + 1, 1)), axis=1)
            waiting = np.append(waiting, fresh)
        yield waiting[:at_once].reshape(-1, batch)
        waiting = waiting[at_once:]

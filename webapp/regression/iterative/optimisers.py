"""The update rules. Each yields the parameters after every step, and the gradient that it used.

Rates here are for the half mean squared error.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from .landscape import Landscape

Method = Literal["gd", "momentum", "adam", "minibatch", "sgd", "cg"]
Gradient = Callable[[Floats], Floats]
Steps = Iterator[tuple[Floats, Floats]]

ADAM_DECAYS = (0.9, 0.999)
SHUFFLED_ROWS = 2**18  # beyond this, sample with replacement: a run sees few rows twice anyway


def heavy_ball(theta: Floats, gradient: Gradient, rates: Iterator[float], momentum: float) -> Steps:
    """Polyak's heavy ball, which is plain gradient descent when the momentum is zero."""
    velocity = np.zeros(len(theta))
    for rate in rates:
        grad = gradient(theta)
        velocity = momentum * velocity + grad if momentum else grad
        theta = theta - rate * velocity
        yield theta, grad


def adam(theta: Floats, gradient: Gradient, rate: float) -> Steps:
    """Adam in its AMSGrad form, without which a constant rate circles the optimum for ever."""
    first, second = ADAM_DECAYS
    mean, square, peak = np.zeros((3, len(theta)))
    epsilon = 1e-8 * np.abs(gradient(theta)).max() or 1.0
    for step in count(1):
        grad = gradient(theta)
        mean = first * mean + (1 - first) * grad
        square = second * square + (1 - second) * grad * grad
        peak = np.maximum(peak, square)
        size = np.sqrt(peak / (1 - second**step)) + epsilon
        theta = theta - rate / (1 - first**step) * mean / size
        yield theta, grad


def conjugate_gradients(theta: Floats, landscape: Landscape) -> Steps:
    """Hestenes and Stiefel's method. It ends when rounding leaves no direction to go in."""
    grad = landscape.gradient(theta)
    direction = -grad
    while (curvature := direction @ (product := landscape.hessian_times(direction))) > 0:
        squared_norm = grad @ grad
        theta = theta + squared_norm / curvature * direction
        yield theta, grad
        grad = grad + squared_norm / curvature * product
        direction = (grad @ grad) / squared_norm * direction - grad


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

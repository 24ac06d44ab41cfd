"""Each update rule, step by step, against its formula applied to the rows themselves."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from webapp.regression import DescentOptions, descend, least_squares

either_cost = pytest.mark.parametrize(("cost", "factor"), [("half_mse", 1), ("mse", 2)])


def run(plane, method, **options):
    return descend(least_squares(plane.problem), method, DescentOptions(scale=False, **options))


def gradient(plane, theta):
    """Of half the weighted mean squared error."""
    errors = plane.design @ theta - plane.problem.y
    return plane.design.T @ (plane.weights * errors) / plane.weights.sum()


@either_cost
def test_momentum_is_polyak_s_heavy_ball(plane, cost, factor):
    """θ ← θ − α∇J(θ) + β(θ − the θ before)."""
    theta = previous = np.ones(plane.design.shape[1])
    got = run(plane, "momentum", rate=0.005, iterations=20, start=theta, cost=cost)
    assert 0.4 < got.momentum < 1
    for step in range(21):
        assert_allclose(got.path[step], theta, rtol=1e-10)
        inertia = got.momentum * (theta - previous)
        previous, theta = theta, theta - 0.005 * factor * gradient(plane, theta) + inertia


@either_cost
def test_adam_is_amsgrad_with_bias_correction(plane, cost, factor):
    theta = np.ones(plane.design.shape[1])
    got = run(plane, "adam", rate=0.5, iterations=150, start=theta, cost=cost)
    epsilon = 1e-8 * np.abs(factor * gradient(plane, theta)).max()  # relative, to suit any units
    m = v = v_max = 0
    for t in range(1, 151):
        g = factor * gradient(plane, theta)
        m = 0.9 * m + 0.1 * g
        v = 0.999 * v + 0.001 * g**2
        v_max = np.maximum(v_max, v)
        theta = theta - 0.5 * (m / (1 - 0.9**t)) / (np.sqrt(v_max / (1 - 0.999**t)) + epsilon)
        assert_allclose(got.path[t], theta, rtol=1e-9)
    assert (v < v_max).all()  # the run was long enough to tell AMSGrad from plain Adam

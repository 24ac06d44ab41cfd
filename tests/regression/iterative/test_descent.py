import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from webapp.regression import DescentOptions, descend, fit, least_squares, penalised

METHODS = ["gd", "momentum", "adam", "cg", "minibatch", "sgd"]
THREE = fit([1, 2, 3], [5.5, 7.5, 11.3])
VALLEY = fit(np.arange(2000.0, 2030), np.sin(np.arange(30)) + np.arange(30))


def run(best, method="gd", **options):
    return descend(best, method, DescentOptions(**options))


@pytest.mark.parametrize("ridge", [0, 0.3])
@pytest.mark.parametrize("method", METHODS)
def test_defaults_reach_the_optimum(plane, method, ridge):
    best = least_squares(plane.problem)
    want = penalised(best, "ridge", ridge).coefficients if ridge else plane.statsmodels().params
    got = run(best, method, ridge=ridge)
    assert got.status == "converged"
    assert_allclose(got.estimates, want, rtol=0.02 if got.batch else 1e-6)


@pytest.mark.parametrize(("cost", "factor"), [("half_mse", 1), ("mse", 2)])
def test_the_steps_are_the_textbook_ones(plane, cost, factor):
    A, y, w = plane.design, plane.problem.y, plane.weights / plane.weights.sum()
    theta = np.ones(A.shape[1])
    got = run(
        least_squares(plane.problem), rate=0.01, iterations=8, scale=False, cost=cost, start=theta
    )
    for step in range(9):
        errors = A @ theta - y
        assert_allclose([*got.path[step], got.cost[step]], [*theta, factor * w @ errors**2 / 2])
        theta = theta - 0.01 * factor * A.T @ (w * errors)
    assert (got.status, got.ending, got.iterations) == ("stopped", "iterations", 8)
    assert_allclose(got.max_stable_rate, 2 / np.linalg.eigvalsh(factor * (A.T * w) @ A)[-1])


@pytest.mark.parametrize("best", [THREE, VALLEY])
def test_the_default_draws_a_curve(best):
    assert 30 <= run(best).iterations <= 100


@pytest.mark.parametrize("method", ["gd", "momentum", "sgd"])
@pytest.mark.parametrize("rate", [5, 1e100, 1e308])
def test_divergence_is_cut_short(method, rate):
    got = run(VALLEY, method, rate=rate)
    assert got.status == "diverged"
    assert got.iterations < 100
    assert np.isfinite([*got.cost, *got.estimates, *got.path.ravel()]).all()


@pytest.mark.parametrize("method", ["minibatch", "sgd"])
@pytest.mark.parametrize("seed", range(3))
def test_a_rare_category_does_not_throw_a_default_run(method, seed):
    random = np.random.default_rng(seed)
    X = np.column_stack([random.normal(size=(20_000, 25)), np.arange(20_000) < 5])
    X[:, 0] = X[:, 1] + X[:, 0] / 10  # a long valley, in which the rate decays slowly
    y = X @ random.normal(size=26) + random.normal(size=20_000)
    least = np.linalg.lstsq(np.c_[np.ones(len(X)), X], y)[1][0] / len(X) / 2
    assert run(fit(X, y), method, seed=seed).cost[-1] < 1.05 * least


def test_a_crawl_is_stopped():
    assert run(VALLEY, scale=False).ending == "crawling"


def test_a_long_run_is_limited_and_thinned():
    got = run(VALLEY, scale=False, iterations=10**6)
    assert got.ending == "work"
    assert len(got.cost) == len(got.steps) == len(got.path) <= 2000
    assert_array_equal(got.steps[[0, 1, 100, -1]], [0, 1, 100, got.iterations])
    assert_allclose(got.original_path[-1], got.estimates)


def test_a_seed_replays_its_run():
    first, again, other = (run(VALLEY, "sgd", seed=seed, iterations=50).cost for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_contours_give_the_cost_of_the_line_that_they_map_to(plane):
    contours = run(least_squares(plane.problem), cost="mse").contours(0, 1)
    point = np.array([3.0, -1.0])
    errors = plane.design @ (contours.origin + contours.axes @ point) - plane.problem.y
    gap = point - contours.optimum
    want = np.average(errors**2, weights=plane.weights)
    assert_allclose(contours.minimum + gap @ contours.hessian @ gap / 2, want)


@pytest.mark.parametrize("method", ["gd", "cg"])
def test_wide_data(wide, method):
    got = run(fit(*wide), method)
    assert_allclose(wide[0] @ got.estimates[1:] + got.estimates[0], wide[1], atol=1e-6)
    assert_allclose(got.space.to_original(got.optimum), got.estimates, atol=1e-6)
    assert_allclose(got.original_path[-1], got.estimates)


@pytest.mark.parametrize("method", METHODS)
def test_constant_and_repeated_columns(method):
    x = np.arange(50.0)
    best = fit(np.column_stack([x, x, np.full(50, 0.1)]), x + np.sin(x))
    got = run(best, method)
    assert got.status == "converged"
    assert best.summary.rss(got.estimates) == pytest.approx(best.rss, rel=1e-2)

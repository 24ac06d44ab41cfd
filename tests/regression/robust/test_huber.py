import numpy as np
import statsmodels.api as sm
from numpy.testing import assert_allclose

from benchmarks.exact import polynomial
from webapp.regression import huber, least_squares


def test_huber_against_statsmodels(plane):
    problem = plane.problem
    got = huber(least_squares(problem))
    want = sm.RLM(problem.weighted(problem.y), problem.weighted(plane.design)).fit(tol=1e-12)
    assert got.converged
    # statsmodels divides by 0.67449, not 0.6745.
    assert_allclose(got.coefficients, want.params, rtol=1e-4)
    assert_allclose(got.row_weights, want.weights, rtol=1e-4)


def test_huber_on_many_rows_reaches_the_textbook_answer_in_fewer_rounds():
    random = np.random.default_rng(1)
    x = random.lognormal(0, 1, 5000)
    y, design = x * random.integers(1, 20, len(x)), np.vander(x, 5, increasing=True)
    roots = np.ones(len(x))
    for _ in range(400):
        want = np.linalg.lstsq(design * roots[:, None], y * roots)[0]
        sizes = np.abs(y - design @ want)
        roots = np.minimum(1, 1.345 * np.median(sizes) / 0.6745 / sizes) ** 0.5
    got = huber(least_squares(polynomial(x, y, 4)))
    assert_allclose(got.coefficients, want, rtol=1e-6)
    assert got.rounds < 30


def test_huber_when_all_rows_but_one_are_on_a_line():
    x = np.arange(20.0)
    got = huber(least_squares(polynomial(x, 1 + 2 * x + 50 * (x == 7), 1)))
    assert_allclose(got.coefficients, [1, 2], rtol=1e-7)
    assert got.row_weights.argmin() == 7

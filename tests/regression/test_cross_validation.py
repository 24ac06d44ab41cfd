import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from benchmarks.exact import hard_problems, polynomial
from webapp.regression import cross_validate, fit, least_squares
from webapp.regression.folds import fold_rows


def refitted_error(problem):
    errors = np.empty(problem.rows)
    for rows in fold_rows(problem.rows, 0):
        others = least_squares(problem.take(np.delete(np.arange(problem.rows), rows)))
        errors[rows] = problem.y[rows] - others.predict(problem.X.take(rows))
    return np.average(errors**2, weights=problem.weights)


def test_cross_validation_is_the_same_as_refitting(model):
    got = cross_validate(least_squares(model.problem))
    assert_allclose(got.validated, refitted_error(model.problem))
    assert_allclose(got.training, model.statsmodels().ssr / model.weights.sum())


def test_every_degree_from_one_fit():
    problem = hard_problems()["a quartic in calendar years"]
    x, y = problem.X.column(0), problem.y
    got = cross_validate(least_squares(polynomial(x, y, 10)), sizes=range(1, 11))
    assert_allclose(
        got.validated, [refitted_error(polynomial(x, y, d)) for d in range(1, 11)], rtol=1e-6
    )


def test_few_rows_are_left_out_one_at_a_time():
    x, y = np.random.default_rng(0).normal(size=(2, 12))
    press = sm.OLS(y, sm.add_constant(x)).fit().get_influence().resid_press
    assert_allclose(cross_validate(fit(x, y)).validated, np.mean(press**2))


def test_a_fold_that_alone_informs_a_column():
    y = np.array([1.0, 2, 3, 4, 10])
    errors = [*((y[:4] - 2.5) * 4 / 3), 10 - y.mean()]
    assert_allclose(
        cross_validate(fit([0, 0, 0, 0, 1], y)).validated, np.mean(np.square(errors)), rtol=1e-4
    )


@pytest.mark.parametrize("weighted", [False, True])
def test_wide_data_are_refitted(wide, weighted):
    """Each fold is predicted by the pseudoinverse of the other rows, centred."""
    (X, y), errors = wide, np.empty(25)
    weights = np.linspace(1, 9, 25) if weighted else None
    for rows in fold_rows(25, 0):
        others = np.delete(np.arange(25), rows)
        centre = X[others].mean(axis=0)  # the fit interpolates, so weights do not move it
        slopes = np.linalg.pinv(X[others] - centre, rtol=1e-10) @ y[others]
        errors[rows] = y[rows] - y[others].mean() - (X[rows] - centre) @ slopes
    got = cross_validate(fit(X, y, weights))
    assert_allclose(got.validated, np.average(errors**2, weights=weights))

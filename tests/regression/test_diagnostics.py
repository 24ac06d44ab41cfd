import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

from benchmarks.exact import hard_problems, polynomial
from webapp import regression
from webapp.regression import cross_validate, fit, influence, least_squares
from webapp.regression.folds import fold_rows


def test_influence(model):
    problem = model.problem
    got = influence(least_squares(problem))
    want = sm.OLS(problem.weighted(problem.y), problem.weighted(model.design)).fit().get_influence()
    assert_allclose(got.leverage, want.hat_matrix_diag)
    assert_allclose(got.standardised, want.resid_studentized_internal)
    assert_allclose(got.cooks_distance, want.cooks_distance[0])
    assert got.most_influential == want.cooks_distance[0].argmax()
    others = problem.weighted(np.c_[model.design, problem.y])[1:]
    sigma = sm.OLS(others[:, -1], others[:, :-1]).fit().scale ** 0.5
    assert_allclose(got.studentised[0], want.resid[0] / sigma / (1 - got.leverage[0]) ** 0.5)


def test_the_tests(model):
    got, want = least_squares(model.problem), model.statsmodels()
    e, fitted, predictors = want.wresid, want.fittedvalues, sm.add_constant(model.design)
    assert_allclose(regression.durbin_watson(got).statistic, durbin_watson(e))
    assert_allclose(regression.breusch_pagan(got).p, het_breuschpagan(e, predictors)[1])
    shape = regression.normality(got)
    assert_allclose(
        [shape.p, shape.skewness, shape.kurtosis],
        [stats.shapiro(e).pvalue, stats.skew(e), stats.kurtosis(e)],
    )
    larger = sm.WLS(model.problem.y, np.c_[model.design, fitted**2, fitted**3], model.weights).fit()
    reset = regression.reset(got)
    assert_allclose([reset.statistic, reset.p], larger.compare_f_test(want)[:2], rtol=1e-6)
    assert_allclose(reset.effect, 1 - larger.ssr / want.ssr, rtol=1e-6)


def test_vif(plane):
    last = sm.WLS(plane.design[:, -1], plane.design[:, :-1], plane.weights).fit()
    assert_allclose(regression.vif(least_squares(plane.problem)), 1 / (1 - last.rsquared))


def test_a_row_of_leverage_one_is_the_most_influential():
    got = influence(fit([8, 8, 8, 19, 8, 8], [6.6, 5.8, 7.7, 12.5, 8.8, 8.5]))
    assert (got.most_influential, got.leverage[3]) == (3, 1)
    assert np.isnan(got.cooks_distance[3])


def test_reset_skips_what_the_model_already_spans():
    y = np.random.default_rng(0).normal(size=30)
    assert np.isnan(regression.reset(fit(np.arange(30) % 2, y)).p)
    x = np.arange(30.0) % 3
    square = sm.OLS(y, np.c_[x**0, x, x**2]).fit().pvalues[-1]
    assert_allclose(regression.reset(fit(x, y)).p, square)


def test_durbin_watson_tells_a_random_walk_from_noise():
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    assert regression.durbin_watson(fit(x, noise)).p > 0.05
    assert regression.durbin_watson(fit(x, noise.cumsum())).p < 1e-6


@pytest.mark.parametrize("X", [[1, 2, 3, 4], np.eye(4)], ids=["exact", "wide"])
def test_no_residuals_means_no_verdict(X):
    got = fit(X, [3, 5, 7, 9])
    checks = (
        regression.durbin_watson,
        regression.breusch_pagan,
        regression.normality,
        regression.reset,
    )
    assert np.isnan([check(got).p for check in checks]).all()
    assert influence(got).most_influential is None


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


def test_wide_data_are_refitted(wide):
    best = fit(*wide)
    assert_allclose(cross_validate(best).validated, refitted_error(best.problem))

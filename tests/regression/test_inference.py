import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from benchmarks.exact import exact_columns, exact_solution, hard_problems, polynomial
from webapp import regression
from webapp.regression import (
    coefficient_table,
    covariance,
    fit,
    least_squares,
    model_statistics,
    predict,
)


@pytest.mark.parametrize("se", ["classic", "hc0", "hc1", "hc2", "hc3"])
def test_coefficient_table(model, se):
    best = least_squares(model.problem)
    got = coefficient_table(best, covariance(best, se), level=0.9)
    want = model.statsmodels(cov_type="nonrobust" if se == "classic" else se.upper(), use_t=True)
    assert_allclose(
        [got.std_error, got.t, got.p, got.low, got.high],
        [want.bse, want.tvalues, want.pvalues, *want.conf_int(0.1).T],
        rtol=1e-7,
    )


def test_model_statistics(model):
    got, want = model_statistics(least_squares(model.problem)), model.statsmodels()
    assert_allclose(
        [got.rss, got.r2, got.adj_r2, got.f, got.f_p, got.df_model, got.sigma**2],
        [
            want.ssr,
            want.rsquared,
            want.rsquared_adj,
            want.fvalue,
            want.f_pvalue,
            want.df_model,
            want.scale,
        ],
    )
    # R counts σ as a parameter, and statsmodels does not.
    assert_allclose([got.aic, got.bic], [want.aic + 2, want.bic + np.log(want.nobs)])


def test_prediction(model):
    got = predict(least_squares(model.problem), model.problem.X.take(slice(9)))
    want = model.statsmodels().get_prediction(model.design[:9], weights=1)
    assert_allclose(
        [got.fit, got.mean_low, got.mean_high, got.low, got.high],
        [want.predicted_mean, *want.conf_int().T, *want.conf_int(obs=True).T],
    )


def test_the_band_of_a_quartic_in_years():
    problem = hard_problems()["a quartic in calendar years"]
    new = polynomial([1960.5, 1990.25, 2030], [], 4).X
    rows, (coefficients, inverse, _) = exact_columns(new, True), exact_solution(problem)
    got = predict(least_squares(problem), new)
    assert_allclose(got.fit, (rows @ coefficients).astype(float), rtol=1e-12)
    variances = (rows @ inverse * rows).sum(axis=1).astype(float)
    widths = (got.mean_high - got.fit) / (got.high - got.fit)
    assert_allclose(widths**2, variances / (1 + variances), rtol=1e-11)


def test_sequential_squares(plane):
    problem, got = plane.problem, regression.sequential_squares(least_squares(plane.problem))
    first = sm.WLS(problem.y, plane.design[:, :-1], plane.weights).fit()
    assert_allclose(got, [first.ess, first.ssr - plane.statsmodels().ssr])


def test_a_standardised_slope_is_the_correlation():
    x, y = np.random.default_rng(0).normal(5, 2, size=(2, 30))
    got = fit(x, y)
    slope = got.coefficients[1] * regression.standardising_factors(got)[0]
    assert slope == pytest.approx(np.corrcoef(x, y)[0, 1])


def test_two_points_allow_no_inference():
    got = fit([2, 4], [7, 13])
    table, statistics = coefficient_table(got, covariance(got, "hc3")), model_statistics(got)
    assert_allclose(table.estimate, [1, 3])
    assert np.isnan([*table.std_error, *table.p, statistics.adj_r2, statistics.f]).all()

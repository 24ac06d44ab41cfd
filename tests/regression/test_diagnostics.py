import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from scipy.linalg import null_space
from scipy.optimize import brentq
from scipy.signal import lfilter
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

from webapp import regression
from webapp.regression import fit, influence, least_squares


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


def exact_durbin_watson(design, d):
    """The two-sided p-value for normal errors, by Imhof's integral for P(Σ(λ − d)z² < 0)."""
    differences = np.diff(null_space(design.T), axis=0)
    shifted = np.linalg.eigvalsh(differences.T @ differences) - d

    def integrand(u):
        terms = shifted * float(u)
        return np.sin(np.arctan(terms).sum() / 2) * np.exp(-np.log1p(terms**2).sum() / 4) / u

    below = 0.5 - float(mpmath.quad(integrand, [0, 0.1, 0.3, 1, mpmath.inf])) / np.pi
    return 2 * min(below, 1 - below)


def test_the_oracle_gives_durbin_and_watson_s_tabled_bound():
    """For 20 rows and one predictor, the one-sided 5% point d_U is 1.411."""
    slowest = np.cos(np.pi * np.outer(np.arange(20) + 0.5, [0, 1]) / 20)
    assert exact_durbin_watson(slowest, 1.411) == pytest.approx(0.1, abs=5e-4)


@pytest.mark.parametrize("rows", [30, 200])
@pytest.mark.parametrize("predictors", ["trend", "noise"])
@pytest.mark.parametrize("z", [-2.5, -2, -1, 1, 2, 2.5])
def test_durbin_watson_s_p_against_the_exact_distribution(rows, predictors, z):
    random = np.random.default_rng(0)
    trend = np.vander(np.linspace(-1, 1, rows), 3)[:, :2]
    X = trend if predictors == "trend" else random.normal(size=(rows, 2))
    noise = random.normal(size=rows)

    def check(correlation):
        return regression.durbin_watson(fit(X, lfilter([1], [1, -correlation], noise)))

    # Errors whose statistic lies about z standard deviations from 2.
    got = check(brentq(lambda rho: check(rho).statistic - 2 - 2 * z / rows**0.5, -0.99, 0.99))
    want = exact_durbin_watson(sm.add_constant(X), got.statistic)
    assert got.p > 0.9 * want
    if (predictors == "trend") == (z > 0):  # the side on which the assumed mean is the true one
        assert got.p == pytest.approx(want, abs=0.5 / rows)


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

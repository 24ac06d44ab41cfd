"""Robust covariances, and all that follows them, against statsmodels."""

import hypothesis
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from webapp import regression
from webapp.regression import Levels, Matrix, Problem, Term, sandwich


def problem_of(seed, rows, levels, weighted, intercept):
    random = np.random.default_rng(seed)
    a, b = random.normal(5, 1, (2, rows))
    codes = random.permutation(np.arange(rows) % levels)
    X = Matrix([Term(((a, 1),)), Term(((b, 2),)), Term((), (Levels(codes, range(1, levels)),))])
    y = a + np.cumsum(random.normal(0, 0.2, rows)) + b * random.normal(0, 1, rows)
    return Problem(X, y, random.uniform(1, 4, rows) if weighted else None, intercept)


def in_statsmodels(problem, se, clusters, lags):
    X = problem.X.dense()
    X = sm.add_constant(X) if problem.intercept else X
    more = {"cluster": {"groups": clusters}, "hac": {"maxlags": lags, "use_correction": True}}
    model = sm.WLS(problem.y, X, problem.row_weights, hasconst=problem.intercept)
    return model.fit(
        cov_type=se if se == "cluster" else se.upper(), cov_kwds=more.get(se), use_t=True
    )


@hypothesis.settings(max_examples=40)
@given(
    seed=st.integers(0, 99),
    shape=st.sampled_from([(60, 3), (2500, 4), (2500, 60)]),
    se=st.sampled_from(["hc1", "hc3", "cluster", "cluster", "hac", "hac"]),
    groups=st.sampled_from([12, 30]),
    lags=st.sampled_from([0, 1, 7, 50]),
    weighted=st.booleans(),
    intercept=st.booleans(),
)
def test_errors_tests_and_bands(monkeypatch, seed, shape, se, groups, lags, weighted, intercept):
    # With room for one cell, clusters are sorted, and they and the lags straddle blocks.
    monkeypatch.setattr(sandwich, "CELLS_AT_ONCE", 1 if seed % 2 else 2**30)
    problem = problem_of(seed, *shape, weighted, intercept)
    clusters = np.random.default_rng(seed).integers(0, groups * shape[1] // 3, problem.rows)
    fit, want = regression.least_squares(problem), in_statsmodels(problem, se, clusters, lags)
    robust = regression.covariance(fit, se, 3.0 * clusters, lags)
    table = regression.coefficient_table(fit, robust)
    assert table.std_error == pytest.approx(want.bse, rel=1e-8)
    assert table.p == pytest.approx(want.pvalues, rel=1e-6)
    statistics = regression.model_statistics(fit, robust)
    assert (statistics.f, statistics.f_p) == pytest.approx((want.fvalue, want.f_pvalue), rel=1e-6)
    band = regression.predict(fit, problem.X.take(slice(5)), robust)
    ends = want.t_test(want.model.exog[:5]).conf_int()
    assert np.c_[band.mean_low, band.mean_high] == pytest.approx(ends, rel=1e-7)


@pytest.mark.parametrize("se", ["hc0", "hc1", "hc2", "hc3", "cluster", "hac"])
def test_what_rests_on_a_row_of_leverage_1_has_no_error(se):
    codes, x = np.r_[np.arange(20) % 2, 2], np.random.default_rng(0).normal(size=21)
    X = Matrix([Term(((x, 1),)), Term((), (Levels(codes, [1, 2]),))])
    fit = regression.least_squares(Problem(X, np.sin(np.arange(21))))
    robust = regression.covariance(fit, se, np.arange(21.0) // 3, 2)
    assert np.isnan(regression.standard_errors(fit, robust)).tolist() == [0, 0, 0, 1]
    assert np.isnan(regression.predict(fit, X, robust).mean_low).tolist() == [0] * 20 + [1]
    assert np.isnan(regression.model_statistics(fit, robust).f)


def test_more_restrictions_than_clusters_have_no_test():
    fit = regression.least_squares(problem_of(0, 60, 6, False, True))
    robust = regression.covariance(fit, "cluster", np.arange(60.0) % 4)
    assert np.isfinite(regression.standard_errors(fit, robust)).all()
    assert np.isnan(regression.model_statistics(fit, robust).f)


def test_one_sided_p_values_are_the_two_tails():
    fit = regression.least_squares(problem_of(1, 60, 3, False, True))
    both, above, below = (
        regression.coefficient_table(fit, alternative=side)
        for side in ("two-sided", "greater", "less")
    )
    assert np.where(both.t > 0, above.p, below.p) == pytest.approx(both.p / 2)
    assert above.p + below.p == pytest.approx(1)

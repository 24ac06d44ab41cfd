"""Each draw against a plain refit of its rows."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from webapp import regression
from webapp.regression import Matrix, Plan, Problem


def fitted(X, y, weights=None, intercept=True):
    return regression.least_squares(Problem(Matrix.of(X), y, weights, intercept))


@given(st.integers(0, 10**6), st.integers(1, 4), st.booleans(), st.booleans(), st.booleans())
def test_a_draw_is_a_refit_of_its_rows(seed, width, weighted, intercept, replaced):
    random = np.random.default_rng(seed)
    X, y = random.normal(5, size=(30, width)) * 10.0 ** np.arange(width), random.normal(size=30)
    weights = random.uniform(0.2, 5, 30) if weighted else np.ones(30)
    fit, index = fitted(X, y, weights, intercept), intercept + seed % width
    plan = Plan(*(("bootstrap", 30, 30) if replaced else ("samples", 30, 14)), fit.rank, seed)
    found, design = regression.resample(fit, index, plan, 4), sm.add_constant(X) if intercept else X
    for draw, rows in enumerate(plan.rows_of(range(4))):
        assert replaced or len(set(rows)) == 14
        expected = sm.WLS(y[rows], design[rows], weights[rows]).fit()
        assert found.slopes[draw] == pytest.approx(expected.params[index], rel=1e-7)
        assert found.std_errors[draw] == pytest.approx(expected.bse[index], rel=1e-7)
        assert found.df[draw] == expected.df_resid


@given(st.integers(0, 10**6), st.integers(1, 3))
def test_a_shuffle_is_freedman_and_lanes(seed, width):
    random = np.random.default_rng(seed)
    X, y = sm.add_constant(random.normal(size=(20, width))), random.normal(size=20)
    fit, reduced = fitted(X[:, 1:], y), sm.OLS(y, np.delete(X, 1, axis=1)).fit()
    plan = Plan("permutation", 20, 20, fit.rank, seed)
    shuffled = (reduced.fittedvalues + reduced.resid[rows] for rows in plan.rows_of(range(3)))
    expected = [sm.OLS(each, X).fit().params[1] for each in shuffled]
    assert regression.resample(fit, 1, plan, 3).slopes == pytest.approx(expected)


def test_a_draw_has_a_slope_just_when_its_rows_determine_it():
    x, rare = np.array([1.0, 1, 1, 1, 2, 3]), np.array([0.0, 0, 0, 1, 0, 0])
    y, plan = np.array([2.0, 1, 4, 3, 8, 5]), Plan("bootstrap", 6, 6, 3, 0)
    design = np.c_[np.ones(6), x, rare]
    slopes = regression.resample(fitted(design[:, 1:], y), 1, plan, 300).slopes
    assert 0 < np.isnan(slopes).sum() < 100
    for slope, rows in zip(slopes, plan.rows_of(range(300)), strict=True):
        ranks = [np.linalg.matrix_rank(design[rows][:, kept]) for kept in ([0, 1, 2], [0, 2])]
        expected = np.linalg.lstsq(design[rows], y[rows])[0][1] if ranks[0] > ranks[1] else np.nan
        assert slope == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("scheme", ["bootstrap", "permutation", "samples"])
def test_more_draws_begin_with_the_same_ones(scheme):
    x, y = np.random.default_rng(1).normal(size=(2, 3000))
    fit, plan = (
        fitted(x[:, None], y),
        Plan(scheme, 3000, 2000 if scheme == "samples" else 3000, 2, 5),
    )
    assert plan.batch < 90
    few, many = (regression.resample(fit, 1, plan, draws).slopes for draws in (25, 90))
    assert few == pytest.approx(many[:25], rel=1e-12)
    assert len(set(many)) == 90


@pytest.mark.parametrize(("scheme", "size"), [("bootstrap", 7), ("permutation", 7), ("samples", 3)])
def test_every_row_is_as_likely_in_every_place_whatever_came_before(scheme, size):
    rows = np.array(list(Plan(scheme, 7, size, 2, 0).rows_of(range(5000))))
    for place in range(size):
        pairs = np.bincount(7 * rows[:-1:2, place] + rows[1::2, place], minlength=49)
        assert chisquare(pairs).pvalue > 1e-3

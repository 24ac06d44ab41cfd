import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import ElasticNet, Ridge

from webapp.regression import NoConvergence, fit, least_squares, penalised, penalty_path
from webapp.regression.folds import fold_rows

SHARES = {"ridge": 0, "lasso": 1, "elastic": 0.5}


def scikit_learn(X, y, weights, intercept, penalty, strength):
    centred = X - np.average(X, axis=0, weights=weights)
    scales = np.sqrt(np.average(centred**2, axis=0, weights=weights))
    if penalty == "ridge":
        model = Ridge(strength * weights.sum())
    else:
        model = ElasticNet(strength, l1_ratio=SHARES[penalty], tol=1e-13, max_iter=10**6)
    model.set_params(fit_intercept=intercept).fit(X / scales, y, weights)
    return np.r_[[model.intercept_] * intercept, model.coef_ / scales]


@pytest.mark.parametrize("penalty", SHARES)
def test_against_scikit_learn(model, penalty):
    problem = model.problem
    got = penalised(least_squares(problem), penalty, 0.2).coefficients
    want = scikit_learn(
        problem.X.dense(), problem.y, model.weights, problem.intercept, penalty, 0.2
    )
    assert_allclose(got, want, rtol=1e-8, atol=1e-10)
    assert_array_equal(got == 0, want == 0)


@pytest.mark.parametrize("penalty", SHARES)
def test_wide_data(wide, penalty):
    got = penalised(fit(*wide), penalty, 0.05).coefficients
    assert_allclose(got, scikit_learn(*wide, np.ones(25), True, penalty, 0.05), atol=1e-9)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    seed=st.integers(0, 999),
    rows=st.sampled_from([4, 9, 60]),
    penalty=st.sampled_from(list(SHARES)),
    strength=st.sampled_from([0, 1e-7, 1e-3, 0.1, 50]),
)
def test_optimality_with_correlated_and_dependent_columns(seed, rows, penalty, strength):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 1)) + 0.01 * random.normal(size=(rows, 8))
    X = np.column_stack([X, X[:, 0], X[:, 1] - X[:, 2]])
    y = X[:, 0] + random.normal(size=rows)
    got = penalised(fit(np.column_stack([X, np.full(rows, 0.1)]), y), penalty, strength)
    assert got.coefficients[-1] == 0
    beta, l1 = got.coefficients[1:-1] * X.std(axis=0), strength * SHARES[penalty]
    slope = got.residuals @ (X / X.std(axis=0)) / rows - (strength - l1) * beta
    assert_allclose(slope[beta != 0], l1 * np.sign(beta[beta != 0]), atol=1e-9)
    assert (np.abs(slope) <= l1 + 1e-9).all()


@pytest.mark.parametrize("penalty", SHARES)
def test_cross_validation_scales_inside_each_fold(plane, penalty):
    problem, w = plane.problem, plane.weights
    got, X, y = penalty_path(least_squares(problem), penalty, seed=4), problem.X.dense(), problem.y
    model, errors = (problem.intercept, penalty, got.lambdas[20]), np.empty(len(y))
    for rows in fold_rows(len(y), 4):
        others = (np.delete(values, rows, axis=0) for values in (X, y, w))
        errors[rows] = y[rows] - plane.design[rows] @ scikit_learn(*others, *model)
    assert_allclose(got.cv_mean[20], np.average(errors**2, weights=w))
    assert_allclose(got.coefficients[20], scikit_learn(X, y, w, *model))


@pytest.mark.parametrize("penalty", SHARES)
def test_a_timestamp_without_an_intercept(penalty):
    """So far from zero, a column is an intercept that costs next to no penalty."""
    X, noise = np.split(np.random.default_rng(0).normal(size=(20, 3)), [2], axis=1)
    y = 5 + X @ [2, -1] + noise[:, 0]
    stamps = 1.8e9 + np.arange(20) % 2
    got = penalised(fit(np.c_[stamps, X], y, intercept=False), penalty, 0.1).coefficients
    want = scikit_learn(X, y, np.ones(20), True, penalty, 0.1)
    assert_allclose(got * [1.8e9, 1, 1], want, rtol=1e-5)


def test_two_timestamps_without_an_intercept_suit_ridge_but_not_the_lasso():
    a, b, y = np.random.default_rng(0).normal(size=(3, 20))
    X = 1.8e9 + np.c_[a, b]
    best = fit(X, y, intercept=False)
    with pytest.raises(NoConvergence):
        penalised(best, "lasso", 0.1)
    augmented = np.vstack([X, np.diag(X.std(axis=0)) * (20 * 0.1) ** 0.5])
    want = np.linalg.lstsq(augmented, np.r_[y, 0, 0])[0]
    assert_allclose(penalised(best, "ridge", 0.1).coefficients, want, rtol=1e-4)


def test_the_lasso_finds_the_columns_that_matter(wide):
    best = fit(*wide)
    path = penalty_path(best, "lasso")
    assert not path.standardised[0].any()
    assert penalised(best, "lasso", path.best).coefficients[1] > 1

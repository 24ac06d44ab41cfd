import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.exact import hard_problems, polynomial
from webapp.regression import correct_digits, fit, least_squares, solve_direct

X, Y = np.array([1.0, 2, 3]), np.array([5.5, 7.5, 11.3])


def test_each_solver_reaches_the_optimum(model):
    best, want = least_squares(model.problem), model.statsmodels().params
    for name in ["normal", "qr", "svd"] + ["closed"] * (model.problem.X.shape[1] == 1):
        assert_allclose(solve_direct(best, name).estimates, want, rtol=1e-8)


@pytest.mark.parametrize("copies", [1, 500_000])
def test_the_working_from_rows_and_from_the_summary(copies):
    best, A = fit(np.tile(X, copies), np.tile(Y, copies)), np.column_stack([np.ones(3), X])
    closed, normal, qr, svd = (
        solve_direct(best, name).working for name in ("closed", "normal", "qr", "svd")
    )
    assert_allclose([closed.x_mean, closed.y_mean], [2, 8.1])
    assert_allclose([closed.sxy / copies, closed.sxx / copies], [5.8, 2])
    assert_allclose(normal.gram / copies, [[3, 6], [6, 14]])
    assert_allclose(qr.triangle.T @ qr.rotated / copies, A.T @ Y)
    assert_allclose(svd.right * svd.singular_values**2 @ svd.right.T / copies, A.T @ A)


def test_the_normal_equation_loses_digits_that_qr_keeps():
    best = least_squares(hard_problems()["degree 10, far from zero"])
    normal, qr = (correct_digits(best, solve_direct(best, s).estimates) for s in ("normal", "qr"))
    assert normal < 2 < 5 < qr


def test_a_breakdown_is_reported():
    best = least_squares(polynomial(X * 1e200, Y, 1))
    run = solve_direct(best, "normal")
    assert run.breakdown
    assert correct_digits(best, run.estimates) == 0


def test_svd_splits_a_repeated_column():
    best = fit(np.column_stack([X, X]), Y)
    run = solve_direct(best, "svd")
    assert_allclose(run.estimates, [2.3, 1.45, 1.45])
    assert correct_digits(best, run.estimates) > 13
    assert_allclose(solve_direct(best, "qr").estimates, [2.3, 2.9, np.nan])


def test_svd_on_wide_data(wide):
    best = fit(*wide)
    assert_allclose(solve_direct(best, "svd").estimates, best.coefficients, atol=1e-12)

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.exact import digits, exact_fit, hard_problems, polynomial
from webapp.messages import Refusal
from webapp.regression import Levels, Matrix, Problem, Term, fit, influence, least_squares, work
from webapp.regression.least_squares.solve import solve

HARD = hard_problems()


@pytest.mark.parametrize("algorithm", ["cholesky", "extended_cholesky"])
def test_both_precisions_match_statsmodels(model, algorithm):
    got, want = solve(model.problem, try_float64=algorithm == "cholesky"), model.statsmodels()
    assert got.algorithm == algorithm
    assert_allclose(got.coefficients, want.params, rtol=1e-9)
    assert_allclose(got.std_errors, want.bse, rtol=1e-10)
    assert_allclose(got.residuals, want.resid, atol=1e-10)
    A = model.problem.weighted(np.column_stack([model.design, model.problem.y]))
    assert_allclose(got.summary.factor.T @ got.summary.factor, A.T @ A, atol=1e-8)
    assert_allclose(got.condition, np.linalg.cond((A / np.linalg.norm(A, axis=0))[:, :-1]))


@pytest.mark.parametrize("name", HARD)
def test_thirteen_digits_on_hard_problems(name):
    got, (coefficients, errors) = least_squares(HARD[name]), exact_fit(HARD[name])
    assert digits(got.coefficients, coefficients) >= 13
    assert digits(got.std_errors, errors) >= 13


@pytest.mark.parametrize("name", ["a quartic in calendar years", "degree 10, far from zero"])
def test_many_rows_stay_accurate(name):
    repeated = HARD[name].take(np.tile(np.arange(60), 1000))
    assert digits(least_squares(repeated).coefficients, exact_fit(HARD[name])[0]) >= 12


def test_timestamps_by_group():
    random = np.random.default_rng(0)
    x, groups = 1.79e9 + np.arange(40.0), (Levels(np.arange(40) % 3, [1, 2]),)
    terms = [Term(((x.copy(), power),), by) for by in ((), groups) for power in (1, 2)]
    problem = Problem(Matrix([Term(levels=groups), *terms]), random.normal(size=40))
    got, (coefficients, errors) = least_squares(problem), exact_fit(problem)
    assert min(digits(got.coefficients, coefficients), digits(got.std_errors, errors)) >= 13


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    seed=st.integers(0, 99),
    degree=st.integers(1, 2),
    offset=st.sampled_from([0, 1e3, -1e9, 1e14]),
    x_unit=st.sampled_from([1e-60, 1e-12, 1, 1e60]),
    y_unit=st.sampled_from([1e-150, 1, 1e150]),
)
def test_any_units_and_offsets(seed, degree, offset, x_unit, y_unit):
    x, y = np.random.default_rng(seed).normal(size=(2, 12))
    problem = polynomial((10 * x + offset) * x_unit, y * y_unit, degree)
    got, (coefficients, errors) = least_squares(problem), exact_fit(problem)
    assert min(digits(got.coefficients, coefficients), digits(got.std_errors, errors)) >= 13


@pytest.mark.parametrize("unit", [1e-300, 1e-150, 1e150, 1e300])
def test_extreme_units_on_arrays(unit):
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    plain, scaled = fit(x, y), fit(x * unit, y * unit)
    assert_allclose(scaled.coefficients, plain.coefficients * [unit, 1], rtol=1e-12)
    assert_allclose(scaled.std_errors, plain.std_errors * [unit, 1], rtol=1e-12)
    assert scaled.r2 == pytest.approx(plain.r2)


def test_a_power_out_of_range_is_refused():
    with pytest.raises(Refusal, match="too large"):
        least_squares(polynomial(np.arange(9) * 1e150, np.arange(9), 3))


@pytest.mark.parametrize("try_float64", [True, False])
def test_exact_fits_are_clean(try_float64):
    x = np.arange(1, 8) / 10
    got = solve(polynomial(x, 3 * x, 2), try_float64=try_float64)
    assert_allclose(got.coefficients, [0, 3, 0], rtol=1e-14, atol=0)
    assert (got.rss, got.r2) == (0, 1)
    flat = solve(polynomial(x, np.full(7, 0.1), 1), try_float64=try_float64)
    assert_array_equal(flat.coefficients, [0.1, 0])
    assert np.isnan(flat.r2)


def test_dependent_columns_are_named_and_left_out():
    a, b, y = np.random.default_rng(0).normal(size=(3, 30))
    got = fit(np.column_stack([a, 1.8 * a + 32, np.full(30, 7), b, a - b, 0 * a]), y)
    assert got.dependencies == {2: (0, 1), 3: (0,), 5: (1, 4), 6: ()}
    want = exact_fit(Problem(Matrix.of(np.column_stack([a, b])), y))
    assert_allclose([got.coefficients[[0, 1, 4]], got.std_errors[[0, 1, 4]]], want, rtol=1e-13)
    assert np.isnan(got.coefficients[[2, 3, 5, 6]]).all()


def test_a_dependent_column_inside_a_later_power():
    x, y = np.arange(20.0), np.random.default_rng(0).normal(size=20)
    z = 2 * x + 5
    terms = [Term(((x, 1),)), Term(((z, 1),)), Term(((z, 2),))]
    got = least_squares(Problem(Matrix(terms), y))
    assert_allclose(got.coefficients[[0, 1, 3]], exact_fit(Problem(Matrix(terms[::2]), y))[0])


def test_a_degree_beyond_the_distinct_values():
    got = least_squares(polynomial(np.arange(12) % 3 + 2000, np.arange(12) ** 2, 4))
    assert (got.rank, list(got.dependencies)) == (3, [3, 4])


def test_only_an_intercept():
    got = least_squares(Problem(Matrix([], rows=3), np.array([1.0, 2, 6])))
    assert_allclose([got.coefficients, got.std_errors], [[3], [(7 / 3) ** 0.5]])


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([0.1, 0.1, 0.1], [1, 2, 4], "all the same"),
        ([[1, 2, 3]], [1], "do not vary"),
        ([1, np.nan, 3], [1, 2, 4], "missing"),
        ([1, 2, 3], [1, np.inf, 4], "infinite"),
        ([1, 2], [1, 2, 4], "one row for each"),
        ([], [], "nothing to fit"),
    ],
)
def test_refusals(X, y, cause):
    with pytest.raises(Refusal, match=cause):
        fit(X, y)


def test_wide_data_get_the_minimum_norm(wide):
    X, y = wide
    got, slopes = fit(X, y), np.linalg.pinv(X - X.mean(axis=0), rtol=1e-10) @ y
    assert (got.underdetermined, got.df_resid, got.r2) == (True, 0, 1)
    assert_allclose(got.coefficients, [y.mean() - X.mean(axis=0) @ slopes, *slopes], atol=1e-12)
    assert_allclose(fit(X, y, intercept=False).coefficients, np.linalg.pinv(X) @ y, atol=1e-12)


def test_repeated_wide_rows_get_their_weighted_mean(wide):
    X, _ = wide
    got = fit(X[[0, 0, 1, 2]], [1, 5, 7, 9], weights=[3, 1, 1, 1])
    assert_allclose([got.fitted, got.predict(got.problem.X)], [[2, 2, 7, 9]] * 2)


def test_a_large_category_is_never_made_dense():
    random = np.random.default_rng(0)
    codes, y = np.arange(100_000) % 500, random.normal(size=100_000)
    problem = Problem(Matrix([Term(levels=(Levels(codes, range(1, 500)),))]), y)
    tracemalloc.start()
    got = least_squares(problem)
    leverage = influence(got).leverage
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000 * 500 * 8 / 10
    assert_allclose(got.fitted[:500], y.reshape(-1, 500).mean(axis=0), atol=1e-10)
    assert_allclose(leverage, 1 / 200)


@pytest.mark.parametrize(
    ("rows", "columns", "allowed"),
    [(10**6, 10, True), (20_000, 1000, True), (500, 10_000, True), (10**6, 5000, False)],
)
def test_work_tells_large_jobs_from_small(rows, columns, allowed):
    problem = Problem(Matrix.of(np.broadcast_to(0.0, (rows, columns))), np.zeros(rows))
    assert (work(problem) < 1e12) == allowed
    assert work(replace(problem, intercept=False)) < work(problem)

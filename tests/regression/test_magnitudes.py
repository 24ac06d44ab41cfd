"""At any magnitude, every estimator and solver ends with the right answer or a refusal."""

from contextlib import suppress
from functools import partial

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

from webapp import regression
from webapp.regression import DescentOptions, Matrix, OutOfRange, Problem, RegressionError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def penalised(penalty, fit, y_unit):
    strength = 0.125 * y_unit if penalty == "lasso" else 0.125
    return regression.penalised(fit, penalty, strength).coefficients


def cross_validated(penalty, fit, _):
    path = regression.penalty_path(fit, penalty)
    return path.coefficients[path.cv_mean.argmin()]


def descent(method, fit, _):
    return regression.descend(fit, method, DescentOptions(iterations=20)).estimates


# Each gives coefficients that follow the units of X and y. The elastic net's do not.
JOBS = {
    "least squares": lambda fit, _: fit.coefficients,
    "hc3": lambda fit, _: regression.standard_errors(fit, regression.covariance(fit, "hc3")),
    "huber": lambda fit, _: regression.huber(fit).coefficients,
    **{name: partial(penalised, name) for name in ("ridge", "lasso")},
    **{f"{name} path": partial(cross_validated, name) for name in ("ridge", "lasso")},
    **{name: partial(descent, name) for name in ("gd", "momentum", "adam", "cg", "sgd")},
}
SHAPES = st.sampled_from([(4, 1), (9, 2), (4, 6)])
EXPONENTS = st.sampled_from([-1070, -1030, -995, -700, -530, -480, 0, 480, 530, 700, 995, 1019])


@pytest.mark.parametrize("name", JOBS)
@settings(derandomize=True, max_examples=40, deadline=None)
@given(SHAPES, st.booleans(), EXPONENTS, EXPONENTS)
@example((4, 1), True, -1030, 0)  # x is about 1e-310
@example((9, 2), True, 480, -480)
def test_a_change_of_units_gives_the_same_answer_or_a_refusal(name, shape, intercept, x_exp, y_exp):
    whole = np.random.default_rng(1).integers(-9, 10, (shape[0], shape[1] + 1)).astype(float)
    X, y = whole[:, 1:], whole[:, 0]  # so few bits that even subnormal multiples are exact
    want = JOBS[name](regression.fit(X, y, intercept=intercept), 1.0)
    try:
        fit = regression.fit(np.ldexp(X, x_exp), np.ldexp(y, y_exp), intercept=intercept)
        got = JOBS[name](fit, 2.0**y_exp)
    except OutOfRange:
        assert max(abs(x_exp), abs(y_exp)) > 480
        return
    exponents = np.full(len(got), x_exp - y_exp)
    if intercept:
        exponents[0] = -y_exp
    assert_allclose(np.ldexp(got, exponents), want, rtol=1e-6, atol=1e-9)


@st.composite
def wild_problems(draw):
    """Any finite floats, side by side in one column."""
    n, p = draw(SHAPES)
    limit = draw(st.sampled_from([1e-290, 1e-140, 1e10, 1e150, 1e300, 1.7e308]))
    values = draw(arrays(float, (n, p + 1), elements=st.floats(-limit, limit), fill=st.nothing()))
    weights = draw(st.none() | arrays(float, n, elements=st.floats(5e-324, 1e308)))
    return Problem(Matrix.of(values[:, 1:]), values[:, 0], weights, draw(st.booleans()))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(derandomize=True, max_examples=100, deadline=None)
@given(wild_problems())
def test_any_floats_end_in_finite_coefficients_or_a_refusal(problem):
    try:
        fit = regression.least_squares(problem)
    except RegressionError:
        return
    kept = ~np.isnan(fit.coefficients)
    jobs = {name: job for name, job in JOBS.items() if name not in ("hc3", "huber")}
    jobs |= {"elastic": partial(penalised, "elastic")}
    for name, job in jobs.items():
        with suppress(RegressionError):
            assert np.isfinite(job(fit, 1.0)[kept]).all(), name
    with suppress(RegressionError):
        assert not np.isinf(regression.huber(fit).coefficients).any()
    with suppress(RegressionError):
        regression.cross_validate(fit)
    for solver in "closed", "normal", "qr", "svd":
        with suppress(RegressionError):
            run = regression.solve_direct(fit, solver)
            assert run.breakdown or np.isfinite(run.estimates[kept]).all(), solver

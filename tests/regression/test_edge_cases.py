"""Tiny, degenerate problems go through everything without a warning or a wrong optimum."""

import warnings

import numpy as np
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

from webapp import regression
from webapp.messages import Refusal
from webapp.regression import DescentOptions, Levels, Matrix, Problem, Term

VALUES = st.sampled_from([0.0, 1.0, 2.0, -0.5, 7.0])


@st.composite
def problems(draw):
    n = draw(st.integers(1, 8))
    x, z, y = draw(arrays(float, (3, n), elements=VALUES, fill=st.nothing()))
    groups = (Levels(draw(arrays(int, n, elements=st.integers(0, 2))), [1, 2]),)
    menu = [
        Term(((x, 1),)),
        Term(((z, 1),)),
        Term(((x, 2),)),
        Term((), groups),
        Term(((x, 1),), groups),
    ]
    terms = [term for term in menu if draw(st.booleans())]
    weights = draw(st.sampled_from([None, np.arange(1.0, n + 1)]))
    return Problem(Matrix(terms, n), y, weights, draw(st.booleans()))


@settings(derandomize=True, max_examples=30, deadline=None)
@given(problems())
def test_everything_survives(problem):
    try:
        best = regression.least_squares(problem)
    except Refusal:
        reject()
    A = problem.weighted(np.c_[np.ones((problem.rows, int(problem.intercept))), problem.X.dense()])
    y = problem.weighted(problem.y)
    assert_allclose(problem.weighted(best.fitted), A @ np.linalg.lstsq(A, y, 1e-11)[0], atol=1e-8)
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        assert best.condition > 0.999
        assert len(best.dependencies) == np.isnan(best.coefficients).sum()
        assert regression.correct_digits(best, regression.solve_direct(best, "svd").estimates) > 8
        for method in "gd", "momentum", "adam", "cg", "sgd":
            run = regression.descend(best, method, DescentOptions(iterations=30))
            assert np.isfinite([*run.cost, *run.estimates, *run.optimum]).all()
        for penalty in "ridge", "lasso":
            assert np.isfinite(regression.penalty_path(best, penalty).coefficients).all()
            assert regression.penalised(best, penalty, 0.1).rss >= best.rss - 1e-9
        assert regression.huber(best).rss >= best.rss - 1e-9
        regression.coefficient_table(best, regression.covariance(best, "hc3"))
        regression.predict(best, problem.X)
        for function in (
            regression.model_statistics,
            regression.influence,
            regression.durbin_watson,
            regression.breusch_pagan,
            regression.normality,
            regression.reset,
            regression.vif,
            regression.cross_validate,
            regression.standardising_factors,
        ):
            function(best)

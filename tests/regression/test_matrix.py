from fractions import Fraction

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from webapp.regression import Matrix
from webapp.regression.least_squares.double_double import DoubleDouble


def test_every_view_of_a_matrix_agrees(model):
    X, want = model.problem.X, model.design[:, model.problem.intercept :]
    vector, rows = np.arange(X.shape[1]) + 1.0, np.array([5, 2, 399])
    assert X.shape == want.shape
    assert_array_equal(X.dense(), want)
    assert_array_equal(X.take(rows).dense(), want[rows])
    assert_array_equal(np.column_stack([X.column(j) for j in range(X.shape[1])]), want)
    assert_allclose(X @ vector, want @ vector)


def test_a_plain_array_is_not_copied():
    array = np.ones((4, 2))
    assert np.shares_memory(Matrix.of(array).dense(), array)


def test_doubled_products_have_thirty_digits():
    random, exact = np.random.default_rng(0), np.vectorize(Fraction)
    high = random.uniform(1, 2, (1500, 3))
    numbers = DoubleDouble(high, random.uniform(-1e-16, 1e-16, high.shape))
    fractions = exact(numbers.high) + exact(numbers.low)
    want = fractions.T @ fractions
    for got in numbers.T @ numbers, numbers.gram(lambda a, b: a.T @ b):
        assert np.abs((exact(got.high) + exact(got.low)) / want - 1).max() < 1e-31

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from webapp.regression import Matrix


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

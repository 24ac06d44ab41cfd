import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from webapp.regression.penalised.active_set import ActiveSystem
from webapp.regression.quadratic import Quadratic


@given(
    st.sampled_from([4, 30]),
    st.lists(st.tuples(st.sets(st.integers(0, 11), min_size=1), st.sampled_from([0.1, 2.0]))),
)
def test_the_active_system_forgets_the_columns_that_have_left(rows, requests):
    A = np.random.default_rng(0).normal(size=(rows, 12))
    system = ActiveSystem(Quadratic(A, np.zeros(rows)))
    for chosen, size in requests:
        columns, shift = np.array(sorted(chosen)), size * np.linspace(1, 2, 12)
        B, vector = A[:, columns], columns + 1.0
        expected = np.linalg.solve(B.T @ B + np.diag(shift[columns]), vector)
        assert_allclose(system.solve(columns, shift, vector), expected, atol=1e-10)

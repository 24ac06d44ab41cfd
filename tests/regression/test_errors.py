import numpy as np
import pytest

from webapp import regression
from webapp.regression import DescentOptions, descend, fit, solve_direct

X, Y = np.array([1.0, 2, 3, 4]), np.array([2.0, 3, 5, 4])


@pytest.mark.parametrize(
    ("error", "job"),
    [
        (regression.BadData, lambda: fit(X, Y, weights=-X)),
        (regression.NoVariation, lambda: fit(0 * X, Y)),
        (regression.OutOfRange, lambda: fit(1e-310 * X, Y)),
        (regression.OutOfRange, lambda: fit(1e200 * X, 1e-200 * Y)),
        (regression.OutOfRange, lambda: fit(1e12 + X, 1e299 * Y)),
        (regression.OutOfRange, lambda: descend(fit(X, 1e-200 * Y), "gd")),
        (
            regression.NeedsScaling,
            lambda: descend(fit(1e200 * X, Y), "gd", DescentOptions(scale=False)),
        ),
        (regression.BadStart, lambda: descend(fit(X, Y), "gd", DescentOptions(start=[1]))),
        (regression.BadStart, lambda: descend(fit(X, Y), "gd", DescentOptions(start=[1e200, 0]))),
        (regression.UnsuitableSolver, lambda: solve_direct(fit(np.c_[X, X**2], Y), "closed")),
        (regression.UnsuitableSolver, lambda: solve_direct(fit(np.eye(4), Y), "qr")),
    ],
)
def test_each_cause_has_its_class(error, job):
    with pytest.raises(error):
        job()

"""The linear system of the lasso's active columns, which changes by a few columns at a time."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular

from .arrays import Floats, Ints
from .quadratic import Quadratic


class ActiveSystem:
    """Keeps a Cholesky factor, and redoes only the part after the first column that has left."""

    def __init__(self, quadratic: Quadratic) -> None:
        self._quadratic = quadratic
        self._shift = 0.0
        self._order = np.empty(0, np.intp)  # of joining
        self._upper = np.empty((0, 0))

    def solve(self, columns: Ints, shift: float, vector: Floats) -> Floats:
        """(BᵀB + shift·I)⁻¹ · vector, where B is some of A's columns, in rising order."""
        A = self._quadratic.A
        if self._quadratic.wide and len(columns) > len(A):  # Woodbury's smaller system
            B = A[:, columns]
            inner = cho_factor(B @ B.T + shift * np.eye(len(A)), check_finite=False)
            return np.asarray((vector - cho_solve(inner, B @ vector) @ B) / shift)
        staying = np.isin(self._order, columns) & (shift == self._shift)
        kept = len(staying) if staying.all() else int(staying.argmin())
        order = np.append(self._order[staying], np.setdiff1d(columns, self._order[staying], True))
        self._upper = self._extended(self._upper[:kept, :kept], order, shift)
        self._order, self._shift = order, shift
        places = np.searchsorted(columns, order)
        solution = np.empty(len(columns))
        solution[places] = cho_solve((self._upper, False), vector[places], check_finite=False)
        return solution

    def _extended(self, upper: Floats, order: Ints, shift: float) -> Floats:
        """The factor for all of `order`, from that of its first columns."""
        kept = len(upper)
        if kept == len(order):
            return upper
        products = self._quadratic.products(order[kept:], order).T
        side = solve_triangular(upper, products[:kept], trans="T", check_finite=False)
        corner = products[kept:] - side.T @ side + shift * np.eye(len(order) - kept)
        whole = np.zeros((len(order), len(order)), order="F")
        whole[:kept, :kept], whole[:kept, kept:] = upper, side
        whole[kept:, kept:] = cholesky(corner, check_finite=False)
        return whole

"""Lasso and elastic net, by an active-set method (feature-sign search) with warm starts.

It minimises ‖Aβ − b‖²/2 + λ(a‖β‖₁ + (1 − a)‖β‖²/2), for columns of about unit length.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
from scipy.linalg.lapack import dpotrs

from ..arrays import Flags, Floats, Ints, norm, unit_scale
from ..errors import NoConvergence
from ..quadratic import Quadratic

DAMPING = 1e-12  # of each column's squared norm, so that dependent columns have a Newton step
SPARE_ROUNDS = 1000  # beyond one for each column
TOO_PARALLEL = (
    "Some columns are too nearly parallel for this penalty to converge. "
    "Leave one out, include an intercept, or choose ridge."
)


class ActiveSystem:
    """The active columns' Cholesky factor, updated as columns leave and enter."""

    def __init__(self, quadratic: Quadratic) -> None:
        self.quadratic = quadratic
        self._shift = np.empty(0)
        self._order = np.empty(0, np.intp)  # in which the columns became active
        self._upper = np.empty((0, 0))

    def solve(self, columns: Ints, shift: Floats, vector: Floats) -> Floats:
        """Solve with some rows and columns, in rising order, of AᵀA + diag(shift)."""
        A = self.quadratic.A
        if self.quadratic.wide and len(columns) > len(A):  # the Woodbury identity
            roots = np.sqrt(shift[columns])
            B, vector = A[:, columns] / roots, vector / roots
            inner = cho_factor(B @ B.T + np.eye(len(A)), check_finite=False)
            return np.asarray((vector - cho_solve(inner, B @ vector) @ B) / roots)
        if not np.array_equal(shift, self._shift):
            self._shift, self._order, self._upper = shift, self._order[:0], self._upper[:0, :0]
        is_wanted = np.zeros(len(shift), bool)
        is_wanted[columns] = True
        staying = is_wanted[self._order]
        if not staying.all():
            self._upper = _downdated(self._upper, staying)
        is_wanted[self._order] = False
        order = self._order = np.append(self._order[staying], np.flatnonzero(is_wanted))
        self._upper = self._extended(self._upper, order, shift)
        places = np.searchsorted(columns, order)
        solution = np.empty(len(columns))
        solution[places] = dpotrs(self._upper, vector[places])[0]
        return solution

    def _extended(self, upper: Floats, order: Ints, shift: Floats) -> Floats:
        """The factor for all of `order`, from that of its first columns."""
        kept = len(upper)
        if kept == len(order):
            return upper
        products = self.quadratic.products(order[kept:], order).T
        side = solve_triangular(upper, products[:kept], trans="T", check_finite=False)
        corner = products[kept:] - side.T @ side + np.diag(shift[order[kept:]])
        whole = np.zeros((len(order), len(order)), order="F")
        whole[:kept, :kept], whole[:kept, kept:] = upper, side
        whole[kept:, kept:] = cholesky(corner, check_finite=False)
        return whole


def _downdated(upper: Floats, staying: Flags) -> Floats:
    """The Cholesky factor of some columns. Only those after the first that leaves change."""
    first, columns = int(staying.argmin()), upper[:, staying]
    smaller, rest = np.asfortranarray(columns[: columns.shape[1]]), columns[first:, first:]
    smaller[first:, first:] = cholesky(rest.T @ rest, check_finite=False)
    return smaller


def elastic_net_path(quadratic: Quadratic, lambdas: Floats, l1_ratio: float) -> Floats:
    """(len(lambdas), p), for falling λ, each solution starting from the one before."""
    # Scaling b and the L1 penalty together scales β alike, and keeps the cost from overflowing.
    unit = float(unit_scale(norm(quadratic.b)))
    system = ActiveSystem(Quadratic(quadratic.A, quadratic.b * unit))
    path = np.zeros((len(lambdas), quadratic.A.shape[1]))
    beta, correlations = path[0].copy(), system.quadratic.moments.copy()
    damping = DAMPING * np.maximum(1.0, np.einsum("ij,ij->j", quadratic.A, quadratic.A))
    if np.sum(damping > 10) > 1:  # two uncentred columns so far from zero that AᵀA confuses them
        raise NoConvergence(TOO_PARALLEL)
    for step, penalty in enumerate(lambdas.tolist()):
        l1, l2 = min(penalty * l1_ratio * unit, 1e300), penalty * (1 - l1_ratio)
        _minimise(system, l1, l2, damping, beta, correlations)
        path[step] = beta / unit
    return path


def _minimise(
    system: ActiveSystem, l1: float, l2: float, damping: Floats, beta: Floats, correlations: Floats
) -> None:
    """With the signs fixed the problem is a linear system, so guess them, solve, and correct.

    Unlike coordinate descent this ends exactly, and correlated columns do not slow it.
    Both β and the correlations, Aᵀ(b − Aβ), are updated in place.
    """
    quadratic = system.quadratic
    tolerance, cost = 1e-13 * norm(quadratic.b), np.inf
    # Wide data has room for few columns, so most of a large batch would only leave again.
    most_entering = max(20, len(quadratic.A) // 16) if quadratic.wide else len(beta)
    for _ in range(len(beta) + SPARE_ROUNDS):
        slope = correlations - l2 * beta
        signs = np.sign(beta)
        # How far the KKT conditions fail, for the zero coefficients and for the others.
        violation = np.where(signs == 0, np.abs(slope) - l1, 0.0)
        imbalance = np.abs(slope - l1 * signs)[signs != 0].max(initial=0.0)
        before, cost = cost, l1 * np.abs(beta).sum() - beta @ (quadratic.moments + slope) / 2
        if max(violation.max(), imbalance) <= tolerance or not cost < before:
            return
        violating = np.flatnonzero(violation > tolerance)
        count = min(5 + np.count_nonzero(signs) // 4, most_entering)
        entering = violating[np.argsort(-violation[violating])[:count]]
        signs[entering] = np.sign(slope[entering])
        _line_search(system, l2 + damping, beta, signs, slope - l1 * signs)
        correlations[:] = quadratic.correlations(beta)
    raise NoConvergence(TOO_PARALLEL)


def _line_search(
    system: ActiveSystem, shift: Floats, beta: Floats, signs: Floats, slope: Floats
) -> None:
    """Newton steps to the minimum with these signs, dropping each coefficient that hits zero."""
    while len(active := np.flatnonzero(signs)):
        step = system.solve(active, shift, slope[active])
        crossing = signs[active] * (beta[active] + step) < 0
        if not crossing.any():
            beta[active] += step
            return
        shares = -beta[active[crossing]] / step[crossing]
        leaving = active[crossing][~(shares > shares.min())]  # never empty, even for NaN
        beta[active] += shares.min() * step
        slope *= 1 - shares.min()
        beta[leaving] = signs[leaving] = 0.0

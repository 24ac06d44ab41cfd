"""The minimum of ‖Aβ − b‖²/2 + λ(a‖β‖₁ + (1 − a)‖β‖²/2), for columns of about unit length."""

import numpy as np

from .active import ActiveSystem
from .arrays import EPSILON, Floats, length, thin_svd
from .quadratic import Quadratic

DAMPING = 1e-12  # lets Newton's step through when the active columns are dependent


def ridge_path(quadratic: Quadratic, lambdas: Floats) -> Floats:
    """(len(lambdas), p), all from one decomposition."""
    A, b = quadratic.A, quadratic.b
    if lambdas.min() < 1e-6:  # so little penalty no longer hides the Gram matrix's rounding
        left, values, right = thin_svd(A)
        real = values > EPSILON * max(A.shape) * values.max(initial=0)
        gains = values[real] / (values[real] ** 2 + lambdas[:, None])
        return np.asarray((gains * (b @ left[:, real])) @ right[real])
    values, vectors = np.linalg.eigh(quadratic.gram)
    along = (b if quadratic.wide else quadratic.pull) @ vectors
    solutions = (along / (values + lambdas[:, None])) @ vectors.T
    return np.asarray(solutions @ A if quadratic.wide else solutions)


def sparse_path(quadratic: Quadratic, lambdas: Floats, lasso_share: float) -> Floats:
    """(len(lambdas), p), for falling λ, each solution starting from the one before."""
    path = np.zeros((len(lambdas), quadratic.A.shape[1]))
    beta, pull = path[0].copy(), quadratic.pull.copy()
    system = ActiveSystem(quadratic)
    for step, penalty in enumerate(lambdas):
        l1, l2 = penalty * lasso_share, penalty * (1 - lasso_share)
        _active_set(quadratic, system, l1, l2, beta, pull)
        path[step] = beta
    return path


def _active_set(
    quadratic: Quadratic, system: ActiveSystem, l1: float, l2: float, beta: Floats, pull: Floats
) -> None:
    """With the signs fixed the problem is a linear system, so guess them, solve, and correct.

    Unlike coordinate descent this ends exactly, and correlated columns do not slow it.
    Both β and its pull, Aᵀ(b − Aβ), are updated in place.
    """
    tolerance = 1e-13 * length(quadratic.b)
    damping = (
        DAMPING * max(1.0, float(np.abs(quadratic.pull).max()) / (length(quadratic.b) or 1)) ** 2
    )
    cost = np.inf
    while True:
        slope = pull - l2 * beta
        signs = np.sign(beta)
        excess = np.where(signs == 0, np.abs(slope) - l1, 0.0)
        imbalance = np.abs(slope - l1 * signs)[signs != 0].max(initial=0.0)
        before, cost = cost, l1 * np.abs(beta).sum() - beta @ (quadratic.pull + slope) / 2
        if max(excess.max(), imbalance) <= tolerance or cost >= before:
            return
        wanting = np.flatnonzero(excess > tolerance)
        entering = wanting[np.argsort(-excess[wanting])[: 5 + np.count_nonzero(signs) // 4]]
        signs[entering] = np.sign(slope[entering])
        _settle(system, l2 + damping, beta, signs, slope - l1 * signs)
        pull[:] = quadratic.pull_at(beta)


def _settle(system: ActiveSystem, shift: float, beta: Floats, signs: Floats, slope: Floats) -> None:
    """Move β to the minimum with these signs, letting go of each that reaches zero on the way."""
    while len(active := np.flatnonzero(signs)):
        step = system.solve(active, shift, slope[active])
        crossing = signs[active] * (beta[active] + step) < 0
        if not crossing.any():
            beta[active] += step
            return
        shares = -beta[active[crossing]] / step[crossing]
        leaving = active[crossing][shares <= shares.min()]
        beta[active] += shares.min() * step
        slope *= 1 - shares.min()
        beta[leaving] = signs[leaving] = 0.0

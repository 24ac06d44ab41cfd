"""The cost surface, on raw or standardised columns. It needs only the fit's summary."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import EPSILON, Floats, norm, or_one
from ..errors import NeedsScaling, require_squarable
from ..least_squares.fits import Fit
from ..penalised.fits import Standardised, penalised
from ..quadratic import Quadratic


@dataclass(frozen=True, eq=False)
class Space:
    """Parameters θ multiply the columns (x − centre) / scale. Both arrays are (k,)."""

    centres: Floats  # zero for the intercept, and throughout if there is none
    scales: Floats

    def to_original(self, theta: Floats) -> Floats:
        """For one point (k,) or many (m, k)."""
        coefficients = theta / self.scales
        coefficients[..., 0] -= coefficients @ self.centres
        return coefficients

    def from_original(self, coefficients: Floats) -> Floats:
        theta = coefficients * self.scales
        theta[0] += coefficients @ self.centres
        return theta


@dataclass(frozen=True, eq=False)
class Landscape:
    """The half mean squared error, plus Σ penalty·θ²/2. Weights are scaled to a mean of 1."""

    fit: Fit
    space: Space
    squares: Quadratic
    penalty: Floats | None  # (k,)
    optimum: Floats  # (k,): one of them, if there are many
    minimum: float

    def hessian_times(self, vector: Floats) -> Floats:
        product = self.squares.times(vector)
        return product if self.penalty is None else product + self.penalty * vector

    def gradient(self, theta: Floats) -> Floats:
        return self.hessian_times(theta) - self.squares.moments

    def excess(self, thetas: Floats) -> Floats:
        """(m,): cost above the minimum at points (m, k), as a sum of squares that cannot cancel."""
        misses = thetas - self.optimum
        errors = misses @ self.squares.A.T
        total = np.einsum("ij,ij->i", errors, errors)
        return np.asarray((total if self.penalty is None else total + misses**2 @ self.penalty) / 2)

    @cached_property
    def eigenvalues(self) -> tuple[float, float]:
        """The Hessian's least non-zero eigenvalue, and its greatest."""
        gram, penalty = self.squares.gram, self.penalty
        if penalty is None:
            values = np.linalg.eigvalsh(gram)[-self.fit.rank :]
        elif self.squares.wide:  # bounds, since the Hessian itself is too large
            greatest = np.linalg.eigvalsh(gram)[-1] + penalty.max()
            values = np.array([penalty[penalty > 0].min(initial=1.0), greatest])
        else:
            values = np.linalg.eigvalsh(gram + np.diag(penalty))
            values = values[values > EPSILON * values[-1]]
        return float(max(values[0], EPSILON * values[-1])), float(values[-1])

    def nearest_optimum(self, theta: Floats) -> Floats:
        """θ projected on the optima: descent ends there, never moving in the null space."""
        if self.penalty is not None or self.fit.rank == len(theta):
            return self.optimum
        A, gap = self.squares.A, self.optimum - theta
        values, vectors = np.linalg.eigh(self.squares.gram)
        steep = values >= self.eigenvalues[0] / 2
        values, vectors = values[steep], vectors[:, steep]
        if self.squares.wide:
            return np.asarray(theta + vectors @ ((A @ gap) @ vectors / values) @ A)
        return np.asarray(theta + vectors @ (gap @ vectors))


def landscape_of(fit: Fit, scale: bool, ridge: float) -> Landscape:
    summary, padded, k = fit.summary, fit.problem.padded, fit.problem.parameters
    space, A = Space(np.zeros(k), np.ones(k)), summary.design.copy()
    if scale:
        space = Space(padded(summary.means[:-1]), or_one(padded(summary.spreads[:-1])))
        if summary.intercept:
            A[0, 1:] = 0.0  # the row of means
    root = summary.total_weight**0.5
    A /= space.scales * root
    squares = Quadratic(A, summary.response / root)
    require_squarable(norm(squares.b), summary.spreads[-1])
    if not 1e-150 < np.abs(A).max() < 1e150:
        raise NeedsScaling(
            "These values are too large or too small for descent to square. "
            "Turn scaling on, or give the columns in other units."
        )
    if not ridge:
        optimum = space.from_original(np.nan_to_num(fit.coefficients))
        return Landscape(fit, space, squares, None, optimum, (fit.residual_norm / root) ** 2 / 2)
    penalty = ridge * (padded(Standardised.of(fit).scales) / space.scales) ** 2
    optimum = space.from_original(penalised(fit, "ridge", ridge).coefficients)
    minimum = (norm(A @ optimum - squares.b) ** 2 + penalty @ optimum**2) / 2
    return Landscape(fit, space, squares, penalty, optimum, float(minimum))

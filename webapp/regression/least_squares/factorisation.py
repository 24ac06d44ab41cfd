"""The Cholesky factor that both precisions produce, and when a fit counts as exact."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import EPSILON, Flags, Floats, unit_scale
from ..matrix import Problem
from .basis import Basis

Algorithm = Literal["cholesky", "extended_cholesky", "minimum_norm"]


@dataclass(frozen=True, eq=False)
class Factorisation:
    """ZᵀWZ = RᵀR, for the working columns Z with the response last. Arrays are (k + 1, k + 1).

    R is also that of √W·Z = QR. The `kept` columns of `inverse` are R⁻¹, so √W·Z times them is Q.
    Each other column j holds 1 at j and, above it, minus j's coefficients on the earlier columns.
    Z times it is zero for a dependent column, and the residuals for the response.
    """

    algorithm: Algorithm
    basis: Basis
    weight_scale: float  # the weights were multiplied by the square of this
    triangle: Floats  # R, with a row of zeros for each dependent column
    kept: Flags  # (k + 1,): the independent columns; never the response
    inverse: Floats
    original_inverse: Floats  # T · inverse: the same for the columns [1 X y] · diag(basis.units)


def scaled_weights(problem: Problem) -> tuple[Floats | None, float]:
    """Weights of at most 1, and the root of the factor that made them so."""
    if problem.weights is None:
        return None, 1.0
    scale = float(unit_scale(np.sqrt(problem.weights.max())))
    return problem.weights * scale * scale, scale


def rounding_errors(basis: Basis, lengths: Floats) -> Floats:
    """How far rounding the data to floats may have moved working columns of these lengths."""
    return EPSILON * (lengths + np.abs(basis.offsets) * float(lengths[0]))


def is_exact(rss: float, combination: Floats, basis: Basis, lengths: Floats) -> bool:
    """Whether the residuals are nothing but the rounding of the data."""
    if rss > (1e-12 * lengths[-1]) ** 2:
        return False
    return bool(rss <= 16 * np.sum((combination * rounding_errors(basis, lengths)) ** 2))

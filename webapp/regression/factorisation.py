"""What both ways of solving least squares produce, and when a fit counts as exact."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .arrays import EPSILON, Flags, Floats, unit_scale
from .basis import Basis
from .matrix import Problem


@dataclass(frozen=True, eq=False)
class Factorisation:
    """Gram-Schmidt on the weighted working columns Z, the response last. Arrays are (k+1, k+1).

    Column j of `directions` combines columns up to j into one that is orthogonal to those before.
    If j is `kept` that has length 1, so Z · directions is the Q of Z = QR. Otherwise it is what
    remains of j: nothing for a dependent column, and the residuals for the response.
    """

    way: Literal["fast", "careful"]
    basis: Basis
    weight_scale: float  # the weights were multiplied by the square of this
    triangle: Floats  # R, with a row of zeros for each dependent column
    kept: Flags  # (k + 1,)
    directions: Floats
    unmixed_directions: Floats  # the same combinations, of [1 X y] · diag(basis.units)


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

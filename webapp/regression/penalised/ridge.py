"""Ridge: the minimum of ‖Aβ − b‖²/2 + λ‖β‖²/2, for columns of about unit length."""

import numpy as np

from ..arrays import EPSILON, Floats, thin_svd
from ..quadratic import Quadratic


def ridge_path(quadratic: Quadratic, lambdas: Floats) -> Floats:
    """(len(lambdas), p), all from one eigendecomposition or SVD."""
    A, b = quadratic.A, quadratic.b
    if lambdas.min() < 1e-6:  # use the SVD: so small a λ no longer hides rounding in AᵀA
        left, values, right = thin_svd(A)
        real = values > EPSILON * max(A.shape) * values.max(initial=0)
        gains = values[real] / (values[real] ** 2 + lambdas[:, None])
        return np.asarray((gains * (b @ left[:, real])) @ right[real])
    values, vectors = np.linalg.eigh(quadratic.gram)
    along = (b if quadratic.wide else quadratic.moments) @ vectors
    solutions = (along / (values + lambdas[:, None])) @ vectors.T
    return np.asarray(solutions @ A if quadratic.wide else solutions)

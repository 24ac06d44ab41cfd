"""Ridge: the minimum of ‖Aβ − b‖²/2 + λ‖β‖²/2, for columns of about unit length."""

import numpy as np

from ..arrays import EPSILON, Floats, thin_svd
from ..quadratic import Quadratic


def ridge_path(quadratic: Quadratic, lambdas: Floats) -> Floats:
    """(len(lambdas), p), all from one eigendecomposition or SVD."""
    A, b = quadratic.A, quadratic.b
    # The eigenvalues of AᵀA are quicker than the SVD, but need a λ that hides their rounding.
    if lambdas.min() < max(1e-6, 1e-10 * np.abs(A).max(initial=0) ** 2):
        left, values, right = thin_svd(A)
        real = values > EPSILON * max(A.shape) * values.max(initial=0)
        gains = values[real] / (values[real] ** 2 + lambdas[:, None])
        return np.asarray((gains * (b @ left[:, real])) @ right[real])
    values, vectors = np.linalg.eigh(quadratic.gram)
    along = (b if quadratic.wide else quadratic.moments) @ vectors
    solutions = (along / (values + lambdas[:, None])) @ vectors.T
    return np.asarray(solutions @ A if quadratic.wide else solutions)

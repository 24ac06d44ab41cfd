"""Array types, and the few helpers that must work at any magnitude."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

EPSILON = float(np.finfo(np.float64).eps)


def unit_scale(size: Floats | float) -> Floats:
    """The power of two that brings each size into [½, 1). Multiplying by it never rounds."""
    return np.ldexp(1.0, -np.maximum(np.frexp(size)[1], -1000))  # type: ignore[no-any-return]


def norms(columns: Floats) -> Floats:
    """The Euclidean norm of each column, even where its squares would overflow or underflow."""
    scale = unit_scale(np.abs(columns).max(axis=0, initial=0.0))
    scaled = columns * scale
    return np.sqrt(np.einsum("i...,i...->...", scaled, scaled)) / scale  # type: ignore[no-any-return]


def norm(vector: Floats) -> float:
    return float(norms(vector))


def or_one(sizes: Floats) -> Floats:
    """Sizes that are safe to divide by: a column of zeros stays as it is."""
    return np.where(sizes > 0, sizes, 1.0)


def ratio(top: float, bottom: float) -> float:
    """A quotient that is undefined unless its denominator is positive."""
    return float(top) / float(bottom) if bottom > 0 else np.nan


def thin_svd(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """U, the singular values and Vᵀ. LAPACK is much quicker on a tall matrix than a wide one."""
    if matrix.shape[1] <= len(matrix):
        return np.linalg.svd(matrix, full_matrices=False)
    right, values, left = thin_svd(matrix.T)
    return left.T, values, right.T


def spectral_norm(matrix: Floats) -> float:
    """The largest singular value: exact for a small matrix, by power iteration for a large one."""
    if min(matrix.shape) <= 200:
        return float(np.linalg.norm(matrix, 2))
    vector: Floats = np.random.default_rng(0).standard_normal(matrix.shape[1:])
    for _ in range(40):
        image = matrix @ (vector / norm(vector))
        vector = (image / norm(image)) @ matrix
    return norm(vector)

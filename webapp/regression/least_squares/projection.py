"""Leverages and projections from Q, the orthonormal columns of a fit, without ever holding Q.

Dense rows are multiplied by R⁻¹ before anything is squared, which keeps ill-conditioned fits
accurate. Sparse rows would fill in that way, so their Gram matrix is transformed instead.
"""

import numpy as np

from ..arrays import Floats
from ..matrix import Matrix, Problem
from .basis import Basis
from .cholesky import gram_matrix
from .fits import TallFit


def whitening(fit: TallFit) -> Floats:
    """(k + 1, rank): R⁻¹. Q is the weighted working columns times this."""
    return fit.factors.inverse[:, fit.factors.kept] * fit.factors.weight_scale


def unit_variances(fit: TallFit, X: Matrix, axes: Floats | None = None) -> Floats:
    """(m,): x(XᵀWX)⁻¹xᵀ for each row x; or its part along some `axes` (rank, a) in the basis Q."""
    basis, transform = fit.factors.basis, whitening(fit) if axes is None else whitening(fit) @ axes
    result = np.empty(X.shape[0])
    if basis.sparse:
        inverse = transform @ transform.T
        for block in basis.blocks(X):
            result[block.rows] = block.quadratic_forms(inverse)
        return np.maximum(result, 0.0)
    for block in basis.blocks(X):
        transformed = transform.T @ block.expand().T
        result[block.rows] = np.einsum("ij,ij->j", transformed, transformed)
    return result


def leverages(fit: TallFit) -> Floats:
    values = unit_variances(fit, fit.problem.X) * fit.problem.row_weights
    return np.where(values > 1 - 1e-10, 1.0, values)


def transformed_gram(basis: Basis, problem: Problem, transform: Floats) -> Floats:
    """The Gram matrix of some rows' weighted working columns times `transform`."""
    blocks = basis.blocks(problem.X, problem.y, problem.weights)
    if basis.sparse:
        return transform.T @ gram_matrix(blocks, len(transform)) @ transform  # type: ignore[no-any-return]
    total = np.zeros((transform.shape[1], transform.shape[1]))
    for block in blocks:
        transformed = block.expand() @ transform
        total += transformed.T @ transformed
    return total


def coordinates(fit: TallFit, columns: Floats) -> Floats:
    """(rank, m): Qᵀ√W · columns, for columns (n, m)."""
    problem, basis = fit.problem, fit.factors.basis
    weighted = problem.weighted(problem.weighted(columns))
    total = np.zeros((len(basis.units), columns.shape[1]))
    for block in basis.blocks(problem.X):
        total += block.expand().T @ weighted[block.rows]
    return whitening(fit).T @ total  # type: ignore[no-any-return]


def residualise(fit: TallFit, columns: Floats) -> Floats:
    """(n, m): the residuals of other responses (n, m) on the fit's design."""
    combinations = whitening(fit) @ coordinates(fit, columns)
    return columns - fit.factors.basis.times(fit.problem.X, combinations)

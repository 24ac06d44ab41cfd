"""Sums over the rows of Q, the orthonormal columns of a fit, without ever holding Q.

Dense rows are turned into rows of Q before anything is squared, which keeps ill-conditioned
fits accurate. Sparse rows would lose their zeros that way, so their sums are turned instead.
"""

import numpy as np

from .arrays import Floats
from .basis import Basis
from .fast import gram_matrix
from .fits import TallFit
from .matrix import Matrix, Problem


def rotation(fit: TallFit) -> Floats:
    """(k + 1, rank): Q is the weighted working columns times this."""
    return fit.factors.directions[:, fit.factors.kept] * fit.factors.weight_scale


def unit_variances(fit: TallFit, X: Matrix) -> Floats:
    """(m,): x(XᵀWX)⁻¹xᵀ for each row x."""
    basis, turn = fit.factors.basis, rotation(fit)
    result = np.empty(X.shape[0])
    if basis.sparse:
        inverse = turn @ turn.T
        for block in basis.blocks(X):
            result[block.rows] = block.quadratic_forms(inverse)
        return np.maximum(result, 0.0)
    for block in basis.blocks(X):
        turned = turn.T @ block.spread().T
        result[block.rows] = np.einsum("ij,ij->j", turned, turned)
    return result


def leverages(fit: TallFit) -> Floats:
    weights = fit.problem.weights
    values = unit_variances(fit, fit.problem.X) * (1.0 if weights is None else weights)
    return np.where(values > 1 - 1e-10, 1.0, values)


def turned_gram(basis: Basis, problem: Problem, turn: Floats) -> Floats:
    """The Gram matrix of some rows' weighted working columns times `turn`."""
    blocks = basis.blocks(problem.X, problem.y, problem.weights)
    if basis.sparse:
        return turn.T @ gram_matrix(blocks, len(turn)) @ turn
    total = np.zeros((turn.shape[1], turn.shape[1]))
    for block in blocks:
        turned = block.spread() @ turn
        total += turned.T @ turned
    return total


def coordinates(fit: TallFit, columns: Floats) -> Floats:
    """(rank, m): Qᵀ√W · columns, for columns (n, m)."""
    problem, basis = fit.problem, fit.factors.basis
    weighted = problem.weighted(problem.weighted(columns))
    total = np.zeros((len(basis.units), columns.shape[1]))
    for block in basis.blocks(problem.X):
        total += block.spread().T @ weighted[block.rows]
    return rotation(fit).T @ total


def unexplained(fit: TallFit, columns: Floats) -> Floats:
    """(n, m): the residuals of other responses (n, m) on the fit's design."""
    combinations = rotation(fit) @ coordinates(fit, columns)
    return columns - fit.factors.basis.times(fit.problem.X, combinations)

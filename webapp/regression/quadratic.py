"""A sum of squares as a function of the coefficients, for the methods that iterate on it."""

from dataclasses import dataclass

import numpy as np
from propcache import cached_property
from scipy.linalg import cho_solve

from .arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Quadratic:
    """‖Aθ − b‖²/2 for A (m, k). If A is wide, no (k, k) matrix is ever formed."""

    A: Floats
    b: Floats

    @cached_property
    def wide(self) -> bool:
        return bool(self.A.shape[1] > self.A.shape[0])

    @cached_property
    def gram(self) -> Floats:
        """The smaller of AᵀA and AAᵀ, which share their non-zero eigenvalues."""
        return self.A @ self.A.T if self.wide else self.A.T @ self.A

    @cached_property
    def pull(self) -> Floats:
        """Aᵀb: minus the gradient at zero."""
        return self.b @ self.A

    def times(self, vector: Floats) -> Floats:
        """AᵀA · vector."""
        return (self.A @ vector) @ self.A if self.wide else self.gram.dot(vector)

    def solve(self, columns: Ints, shift: float, vector: Floats) -> Floats:
        """(BᵀB + shift·I)⁻¹ · vector, where B is some of A's columns."""
        if not self.wide:
            return solve_shifted(self.gram[np.ix_(columns, columns)], shift, vector)
        B = self.A[:, columns]
        if len(columns) <= len(B):
            return solve_shifted(B.T @ B, shift, vector)
        return (vector - solve_shifted(B @ B.T, shift, B @ vector) @ B) / shift  # Woodbury


def solve_shifted(gram: Floats, shift: float, vector: Floats) -> Floats:
    """Solve with a Gram matrix whose diagonal is first raised, in place, by `shift`."""
    gram[np.diag_indices(len(gram))] += shift
    factor = np.linalg.cholesky(gram).T, False
    return np.asarray(cho_solve(factor, vector, check_finite=False), dtype=float)

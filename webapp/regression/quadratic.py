"""A sum of squares as a function of the coefficients, for the methods that iterate on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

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
        return self.A @ self.A.T if self.wide else self.A.T @ self.A  # type: ignore[no-any-return]

    @cached_property
    def moments(self) -> Floats:
        """Aᵀb: minus the gradient at zero."""
        return self.b @ self.A  # type: ignore[no-any-return]

    def times(self, vector: Floats) -> Floats:
        """AᵀA · vector."""
        return (self.A @ vector) @ self.A if self.wide else self.gram.dot(vector)  # type: ignore[no-any-return]

    def correlations(self, theta: Floats) -> Floats:
        """Aᵀ(b − Aθ): each column times the residuals, for a θ that is mostly zeros."""
        if not self.wide:
            return self.moments - self.times(theta)
        used = np.flatnonzero(theta)
        return (self.b - self.A[:, used] @ theta[used]) @ self.A  # type: ignore[no-any-return]

    def products(self, left: Ints, right: Ints) -> Floats:
        """Those rows and columns of AᵀA."""
        return self.A[:, left].T @ self.A[:, right] if self.wide else self.gram[left][:, right]

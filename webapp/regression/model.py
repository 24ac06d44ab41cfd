"""The shape that every fitted model shares, however it was found."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Floats, norm, ratio
from .matrix import Matrix, Problem


@dataclass(frozen=True, eq=False)
class LinearModel:
    """Any coefficients (k,), intercept first, applied to a problem. NaN counts as zero."""

    problem: Problem
    coefficients: Floats

    def predict(self, X: Matrix) -> Floats:
        """(m,): the fitted value at each row of a matrix with the same terms."""
        known = np.nan_to_num(self.coefficients)
        return X @ known[1:] + known[0] if self.problem.intercept else X @ known

    @cached_property
    def fitted(self) -> Floats:
        return self.predict(self.problem.X)

    @cached_property
    def residuals(self) -> Floats:
        """(n,): y − fitted, not weighted."""
        return self.problem.y - self.fitted

    @cached_property
    def residual_norm(self) -> float:
        """√rss, which stays in range when rss does not."""
        return norm(self.problem.weighted(self.residuals))

    @cached_property
    def total_norm(self) -> float:
        y = self.problem.y
        if self.problem.intercept:
            y = y - y[0]  # so that a constant y becomes exactly zero
            y = y - np.average(y, weights=self.problem.weights)
        return norm(self.problem.weighted(y))

    @property
    def rss(self) -> float:
        return self.residual_norm * self.residual_norm

    @property
    def tss(self) -> float:
        """Weighted, and about zero if there is no intercept."""
        return self.total_norm * self.total_norm

    @property
    def r2(self) -> float:
        unexplained = ratio(self.residual_norm, self.total_norm)
        return 1 - unexplained * unexplained

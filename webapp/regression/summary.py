"""The sufficient statistics of least squares: all that a sum of squares needs of the rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Floats, norm, norms
from .matrix import Problem


@dataclass(frozen=True, eq=False)
class Summary:
    """A matrix F with FᵀF = AᵀWA, for A = [1 X y] or, without an intercept, [X y].

    For tall data F is (k + 1, k + 1), the R of A = QR. For wide data it is the rows themselves.
    With an intercept, the first row holds the means and the others describe the centred columns.
    """

    factor: Floats
    intercept: bool
    total_weight: float

    @property
    def design(self) -> Floats:
        """(m, k): stands in for the weighted design, intercept included."""
        return self.factor[:, :-1]

    @property
    def response(self) -> Floats:
        """(m,): stands in for the weighted y."""
        return self.factor[:, -1]

    @property
    def centred(self) -> Floats:
        """Stands in for [X y], less their means if there is an intercept."""
        return self.factor[self.intercept :, self.intercept :]

    @cached_property
    def means(self) -> Floats:
        """(p + 1,): weighted means of X and y; zeros without an intercept."""
        if not self.intercept:
            return np.zeros(self.factor.shape[1])
        return self.factor[0, 1:] / self.factor[0, 0]  # type: ignore[no-any-return]

    @cached_property
    def spreads(self) -> Floats:
        """(p + 1,): root mean squares of X and y about `means`, with divisor n."""
        return norms(self.centred) / self.total_weight**0.5  # type: ignore[no-any-return]

    def with_intercept(self, slopes: Floats) -> Floats:
        """(k,): slopes (p,) preceded, if the model has one, by the best intercept for them."""
        if not self.intercept:
            return slopes
        return np.append(self.means[-1] - self.means[:-1] @ slopes, slopes)

    def rss(self, coefficients: Floats) -> float:
        """The weighted residual sum of squares of any coefficients (k,); NaN counts as zero."""
        size = norm(self.response - self.design @ np.nan_to_num(coefficients))
        return size * size


def summarise_rows(problem: Problem) -> Summary:
    """The summary that keeps every row, which is the smaller one for wide data."""
    columns = np.column_stack([problem.X.dense(), problem.y])
    total = problem.total_weight
    if not problem.intercept:
        return Summary(problem.weighted(columns), False, total)
    first = columns[0].copy()
    columns -= first  # so that a constant column becomes exactly zero
    means = np.average(columns, axis=0, weights=problem.weights)
    columns -= means
    factor = np.zeros((problem.rows + 1, problem.parameters + 1))
    factor[0] = np.r_[1.0, first + means] * np.sqrt(total)
    factor[1:, 1:] = problem.weighted(columns)
    return Summary(factor, True, total)

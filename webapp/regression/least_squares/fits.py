"""The least-squares optimum, its Cholesky factor, and when it counts as exact."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ..arrays import EPSILON, Flags, Floats, norm, norms, or_one, ratio, spectral_norm
from ..matrix import Matrix, Problem
from ..model import LinearModel
from ..summary import Summary
from .basis import Basis

Algorithm = Literal["cholesky", "extended_cholesky", "minimum_norm"]


@dataclass(frozen=True, eq=False)
class Fit(LinearModel, ABC):
    """Coefficients (k,) are NaN for dependent columns. Indices count the intercept."""

    rank: int
    algorithm: Algorithm

    @property
    def underdetermined(self) -> bool:
        return self.algorithm == "minimum_norm"

    @property
    def df_resid(self) -> int:
        return self.problem.rows - self.rank

    @property
    def sigma(self) -> float:
        return ratio(self.residual_norm, self.df_resid**0.5)

    @cached_property
    def fitted(self) -> Floats:
        return self.problem.y - self.residuals

    @property
    @abstractmethod
    def summary(self) -> Summary: ...

    @property
    def std_errors(self) -> Floats:
        """(k,): the classic standard errors."""
        return np.full(len(self.coefficients), np.nan)

    @property
    def dependencies(self) -> Mapping[int, tuple[int, ...]]:
        """For each dependent coefficient, the earlier ones whose columns add up to its own."""
        return {}

    @property
    @abstractmethod
    def condition(self) -> float:
        """The condition number of the independent columns, each scaled to length 1."""


@dataclass(frozen=True, eq=False)
class Factorisation:
    """ZᵀWZ = RᵀR, for the working columns Z with the response last. Arrays are (k + 1, k + 1).

    R is also that of √W·Z = QR. The `kept` columns of `inverse` are R⁻¹, so √W·Z times them is Q.
    Each other column j holds 1 at j and, above it, minus j's coefficients on the earlier columns.
    Z times it is zero for a dependent column, and the residuals for the response.
    """

    basis: Basis
    weight_scale: float  # the weights were multiplied by the square of this
    triangle: Floats  # R, with a row of zeros for each dependent column
    kept: Flags  # (k + 1,): the independent columns; never the response
    inverse: Floats
    original_inverse: Floats  # T · inverse: the same for the columns [1 X y] · diag(basis.units)


@dataclass(frozen=True, eq=False)
class TallFit(Fit):
    """A fit with at least as many rows as coefficients."""

    factors: Factorisation

    @staticmethod
    def of(problem: Problem, factors: Factorisation, algorithm: Algorithm) -> TallFit:
        kept, units = factors.kept[:-1], factors.basis.units
        scaled = 0.0 - factors.original_inverse[:-1, -1]
        if (fits_exactly := factors.triangle[-1, -1] == 0) or algorithm == "extended_cholesky":
            # A coefficient that contributes less than rounding does is zero: the data's rounding
            # in an exact fit, and else that of double-double.
            rounding = 8 * (EPSILON if fits_exactly else EPSILON**2)
            sizes = norms(factors.basis.to_original(factors.triangle) * units)
            scaled[np.abs(scaled) * sizes[:-1] < rounding * norm(factors.triangle[:, -1])] = 0
        coefficients = np.where(kept, scaled * units[:-1] / units[-1], np.nan)
        return TallFit(problem, coefficients, int(np.count_nonzero(kept)), algorithm, factors)

    def predict(self, X: Matrix) -> Floats:
        basis = self.factors.basis
        combination = np.append(-self.factors.inverse[:-1, -1], 0.0)
        return basis.times(X, combination) / basis.scale[-1] + basis.shift[-1]  # type: ignore[no-any-return]

    @cached_property
    def residuals(self) -> Floats:
        if self.residual_norm == 0:
            return np.zeros(self.problem.rows)
        basis, combination = self.factors.basis, self.factors.inverse[:, -1]
        return basis.times(self.problem.X, combination, self.problem.y) / basis.scale[-1]  # type: ignore[no-any-return]

    @cached_property
    def effects(self) -> Floats:
        """(k + 1,): Qᵀy for the centred y, as R's `effects`, then √rss."""
        factors = self.factors
        return factors.triangle[:, -1] / (factors.basis.scale[-1] * factors.weight_scale)  # type: ignore[no-any-return]

    @cached_property
    def residual_norm(self) -> float:
        return float(self.effects[-1])

    @cached_property
    def total_norm(self) -> float:
        return norm(self.effects[self.problem.intercept :])

    @cached_property
    def summary(self) -> Summary:
        factor = self.factors.basis.to_original(self.factors.triangle) / self.factors.weight_scale
        return Summary(factor, self.problem.intercept, self.problem.total_weight)

    @cached_property
    def std_errors(self) -> Floats:
        factors = self.factors
        variances = np.square(factors.original_inverse[:-1]).dot(factors.kept)
        errors = np.sqrt(variances) * (self.sigma * factors.weight_scale) * factors.basis.units[:-1]
        return np.where(factors.kept[:-1], errors, np.nan)  # type: ignore[no-any-return]

    @cached_property
    def inverse_factor(self) -> Floats:
        """(k, rank): a matrix S with SSᵀ = (XᵀWX)⁻¹, and zeros for dependent coefficients."""
        factors = self.factors
        scale = factors.basis.units[:-1, None] * factors.weight_scale
        return factors.original_inverse[:-1, factors.kept] * scale

    @cached_property
    def dependencies(self) -> Mapping[int, tuple[int, ...]]:
        dependent = np.flatnonzero(~self.factors.kept[:-1])
        if not len(dependent):
            return {}
        # A column counts by how much it varies, and the intercept by its size.
        sizes = self.problem.padded(self.summary.spreads[:-1], 1.0) * self.factors.basis.units[:-1]
        shares = np.abs(self.factors.original_inverse[:-1, dependent].T) * sizes
        return {
            int(j): tuple(np.flatnonzero(share[:j] > 1e-6 * share[j]).tolist())
            for j, share in zip(dependent, shares, strict=True)
        }

    @cached_property
    def condition(self) -> float:
        columns = self.summary.design * self.factors.kept[:-1]
        lengths = or_one(norms(columns))
        inverse = self.inverse_factor * lengths[:, None]
        return spectral_norm(columns / lengths) * spectral_norm(inverse)


def rounding_errors(basis: Basis, lengths: Floats) -> Floats:
    """How far rounding the data to floats may have moved working columns of these lengths."""
    return EPSILON * (lengths + np.abs(basis.offsets) * float(lengths[0]))


def is_exact(rss: float, combination: Floats, basis: Basis, lengths: Floats) -> bool:
    """Whether the residuals are nothing but the rounding of the data."""
    if rss > (1e-12 * lengths[-1]) ** 2:
        return False
    return bool(rss <= 16 * np.sum((combination * rounding_errors(basis, lengths)) ** 2))

"""Double-double arrays: about 32 digits from pairs of ordinary floats, on any processor.

Matrix products cut their operands into slices so short that BLAS multiplies and adds them
without rounding (Ozaki's scheme), which is far quicker than working element by element.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, unit_scale


@dataclass(frozen=True, slots=True)
class DoubleDouble:
    """The unevaluated sum high + low, where high is the nearest float."""

    high: Floats
    low: Floats

    @staticmethod
    def of(values: Floats) -> DoubleDouble:
        return DoubleDouble(values, np.zeros_like(values))

    @property
    def T(self) -> DoubleDouble:
        return DoubleDouble(self.high.T, self.low.T)

    def __getitem__(self, index: Any) -> DoubleDouble:
        return DoubleDouble(self.high[index], self.low[index])

    def __setitem__(self, index: Any, value: DoubleDouble) -> None:
        self.high[index], self.low[index] = value.high, value.low

    def scaled(self, power_of_two: Floats | float) -> DoubleDouble:
        return DoubleDouble(self.high * power_of_two, self.low * power_of_two)

    def __add__(self, other: DoubleDouble) -> DoubleDouble:
        total = two_sum(self.high, other.high)
        return _fast_two_sum(total.high, total.low + (self.low + other.low))

    def __sub__(self, other: DoubleDouble) -> DoubleDouble:
        return self + other.scaled(-1.0)

    def __mul__(self, other: DoubleDouble) -> DoubleDouble:
        """Dekker's product, since numpy has no fused multiply-add."""
        product = self.high * other.high
        (a, b), (c, d) = _split(self.high), _split(other.high)
        error = ((a * c - product) + a * d + b * c) + b * d
        return _fast_two_sum(product, error + (self.high * other.low + self.low * other.high))

    def inverse_root(self) -> DoubleDouble:
        """1/√self, by one step of Newton's method from the ordinary answer."""
        guess = DoubleDouble(1 / np.sqrt(self.high), 0 * self.low)
        nearly_one = self * guess * guess
        return _fast_two_sum(guess.high, guess.high * ((1 - nearly_one.high) - nearly_one.low) / 2)

    def __matmul__(self, other: DoubleDouble) -> DoubleDouble:
        (a1, a2, a3), (_, _, a_rest) = _slices(self.T)
        (b1, b2, b3), (after_b1, after_b2, b_rest) = _slices(other)
        small = a1.T @ b_rest + a2.T @ after_b2 + a3.T @ after_b1 + a_rest.T @ other.high
        return _total(a1.T @ b1, a1.T @ b2 + a2.T @ b1, a1.T @ b3 + a2.T @ b2 + a3.T @ b1, small)

    def gram(self, cross: Callable[[Floats, Floats], Floats]) -> DoubleDouble:
        """selfᵀ·self at half the cost of `@`, where cross(a, b) is aᵀb in ordinary floats."""
        (a1, a2, a3), (_, after_a2, rest) = _slices(self)
        second, third = cross(a1, a2), cross(a1, a3)
        small = cross(a1, rest) + cross(a2 + after_a2 / 2, after_a2)
        return _total(
            cross(a1, a1), second + second.T, third + third.T + cross(a2, a2), small + small.T
        )


def two_sum(a: Floats, b: Floats | float) -> DoubleDouble:
    """Knuth's TwoSum: a + b with its rounding error."""
    total = a + b
    part = total - a
    return DoubleDouble(total, (a - (total - part)) + (b - part))


def _fast_two_sum(large: Floats, small: Floats) -> DoubleDouble:
    total = large + small
    return DoubleDouble(total, small - (total - large))


def _split(values: Floats) -> tuple[Floats, Floats]:
    """Veltkamp's splitting: two parts of 26 bits each, whose products are exact."""
    stretched = values * (2.0**27 + 1)
    high = stretched - (stretched - values)
    return high, values - high


def _slices(columns: DoubleDouble) -> tuple[list[Floats], list[Floats]]:
    """Three slices of each column, largest first, and what remains after each."""
    bits = (52 - len(columns.high).bit_length()) // 2  # sums of products then fit in 53 bits
    rounder = 1.5 * 2.0**52 / unit_scale(np.abs(columns.high).max(axis=0))
    slices, remainders, rest = [], [], columns.high
    for _ in range(3):
        rounder = rounder * 2.0**-bits
        piece = rest + rounder
        piece -= rounder
        rest = rest - piece
        slices.append(piece)
        remainders.append(rest + columns.low)
    # The low words are too large to be left to the inexact products, so the last slice has them.
    slices[2] += (carried := (columns.low + rounder) - rounder)
    remainders[2] = rest + (columns.low - carried)
    return slices, remainders


def _total(first: Floats, second: Floats, third: Floats, small: Floats) -> DoubleDouble:
    upper = two_sum(first, second)
    lower = two_sum(upper.high, third)
    return two_sum(lower.high, upper.low + lower.low + small)

"""How likely it is that a row agrees with a statistic of other rows by mere chance.

A value that agrees to its last digit does so by chance about as often as that digit's size goes
into the spread of the values. The chances of a row's columns are multiplied, each with the
spread that the columns before it leave unexplained.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]  # a column for each variable, with NaN for a gap

LARGEST_ROUNDING = 0.05  # of the statistic
ROWS_FOR_PRECISION = 200
MOST_SORTED = 50_000
# The more statistics are tried, the likelier one agrees. Sums and means are looked for first.
ODDS = {"sum": 1, "mean": 2}
OTHER_ODDS = 30
QUANTILES = {"median": 0.5, "lower quartile": 0.25, "upper quartile": 0.75}
ORDER_STATISTICS = {"least", "most", *QUANTILES}


class Match(NamedTuple):
    statistic: str
    chance: float
    columns: int  # that agree, and might not have
    is_whole: bool  # the other columns do not speak against it

    @property
    def is_total(self) -> bool:
        return self.statistic in ODDS


NO_MATCH = Match("", 1, 0, False)


class Span:
    """Some rows, and their statistics."""

    def __init__(self, values: Matrix) -> None:
        self.values = values
        self.size = len(values)
        self._step = np.fmin.reduce(last_digits(values[:ROWS_FOR_PRECISION]))
        self._low, self._high = np.fmin.reduce(values), np.fmax.reduce(values)
        self._counts = np.count_nonzero(~np.isnan(values), axis=0)
        self._explained = _explained(values[:ROWS_FOR_PRECISION])
        statistics = self._statistics()
        self._names, self._table = list(statistics), np.array(list(statistics.values()))
        self._is_a_row = np.array([[name in ORDER_STATISTICS] for name in statistics])
        self._odds = np.array([ODDS.get(name, OTHER_ODDS) for name in statistics])

    def _statistics(self) -> dict[str, Matrix]:
        n, total = self._counts, np.nansum(self.values, axis=0)
        found = {"sum": np.where(n, total, np.nan)}
        if self.size < 2:
            return found
        squares = np.nansum((self.values - total / n) ** 2, axis=0)
        found |= {
            "mean": total / n,
            "count": n.astype(float),
            "least": self._low,
            "most": self._high,
            "range": self._high - self._low,
            "standard error": np.sqrt(squares / (n - 1) / n),
        }
        for name, divisor in (("sample", n - 1), ("population", n)):
            found |= {
                f"{name} variance": squares / divisor,
                f"{name} SD": np.sqrt(squares / divisor),
            }
        if self.size <= MOST_SORTED:
            ordered, columns = np.sort(self.values, axis=0), np.arange(len(n))
            for name, share in QUANTILES.items():
                place = np.maximum(n - 1, 0) * share
                low = ordered[np.floor(place).astype(int), columns]
                high = ordered[np.ceil(place).astype(int), columns]
                found[name] = low + place % 1 * (high - low)
        return found

    def match(self, row: Matrix) -> Match:
        """The statistic that the row is least likely to agree with by chance."""
        agrees, error, size = self._agrees(row), np.abs(self._table - row), np.abs(self._table)
        width = 2 * error + np.fmin(last_digits(row), self._step) + 1e-9 * size
        beyond = np.fmax(self._low - row, row - self._high)
        explained = np.max(self._explained * ~np.isnan(row), axis=1)  # by those that it has
        spread = np.fmax((self._high - self._low) * np.sqrt(np.maximum(1 - explained, 0)), beyond)
        spread = np.tile(spread, (len(self._table), 1))
        spread[0] = np.where(beyond > 0, np.fmax(spread[0], size[0]), spread[0])
        # A value that other rows have proves little, but one has the median or the least anyway.
        sample = self.values[:ROWS_FOR_PRECISION]
        ties = np.maximum(np.sum(sample == row, axis=0) - self._is_a_row, 0) / len(sample)
        by_column = np.where(agrees & (row != 0), np.clip(width / spread, ties, 1), 1)
        chances = np.minimum(by_column.prod(axis=1) * self._odds, 1)
        agreeing, telling = agrees.sum(axis=1), np.sum(by_column < 1, axis=1)
        chances[self._is_a_row[:, 0] & (telling < 2)] = 1  # it just repeats another row's value
        is_whole = (3 * agreeing >= 2 * np.sum(~np.isnan(row))) & (agreeing > 0)
        # Beside totals stand rates and shares, which lie among the other rows' own.
        is_whole[0] = agreeing[0] > np.sum(~agrees[0] & (beyond > 0))
        # Where none is whole, one column may still bear out a row that is labelled as a total.
        eligible = np.flatnonzero(is_whole if is_whole.any() else self._odds < OTHER_ODDS)
        best = eligible[np.argmin(chances[eligible])]
        if not agreeing[best]:
            return NO_MATCH
        return Match(
            self._names[best], float(chances[best]), int(telling[best]), bool(is_whole[best])
        )

    def stands_out(self, row: Matrix, statistic: str) -> bool:
        """Whether it is unlike data too: a sum far above all, or a mean with more decimals."""
        if statistic == "sum":
            is_exact = np.isclose(row, self._table[0], rtol=1e-9, atol=0)
            # With four rows, 1, 2, 3, 4 and 10 is a design.
            above = int(np.sum(is_exact & (row > self._high)))
            return above > 1 and self.size > 4 and not self.doubles
        finer = last_digits(row) < np.fmin(self._step, 1)
        # Among whole numbers, a half may be the centre of a design.
        return statistic == "mean" and bool(finer.sum() > 1 or (finer & (self._step < 1)).any())

    def has(self, statistic: str, row: Matrix) -> bool:
        """Whether every value of the row is a statistic with this word in its name."""
        is_named = [statistic in name for name in self._names]
        return bool((self._agrees(row) | np.isnan(row))[is_named].all(axis=1).any())

    def _agrees(self, row: Matrix) -> NDArray[np.bool_]:
        """By statistic and column, within rounding."""
        size = np.abs(self._table)
        slack = np.tile(np.fmin(last_digits(row), 1) / 2, (len(self._table), 1))
        slack[0] = np.fmin(self._step, 1) * (self._counts + 1) / 2  # every part was rounded
        slack = np.minimum(slack, LARGEST_ROUNDING * size) + 1e-9 * size
        return np.asarray(np.abs(self._table - row) <= slack)

    @property
    def doubles(self) -> bool:
        """In 1, 2, 4, 8 or 10, 20, 30, the next value is near the sum anyway."""
        return not (np.abs(self.values[-1]) < 0.45 * np.abs(self._table[0])).any()


def _explained(values: Matrix) -> Matrix:
    """For each column, its r² with each column before it."""
    centred = np.nan_to_num(values - np.nansum(values, axis=0) / np.sum(~np.isnan(values), axis=0))
    unit = np.nan_to_num(centred / np.linalg.norm(centred, axis=0))
    return np.tril(unit.T @ unit, -1) ** 2 if len(values) > 2 else np.zeros((1, 1))


def last_digits(values: Matrix) -> Matrix:
    """The size of each value's last digit that is not zero: 0.1 for 2.5, and 100 for 1500."""
    decimals = np.arange(-6, 10).reshape(-1, *[1] * values.ndim)
    scaled = values * 10.0**decimals
    is_whole = np.abs(scaled - np.rint(scaled)) <= 1e-13 * np.abs(scaled)
    digits = np.where(is_whole.any(axis=0), 10.0 ** (6 - is_whole.argmax(axis=0)), 0)
    return np.where(np.isnan(values), np.nan, digits)  # type: ignore[no-any-return]


def running_matches(values: Matrix, step: Matrix) -> NDArray[np.intp]:
    """A sieve: how many columns of each row are near the sum or mean of the rows above it."""
    is_filled = ~np.isnan(values)
    parts = np.where(is_filled, values, 0)
    sums = np.cumsum(parts, axis=0) - parts
    counts = np.cumsum(is_filled, axis=0) - is_filled
    slack = np.minimum(step * (counts + 1) / 2, LARGEST_ROUNDING * np.abs(sums))
    is_sum = np.abs(values - sums) <= slack + 1e-9 * np.abs(sums)
    is_mean = np.abs(values - sums / counts) <= step / 2 + 1e-9 * np.abs(values)
    return np.asarray(np.maximum(is_sum.sum(axis=1), is_mean.sum(axis=1)))

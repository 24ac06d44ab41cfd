"""The rows of a table, and how much proof each needs to count as a summary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from webapp.tables.cells.column import Column
from webapp.tables.layout.summaries.statistics import (
    Matrix,
    Span,
)

DIGITS = re.compile("[0-9]+")
MOST_COLUMNS = 12
LONGEST_BLOCK = 12  # of summary rows
FEW_ROWS = 5000
# The greatest chance of a coincidence at which a row is left out, if it has ...
IF_MARKED = 1e-2  # a gap or a word where the other rows have values
IF_NAMED = 1e-3  # a label unlike theirs
IF_UNNAMED = 1e-6  # nothing but numbers


Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Candidates:
    """Some of a table's rows, in some order."""

    indexes: NDArray[np.intp]
    values: Matrix
    is_known: Mask  # by its label
    is_marked: Mask
    keys: Sequence[Column]  # the columns that tell rows apart

    def __len__(self) -> int:
        return len(self.indexes)

    def __getitem__(self, which: slice | Mask) -> Candidates:
        marks = self.is_known[which], self.is_marked[which]
        return Candidates(self.indexes[which], self.values[which], *marks, self.keys)

    def without(self, indexes: list[int]) -> Candidates:
        return self[~np.isin(self.indexes, indexes)] if indexes else self

    def span(self, start: int, end: int) -> Span | None:
        values, is_known = self.values[start:end], self.is_known[start:end]
        values = values[~is_known] if is_known.any() else values
        return Span(values) if len(values) else None

    def proof_needed(self, at: int, start: int, end: int) -> float:
        """Of a row that would summarise those from `start` to `end`. 0 if it is named like them."""
        if self.is_known[at] or self.is_marked[at]:
            return IF_MARKED
        if not self.keys:
            return IF_UNNAMED
        rows = [int(self.indexes[at]), *self.indexes[start:end][-50:].tolist()]
        for column in self.keys:
            if column.kind == "category" and column.levels:
                own, *others = (column.levels[code] for code in column.codes[rows])
                if DIGITS.sub("0", own) not in DIGITS.sub("0", "\0".join(others)).split("\0"):
                    return IF_MARKED if 2 * len(set(others)) <= len(others) else IF_NAMED
        return 0


def candidates_of(columns: Sequence[Column], numbers: list[Column], known: list[int]) -> Candidates:
    values = np.array([column.numbers for column in numbers]).T
    keys = [column for column in columns if column.kind in ("category", "date")][:MOST_COLUMNS]
    is_known, is_marked = np.zeros((2, len(values)), bool)
    is_known[known] = True
    for gaps in (*np.isnan(values).T, *(column.gaps for column in keys)):
        if 2 * gaps.sum() <= len(gaps):
            is_marked |= gaps
    return Candidates(np.arange(len(values)), values, is_known, is_marked, keys)

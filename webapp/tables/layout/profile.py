"""What a typical row of data looks like, judged from a few rows near the top."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from webapp.tables.cells.shapes import VALUES, Shape, shape_of
from webapp.tables.formats.grid import Row

SAMPLE_ROWS = 6  # from all over the head, and as many again from its end
# Neither the label #3, the errors #N/A and #####, nor the name "% fat" starts a comment.
COMMENT = r"^(?:#{1,2}$|#+[ a-z=*-]|#[A-Z][a-z]|//|%+$|%+ \S+ )"
_starts_comment = re.compile(COMMENT).match


class Fit(NamedTuple):
    """What a row has in the columns that hold values."""

    values: int
    misfits: int
    words: int  # the misfits that could be names, which 6..1 could not


@dataclass(frozen=True)
class Profile:
    shapes: list[Shape]  # the usual shape in each column
    sample: list[Row]  # typical rows, each of full width
    _fits: dict[tuple[str, ...], Fit] = field(default_factory=dict)

    @property
    def width(self) -> int:
        return len(self.shapes)

    @cached_property
    def value_columns(self) -> int:
        return sum(shape in VALUES for shape in self.shapes)

    def fit(self, row: Row) -> Fit:
        key = tuple(row)
        if key not in self._fits:
            self._fits[key] = self._measure(row)
        return self._fits[key]

    def _measure(self, row: Row) -> Fit:
        values = misfits = words = 0
        for cell, usual in zip(row, self.shapes, strict=False):
            if usual in VALUES:
                shape = shape_of(cell)
                if shape == usual or (shape, usual) == (Shape.NUMBER, Shape.MEASURE):
                    values += 1
                elif shape > Shape.GAP:
                    misfits += 1
                    words += shape != Shape.NUMBER and _could_be_name(cell, shape)
        return Fit(values, misfits, words)

    def is_data(self, row: Row) -> bool:
        fit = self.fit(row)
        return fit.values > fit.misfits and not is_comment(row)


def is_comment(row: Row) -> bool:
    return bool(row and _starts_comment(row[0]))


def spread(rows: list[Row]) -> list[Row]:
    """A few rows that stand for all, with weight on the later ones, which are past any preamble."""
    earlier = rows[:-SAMPLE_ROWS]
    return earlier[:: -(len(earlier) // SAMPLE_ROWS + 1)][::-1] + rows[-SAMPLE_ROWS:]


def usual_width(rows: list[Row]) -> int:
    """The length of row that accounts for most cells."""
    lengths = Counter(map(len, rows))
    return max(lengths, key=lambda length: lengths[length] * min(length, 3), default=0)


def study(head: list[Row]) -> Profile:
    rows = [row for row in head if row]
    rows = spread([row for row in rows if not is_comment(row)] or rows)
    shaped = [(row, list(map(shape_of, row))) for row in rows]
    shaped = [pair for pair in shaped if not VALUES.isdisjoint(pair[1])] or shaped
    width = usual_width([row for row, _ in shaped])
    shaped = [pair for pair in shaped if len(pair[0]) == width]
    fullest = max((width - row.count("") for row, _ in shaped), default=0)
    full = [shapes for row, shapes in shaped if 2 * (width - row.count("")) >= fullest]
    return Profile(list(map(_usual, zip(*full, strict=True))), [row for row, _ in shaped])


def _usual(shapes: tuple[Shape, ...]) -> Shape:
    if shapes[0] > Shape.GAP and shapes.count(shapes[0]) == len(shapes):
        return shapes[0]
    filled = [shape for shape in set(shapes) if shape > Shape.GAP]
    return max(filled, key=lambda s: (shapes.count(s), s == Shape.NUMBER, s), default=Shape.EMPTY)


def _could_be_name(cell: str, shape: Shape) -> bool:
    if cell.lower().lstrip("+-") in ("inf", "infinity"):
        return False
    return shape == Shape.DATE or any(map(str.isalpha, cell)) or not any(map(str.isdigit, cell))

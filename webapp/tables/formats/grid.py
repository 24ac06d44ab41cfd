"""What every kind of file is turned into, before anyone knows where its table starts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from webapp.messages import Notice

HEAD_ROWS = 150
MANY_ROWS = 100_000  # from here on, batches and threads repay what they cost to start
# A cell that a workbook holds as the number 1.125 must not pass for 1,125 in German.
LIKE_THOUSANDS = r"^(-?[1-9][0-9]{0,2}\.[0-9]{2}[1-9])$"

Row = list[str]  # stripped cells; a blank row is an empty list


@dataclass(frozen=True)
class Request:
    """The part of a grid to load."""

    start: int  # an index into the head
    types: Sequence[type[pl.DataType]]  # one a column; a source may always answer with text
    decimal_comma: bool = False


@dataclass(frozen=True)
class Grid:
    """The first rows, to be studied cell by cell, and a way to load all of them in bulk.

    A loaded frame may have spare columns on the right, which hold what overlong rows spill.
    """

    source: str
    head: list[Row]
    load: Callable[[Request], pl.DataFrame]
    whole: bool  # the head is all that there is
    below: Callable[[int], Grid]  # the grid from this row on, which may be past the head
    written: Callable[[int], str]  # a row of the head as it came
    delimiter: str | None = None
    quoted_names: bool = False  # the first row alone is wholly in quotes
    is_rewritten: bool = False  # its rows are not the file's lines, as in a list of points
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()


def grid_of(frame: pl.DataFrame, source: str) -> Grid:
    """Cells that are already in memory, as text."""
    head = [as_row(row) for row in frame.head(HEAD_ROWS).fill_null("").rows()]
    return Grid(
        source,
        head,
        load=lambda request: frame.slice(request.start).select(
            pl.all().str.replace(LIKE_THOUSANDS, "${1}0") if source == "workbook" else pl.all()
        ),
        whole=len(head) == frame.height,
        below=lambda row: grid_of(frame.slice(row), source),
        written=lambda row: "\t".join(head[row]),
    )


def row_of(frame: pl.DataFrame, at: int) -> Row:
    return as_row(["" if cell is None else str(cell).removesuffix(".0") for cell in frame.row(at)])


def as_row(cells: Sequence[str]) -> Row:
    row = list(map(str.strip, cells))
    return row if any(row) else []


def extent(row: Row) -> int:
    """How far a row reaches, not counting empty cells at its end."""
    size = len(row)
    while size and not row[size - 1]:
        size -= 1
    return size

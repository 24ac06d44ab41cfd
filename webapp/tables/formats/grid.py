"""What every kind of file is turned into, before anyone knows where its table starts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from webapp.messages import Notice

HEAD_ROWS = 150
MANY_ROWS = 100_000  # from here on, batches and threads repay what they cost to start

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
    delimiter: str | None = None
    quoted_names: bool = False  # the first row alone is wholly in quotes
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()


def as_row(cells: Sequence[str]) -> Row:
    row = list(map(str.strip, cells))
    return row if any(row) else []


def extent(row: Row) -> int:
    """How far a row reaches, not counting empty cells at its end."""
    size = len(row)
    while size and not row[size - 1]:
        size -= 1
    return size

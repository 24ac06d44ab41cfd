"""Tables that run across the page, a row for x and a row for y, as textbooks print them."""

from dataclasses import replace

import polars as pl

from webapp.messages import Notice, Remedy
from webapp.tables.cells.shapes import Shape, is_value, shape_of
from webapp.tables.formats.grid import HEAD_ROWS, Grid, extent, grid_of

MOST_SERIES = 4


def turned(grid: Grid) -> Grid | None:
    """The grid with rows for columns, if it is a few long rows that no header explains."""
    rows = [row for row in grid.head if row]
    if grid.quoted_names or not grid.whole or not 2 <= len(rows) <= MOST_SERIES:
        return None
    length = extent(rows[0])
    if length < len(rows) + 2 or any(extent(row) != length for row in rows):
        return None
    named = all(shape_of(row[0]) == Shape.TEXT for row in rows)
    series = [row[named:length] for row in rows]
    if not all(is_value(cell) for cells in series for cell in cells[:HEAD_ROWS] if cell):
        return None
    # Three rows under a run of years are an ordinary table.
    if len(rows) > 2 and not (named and any(row[0].lower() == "y" for row in rows)):
        return None
    frame = pl.DataFrame({str(at): row[:length] for at, row in enumerate(rows)})
    notice = Notice(
        "turned",
        "Each row was read as one variable, because the table runs across the page.",
        [Remedy("Read each column as one", {"header": "0"})],
    )
    across = grid_of(frame, grid.source)
    notices = (*grid.notices, notice)
    return replace(grid, head=across.head, load=across.load, is_rewritten=True, notices=notices)

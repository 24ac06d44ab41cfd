"""A file's cells as text, for a caller that knows which columns it wants and what they hold."""

from collections.abc import Set
from dataclasses import dataclass

import polars as pl

from webapp.settings import Limits
from webapp.tables.errors import TableError
from webapp.tables.formats import binary
from webapp.tables.formats.decoding import decode
from webapp.tables.formats.grid import LIKE_THOUSANDS, Grid, Request, Row, extent
from webapp.tables.formats.limits import check_size
from webapp.tables.layout.header import find_layout
from webapp.tables.layout.names import distinct_names, tidy_name
from webapp.tables.layout.transpose import turned
from webapp.tables.read import text_grid
from webapp.tables.reading import Reading

GUARDED = LIKE_THOUSANDS.removesuffix("$") + "0$"  # as a workbook's grid loads such a number


@dataclass(frozen=True)
class Written:
    cells: pl.DataFrame  # every row under the names, blank ones too
    has_header: bool
    is_typed: bool  # the file held numbers, which now have a decimal point


def read_written(raw: bytes, wanted: Set[str], reading: Reading, limits: Limits) -> Written:
    kind = binary.format_of(raw)
    if kind and kind != "workbook":
        frame, _ = binary.read_columns(raw, kind, reading, limits)
        names = frame.columns
        text = pl.all().cast(pl.String)
        frame = frame.with_columns(pl.col(pl.Float64).cast(pl.String).str.strip_suffix(".0"))
    else:
        if kind:
            grid = binary.read_workbook(raw, reading.sheet, limits)
        else:
            grid = text_grid(decode(raw, reading.encoding), reading, limits)
        grid = turned(grid) or grid
        names, start = _names(grid, wanted, reading.header)
        frame = grid.load(Request(start, [pl.String] * len(names)))
        text = pl.all().str.replace(GUARDED, "${1}") if kind else pl.all()
    return Written(_named(frame.select(text), names, limits), any(names), bool(kind))


def _names(grid: Grid, wanted: Set[str], header: int | None) -> tuple[Row, int]:
    """With the first row of data. A row that has the wanted names leaves nothing to guess."""
    filled = [at for at, row in enumerate(grid.head) if row]
    if header == 0 and filled:
        return [""] * max(map(extent, grid.head)), filled[0]
    for number, at in enumerate(filled, start=1):
        if wanted <= set(map(tidy_name, row := grid.head[at])):
            return [""] * find_layout(grid, number).row_names + row, at + 1
    layout = find_layout(grid, header)
    return layout.names, layout.start if any(layout.names) else filled[0]


def _named(frame: pl.DataFrame, names: Row, limits: Limits) -> pl.DataFrame:
    """Without blank rows at the end, or empty columns that have no name."""
    filled = frame.select(pl.all().str.contains(r"\S").fill_null(False))
    rows = filled.select(pl.any_horizontal(pl.all())).to_series().arg_true()
    if rows.is_empty():
        raise TableError("There is no data: found column names but no rows of values under them.")
    check_size(rows[-1] + 1, len(names), limits)
    for spilled in filled.get_columns()[len(names) :]:
        if spilled.any():
            row = spilled.arg_true()[0] + 1
            raise TableError(f"Row {row:,} has more cells than the table has columns.")
    used = {at: name for at, name in enumerate(names) if name or filled.to_series(at).any()}
    cells = frame[: rows[-1] + 1, list(used)]
    cells.columns = distinct_names(used)[0]
    return cells

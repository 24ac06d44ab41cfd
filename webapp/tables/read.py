"""The way from bytes to a table: grid, layout, body, kinds, conventions, columns."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import polars as pl

from webapp.messages import Notice, Remedy, counted
from webapp.settings import Limits
from webapp.tables.cells.column import Column
from webapp.tables.cells.evidence import Convention, Evidence, settle
from webapp.tables.cells.kinds import judge_all
from webapp.tables.errors import TableError
from webapp.tables.formats import binary
from webapp.tables.formats.delimiters import name_of
from webapp.tables.formats.grid import Grid
from webapp.tables.formats.limits import check_size
from webapp.tables.formats.text import read_text
from webapp.tables.layout import schema, summaries
from webapp.tables.layout.header import Layout, find_layout
from webapp.tables.layout.names import default_names, distinct_names
from webapp.tables.layout.transpose import turned
from webapp.tables.layout.trimming import trim, without_rows
from webapp.tables.reading import Reading
from webapp.tables.table import Table
from webapp.tables.wording import quoted_row

NO_OVERRIDES, DEFAULT_LIMITS = Reading(), Limits()


def read_table(
    raw: bytes, reading: Reading = NO_OVERRIDES, limits: Limits = DEFAULT_LIMITS
) -> Table:
    """Read a file or pasted text, judging by its content alone. Raises only TableError."""
    if binary.is_parquet(raw):
        return _read_parquet(raw, reading, limits)
    if binary.is_workbook(raw):
        grid = binary.read_workbook(raw, reading.sheet, limits)
    else:
        grid = read_text(raw, reading.delimiter, limits)
    sideways = turned(grid) if reading.header is None else None
    grid = sideways or grid
    layout = find_layout(grid, reading.header)
    plan = schema.plan(layout, reading.decimal)
    frame, trimmed = trim(grid.load(plan.request), layout, grid.delimiter)
    loaded = schema.convert(frame, plan.request)
    cells = {at: column for at, column in enumerate(loaded) if layout.names[at] or _is_used(column)}
    _check_rows(list(cells.values()), limits)
    if layout.header:
        names, renamed = distinct_names({at: layout.names[at] for at in cells})
    else:
        names, renamed = default_names(len(cells)), []
    reading = msgspec.structs.replace(
        reading,
        sheet=grid.sheet,
        header=None if sideways else layout.header,
        delimiter=grid.delimiter and name_of(grid.delimiter),
    )
    body = dict(zip(names, cells.values(), strict=True))
    columns, settled = _columns(body, reading, plan.evidence)
    labels = summaries.labelled_rows(list(columns.values()), len(body[names[0]]))
    found = summaries.find_totals(labels, list(columns.values())) if labels else {}
    if found:
        body = without_rows(pl.DataFrame(body), pl.Series(list(found))).to_dict()
        columns, settled = _columns(body, reading, plan.evidence)
    rows = len(body[names[0]])
    notices = [*grid.notices, *_layout_notices(grid, layout), *renamed, *trimmed]
    return Table(
        columns=columns,
        rows=rows,
        reading=settled,
        source=grid.source,
        has_header=layout.header > 0,
        sheets=grid.sheets,
        notices=(*notices, *summaries.report(labels, found, rows, list(columns.values()))),
    )


def _read_parquet(raw: bytes, reading: Reading, limits: Limits) -> Table:
    """Parquet states its own names and types, so there is no layout to find."""
    frame, notices = binary.read_parquet(raw, limits)
    _check_rows(frame.get_columns(), limits)
    names, renamed = distinct_names(dict(enumerate(frame.columns)))
    reading = msgspec.structs.replace(reading, sheet=None, header=None, delimiter=None)
    columns, settled = _columns(dict(zip(names, frame, strict=True)), reading, Evidence())
    return Table(columns, frame.height, settled, "Parquet file", True, (), (*notices, *renamed))


def _is_used(column: pl.Series) -> bool:
    if column.dtype == pl.String and column.count():
        return bool(column.str.contains(r"\S").any())
    return column.count() > 0


def _check_rows(cells: Sequence[pl.Series], limits: Limits) -> None:
    if not cells or cells[0].is_empty():
        raise TableError("There is no data: found column names but no rows of values under them.")
    check_size(len(cells[0]), len(cells), limits)


def _columns(
    body: dict[str, pl.Series], reading: Reading, known: Evidence
) -> tuple[dict[str, Column], Reading]:
    """Type the columns, with the decimal mark and the date order that they show between them."""
    contents = dict(zip(body, judge_all(list(body.values()), reading.missing), strict=True))
    numbers, dates = (
        [each.evidence for each in contents.values() if each.kind == kind and each.evidence.votes]
        for kind in ("number", "date")
    )
    conventions = {
        "number": _decimal_mark([known, *numbers], reading),
        "date": settle(dates, reading.dates),
    }
    columns = {
        name: Column(name, content, conventions.get(content.kind, Convention()), reading)
        for name, content in contents.items()
    }
    ways: dict[str, Any] = {"decimal": conventions["number"].way, "dates": conventions["date"].way}
    return columns, msgspec.structs.replace(reading, **ways)


def _decimal_mark(columns: list[Evidence], reading: Reading) -> Convention:
    if reading.delimiter == "comma":
        return settle(columns, reading.decimal, usual="point", trusted=True)
    if reading.delimiter == "semicolon":
        # Semicolons suggest a decimal comma, but too weakly to make 1250 of a lone 1.250.
        has_commas = any("," in column.example for column in columns)
        unhinted = [Evidence(each.votes, each.open_cells) for each in columns]
        return settle(unhinted, reading.decimal, usual="comma" if has_commas else None)
    return settle(columns, reading.decimal)


def _layout_notices(grid: Grid, layout: Layout) -> Iterator[Notice]:
    if layout.above:
        skipped = counted(len(layout.above), "line")
        yield Notice(
            "title_skipped", f"Skipped {skipped} above the table: {quoted_row(layout.above[0])}."
        )
    if layout.below:
        yield Notice(
            "units_skipped",
            f"Skipped {counted(len(layout.below), 'row')} of units or descriptions under the "
            f"column names: {quoted_row(layout.below[0])}.",
        )
    if layout.header and not grid.quoted_names and layout.profile.fit(layout.names).values:
        yield Notice(
            "numbers_as_names",
            f"The row {quoted_row(layout.names)} was read as column names.",
            [Remedy("Read it as data", {"header": "0"})],
        )

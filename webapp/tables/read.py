"""The way from bytes to a table: grid, layout, body, kinds, conventions, columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import polars as pl

from webapp.messages import Notice, Remedy, counted
from webapp.settings import Limits
from webapp.tables.cells.column import Column
from webapp.tables.cells.evidence import Convention, Evidence, settle
from webapp.tables.cells.pooling import judge_all
from webapp.tables.cells.shapes import is_value
from webapp.tables.errors import TableError
from webapp.tables.formats import binary
from webapp.tables.formats.decoding import Text, decode
from webapp.tables.formats.delimiters import name_of
from webapp.tables.formats.grid import Grid, Row, extent, row_of
from webapp.tables.formats.limits import check_size
from webapp.tables.formats.text import read_text
from webapp.tables.layout import schema
from webapp.tables.layout.body import Body, load_body, other_tables
from webapp.tables.layout.header import Layout
from webapp.tables.layout.names import default_names, distinct_names
from webapp.tables.layout.profile import is_comment
from webapp.tables.layout.summaries.find import Summaries, find_summaries
from webapp.tables.layout.transpose import turned
from webapp.tables.layout.trimming import Trimmed, trim, without_rows
from webapp.tables.reading import Reading
from webapp.tables.table import Table
from webapp.tables.wording import quoted_row, some

NO_OVERRIDES, DEFAULT_LIMITS = Reading(), Limits()


@dataclass(frozen=True)
class Typed:
    """A table, and what became of the rows of its body."""

    table: Table
    trimmed: Trimmed
    summaries: list[int]  # rows of the trimmed frame


def read_table(
    raw: bytes, reading: Reading = NO_OVERRIDES, limits: Limits = DEFAULT_LIMITS
) -> Table:
    """Read a file or pasted text, judging by its content alone. Raises only TableError."""
    kind = binary.format_of(raw)
    if kind and kind != "workbook":
        return _read_columns(raw, kind, reading, limits)
    if kind:
        grid = binary.read_workbook(raw, reading.sheet, limits)
    else:
        grid = text_grid(decode(raw, reading.encoding), reading, limits)
    return table_of(grid, body_of(grid, reading), reading, limits).table


def text_grid(text: Text, reading: Reading, limits: Limits) -> Grid:
    return replace(read_text(text.data, reading.delimiter, limits), notices=text.notices)


def body_of(grid: Grid, reading: Reading) -> Body:
    transposed = turned(grid) if reading.header is None else None
    if transposed:
        return replace(load_body(transposed, reading), header=None)
    return load_body(grid, reading)


def table_of(grid: Grid, body: Body, reading: Reading, limits: Limits) -> Typed:
    layout, has_header = body.layout, any(body.layout.names)
    trimmed = trim(body.frame, body.suspects, layout, grid.delimiter, reading.ragged == "gaps")
    loaded = schema.convert(trimmed.frame, body.plan.request)
    used = {at: column for at, column in enumerate(loaded) if layout.names[at] or _is_used(column)}
    _check_rows(list(used.values()), limits)
    if has_header:
        names, renamed = distinct_names({at: layout.names[at] for at in used})
    else:
        names, renamed = default_names(len(used)), []
    is_one_of_several = len(body.blocks) > 1
    reading = msgspec.structs.replace(
        reading,
        sheet=grid.sheet,
        table=body.index + 1 if is_one_of_several else reading.table,
        header=body.header,
        delimiter=grid.delimiter and name_of(grid.delimiter),
    )
    cells = dict(zip(names, used.values(), strict=True))
    columns, settled = _columns(cells, reading, body.plan.evidence)
    rows = trimmed.frame.height
    notices = [
        *(grid if body.index else body.grid).notices,
        *([other_tables(body)] if is_one_of_several else []),
        *_layout_notices(body.grid, layout, reading.table),
        *renamed,
        *trimmed.notices,
    ]
    summaries = Summaries([]) if reading.summaries else find_summaries(list(columns.values()), rows)
    if reading.missing and not (summaries.rows or reading.summaries):
        # Whoever worked out a mean may have counted the values that are now marked as gaps.
        unmarked, _ = _columns(
            cells, msgspec.structs.replace(reading, missing=()), body.plan.evidence
        )
        summaries = find_summaries(list(unmarked.values()), rows)
    if summaries.rows:
        frame, rows = pl.DataFrame(cells), rows - len(summaries.rows)
        notices.append(_left_out(frame, summaries.rows))
        cells = without_rows(frame, pl.Series(summaries.rows)).to_dict()
        columns, settled = _columns(cells, reading, body.plan.evidence)
    if summaries.doubt:
        remedy = Remedy(f"Leave out row {rows}", {"exclude": str(rows)})
        text = f"Row {rows} {summaries.doubt}, so it was kept."
        notices.append(Notice("total_kept", text, [remedy], prominent=True))
    titles = tuple(block.title for block in body.blocks) if is_one_of_several else ()
    table = Table(
        columns, rows, settled, grid.source, has_header, grid.sheets, titles, tuple(notices)
    )
    return Typed(table, trimmed, summaries.rows)


def _left_out(frame: pl.DataFrame, rows: list[int]) -> Notice:
    labels = (
        quoted_row([cell for cell in row if cell and not is_value(cell)][:2] or row)
        for row in (row_of(frame, at) for at in rows)
    )
    return Notice(
        "total_left_out",
        f"Left out {counted(len(rows), 'summary row')}: {some(labels, len(rows))}.",
        [Remedy("Keep as data", {"summaries": "kept"})],
    )


def _read_columns(raw: bytes, kind: str, reading: Reading, limits: Limits) -> Table:
    """Such a file states its own names and types, so there is no layout to find."""
    frame, notices = binary.read_columns(raw, kind, reading, limits)
    _check_rows(frame.get_columns(), limits)
    names, renamed = distinct_names(dict(enumerate(frame.columns)))
    reading = msgspec.structs.replace(reading, sheet=None, table=None, header=None, delimiter=None)
    columns, settled = _columns(dict(zip(names, frame, strict=True)), reading, Evidence())
    return Table(columns, frame.height, settled, kind, True, notices=(*notices, *renamed))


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
    contents = judge_all(body, reading)
    numbers, dates = (
        [each.evidence for each in contents.values() if each.kind == kind and each.evidence.votes]
        for kind in ("number", "date")
    )
    conventions = {
        "number": _decimal_mark([known, *numbers], reading),
        "date": settle(dates, reading.dates),
    }
    columns = {
        name: Column(
            name, content, conventions.get(content.kind, Convention()), reading, guess=True
        )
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


def _layout_notices(grid: Grid, layout: Layout, table: int | None) -> Iterator[Notice]:
    def as_names(row: Row, number: int) -> list[Remedy]:
        changes = {"header": str(number), "table": None if table is None else str(table)}
        return [Remedy(f"Take the names from {quoted_row(row)}", changes)]

    if layout.unmatched:
        text = f"{quoted_row(layout.unmatched)} does not have one name for each column."
        yield Notice("names_unmatched", text, prominent=True)
    if layout.above:
        skipped = counted(len(layout.above), "line")
        is_row = extent(layout.above[-1]) == len(layout.names) and not is_comment(layout.above[-1])
        title = next(
            (row for row in layout.above if re.search(r"\w", "".join(row))), layout.above[0]
        )
        yield Notice(
            "title_skipped",
            f"Skipped {skipped} above the table: {quoted_row(title)}.",
            as_names(layout.above[-1], len(layout.above)) if is_row else [],
        )
    if layout.below:
        yield Notice(
            "units_skipped",
            f"Skipped {counted(len(layout.below), 'row')} of units or descriptions under the "
            f"column names: {quoted_row(layout.below[0])}.",
            as_names(layout.below[0], layout.header + 1),
        )
    if layout.header and not grid.quoted_names and layout.profile.fit(layout.names).values:
        yield Notice(
            "numbers_as_names",
            f"The row {quoted_row(layout.names)} was read as column names.",
            [Remedy("Read it as data", {"header": "0"})],
        )

"""A program that unpacks one binary file, within a bound on its own memory.

A few kilobytes can describe billions of cells, and the libraries end their process when they
cannot allocate them. So this runs in a process of its own, and imports nothing from webapp.

It takes its orders as JSON in its argument and the file on standard input. It writes one line of
JSON and then, unless the table is over a limit, the table in Arrow's format.
"""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from datetime import timedelta
from io import BytesIO
from itertools import islice
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

import polars as pl
import python_calamine as calamine

OWN_NEEDS = 2**28  # bytes for the interpreter and the libraries
CELLS_A_BATCH = 100_000
OPEN_DOCUMENT = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
PERIODS = {"M": "mo", "Q-DEC": "q", "Y-DEC": "y", "A-DEC": "y", "D": "d"}  # pandas', from 1970

Facts = dict[str, Any]
Unpacked = tuple[Facts, pl.DataFrame | None]
Merge = tuple[int, int, int]  # a column, and the first and last rows of a merged cell


def unpack_workbook(raw: bytes, orders: Facts) -> Unpacked:
    """The sheet asked for; else the first visible one that holds numbers, or anything."""
    book = calamine.CalamineWorkbook.from_filelike(BytesIO(raw))
    members = ZipFile(BytesIO(raw)).namelist() if raw.startswith(b"PK") else []
    is_ods = "content.xml" in members
    facts: Facts = {"sheets": book.sheet_names, "rows": 0, "columns": 0}
    chosen = None
    for about in book.sheets_metadata:
        if orders["sheet"] not in (None, about.name):
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
        found = facts | {"sheet": about.name, "rows": sheet.height, "columns": sheet.width}
        if _is_over(found, orders):
            return found, None
        cells, has_numbers = _as_text(sheet)
        is_table = has_numbers and about.visible == calamine.SheetVisibleEnum.Visible
        if is_table or chosen is None or chosen[2].is_empty():
            chosen = found, sheet, cells
        if is_table:
            break
    if chosen is None:
        return facts, None
    found, sheet, cells = chosen
    if is_ods:
        merges, hidden = _ods_formatting(raw, sheet.name)
    else:
        merges = [(left, top, end) for (top, left), (end, _) in sheet.merged_cell_ranges]
        hidden = _xlsx_hidden_rows(raw, sheet.name) if "xl/workbook.xml" in members else []
    top, left = sheet.start or (0, 0)
    hidden = [row + 1 for row in hidden if top <= row < top + cells.height]
    merges = [(column - left, first - top, last - top) for column, first, last in merges]
    return found | {"hidden": len(hidden), "first_hidden": hidden[:5]}, _filled_down(cells, merges)


def _as_text(sheet: calamine.CalamineSheet) -> tuple[pl.DataFrame, bool]:
    """The cells, and whether they look like a table with numbers in it."""
    if not sheet.start:
        return pl.DataFrame(), False
    rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), sheet.start[0], None)
    batches, has_numbers = [], False
    while batch := list(islice(rows, CELLS_A_BATCH // sheet.width + 1)):
        columns = list(zip(*batch, strict=True))
        has_numbers = has_numbers or any(map(_has_numbers, columns))
        batches.append(pl.DataFrame({str(at): _texts(cells) for at, cells in enumerate(columns)}))
    return pl.concat(batches), has_numbers and sheet.width > 1


def _has_numbers(cells: Sequence[object]) -> bool:
    numbers = (c for c in cells if isinstance(c, int | float) or re.fullmatch(r"[-0-9.:]+", str(c)))
    return len(list(islice(numbers, 2))) == 2


def _texts(cells: Sequence[object]) -> pl.Series:
    if set(map(type, cells)) <= {float, type(None)}:
        return pl.Series(cells, dtype=pl.Float64).cast(pl.String).str.strip_suffix(".0")
    return pl.Series(list(map(_cell_text, cells)), dtype=pl.String)


def _cell_text(cell: object) -> str | None:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if cell is None or isinstance(cell, calamine.CellError):
        return cell and "#N/A"
    if isinstance(cell, timedelta):
        minutes, rest = divmod(abs(cell), timedelta(minutes=1))
        seconds = f"{rest.total_seconds():09.6f}".removesuffix(".000000")
        return f"{'-' if cell.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds}"
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def _filled_down(cells: pl.DataFrame, merges: list[Merge]) -> pl.DataFrame:
    """A cell merged down a group is stored once, but it belongs to every row of the group."""
    columns: dict[int, list[str | None]] = {}
    for at, first, last in merges:
        if 0 <= at < cells.width and 0 <= first < min(last, cells.height):
            if at not in columns:
                columns[at] = cells.to_series(at).to_list()
            rows = slice(first, last + 1)
            columns[at][rows] = [columns[at][first]] * len(columns[at][rows])
    return cells.with_columns(pl.Series(str(at), text, pl.String) for at, text in columns.items())


def _xlsx_hidden_rows(raw: bytes, name: str) -> list[int]:
    archive = ZipFile(BytesIO(raw))
    sheets, parts = (
        ElementTree.fromstring(archive.read(path)).iter()
        for path in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    names = next(
        one.attrib.values() for one in sheets if one.get("sheetId") and one.get("name") == name
    )
    path = next(part.attrib["Target"] for part in parts if part.get("Id") in names)
    hidden: list[int] = []
    with archive.open(path[1:] if path.startswith("/") else f"xl/{path}") as sheet:
        rest = b""
        while block := sheet.read(2**20):
            text, _, rest = (rest + block).rpartition(b">")
            tags = re.findall(rb'row [^>]*hidden="[1t][^>]*', text) if b"hidden" in text else []
            hidden += [int(row) - 1 for row in re.findall(rb' r="([0-9]+)"', b"".join(tags))]
    return hidden


def _ods_formatting(raw: bytes, name: str) -> tuple[list[Merge], list[int]]:
    merges: list[Merge] = []
    hidden: list[int] = []
    down = 0
    for row in _ods_rows(raw, name):
        repeats, across = int(row.get(f"{OPEN_DOCUMENT}number-rows-repeated", 1)), 0
        if row.get(f"{OPEN_DOCUMENT}visibility", "visible") != "visible" and any(row.itertext()):
            hidden += range(down, down + repeats)
        for cell in row:
            if (height := int(cell.get(f"{OPEN_DOCUMENT}number-rows-spanned", 1))) > 1:
                merges.append((across, down, down + height - 1))
            across += int(cell.get(f"{OPEN_DOCUMENT}number-columns-repeated", 1))
        down += repeats
    return merges, hidden


def _ods_rows(raw: bytes, name: str) -> Iterator[ElementTree.Element]:
    is_wanted = False
    with ZipFile(BytesIO(raw)).open("content.xml") as content:
        for event, element in ElementTree.iterparse(content, ("start", "end")):
            if event == "start" and element.tag == f"{OPEN_DOCUMENT}table":
                is_wanted = element.get(f"{OPEN_DOCUMENT}name") == name
            elif event == "end" and element.tag == f"{OPEN_DOCUMENT}table-row":
                if is_wanted:
                    yield element
                element.clear()


def unpack_parquet(raw: bytes, orders: Facts) -> Unpacked:
    table = pl.scan_parquet(BytesIO(raw))
    schema = table.collect_schema()
    facts: Facts = {"rows": table.select(pl.len()).collect().item(), "columns": len(schema)}
    if _is_over(facts, orders):
        return facts, None
    plain = {name: _plain(pl.nth(at), dtype) for at, (name, dtype) in enumerate(schema.items())}
    kept = [column.alias(name) for name, column in plain.items() if column is not None]
    facts["left_out"] = [name for name, column in plain.items() if column is None]
    return facts, table.select(kept).collect()


def _plain(column: pl.Expr, dtype: pl.DataType) -> pl.Expr | None:
    """The column as numbers or as text, or None if its cells are not single values."""
    if isinstance(dtype, pl.BaseExtension):
        stored = column.ext.storage()
        is_period = dtype.ext_name() == "pandas.period"
        if is_period and (
            unit := PERIODS.get(json.loads(dtype.ext_metadata() or "{}").get("freq"))
        ):
            return pl.date(1970, 1, 1).dt.offset_by(stored.cast(pl.String) + unit).cast(pl.String)
        return _plain(stored, pl.Series(dtype=dtype.ext_storage()).dtype)
    if dtype.is_nested() or dtype == pl.Binary:
        return None
    if isinstance(dtype, pl.Datetime):  # in UTC, since polars knows no zone such as +05:30
        return column.cast(pl.Int64).cast(pl.Datetime(dtype.time_unit)).cast(pl.String)
    if dtype == pl.Duration:
        return column.dt.total_nanoseconds() / 1e9
    if dtype.is_decimal():
        return column.cast(pl.String).cast(pl.Float64)
    return column.cast(pl.Float64 if dtype.is_numeric() else pl.String)


def unpack_labelled(raw: bytes, orders: Facts) -> Unpacked:
    """Stata or SPSS. A column whose every value has a label is read by its labels."""
    import pyreadstat

    read = pyreadstat.read_dta if orders["format"] == "Stata file" else pyreadstat.read_sav
    about = read(BytesIO(raw), metadataonly=True, output_format="dict")[1]
    facts: Facts = {"rows": about.number_rows or 0, "columns": about.number_columns}
    if _is_over(facts, orders):
        return facts, None
    frame = pl.DataFrame(read(BytesIO(raw), output_format="polars")[0])
    facts |= {"labelled": [], "partly_labelled": {}}
    for name, labels in about.variable_value_labels.items():
        used = frame[name].drop_nulls().unique().sort().to_list()
        named = {value: labels[value] for value in used if value in labels}
        if not named or name in orders["numbers"]:
            continue
        if len(named) < len(used):
            facts["partly_labelled"][name] = [[_cell_text(code), named[code]] for code in named]
        else:
            frame = frame.with_columns(frame[name].replace_strict(named, return_dtype=pl.String))
            facts["labelled"].append(name)
    plain = (_plain(pl.col(name), dtype) for name, dtype in frame.schema.items())
    return facts, frame.select(column for column in plain if column is not None)


def _is_over(size: Facts, orders: Facts) -> bool:
    rows, columns = size["rows"], size["columns"]
    return bool(
        rows > orders["rows"] or columns > orders["columns"] or rows * columns > orders["cells"]
    )


def main() -> None:
    orders = json.loads(sys.argv[1])
    raw = sys.stdin.buffer.read()
    if sys.platform == "linux":
        import resource

        most = OWN_NEEDS + 2 * len(raw) + orders["bytes"]
        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[0]
        most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    unpackers = {"workbook": unpack_workbook, "Parquet file": unpack_parquet}
    facts, frame = unpackers.get(orders["format"], unpack_labelled)(raw, orders)
    sys.stdout.buffer.write(json.dumps(facts).encode() + b"\n")
    if frame is not None:
        # Slice by slice, or the writer would first copy the whole table into one piece.
        frame.lazy().sink_ipc(sys.stdout.buffer)


if __name__ == "__main__":
    main()

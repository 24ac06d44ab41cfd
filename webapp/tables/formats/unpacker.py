"""A program that unpacks one workbook or Parquet file, within a bound on its own memory.

A few kilobytes can describe billions of cells, and the libraries end their process when they
cannot allocate them. So this runs in a process of its own, and imports nothing from webapp.

It takes its orders as JSON in its argument and the file on standard input. It writes one line of
JSON and then, unless the table is over a limit, the table in Arrow's format.
"""

import json
import sys
from io import BytesIO
from typing import Any

import fastexcel
import polars as pl
import polars.selectors as cs

OWN_NEEDS = 2**28  # bytes for the interpreter and the libraries

Facts = dict[str, Any]


def unpack_workbook(raw: bytes, orders: Facts) -> tuple[Facts, pl.DataFrame | None]:
    """The sheet asked for; else the first visible one that holds numbers, or anything."""
    book = fastexcel.read_excel(raw)
    facts: Facts = {"sheets": book.sheet_names, "rows": 0, "columns": 0}
    fallback = None
    for name in book.sheet_names:
        if orders["sheet"] not in (None, name):
            continue
        sheet = book.load_sheet(name, header_row=None, dtypes="string")
        found = facts | {"sheet": name, "rows": sheet.height, "columns": sheet.width}
        if _is_over(found, orders):
            return found, None
        numbers = book.load_sheet(name, header_row=None, dtypes="float").to_polars()
        cells = _exact(sheet.to_polars(), numbers)
        is_table = sheet.width > 1 and any(column.count() > 1 for column in numbers)
        if is_table and sheet.visible == "visible":
            return found, cells
        if fallback is None or fallback[1].is_empty():
            fallback = found, cells
    return fallback or (facts, None)


def _exact(text: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    """The library writes numbers as text to nine decimals only; put back those that lost any."""
    columns = []
    for written, number in zip(text, numbers, strict=True):
        rounded = (written.cast(pl.Float64, strict=False) != number).fill_null(False)
        columns.append(number.cast(pl.String).zip_with(rounded, written))
    return pl.DataFrame(columns)


def unpack_parquet(raw: bytes, orders: Facts) -> tuple[Facts, pl.DataFrame | None]:
    table = pl.scan_parquet(BytesIO(raw))
    names = table.collect_schema().names()
    facts: Facts = {"rows": table.select(pl.len()).collect().item(), "columns": len(names)}
    if _is_over(facts, orders):
        return facts, None
    frame = (
        table.select(~(cs.nested() | cs.binary()))
        .with_columns(
            cs.duration().dt.total_nanoseconds() / 1e9,
            cs.decimal().cast(pl.String).cast(pl.Float64),
        )
        .with_columns(cs.numeric().cast(pl.Float64), (~cs.numeric()).cast(pl.String))
        .collect()
    )
    return facts | {"left_out": sorted(set(names) - set(frame.columns))}, frame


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
    facts, frame = (unpack_parquet if orders["parquet"] else unpack_workbook)(raw, orders)
    sys.stdout.buffer.write(json.dumps(facts).encode() + b"\n")
    if frame is not None:
        sys.stdout.buffer.write(frame.write_ipc_stream(None).getbuffer())


if __name__ == "__main__":
    main()

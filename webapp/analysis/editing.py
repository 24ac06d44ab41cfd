"""Typed cells become a new data set. A stored one never changes."""

import csv
import io
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timedelta

import polars as pl

from webapp.analysis.address import Address
from webapp.messages import Refusal
from webapp.tables import Column, Table, read_value

ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
Cells = Mapping[tuple[int, int], str]  # by row number and column index; row 0 holds the names


def typed_table(cells: Cells) -> bytes:
    """Cells typed from nothing. Tabs part them, so that a decimal comma stays one."""
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in sorted(cells.items()):
        rows[row][column] = text.strip()
    columns = sorted({c for row, cells in rows.items() if row for c in cells if cells[c]})
    file = io.StringIO()
    csv.writer(file, "excel-tab").writerows(
        [row.get(c, "") for c in columns] for row in rows.values()
    )
    return file.getvalue().encode()


def edited_table(table: Table, cells: Cells) -> tuple[bytes, list[int]]:
    """The table with these cells replaced, and the rows that went because they were emptied."""
    clean = table.to_csv(list(table.columns))
    frame = pl.read_csv(clean, has_header=False, infer_schema=False, null_values="NA")
    added = sorted({row for (row, _), text in cells.items() if row > table.rows and text.strip()})
    places = {row: table.rows + 1 + place for place, row in enumerate(added)}
    columns = [column.extend_constant(None, len(added)) for column in frame]
    originals = list(table.columns.values())
    emptied = set()
    for (row, index), text in cells.items():
        if index < len(columns) and (0 < row <= table.rows or row in places):
            place = places.get(row, row)
            if columns[index][place] and not text.strip():
                emptied.add(place)
            columns[index].scatter(place, _clean(text.strip(), originals[index]))
    frame = pl.DataFrame(columns)
    removed = sorted(row for row in emptied if not any(frame.row(row)))
    kept = frame.filter(~pl.int_range(pl.len()).is_in(removed))
    return kept.write_csv(include_header=False, null_value="NA").encode(), removed


def _clean(text: str, column: Column) -> str | None:
    """A typed 3,5 or 31% or 5/3/2026 joins its column in the form of its neighbours."""
    with suppress(Refusal, OverflowError):
        if text and column.kind == "number":
            return repr(read_value(text, column)).removesuffix(".0")
        if text and column.origin and not ISO_DATE.match(text):
            moment = column.origin + timedelta(days=read_value(text, column))
            return moment.isoformat(" ").removesuffix(" 00:00:00")
    return text or None


def renumbered(address: Address, removed: Sequence[int]) -> Address:
    """Keeps the same rows left out after others have been removed."""
    rows = [int(row) for row in re.findall("[0-9]{1,9}", address.get("exclude"))]
    moved = (str(row - bisect(removed, row)) for row in rows if row not in removed)
    return address.changed({"exclude": ",".join(moved)})

"""A snapshot: columns stored with their types, so that nothing about them is guessed again.

This is a storage format. A change to `Stored` or `StoredColumn` must still open older snapshots.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

import msgspec
import numpy as np
import polars as pl

from webapp.settings import Limits
from webapp.tables.cells.column import Column
from webapp.tables.cells.dates import MICROSECONDS
from webapp.tables.cells.evidence import Convention, settle
from webapp.tables.cells.kinds import Content, Kind, judge
from webapp.tables.errors import NotATable
from webapp.tables.formats.limits import check_size
from webapp.tables.reading import Reading, ToldKind
from webapp.tables.table import Table

# A gap is NaN, NaT or −1.
ARRAY_TYPES = {"number": "<f8", "boolean": "<f8", "date": "<M8[us]", "category": "<i4"}


class StoredColumn(msgspec.Struct, omit_defaults=True):
    name: str
    kind: Kind
    cells: bytes
    levels: list[str] = []
    written: dict[int, str] = {}
    way: str | None = None
    unit: str = ""
    percent: bool = False
    origin: datetime | None = None


class Stored(msgspec.Struct, omit_defaults=True):
    columns: list[StoredColumn]
    has_header: bool
    decimal: str | None
    dates: str | None
    spellings_apart: bool
    keep: tuple[str, ...] = ()  # numbers that are data, so that nobody is warned of them again


def typed_table(
    contents: Mapping[str, Content], reading: Reading, has_header: bool = True
) -> Table:
    """A table of columns whose kinds and values are settled already."""
    columns = {
        name: Column(name, content, Convention(content.way, proven=True), reading)
        for name, content in contents.items()
    }
    rows = len(next(iter(contents.values())).cells)
    return Table(columns, rows, reading, "saved table", has_header, is_typed=True)


def numeric_table(columns: Mapping[str, np.ndarray], reading: Reading) -> Table:
    contents = {
        name: Content("number", pl.Series(values, dtype=pl.Float64), way=reading.decimal)
        for name, values in columns.items()
    }
    return typed_table(contents, Reading(decimal=reading.decimal))


def write_snapshot(table: Table) -> bytes:
    """Equal tables give equal bytes, so a digest of them finds a copy that is stored already."""
    reading = table.reading
    stored = Stored(
        [_stored(column) for column in table.columns.values()],
        table.has_header,
        reading.decimal,
        reading.dates,
        reading.spellings == "apart",
        reading.keep,
    )
    return msgspec.msgpack.encode(stored)


def read_snapshot(raw: bytes, reading: Reading) -> Table:
    """Of `reading`, only what was told of gaps, kinds and spellings applies."""
    stored = msgspec.msgpack.decode(raw, type=Stored)
    settled = msgspec.convert(
        {
            "decimal": stored.decimal,
            "dates": stored.dates,
            "kind": reading.kind,
            "missing": reading.missing,
            "keep": (*stored.keep, *reading.keep),
            "spellings": reading.spellings or ("apart" if stored.spellings_apart else None),
        },
        Reading,
    )
    gaps = {mark.strip() for mark in reading.missing}
    contents = {column.name: _content(column, gaps) for column in stored.columns}
    table = typed_table(contents, msgspec.structs.replace(settled, kind=()), stored.has_header)
    told = {
        name: _as_kind(table.columns[name], kind, settled)
        for name, kind in reading.kind
        if name in table.columns and table.columns[name].kind != kind
    }
    return replace(table, columns=table.columns | told, reading=settled)


def checked_snapshot(raw: bytes, limits: Limits) -> Table:
    """As `read_snapshot`, for bytes that this server did not write."""
    try:
        columns = msgspec.msgpack.decode(raw, type=Stored).columns
        arrays = [np.frombuffer(each.cells, ARRAY_TYPES[each.kind]) for each in columns]
        [rows] = {len(array) for array in arrays}
        check_size(rows, len(columns), limits)
        is_named = len({each.name for each in columns} - {""}) == len(columns)
        if rows and is_named and all(map(_is_sound, columns, arrays, strict=True)):
            return read_snapshot(raw, Reading())
    except ValueError:
        pass
    raise NotATable("A table in this file is damaged.")


def _is_sound(stored: StoredColumn, array: np.ndarray) -> bool:
    match stored.kind:
        case "category":
            count = len(stored.levels)
            is_valid = len(set(stored.levels)) == count and -1 <= array.min() <= array.max() < count
        case "date":
            first, last = np.array([datetime.min, datetime.max], array.dtype)
            is_valid = not ((array < first) | (array > last)).any()
        case "boolean":
            is_valid = bool((np.isin(array, (0, 1)) | np.isnan(array)).all())
        case _:
            is_valid = not np.isinf(array).any()
    ways = ("dmy", "mdy") if stored.kind == "date" else ("point", "comma")
    return (
        is_valid
        and stored.way in (None, *ways)
        and not (stored.origin and stored.origin.tzinfo)
        and all(0 <= row < len(array) for row in stored.written)
    )


def _as_kind(column: Column, kind: ToldKind, reading: Reading) -> Column:
    """The column's text, read anew as another kind."""
    cells = pl.Series(column.cells(range(len(column.gaps)))).replace("", None)
    content = judge(cells, reading.missing, kind)
    way = reading.dates if kind == "date" else reading.decimal
    return Column(column.name, content, settle([content.evidence], way), reading)


def only_values(table: Table, names: Sequence[str], rows: np.ndarray | None = None) -> Table:
    """These columns, without the text of cells that could not be read, which no fit uses."""
    contents = {}
    for name in names:
        column = table.columns[name]
        content = column.typed()
        codes = {row: text for row, text in content.written.items() if row not in column.slips}
        content = replace(content, written=codes)
        contents[name] = content if rows is None else _on_rows(content, column, rows)
    spellings = table.reading.spellings if table.reading.spellings == "apart" else None
    keep = tuple(
        mark for mark in table.reading.keep if any(table.columns[n].holds(mark) for n in names)
    )
    reading = Reading(
        decimal=table.reading.decimal, dates=table.reading.dates, keep=keep, spellings=spellings
    )
    return typed_table(contents, reading, table.has_header)


def _on_rows(content: Content, column: Column, rows: np.ndarray) -> Content:
    """With no trace of the other rows, but for a date's day 0, which a fit's intercept needs."""
    cells = content.cells.gather(rows)
    if content.kind == "category":
        codes = np.unique(column.codes[rows])
        levels = tuple(column.levels[code] for code in codes[codes >= 0])
        return Content("category", cells, words=pl.Series(levels, dtype=pl.String), levels=levels)
    places = np.flatnonzero(np.isin(rows, list(content.written))).tolist()
    written = {place: content.written[rows[place]] for place in places}
    return replace(content, cells=cells, written=written, origin=column.origin)


def _stored(column: Column) -> StoredColumn:
    content, is_text = column.typed(), column.kind == "category"
    array = column.codes if is_text else content.cells.to_numpy()
    return StoredColumn(
        column.name,
        column.kind,
        array.astype(ARRAY_TYPES[column.kind], copy=False).tobytes(),
        list(column.levels) if is_text else [],
        dict(sorted(content.written.items())),
        content.way,
        content.unit,
        content.percent,
        content.origin,
    )


def _content(stored: StoredColumn, gaps: set[str]) -> Content:
    array = np.frombuffer(stored.cells, ARRAY_TYPES[stored.kind])
    if stored.kind == "category":
        levels = pl.Series([None if x in gaps else x for x in stored.levels], dtype=pl.String)
        cells = levels.extend_constant(None, 1).gather(array)
        words = levels.drop_nulls()
        return Content("category", cells, words=words, levels=tuple(words))
    return Content(
        stored.kind,
        pl.Series(array, dtype=MICROSECONDS if stored.kind == "date" else None, nan_to_null=True),
        unit=stored.unit,
        written=stored.written,
        percent=stored.percent,
        origin=stored.origin,
        way=stored.way,
    )

"""Typed cells applied to a table. Every other cell keeps its value and its text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

import msgspec
import numpy as np
import polars as pl

from webapp.messages import Refusal
from webapp.tables.cells.column import Column
from webapp.tables.cells.evidence import settle
from webapp.tables.cells.gaps import GAP_AMONG_VALUES, GAP_AMONG_WORDS
from webapp.tables.cells.kinds import Content, judge
from webapp.tables.cells.numbers import ZERO_PADDED, parse, standardise
from webapp.tables.cells.typed import write_number
from webapp.tables.errors import UnreadableValue
from webapp.tables.layout.names import tidy_name
from webapp.tables.reading import Reading
from webapp.tables.snapshot import typed_table
from webapp.tables.table import Table
from webapp.tables.wording import quoted

Cells = Mapping[tuple[int, int], str]  # by row number and column index; row 0 holds the names


class CellError(Refusal):
    def __init__(self, message: str, row: int, column: int) -> None:
        super().__init__(message)
        self.cell = row, column


@dataclass(frozen=True)
class Edited:
    table: Table
    renamed: dict[str, str]
    changed: set[int]  # row numbers, as they were
    removed: list[int]  # those that were emptied


def editable_cells(column: Column, rows: list[int]) -> list[str]:
    """What the editor shows: each cell as it would be typed into this column."""
    texts = column.cells(rows)
    if column.kind != "number" or column.question:
        return texts
    return [
        text if column.gaps[row] else write_number(_in_notation(text, column), column.way)
        for row, text in zip(rows, texts, strict=True)
    ]


def changed_cells(table: Table, cells: Cells) -> Cells:
    """Those of the cells that differ from what the editor shows for this table."""
    names = dict(enumerate(table.columns))
    changes = _changes(list(table.columns.values()), table.rows, cells)
    return {
        (row, index): text
        for (row, index), text in cells.items()
        if (row in changes.get(index, ()) if row else text != names.get(index, ""))
    }


def edit(table: Table, cells: Cells) -> Edited:
    """Cells past the table's end add rows and columns."""
    columns = list(table.columns.values())
    changes = _changes(columns, table.rows, cells)
    touched = {row for texts in changes.values() for row in texts}
    added = sorted(row for row in touched if row > table.rows)
    places = {row: table.rows + place for place, row in enumerate(added)}
    height = table.rows + len(added)
    indexes = sorted({*range(len(columns)), *changes})
    names = _names(indexes, list(table.columns), cells)
    removed = _emptied(columns, changes, sorted(touched - set(added)))
    kept = np.delete(np.arange(height), [row - 1 for row in removed])
    contents = {}
    for index, name in zip(indexes, names, strict=True):
        column = columns[index] if index < len(columns) else None
        typed = {places.get(row, row - 1): text for row, text in changes.get(index, {}).items()}
        if column is None or column.kind == "category":
            content = _with_words(column, name, typed, height, table.reading)
        else:
            values = _values(column, changes[index], index)
            content = _with_values(column.typed(), typed, values, height)
        contents[name] = _only_rows(content, kept) if removed else content
    if not len(kept):
        raise Refusal("That would leave no rows. Keep at least one.")
    renamed = {old: new for old, new in zip(table.columns, names, strict=False) if old != new}
    reading = msgspec.structs.replace(table.reading, missing=(), kind=(), keep=())
    edited = typed_table(contents, reading, table.has_header or bool(renamed))
    return Edited(edited, renamed, touched, removed)


def _in_notation(text: str, column: Column) -> str:
    return f"{Decimal(text).scaleb(2):f}%" if column.percent else text


def _changes(columns: list[Column], rows: int, cells: Cells) -> dict[int, dict[int, str]]:
    """By column and row, the cells whose text is not what the editor showed."""
    sent: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, index), text in sorted(cells.items()):
        if row:
            sent[index][row] = text.strip()
    changes: dict[int, dict[int, str]] = {index: {} for index in range(len(columns))}
    for index, texts in sent.items():
        shown = _shown(columns[index], (r for r in texts if r <= rows)) if index in changes else {}
        differing = {row: text for row, text in texts.items() if text != shown.get(row, "").strip()}
        if differing:
            changes[index] = differing
    return changes


def _shown(column: Column, numbers: Iterable[int]) -> dict[int, str]:
    rows = [number - 1 for number in numbers]
    return {row + 1: text for row, text in zip(rows, editable_cells(column, rows), strict=True)}


def _names(indexes: list[int], before: list[str], cells: Cells) -> list[str]:
    names: dict[str, None] = {}
    for index in indexes:
        usual = before[index] if index < len(before) else f"column_{index + 1}"
        name = tidy_name(cells.get((0, index), "")) or usual
        if name in names:
            raise CellError(f"Two columns are called {quoted(name)}. Rename one.", 0, index)
        names[name] = None
    return list(names)


def _emptied(
    columns: list[Column], changes: dict[int, dict[int, str]], rows: list[int]
) -> list[int]:
    """Those of the changed `rows` in which no cell is left."""
    rows = [row for row in rows if not any(texts.get(row) for texts in changes.values())]
    for index, column in enumerate(columns):
        texts = _shown(column, rows) | changes[index] if rows else {}
        rows = [row for row in rows if not texts[row]]
    return rows


def _values(column: Column, texts: dict[int, str], index: int) -> list[float | datetime | None]:
    if column.question:
        raise column.question
    plain = _plain_numbers(column, texts.values())
    values = []
    for row, text in texts.items():
        try:
            values.append(_value(column, text, plain))
        except UnreadableValue as error:
            raise CellError(f"Row {row} of {column.name}: {error.message}", row, index) from None
    return values


def _plain_numbers(column: Column, texts: Iterable[str]) -> dict[str, float]:
    """Those in the column's own notation, read at once: one by one, a long paste takes seconds."""
    cells = pl.Series([text for text in texts if column.way or "," not in text], dtype=pl.String)
    if column.kind != "number" or cells.is_empty():
        return {}
    values = parse(standardise(cells), column.way or "point")
    return dict(zip(*(s.filter(values.is_finite()) for s in (cells, values)), strict=True))


def _value(column: Column, text: str, plain: Mapping[str, float]) -> float | datetime | None:
    if re.match(GAP_AMONG_VALUES, text):
        return None
    value = plain[text] if text in plain else column.read_cell(text)
    if isinstance(value, float) and column.percent and "%" not in text and abs(value) > 1:
        raise UnreadableValue(f"Among percentages, {quoted(text)} is unclear. Write {text}%.")
    return value


def _with_values(
    content: Content, typed: dict[int, str], values: list[float | datetime | None], height: int
) -> Content:
    cells = content.cells.extend_constant(None, height - len(content.cells)).clone()
    if typed:
        cells.scatter(list(typed), pl.Series(values, dtype=cells.dtype))
    written = {place: text for place, text in content.written.items() if place not in typed}
    written |= {place: text for place, text in typed.items() if re.match(ZERO_PADDED, text)}
    return replace(content, cells=cells, written=written)


def _with_words(
    column: Column | None, name: str, typed: dict[int, str], height: int, reading: Reading
) -> Content:
    """A column of text stays one, unless the edits leave nothing in it but values."""
    cells = column.typed().cells if column else pl.Series(dtype=pl.String)
    cells = cells.extend_constant(None, height - len(cells)).clone()
    if typed:
        words = pl.Series(typed.values())
        is_level = words.is_in(cells.drop_nulls().implode())
        cells.scatter(list(typed), words.set(words.str.contains(GAP_AMONG_WORDS) & ~is_level, None))
        content = judge(cells, ())
        if content.kind != "category" and (content.words is None or column is None):
            told = reading.dates if content.kind == "date" else reading.decimal
            return Column(name, content, settle([content.evidence], told), reading).typed()
    return Content("category", cells, words=cells.drop_nulls().unique())


def _only_rows(content: Content, kept: np.ndarray) -> Content:
    cells = content.cells.gather(kept)
    if content.kind == "category":
        return Content("category", cells, words=cells.drop_nulls().unique())
    places = np.searchsorted(kept, list(content.written)).tolist()
    return replace(
        content, cells=cells, written=dict(zip(places, content.written.values(), strict=True))
    )

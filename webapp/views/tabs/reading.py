"""Data → Reading: the file's first lines as they came, and every way to read them differently."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple, get_args

from webapp.explain.notices import table_notices
from webapp.messages import Notice
from webapp.models.fit import Fit
from webapp.query.address import Changes
from webapp.query.rereading import layout
from webapp.query.spec import View
from webapp.tables import DELIMITERS, Column, Line, Preview, Table, ToldKind
from webapp.views.tabs.data import columns_shown

MOST_CELLS = 24  # of a line; the last one holds the rest
MOST_TABLES = 100
EXAMPLES = 3
DECIMAL = [("point", "point: 1,250.5"), ("comma", "comma: 1.250,5")]
DATES = [("dmy", "3 April"), ("mdy", "March 4")]
SPELLINGS = [("", "one level"), ("apart", "kept apart"), ("merged", "one level, short codes too")]
SUMMARIES = [("", "left out"), ("kept", "kept as data")]


class Choice(NamedTuple):
    """A <select>. What was settled sends no value, so that only a real change overrules it."""

    name: str
    label: str
    options: list[tuple[str, str]]
    settled: str | None


class Shown(NamedTuple):
    role: str
    mark: str  # in the margin
    cells: list[str]  # just one, if the line is not parted
    as_names: Changes | None  # what a click sets


class Described(NamedTuple):
    column: Column
    examples: list[str]
    kinds: list[tuple[str, str]]
    notices: list[Notice]

    @property
    def field(self) -> str:
        return f"kind.{self.column.name}"


class ReadingTab:
    """`table` is None if the file cannot be read this way."""

    def __init__(self, preview: Preview, table: Table | None, fit: Fit | None, view: View) -> None:
        self.preview, self.table = preview, table
        self.layout = layout(table) if table else ""
        self.notices = list(table_notices(table)) if table and not fit else []
        self.lines = list(self._lines())
        self.width = max((len(line.cells) for line in self.lines), default=1)
        self.separator = "" if preview.delimiter == "\t" else preview.delimiter
        self.can_choose_names = any(line.header for line in preview.lines)
        self.has_names = any(line.role == "names" for line in preview.lines)
        self.without_names = self._taking_names(0, preview.table)
        shown = sum(line.role == "data" for line in preview.lines)
        self.rows_below = max(0, table.rows - shown) if table and self.can_choose_names else 0
        self.places = list(self._places())
        self.choices = [*self._about_text(), *(_about_cells(table) if table else ())]
        self.can_keep = bool(table and not table.is_typed)
        self.in_form = [choice.name for choice in self.choices]
        self.in_form += [name for name, has in (("missing", table), ("keep", self.can_keep)) if has]
        self.first_column, columns, self.next_column = (
            columns_shown(table, view) if table else (0, [], None)
        )
        in_use = fit.sample.inputs if fit else ()
        told = dict(table.reading.kind) if table else {}
        self.columns = [_described(c, c.name in told, c.name in in_use) for c in columns]

    def _lines(self) -> Iterator[Shown]:
        rows, table, previous = count(1), None, ""
        for line in self.preview.lines:
            cells, previous = self._cells(line, previous == "names"), line.role
            mark: str = line.role if line.text else ""
            if line.role == "data":
                mark = str(next(rows)) if line.header else ""
            elif line.role == "other table":
                mark, table = "" if line.table == table else f"table {line.table}", line.table
            can_be_names = line.header and line.role != "names"
            changes = self._taking_names(line.header, line.table) if can_be_names else None
            yield Shown(line.role.replace(" ", "-"), mark, cells, changes)

    def _cells(self, line: Line, is_under_names: bool) -> list[str]:
        """Parted so that columns line up, but with every quote and space as it came."""
        mark = self.preview.delimiter
        if mark in (None, " ") or (line.role == "skipped" and not is_under_names):
            return [line.text]
        outside_quotes = re.escape(str(mark)) + '(?=(?:[^"]*"[^"]*")*[^"]*$)'
        return re.split(outside_quotes, line.text, maxsplit=MOST_CELLS - 1)

    def _taking_names(self, header: int | None, table: int | None) -> Changes:
        number = None if table is None else str(table)
        return {"header": str(header), "table": number, "column": None, "reread": self.layout}

    def _places(self) -> Iterator[Choice]:
        shown = self.preview
        if len(shown.sheets) > 1:
            yield Choice("sheet", "Sheet", [(name, name) for name in shown.sheets], shown.sheet)
        tables = [(str(n), f"{n}: {title}") for n, title in enumerate(shown.tables, start=1)]
        if tables or shown.table == 0:
            offered = [*(tables[:MOST_TABLES] or [("", "one at a time")]), ("0", "all as one")]
            yield Choice("table", "Table", offered, str(shown.table))

    def _about_text(self) -> Iterator[Choice]:
        shown = self.preview
        if shown.encodings:
            yield Choice("encoding", "Encoding", list(shown.encodings.items()), shown.encoding)
            names = {mark: name for name, mark in DELIMITERS.items()}
            settled = shown.delimiter and names.get(shown.delimiter, shown.delimiter)
            offered = dict.fromkeys(filter(None, [*DELIMITERS, settled]))
            yield Choice("delimiter", "Cells part at", [(name, name) for name in offered], settled)


def _about_cells(table: Table) -> Iterator[Choice]:
    reading, kinds = table.reading, {column.kind for column in table.columns.values()}
    if not table.is_typed:
        yield Choice("decimal", "Decimal mark", DECIMAL, reading.decimal)
        if "date" in kinds:
            yield Choice("dates", "03/04 means", DATES, reading.dates)
        if reading.summaries or any(notice.code == "total_left_out" for notice in table.notices):
            yield Choice("summaries", "Totals and means", SUMMARIES, reading.summaries or "")
    if "category" in kinds:
        offered = [("", "as saved"), SPELLINGS[2]] if table.is_typed else SPELLINGS
        is_saved = table.is_typed and reading.spellings != "merged"
        settled = "" if is_saved else reading.spellings or ""
        yield Choice("spellings", "Similar spellings", offered, settled)


def _described(column: Column, is_told: bool, is_used: bool) -> Described:
    """The notices of a column in use are at the top of the page already."""
    others: Iterable[str] = (k for k in get_args(ToldKind) if is_told or k != column.kind)
    kinds = [("", "automatic" if is_told else column.kind), *((kind, kind) for kind in others)]
    notices = [] if is_used else list(column.notices)
    if question := column.question:
        notices = [Notice("question", question.message, question.choices, prominent=True)]
    return Described(column, column.cells(range(min(EXAMPLES, len(column.gaps)))), kinds, notices)

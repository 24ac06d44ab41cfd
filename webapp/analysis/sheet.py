"""One page of the table, with each row's number and the reason if it is not used."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.analysis.address import Changes
from webapp.analysis.design import Design
from webapp.analysis.pickers import layout
from webapp.analysis.prose import listed
from webapp.analysis.spec import View
from webapp.tables import Cells, Column, Table, editable_cells

ROWS_A_PAGE = 50
COLUMNS_A_PAGE = 18
BLANK_ROWS = 5
MOST_CHANGES = 10_000  # cells in one save
LEFT_OUT = "left out by you"
UNFIT_FOR_AN_INPUT = re.compile(r"[\0\r\n]|^.{200}")


class Row(NamedTuple):
    number: int
    cells: tuple[str, ...]
    slips: list[bool]
    reason: str  # empty for a row that is used
    excluded: bool


class Heading(NamedTuple):
    place: int  # the column's index
    name: str
    kind: str = ""

    @property
    def number(self) -> int:
        return self.place + 1


@dataclass(frozen=True)
class Grid:
    """Cells to type in. It grows only on the sides where the table ends."""

    headings: list[Heading]
    rows: list[Row]
    grows_down: bool = True
    grows_right: bool = True
    most_changes: int = MOST_CHANGES

    @staticmethod
    def locks(text: str) -> bool:
        """An input would send such text back altered, or make the page huge."""
        return bool(UNFIT_FOR_AN_INPUT.search(text))


@dataclass(frozen=True)
class Sheet:
    table: Table
    columns: list[Column]
    first_column: int  # its index
    rows: list[Row]
    page: int
    pages: int

    @property
    def layout(self) -> str:
        return layout(self.table)

    @property
    def turns(self) -> list[tuple[str, int]]:
        """The other pages to offer, each with its label."""
        pages = {"First": 1, "Previous": self.page - 1, "Next": self.page + 1, "Last": self.pages}
        return [(label, n) for label, n in pages.items() if n != self.page and 1 <= n <= self.pages]

    @property
    def next_column(self) -> int | None:
        """The number of the first column after this page's, if there is one."""
        end = self.first_column + len(self.columns)
        return end + 1 if end < len(self.table.columns) else None

    def grid(self, typed: Cells) -> Grid:
        headings = [
            Heading(place, column.name, column.kind)
            for place, column in enumerate(self.columns, self.first_column)
        ]
        is_last = self.page == self.pages
        added = _blank_rows(self.table.rows, 1, len(headings), typed) if is_last else []
        return Grid(headings, self.rows + added, is_last, self.next_column is None)


def blank_grid(typed: Cells) -> Grid:
    return Grid([Heading(0, "x"), Heading(1, "y")], _blank_rows(0, BLANK_ROWS, 2, typed))


def _blank_rows(after: int, count: int, width: int, typed: Cells) -> list[Row]:
    numbers = {*range(after + 1, after + count + 1), *(row for row, _ in typed if row > after)}
    return [Row(number, ("",) * width, [False] * width, "", False) for number in sorted(numbers)]


def page_of(table: Table, view: View, row: int, index: int) -> Changes:
    """The page that shows this cell. New rows and columns are on the last one."""
    page = (min(row, table.rows) - 1) // ROWS_A_PAGE + 1 if row else view.page
    number = min(index + 1, len(table.columns))
    is_shown = view.column <= number < view.column + COLUMNS_A_PAGE
    first = view.column if is_shown else number - (number - 1) % COLUMNS_A_PAGE
    return {"page": str(page), "column": str(first)}


def sheet(table: Table, design: Design | None, view: View) -> Sheet:
    editing = view.edit and not view.present
    unused = design.dropped if design and view.unused and not editing else ()
    listing = unused if len(unused) else range(table.rows)
    pages = max(1, -(-len(listing) // ROWS_A_PAGE))
    page = min(view.page, pages)
    indexes = [int(row) for row in listing[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]]
    first = min(view.column, len(table.columns)) - 1
    columns = list(table.columns.values())[first : first + COLUMNS_A_PAGE]
    written = editable_cells if editing else Column.cells
    texts = zip(*(written(column, indexes) for column in columns), strict=True)
    reasons = _reasons(table, design, indexes) if design else {}
    rows = [
        Row(
            index + 1,
            cells,
            [bool(text) and bool(c.gaps[index]) for c, text in zip(columns, cells, strict=True)],
            reasons.get(index, ""),
            reasons.get(index) == LEFT_OUT,
        )
        for index, cells in zip(indexes, texts, strict=True)
    ]
    return Sheet(table, columns, first, rows, page, pages)


def _reasons(table: Table, design: Design, indexes: list[int]) -> dict[int, str]:
    def on_page(rows: np.ndarray) -> list[int]:
        return [int(row) for row in rows[np.isin(rows, indexes)]]

    reasons = dict.fromkeys(on_page(design.excluded), LEFT_OUT)
    reasons |= dict.fromkeys(on_page(design.weightless), "weight 0")
    for row in on_page(design.gaps):
        holed = [name for name in design.inputs if table.columns[name].gaps[row]]
        reasons[row] = f"gap in {listed(holed, 1)}"
    return reasons

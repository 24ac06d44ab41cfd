"""Data: one page of the table, with each row's number and the reason if it is not used."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.explain.notices import table_notices
from webapp.formatting import listed
from webapp.models.fit import Fit
from webapp.models.sample import Sample
from webapp.query.address import Changes
from webapp.query.edits import excluding
from webapp.query.rereading import layout
from webapp.query.spec import View
from webapp.tables import DELIMITERS, Cells, Column, Table, editable_cells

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


class DataTab:
    delimiters = tuple(DELIMITERS)

    def __init__(self, table: Table, fit: Fit | None, view: View) -> None:
        self.table, self.layout = table, layout(table)
        self.notices = [] if fit else list(table_notices(table))
        self.editing = view.edit and not view.present
        self.excluded = set(fit.model.exclude if fit else ())
        unused = fit.sample.unused if fit and view.unused and not self.editing else ()
        listing = unused if len(unused) else range(table.rows)
        self.pages = max(1, math.ceil(len(listing) / ROWS_A_PAGE))
        self.page = page = min(view.page, self.pages)
        turns = {"First": 1, "Previous": page - 1, "Next": page + 1, "Last": self.pages}
        self.turns = [(label, n) for label, n in turns.items() if n != page and 0 < n <= self.pages]
        self.first_column = min(view.column, len(table.columns)) - 1  # its index
        end = self.first_column + COLUMNS_A_PAGE
        self.next_column = end + 1 if end < len(table.columns) else None  # its number
        self.columns = list(table.columns.values())[self.first_column : end]

        indexes = [int(row) for row in listing[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]]
        written = editable_cells if self.editing else Column.cells
        texts = zip(*(written(column, indexes) for column in self.columns), strict=True)
        reasons = _reasons(table, fit.sample, indexes) if fit else {}
        self.rows = [
            Row(
                index + 1,
                cells,
                [bool(text and c.gaps[index]) for c, text in zip(self.columns, cells, strict=True)],
                reasons.get(index, ""),
                reasons.get(index) == LEFT_OUT,
            )
            for index, cells in zip(indexes, texts, strict=True)
        ]

    def toggled(self, row: Row) -> Changes:
        return excluding(self.excluded ^ {row.number})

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


def _reasons(table: Table, sample: Sample, indexes: list[int]) -> dict[int, str]:
    def on_page(rows: np.ndarray) -> list[int]:
        return [int(row) for row in rows[np.isin(rows, indexes)]]

    reasons = dict.fromkeys(on_page(sample.excluded), LEFT_OUT)
    reasons |= dict.fromkeys(on_page(sample.weightless), "weight 0")
    reasons |= dict.fromkeys(on_page(sample.filtered), "filtered out")
    for row in on_page(sample.gaps):
        holed = [name for name in sample.inputs if table.columns[name].gaps[row]]
        reasons[row] = f"gap in {listed(holed, 1)}"
    return reasons

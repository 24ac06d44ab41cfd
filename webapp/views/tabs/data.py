"""Data: one page of the table, with each row's number and the reason if it is not used."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from webapp.formatting import digits_for, listed, number
from webapp.models.fit import Fit
from webapp.models.prediction import row_results
from webapp.models.sample import Sample
from webapp.query.address import Changes
from webapp.query.edits import excluding
from webapp.query.rereading import layout
from webapp.query.spec import View
from webapp.tables import Cells, Column, Table, editable_cells

RESULTS = {"(predicted)": "Predicted", "(residual)": "Residual"}  # by their name in `sort`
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
    results: tuple[str, ...] = ()  # its prediction and its residual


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
    def __init__(self, table: Table, fit: Fit | None, view: View) -> None:
        self.table, self.layout = table, layout(table)
        self.editing = view.edit and not view.present
        self.excluded = set(fit.model.exclude if fit else ())
        unused = fit.sample.unused if fit and view.unused and not self.editing else ()
        listing = unused if len(unused) else range(table.rows)
        self.results = RESULTS if fit and not (view.hide or self.editing) else {}
        self.sort, self.descending = view.sort, view.descending
        if (view.sort in table.columns or view.sort in self.results) and not self.editing:
            listing = _sorted(np.asarray(listing), table, fit, view)
        self.pages = max(1, math.ceil(len(listing) / ROWS_A_PAGE))
        self.page = page = min(view.page, self.pages)
        turns = {"First": 1, "Previous": page - 1, "Next": page + 1, "Last": self.pages}
        self.turns = [(label, n) for label, n in turns.items() if n != page and 0 < n <= self.pages]
        self.first_column, self.columns, self.next_column = columns_shown(table, view)

        indexes = [int(row) for row in listing[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]]
        written = editable_cells if self.editing else Column.cells
        texts = zip(*(written(column, indexes) for column in self.columns), strict=True)
        reasons = _reasons(table, fit.sample, indexes) if fit else {}
        results: list[tuple[str, ...]] = [()] * len(indexes)
        if fit and self.results:
            results = _results(fit, np.array(indexes, np.intp))
        self.rows = [
            Row(
                index + 1,
                cells,
                [bool(text and c.gaps[index]) for c, text in zip(self.columns, cells, strict=True)],
                reasons.get(index, ""),
                reasons.get(index) == LEFT_OUT,
                result,
            )
            for index, cells, result in zip(indexes, texts, results, strict=True)
        ]

    def toggled(self, row: Row) -> Changes:
        return excluding(self.excluded ^ {row.number})

    def sorting(self, name: str) -> Changes:
        """Upwards, then downwards, then as the file has them."""
        if name == self.sort and self.descending:
            return dict.fromkeys(("sort", "descending", "page"))
        return {"sort": name, "descending": "1" if name == self.sort else None, "page": None}

    def grid(self, typed: Cells) -> Grid:
        headings = [
            Heading(place, column.name, column.kind)
            for place, column in enumerate(self.columns, self.first_column)
        ]
        is_last = self.page == self.pages
        added = _blank_rows(self.table.rows, 1, len(headings), typed) if is_last else []
        return Grid(headings, self.rows + added, is_last, self.next_column is None)


def columns_shown(table: Table, view: View) -> tuple[int, list[Column], int | None]:
    """The first one's index, the columns of this page, and the number of the next."""
    first = min(view.column, len(table.columns)) - 1
    end = first + COLUMNS_A_PAGE
    following = end + 1 if end < len(table.columns) else None
    return first, list(table.columns.values())[first:end], following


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


def _results(fit: Fit, rows: np.ndarray) -> list[tuple[str, ...]]:
    spread = fit.least_squares.summary.spreads[-1]

    def spelled(value: float) -> str:
        dustless = value if abs(value) > 1e-12 * spread else 0
        return "" if math.isnan(value) else number(dustless, min(10, digits_for(value, spread)))

    return [tuple(map(spelled, pair)) for pair in row_results(fit, rows).T.tolist()]


def _sorted(rows: np.ndarray, table: Table, fit: Fit | None, view: View) -> np.ndarray:
    """Gaps come last either way."""
    if column := table.columns.get(view.sort or ""):
        keys = column.values[rows]
    else:
        assert fit
        keys = row_results(fit, rows)[list(RESULTS).index(view.sort or "")]
    frame = pl.DataFrame({"row": rows, "key": -keys if view.descending else keys})
    return frame.sort("key", maintain_order=True)["row"].to_numpy()


def _reasons(table: Table, sample: Sample, indexes: list[int]) -> dict[int, str]:
    def on_page(rows: np.ndarray) -> list[int]:
        return [int(row) for row in rows[np.isin(rows, indexes)]]

    reasons = dict.fromkeys(on_page(sample.excluded), LEFT_OUT)
    reasons |= dict.fromkeys(on_page(sample.weightless), "weight 0")
    reasons |= dict.fromkeys(on_page(sample.held_out), "test set")
    reasons |= dict.fromkeys(on_page(sample.filtered), "filtered out")
    for row in on_page(sample.gaps):
        holed = [name for name in sample.inputs if table.columns[name].gaps[row]]
        reasons[row] = f"gap in {listed(holed, 1)}"
    return reasons

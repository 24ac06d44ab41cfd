"""One page of the table, with each row's number and the reason if it is not used."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.analysis.design import Design
from webapp.analysis.prose import listed
from webapp.analysis.spec import View
from webapp.tables import Column, Table

ROWS_A_PAGE = 50
COLUMNS_A_PAGE = 18
LEFT_OUT = "left out by you"


class Row(NamedTuple):
    number: int
    cells: tuple[str, ...]
    slips: list[bool]
    reason: str  # empty for a row that is used
    excluded: bool


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]
    first_column: int  # its index
    rows: list[Row]
    page: int
    pages: int


def sheet(table: Table, design: Design | None, view: View) -> Sheet:
    listing = (
        design.dropped if design and view.unused and len(design.dropped) else range(table.rows)
    )
    pages = max(1, -(-len(listing) // ROWS_A_PAGE))
    page = min(view.page, pages)
    indexes = [int(row) for row in listing[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]]
    first = min(view.column, len(table.columns)) - 1
    columns = list(table.columns.values())[first : first + COLUMNS_A_PAGE]
    texts = zip(*(column.cells(indexes) for column in columns), strict=True)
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
    return Sheet(columns, first, rows, page, pages)


def _reasons(table: Table, design: Design, indexes: list[int]) -> dict[int, str]:
    def on_page(rows: np.ndarray) -> list[int]:
        return [int(row) for row in rows[np.isin(rows, indexes)]]

    reasons = dict.fromkeys(on_page(design.excluded), LEFT_OUT)
    reasons |= dict.fromkeys(on_page(design.weightless), "weight 0")
    for row in on_page(design.gaps):
        holed = [name for name in design.inputs if table.columns[name].gaps[row]]
        reasons[row] = f"gap in {listed(holed, 1)}"
    return reasons

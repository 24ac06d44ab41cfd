"""What of a view goes out in a link or to a room: its columns, and its address on them alone."""

from collections.abc import Collection
from dataclasses import dataclass

from webapp.models.diagnostics import time_order
from webapp.models.fit import Fit
from webapp.query.address import Address
from webapp.query.edits import of_formula
from webapp.query.spec import names_in, tidy
from webapp.tables import Column, Reading, Table

WORDS = ("title", "note", "link")
ABOUT_THE_FILE = (*names_in(Reading), "page", "column", "edit")
PREVIEW_ROWS, PREVIEW_COLUMNS, MOST_OFFERED = 3, 12, 150


@dataclass(frozen=True)
class Preview:
    """What a link reveals, and the columns that it could reveal too."""

    names: list[str]
    rows: int
    top_names: list[str]
    top_rows: list[tuple[str, ...]]
    others: list[Column]
    unlisted: int
    left_out: bool  # whether it shows rows that the user has left out of the fit


def preview(fit: Fit, snapshot: Table) -> Preview:
    first = list(snapshot.columns.values())[:PREVIEW_COLUMNS]
    rows = range(min(PREVIEW_ROWS, snapshot.rows))
    others = [c for name, c in fit.table.columns.items() if name not in fit.sample.inputs]
    return Preview(
        list(snapshot.columns),
        snapshot.rows,
        [column.name for column in first],
        list(zip(*(column.cells(rows) for column in first), strict=True)),
        others[:MOST_OFFERED],
        max(0, len(others) - MOST_OFFERED),
        bool(fit.model.exclude),
    )


def shared_columns(fit: Fit, further: Collection[str] = ()) -> list[str]:
    """Those in use and any `further` ones, but for a column that can be read in two ways."""
    wanted = {*fit.sample.inputs, *further}
    columns = fit.table.columns
    return [name for name in columns if name in wanted and not columns[name].question]


def shared_address(fit: Fit, address: Address, snapshot: Table) -> Address:
    """The same view of the snapshot. It names nothing that the snapshot does not hold."""
    terms = fit.design.encoding.names
    unused = [
        *(
            f"{family}.{column}"
            for family in ("at", "reference")
            for column in address.under(family)
            if column not in fit.formula.predictors
        ),
        *(axis for axis in ("across", "up") if address.get(axis) not in terms),
    ]
    changes = {**dict.fromkeys(unused), **of_formula(fit.formula, snapshot)}
    if (clock := time_order(fit)) and clock not in snapshot.columns:
        changes["ordered"] = "1"
    return tidy(address.changed(changes).without(*ABOUT_THE_FILE, *WORDS, "present"))

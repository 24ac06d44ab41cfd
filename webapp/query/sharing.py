"""What of a view goes out in a link or to a room: its columns, and its address on them alone."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from webapp.formula.computed import lineage, on_every_row, originals, passes
from webapp.formula.expression import Expression, columns_in
from webapp.formula.formula import Formula
from webapp.models.diagnostics import time_order
from webapp.models.fit import Fit
from webapp.query.address import Address, Changes
from webapp.query.analysis import definitions, versus_formulas
from webapp.query.edits import excluding, of_formula
from webapp.query.spec import names_in, tidy
from webapp.settings import Limits
from webapp.tables import Column, Reading, Table, only_values

WORDS = ("title", "note", "link", "lesson")
ABOUT_THE_FILE = (*names_in(Reading), "page", "column", "edit", "by", "sort", "descending")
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
    is_filtered: bool


def preview(fit: Fit, address: Address, snapshot: Table) -> Preview:
    first = list(snapshot.columns.values())[:PREVIEW_COLUMNS]
    rows = range(min(PREVIEW_ROWS, snapshot.rows))
    used, stored = shared_columns(fit, address), fit.table.base or fit.table
    others = [column for name, column in stored.columns.items() if name not in used]
    return Preview(
        list(snapshot.columns),
        snapshot.rows,
        [column.name for column in first],
        list(zip(*(column.cells(rows) for column in first), strict=True)),
        others[:MOST_OFFERED],
        max(0, len(others) - MOST_OFFERED),
        bool(fit.model.exclude),
        snapshot.rows < fit.table.rows,
    )


def shared_columns(fit: Fit, address: Address, further: Collection[str] = ()) -> list[str]:
    """Those in use and any `further` ones, but for a column that can be read in two ways."""
    split = columns_in(fit.sample.split) if fit.sample.split else []
    compared = (name for each in _kept_models(fit, address) for name in each.columns)
    wanted = set(originals(fit.table, [*fit.sample.inputs, *split, *compared, *further]))
    columns = fit.table.columns
    return [name for name in columns if name in wanted and not columns[name].question]


def shared_table(
    table: Table, names: tuple[str, ...], condition: Expression | None, limits: Limits
) -> Table:
    """Those columns, on the rows that pass the filter."""
    rows = np.flatnonzero(passes(on_every_row(condition, table, limits))) if condition else None
    return only_values(table, names, rows)


def shared_address(fit: Fit, address: Address, snapshot: Table) -> Address:
    """The same view of the snapshot. It names nothing that the snapshot does not hold."""
    terms, table, condition = fit.design.encoding.names, fit.table, fit.sample.condition

    def is_held(*names: str) -> bool:
        return set(originals(table, names)) <= snapshot.columns.keys()

    predictors = {column.name for column in lineage(table, fit.formula.predictors)}
    unused = [
        *(
            f"{family}.{column}"
            for family in ("at", "reference")
            for column in address.under(family)
            if column not in predictors
        ),
        *(axis for axis in ("across", "up") if address.get(axis) not in terms),
    ]
    if condition and not is_held(*columns_in(condition)):
        unused.append("where")
    held = {name: text for name, text in definitions(address, table).items() if is_held(name)}
    shown = {name: table.columns[name] for name in (*snapshot.columns, *held)}
    if address.get("cluster") != fit.model.cluster:
        unused.append("cluster")
    view = replace(snapshot, columns=shown)
    changes = {
        **dict.fromkeys(unused),
        **of_formula(fit.formula, view),
        "versus": [each.text(view) for each in _kept_models(fit, address)],
        **(_renumbered(fit) if snapshot.rows < table.rows else {}),
        "let": list(held.values()),
    }
    if (clock := time_order(fit)) and clock not in shown:
        changes["ordered"] = "1"
    return tidy(address.changed(changes).without(*ABOUT_THE_FILE, *WORDS, "present"))


def with_hide(address: Address, hide: bool) -> Address:
    return address.changed({"hide": "1", "reveal": None} if hide else {"hide": None})


def _kept_models(fit: Fit, address: Address) -> list[Formula]:
    return list(versus_formulas(address, fit.table, fit.limits).values())


def _renumbered(fit: Fit) -> Changes:
    """The rows that are left out or moved, as a snapshot without the filtered ones numbers them."""
    filtered, model = fit.sample.filtered + 1, fit.model
    rows = np.array([*model.exclude, *(row for row, _, _ in model.move)], np.intp)
    rows = rows[~np.isin(rows, filtered)]
    now = dict(zip(rows.tolist(), (rows - np.searchsorted(filtered, rows)).tolist(), strict=True))
    moves = [f"{now[row]},{x},{y}" for row, x, y in model.move if row in now]
    return {**excluding(now[row] for row in model.exclude if row in now), "move": moves}

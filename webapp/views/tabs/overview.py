"""Data → Overview: each column described, their correlations, and their scatterplots."""

from datetime import timedelta
from typing import NamedTuple

import numpy as np

from webapp.charts.scatter import sample
from webapp.charts.thumbnails import bars, specks
from webapp.formatting import digits_for, number
from webapp.messages import counted
from webapp.models.description import Description, overview
from webapp.models.fit import Fit
from webapp.models.memo import Memo
from webapp.query.address import Changes
from webapp.query.edits import NO_TERMS
from webapp.query.first_fit import is_id
from webapp.query.spec import View, tied_to
from webapp.settings import Limits
from webapp.tables import Column, Table
from webapp.views.tabs.data import columns_shown

MOST_CORRELATED, MOST_PLOTTED, MOST_SPECKS, MOST_LEVELS = 12, 6, 400, 4


class Described(NamedTuple):
    name: str
    kind: str
    cells: list[str]  # a category has only the counts
    levels: str
    bars: str


class Pair(NamedTuple):
    y: str
    x: str
    r: str
    shade: int  # in per cent
    is_negative: bool
    path: str
    fit: Changes | None  # none on the diagonal


class OverviewTab:
    headings = ("Count", "Gaps", "Mean", "SD", "Min", "Q1", "Median", "Q3", "Max")

    def __init__(self, source: Memo[Table], fit: Fit | None, view: View, limits: Limits) -> None:
        table = source.value
        self.first_column, shown, self.next_column = columns_shown(table, view)
        # The model's own columns come first, so that each page of a wide table is set against them.
        used = [table.columns.get(name) for name in (fit.sample.inputs if fit else ())]
        numeric = [c for c in dict.fromkeys([*used[:3], *shown]) if c and _has_numbers(c)]
        chosen = sorted(numeric, key=lambda column: column not in used and is_id(column))
        names = tuple(column.name for column in chosen[:MOST_CORRELATED])
        condition = fit.sample.condition if fit else None
        described = tuple(column.name for column in shown)
        found = source.derive(overview, described, names, condition, limits).value

        self.columns = [_described(table.columns[name], d) for name, d in found.columns.items()]
        self.names, self.unlisted = (
            names,
            len(table.columns) > len(shown) or len(numeric) > len(names),
        )
        self.plotted, some = names[:MOST_PLOTTED], found.rows[sample(len(found.rows), MOST_SPECKS)]
        self.sampled = len(some) if len(some) < len(found.rows) else 0
        values = {name: table.columns[name].values[some] for name in self.plotted}
        self.pairs = [
            [_pair(y, x, r, values) for x, r in zip(names, row.tolist(), strict=True)]
            for y, row in zip(names, found.correlations, strict=True)
        ]


def _has_numbers(column: Column) -> bool:
    return column.kind != "category" and not column.question


def _described(column: Column, found: Description) -> Described:
    kind, counts = (
        column.kind + (", unclear" if column.question else ""),
        [f"{found.count:,}", f"{found.gaps:,}"],
    )
    if column.question or not found.count:
        return Described(column.name, kind, counts, "", "")
    if column.kind == "category":
        order = np.argsort(-found.counts, kind="stable")[: np.count_nonzero(found.counts)]
        top = (f"{column.levels[j][:30]} ({found.counts[j]:,})" for j in order[:MOST_LEVELS])
        levels = f"{counted(len(order), 'level')}: {', '.join(top)}"
        levels += ", …" if len(order) > MOST_LEVELS else ""
        return Described(column.name, kind, counts, levels, bars(found.counts[order[:12]]))

    def spelled(value: float) -> str:
        if column.origin:
            return (column.origin + timedelta(value)).date().isoformat()
        return number(value, min(10, digits_for(value, found.sd)))

    sd = number(found.sd) + (" days" if column.origin else "")
    statistics = [spelled(found.mean), sd, *map(spelled, found.quartiles)]
    return Described(column.name, kind, counts + statistics, "", bars(found.counts))


def _pair(y: str, x: str, r: float, values: dict[str, np.ndarray]) -> Pair:
    path = specks(values[x], values[y]) if x != y and {x, y} <= values.keys() else ""
    reset = dict.fromkeys(
        (*tied_to("terms", "tab"), "at", "view", "sigma", "xlabel", "ylabel", "find", "unknowns")
    )
    fit = None if x == y else {**NO_TERMS, **reset, "y": y, "x": x}
    shown = number(r) if np.isnan(r) else f"{round(r, 2) + 0:.2f}".replace("-", "−")
    return Pair(y, x, shown, round(55 * np.nan_to_num(abs(r))), r < 0, path, fit)

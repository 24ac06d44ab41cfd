"""Keeps the filter's pickers and its text in step, as `pickers.py` does for the formula."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from webapp.formatting import plain
from webapp.formula.clauses import Clauses
from webapp.formula.expression_parser import read_expression
from webapp.messages import Refusal, RequestError
from webapp.query.address import Address
from webapp.settings import Limits
from webapp.tables import Column, Table, UnreadableValue, write_number

# `drawn` is the text that the pickers were drawn from, and `picking` each column that has one.
FILTER_PICKERS = ("drawn", "picking", "only", "from", "to")
SIDES = {"from": ">=", "to": "<="}
FEW_VALUES = 12
MOST_LEVELS = 100


class Picker(NamedTuple):
    """Levels to tick, or else a range. With nothing ticked or typed, every row passes."""

    column: str
    levels: list[tuple[str, bool]]
    unlisted: int
    bounds: dict[str, tuple[str, str]]  # for `from` and `to`: the value, and the data's own end


def clauses_of(text: str, table: Table, limits: Limits) -> Clauses:
    """None at all, if the text cannot be read."""
    with suppress(Refusal):
        return Clauses.of(read_expression(text, "filter", table, limits), table)
    return Clauses()


def picker(column: Column, clauses: Clauses) -> Picker:
    name = column.name
    if name in clauses.levels or (name not in clauses.columns and _is_few(column)):
        chosen = dict.fromkeys(clauses.levels.get(name, []))
        every = column.levels if _is_few(column) else ()
        shown = dict.fromkeys([*every[:MOST_LEVELS], *chosen])
        levels = [(level, level in chosen) for level in shown]
        return Picker(name, levels, max(0, len(every) - MOST_LEVELS), {})
    bounds = (clauses.bounds.get((name, sign), "") for sign in SIDES.values())
    pairs = zip(SIDES, bounds, _ends(column), strict=True)
    return Picker(name, [], 0, {s: (_typed(column, b), _typed(column, e)) for s, b, e in pairs})


def apply_filter(address: Address, table: Table, limits: Limits) -> Address:
    """Turn what the filter's controls sent into `where`. Text that was edited wins."""
    text = address.get("where").strip()
    tidied = address.without(*FILTER_PICKERS).changed({"where": text})
    if "picking" not in address or text.split() != address.get("drawn").split():
        return tidied
    before, after = (clauses_of(text, table, limits) for _ in range(2))
    for name in filter(table.columns.__contains__, address.all("picking")):
        column, shown = table.columns[name], picker(table.columns[name], before)
        if set(ticked := address.all(f"only.{name}")) != set(before.levels.get(name, [])):
            after.levels[name] = ticked
        for side, (value, _) in shown.bounds.items():
            if (typed := address.get(f"{side}.{name}").strip()) != value:
                after.bounds[name, SIDES[side]] = typed and _bound(column, typed, side)
    after.levels = {name: levels for name, levels in after.levels.items() if levels}
    after.bounds = {key: bound for key, bound in after.bounds.items() if bound}
    return tidied if after == before else tidied.changed({"where": after.text(table)})


def _is_few(column: Column) -> bool:
    if column.kind != "number":
        return column.kind != "date"
    start = set(column.values[:200][~column.gaps[:200]].tolist())  # spares a long column the sort
    return len(start) <= FEW_VALUES and len(column.levels) <= min(FEW_VALUES, len(column.gaps) / 3)


def _ends(column: Column) -> list[str]:
    if column.gaps.all():
        return ["", ""]
    ends = [int(find(column.values)) for find in (np.nanargmin, np.nanargmax)]
    return (
        column.cells(ends) if column.kind == "date" else [plain(column.values[e], 6) for e in ends]
    )


def _typed(column: Column, text: str) -> str:
    return write_number(text, column.way) if column.kind == "number" else text


def _bound(column: Column, typed: str, side: str) -> str:
    try:
        value = column.read(typed)
    except UnreadableValue as error:
        raise RequestError(error.message, field=f"{side}.{column.name}") from None
    return typed if column.kind == "date" else repr(value).removesuffix(".0")

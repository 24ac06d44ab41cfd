"""Finding the columns that a query names, and choosing them where it names none."""

import re

import numpy as np

from webapp.formatting import listed
from webapp.formula.expression_parser import no_such_column
from webapp.messages import Remedy, RequestError
from webapp.tables import Column, Table

ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|index|key|zip|postcode)$|^(row\W?(names?)?|no\.?|#|unnamed.*)$)|[a-z]I[dD]$"
)
MOST_CANDIDATES = 60
SAMPLE_ROWS = 2000


def find_column(name: str, table: Table, field: str) -> Column:
    if name not in table.columns:
        remedy = Remedy(
            "Choose for me", dict.fromkeys(("x", "y") if field in ("x", "y") else [field])
        )
        raise RequestError(no_such_column(name, table), field=field, remedies=[remedy])
    return table.columns[name]


def choose_columns(table: Table, y: str | None, x: tuple[str, ...]) -> tuple[str, list[str], bool]:
    """Fill in whichever of y and x is missing; the flag says whether that took a guess."""
    if y and x:
        return y, list(x), False
    numeric = [name for name, column in table.columns.items() if column.kind != "category"]
    numbers = [name for name in numeric if table.columns[name].kind == "number"]
    pair = numbers if len(numbers) == 2 else numeric
    by_lowercase = {name.lower(): name for name in reversed(table.columns)}
    if not table.has_header and "y" in numeric and len(numeric) > 1 and not x and y in (None, "y"):
        return "y", [name for name in numeric if name != "y"], False
    if by_lowercase.get("y") in numeric and "x" in by_lowercase:
        pair, sure = [by_lowercase["x"], by_lowercase["y"]], len(numeric) <= 3
    else:
        pair, sure = sorted(pair, key=lambda name: table.columns[name].kind != "date"), True
    if len(pair) == 2:
        for across, up in (pair, pair[::-1]):
            if y in (None, up) and up not in x and up in numeric:
                return up, list(x) or [across], not sure
    return (*_best_pair(table, numeric, y, x), True)


def _best_pair(
    table: Table, numeric: list[str], y: str | None, x: tuple[str, ...]
) -> tuple[str, list[str]]:
    if len(numeric) > MOST_CANDIDATES:
        numeric = [*numeric[: MOST_CANDIDATES - 1], numeric[-1]]
    names = [
        name for name in dict.fromkeys([*numeric, y, *x[:1]]) if name and _is_numeric(name, table)
    ]
    responses = [name for name in names if name not in x and y in (None, name)]
    if not responses:
        raise RequestError(_nothing_to_predict(table, y), field="y" if y else "data")
    if len(names) == 1 or (x and x[0] not in names):
        return responses[-1], list(x) or [_simplest_category(table, responses[-1])]
    score = _scores([table.columns[name] for name in names], table.rows)
    score[[name not in responses for name in names]] = -np.inf
    if x:
        score[:, [name != x[0] for name in names]] = -np.inf
    up, across = np.unravel_index(np.argmax(score), score.shape)
    return names[up], list(x) or [names[across]]


def _is_numeric(name: str, table: Table) -> bool:
    return table.columns[name].kind != "category"


def _scores(columns: list[Column], rows: int) -> np.ndarray:
    """How good a first chart each column (down) makes against each other one (across)."""
    sample = np.array([column.values[:: rows // SAMPLE_ROWS + 1] for column in columns])
    known = ~np.isnan(sample)
    with np.errstate(all="ignore"):
        mean = np.nansum(sample, axis=1, keepdims=True) / known.sum(axis=1, keepdims=True)
        centred = np.where(known, sample - mean, 0)
        unit = centred / np.linalg.norm(centred, axis=1, keepdims=True)
        strength = np.nan_to_num(np.abs(unit @ unit.T), nan=-1, posinf=-1)
    distinct = (np.diff(np.sort(sample), axis=1) > 0).sum(axis=1) + 1
    handicap = 0.5 * (distinct < min(10, rows / 2)) + [
        2 * is_id(column) + (column.question is not None) for column in columns
    ]
    score: np.ndarray = strength - 0.5 * (strength > 0.995) - handicap - handicap[:, None]
    score += 1e-6 * np.tri(len(columns))  # a later column on an earlier one
    score[-1] += 0.35  # tables tend to end with their outcome
    score[[column.kind == "date" for column in columns]] -= 1
    np.fill_diagonal(score, -np.inf)
    return score


def is_id(column: Column) -> bool:
    start = column.values[:50]
    counts_rows = len(start) > 4 and start[0] in (0, 1) and bool(np.all(np.diff(start) == 1))
    return counts_rows or bool(ID_NAME.search(column.name))


def _simplest_category(table: Table, y: str) -> str:
    others = [column for column in table.columns.values() if column.name != y]
    if not others:
        raise RequestError(
            "There is only one column, and a fit needs two: one to predict and one to predict "
            "from. Separate them with a comma or a tab.",
            field="data",
        )
    return min(others[:MOST_CANDIDATES], key=lambda c: (len(c.levels) < 2, len(c.levels))).name


def _nothing_to_predict(table: Table, y: str | None) -> str:
    if y:
        return f"{y} holds text, and the column to predict must hold numbers."
    return (
        f"Found no column of numbers to predict among {listed(table.columns, 5)}. "
        "Each row needs at least two values, such as 1, 5.5."
    )

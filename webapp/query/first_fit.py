"""Choosing y and x where the query names none: a pair that is worth a first look."""

import re
from typing import NamedTuple

import numpy as np

from webapp.formatting import listed
from webapp.messages import RequestError
from webapp.models.description import correlations
from webapp.tables import Column, Table

ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|index|key|zip|postcode)$|^(row\W?(names?)?|no\.?|nr|#|unnamed.*)$)"
    r"|[a-z](I[dD]|Num)$"
)
UNCERTAINTY = re.compile(
    r"(?i)(^|[\W_])(sigma|sd|se|sem|std|stdev|stderr|[xy]?err|error|unc|uncertainty)($|[\W_])"
    r"|[σ±]|\+/-"
)
OUTCOME = re.compile(
    r"(?i)(^l?|[\W_])(target|outcome|response|price|salary|wages?|earnings|sales|yield|score|value)($|[\W_])"
)
SETTING = re.compile(r"(?i)(^|[\W_])(year|month|day|time|age|longitude|latitude|x\d+)($|[\W_])")
MOST_CANDIDATES, MOST_RIVALS, SAMPLE_ROWS = 60, 8, 2000
CLEAR_LEAD, FAINT = 0.2, 0.2  # in correlation
POOR, RULED_OUT = 2, 4  # handicaps, likewise


class Choice(NamedTuple):
    y: str
    x: list[str]
    is_guess: bool = False
    rivals: tuple[str, ...] = ()  # if the guess of y is weak: the likeliest, in the table's order


def choose_columns(table: Table, y: str | None, x: tuple[str, ...]) -> Choice:
    """Fill in whichever of y and x is missing."""
    if y and x:
        return Choice(y, list(x))
    numeric = [name for name, column in table.columns.items() if column.kind != "category"]
    numbers = [name for name in numeric if table.columns[name].kind == "number"]
    if not table.has_header and "y" in numeric and len(numeric) > 1 and not x and y in (None, "y"):
        return Choice("y", [name for name in numeric if name != "y"])
    by_lowercase = {name.lower(): name for name in reversed(table.columns)}
    are_dimensions = "z" in by_lowercase and len(numeric) > 3
    if by_lowercase.get("y") in numeric and "x" in by_lowercase and not are_dimensions:
        pair, is_guess = [by_lowercase["x"], by_lowercase["y"]], len(numeric) > 3
    else:
        pair, is_guess = numbers if len(numbers) == 2 else numeric, False
        pair = sorted(pair, key=lambda name: table.columns[name].kind != "date")
        if len(pair) == 2 < len(table.columns) and _is_named_unfit(*pair):
            pair = []
    if len(pair) == 2:
        for across, up in (pair, pair[::-1]):
            if y in (None, up) and up not in x and up in numeric:
                return Choice(up, list(x) or [across], is_guess)
    return _best_pair(table, numeric, y, x)


def is_id(column: Column) -> bool:
    steps = np.diff(start := column.values[:50])
    is_counter = start[0] in (0, 1) and np.isin(steps, (0, 1)).all()  # of rows, or of groups
    is_long = steps.sum() >= (4 if steps.all() else 10)
    return bool((is_counter and is_long) or ID_NAME.search(column.name))


def _is_named_unfit(one: str, other: str) -> bool:
    is_aside = any(
        pattern.search(name) for pattern in (ID_NAME, UNCERTAINTY) for name in (one, other)
    )
    return is_aside or _is_named_after(one, other) or _is_named_after(other, one)


def _is_named_after(name: str, other: str) -> bool:
    """As lwage, log_wage and wagesq are after wage."""
    before, found, after = re.sub(r"[\W_]", "", name.lower()).partition(
        re.sub(r"[\W_]", "", other.lower()) or " "
    )
    marks = ("l", "ln", "log", "log10", "sq", "sqrt", "squared", "²")
    return bool(found) and before + after in marks


def _best_pair(table: Table, numeric: list[str], y: str | None, x: tuple[str, ...]) -> Choice:
    if len(numeric) > MOST_CANDIDATES:
        numeric = [*numeric[: MOST_CANDIDATES - 1], numeric[-1]]
    named = filter(None, dict.fromkeys([*numeric, y, *x[:1]]))
    names = [name for name in named if table.columns[name].kind != "category"]
    responses = [name for name in names if name not in x and y in (None, name)]
    if not responses:
        raise RequestError(_nothing_to_predict(table, y), field="y" if y else "data")
    columns = [table.columns[name] for name in names]
    as_y, as_x, strength = _merits(columns, table.rows)
    as_y[[name not in responses for name in names]] = -np.inf
    likeliest = names[int(np.argmax(as_y))]
    if len(names) == 1 or (x and x[0] not in names):
        return Choice(likeliest, list(x) or [_simplest_category(table, likeliest)], True)
    if x:
        as_x[[name != x[0] for name in names]] = -np.inf
    score = strength + as_y[:, None] + as_x + 1e-6 * np.tri(len(names))  # a later on an earlier
    np.fill_diagonal(score, -np.inf)
    up, across = np.unravel_index(np.argmax(score), score.shape)
    is_poor = strength[up, across] + as_x[across] < -1
    if is_poor and not x and (groups := _grouping(table)):
        return Choice(likeliest, [groups], True)
    best = score.max(axis=1)
    order = [place for place in np.argsort(-best)[:MOST_RIVALS] if best[place] > best[up] - 1.5]
    is_weak = len(order) > 1 and (
        best[up] - best[order[1]] < CLEAR_LEAD or strength[up, across] < FAINT
    )
    rivals = tuple(names[place] for place in sorted(order)) if is_weak else ()
    return Choice(names[up], list(x) or [names[across]], True, rivals)


def _merits(columns: list[Column], rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of each column as y and as x, and of each pair."""
    sample = np.array([column.values[:: rows // SAMPLE_ROWS + 1] for column in columns])
    strength, is_function = _dependence(sample, [column.name for column in columns])
    is_derived = np.tril(is_function, -1).any(axis=1)
    is_aside = np.array([is_id(c) or bool(UNCERTAINTY.search(c.name)) for c in columns])
    has_few = (np.diff(np.sort(sample), axis=1) > 0).sum(axis=1) + 1 < min(10, rows / 2)
    is_unclear = np.array([column.question is not None for column in columns])
    as_x = -(POOR * is_aside + is_unclear + 0.5 * has_few + 0.5 * is_derived)
    is_setting = np.array([c.kind == "date" or bool(SETTING.search(c.name)) for c in columns])
    is_outcome = np.array([bool(OUTCOME.search(column.name)) for column in columns])
    as_y = as_x + np.where(is_outcome, 0.5, -1.0 * is_setting)
    as_x += 0.1 * is_setting
    if len(proper := np.flatnonzero(~is_aside & ~is_derived)):
        # Tables tend to end with their outcome, and those of textbooks to begin with it.
        as_y[proper[-1]] += 0.35
        as_y[proper[0]] += 0.15
    return as_y, as_x, strength - RULED_OUT * is_function - 0.5 * (strength > 0.995) * (rows > 30)


def _dependence(sample: np.ndarray, names: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's |r|, and whether one is the other converted, logged, squared or inverted."""
    with np.errstate(all="ignore"):
        forms = np.array([sample, np.log(sample), sample**2, 1 / sample])
    forms[np.isinf(forms)] = np.nan
    count = len(sample)
    r = np.abs(correlations(list(forms.reshape(4 * count, -1))))[:, :count].reshape(4, count, count)
    # Among a few rows, a good measurement can come as close as a rounded function does.
    is_function = (r > 1 - (5e-5 if sample.shape[1] > 30 else 1e-9)).any(axis=0)
    is_function &= (np.diff(np.sort(sample), axis=1) > 0).sum(axis=1) > 1  # two points fit anything
    is_function |= [[_is_named_after(one, other) for other in names] for one in names]
    return np.nan_to_num(r[0], nan=-1), is_function | is_function.T


def _grouping(table: Table) -> str | None:
    """The category with the fewest levels, unless it is a column of names."""
    columns = list(table.columns.values())[:MOST_CANDIDATES]
    groups = [c for c in columns if c.kind == "category" and 1 < len(c.levels) <= table.rows / 2]
    return min(groups, key=lambda column: len(column.levels)).name if groups else None


def _simplest_category(table: Table, y: str) -> str:
    others = [name for name in table.columns if name != y]
    if not others:
        raise RequestError(
            "There is only one column, and a fit needs two: one to predict and one to predict "
            "from. Separate them with a comma or a tab.",
            field="data",
        )
    return _grouping(table) or others[0]  # whose fit is then refused, with the reason


def _nothing_to_predict(table: Table, y: str | None) -> str:
    if y:
        return f"{y} holds text, and the column to predict must hold numbers."
    return (
        f"Found no column of numbers to predict among {listed(table.columns, 5)}. "
        "Each row needs at least two values, such as 1, 5.5."
    )

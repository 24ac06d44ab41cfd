"""Readings of y as they are typed, and the x that each unknown has."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.explain.point import as_dates
from webapp.formatting import UNDEFINED, digits_for, number, plus_minus
from webapp.formula.computed import computed, originals
from webapp.formula.transforms import Vector, transformed
from webapp.messages import Notice, RequestError
from webapp.models.calibration import Inverse, invert, vagueness
from webapp.models.fit import Fit, memoised
from webapp.query.spec import View
from webapp.tables import Column, UnreadableValue

NAMED = re.compile(r"\s*([^\t:;,]*[^\W\d][^\t:;,]*|[^\t:;,]+(?=:\s))([\t:;,])(.*)")
ROUGH = 0.1  # Fieller's g, past which the delta method's interval is too narrow


class Unknown(NamedTuple):
    name: str
    readings: list[str]


@dataclass(frozen=True)
class Found:
    unknowns: list[Unknown]
    y: Vector  # each one's mean reading, on the model's scale
    inverse: Inverse
    remarks: list[str]  # why there is no x, or that it is outside the data
    notices: list[Notice]


def reading_column(fit: Fit) -> Column | None:
    """What is read off for an unknown, if the model is a curve in one x."""
    names = originals(fit.table, [fit.formula.response.column])
    is_curve = len(fit.formula.predictors) == 1 == len(fit.design.numeric) == len(names)
    column = fit.table.columns[names[0]] if is_curve else None
    varies = is_curve and np.ptp(fit.sample.ranges[fit.design.numeric[0]]) > 0
    return column if column and varies and column.kind != "category" else None


def typed_lines(view: View) -> str:
    return "\n".join(filter(None, ["; ".join(view.find), view.unknowns]))


@memoised
def find_unknowns(fit: Fit, text: str, field: str) -> Found | None:
    """Each line is one unknown: perhaps a name, and then its readings."""
    if not text.strip():
        return None
    if not (column := reading_column(fit)):
        raise RequestError("Finding x needs a fit of one y on one numeric x.", field=field)
    lines = [line for line in text.splitlines() if line.strip()]
    unknowns = [_unknown(line, column) for line in lines]
    if len(unknowns) > 1 and not unknowns[0].readings:  # a header
        del lines[0], unknowns[0]
    means = []
    for line, unknown in zip(lines, unknowns, strict=True):
        try:
            means.append(_mean(fit, column, unknown.readings or [line]))
        except UnreadableValue as error:
            raise RequestError(error.message, field=field) from None
        if not np.isfinite(means[-1]):
            message = f"{fit.formula.response.shown} is undefined for “{line[:40]}”."
            raise RequestError(message, field=field)
        if field == "unknowns" and _begins_with_a_number(fit, column, unknown.readings):
            message = (
                f"In “{line[:40]}”, is {unknown.readings[0]} a name? Put a colon after a name."
            )
            raise RequestError(message, field=field)
    inverse = invert(fit, y := np.array(means), [len(each.readings) or 1 for each in unknowns])
    remarks = [_remark(fit, *pair) for pair in zip(inverse.answers, inverse.x, strict=True)]
    return Found(unknowns, y, inverse, remarks, list(_notices(fit, inverse)))


def as_rows(fit: Fit, found: Found) -> Iterator[tuple[str, str, str, str]]:
    """Each unknown's name and readings, its x, its interval, and any remark."""
    name, inverse = fit.design.numeric[0], found.inverse
    values = np.c_[inverse.x, inverse.low, inverse.high]
    for unknown, row, error, remark in zip(
        found.unknowns, values, inverse.std_error, found.remarks, strict=True
    ):
        if fit.table.columns[name].origin:
            x, low, high = as_dates(fit, name, row).fill_null(UNDEFINED)
        else:
            low, high = (number(end, digits_for(end, error)) for end in row[1:])
            x = plus_minus(row[0], error)
        interval = f"{low} to {high}" if np.isfinite(row[1]) else ""
        readings = "; ".join(unknown.readings)
        yield f"{unknown.name}: {readings}" if unknown.name else readings, x, interval, remark


def _unknown(line: str, column: Column) -> Unknown:
    """A comma parts two readings only where it cannot be within one."""
    commas = r",(?!\d)|(?<!\d)," if column.way == "comma" or "." not in line else r","
    cells = [cell for cell in re.split(rf"[\s;:]+|{commas}", line.strip()) if cell]
    if column.kind != "number":
        cells = [cell.strip() for cell in re.split(r"[\t;]", line)]
    elif (named := NAMED.match(line)) and _is_name(named[1], named[2], column):
        return Unknown(named[1].strip(), _unknown(named[3], column).readings)
    first = next((n for n, cell in enumerate(cells) if _is_value(cell, column)), len(cells))
    return Unknown(" ".join(cells[:first]), cells[first:])


def _is_name(text: str, ending: str, column: Column) -> bool:
    if ending == "," and re.search(r"\d$" if column.way == "comma" else r"\d\.\d+$", text):
        return False  # the comma is within a reading, or after one
    return ending == ":" or not _is_value(text, column)


def _begins_with_a_number(fit: Fit, column: Column, readings: list[str]) -> bool:
    """As a sample's own number does: whole, and far from the readings that follow it."""
    if len(readings) < 2 or not readings[0].isdecimal():
        return False
    first, *others = map(column.read, readings)
    span = np.ptp(column.values[fit.sample.rows])
    return bool(abs(first - np.mean(others)) > max(span / 4, 5 * np.ptp(others)))


def _is_value(text: str, column: Column) -> bool:
    with suppress(UnreadableValue):
        return bool(np.isfinite(column.read(text)))
    return False


def _mean(fit: Fit, column: Column, readings: list[str]) -> float:
    response, given = fit.formula.response, np.array([column.read(text) for text in readings])
    [values] = computed(fit.table, [response.column], {column.name: given}).values()
    with np.errstate(all="ignore"):
        return float(transformed(response.function, values).mean())


def _remark(fit: Fit, answers: int, x: float) -> str:
    low, high = fit.sample.ranges[name := fit.design.numeric[0]]
    if answers != 1:
        return f"The curve gives this at {'more than one' if answers else 'no'} {name}."
    slack = 1e-9 * (high - low)
    return "" if low - slack <= x <= high + slack else "Outside the data."


def _notices(fit: Fit, inverse: Inverse) -> Iterator[Notice]:
    name, g = fit.design.numeric[0], vagueness(fit)
    if any(_remark(fit, 1, x) for x in inverse.x[inverse.answers == 1]):
        text = f"A {name} that was found lies outside the data. The pattern may not hold there."
        yield Notice("extrapolation", text, prominent=True)
    if g >= 1:
        text = f"The slope is too uncertain to find {name}: it could be 0, so there is no interval."
        yield Notice("slope_uncertain", text, prominent=True)
    elif g > ROUGH:
        text = f"The slope is uncertain enough that the intervals for {name} are too narrow."
        yield Notice("slope_uncertain", text, prominent=True)

"""One prediction, from values as they are typed, in the response's own units."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from webapp.formatting import UNDEFINED, digits_for, listed, number, plain
from webapp.formula.computed import computed, originals
from webapp.formula.transforms import Vector
from webapp.messages import Notice, Remedy, RequestError
from webapp.models.fit import Fit
from webapp.models.prediction import (
    FIELDS,
    as_array,
    in_own_units,
    outside_the_data,
    predict_rows,
    predicts_dates,
)
from webapp.query.columns import find_column
from webapp.tables import Column, UnreadableValue, write_number

MOST_TYPED = 40
MOST_LISTED = 200
FEW_DAYS = 10
DAY = 86_400  # seconds
CALENDAR = np.array(["0001-01-01", "9999-12-31"], "datetime64[s]").astype(float).tolist()


@dataclass(frozen=True)
class Point:
    """One prediction. `modelled` is on the model's scale, such as log(y)."""

    inputs: Mapping[str, float]
    modelled: Mapping[str, float]
    values: Mapping[str, float]
    notices: list[Notice]


def predict_point(fit: Fit, typed: Mapping[str, str]) -> Point | None:
    """The prediction that `at.*` asks for, if it asks for one."""
    for name in typed:
        find_column(name, fit.table, f"at.{name}")
    needed = originals(fit.table, fit.formula.predictors, typed)
    if not typed.keys() & needed:
        return None
    if missing := [name for name in needed if name not in typed]:
        raise RequestError(
            f"To predict, give a value for {listed(missing)} too (at.{missing[0]}).",
            field=f"at.{missing[0]}",
            remedies=[Remedy("Clear the values", {f"at.{name}": None for name in typed})],
        )
    return predict_at(fit, typed)


def predict_at(fit: Fit, typed: Mapping[str, str]) -> Point:
    predictors = fit.formula.predictors
    given = {
        name: _read(fit, name, typed[name]) for name in originals(fit.table, predictors, typed)
    }
    inputs = computed(fit.table, predictors, {name: np.array([v]) for name, v in given.items()})
    point = {name: float(values[0]) for name, values in inputs.items()}
    if not fit.design.encoding.accepts(inputs).all():
        worked_out = (f for f in fit.formula.factors if f != f.bare or f.column not in given)
        terms = listed([factor.shown for factor in worked_out], last="or")
        message = f"The model is not defined there: {terms or 'a value'} is undefined or too large."
        raise RequestError(message, field=f"at.{next(iter(given), '')}")
    modelled = as_array(predict_rows(fit, inputs))
    notices = [
        Notice(
            "extrapolation",
            f"{name} = {typed[name] if name in given else number(point[name])} is outside the "
            "data, which runs from "
            + " to ".join(as_typed(fit, name, end) for end in fit.sample.ranges[name])
            + ". The pattern may not hold there.",
            prominent=True,
        )
        for name, outside in outside_the_data(fit, inputs).items()
        if outside.any()
    ]
    notices += [
        Notice("thousands", f"{name} = {typed[name]} is read as {plain(value)}, as in the data.")
        for name, value in given.items()
        if re.fullmatch(r"-?\d+\.\d{3}", typed[name]) and float(typed[name]) != value
        if not _levels(fit, name)
    ]
    on_scale, in_units = (
        dict(zip(FIELDS, values[:, 0].tolist(), strict=True))
        for values in (modelled, in_own_units(fit, modelled))
    )
    return Point(point, on_scale, in_units, notices)


def as_shown(fit: Fit, point: Point) -> list[str]:
    """The prediction and the ends of its intervals: dates, or numbers with like digits."""
    if dates := point_as_dates(fit, point):
        return [date or UNDEFINED for date in dates.values()]
    digits = digits_for(point.values["fit"], point.values["mean_high"] - point.values["mean_low"])
    return [number(value, digits) for value in point.values.values()]


def point_as_dates(fit: Fit, point: Point) -> dict[str, str | None]:
    """Empty unless the response is a date."""
    if not predicts_dates(fit):
        return {}
    y = fit.formula.response.column
    return dict(zip(FIELDS, as_dates(fit, y, np.array([*point.values.values()])), strict=True))


def error_units(fit: Fit) -> str:
    """What an error is measured in, where that is not plainly the response's own units."""
    y = fit.formula.response
    if y.function:
        scale = "logs" if y.function in ("log", "log10", "log2") else "other units"
        return f"These errors are in {scale}: they measure {y.shown}, not {y.column} itself."
    return "These errors are in days." if fit.table.columns[y.column].origin else ""


def entry_fields(fit: Fit, typed: Mapping[str, str]) -> list[tuple[str, str, tuple[str, ...]]]:
    """For the form: each predictor, its value as typed or else a typical one, and its levels."""
    names = originals(fit.table, fit.formula.predictors, typed)
    if len(names) > MOST_TYPED:
        return []
    return [
        (name, typed.get(name) or _typical(fit, name), levels if len(levels) <= MOST_LISTED else ())
        for name in names
        for levels in [tuple(_levels(fit, name))]
    ]


def _typical(fit: Fit, name: str) -> str:
    if name in fit.sample.inputs:
        return as_typed(fit, name, fit.design.typical[name])
    values = _in_use(fit, name)
    middle = np.sort(values)[len(values) // 2] if len(values) else 0.0  # a value that occurs
    return as_typed(fit, name, float(middle))


def _in_use(fit: Fit, name: str) -> Vector:
    values = fit.table.columns[name].values[fit.sample.rows]
    return values[~np.isnan(values)]


def _levels(fit: Fit, name: str) -> dict[str, float]:
    """The levels that can be asked for, with their values; none for a column of numbers."""
    if category := fit.design.encoding.category_of(name):
        return dict(zip(category.labels, category.values.tolist(), strict=True))
    column = fit.table.columns[name]
    levels = column.levels if column.kind == "category" else ()
    return {level: float(code) for code, level in enumerate(levels)}


def as_typed(fit: Fit, name: str, value: float) -> str:
    """A column's value as someone would type it."""
    if levels := _levels(fit, name):
        return next(label for label, code in levels.items() if code >= value)
    column = fit.table.columns[name]
    if column.origin:
        return str(as_dates(fit, name, np.array([value]))[0])
    if column.kind == "boolean":
        return "TRUE" if value >= 0.5 else "FALSE"
    return write_number(plain(float(plain(value, digits_for(value, _span(fit, name))))), column.way)


def _span(fit: Fit, name: str) -> float:
    values = fit.sample.ranges.get(name) or _in_use(fit, name)
    return float(np.ptp(values)) if len(values) else 0


def as_dates(fit: Fit, name: str, days: Vector) -> pl.Series:
    """A date column's values as text: to the nearest day, unless the data span only a few.

    Null where the year would not have four digits.
    """
    by_day = _span(fit, name) > FEW_DAYS
    start = np.datetime64(fit.table.columns[name].origin, "s").astype(float)
    step = DAY if by_day else 1
    seconds = pl.Series(np.round((start + np.clip(days, -1e9, 1e9) * DAY) / step) * step)
    moments = (1000 * seconds.set(~seconds.is_between(*CALENDAR), None)).cast(pl.Int64)
    return moments.cast(pl.Datetime("ms")).dt.to_string("%F" if by_day else "%F %T")


def _read(fit: Fit, name: str, text: str) -> float:
    levels, column = _levels(fit, name), fit.table.columns[name]
    if text.strip() in levels:
        return levels[text.strip()]
    value = np.nan if column.kind == "category" else _typed_value(text, column)
    if levels and value not in levels.values():
        message = f"{name} has no level “{text[:60]}”. Its levels are {listed(levels, 8)}."
        raise RequestError(message, field=f"at.{name}")
    return value


def _typed_value(text: str, column: Column) -> float:
    try:
        return column.read(text)
    except UnreadableValue as error:
        raise RequestError(f"{column.name}: {error.message}", field=f"at.{column.name}") from None

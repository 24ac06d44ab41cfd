"""Predictions for a table of new rows, as CSV."""

import numpy as np
import polars as pl
from msgspec.structs import replace

from webapp.exports.safe_csv import safe_csv
from webapp.formatting import listed
from webapp.formula.transforms import Vector, restored
from webapp.messages import Refusal
from webapp.models.fit import Fit, require_work
from webapp.models.prediction import FIELDS, as_array, outside_the_data, predict_rows
from webapp.tables import Column, Reading, Table, read_table


def read_new_rows(fit: Fit, raw: bytes) -> Table:
    """What new rows leave open, such as the order of a date, is read as it was in the data."""
    new = read_table(raw, Reading(), fit.limits)
    if not any(column.question for column in new.columns.values()):
        return new
    known, found = fit.table.reading, new.reading
    settled = replace(
        found, decimal=found.decimal or known.decimal, dates=found.dates or known.dates
    )
    return read_table(raw, settled, fit.limits)


def predictions_csv(fit: Fit, new: Table) -> bytes:
    """The new rows as they came, each with its prediction or the reason why it has none."""
    predictors = list(fit.formula.predictors)
    given = list(new.columns) if not new.has_header else predictors
    if len(given) != len(predictors) or any(name not in new.columns for name in given):
        raise Refusal(
            f"The new rows need a header with {listed(predictors, 10)}, or just those columns in "
            f"that order. They have {listed(new.columns, 10) if new.has_header else len(given)}."
        )
    inputs = {
        name: _aligned(new.columns[other], fit.table.columns[name])
        for name, other in zip(predictors, given, strict=True)
    }
    usable = fit.design.encoding.accepts(inputs)
    width = fit.design.problem.parameters
    require_work(
        new.rows * width * (len(fit.formula.terms) + 100), "Predicting this many rows", fit.limits
    )
    results = np.full((len(FIELDS), new.rows), np.nan)
    if usable.any():
        modelled = predict_rows(fit, {name: values[usable] for name, values in inputs.items()})
        results[:, usable] = restored(fit.formula.response.function, as_array(modelled))
    by_column = outside_the_data(fit, inputs).values()
    outside = np.logical_or.reduce([np.zeros(new.rows, bool), *by_column])
    notes = pl.Series(
        [None, "outside the data's range", "a gap, an unknown level or an undefined term"]
    )
    every = pl.int_range(new.rows, eager=True)
    names = list(new.columns) if new.has_header else predictors
    copied = [
        (name, pl.Series(c.values) if c.kind == "number" and not c.question else c.as_text(every))
        for name, c in zip(names, new.columns.values(), strict=True)
    ]
    predicted = list(zip(FIELDS, map(pl.Series, results), strict=True))
    shown = predicted if fit.estimator.inference else predicted[:1]
    return safe_csv([*copied, *shown, ("note", notes.gather(np.where(usable, outside, 2)))])


def _aligned(new: Column, known: Column) -> Vector:
    """A new column's values on the scale of the column that was fitted."""
    if new.question:
        message = f"{new.question.message} Write dates as 2026-03-31, and numbers as 1250.5."
        raise Refusal(message)
    if known.kind == "category":
        codes = {level: code for code, level in enumerate(known.levels)}
        return np.array([*(codes.get(level, np.nan) for level in new.levels), np.nan], float)[
            new.codes
        ]
    if (new.kind == "date") != (known.kind == "date") or new.kind == "category":
        message = f"In the new rows, {known.name} must hold {known.kind}s, as it does in the data."
        raise Refusal(message)
    later = (
        (new.origin - known.origin).total_seconds() / 86400 if new.origin and known.origin else 0
    )
    return new.values + later

"""Predictions for a table of new rows, as CSV."""

import numpy as np
import polars as pl

from webapp.explain.point import as_dates
from webapp.exports.new_rows import NewRows
from webapp.exports.safe_csv import Csv, distinct
from webapp.formula.computed import computed
from webapp.models.fit import Fit
from webapp.models.prediction import FIELDS, outside_the_data, predict_many, predicts_dates

NOTES = (None, "outside the data's range", "a gap, an unknown level or an undefined term")


def predictions_csv(fit: Fit, new: NewRows) -> Csv:
    """The new rows as they came, each with its prediction or the reason why it has none."""
    inputs = computed(fit.table, fit.formula.predictors, new.inputs)
    usable, results = predict_many(fit, inputs)
    y = fit.formula.response.column
    fields = FIELDS if fit.estimator.inference else FIELDS[:1]
    outside = np.zeros_like(usable)
    for column in outside_the_data(fit, inputs).values():
        outside |= column
    notes = np.where(usable, outside, np.uint8(2))

    def block(at: slice) -> list[pl.Series]:
        predicted = (
            as_dates(fit, y, values) if predicts_dates(fit) else pl.Series(values)
            for values in results[: len(fields), at]
        )
        return [*new.cells[at], *predicted, pl.Series(NOTES).gather(notes[at])]

    return Csv(distinct([*new.cells.columns, *fields, "note"]), new.cells.height, block)

"""Predictions for a table of new rows, as CSV."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from webapp.explain.point import as_dates
from webapp.exports.new_rows import NewRows
from webapp.exports.safe_csv import safe_csv
from webapp.formula.computed import computed
from webapp.models.fit import Fit, require_work
from webapp.models.prediction import FIELDS, as_array, in_own_units, outside_the_data, predict_rows

NOTES = (None, "outside the data's range", "a gap, an unknown level or an undefined term")


def predictions_csv(fit: Fit, new: NewRows) -> Iterator[bytes]:
    """The new rows as they came, each with its prediction or the reason why it has none."""
    rows, width = new.cells.height, fit.design.problem.parameters
    work = rows * width * (len(fit.formula.terms) + 100)
    require_work(work, "Predicting this many rows", fit.limits)
    y = fit.formula.response.column
    fields = FIELDS if fit.estimator.inference else FIELDS[:1]

    def block(at: slice) -> list[pl.Series]:
        given = {name: values[at] for name, values in new.inputs.items()}
        inputs = computed(fit.table, fit.formula.predictors, given)
        usable = fit.design.encoding.accepts(inputs)
        results = np.full((len(FIELDS), len(usable)), np.nan)
        if usable.any():
            chosen = slice(None) if usable.all() else usable
            modelled = predict_rows(fit, {name: values[chosen] for name, values in inputs.items()})
            results[:, chosen] = in_own_units(fit, as_array(modelled))
        outside = np.zeros(len(usable), bool)
        for column in outside_the_data(fit, inputs).values():
            outside |= column
        predicted = (
            as_dates(fit, y, values) if fit.table.columns[y].origin else pl.Series(values)
            for values in results[: len(fields)]
        )
        return [*new.cells[at], *predicted, pl.Series(NOTES).gather(np.where(usable, outside, 2))]

    return safe_csv([*new.cells.columns, *fields, "note"], rows, block)

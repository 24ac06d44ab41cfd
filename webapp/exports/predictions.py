"""Predictions for a table of new rows, as CSV."""

import numpy as np
import polars as pl

from webapp.explain.point import as_dates
from webapp.exports.new_rows import NewRows
from webapp.exports.safe_csv import Csv, distinct
from webapp.formatting import listed, number, share
from webapp.formula.computed import computed, originals
from webapp.formula.transforms import Vector
from webapp.messages import Refusal, counted
from webapp.models.fit import Fit
from webapp.models.prediction import FIELDS, outside_the_data, predict_many, predicts_dates
from webapp.options import HUGE
from webapp.regression.arrays import norm, ratio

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

    errors = [] if new.observed is None else [errors_of(fit, new)]

    def block(at: slice) -> list[pl.Series]:
        predicted = (
            as_dates(fit, y, values) if predicts_dates(fit) else pl.Series(values)
            for values in results[: len(fields), at]
        )
        return [
            *new.cells[at],
            *predicted,
            pl.Series(NOTES).gather(notes[at]),
            *(pl.Series(e[at]) for e in errors),
        ]

    error = [f"error in {fit.formula.response.label}"] * len(errors)
    return Csv(distinct([*new.cells.columns, *fields, "note", *error]), new.cells.height, block)


def errors_of(fit: Fit, new: NewRows) -> Vector:
    """Observed less predicted, on the model's scale; NaN where either is missing."""
    assert new.observed is not None
    inputs, encoding = computed(fit.table, fit.formula.predictors, new.inputs), fit.design.encoding
    usable, errors = encoding.accepts(inputs), np.full(new.cells.height, np.nan)
    X = encoding.matrix({name: values[usable] for name, values in inputs.items()})
    with np.errstate(over="ignore", invalid="ignore"):
        errors[usable] = new.observed[usable] - fit.optimum.predict(X)
    return errors


def score_sentence(fit: Fit, new: NewRows) -> str:
    if new.observed is None:
        names = listed(originals(fit.table, [fit.formula.response.column]))
        raise Refusal(f"To be scored, the new rows need a header, and {names} too.")
    errors = errors_of(fit, new)
    if not (known := np.isfinite(errors)).any():
        raise Refusal("None of the new rows has both a prediction and a value to compare it with.")
    y, miss = new.observed[known], norm(errors[known])
    r2 = 1 - np.square(np.clip(ratio(miss, norm(y - y.mean())), 0, HUGE))
    rows = counted(len(y), "new row") + ("" if known.all() else f" of {len(known):,}")
    return (
        f"On {rows}, the RMSE is {number(miss / len(y) ** 0.5)} and R² is {share(float(r2))}. "
        f"On the rows of the fit, they are {number(fit.mean_square**0.5)} "
        f"and {share(fit.statistics.r2)}."
    )

"""Rows to predict for: their cells as they came, and their values as the fitted table has them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from webapp.exports.new_values import values_like
from webapp.formatting import listed
from webapp.formula.computed import computed, originals
from webapp.formula.transforms import Vector, transformed
from webapp.messages import Refusal
from webapp.models.fit import Fit
from webapp.models.sample import Inputs
from webapp.tables import Reading, TableError, TableTooLarge, read_written


@dataclass(frozen=True)
class NewRows:
    cells: pl.DataFrame  # text
    inputs: Inputs
    observed: Vector | None  # the response, on the model's scale, if they have its columns


def read_new_rows(fit: Fit, raw: bytes) -> NewRows:
    predictors, faults = fit.asked_for, list[Refusal]()
    for reading in _readings(fit, raw):
        try:
            written = read_written(raw, set(predictors), reading, fit.limits)
        except TableTooLarge:
            raise
        except TableError as error:
            faults.append(error)
            continue
        cells = written.cells
        if not written.has_header and cells.width == len(predictors):
            cells.columns = predictors
        if set(predictors) <= set(cells.columns):
            try:
                inputs = {
                    name: values_like(fit, cells[name], written.is_typed) for name in predictors
                }
            except Refusal:
                if reading.header != 0 or not faults:
                    raise
                continue
            # What may have been a header is data only if it can be read as data.
            if reading.header != 0 or not any(np.isnan(each[0]) for each in inputs.values()):
                return NewRows(cells, inputs, _observed(fit, cells, written.is_typed))
        found = (
            listed(cells.columns, 10) if written.has_header else f"{cells.width:,} and no header"
        )
        need = f"a header with {listed(predictors, 10)}, or just those columns in that order"
        faults.append(Refusal(f"The new rows need {need}. They have {found}."))
    raise faults[0]


def _observed(fit: Fit, cells: pl.DataFrame, is_typed: bool) -> Vector | None:
    response = fit.formula.response
    names = originals(fit.table, [response.column])
    if not names or not set(names) <= set(cells.columns):
        return None
    given = {name: values_like(fit, cells[name], is_typed) for name in names}
    [values] = computed(fit.table, [response.column], given).values()
    return np.where(np.isfinite(y := transformed(response.function, values)), y, np.nan)


def _readings(fit: Fit, raw: bytes) -> Iterator[Reading]:
    """The reader's guess first. A few rows, or rows of text, can mislead it."""
    encoding = fit.table.reading.encoding
    with suppress(UnicodeDecodeError):
        if encoding and raw.decode():  # valid UTF-8 is that, whatever the data were
            encoding = None
    yield Reading(encoding)
    yield Reading(encoding, header=0)
    only, *others = (fit.table.columns[name] for name in fit.asked_for)
    if not others:  # then a line such as 2,5 or New York can be one cell
        yield Reading(encoding, header=1, delimiter="tab")
        if only.kind != "number" or only.way == "comma":
            yield Reading(encoding, header=0, delimiter="tab")

"""The rows in use, under their own numbers, with a record of why the others are not."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from propcache import cached_property

from webapp.formatting import listed, number, row_list
from webapp.formula.formula import no_such_column
from webapp.formula.transforms import TRANSFORMS, Vector
from webapp.messages import Refusal, counted
from webapp.models.errors import (
    BadExclusion,
    BadMove,
    BadResponse,
    BadTerms,
    BadWeights,
    TooFewRows,
)
from webapp.models.model import Model
from webapp.tables import Column, Table

Rows = NDArray[np.intp]  # indexes into the table, so a row's number less one
Inputs = Mapping[str, Vector]  # each column's raw values; a text column's are its codes
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Sample:
    rows: Rows
    inputs: Inputs  # on `rows`, with the response and the weights among them
    gaps: Rows
    excluded: Rows
    weightless: Rows
    columns_with_gaps: list[str]

    @cached_property
    def dropped(self) -> Rows:
        return np.sort(np.concatenate([self.gaps, self.excluded, self.weightless]))

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        return {name: (values.min(), values.max()) for name, values in self.inputs.items()}


def take_sample(table: Table, model: Model) -> Sample:
    columns = _used_columns(table, model)
    holed = [column.name for column in columns if column.gaps.any()]
    gaps = np.zeros(table.rows, bool)
    for name in holed:
        gaps |= table.columns[name].gaps
    excluded = _row_mask(model.exclude, table, BadExclusion) & ~gaps
    unused = gaps | excluded
    weightless = _weightless(table, model.weights, unused)
    rows = np.flatnonzero(~(unused | weightless))
    if len(rows) < 1 + model.formula.intercept:
        raise _too_few_rows(len(rows), holed, model)
    chosen = slice(None) if len(rows) == table.rows else rows
    inputs = {column.name: column.values[chosen] for column in columns}
    if model.move:
        inputs |= _moved(inputs, rows, table, model)
    gap_rows, excluded_rows, weightless_rows = map(np.flatnonzero, (gaps, excluded, weightless))
    return Sample(rows, inputs, gap_rows, excluded_rows, weightless_rows, holed)


def _used_columns(table: Table, model: Model) -> list[Column]:
    formula, y = model.formula, model.formula.response.column
    if not formula.terms:
        raise BadTerms(f"Choose at least one column to predict {y} from.")
    if y in formula.predictors:
        raise BadTerms(f"{y} cannot predict itself. Choose another column.")
    numeric: dict[str, type[Refusal]] = {y: BadResponse}
    numeric |= {each.column: BadTerms for each in formula.factors if each.function in TRANSFORMS}
    if model.weights:
        numeric[model.weights] = BadWeights
    columns = []
    for name in dict.fromkeys([y, *formula.predictors, *numeric]):
        if not (column := table.columns.get(name)):
            raise numeric.get(name, BadTerms)(no_such_column(name, table))
        if column.question:
            raise copy(column.question)  # raising the column's own would tie tracebacks to it
        if column.kind == "category" and name in numeric:
            held = f"text, such as “{column.levels[0][:40]}”," if column.levels else "gaps,"
            raise numeric[name](f"{name} holds {held} not numbers. Choose a numeric column.")
        columns.append(column)
    return columns


def _row_mask(numbers: Sequence[int], table: Table, error: type[Refusal]) -> Mask:
    if beyond := [row for row in numbers if row > table.rows]:
        raise error(f"There is no {row_list(beyond)}: the data has {counted(table.rows, 'row')}.")
    mask = np.zeros(table.rows, bool)
    mask[np.array(numbers, np.intp) - 1] = True
    return mask


def _weightless(table: Table, name: str | None, unused: Mask) -> Mask:
    if name is None:
        return np.zeros_like(unused)
    weights = table.columns[name].values
    if (negative := np.flatnonzero((weights < 0) & ~unused)).size:
        raise BadWeights(
            f"A weight cannot be negative, but {name} is {number(weights[negative[0]])} "
            f"in row {negative[0] + 1}."
        )
    return np.asarray((weights == 0) & ~unused)


def _too_few_rows(count: int, holed: list[str], model: Model) -> TooFewRows:
    message = f"A fit needs at least two rows, and {'only one' if count else 'none'} can be used."
    if holed:
        message += f" There are gaps in {listed(holed)}."
    if model.weights:
        message += " Rows of weight 0 do not count."
    return TooFewRows(message)


def _moved(inputs: Inputs, rows: Rows, table: Table, model: Model) -> Inputs:
    (x, *others), y = model.formula.predictors, model.formula.response.column
    if others or any(factor.is_category(table) for factor in model.formula.factors):
        raise BadMove("Points can be moved only in a fit with one numeric predictor.")
    _row_mask([row for row, _, _ in model.move], table, BadMove)
    across, up = inputs[x].copy(), inputs[y].copy()
    for row, new_x, new_y in model.move:
        place = np.searchsorted(rows, row - 1)
        if place < len(rows) and rows[place] == row - 1:
            across[place], up[place] = new_x, new_y
    return {x: across, y: up}

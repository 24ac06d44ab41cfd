"""The rows in use, under their own numbers, with a record of why the others are not."""

import math
import re
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray

from webapp.formatting import listed, number, row_list
from webapp.formula.computed import ComputedColumn, on_every_row, originals, passes
from webapp.formula.expression import SPACED, Expression, columns_in, source
from webapp.formula.expression_parser import no_such_column, read_expression, unknown_levels
from webapp.formula.transforms import Vector
from webapp.messages import Refusal, counted
from webapp.models.errors import (
    AboutRows,
    BadClusters,
    BadExclusion,
    BadFilter,
    BadMove,
    BadResponse,
    BadTerms,
    BadTestSet,
    BadUncertainties,
    BadWeights,
    TooFewRows,
    UndefinedTerm,
)
from webapp.models.model import Model
from webapp.settings import Limits
from webapp.tables import Column, Table

Rows = NDArray[np.intp]  # indexes into the table, so a row's number less one
Inputs = Mapping[str, Vector]  # each column's raw values; a text column's are its codes
Mask = NDArray[np.bool_]

MOST_ROWS_TO_OFFER = 100
SHARE = re.compile(r"(-?[0-9]*[.,]?[0-9]+) ?(%?)")


@dataclass(frozen=True)
class Sample:
    rows: Rows
    inputs: Inputs  # on `rows`, with the response and the weights among them
    gaps: Rows
    excluded: Rows
    weightless: Rows
    columns_with_gaps: list[str]
    condition: Expression | None  # the filter
    filtered: Rows  # those that do not pass it, which are in no other list
    split: Expression | None  # the condition for the test set, if it is not a share
    held_out: Rows  # the test set

    @cached_property
    def dropped(self) -> Rows:
        return np.sort(np.concatenate([self.gaps, self.excluded, self.weightless]))

    @property
    def columns(self) -> list[str]:
        """The model's, and those of the conditions on its rows."""
        return [*self.inputs, *(name for each in self.conditions for name in columns_in(each))]

    @property
    def conditions(self) -> list[Expression]:
        return [each for each in (self.condition, self.split) if each]

    @cached_property
    def unused(self) -> Rows:
        return np.sort(np.concatenate([self.dropped, self.filtered, self.held_out]))

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        return {name: (values.min(), values.max()) for name, values in self.inputs.items()}


def take_sample(table: Table, model: Model, limits: Limits) -> Sample:
    columns = _used_columns(table, model)
    condition = read_expression(model.where, "filter", table, limits) if model.where else None
    verdicts = on_every_row(condition, table, limits) if condition else np.ones(1)
    passing = np.broadcast_to(passes(verdicts), table.rows)
    if condition and not passing.any():
        message = f"There is no row where {source(condition, SPACED)[:200]}."
        raise BadFilter(" ".join([message, *unknown_levels(condition, table)]))
    needed = [*columns, *(table.columns[name] for name in model.complete)]
    holes = {c.name: _gaps(c) & passing for c in needed if c.gaps.any()}
    holed = [name for name, mask in holes.items() if mask.any()]
    gaps = reduce(np.logical_or, holes.values(), np.zeros(table.rows, bool))
    excluded = _row_mask(model.exclude, table, BadExclusion) & passing & ~gaps
    unused = gaps | excluded | ~passing
    weightless = _weightless(table, model.weights, unused)
    rows = np.flatnonzero(~(unused | weightless))
    if condition:
        _require_defined("The filter", condition, verdicts, rows, table, BadFilter)
    for each in columns:
        if isinstance(each, ComputedColumn):
            _require_defined(each.name, each.expression, each.outcome, rows, table, UndefinedTerm)
    if len(rows) < 1 + model.formula.intercept:
        raise _too_few_rows(len(rows), holed, model)
    split, is_held = _test_set(table, model, rows, passing, limits)
    rows, held_out = (rows[~is_held], rows[is_held]) if model.test else (rows, rows[:0])
    chosen = slice(None) if len(rows) == table.rows else rows
    inputs = {column.name: column.values[chosen] for column in columns}
    if model.move:
        inputs |= _moved(inputs, rows, table, model)
    gap_rows, excluded_rows, weightless_rows, filtered = map(
        np.flatnonzero, (gaps, excluded, weightless, ~passing)
    )
    return Sample(
        rows,
        inputs,
        gap_rows,
        excluded_rows,
        weightless_rows,
        holed,
        condition,
        filtered,
        split,
        held_out,
    )


def share_of(test: str) -> float | None:
    """A test set's share of the rows, if that is how it is given."""
    match = SHARE.fullmatch(test.strip())
    return float(match[1].replace(",", ".")) / (100 if match[2] else 1) if match else None


def _test_set(
    table: Table, model: Model, rows: Rows, passing: Mask, limits: Limits
) -> tuple[Expression | None, Mask]:
    """Its condition, if it has one, and which of the rows it holds."""
    held, split = np.zeros(len(rows), bool), None
    if not model.test:
        return split, held
    if (share := share_of(model.test)) is None:
        split = read_expression(model.test, "test set", table, limits)
        verdicts = on_every_row(split, table, limits)
        _require_defined("The test set’s condition", split, verdicts, rows, table, BadTestSet)
        held = passes(verdicts[rows])
    elif 0 < share < 1:
        # A lot for each row that a snapshot would hold. So a link has the same test set, and so
        # nearly does a model that loses a few rows to gaps.
        lots = np.random.default_rng(model.seed).random(np.count_nonzero(passing))
        count = max(1, math.floor(share * len(rows) + 0.5))
        held[np.argpartition(lots[np.cumsum(passing)[rows] - 1], count - 1)[:count]] = True
    else:
        raise BadTestSet("A test set is a share below 1, such as 0.25 or 25%, or a condition.")
    if not held.any():
        raise BadTestSet(f"There is no row to hold out where {model.test[:200]}.")
    if np.count_nonzero(~held) < 2:
        raise BadTestSet("That test set leaves fewer than two rows to fit.")
    return split, held


def in_rows(bad: Rows, rows: Rows) -> tuple[str, list[int]]:
    """The end of a sentence about the first bad row; and all their numbers, if they are few."""
    more = f" ({len(bad):,} such rows in all)" if len(bad) > 1 else ""
    few = len(bad) <= MOST_ROWS_TO_OFFER and len(bad) < len(rows) / 2
    return f"in row {bad[0] + 1}{more}.", (bad + 1).tolist() if few else []


def _gaps(column: Column) -> Mask:
    """An undefined result is no gap: it is refused, and not skipped."""
    return np.isnan(column.outcome) if isinstance(column, ComputedColumn) else column.gaps


def _require_defined(
    name: str,
    expression: Expression,
    outcome: Vector,
    rows: Rows,
    table: Table,
    error: type[AboutRows],
) -> None:
    if (bad := rows[np.isinf(outcome[rows])]).size:
        columns = (table.columns[each] for each in originals(table, columns_in(expression)))
        cells = listed(f"{c.name} is {c.cells([int(bad[0])])[0][:40] or 'a gap'}" for c in columns)
        place, numbers = in_rows(bad, rows)
        raise error(f"{name} is undefined {f'where {cells}, ' if cells else ''}{place}", numbers)


def _used_columns(table: Table, model: Model) -> list[Column]:
    formula, y = model.formula, model.formula.response.column
    if not formula.terms:
        raise BadTerms(f"Choose at least one column to predict {y} from.")
    if y in formula.predictors:
        raise BadTerms(f"{y} cannot predict itself. Choose another column.")
    numeric: dict[str, type[Refusal]] = {y: BadResponse}
    numeric |= {
        each.column: BadTerms for each in formula.factors if each.function not in (None, "factor")
    }
    if model.weights:
        numeric[model.weights] = BadWeights
    if model.sigma:
        if model.weights:
            raise BadWeights("Uncertainties weight the rows already, so choose one of the two.")
        numeric[model.sigma] = BadUncertainties
    if model.cluster and model.cluster not in table.columns:
        raise BadClusters(no_such_column(model.cluster, table))
    columns = []
    for name in dict.fromkeys(filter(None, [y, *formula.predictors, *numeric, model.cluster])):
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


def _too_few_rows(count: int, holed: list[str], model: Model) -> Refusal:
    message = f"A fit needs at least two rows, and {'only one' if count else 'none'} can be used."
    if holed:
        message += f" There are gaps in {listed(holed)}."
    if model.where:
        return BadFilter(f"{message} The filter is {model.where[:200]}.")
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

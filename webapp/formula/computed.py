"""Computed columns: a table with one more, and what each is computed from."""

import re
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace

import numpy as np
import polars as pl

from webapp.formula.evaluation import Vector, evaluate
from webapp.formula.expression import Expression, Operation, columns_in, is_condition, label
from webapp.formula.expression_parser import CONSTANTS, read_expression
from webapp.formula.tokens import ParseError
from webapp.messages import Refusal
from webapp.scheduling import take_turn
from webapp.settings import Limits
from webapp.tables import Column, Reading, Table
from webapp.tables.cells.evidence import Convention
from webapp.tables.cells.kinds import Content

NAMED = re.compile(r"\s*(?:`((?:[^`]|``)+)`\s*|([^=<>!\"'“‘`]*))=(?!=)")
LONGEST_NAME = 200
WORK_A_CELL = 250  # for each operation, in the units of a matrix product's


class ComputedColumn(Column):
    def __init__(
        self, name: str, expression: Expression, outcome: Vector, table: Table, is_inline: bool
    ) -> None:
        self.expression = expression
        self.outcome = outcome  # unlike `values`, it tells an undefined result from a gap
        self.is_inline = is_inline  # a part of a formula, with no definition of its own
        cells = pl.Series(np.where(np.isinf(outcome), np.nan, outcome), nan_to_null=True)
        way = table.reading.decimal
        content = Content("boolean" if is_condition(expression) else "number", cells, way=way)
        super().__init__(name, content, Convention(way, proven=True), Reading())

    @property
    def nbytes(self) -> int:
        return super().nbytes + self.outcome.nbytes


def defined_name(definition: str) -> str:
    named = NAMED.match(definition)
    return (named[1].replace("``", "`") if named[1] else named[2].strip()) if named else ""


def with_definition(table: Table, text: str, limits: Limits) -> Table:
    """`name = expression`. Without a name, the expression is its own."""
    named = NAMED.match(text)
    expression = read_expression(text, "definition", table, limits, named.end() if named else 0)
    name = defined_name(text) or label(expression)
    if name in table.columns or name in CONSTANTS or len(name) > LONGEST_NAME:
        fault = "is too long" if len(name) > LONGEST_NAME else "is taken"
        raise ParseError(f"The name “{name[:40]}” {fault}. Choose another.", "definition", 0)
    return with_column(table, name, expression, limits, False)


def with_column(
    table: Table, name: str, expression: Expression, limits: Limits, is_inline: bool
) -> Table:
    outcome = on_every_row(expression, table, limits)
    column = ComputedColumn(name, expression, outcome, table, is_inline)
    return replace(table, columns={**table.columns, name: column}, base=table.base or table)


def on_every_row(expression: Expression, table: Table, limits: Limits) -> Vector:
    columns = [table.columns[name] for name in columns_in(expression)]
    for column in columns:
        if column.question:
            raise copy(column.question)
    operations = expression.size if isinstance(expression, Operation) else 1
    if (work := WORK_A_CELL * operations * table.rows) > limits.work:
        raise Refusal(f"{operations:,} operations on {table.rows:,} rows pass this server’s limit.")
    take_turn(work, 40 * table.rows)
    values = {c.name: c.outcome if isinstance(c, ComputedColumn) else c.values for c in columns}
    return np.broadcast_to(evaluate(expression, values), table.rows)


def passes(verdicts: Vector) -> np.ndarray:
    """Where a filter is true, or undefined, which is refused later. A gap does not pass."""
    return np.asarray((verdicts != 0) & ~np.isnan(verdicts))


def computed_names(table: Table) -> list[str]:
    return list(table.columns)[len(table.base.columns) :] if table.base else []


def without_inline(table: Table) -> Table:
    """The table as formulas see it, before one of them has added its own columns."""
    columns = table.columns.items()
    kept = {name: c for name, c in columns if not (isinstance(c, ComputedColumn) and c.is_inline)}
    return table if len(kept) == len(columns) else replace(table, columns=kept)


def lineage(table: Table, names: Iterable[str], given: Iterable[str] = ()) -> list[Column]:
    """These columns, each after those that it is computed from, unless it is `given`."""
    found: dict[str, Column] = {}
    known = set(given)

    def visit(column: Column) -> None:
        if column.name in found:
            return
        if isinstance(column, ComputedColumn) and column.name not in known:
            for name in columns_in(column.expression):
                visit(table.columns[name])
        found[column.name] = column

    for name in names:
        visit(table.columns[name])
    return list(found.values())


def originals(table: Table, names: Iterable[str], given: Iterable[str] = ()) -> list[str]:
    """The columns whose values these need. A computed one that is `given` needs no other."""
    known = set(given)
    columns = lineage(table, names, known)
    return [c.name for c in columns if c.name in known or not isinstance(c, ComputedColumn)]


def computed(table: Table, names: Iterable[str], values: Mapping[str, Vector]) -> dict[str, Vector]:
    """These columns on new rows, from the values of their `originals`."""
    wanted, found = list(names), dict(values)
    shape = next(iter(values.values()), np.zeros(1)).shape
    for column in lineage(table, wanted, values):
        if isinstance(column, ComputedColumn) and column.name not in found:
            found[column.name] = np.broadcast_to(evaluate(column.expression, found), shape)
    return {name: found[name] for name in wanted}

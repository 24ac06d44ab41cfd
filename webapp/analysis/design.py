"""A table and a formula become a least-squares problem, with a record of the rows left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from propcache import cached_property

from webapp.analysis.columns import find_column
from webapp.analysis.encoding import Category, Encoding, Inputs
from webapp.analysis.formula import Factor, Formula, quoted
from webapp.analysis.prose import listed, number, row_list
from webapp.analysis.spec import HUGE, Model
from webapp.analysis.transforms import TRANSFORMS, Vector, transformed
from webapp.messages import Refusal, Remedy, counted
from webapp.regression import Problem
from webapp.settings import Limits
from webapp.tables import Column, Table

Rows = NDArray[np.intp]  # indexes into the table, so a row's number less one
MOST_ROWS_TO_OFFER = 100
MOST_LONE_ROWS = 0.5  # the share of rows that may be alone in their level


@dataclass(frozen=True)
class Design:
    encoding: Encoding
    problem: Problem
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
    def typical(self) -> dict[str, float]:
        """Where a predictor is held while another varies: its mean or its commonest level."""
        return {
            name: float(category.values[category.commonest] if category else np.mean(values))
            for name, values in self.inputs.items()
            for category in [self.encoding.category_of(name)]
        }

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        return {name: (values.min(), values.max()) for name, values in self.inputs.items()}

    @cached_property
    def groups(self) -> list[str]:
        """The predictors that are categories."""
        return list(filter(self.encoding.category_of, self.encoding.formula.predictors))

    @cached_property
    def numeric(self) -> list[str]:
        return [name for name in self.encoding.formula.predictors if name not in self.groups]

    @property
    def is_line(self) -> bool:
        """Whether the model is a straight line in one number, which a hand can draw."""
        formula = self.encoding.formula
        return len(self.numeric) == len(formula.factors) == formula.degree == 1

    @property
    def nbytes(self) -> int:
        return 8 * self.problem.rows * (len(self.inputs) + len(self.encoding.formula.factors) + 2)

    def varying(self, name: str, values: Vector, held: Mapping[str, float] | None = None) -> Inputs:
        """New rows in which only `name` changes."""
        fixed = {**self.typical, **(held or {})}
        same = np.array(list(fixed.values()))[:, None].repeat(len(values), axis=1)
        return {**dict(zip(fixed, same, strict=True)), name: values}


def build_design(table: Table, formula: Formula, model: Model, limits: Limits) -> Design:
    columns = _used_columns(table, formula, model)
    holed = [column.name for column in columns if column.gaps.any()]
    gaps = np.zeros(table.rows, bool)
    for name in holed:
        gaps |= table.columns[name].gaps
    excluded = _row_mask(model.exclude, table, "exclude") & ~gaps
    unused = gaps | excluded
    weightless = _weightless(table, model.weights, unused)
    rows = np.flatnonzero(~(unused | weightless))
    if len(rows) < 1 + formula.intercept:
        raise _too_few_rows(len(rows), holed, model)
    chosen = slice(None) if len(rows) == table.rows else rows
    inputs = {column.name: column.values[chosen] for column in columns}
    if model.move:
        inputs |= _moved(inputs, rows, table, formula, model)
    for factor in formula.factors:
        if factor.function != "factor" and factor.is_category(table):
            _check_levels_repeat(table, factor, rows, formula)
    categories = {
        factor: _category(table.columns[factor.column], rows, model, limits)
        for factor in formula.factors
        if factor.is_category(table)
    }
    for factor in (formula.response, *formula.factors):
        if factor not in categories:
            _check_range(factor, inputs[factor.column], rows, model)
    encoding = Encoding(formula, categories)
    if (terms := sum(encoding.widths)) > limits.terms:
        raise too_many_terms(terms, limits)
    y = transformed(formula.response.function, inputs[formula.response.column])
    weights = inputs[model.weights] if model.weights else None
    problem = Problem(encoding.matrix(inputs), y, weights, formula.intercept)
    gap_rows, excluded_rows, weightless_rows = map(np.flatnonzero, (gaps, excluded, weightless))
    return Design(encoding, problem, rows, inputs, gap_rows, excluded_rows, weightless_rows, holed)


def _used_columns(table: Table, formula: Formula, model: Model) -> list[Column]:
    y = formula.response.column
    shape = "formula" if model.formula else "x"
    if not formula.terms:
        raise Refusal(f"Choose at least one column to predict {y} from.", field="x")
    if y in formula.predictors:
        raise Refusal(f"{y} cannot predict itself. Choose another column.", field=shape)
    numeric = {y: "formula" if model.formula else "y"}
    numeric |= {factor.column: shape for factor in formula.factors if factor.function in TRANSFORMS}
    if model.weights:
        numeric[model.weights] = "weights"
    names = dict.fromkeys([y, *formula.predictors, *numeric])
    columns = [find_column(name, table, numeric.get(name, shape)) for name in names]
    for column in columns:
        if question := column.question:
            raise Refusal(question.message, field=question.field, remedies=question.remedies)
        if column.kind == "category" and column.name in numeric:
            message = f"{column.name} holds text, such as “{column.levels[0][:40]}”, not numbers."
            raise Refusal(f"{message} Choose a numeric column.", field=numeric[column.name])
    return columns


def _row_mask(numbers: Sequence[int], table: Table, field: str) -> NDArray[np.bool_]:
    if beyond := [row for row in numbers if row > table.rows]:
        message = f"There is no {row_list(beyond)}: the data has {counted(table.rows, 'row')}."
        raise Refusal(message, field=field, remedies=[Remedy("Reset the rows", {field: None})])
    mask = np.zeros(table.rows, bool)
    mask[np.array(numbers, np.intp) - 1] = True
    return mask


def _weightless(table: Table, name: str | None, unused: NDArray[np.bool_]) -> NDArray[np.bool_]:
    if name is None:
        return np.zeros_like(unused)
    weights = table.columns[name].values
    if (negative := np.flatnonzero((weights < 0) & ~unused)).size:
        raise Refusal(
            f"A weight cannot be negative, but {name} is {number(weights[negative[0]])} "
            f"in row {negative[0] + 1}.",
            field="weights",
            remedies=[Remedy("Fit without weights", {"weights": None})],
        )
    weightless: NDArray[np.bool_] = (weights == 0) & ~unused
    return weightless


def _too_few_rows(count: int, holed: list[str], model: Model) -> Refusal:
    message = f"A fit needs at least two rows, and {'only one' if count else 'none'} can be used."
    if holed:
        message += f" There are gaps in {listed(holed)}."
    if model.weights:
        message += " Rows of weight 0 do not count."
    remedies = [Remedy("Put the rows back", {"exclude": None})] if model.exclude else []
    return Refusal(message, field="data", remedies=remedies)


def _moved(inputs: Inputs, rows: Rows, table: Table, formula: Formula, model: Model) -> Inputs:
    x, *others = formula.predictors
    if others or any(factor.is_category(table) for factor in formula.factors):
        message = "Points can be moved only in a fit with one numeric predictor."
        raise Refusal(message, field="move", remedies=[Remedy("Reset the points", {"move": None})])
    _row_mask([row for row, _, _ in model.move], table, "move")
    across, up = inputs[x].copy(), inputs[formula.response.column].copy()
    for row, new_x, new_y in model.move:
        place = np.searchsorted(rows, row - 1)
        if place < len(rows) and rows[place] == row - 1:
            across[place], up[place] = new_x, new_y
    return {x: across, formula.response.column: up}


def _check_levels_repeat(table: Table, factor: Factor, rows: Rows, formula: Formula) -> None:
    """A level of its own fits a row exactly, so names or unread values would give R² near 1."""
    column = table.columns[factor.column]
    counts = np.bincount(column.codes[rows])
    if np.count_nonzero(counts == 1) <= MOST_LONE_ROWS * len(rows):
        return
    marked = tuple(
        tuple(one._replace(function="factor") if one == factor else one for one in term)
        for term in formula.terms
    )
    remedies = [Remedy("Choose for me", dict.fromkeys(("x", "formula")))]
    example = column.levels[column.codes[rows[0]]]
    if any(map(str.isdigit, example)):
        remedies += [
            Remedy(f"Read it as {kind}s", {f"kind.{column.name}": kind})
            for kind in ("number", "date")
        ]
    remedies.append(Remedy("Fit every level", replace(formula, terms=marked).query(table)))
    raise Refusal(
        f"{column.name} holds text, such as “{example[:40]}”, with "
        f"{counted(int(np.count_nonzero(counts)), 'level')} in {counted(len(rows), 'row')}. "
        "Nearly every row would get a term of its own, so the fit would look perfect and "
        f"mean nothing. Choose another column, or write factor({quoted(column.name)}).",
        field="x",
        remedies=remedies,
    )


def _category(column: Column, rows: Rows, model: Model, limits: Limits) -> Category:
    counts = np.bincount(column.codes[rows])
    found = np.flatnonzero(counts)
    if len(found) > limits.terms:
        raise too_many_terms(len(found), limits, f"{column.name} has {len(found):,} levels. ")
    example = np.empty(len(counts))
    example[column.codes[rows]] = column.values[rows]
    labels = tuple(column.levels[code] for code in found)
    baseline = dict(model.reference).get(column.name, labels[0])
    if baseline not in labels:
        field = f"reference.{column.name}"
        raise Refusal(
            f"{column.name} has no level “{baseline[:60]}” in the rows used. "
            f"Its levels are {listed(labels, 8)}.",
            field=field,
            remedies=[Remedy(f"Use {labels[0]} as the baseline", {field: None})],
        )
    return Category(example[found], labels, labels.index(baseline), int(np.argmax(counts[found])))


def too_many_terms(terms: int, limits: Limits, cause: str = "") -> Refusal:
    return Refusal(
        f"{cause}The model would have {terms:,} terms, past the limit of {limits.terms:,}. "
        "Use fewer columns, levels or interactions.",
        field="x",
    )


def _check_range(factor: Factor, values: Vector, rows: Rows, model: Model) -> None:
    """Refuse a function outside its domain, and numbers whose squares would overflow."""
    result = transformed(factor.function, values)
    bound = HUGE ** (1 / factor.power)
    if -bound <= result.min() and result.max() <= bound:
        return
    bad = np.flatnonzero(~(np.abs(result) <= bound))
    numbers = (rows[bad] + 1).tolist()
    problem = "is too large to work with"
    if factor.function in TRANSFORMS and not np.isfinite(result[bad[0]]):
        problem = f"needs {TRANSFORMS[factor.function].needs}"
    remedies = []
    if len(bad) <= MOST_ROWS_TO_OFFER and len(bad) < len(rows) / 2:
        exclude = ",".join(map(str, sorted([*model.exclude, *numbers])))
        remedies.append(Remedy(f"Leave out {row_list(numbers)}", {"exclude": exclude}))
    raise Refusal(
        f"{factor.label} {problem}, but {factor.column} is {number(values[bad[0]])} in row "
        f"{numbers[0]}" + (f" ({len(bad):,} such rows in all)." if len(bad) > 1 else "."),
        field="formula" if model.formula else "x",
        remedies=remedies,
    )

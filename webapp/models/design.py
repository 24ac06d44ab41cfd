"""A sample and a formula become a least-squares problem: the design matrix, y and the weights."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from webapp.formatting import listed, number
from webapp.formula.formula import Factor
from webapp.formula.tokens import quoted
from webapp.formula.transforms import DOMAINS, Vector, is_invertible, transformed
from webapp.messages import counted
from webapp.models.encoding import Category, Encoding, labels_of
from webapp.models.errors import LoneLevels, NoSuchLevel, TooLarge, UndefinedTerm
from webapp.models.model import Model
from webapp.models.sample import Inputs, Rows, Sample, in_rows, take_sample
from webapp.models.weights import checked_weights
from webapp.options import HUGE
from webapp.regression import Problem
from webapp.settings import Limits
from webapp.tables import Table

MOST_CURVES = 8
MOST_LONE_ROWS = 0.5  # the share of rows that may be alone in their level


@dataclass(frozen=True)
class Design:
    sample: Sample
    encoding: Encoding
    problem: Problem

    @cached_property
    def typical(self) -> dict[str, float]:
        """Where a predictor is held while another varies: its mean or its commonest level."""
        return {
            name: float(category.values[category.commonest] if category else np.mean(values))
            for name, values in self.sample.inputs.items()
            for category in [self.encoding.category_of(name)]
        }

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
        is_one_term = len(self.numeric) == len(formula.factors) == formula.degree == 1
        return is_one_term and self.inverts(formula.factors[0])

    @property
    def has_curves(self) -> bool:
        """Whether it is a curve along one number, or one for each of a few groups."""
        levels = [len(each.labels) for each in self.encoding.categories.values()]
        return len(self.numeric) == 1 and len(levels) <= 1 and sum(levels) <= MOST_CURVES

    def inverts(self, factor: Factor) -> bool:
        """Whether the column's values can be told from its function's, as sin(x) does not allow."""
        return is_invertible(factor.function, self.sample.ranges[factor.column])

    def extent(self, factor: Factor) -> Vector:
        """The least and the greatest value of a factor, before any power."""
        if not factor.function:
            return np.array(self.sample.ranges[factor.column])
        values = transformed(factor.function, self.sample.inputs[factor.column])
        return np.array([values.min(), values.max()])

    def varying(self, name: str, values: Vector, held: Mapping[str, float] | None = None) -> Inputs:
        """New rows in which only `name` changes."""
        fixed = {**self.typical, **(held or {})}
        same = np.array(list(fixed.values()))[:, None].repeat(len(values), axis=1)
        return {**dict(zip(fixed, same, strict=True)), name: values}


def build_design(table: Table, model: Model, limits: Limits) -> Design:
    formula, sample = model.formula, take_sample(table, model, limits)
    categories = {
        factor: _category(table, factor, sample.rows, model, limits)
        for factor in formula.factors
        if factor.is_category(table)
    }
    for factor in (formula.response, *formula.factors):
        if factor not in categories:
            _check_range(factor, sample.inputs[factor.column], sample.rows)
    encoding = Encoding(formula, categories)
    check_terms(sum(encoding.widths), limits)
    y = transformed(formula.response.function, sample.inputs[formula.response.column])
    weights = checked_weights(model, sample)
    problem = Problem(encoding.matrix(sample.inputs), y, weights, formula.intercept)
    return Design(sample, encoding, problem)


def check_terms(terms: int, limits: Limits, cause: str = "") -> None:
    if terms > limits.terms:
        raise TooLarge(
            f"{cause}The model would have {terms:,} terms, past the limit of {limits.terms:,}. "
            "Use fewer columns, levels or interactions."
        )


def _category(table: Table, factor: Factor, rows: Rows, model: Model, limits: Limits) -> Category:
    column = table.columns[factor.column]
    counts = np.bincount(column.codes[rows])
    found = np.flatnonzero(counts)
    if factor.function != "factor" and np.sum(counts == 1) > MOST_LONE_ROWS * len(rows):
        raise _lone_levels(table, factor, model, rows, len(found))
    check_terms(len(found), limits, f"{column.name} has {len(found):,} levels. ")
    example = np.empty(len(counts))
    example[column.codes[rows]] = column.values[rows]
    levels = [column.levels[code] for code in found]
    labels = labels_of(levels)
    baseline = dict(model.reference).get(column.name, labels[0])
    baseline = labels[levels.index(baseline)] if baseline in levels else baseline
    if baseline not in labels:
        message = f"{column.name} has no level “{baseline[:60]}” in the rows used."
        raise NoSuchLevel(f"{message} Its levels are {listed(labels, 8)}.", column.name, labels[0])
    return Category(example[found], labels, labels.index(baseline), int(np.argmax(counts[found])))


def _lone_levels(table: Table, factor: Factor, model: Model, rows: Rows, levels: int) -> LoneLevels:
    """A level of its own fits a row exactly, so names or unread values would give R² near 1."""
    name, [example] = factor.column, table.columns[factor.column].cells([int(rows[0])])
    marked = tuple(
        tuple(one._replace(function="factor") if one == factor else one for one in term)
        for term in model.formula.terms
    )
    message = (
        f"{name} holds text, such as “{example[:40]}”, with {counted(levels, 'level')} in "
        f"{counted(len(rows), 'row')}. Nearly every row would get a term of its own, so the fit "
        f"would look perfect and mean nothing. "
        f"Choose another column, or write factor({quoted(name)})."
    )
    return LoneLevels(message, name, example, replace(model.formula, terms=marked).text(table))


def _check_range(factor: Factor, values: Vector, rows: Rows) -> None:
    """Refuse a function outside its domain, and numbers whose squares would overflow."""
    result = transformed(factor.function, values)
    bound = HUGE ** (1 / factor.power)
    if -bound <= result.min() and result.max() <= bound:
        return
    bad = np.flatnonzero(~(np.abs(result) <= bound))
    problem = "is too large to work with"
    if not np.isfinite(result[bad[0]]):
        problem = f"needs {DOMAINS[factor.function]}" if factor.function in DOMAINS else ""
    cause = f"{problem}, but" if problem else "is undefined where"
    place, numbers = in_rows(rows[bad], rows)
    value = number(values[bad[0]])
    raise UndefinedTerm(f"{factor.label} {cause} {factor.column} is {value} {place}", numbers)

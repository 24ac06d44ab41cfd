"""A handout's parts, and the steps that all solvers share: the data, and the fit's score."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from webapp.explain.handout import mathml
from webapp.explain.handout.algebra import Formula, Quantity, constant, derived, given, total
from webapp.formatting import listed, number
from webapp.models.fit import Fit
from webapp.models.solving import without_dust_squared
from webapp.regression import LinearModel
from webapp.regression.arrays import Flags

TOP = slice(mathml.MOST_WHOLE + 1)


@dataclass
class Line:
    """name = formula = the formula in numbers = value."""

    quantity: Quantity
    id: str = ""
    in_numbers: bool = False
    valued: bool = True  # or else its values are in a table

    @property
    def pieces(self) -> list[str]:
        quantity, formula = self.quantity, self.quantity.formula
        sides = [formula.written()] if formula and quantity.name else []
        sides += [formula.written(in_numbers=True)] if formula and self.in_numbers else []
        blocks = mathml.pieces(quantity.value, quantity.digits) if self.valued else []
        first, *rest = (f"<mo>=</mo>{side}" for side in sides + blocks[:1])
        return [quantity.written() + first, *rest, *blocks[1:]]


@dataclass
class Table:
    id: str
    numbers: list[int]  # of the first rows
    count: int
    columns: list[Quantity]
    sums: list[Quantity]  # of the last columns

    @property
    def rows(self) -> list[tuple[int, list[str]]]:
        return [
            (row, [number(column.value[index], column.digits) for column in self.columns])
            for index, row in enumerate(self.numbers[: mathml.shown(self.count)])
        ]

    @property
    def more(self) -> int:
        return self.count - mathml.shown(self.count)

    @property
    def span(self) -> int:
        """The columns to the left of the sums, with that of the rows' numbers."""
        return 1 + len(self.columns) - len(self.sums)

    @property
    def width(self) -> int:
        """In characters, by which print makes it fit."""
        return sum(3 + max(9, mathml.widest(each.value, each.digits)) for each in self.columns) + 6


@dataclass
class Step:
    title: str
    text: str = ""
    lines: list[Line] = field(default_factory=list)
    table: Table | None = None
    after: list[Line] = field(default_factory=list)  # the table

    def add(self, quantity: Quantity, id: str = "", **style: bool) -> Quantity:
        (self.after if self.table else self.lines).append(Line(quantity, id, **style))
        return quantity


class Worked(NamedTuple):
    predicted: Formula
    y_mean: Quantity | None = None  # if it has been printed


class Handout:
    def __init__(self, fit: Fit) -> None:
        self.fit, self.problem = fit, fit.design.problem
        self.steps: list[Step] = []
        self._count: Quantity | None = None
        top = self.problem.take(TOP)
        self.design = np.c_[np.ones((top.rows, int(top.intercept))), top.X.dense()]
        self.y = given("y", top.y)
        self.w = None if top.weights is None else given("w", top.weights)
        self._weight = self.w and derived("", total(self.w), self.problem.total_weight)
        summary = fit.least_squares.summary
        self.y_size = float(np.hypot(summary.means[-1], summary.spreads[-1]))

    def step(self, title: str, text: str = "") -> Step:
        self.steps.append(Step(title, text))
        return self.steps[-1]

    @property
    def quantities(self) -> list[Quantity]:
        lines = [line.quantity for step in self.steps for line in step.lines + step.after]
        tables = [step.table for step in self.steps if step.table]
        return lines + [each for table in tables for each in table.columns + table.sums]

    def weighted(self, formula: Formula) -> Formula:
        return self.w * formula if self.w else formula

    def tabulate(
        self, step: Step, id: str, columns: Sequence[Quantity | None], sums: list[Quantity]
    ) -> None:
        numbers = (self.fit.sample.rows[TOP] + 1).tolist()
        step.table = Table(id, numbers, self.problem.rows, list(filter(None, columns)), sums)

    def matrix(self, kept: Flags | None = None, intercept: bool = True) -> Quantity:
        """X, of the terms that are `kept`."""
        names = np.array(self.fit.design.encoding.shown_names, dtype=object)
        columns = np.arange(not intercept, len(names)) if kept is None else kept
        text = "X has a row for each row of data and a column for each term: "
        text += f"{listed(names[columns], 7)}."
        if kept is not None and not kept.all():
            text += f" Left out, as adding nothing to those: {listed(names[~kept])}."
        step = self.step("Write the data as a matrix", text)
        X = step.add(given("X", self.design[:, columns]), "design")
        step.add(self.y)
        if self.w:
            step.add(self.w)
        return X

    def score(self, worked: Worked, model: LinearModel) -> None:
        fit, y, centred, (predicted, mean) = self.fit, self.y, self.problem.intercept, worked
        step = self.step(
            "Score the fit",
            f"TSS is the squared error of guessing {'the mean' if centred else 'zero'} for every "
            "row, and RSS is what is left with this fit. R² is the share that has gone.",
        )
        if centred and not mean:
            mean = self.mean(step, y, fit.least_squares.summary.means[-1], self.y_size)
        fitted = derived("y^", predicted, model.fitted[TOP], self.y_size)
        step.add(fitted, valued=False)
        misses = derived("", y - fitted, model.residuals[TOP], self.y_size)
        spread = derived("", self.weighted((y - mean if mean else y) ** 2))
        squares = derived("", self.weighted(misses**2))
        tss = derived("TSS", total(spread), model.tss)
        rss = derived("RSS", total(squares), without_dust_squared(fit, model.rss))
        self.tabulate(step, "misses", [y, self.w, fitted, misses, spread, squares], [tss, rss])
        step.add(tss, "tss")
        step.add(rss, "rss")
        r2 = derived("R²", constant(1) - rss / tss, model.r2, 1)
        step.add(r2, "r2", in_numbers=True)

    def count(self, step: Step) -> Quantity:
        """m, which is printed where it is first needed."""
        if not self._count:
            self._count = step.add(given("m", self.problem.rows))
            step.text += " There are m rows."
        return self._count

    def total_weight(self, step: Step) -> Quantity:
        return self._weight or self.count(step)

    def mean(self, step: Step, column: Quantity, value: float, size: float) -> Quantity:
        weight = self.problem.total_weight
        summed = derived("", total(self.weighted(column)), value * weight, size * weight)
        mean = derived(column.name + "¯", summed / self.total_weight(step), value, size)
        return step.add(mean, f"{column.name}-mean", in_numbers=True)

"""The usual shapes of y against one x, each as a formula."""

from typing import NamedTuple

from webapp.formula.formula import Formula
from webapp.tables import Table


class Shape(NamedTuple):
    label: str
    of_y: str | None = None
    of_x: str | None = None
    intercept: bool = True
    degree: int = 1


SHAPES = {
    "line": Shape("line"),
    "origin": Shape("through the origin", intercept=False),
    "polynomial": Shape("polynomial", degree=2),
    "exponential": Shape("exponential", "log"),
    "power": Shape("power", "log", "log"),
    "logarithmic": Shape("logarithmic", None, "log"),
}


def has_shapes(formula: Formula, table: Table) -> bool:
    return len(formula.predictors) == 1 and not formula.factors[0].is_category(table)


def with_shape(formula: Formula, shape: Shape) -> Formula:
    [x] = formula.predictors.values()
    powers = range(1, shape.degree + 1)
    terms = tuple((x._replace(function=shape.of_x, power=power),) for power in powers)
    return Formula(formula.response._replace(function=shape.of_y), terms, shape.intercept)


def shape_of(formula: Formula) -> str:
    """A key of SHAPES, or "other"."""
    shapes = {**SHAPES, "polynomial": Shape("", degree=max(2, formula.degree))}
    return next((key for key, s in shapes.items() if with_shape(formula, s) == formula), "other")

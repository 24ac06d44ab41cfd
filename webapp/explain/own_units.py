"""A fit of one x and one y as a lab states it: in the data's own units, with its constants."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.explain.equation import fitted_equation
from webapp.explain.sentences import LOG_BASES
from webapp.formatting import number, plus_minus
from webapp.formula.expression import Operation, columns_in, label
from webapp.formula.transforms import as_expression
from webapp.models.fit import Fit
from webapp.models.solving import digits_needed, without_dust

# How to undo an operator, by the place of the operand that holds y; `other` is the other operand.
UNDOING = {
    **{("log", 0): "exp({})", ("log10", 0): "10^({})", ("log2", 0): "2^({})"},
    **{("exp", 0): "ln({})", ("sqrt", 0): "({})²", ("negative", 0): "−({})"},
    **{("+", 0): "{} − {other}", ("+", 1): "{} − {other}", ("-", 0): "{} + {other}"},
    **{("-", 1): "{other} − ({})", ("*", 0): "({})/{other}", ("*", 1): "({})/{other}"},
    **{("/", 0): "{other}·({})", ("/", 1): "{other}/({})"},
    **{("^", 0): "({})^(1/{other})", ("^", 1): "ln({})/ln({other})"},
}


class Written(NamedTuple):
    text: str
    exponent: str = ""  # raised, at its end


class Parameter(NamedTuple):
    name: str
    value: float
    error: float
    low: float
    high: float

    @property
    def stated(self) -> str:
        return plus_minus(self.value, self.error)

    @property
    def interval(self) -> str:
        return f"{number(self.low)} to {number(self.high)}" if self.low <= self.high else "—"


@dataclass(frozen=True)
class OwnUnits:
    equation: Written | None  # none if the model's own equation is in those units
    form: Written  # what the parameters' letters stand for
    parameters: list[Parameter]
    method: str


def own_units(fit: Fit) -> OwnUnits | None:
    design, formula = fit.design, fit.formula
    if len(formula.predictors) > 1 or design.groups or not design.inverts(formula.response):
        return None
    y, x, base = (
        formula.response.column,
        formula.factors[0],
        LOG_BASES.get(formula.response.function),
    )
    parameters = list(_coefficients(fit))
    method = ""
    if base:
        method = "It was fitted on logs, as spreadsheets and calculators do."
    elif formula.response.function:
        method = f"It was fitted to {formula.response.shown}."
    if base and design.is_line and formula.intercept and x.function in (None, *LOG_BASES):
        return _exponential_or_power(fit, base, parameters[0], parameters[1], method)
    if design.is_line:
        names = ["intercept", "slope"][-len(parameters) :]
        parameters = [
            each._replace(name=name) for each, name in zip(parameters, names, strict=True)
        ]
    equation = Written(f"{y} = {_undone(fit)}") if formula.response.function else None
    return OwnUnits(equation, Written(""), parameters, method)


def _coefficients(fit: Fit) -> Iterator[Parameter]:
    table, names = fit.coefficients, fit.design.encoding.shown_names
    columns = (without_dust(fit), table.std_error, table.low, table.high)
    for name, *values in zip(names, *(each.tolist() for each in columns), strict=True):
        yield Parameter(name, *values)


def _exponential_or_power(
    fit: Fit, base: float, intercept: Parameter, slope: Parameter, method: str
) -> OwnUnits:
    """Errors are by the delta method, and intervals are the coefficients' own, converted."""
    y, x, digits = fit.formula.response.column, fit.formula.factors[0], digits_needed(fit)
    with np.errstate(over="ignore"):
        size, low, high = np.exp(base * np.array([intercept.value, *intercept[3:]])).tolist()
    scale = Parameter("A", size, size * base * intercept.error, low, high)
    factor = base / LOG_BASES.get(x.function, 1.0)
    rate = Parameter("b" if x.function else "k", *(factor * value for value in slope[1:]))
    A, k = number(size, digits), number(rate.value, digits)
    if x.function:
        written, form = Written(f"{y} = {A} {x.column}", k), Written(f"{y} = A {x.column}", "b")
        return OwnUnits(written, form, [scale, rate], method)
    written, form = (
        Written(f"{y} = {A} e", f"{k} {x.column}"),
        Written(f"{y} = A e", f"k {x.column}"),
    )
    if not 0 < size < math.inf:  # as with calendar years for x
        written = Written(
            f"{y} = e",
            f"{number(base * intercept.value, digits)} + {k} {x.column}".replace("+ −", "− "),
        )
    return OwnUnits(written, form, [scale, rate, *_doubling(rate)], method)


def _doubling(rate: Parameter) -> Iterator[Parameter]:
    if not rate.value:
        return
    time = math.log(2) / abs(rate.value)
    ends = [math.nan] * 2  # unbounded, if the rate could be 0
    if rate.low * rate.high > 0:
        ends = sorted(math.log(2) / abs(end) for end in (rate.low, rate.high))
    name = "doubling time" if rate.value > 0 else "half-life"
    yield Parameter(name, time, time * rate.error / abs(rate.value), *ends)


def _undone(fit: Fit) -> str:
    text, expression = fitted_equation(fit).right, as_expression(fit.formula.response.function)
    while isinstance(expression, Operation):
        operands = expression.operands
        place = next(place for place, each in enumerate(operands) if columns_in(each))
        other = label(operands[-1 - place])
        other = f"({other})" if isinstance(operands[-1 - place], Operation) else other
        pattern = "√({})" if (expression.operator, place, other) == ("^", 0, "2") else ""
        text = (pattern or UNDOING[expression.operator, place]).format(text, other=other)
        expression = operands[place]
    return text

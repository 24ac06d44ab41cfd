"""A function of one column, as a term or the response takes it, and its inverse."""

from collections.abc import Callable

import numpy as np

from webapp.formula.evaluation import UFUNCS, evaluate
from webapp.formula.evaluation import Vector as Vector
from webapp.formula.expression import (
    FUNCTIONS,
    Expression,
    Operation,
    Variable,
    applied,
    columns_in,
)

# One of FUNCTIONS, "factor", or an expression in ARGUMENT. None leaves the column as it is.
Function = str | Operation | None
ARGUMENT = Variable("")

TRANSFORMS = ("log", "log10", "sqrt", "exp")  # those that the controls offer
DOMAINS: dict[Function, str] = {
    **dict.fromkeys(("log", "log10", "log2"), "values above zero"),
    **{"sqrt": "values of zero or more", "exp": "values below about 700"},
}

Inverse = Callable[[Vector, Vector], Vector]  # of a result and the other operand, if there is one
# By operator, and the place of the operand that is sought.
INVERSES: dict[tuple[str, int], Inverse] = {
    ("log", 0): lambda v, _: np.exp(v),
    ("log10", 0): lambda v, _: 10.0**v,
    ("log2", 0): lambda v, _: np.exp2(v),
    ("exp", 0): lambda v, _: np.log(v),
    ("sqrt", 0): lambda v, _: np.maximum(v, 0) ** 2,
    ("negative", 0): lambda v, _: -v,
    ("+", 0): np.subtract,
    ("+", 1): np.subtract,
    ("-", 0): np.add,
    ("-", 1): lambda v, c: c - v,
    ("*", 0): np.divide,
    ("*", 1): np.divide,
    ("/", 0): np.multiply,
    ("/", 1): lambda v, c: c / v,
    ("^", 0): lambda v, c: (np.sign(v) if c % 2 == 1 else v > 0) * np.abs(v) ** (1 / c),
    ("^", 1): lambda v, c: np.log(v) / np.log(c),
}


def as_expression(function: Function) -> Expression:
    if isinstance(function, Operation):
        return function
    return applied(function, ARGUMENT) if function in FUNCTIONS else ARGUMENT


def transformed(function: Function, values: Vector) -> Vector:
    """Not finite wherever the function is undefined."""
    if isinstance(function, Operation):
        return evaluate(function, {ARGUMENT.name: values})
    with np.errstate(all="ignore"):
        return UFUNCS[function](values) if function in FUNCTIONS else values


def restored(function: Function, values: Vector) -> Vector:
    """Back in the column's own units, by undoing each operation; NaN if one cannot be undone."""
    expression = as_expression(function)
    while isinstance(expression, Operation):
        operands = expression.operands
        place, *others = (place for place, each in enumerate(operands) if columns_in(each))
        if others or not (inverse := INVERSES.get((expression.operator, place))):
            return np.full_like(values, np.nan)
        other = evaluate(operands[1 - place], {}) if len(operands) == 2 else values
        with np.errstate(all="ignore"):
            expression, values = operands[place], inverse(values, other)
    return values


def is_invertible(function: Function, ends: tuple[float, float]) -> bool:
    """Whether `restored` gives back the values between these ends."""
    if not isinstance(function, Operation):
        return function in DOMAINS or function not in FUNCTIONS
    values = np.array(ends)
    back = restored(function, transformed(function, values))
    return bool(np.allclose(back, values, rtol=1e-6, atol=1e-6 * np.ptp(values)))

"""An expression's value on arrays. NaN is a gap, and infinity a result that is undefined."""

from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from webapp.formula.expression import Constant, Expression, Variable

Vector = NDArray[np.float64]
UNDEFINED = np.inf

UFUNCS: dict[str, Callable[..., np.ndarray]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power},
    **{"==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal},
    **{">": np.greater, ">=": np.greater_equal, "negative": np.negative},
    **{"and": np.logical_and, "or": np.logical_or, "not": np.logical_not},
    **{"log": np.log, "log10": np.log10, "log2": np.log2, "exp": np.exp, "sqrt": np.sqrt},
    **{"abs": np.abs, "sin": np.sin, "cos": np.cos, "tan": np.tan},
}


def evaluate(expression: Expression, columns: Mapping[str, Vector]) -> Vector:
    """With no dimension if it names no column."""
    if isinstance(expression, Constant):
        return np.array(expression.value, float)
    if isinstance(expression, Variable):
        values = columns[expression.name]
        if expression.codes:
            codes = np.array([*expression.codes, np.nan])
            return codes[np.nan_to_num(values, nan=-1).astype(np.intp)]
        return values + expression.shift if expression.shift else values
    operator = expression.operator
    operands = [evaluate(operand, columns) for operand in expression.operands]
    with np.errstate(all="ignore"):
        result = np.asarray(UFUNCS[operator](*operands), float)
    known = reduce(np.logical_and, map(np.isfinite, (result, *operands)))
    if known.all():
        return result
    if operator in ("and", "or"):  # Kleene's logic: one operand may decide
        for values in operands:
            known = known | (np.isfinite(values) & ((values != 0) == (operator == "or")))
    has_gap = reduce(np.logical_or, map(np.isnan, operands))
    return np.where(known, result, np.where(has_gap, np.nan, UNDEFINED))

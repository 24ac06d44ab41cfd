"""The centring and scaling that a script needs to keep its digits, and the way back from them."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from webapp.formula.formula import Factor
from webapp.formula.transforms import transformed
from webapp.models.encoding import Piece
from webapp.models.fit import Fit

# A sandwich covariance loses twice the digits of the first; a pseudoinverse, those of the second.
WORST_CONDITION, WIDEST_SIZES = 1e3, 1e6

Product = tuple[Piece, ...]  # a column of the design matrix


class Shift(NamedTuple):
    """A variable x is fitted as (x − centre) / scale."""

    centre: float
    scale: float


class Part(NamedTuple):
    """A variable's part in a multiple: binomial × (−centre)^lowered / scale^power."""

    shift: Shift
    power: int
    lowered: int


def shifts(fit: Fit, columns: Sequence[Product]) -> dict[Factor, Shift]:
    """Round numbers for each variable; none at all where the columns are safe as they are."""
    powers = list(map(_powers, columns))
    values = {
        variable: transformed(variable.function, fit.sample.inputs[variable.column])
        for each in powers
        for variable in each
    }
    sizes = {variable: math.log(np.abs(x).max() or 1) for variable, x in values.items()}
    logs = [sum(power * sizes[variable] for variable, power in each.items()) for each in powers]
    is_uneven = max(logs, default=0) - min(logs, default=0) > math.log(WIDEST_SIZES)
    if not (is_uneven or fit.least_squares.condition > WORST_CONDITION):
        return {}
    # By marginality, centring keeps the model only if every term has its next lower one.
    present = set(map(_key, columns, powers))
    fixed = {
        variable
        for column, each in zip(columns, powers, strict=True)
        for variable in each
        if _key(column, each - Counter([variable])) not in present
    }
    found = {variable: _shift(x, variable not in fixed) for variable, x in values.items()}
    return {variable: shift for variable, shift in found.items() if shift != (0, 1)}


def way_back(
    columns: Sequence[Product], shifted: Mapping[Factor, Shift]
) -> Iterator[tuple[int, int, list[Part]]]:
    """By the binomial theorem: a plain column, a shifted one, and its multiple of the plain one."""
    places = {_key(column, _powers(column)): place for place, column in enumerate(columns)}
    for place, column in enumerate(columns):
        powers = _powers(column)
        choices = {
            variable: [
                Part(shift, power, lowered) for lowered in range(power + 1 if shift.centre else 1)
            ]
            for variable, power in powers.items()
            if (shift := shifted.get(variable))
        }
        for parts in product(*choices.values()) if choices else ():
            lowered = Counter({v: part.lowered for v, part in zip(choices, parts, strict=True)})
            yield places[_key(column, powers - lowered)], place, list(parts)


def _shift(values: np.ndarray, may_centre: bool) -> Shift:
    middle = float(values.mean()) if may_centre else 0.0
    exponent = round(math.log10(np.abs(values - middle).max() or 1))
    return Shift(round(middle, 1 - exponent), float(f"1e{exponent}"))


def _powers(column: Product) -> Counter[Factor]:
    powers: Counter[Factor] = Counter()
    for factor, level in column:
        if level is None:
            powers[factor._replace(power=1)] += factor.power
    return powers


def _key(column: Product, powers: Counter[Factor]) -> frozenset[object]:
    return frozenset([*powers.items(), *(piece for piece in column if piece.level is not None)])

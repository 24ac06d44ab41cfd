"""The centring and scaling that a script needs to keep its digits, and the way back from them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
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


class Series(NamedTuple):
    """The columns that differ only in their power of one shifted variable."""

    places: list[int]
    powers: list[int]
    shift: Shift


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
    present = set(map(_key, columns, powers, strict=True))
    fixed = {
        variable
        for column, each in zip(columns, powers, strict=True)
        for variable in each
        if _key(column, each - Counter([variable])) not in present
    }
    found = {variable: _shift(x, variable not in fixed) for variable, x in values.items()}
    return {variable: shift for variable, shift in found.items() if shift != (0, 1)}


def power_series(columns: Sequence[Product], shifted: Mapping[Factor, Shift]) -> Iterator[Series]:
    """Multiplying out each in turn, by the binomial theorem, gives the plain columns back."""
    powers = list(map(_powers, columns))
    for variable, shift in shifted.items():
        by_rest = defaultdict(list)
        for place, (column, each) in enumerate(zip(columns, powers, strict=True)):
            by_rest[_key(column, each - Counter({variable: each[variable]}))].append(place)
        for places in by_rest.values():
            if any(own := [powers[place][variable] for place in places]):
                yield Series(places, own, shift)


def _shift(values: np.ndarray, may_centre: bool) -> Shift:
    middle = float(values.mean()) if may_centre else 0.0
    exponent = round(math.log10(np.abs(values - middle).max() or 1))
    return Shift(float(round(middle, 1 - exponent)), float(f"1e{exponent}"))


def _powers(column: Product) -> Counter[Factor]:
    powers: Counter[Factor] = Counter()
    for factor, level in column:
        if level is None:
            powers[factor._replace(power=1)] += factor.power
    return powers


def _key(column: Product, powers: Counter[Factor]) -> frozenset[object]:
    return frozenset([*powers.items(), *(piece for piece in column if piece.level is not None)])

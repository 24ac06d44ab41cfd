"""The functions that a formula may put around a column."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


class Transform(NamedTuple):
    forward: Callable[[Vector], Vector]
    back: Callable[[Vector], Vector]
    needs: str


TRANSFORMS = {
    "log": Transform(np.log, np.exp, "values above zero"),
    "log10": Transform(np.log10, lambda values: 10.0**values, "values above zero"),
    "sqrt": Transform(np.sqrt, lambda values: np.maximum(values, 0) ** 2, "values of zero or more"),
    "exp": Transform(np.exp, np.log, "values below about 700"),
}


def transformed(function: str | None, values: Vector) -> Vector:
    """Not finite wherever the function is undefined."""
    if function not in TRANSFORMS:
        return values
    with np.errstate(all="ignore"):
        return TRANSFORMS[function].forward(values)


def restored(function: str | None, values: Vector) -> Vector:
    """Back in the column's own units."""
    if function not in TRANSFORMS:
        return values
    with np.errstate(all="ignore"):
        return TRANSFORMS[function].back(values)

"""Spotting a number such as −999 that stands in for a missing value."""

import re

import numpy as np
from numpy.typing import NDArray

NINES = re.compile(r"-?9{2,}(\.9*|\.0)?|-9\.9+")


def find_gap_code(values: NDArray[np.float64]) -> tuple[float, int] | None:
    """The suspect value, which is always the lowest or the highest, and how often it occurs."""
    for extreme, sign in ((np.fmin, -1), (np.fmax, 1)):
        code = float(extreme.reduce(values))
        times = int(np.count_nonzero(values == code))
        nines = bool(NINES.fullmatch(repr(code)))
        if times < 2 and not nines:
            continue
        others = values[values > code if sign < 0 else values < code]
        if len(others) < 2:
            continue
        low, high = float(others.min()), float(others.max())
        distance, spread = max(low - code, code - high), high - low
        if times < 2:
            suspect = distance > 3 * spread
        elif nines or (code < 0 <= low and code.is_integer()):
            suspect = distance > (0.1 if code < 0 else 0.5) * spread > 0 or (nines and not spread)
        else:
            varied = bool(((others > low) & (others < high)).any())
            suspect = varied and distance > (2 if code else 5) * spread
        if suspect:
            return code, times
    return None

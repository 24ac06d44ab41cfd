"""Spotting a number such as −999 that stands in for a missing value."""

import re
from collections.abc import Container
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

NINES = re.compile(r"-?9{2,}\.(9+|0|25)|-9\.9+")
MOST_CODES = 3
MANY_VALUES = 10  # distinct ones, which a designed experiment's few levels are not
ASTRONOMICAL = 1e6  # times the spread of the other values


class GapCode(NamedTuple):
    value: float
    times: int
    is_proven: bool  # else it is only worth a warning


def proven_codes(values: NDArray[np.float64], kept: Container[float]) -> list[GapCode]:
    """A survey may have several, such as −99 and −999."""
    codes: list[GapCode] = []
    while len(codes) < MOST_CODES and (code := find_gap_code(values, kept, only_proven=True)):
        codes.append(code)
        values = values[values != code.value]
    return codes


def find_gap_code(
    values: NDArray[np.float64], kept: Container[float], only_proven: bool = False
) -> GapCode | None:
    """A code is always the lowest or the highest value."""
    ends = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    for code in ends:
        nines = abs(code) > 9 and bool(NINES.fullmatch(repr(code)))
        could_be_proven = nines or (code.is_integer() and not -2 < code < ASTRONOMICAL)
        if code in kept or (only_proven and not could_be_proven):
            continue
        times = int(np.count_nonzero(values == code))
        if times < 2 and not nines:
            continue
        others = values[values > code if code == ends[0] else values < code]
        if len(others) < 2:
            continue
        if could_be_proven and _is_proven(code, times, nines, others):
            return GapCode(code, times, True)
        if not only_proven and _is_suspect(code, times, nines, others):
            return GapCode(code, times, False)
    return None


def _distance_and_spread(code: float, others: NDArray[np.float64]) -> tuple[float, float]:
    low, high = float(others.min()), float(others.max())
    return max(low - code, code - high), high - low


def _is_proven(code: float, times: int, nines: bool, others: NDArray[np.float64]) -> bool:
    if nines and code <= -99:
        ordinary = others[~np.isin(others, (-99, -999))]  # a second code must not hide this one
        if len(ordinary) < 2:
            return False
        distance, spread = _distance_and_spread(code, ordinary)
        return distance > spread or bool(ordinary.min() >= 0)
    distance, spread = _distance_and_spread(code, others)
    if nines and code > 0:
        cents = np.round(others * 100 if code % 1 else others)
        is_far = distance > 3 * spread > 0 and code > 2 * others.max()
        are_prices = bool((cents % 100 == 99).any()) and 99 not in others
        return bool(is_far and (times > 1 or (code > 100 and len(others) > 2)) and not are_prices)
    is_minority = 1 < times < len(others)
    if (nines or code == -9) and others.min() >= 0:
        return is_minority and distance > spread > 0
    far = 2 if code < 0 else ASTRONOMICAL
    return is_minority and distance > far * spread and len(np.unique(others[:1000])) >= MANY_VALUES


def _is_suspect(code: float, times: int, nines: bool, others: NDArray[np.float64]) -> bool:
    distance, spread = _distance_and_spread(code, others)
    low, high = others.min(), others.max()
    if times < 2:
        return distance > 3 * spread
    if nines or (code < 0 <= low and code.is_integer() and distance > 1):
        return distance > (0.1 if code < 0 else 0.5) * spread > 0 or (nines and not spread)
    varied = bool(((others > low) & (others < high)).any())
    return varied and distance > (2 if code else 5) * spread

"""Descriptive statistics: each column by itself, and the correlations between them."""

import math
from dataclasses import dataclass

import numpy as np

from webapp.formula.computed import on_every_row, passes
from webapp.formula.expression import Expression
from webapp.formula.transforms import Vector
from webapp.regression.arrays import norm, unit_scale
from webapp.scheduling import take_turn
from webapp.settings import Limits
from webapp.tables import Column, Table

BINS = 12
ROWS_IN_A_BLOCK = 2**14
WORK_A_CELL = 1500


@dataclass(frozen=True)
class Description:
    """A category has only counts, of its levels. Dates are in days from their origin."""

    count: int
    gaps: int
    counts: np.ndarray  # of each bin, or level
    mean: float = math.nan
    sd: float = math.nan
    quartiles: tuple[float, ...] = ()  # five: from the least to the greatest


@dataclass(frozen=True)
class Overview:
    rows: np.ndarray
    columns: dict[str, Description]
    correlated: list[str]
    correlations: np.ndarray  # Pearson's, each on the rows that have both columns


def overview(
    table: Table,
    described: tuple[str, ...],
    correlated: tuple[str, ...],
    condition: Expression | None,
    limits: Limits,
) -> Overview:
    """Of the rows that pass the filter."""
    take_turn(WORK_A_CELL * table.rows * len({*described, *correlated}), 40 * table.rows)
    rows = np.arange(table.rows)
    if condition:
        rows = rows[passes(on_every_row(condition, table, limits))]
    chosen = rows if condition else slice(None)
    columns = {name: _describe(table.columns[name], chosen) for name in described}
    values = [table.columns[name].values[chosen] for name in correlated]
    return Overview(rows, columns, list(correlated), correlations(values))


def correlations(columns: list[Vector]) -> np.ndarray:
    """Pairwise complete, from sums over the rows where both columns are known."""
    if not columns:
        return np.zeros((0, 0))
    # Near their centre and of size 1, so that the sums neither cancel nor overflow.
    centres = np.array([_centre(values) for values in columns])
    ends = np.array([[np.fmin.reduce(v), np.fmax.reduce(v)] for v in columns]).T
    scales = unit_scale(np.nan_to_num(np.abs(ends / 2 - centres / 2).max(axis=0)))
    counts, sums, squares, products = np.zeros((4, len(columns), len(columns)))
    for start in range(0, len(columns[0]), ROWS_IN_A_BLOCK):
        block = np.array([values[start : start + ROWS_IN_A_BLOCK] for values in columns])
        block = block * scales[:, None] - (centres * scales)[:, None]
        if (gaps := np.isnan(block)).any():
            block[gaps], known = 0, (~gaps).astype(float).T
        else:
            known = np.ones((block.shape[1], 1))
        counts += known.T @ known
        sums += block @ known
        squares += (block * block) @ known
        products += block @ block.T
    with np.errstate(all="ignore"):
        spreads = counts * squares - sums**2
        spreads[spreads <= 1e-12 * counts * squares] = np.nan  # constant on the shared rows
        found: np.ndarray = (counts * products - sums * sums.T) / np.sqrt(spreads * spreads.T)
    return found.clip(-1, 1)


def _centre(values: Vector) -> float:
    some = values[:: len(values) // 1000 + 1]
    known = np.sort(some[~np.isnan(some)])
    return float(known[len(known) // 2] if len(known) else np.nan_to_num(np.fmin.reduce(values)))


def _describe(column: Column, rows: np.ndarray | slice) -> Description:
    if column.kind == "category":
        gaps, *counts = np.bincount(column.codes[rows] + 1, minlength=len(column.levels) + 1)
        return Description(int(np.sum(counts)), int(gaps), np.array(counts, int))
    every = np.sort(column.values[rows])
    values = every[: np.searchsorted(every, np.nan)]
    if not (count := len(values)):
        return Description(0, len(every), np.zeros(0, int))
    scale = float(unit_scale(max(-values[0], values[-1])))
    values *= scale
    places = np.linspace(0, count - 1, 5)  # interpolated, as in R and in spreadsheets
    below, above = values[np.floor(places).astype(int)], values[np.ceil(places).astype(int)]
    quartiles = (below + (above - below) * (places % 1)) / scale
    edges = np.searchsorted(values, np.linspace(values[0], values[-1], BINS + 1)[:-1])
    mean = float(values.mean())
    sd = norm(values - mean) / math.sqrt(count - 1) if values[0] < values[-1] else 0.0
    return Description(
        count,
        len(every) - count,
        np.diff(edges, append=count),
        mean / scale,
        sd / scale if count > 1 else math.nan,
        tuple(quartiles.tolist()),
    )

"""Counting rows in a grid, and finding those that lie furthest from the crowd."""

from dataclasses import dataclass

import numpy as np

from webapp.formula.transforms import Vector
from webapp.models.sample import Rows

BLOCK = 2**15  # rows whose working arrays stay in the processor's cache
MOST_STRAYS = 30


@dataclass(frozen=True)
class Density:
    x: Vector  # the cells' centres
    y: Vector
    counts: np.ndarray  # (len(y), len(x))
    extreme: Rows


def density(x: Vector, y: Vector, columns: int, extremes: int) -> Density:
    (across, x_strays), (up, y_strays) = _centres(x, columns), _centres(y, 2 * columns // 3)
    cells = np.empty(len(x), np.intp)
    for start in range(0, len(x), BLOCK):
        block = slice(start, start + BLOCK)
        cells[block] = _nearest(y[block], up) * len(across) + _nearest(x[block], across)
    strays = np.union1d(x_strays, y_strays)
    size = len(across) * len(up)
    counts = np.bincount(cells, minlength=size) - np.bincount(cells[strays], minlength=size)
    filled = np.sort(counts[counts > 0])
    sparse = filled.take(np.searchsorted(np.cumsum(filled), 8 * extremes), mode="clip")
    lonely = np.flatnonzero((counts <= sparse)[cells])
    furthest = lonely[np.argsort(_distances(x, y, lonely))[-extremes:]]
    counts -= np.bincount(cells[np.setdiff1d(furthest, strays)], minlength=size)  # drawn as points
    return Density(across, up, counts.reshape(len(up), -1), np.union1d(furthest, strays))


def _centres(values: Vector, count: int) -> tuple[Vector, Rows]:
    """Cells over the values, bar a few strays that would leave the crowd only a few of them."""
    low, high = values.min(), values.max()
    sampled = np.sort(values[:: len(values) // 1000 + 1])
    first, last = sampled[2], sampled[-3]
    strays = np.empty(0, np.intp)
    if 0 < 3 * (last - first) < high - low:
        near = max(low, 2 * first - last), min(high, 2 * last - first)
        beyond = np.flatnonzero((values < near[0]) | (values > near[1]))
        if len(beyond) <= MOST_STRAYS:
            (low, high), strays = near, beyond
    width = (high - low) / (count - 1) or 1
    # Whole numbers get cells of whole width, or some cells would catch more of them than others.
    if np.all(sampled % 1 == 0) and 0.2 < width < 20:
        width = np.ceil(width)
        count = max(2, int((high - low) / width + 0.5) + 1)
    return low + width * np.arange(count), strays


def _nearest(values: Vector, centres: Vector) -> Rows:
    places = values - centres[0]
    places *= (len(centres) - 1) / (centres[-1] - centres[0] or 1)
    places += 0.5
    places.clip(0, len(centres) - 1, out=places)
    return np.asarray(places, np.intp)


def _distances(x: Vector, y: Vector, rows: Rows) -> Vector:
    """Mahalanobis distances, squared: a row off the trend is further than one along it."""
    step = len(x) // 2000 + 1
    sampled = np.array([x[::step], y[::step]])
    centre, unit = sampled.mean(axis=1)[:, None], np.ptp(sampled, axis=1)[:, None]
    unit[unit == 0] = 1
    spread = np.linalg.inv(np.cov((sampled - centre) / unit) + 1e-12 * np.eye(2))
    offsets = ((np.array([x[rows], y[rows]]) - centre) / unit).clip(-1e50, 1e50)
    distances: Vector = np.sum(offsets * (spread @ offsets), axis=0)
    return distances

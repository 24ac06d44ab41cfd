"""Rows as points or, where there are too many to draw, as density plus the most extreme rows."""

from dataclasses import dataclass

import numpy as np

from webapp.analysis.design import Rows
from webapp.analysis.transforms import Vector
from webapp.charts.figure import Axis, Trace, compact, dots, line, literal

MOST_POINTS = 2500


@dataclass(frozen=True)
class Cloud:
    traces: list[Trace]
    note: str = ""


def cloud(
    x: Vector, y: Vector, rows: Rows, across: Axis, up: Axis, most: int = MOST_POINTS
) -> Cloud:
    if not (drawable := np.isfinite(x) & np.isfinite(y)).all():
        x, y, rows = x[drawable], y[drawable], rows[drawable]
    if len(x) <= most:
        return Cloud([points(x, y, rows, across, up)])
    columns = int(1.8 * most**0.5)
    (x_bins, x_centres), (y_bins, y_centres) = _binned(x, columns), _binned(y, 2 * columns // 3)
    cells = y_bins * len(x_centres) + x_bins
    counts = np.bincount(cells, minlength=len(x_centres) * len(y_centres))
    extreme = _most_extreme(x, y, cells, counts, most // 16)
    shade = np.round(np.log(np.where(counts, counts, np.nan)), 1).reshape(len(y_centres), -1)
    density = {
        "type": "heatmap",
        "meta": "density",
        "x": across.wire(x_centres),
        "y": up.wire(y_centres),
        "z": shade.tolist(),
        "zmin": 0,
        "colorscale": [[0, "--sparse"], [1, "--dense"]],
        "opacity": 0.8,
        "showscale": False,
        "hoverinfo": "skip",
    }
    loners = points(x[extreme], y[extreme], rows[extreme], across, up, crowd=len(x))
    note = f"Density of {len(x):,} rows, and the {len(extreme)} most extreme."
    return Cloud([density, loners], note)


def points(
    x: Vector, y: Vector, rows: Rows, across: Axis, up: Axis, color: str = "--point", crowd: int = 0
) -> Trace:
    crowd = crowd or len(x)
    size, opacity = (10, 0.9) if crowd <= 30 else (7, 0.65) if crowd <= 500 else (4.5, 0.5)
    hover = f"{literal(across.title)}: %{{x}}<br>{literal(up.title)}: %{{y}}<extra></extra>"
    trace = dots(across.wire(x), up.wire(y), color, size, meta="points")
    trace["marker"]["opacity"] = opacity
    numbers = (rows + 1).tolist()
    return trace | {"customdata": numbers, "hovertemplate": "<b>Row %{customdata}</b><br>" + hover}


def uprights(x: Vector, y: Vector, guesses: Vector, across: Axis, width: float) -> Trace:
    """A line from each point to the guess for it."""
    gaps = np.full(len(x), np.nan)
    return line(
        across.wire(np.c_[x, x, gaps].ravel()),
        compact(np.c_[y, guesses, gaps].ravel()),
        "--run",
        width,
    )


def sample(count: int, most: int) -> Rows:
    """The same fair choice of rows every time."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def _binned(values: Vector, count: int) -> tuple[Rows, Vector]:
    low, high = values.min(), values.max()
    width = (high - low) / (count - 1) or 1
    # Whole numbers get bins of whole width, or some bins would catch more of them than others.
    if np.all(values[:: len(values) // 500 + 1] % 1 == 0) and 0.2 < width < 20:
        width = np.ceil(width)
        count = max(2, int((high - low) / width + 0.5) + 1)
    bins = values - (low - width / 2)
    bins /= width
    return bins.astype(np.intp).clip(0, count - 1), low + width * np.arange(count)


def _most_extreme(x: Vector, y: Vector, cells: Rows, counts: Rows, most: int) -> Rows:
    """The four edges, and of the rows in the emptiest cells those furthest from the trend."""
    filled = np.sort(counts[counts > 0])
    enough = filled.take(np.searchsorted(np.cumsum(filled), 8 * most), mode="clip")
    lonely = np.flatnonzero((counts <= enough)[cells])
    step = len(x) // 5000 + 1
    sampled = np.array([x[::step], y[::step]])
    centre, unit = sampled.mean(axis=1)[:, None], np.ptp(sampled, axis=1)[:, None]
    unit[unit == 0] = 1
    spread = np.linalg.inv(np.cov((sampled - centre) / unit) + 1e-12 * np.eye(2))
    offsets = ((np.array([x[lonely], y[lonely]]) - centre) / unit).clip(-1e50, 1e50)
    distance = np.sum(offsets * (spread @ offsets), axis=0)
    edges = [x.argmin(), x.argmax(), y.argmin(), y.argmax()]
    return np.union1d(lonely[np.argsort(distance)[-most:]], edges)

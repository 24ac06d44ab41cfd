"""Rows as points or, where there are too many to draw, as density plus the most extreme rows."""

from dataclasses import dataclass

import numpy as np

from webapp.charts.density import density
from webapp.charts.figure import Axis, Trace, compact, dots, line, literal
from webapp.formula.transforms import Vector
from webapp.models.sample import Rows

MOST_POINTS = 2500


@dataclass(frozen=True)
class Scatter:
    traces: list[Trace]
    note: str = ""


def scatter(
    x: Vector, y: Vector, rows: Rows, across: Axis, up: Axis, most: int = MOST_POINTS
) -> Scatter:
    if not (drawable := np.isfinite(x) & np.isfinite(y)).all():
        x, y, rows = x[drawable], y[drawable], rows[drawable]
    if len(x) <= most:
        return Scatter([points(x, y, rows, across, up)])
    found = density(x, y, columns=int(1.8 * most**0.5), extremes=most // 16)
    shading = {
        "type": "heatmap",
        "meta": "density",
        "x": across.wire(found.x),
        "y": up.wire(found.y),
        "z": (8 * np.log(np.maximum(found.counts, 1)) + (found.counts > 0)).astype(int).tolist(),
        "zmin": 0,
        "colorscale": [[0, "rgba(0,0,0,0)"], [0.005, "--sparse"], [1, "--dense"]],
        "opacity": 0.8,
        "showscale": False,
        "hoverinfo": "skip",
    }
    extreme = found.extreme
    loners = points(x[extreme], y[extreme], rows[extreme], across, up, crowd=len(x))
    return Scatter(
        [shading, loners], f"Density of {len(x):,} rows, and the {len(extreme)} most extreme."
    )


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

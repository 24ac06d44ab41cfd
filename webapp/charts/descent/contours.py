"""The cost surface over two parameters. It is a quadratic, so its contours are exact ellipses."""

import numpy as np

from webapp.charts.figure import Trace, area, compact, dots
from webapp.formula.transforms import Vector

RINGS = 7
RING_POINTS = 90


def contours(optimum: Vector, curvature: np.ndarray, places: np.ndarray) -> list[Trace]:
    """Rings about `optimum` (2,) for a Hessian (2, 2), out to the furthest of `places` (m, 2)."""
    scale = np.sqrt(np.where(curvature.diagonal() > 0, curvature.diagonal(), 1))
    values, axes = np.linalg.eigh(curvature / scale / scale[:, None])
    roots = np.sqrt(np.maximum(values, 1e-8))  # a flat direction gives a long trough
    reach = np.hypot(*(((places - optimum) * scale) @ axes * roots).T).max() or 1.0
    angles = np.linspace(0, 2 * np.pi, RING_POINTS)
    ring = np.c_[np.cos(angles), np.sin(angles)] / roots @ axes.T / scale
    outline = {"line": {"color": "--band", "width": 1.2, "simplify": False}}
    rings = ((optimum + reach * size / (RINGS - 1) * ring).T for size in range(RINGS, 0, -1))
    return [
        area(compact(u), compact(v), "--band-faint", meta="contour") | outline for u, v in rings
    ]


def optimum_marker(optimum: Vector) -> Trace:
    return dots(
        [float(optimum[0])],
        [float(optimum[1])],
        "--accent",
        12,
        "x",
        meta="optimum",
        hoverinfo="x+y",
    )

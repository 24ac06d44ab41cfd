"""Marks that several charts of a fit share."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from webapp.charts.figure import Axis, Trace, area, compact, dots, literal, named
from webapp.formula.transforms import Vector
from webapp.models.encoding import Category
from webapp.regression import Prediction

Drawing = tuple[list[Trace], str, dict[str, Any]]  # traces, a note and the axes


def band(
    x: list[Any], low: Vector, high: Vector, color: str = "--band", **more: Any
) -> list[Trace]:
    if not np.isfinite(high - low).all():
        return []
    return [area(x + x[::-1], compact(np.append(low, high[::-1])), color, **more)]


def means(fitted: Prediction) -> Trace:
    bars = _bars(fitted.mean_high - fitted.fit, fitted.fit - fitted.mean_low, "--accent")
    places = list(range(len(fitted.fit)))
    return dots(
        places, compact(fitted.fit), "--accent", 11, "diamond", meta="fit", hoverinfo="y", **bars
    )


def jittered(codes: np.ndarray) -> Vector:
    """Places for rows along a `level_axis`, spread sideways so that they can be told apart."""
    return np.asarray(codes + np.random.default_rng(0).uniform(-0.2, 0.2, len(codes)))


def level_axis(across: Axis, category: Category) -> dict[str, Any]:
    labels = [literal(label, 18) for label in category.labels]
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels, "ticklabeloverflow": "allow"}
    return across.layout(showgrid=False, **ticks)


def prediction_mark(x: list[Any], values: Mapping[str, float]) -> Trace:
    fit, low, high = (np.array([values[name]]) for name in ("fit", "low", "high"))
    bars = _bars(high - fit, fit - low, "--run")
    mark = dots(x, fit.tolist(), "--run", 13, "diamond", meta="prediction", zorder=1, **bars)
    return mark | named("prediction") | {"hoverinfo": "x+y"}


def squares() -> Trace:
    """The browser fills these in, since only it knows what is square on the screen."""
    return area([], [], "--run-wash", meta="squares") | {"line": {"color": "--run", "width": 0.6}}


def _bars(above: Vector, below: Vector, color: str) -> Trace:
    if not np.isfinite(above).all():
        return {}
    return {
        "error_y": {
            "array": above.tolist(),
            "arrayminus": below.tolist(),
            "color": color,
            "thickness": 2,
            "width": 6,
        }
    }

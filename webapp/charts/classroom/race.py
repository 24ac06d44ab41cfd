"""The reveal: the class's lines beside descent, on the data and on the cost's contours."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from webapp.charts.classroom.lines import CLASS, Canvas
from webapp.charts.descent.contours import contours, optimum_marker
from webapp.charts.descent.frames import Frames, pack_frames
from webapp.charts.figure import Axis, Figure, Trace, dots, figure, line, named
from webapp.formatting import number
from webapp.formula.transforms import Vector
from webapp.messages import counted
from webapp.models.fit import Fit
from webapp.options import Line
from webapp.regression import Descent

CLOSEST = "--series-3"
MOST_LABELLED = 10


def outcome(
    fit: Fit, lines: Mapping[int, Line], walk: Descent, captions: object
) -> tuple[list[Figure], Frames]:
    """`lines` go by their numbers, the closest first. Playback moves the traces of descent."""
    canvas, ranked = Canvas(fit), list(lines.values())
    best, heights = (
        canvas.heights(fit.optimum.coefficients)[0],
        canvas.heights(walk.original_path),
    )
    traces = [
        canvas.crowd(ranked[1:]),
        canvas.lines(ranked[:1], CLOSEST, 2, meta="closest", **named("closest")),
        canvas.answer(),
        canvas.lines(
            walk.original_path[-1], "--run", 2, dash="dash", meta="line", **named("descent")
        ),
    ]
    description = f"{counted(len(lines), 'line')} from the class, beside least squares."
    surface, path = _cost_map(canvas, lines, walk)
    frames = pack_frames(
        fit,
        walk,
        np.arange(len(heights)),
        best,
        heights - best,
        steps=walk.steps.tolist(),
        y=[],
        x=[],
        grid=canvas.ends.tolist(),
        path=path,
        captions=captions,
    )
    return [canvas.figure("race", "The class’s lines", description, traces), surface], frames


def _cost_map(
    canvas: Canvas, lines: Mapping[int, Line], walk: Descent
) -> tuple[Figure, list[list[float]]]:
    """A line is placed by its slope and its height at the mean of x.

    Against the intercept, the rings would be slivers whenever x lies far from zero.
    """
    centre, spread = walk.space.centres[1], walk.space.scales[1]

    def places(lines: Any) -> Vector:
        intercepts, slopes = np.reshape(lines, (-1, 2)).T
        return np.asarray(np.c_[slopes, intercepts + slopes * centre])

    optimum, path = places(canvas.fit.optimum.coefficients)[0], places(walk.original_path)
    units = np.array([1 / spread, 1])  # of slope and of height, for equal cost
    reach = 1.22 * (np.hypot(*((path[0] - optimum) / units)) or 1) * units
    slopes, heights = places(list(lines.values())).T.tolist()
    names: Trace = {
        "text": [f"#{each}" for each in lines],
        "hovertemplate": "%{text}<extra></extra>",
    }
    guesses = dots(slopes, heights, CLASS, 9 if len(lines) < 60 else 5, meta="guesses", **names)
    if len(lines) <= MOST_LABELLED:
        guesses |= {"mode": "markers+text", "textposition": "top center"}
    u, v = path.T.tolist()
    traces = [
        *contours(optimum, np.diag(units**-2), path[:1]),
        line(u, v, "--run", 1.8, meta="path"),
        guesses,
        dots(slopes[:1], heights[:1], CLOSEST, 12, meta="closest", hoverinfo="skip"),
        optimum_marker(optimum),
        dots(u[-1:], v[-1:], "--run", 13, "circle-open", meta="here", hoverinfo="skip"),
    ]
    traces[-1]["marker"]["line"] = {"width": 1.6}
    across, up = (
        {"range": [low, high], "fixedrange": True, "showgrid": False}
        for low, high in np.c_[optimum - reach, optimum + reach].tolist()
    )
    drawn = figure(
        "contours",
        "Each line is a point",
        f"The cost’s contours, around the best slope of {number(optimum[0])}.",
        traces,
        "A ring joins equal RSS.",
        xaxis=Axis("slope").layout(**across),
        yaxis=Axis(f"height at mean {canvas.across.title}").layout(**up),
    )
    return drawn, [u, v]

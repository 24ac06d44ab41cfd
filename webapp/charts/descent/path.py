"""A run as its parameters see it: a path over the cost's contours, or along its parabola."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from webapp.charts.descent.contours import contours, optimum_marker
from webapp.charts.descent.cost import RUN_COLORS, some_steps
from webapp.charts.figure import Axis, Figure, compact, dots, figure, line, padded
from webapp.formatting import number
from webapp.models.fit import Fit
from webapp.models.solving import Solution
from webapp.regression import Descent

MOST_PARAMETERS = 100  # past this, a start no longer fits in a link
RUNAWAY = 5  # times the excess cost at the start
MOST_STRETCH = 3  # a path longer and thinner than this is not drawn to scale


@dataclass(frozen=True)
class Path:
    figure: Figure
    places: list[list[float]]  # across, then up, for each frame
    plane: dict[str, list[float]] | None  # from a place on the chart to a start


def chosen_pair(fit: Fit, *wanted: str | None) -> list[int]:
    """The parameters to draw: those asked for, or else the first ones."""
    names = fit.design.encoding.names[:MOST_PARAMETERS]
    usual = [1, 2] if len(names) > 2 and fit.formula.intercept else [0, 1]
    asked = [
        names.index(name) if name in names else index
        for name, index in zip(wanted, usual, strict=True)
    ]
    return list(dict.fromkeys(index for index in [*asked, *usual] if index < len(names)))[:2]


def frames_in_view(run: Descent, frames: np.ndarray) -> int:
    """A runaway is followed only until it is clearly leaving."""
    gone = np.flatnonzero(run.excess[frames] > RUNAWAY * run.excess[0])
    return int(gone[0]) if run.status == "diverged" and len(gone) else len(frames)


def path_chart(
    fit: Fit, solved: Solution, others: Sequence[Solution], pair: list[int], frames: np.ndarray
) -> Path:
    run, names, flat = solved.walk, fit.design.encoding.names, len(pair) == 1
    view = run.contours(pair[0], pair[-1])
    axes = [Axis(names[index] + (", scaled" if solved.run.scale else "")) for index in pair] + [
        Axis("cost")
    ]

    def places(one: Descent, kept: np.ndarray) -> np.ndarray:
        return np.column_stack([one.path[kept][:, pair], one.cost[kept]])[:, :2]

    def ghost(one: Descent, color: str, width: float, **more: Any) -> dict[str, Any]:
        kept = some_steps(one)
        x, y = places(one, kept[: frames_in_view(one, kept) + 2]).T.tolist()
        return line(x, y, color, width, **more)

    path = places(run, frames)
    framed = path[: frames_in_view(run, frames)]
    optimum = np.array([view.optimum[0], run.minimum]) if flat else view.optimum
    spans = np.ptp(np.r_[framed, [optimum]], axis=0)
    to_scale = not flat and (solved.run.scale or spans.max() <= MOST_STRETCH * spans.min())
    if flat:
        grid = optimum[0] + np.linspace(-1.2, 1.2, 61) * (spans[0] or 1)
        bounds = np.c_[grid, run.minimum + view.hessian[0, 0] * (grid - optimum[0]) ** 2 / 2]
        backdrop = [line(compact(grid), compact(bounds[:, 1]), "--accent", 2)]
    else:
        room = 0.25 * (spans.max() or 1 if to_scale else spans)
        bounds = np.r_[framed, [optimum + room, optimum - room]]
        backdrop = contours(optimum, view.hessian, framed)
    u, v = path.T.tolist()
    traces = [
        *backdrop,
        optimum_marker(optimum),
        *(
            ghost(other.walk, color, 1.8)
            for other, color in zip(others, RUN_COLORS[1:], strict=False)
        ),
        ghost(run, "--run", 1, meta="whole path", opacity=0.35),
        line(u, v, "--run", 1.5, meta="path")
        | {"mode": "lines+markers", "marker": {"size": 4.5, "color": "--run"}},
        dots(u[-1:], v[-1:], "--run", 11, meta="here", hoverinfo="skip"),
    ]
    across, up = view.axes.T.tolist()
    plane = {"origin": view.origin.tolist(), "across": across, "up": up}
    if flat:
        plane |= {"origin": [0.0], "up": [0.0]}
    clickable = len(names) <= MOST_PARAMETERS
    notes = {
        "A slice through the optimum.": len(names) > 2,
        "The valley is narrower than drawn.": not (to_scale or flat),
        "Click to start there.": clickable,
    }
    drawn = figure(
        "contours",
        "Cost curve" if flat else "Cost contours",
        f"The path runs from ({number(u[0])}, {number(v[0])}) to "
        f"({number(u[-1])}, {number(v[-1])}). "
        f"The optimum is at ({number(optimum[0])}, {number(optimum[1])}).",
        traces,
        " ".join(note for note, applies in notes.items() if applies),
        xaxis=axes[0].layout(
            range=padded(bounds[:, 0], share=0.1), fixedrange=True, showgrid=False
        ),
        yaxis=axes[1].layout(
            range=padded(bounds[:, 1], share=0.1),
            fixedrange=True,
            showgrid=False,
            **{"scaleanchor": "x"} if to_scale else {},
        ),
    )
    return Path(drawn, [u, v], plane if clickable else None)

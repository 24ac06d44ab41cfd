"""The Descent tab's four charts, drawn at a run's last step. Traces that move are named in `meta`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from webapp.analysis.fitting import Analysis
from webapp.analysis.prose import number
from webapp.analysis.solving import Solution
from webapp.charts.axes import RESIDUAL, only_predictor, predicted_axis, response_axis
from webapp.charts.cloud import points, sample
from webapp.charts.contours import contours, optimum_marker
from webapp.charts.cost import OVERLAY_COLORS, cost_chart, some_steps
from webapp.charts.figure import (
    Axis,
    Figure,
    Trace,
    compact,
    dots,
    figure,
    line,
    named,
    padded,
    rule,
)
from webapp.charts.film import Film, film

MOST_ROWS = 200
MOST_ROWS_WITH_MISSES = 60
MOST_FRAMES = 240
GRID_POINTS = 40
MOST_PARAMETERS = 100  # past this, a start no longer fits in a link


@dataclass(frozen=True)
class Stage:
    figures: list[Figure]
    film: Film
    parameters: list[str]
    pair: list[str]


def stage(analysis: Analysis, solved: Solution, others: Sequence[Solution]) -> Stage:
    design, run, along = analysis.design, solved.walk, only_predictor(analysis)
    some, frames = sample(len(design.rows), MOST_ROWS), some_steps(run, MOST_FRAMES)
    count, y, rows = len(some), design.problem.y[some], design.rows[some]
    inputs = {name: values[some] for name, values in design.inputs.items()}
    if along:
        inputs = design.varying(along.column, np.r_[inputs[along.column], along.grid(GRID_POINTS)])
    matrix = design.encoding.matrix(inputs)
    base = analysis.model.predict(matrix)
    columns = np.c_[np.ones((len(base), int(design.problem.intercept))), matrix.dense()]
    offsets = (run.original_path[frames] - np.nan_to_num(analysis.model.coefficients)) @ columns.T
    first, last = base + offsets[0], base + offsets[-1]
    # The frame holds the start too, unless that would squeeze the data flat.
    span = np.ptp(np.r_[y, base]) or 1
    seen = np.r_[y, base, np.clip(first, y.min() - 2 * span, y.max() + 2 * span)]
    up = response_axis(analysis)
    note = f"{solved.shortfall} {f'A sample of {count} rows.' if count < len(design.rows) else ''}"

    if along:
        across, (x, grid) = along.axis, np.split(along.place(inputs), [count])
        wire_x, wire_grid = across.wire(x), across.wire(grid)
        traces = [
            points(x, y, rows, across, up),
            line(wire_grid, compact(base[count:]), "--accent", 2, "dash", **named("optimum")),
            line(wire_grid, compact(last[count:]), "--run", 3, meta="line", **named(solved.label)),
        ]
        if count <= MOST_ROWS_WITH_MISSES:
            gaps = np.full(count, np.nan)
            upright = (
                across.wire(np.c_[x, x, gaps].ravel()),
                compact(np.c_[y, last[:count], gaps].ravel()),
            )
            traces.insert(0, line(*upright, "--run", 1, meta="misses", opacity=0.5))
        x_range = across.wire(padded(x, grid))
    else:
        across, x, wire_x, wire_grid = predicted_axis(analysis), base, None, None
        x_range = padded(seen)
        traces = [
            line(x_range, x_range, "--accent", 1.5, "dot"),
            _faint(points(base, y, rows, across, up, "--accent")) | named("optimum"),
            points(last, y, rows, across, up, "--run")
            | named(solved.label)
            | {"meta": "predicted"},
        ]
    walk = figure(
        "walk",
        "Fit",
        f"The fit at each step of {solved.label}, beside the optimum.",
        traces,
        note,
        xaxis=across.layout(range=x_range),
        yaxis=up.layout(range=padded(seen)),
    )
    best, ended = y - base[:count], y - last[:count]
    misses = figure(
        "misses",
        "Residuals",
        "The residuals at each step, beside those of the optimum.",
        [
            _faint(points(x, best, rows, across, RESIDUAL, "--accent")),
            points(x, ended, rows, across, RESIDUAL, "--run") | {"meta": "residuals"},
        ],
        f"{solved.shortfall} Rings: at the optimum.",
        xaxis=across.layout(range=across.wire(padded(x))),
        yaxis=RESIDUAL.layout(
            range=padded(best, 0, np.clip(y - first[:count], -3 * span, 3 * span), share=0.1)
        ),
        shapes=[rule("y", 0)],
    )
    names, pair = design.encoding.names, _pair(analysis)
    surface, path, plane = _surface(analysis, solved, others, pair, frames)
    return Stage(
        [walk, surface, misses, cost_chart(analysis, solved, others, marker=True)],
        film(
            analysis,
            run,
            frames,
            base,
            offsets,
            y=compact(y),
            x=wire_x,
            grid=wire_grid,
            path=path,
            plane=plane,
        ),
        names[:MOST_PARAMETERS],
        [names[index] for index in pair],
    )


def _faint(trace: Trace) -> Trace:
    return trace | {
        "meta": "at the optimum",
        "marker": trace["marker"] | {"symbol": "circle-open", "opacity": 0.6},
    }


def _pair(analysis: Analysis) -> list[int]:
    """The parameters to draw: those asked for, or else the first ones."""
    names, view = analysis.design.encoding.names[:MOST_PARAMETERS], analysis.spec.view
    usual = [1, 2] if len(names) > 2 and analysis.formula.intercept else [0, 1]
    asked = [
        names.index(name) if name in names else index
        for name, index in zip((view.across, view.up), usual, strict=True)
    ]
    return list(dict.fromkeys(index for index in [*asked, *usual] if index < len(names)))[:2]


def _surface(
    analysis: Analysis,
    solved: Solution,
    others: Sequence[Solution],
    pair: list[int],
    frames: np.ndarray,
) -> tuple[Figure, list[list[float]], dict[str, list[float]] | None]:
    """The path over the contours or, with one parameter, over the cost's parabola."""
    run, names, scaled = solved.walk, analysis.design.encoding.names, analysis.spec.run.scale
    view = run.contours(pair[0], pair[-1])
    optimum, curvature = view.optimum[: len(pair)], view.hessian
    axes = [Axis(names[index] + (", scaled" if scaled else "")) for index in pair]

    def places(one: Solution, kept: np.ndarray) -> np.ndarray:
        moves = one.walk.path[kept][:, pair]
        return moves if len(pair) == 2 else np.c_[moves, one.walk.cost[kept]]

    path = places(solved, frames)
    # A runaway is followed only until it is clearly leaving.
    framed = path[run.excess[frames] <= 4 * run.excess[0]]
    if len(pair) == 2:
        backdrop = contours(optimum, curvature, framed)
        reach = np.abs(framed - optimum).max() or 1.0
        bounds = np.r_[framed, [optimum + 0.3 * reach, optimum - 0.3 * reach]]
        square = {"scaleanchor": "x"}
    else:
        grid = optimum[0] + np.linspace(-1.2, 1.2, 61) * (
            np.abs(framed[:, 0] - optimum[0]).max() or 1
        )
        bounds = np.c_[grid, run.minimum + curvature[0, 0] * (grid - optimum[0]) ** 2 / 2]
        backdrop = [line(*map(compact, bounds.T), "--accent", 2)]
        optimum, square = np.r_[optimum, run.minimum], {}
        axes.append(Axis("cost"))
    u, v = (values.tolist() for values in path.T)
    traces = [
        *backdrop,
        optimum_marker(optimum),
        *(
            line(*(c.tolist() for c in places(o, some_steps(o.walk, MOST_FRAMES)).T), color, 1.8)
            for o, color in zip(others, OVERLAY_COLORS, strict=False)
        ),
        line(u, v, "--run", 1, meta="whole path", opacity=0.35),
        line(u, v, "--run", 1.8, meta="path")
        | {"mode": "lines+markers", "marker": {"size": 4.5, "color": "--run"}},
        dots(u[-1:], v[-1:], "--run", 11, meta="here", hoverinfo="skip"),
    ]
    plane = None
    if len(names) <= MOST_PARAMETERS:
        origin = view.origin if len(pair) == 2 else np.zeros(1)
        plane = {
            "origin": origin.tolist(),
            "across": view.axes[:, 0].tolist(),
            "up": (view.axes[:, 1] * (len(pair) - 1)).tolist(),
        }
    sliced = "A slice through the optimum. " if len(names) > 2 else ""
    note = f"{solved.shortfall} {sliced}{'Click to start there.' if plane else ''}"
    description = f"The path from ({number(u[0])}, {number(v[0])}) to ({number(u[-1])}, {number(v[-1])}); the optimum is at ({number(optimum[0])}, {number(optimum[1])})."
    drawn = figure(
        "contours",
        "Cost contours" if len(pair) == 2 else "Cost curve",
        description,
        traces,
        note,
        xaxis=axes[0].layout(
            range=padded(bounds[:, 0], share=0.1), fixedrange=True, showgrid=False
        ),
        yaxis=axes[1].layout(
            range=padded(bounds[:, 1], share=0.1), fixedrange=True, showgrid=False, **square
        ),
    )
    return drawn, [u, v], plane

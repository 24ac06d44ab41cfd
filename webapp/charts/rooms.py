"""What a live room projects: the class's rows, or its lines and where they sit on the cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from propcache import cached_property

from webapp.analysis.fitting import Analysis
from webapp.analysis.prediction import predict_rows
from webapp.analysis.prose import number
from webapp.analysis.spec import Line
from webapp.analysis.transforms import Vector
from webapp.charts.cloud import points
from webapp.charts.contours import contours, optimum_marker
from webapp.charts.curves import scatter
from webapp.charts.figure import (
    Axis,
    Figure,
    Trace,
    area,
    compact,
    dots,
    figure,
    line,
    named,
    padded,
)
from webapp.charts.film import Film, film
from webapp.charts.marks import band
from webapp.messages import counted
from webapp.regression import Descent

CLASS, CLOSEST = "--series-2", "--series-3"
MOST_LABELLED = 10
MOST_SQUARES = 40
WAITING = {
    "text": "Waiting for the first row…",
    "xref": "paper",
    "yref": "paper",
    "showarrow": False,
}


def collection(
    across: Axis, up: Axis, rows: Sequence[tuple[float, float]], earlier: int, fit: Analysis | None
) -> Figure:
    """`rows` begins with the `earlier` ones that the class is adding to."""
    x, y = np.reshape(rows, (-1, 2)).T
    places = np.arange(len(rows))
    traces = []
    if fit:
        [column] = fit.design.numeric
        grid = np.linspace(x.min(), x.max(), 60)
        curve = predict_rows(fit, fit.design.varying(column, grid))
        traces += band(compact(grid), curve.mean_low, curve.mean_high)
        traces.append(line(compact(grid), compact(curve.fit), "--accent", meta="fit"))
    old, new = slice(earlier), slice(earlier, None)
    sent = points(x[new], y[new], places[new], across, up, CLASS if earlier else "--point")
    if earlier:
        before = points(x[old], y[old], places[old], across, up)
        traces.append(before | named("the data") | {"meta": "earlier"})
        sent |= named("the class")
    frames: list[dict[str, Any]] = [
        {"range": padded(values, share=0.1)} if rows else {"range": [0, 1], "tickvals": []}
        for values in (x, y)
    ]
    return figure(
        "collected",
        "The class’s data",
        f"{up.title} against {across.title}, in {counted(len(rows), 'row')}.",
        [*traces, sent],
        "" if fit or not rows else f"The line appears once two rows differ in {across.title}.",
        xaxis=across.layout(**frames[0]),
        yaxis=up.layout(**frames[1]),
        annotations=[] if rows else [{**WAITING, "x": 0.5, "y": 0.5}],
    )


@dataclass(frozen=True)
class Canvas:
    """The points, in a frame that no wild guess can stretch."""

    analysis: Analysis

    @cached_property
    def across(self) -> Axis:
        [column] = self.analysis.design.numeric
        return Axis(f"{column} (days)" if self.analysis.table.columns[column].origin else column)

    @cached_property
    def ends(self) -> Vector:
        design = self.analysis.design
        return np.array(padded(design.ranges[design.numeric[0]], share=0.1))

    def heights(self, lines: Any) -> Vector:
        """(lines, 2): where each line meets the two edges."""
        intercepts, slopes = np.reshape(lines, (-1, 2)).T
        return np.asarray(intercepts[:, None] + slopes[:, None] * self.ends)

    def lines(self, lines: Any, color: str, width: float, **more: Any) -> Trace:
        y = [end for pair in self.heights(lines).tolist() for end in (*pair, None)]
        return line([*self.ends.tolist(), None] * (len(y) // 3), y, color, width, **more)

    def crowd(self, lines: Sequence[Line]) -> Trace:
        width, opacity = (1.3, 0.7) if len(lines) <= 12 else (0.8, 0.5 if len(lines) < 80 else 0.3)
        return self.lines(lines, CLASS, width, meta="guesses", opacity=opacity)

    def answer(self) -> Trace:
        best = self.analysis.model.coefficients
        return self.lines(best, "--accent", 2.5, meta="fit", **named("least squares"))

    def figure(
        self, name: str, title: str, description: str, lines: Sequence[Trace], note: str = ""
    ) -> Figure:
        drawn, across, up = scatter(self.analysis, self.across)
        y_range = padded(
            self.analysis.design.ranges[self.analysis.formula.response.column], share=0.2
        )
        # Only a chart that shows the answer has a legend, so its place gives nothing away.
        falls = any("name" in each for each in lines) and self.analysis.model.coefficients[1] < 0
        corner = {"x": 1, "xanchor": "right"} if falls else {"x": 0.01}
        return figure(
            name,
            title,
            description,
            [*drawn.traces, *lines],
            drawn.note or note,
            legend={"orientation": "v", "yanchor": "top", **corner},
            xaxis=across.layout(range=self.ends.tolist(), fixedrange=True),
            yaxis=up.layout(range=y_range, fixedrange=True),
        )


def lines_so_far(analysis: Analysis, lines: Sequence[Line]) -> Figure:
    canvas = Canvas(analysis)
    description = f"The points, and {counted(len(lines), 'line')} from the class."
    return canvas.figure("lines", "The class’s lines", description, [canvas.crowd(lines)])


def own_line(analysis: Analysis, guess: Line) -> Figure:
    """The browser moves the line, and draws the squares if they are few enough to tell apart."""
    canvas = Canvas(analysis)
    traces, note = [canvas.lines(guess, "--run", 3, meta="guess")], "Drag the two handles."
    if len(analysis.design.rows) <= MOST_SQUARES:
        traces.insert(0, area([], [], "--run-wash", meta="squares"))
        traces[0]["line"] = {"color": "--run", "width": 0.6}
        note = "Drag the two handles to shrink the squares."
    return canvas.figure("guess", "Guess the line", "The points, and your line.", traces, note)


def own_result(analysis: Analysis, guess: Line | None) -> Figure:
    canvas = Canvas(analysis)
    own = [canvas.lines(guess, "--run", 2.5, meta="guess", **named("your line"))] if guess else []
    return canvas.figure(
        "result", "The answer", "The points and the lines.", [*own, canvas.answer()]
    )


def outcome(
    analysis: Analysis, lines: Mapping[int, Line], walk: Descent, captions: object
) -> tuple[list[Figure], Film]:
    """`lines` go by their numbers, the closest first. Playback moves the traces of descent."""
    canvas, ranked = Canvas(analysis), list(lines.values())
    best, heights = (
        canvas.heights(analysis.model.coefficients)[0],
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
    movie = film(
        analysis,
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
    return [canvas.figure("race", "The class’s lines", description, traces), surface], movie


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

    optimum, path = places(canvas.analysis.model.coefficients)[0], places(walk.original_path)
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

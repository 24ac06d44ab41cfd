"""The lines that a class has guessed, on the board and on each desk."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from webapp.charts.axes import Along
from webapp.charts.figure import Axis, Figure, Trace, figure, line, named, padded
from webapp.charts.fit.curves import data_points
from webapp.charts.marks import squares
from webapp.formula.transforms import Vector
from webapp.messages import counted
from webapp.models.fit import Fit
from webapp.options import Line

CLASS = "--series-2"
MOST_SQUARES = 40


@dataclass(frozen=True)
class Canvas:
    """The points, in a frame that no wild guess can stretch."""

    fit: Fit

    @cached_property
    def along(self) -> Along:
        return Along(self.fit, self.fit.design.numeric[0])

    @cached_property
    def across(self) -> Axis:
        """A slope is per day, so dates are shown as days."""
        axis = self.along.axis
        return Axis(f"{axis.title} (days)") if axis.origin else axis

    @cached_property
    def ends(self) -> Vector:
        return np.array(padded(self.fit.design.extent(self.fit.formula.factors[0]), share=0.1))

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
        best = self.fit.optimum.coefficients
        return self.lines(best, "--accent", 2.5, meta="fit", **named("least squares"))

    def figure(
        self, name: str, title: str, description: str, lines: Sequence[Trace], note: str = ""
    ) -> Figure:
        drawn, across, up = data_points(self.fit, self.across)
        y_range = padded(self.fit.design.extent(self.fit.formula.response), share=0.2)
        note = drawn.note or note
        if weights := self.fit.model.weights or self.fit.model.sigma:
            note += f" Rows are weighted by {weights}."
        # Only a chart that shows the answer has a legend, so its place gives nothing away.
        falls = any("name" in each for each in lines) and self.fit.optimum.coefficients[1] < 0
        corner = {"x": 1, "xanchor": "right"} if falls else {"x": 0.01}
        return figure(
            name,
            title,
            description,
            [*drawn.traces, *lines],
            note,
            legend={"orientation": "v", "yanchor": "top", **corner},
            xaxis=across.layout(range=self.ends.tolist(), fixedrange=True),
            yaxis=up.layout(range=y_range, fixedrange=True),
        )


def lines_so_far(fit: Fit, lines: Sequence[Line]) -> Figure:
    canvas = Canvas(fit)
    description = f"The points, and {counted(len(lines), 'line')} from the class."
    return canvas.figure("lines", "The class’s lines", description, [canvas.crowd(lines)])


def own_line(fit: Fit, guess: Line) -> Figure:
    """The browser moves the line, and draws the squares if they are few enough to tell apart."""
    canvas = Canvas(fit)
    traces, note = [canvas.lines(guess, "--run", 3, meta="guess")], "Drag the two handles."
    if len(fit.sample.rows) <= MOST_SQUARES:
        traces.insert(0, squares())
        note = "Drag the two handles to shrink the squares."
    return canvas.figure("guess", "Guess the line", "The points, and your line.", traces, note)


def own_result(fit: Fit, guess: Line | None) -> Figure:
    canvas = Canvas(fit)
    own = [canvas.lines(guess, "--run", 2.5, meta="guess", **named("your line"))] if guess else []
    return canvas.figure(
        "result", "The answer", "The points and the lines.", [*own, canvas.answer()]
    )

"""Charts for the hands: points with no answer on them, a guessed line, and points to drag."""

from collections.abc import Sequence

import numpy as np

from webapp.charts.axes import Along
from webapp.charts.figure import Axis, Figure, compact, figure, line, named, padded
from webapp.charts.fit.chart import fit_chart
from webapp.charts.fit.curves import data_points
from webapp.charts.marks import squares
from webapp.formatting import number
from webapp.models.fit import Fit
from webapp.models.prediction import predict_rows
from webapp.models.solving import Solution
from webapp.options import Line
from webapp.query.spec import Look


def bare_chart(fit: Fit) -> Figure:
    drawn, across, up = data_points(fit, None)
    description = f"{up.title} against {across.title}, with no line yet."
    return figure(
        "data",
        "The data",
        description,
        drawn.traces,
        drawn.note,
        xaxis=across.layout(),
        yaxis=up.layout(),
    )


def guess_chart(fit: Fit, guess: Line, tried: Sequence[Line], revealed: bool) -> Figure:
    along = Along(fit, fit.design.numeric[0])
    drawn, across, up = data_points(fit, None)
    if across.origin:
        across = Axis(f"{across.title} (days)")
        drawn, _, _ = data_points(fit, across)
    frame = _frame(fit, along, 0.4 if len(fit.sample.rows) < 10 else 0.12)
    ends = np.array(frame["xaxis"]["range"])

    def across_the_chart(intercept: float, slope: float) -> tuple[list[float], list[float]]:
        return ends.tolist(), (intercept + slope * ends).tolist()

    traces = [squares()]
    traces += (line(*across_the_chart(*earlier), "--rule-strong", 1.2) for earlier in tried)
    traces += [
        *drawn.traces,
        line(*across_the_chart(*guess), "--run", 3, meta="guess", **named("your line")),
    ]
    if revealed:
        inputs = fit.design.varying(along.column, along.grid(2))
        fitted = compact(predict_rows(fit, inputs).fit)
        traces.append(
            line(
                compact(along.place(inputs)),
                fitted,
                "--accent",
                3,
                meta="fit",
                **named(fit.estimator.label),
            )
        )
    return figure(
        "guess",
        "Guess the line",
        f"Your line has intercept {number(guess[0])} and slope {number(guess[1])}.",
        traces,
        drawn.note or "Drag the two handles to make the squares as small as you can.",
        xaxis=across.layout(**frame["xaxis"]),
        yaxis=up.layout(**frame["yaxis"]),
    )


def drag_chart(fit: Fit, solved: Solution) -> Figure:
    """The frame stays that of the stored rows, or it would slide away under the hand."""
    still = fit.before_edits or fit
    return fit_chart(
        fit,
        solved,
        Look(show_band=False),  # it would flood the fixed frame
        layout={
            "legend": {"yanchor": "top"},
            **_frame(still, Along(still, still.design.numeric[0]), 0.3),
        },
    )


def _frame(fit: Fit, along: Along, room: float) -> dict[str, dict[str, object]]:
    x, y = along.extent, fit.design.extent(fit.formula.response)
    return {
        "xaxis": {"range": padded(x, share=room * 0.7), "fixedrange": True},
        "yaxis": {"range": padded(y, share=room + 0.1), "fixedrange": True},
    }

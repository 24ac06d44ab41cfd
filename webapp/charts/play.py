"""Charts for the hands: points with no answer on them, a guessed line, and points to drag."""

import numpy as np

from webapp.analysis.fitting import Analysis
from webapp.analysis.prediction import predict_rows
from webapp.analysis.prose import number
from webapp.analysis.spec import Line
from webapp.analysis.transforms import transformed
from webapp.charts.axes import Along
from webapp.charts.curves import scatter
from webapp.charts.figure import Axis, Figure, compact, figure, line, named, padded
from webapp.charts.fit import fit_chart
from webapp.charts.marks import squares


def bare_chart(analysis: Analysis) -> Figure:
    drawn, across, up = scatter(analysis)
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


def guess_chart(analysis: Analysis, guess: Line, revealed: bool) -> Figure:
    along, view = Along(analysis, analysis.design.numeric[0]), analysis.spec.view
    drawn, across, up = scatter(analysis)
    if across.origin:
        across = Axis(f"{across.title} (days)")
        drawn, _, _ = scatter(analysis, across)
    frame = _frame(analysis, along, 0.4 if len(analysis.design.rows) < 10 else 0.12)
    ends = np.array(frame["xaxis"]["range"])

    def across_the_chart(intercept: float, slope: float) -> tuple[list[float], list[float]]:
        return ends.tolist(), (intercept + slope * ends).tolist()

    traces = [squares()]
    traces += (line(*across_the_chart(*earlier), "--rule-strong", 1.2) for earlier in view.tried)
    traces += [
        *drawn.traces,
        line(*across_the_chart(*guess), "--run", 3, meta="guess", **named("your line")),
    ]
    if revealed:
        inputs = analysis.design.varying(along.column, along.grid(2))
        fitted = compact(predict_rows(analysis, inputs).fit)
        traces.append(
            line(
                compact(along.place(inputs)),
                fitted,
                "--accent",
                3,
                meta="fit",
                **named(analysis.kind.label),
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


def drag_chart(analysis: Analysis) -> Figure:
    """The frame stays that of the stored rows, or it would slide away under the hand."""
    still = analysis.before_edits or analysis
    return fit_chart(
        analysis,
        None,
        legend={"yanchor": "top"},
        **_frame(still, Along(still, still.design.numeric[0]), 0.3),
    )


def _frame(analysis: Analysis, along: Along, room: float) -> dict[str, dict[str, object]]:
    response, ranges = analysis.formula.response, analysis.design.ranges
    x = transformed(along.function, np.array(ranges[along.column]))
    y = transformed(response.function, np.array(ranges[response.column]))
    return {
        "xaxis": {"range": padded(x, share=room * 0.7), "fixedrange": True},
        "yaxis": {"range": padded(y, share=room + 0.1), "fixedrange": True},
    }

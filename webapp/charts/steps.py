"""The picture behind R²: the misses of a flat guess beside those of the fit."""

import numpy as np

from webapp.analysis.fitting import Analysis
from webapp.analysis.prose import number
from webapp.analysis.transforms import Vector
from webapp.charts.axes import only_predictor, predicted_axis, response_axis
from webapp.charts.cloud import points, sample, uprights
from webapp.charts.figure import Figure, compact, figure, line, padded
from webapp.regression import LinearModel

MOST_ROWS = 150


def baseline_charts(analysis: Analysis, model: LinearModel, tss: float, rss: float) -> list[Figure]:
    design, along, up = analysis.design, only_predictor(analysis), response_axis(analysis)
    some = sample(len(design.rows), MOST_ROWS)
    part = design.problem.take(some)
    fitted = model.predict(part.X)
    x, across = (along.values[some], along.axis) if along else (fitted, predicted_axis(analysis))
    flat = np.full(len(x), analysis.least_squares.summary.means[-1])
    order = np.argsort(x)
    sampled = f" A sample of {len(x)} rows." if len(x) < len(design.rows) else ""

    def chart(name: str, title: str, note: str, guess: Vector, color: str) -> Figure:
        traces = [
            uprights(x, part.y, guess, across, 1.5),
            line(across.wire(x[order]), compact(guess[order]), color, meta="fit"),
            points(x, part.y, design.rows[some], across, up),
        ]
        description = "Upright lines join each point to the guess for it."
        return figure(
            name,
            title,
            description,
            traces,
            note + sampled,
            xaxis=across.layout(),
            yaxis=up.layout(range=padded(part.y, fitted, flat)),
        )

    return [
        chart(
            "baseline",
            "Only the mean" if design.problem.intercept else "Only zero",
            f"TSS = {number(tss, 5)}.",
            flat,
            "--muted",
        ),
        chart("fitted", "The fit", f"RSS = {number(rss, 5)}.", fitted, "--accent"),
    ]

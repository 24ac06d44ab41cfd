"""The picture behind R²: the misses of a flat guess beside those of the fit."""

import numpy as np

from webapp.charts.axes import only_predictor, predicted_axis, response_axis
from webapp.charts.figure import Figure, compact, figure, line, padded
from webapp.charts.scatter import points, sample, uprights
from webapp.formatting import number
from webapp.formula.transforms import Vector
from webapp.models.fit import Fit
from webapp.models.solving import without_dust_squared
from webapp.regression import LinearModel

MOST_ROWS = 150


def baseline_charts(fit: Fit, model: LinearModel) -> list[Figure]:
    design, along, up = fit.design, only_predictor(fit), response_axis(fit)
    some = sample(len(design.sample.rows), MOST_ROWS)
    part = design.problem.take(some)
    fitted = model.predict(part.X)
    x, across = (along.values[some], along.axis) if along else (fitted, predicted_axis(fit))
    flat = np.full(len(x), fit.least_squares.summary.means[-1])
    rss = without_dust_squared(fit, model.rss)
    order = np.argsort(x)
    sampled = f" A sample of {len(x)} rows." if len(x) < len(design.sample.rows) else ""

    def chart(name: str, title: str, note: str, guess: Vector, color: str) -> Figure:
        traces = [
            uprights(x, part.y, guess, across, 1.5),
            line(across.wire(x[order]), compact(guess[order]), color, meta="fit"),
            points(x, part.y, design.sample.rows[some], across, up),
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
            f"TSS = {number(model.tss, 5)}.",
            flat,
            "--muted",
        ),
        chart("fitted", "The fit", f"RSS = {number(rss, 5)}.", fitted, "--accent"),
    ]

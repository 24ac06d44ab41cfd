"""The residuals, against the only predictor or else against the predictions."""

from webapp.analysis.fitting import Analysis
from webapp.analysis.prose import number
from webapp.charts.axes import RESIDUAL, only_predictor, predicted_axis
from webapp.charts.cloud import cloud, points, sample
from webapp.charts.figure import (
    Figure,
    figure,
    named,
    rule,
)
from webapp.charts.rivals import MOST_OVERLAID, noted, short_model, short_name


def residual_chart(analysis: Analysis) -> Figure:
    along, model, rows = only_predictor(analysis), analysis.model, analysis.design.rows
    x, across = (along.values, along.axis) if along else (model.fitted, predicted_axis(analysis))
    drawn = analysis.remember(
        "residuals", lambda: cloud(x, model.residuals, rows, across, RESIDUAL)
    )
    traces = drawn.traces
    if short := short_model(analysis):
        some = sample(len(rows), MOST_OVERLAID)
        part = model.problem.take(some)
        misses = points(
            x[some], part.y - short.predict(part.X), rows[some], across, RESIDUAL, "--run"
        )
        traces = [*traces[:-1], traces[-1] | named("optimum"), misses | short_name(analysis)]
    rmse = number(analysis.mean_square**0.5)
    return figure(
        "residuals",
        "Residuals",
        f"Observed minus predicted, against {across.title}. Their root mean square is {rmse}.",
        traces,
        noted(analysis, drawn.note),
        xaxis=across.layout(),
        yaxis=RESIDUAL.layout(),
        shapes=[rule("y", 0, color="--accent")],
    )

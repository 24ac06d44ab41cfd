"""The residuals, against the only predictor or else against the predictions."""

from webapp.charts.axes import RESIDUAL, only_predictor, predicted_axis
from webapp.charts.figure import Axis, Figure, figure, named, rule
from webapp.charts.fit.overlays import MOST_OVERLAID, noted, short_model, short_name
from webapp.charts.scatter import Scatter, points, sample, scatter
from webapp.formatting import number
from webapp.formula.transforms import Vector
from webapp.models.fit import Fit, memoised
from webapp.models.solving import Solution


def _across(fit: Fit) -> tuple[Vector, Axis]:
    along = only_predictor(fit)
    return (along.values, along.axis) if along else (fit.optimum.fitted, predicted_axis(fit))


@memoised
def _residual_points(fit: Fit) -> Scatter:
    x, across = _across(fit)
    return scatter(x, fit.optimum.residuals, fit.sample.rows, across, RESIDUAL)


def residual_chart(fit: Fit, solved: Solution) -> Figure:
    (x, across), rows, drawn = _across(fit), fit.sample.rows, _residual_points(fit)
    traces = drawn.traces
    if short := short_model(fit, solved):
        some = sample(len(rows), MOST_OVERLAID)
        part = fit.design.problem.take(some)
        misses = points(
            x[some], part.y - short.predict(part.X), rows[some], across, RESIDUAL, "--run"
        )
        traces = [*traces[:-1], traces[-1] | named("optimum"), misses | short_name(solved)]
    rmse, response = number(fit.mean_square**0.5), fit.formula.response
    return figure(
        "residuals",
        "Residuals",
        f"Observed minus predicted, against {across.title}. Their root mean square is {rmse}.",
        traces,
        noted(solved, drawn.note),
        xaxis=across.layout(),
        yaxis=(Axis(f"residual, in {response.shown}") if response.function else RESIDUAL).layout(),
        shapes=[rule("y", 0, color="--accent")],
    )

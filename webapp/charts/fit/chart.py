"""The fit's chart, which suits the model: curves, group means, or observed against predicted."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from webapp.charts.axes import Up, predicted_axis, response_axis
from webapp.charts.figure import (
    Axis,
    Figure,
    compact,
    dots,
    figure,
    line,
    literal,
    named,
    padded,
)
from webapp.charts.fit.curves import Curves
from webapp.charts.fit.overlays import (
    MOST_OVERLAID,
    hollow,
    left_out_rows,
    noted,
    overlays,
    own_name,
    short_model,
    short_name,
    test_rows,
    tested,
)
from webapp.charts.marks import Drawing, jittered, level_axis, means, prediction_mark
from webapp.charts.scatter import Scatter, points, sample, scatter
from webapp.explain.point import Point
from webapp.explain.unknowns import Found
from webapp.formatting import share
from webapp.models.encoding import Category
from webapp.models.fit import Fit, memoised
from webapp.models.prediction import predict_rows
from webapp.models.solving import Solution
from webapp.query.spec import Look

MOST_LEVELS = 24


def fit_chart(
    fit: Fit,
    solved: Solution,
    look: Look,
    point: Point | None = None,
    found: Found | None = None,
    layout: Mapping[str, dict[str, Any]] | None = None,
) -> Figure:
    design = fit.design
    category = design.encoding.category_of(design.groups[0]) if len(design.groups) == 1 else None
    levels = len(category.labels) if category else np.inf
    if design.has_curves:
        traces, note, axes = Curves(fit, look).drawn(solved, point, found)
    elif category and not design.numeric and levels <= MOST_LEVELS:
        traces, note, axes = _means(fit, solved, category, point)
    else:
        traces, note, axes = _observed_against_predicted(fit, solved, point)
    for name, more in (layout or {}).items():
        axes[name] = axes.get(name, {}) | more
    description = (
        f"{fit.formula.response.shown} in {len(design.sample.rows):,} rows, with the fitted model; "
        f"R² is {share(fit.statistics.r2)}."
    )
    return figure("fit", "Fit", description, traces, noted(solved, note), **axes)


def _means(fit: Fit, solved: Solution, category: Category, point: Point | None) -> Drawing:
    design, name = fit.design, fit.design.groups[0]
    across, up = Axis(name), response_axis(fit)
    drawn = _jittered_points(fit)
    inputs = design.varying(name, category.values)
    traces = [*drawn.traces, means(predict_rows(fit, inputs))]
    if short := short_model(fit, solved):
        reached = compact(short.predict(design.encoding.matrix(inputs)))
        traces[-1] |= named("optimum")
        traces.append(dots(traces[-1]["x"], reached, "--run", 11, "diamond", **short_name(solved)))
    if left_out := left_out_rows(fit):
        traces.append(hollow(Up(fit), jittered(category.codes(left_out[name])), left_out, across))
    if test := test_rows(fit):
        traces.append(tested(Up(fit), jittered(category.codes(test[name])), test, across))
    if point:
        traces.append(
            prediction_mark(
                [int(category.codes(np.array([point.inputs[name]]))[0])], point.modelled
            )
        )
    note = f"{drawn.note} Diamonds: each group’s fitted value."
    return traces, note, {"xaxis": level_axis(across, category), "yaxis": up.layout()}


@memoised
def _jittered_points(fit: Fit) -> Scatter:
    """They are spread sideways only to be seen, so their hover text has no x."""
    name, up = fit.design.groups[0], response_axis(fit)
    category = fit.design.encoding.category_of(name)
    assert category
    x = jittered(category.codes(fit.sample.inputs[name]))
    drawn = scatter(x, fit.design.problem.y, fit.sample.rows, Axis(name), up)
    hover = f"<b>Row %{{customdata}}</b><br>{literal(up.title)}: %{{y}}<extra></extra>"
    return Scatter([*drawn.traces[:-1], drawn.traces[-1] | {"hovertemplate": hover}], drawn.note)


@memoised
def _predicted_points(fit: Fit) -> tuple[Scatter, list[float]]:
    y, fitted = fit.design.problem.y, fit.optimum.fitted
    low, high = padded(y, share=0.15)  # a wild prediction should not stretch both axes
    ends = np.clip([fitted.min(), fitted.max()], low, high).tolist()
    return scatter(fitted, y, fit.sample.rows, predicted_axis(fit), response_axis(fit)), ends


def _observed_against_predicted(fit: Fit, solved: Solution, point: Point | None) -> Drawing:
    design, model = fit.design, fit.optimum
    across, up = predicted_axis(fit), response_axis(fit)
    drawn, ends = _predicted_points(fit)
    traces = list(drawn.traces)
    for other, overlaid, color, legend in overlays(fit, solved):
        if other is fit:
            some = sample(len(design.sample.rows), MOST_OVERLAID)
            part = design.problem.take(some)
            traces[len(drawn.traces) - 1] = drawn.traces[-1] | named(own_name(fit, solved))
            overlay = points(
                overlaid.predict(part.X), part.y, design.sample.rows[some], across, up, color
            )
            overlay["marker"]["symbol"] = "x-thin-open"
            traces.append(overlay | legend)
    if left_out := left_out_rows(fit):
        traces.append(
            hollow(Up(fit), model.predict(design.encoding.matrix(left_out)), left_out, across)
        )
    if test := test_rows(fit):
        traces.append(tested(Up(fit), model.predict(design.encoding.matrix(test)), test, across))
    if point:
        ends = [min(ends[0], point.modelled["fit"]), max(ends[1], point.modelled["fit"])]
        traces.append(prediction_mark([point.modelled["fit"]], point.modelled))
    traces.append(line(ends, ends, "--accent", meta="fit"))
    note = f"Observed against predicted: on the line, they agree. {drawn.note}"
    return traces, note, {"xaxis": across.layout(), "yaxis": up.layout()}

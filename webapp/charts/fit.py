"""The fit's chart, which suits the model: curves, group means, or observed against predicted."""

from typing import Any

import numpy as np

from webapp.analysis.encoding import Category
from webapp.analysis.fitting import Analysis
from webapp.analysis.prediction import Point, predict_rows
from webapp.analysis.prose import share
from webapp.charts.axes import Along, predicted_axis, response_axis
from webapp.charts.cloud import Cloud, cloud, points, sample
from webapp.charts.curves import curves
from webapp.charts.figure import (
    SERIES,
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
from webapp.charts.marks import Drawing, jittered, level_axis, means, prediction_mark
from webapp.charts.rivals import (
    MOST_OVERLAID,
    hollow,
    left_out_rows,
    noted,
    own_name,
    rivals,
    short_model,
    short_name,
)

MOST_LEVELS = 24


def fit_chart(analysis: Analysis, point: Point | None = None, **layout: Any) -> Figure:
    design = analysis.design
    category = design.encoding.category_of(design.groups[0]) if len(design.groups) == 1 else None
    levels = len(category.labels) if category else np.inf
    if len(design.numeric) == 1 and (not design.groups or levels <= len(SERIES)):
        traces, note, axes = curves(analysis, Along(analysis, design.numeric[0]), category, point)
    elif category and not design.numeric and levels <= MOST_LEVELS:
        traces, note, axes = _means(analysis, category, point)
    else:
        traces, note, axes = _observed_against_predicted(analysis, point)
    for name, more in layout.items():
        axes[name] = axes.get(name, {}) | more
    description = (
        f"{analysis.formula.response.label} in {len(design.rows):,} rows, with the fitted model; "
        f"R² is {share(analysis.statistics.r2)}."
    )
    return figure("fit", "Fit", description, traces, noted(analysis, note), **axes)


def _means(analysis: Analysis, category: Category, point: Point | None) -> Drawing:
    design, name = analysis.design, analysis.design.groups[0]
    across, up = Axis(name), response_axis(analysis)

    def spread_out() -> Cloud:
        x = jittered(category.codes(design.inputs[name]))
        return _without_x(cloud(x, design.problem.y, design.rows, across, up), up)

    drawn = analysis.remember("jittered", spread_out)
    inputs = design.varying(name, category.values)
    traces = [*drawn.traces, means(predict_rows(analysis, inputs))]
    if short := short_model(analysis):
        reached = compact(short.predict(design.encoding.matrix(inputs)))
        traces[-1] |= named("optimum")
        traces.append(
            dots(traces[-1]["x"], reached, "--run", 11, "diamond", **short_name(analysis))
        )
    if left_out := left_out_rows(analysis):
        traces.append(hollow(analysis, jittered(category.codes(left_out[name])), left_out, across))
    if point:
        traces.append(
            prediction_mark([int(category.codes(np.array([point.inputs[name]]))[0])], point)
        )
    note = f"{drawn.note} Diamonds: each group’s fitted value."
    return traces, note, {"xaxis": level_axis(across, category), "yaxis": up.layout()}


def _without_x(drawn: Cloud, up: Axis) -> Cloud:
    """For points that are spread sideways only to be seen: their x means nothing."""
    hover = f"<b>Row %{{customdata}}</b><br>{literal(up.title)}: %{{y}}<extra></extra>"
    return Cloud([*drawn.traces[:-1], drawn.traces[-1] | {"hovertemplate": hover}], drawn.note)


def _observed_against_predicted(analysis: Analysis, point: Point | None) -> Drawing:
    design, model = analysis.design, analysis.model
    across, up = predicted_axis(analysis), response_axis(analysis)

    def observed() -> tuple[Cloud, list[float]]:
        y = design.problem.y
        low, high = padded(y, share=0.15)  # a wild prediction should not stretch both axes
        ends = np.clip([model.fitted.min(), model.fitted.max()], low, high).tolist()
        return cloud(model.fitted, y, design.rows, across, up), ends

    drawn, ends = analysis.remember("observed", observed)
    traces = list(drawn.traces)
    for other, rival, color, legend in rivals(analysis):
        if other is analysis:
            some = sample(len(design.rows), MOST_OVERLAID)
            part = design.problem.take(some)
            traces[len(drawn.traces) - 1] = drawn.traces[-1] | named(own_name(analysis))
            overlay = points(rival.predict(part.X), part.y, design.rows[some], across, up, color)
            overlay["marker"]["symbol"] = "x-thin-open"
            traces.append(overlay | legend)
    if left_out := left_out_rows(analysis):
        traces.append(
            hollow(analysis, model.predict(design.encoding.matrix(left_out)), left_out, across)
        )
    if point:
        ends = [min(ends[0], point.modelled["fit"]), max(ends[1], point.modelled["fit"])]
        traces.append(prediction_mark([point.modelled["fit"]], point))
    traces.append(line(ends, ends, "--accent", meta="fit"))
    note = f"Observed against predicted: on the line, they agree. {drawn.note}"
    return traces, note, {"xaxis": across.layout(), "yaxis": up.layout()}

"""The fit along one numeric predictor: a curve with its band, or one for each group."""

from collections.abc import Mapping

import numpy as np

from webapp.charts.axes import Along, response_axis
from webapp.charts.figure import SERIES, Axis, Trace, compact, line, named
from webapp.charts.fit.overlays import hollow, left_out_rows, overlays, own_name, test_rows, tested
from webapp.charts.marks import Drawing, band, prediction_mark
from webapp.charts.scatter import MOST_POINTS, Scatter, points, scatter
from webapp.explain.point import Point
from webapp.explain.standard_errors import errors_name
from webapp.formatting import number
from webapp.models.encoding import Category
from webapp.models.fit import Fit, memoised
from webapp.models.prediction import predict_rows
from webapp.models.solving import Solution

CURVE_POINTS = 120


@memoised
def data_points(fit: Fit, axis: Axis | None, /) -> tuple[Scatter, Axis, Axis]:
    """The response against the first numeric predictor, with no model."""
    rows, up = fit.sample.rows, response_axis(fit)
    if fit.design.numeric:
        along = Along(fit, fit.design.numeric[0])
        x, across = along.values, axis or along.axis
    else:
        x, across = rows.astype(float) + 1, Axis("row")
    return scatter(x, fit.design.problem.y, rows, across, up), across, up


def curves(
    fit: Fit, solved: Solution, category: Category | None, point: Point | None, with_band: bool
) -> Drawing:
    design, along = fit.design, Along(fit, fit.design.numeric[0])
    drawn, across, up = data_points(fit, None)
    traces, note = list(drawn.traces), drawn.note
    further = [point.inputs[along.column]] if point else []
    groups: list[tuple[Mapping[str, float], str, Trace]] = [({}, "--accent", {})]
    if category:
        name = design.groups[0]
        groups = [
            ({name: value}, color, named(label))
            for value, color, label in zip(category.values, SERIES, category.labels, strict=False)
        ]
        if len(design.sample.rows) <= MOST_POINTS:
            traces = [
                points(
                    along.values[mine],
                    design.problem.y[mine],
                    design.sample.rows[mine],
                    across,
                    up,
                    color,
                    len(mine),
                )
                for held, color, _ in groups
                for mine in [design.sample.inputs[name] == held[name]]
            ]
    others = list(overlays(fit, solved))
    for place, (held, color, legend) in enumerate(groups):
        inputs = design.varying(along.column, along.grid(CURVE_POINTS, *further), held)
        if held and not point:
            within = along.grid(CURVE_POINTS).clip(*_ends(fit, held[name]))
            inputs = design.varying(along.column, within, held)
        x, curve = across.wire(along.place(inputs)), predict_rows(fit, inputs)
        wash = {"opacity": 0.16} if held else {}
        if with_band:
            traces += band(
                x, curve.mean_low, curve.mean_high, color if held else "--band", meta="band", **wash
            )
        if point and not held:
            traces += band(x, curve.low, curve.high, "--band-faint", meta="outer band")
        own = legend or (named(own_name(fit, solved)) if others else {})
        traces.append(line(x, compact(curve.fit), color, meta="fit", **own))
        for other, model, style, legend_entry in others:
            if other.design.encoding.accepts(inputs).all():
                y = compact(model.predict(other.design.encoding.matrix(inputs)))
                traces.append(
                    line(x, y, style, 2, "dash", **legend_entry | {"showlegend": not place})
                )
    if any(trace.get("meta") == "band" for trace in traces):
        robust = f", on {errors_name(fit)} errors" if fit.covariance else ""
        outer = " Outer band: for one new row." if point and not category else ""
        note += f" Band: {number(100 * fit.model.level)}% interval for the mean{robust}.{outer}"
    if left_out := left_out_rows(fit):
        traces.append(hollow(fit, along.place(left_out), left_out, across))
    if test := test_rows(fit):
        traces.append(tested(fit, along.place(test), test, across))
    if point:
        traces.append(
            prediction_mark(across.wire(along.place({along.column: np.array(further)})), point)
        )
    return traces, note, {"xaxis": across.layout(), "yaxis": up.layout()}


@memoised
def _ends(fit: Fit, level: float) -> tuple[float, float]:
    """A group's line stops where the group's rows do."""
    x, group = (fit.sample.inputs[names[0]] for names in (fit.design.numeric, fit.design.groups))
    mine = x[group == level]
    return mine.min(), mine.max()

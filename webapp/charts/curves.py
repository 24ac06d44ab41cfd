"""The fit along one numeric predictor: a curve with its band, or one for each group."""

from collections.abc import Mapping

import numpy as np

from webapp.analysis.encoding import Category, Inputs
from webapp.analysis.fitting import Analysis
from webapp.analysis.prediction import Point, predict_rows
from webapp.analysis.prose import number
from webapp.charts.axes import Along, response_axis
from webapp.charts.cloud import MOST_POINTS, Cloud, cloud, points
from webapp.charts.figure import (
    SERIES,
    Axis,
    Trace,
    compact,
    line,
    named,
)
from webapp.charts.marks import Drawing, band, prediction_mark
from webapp.charts.rivals import hollow, left_out_rows, own_name, rivals

CURVE_POINTS = 120


def scatter(analysis: Analysis, axis: Axis | None = None) -> tuple[Cloud, Axis, Axis]:
    """The response against the first numeric predictor, with no model."""
    design, up = analysis.design, response_axis(analysis)
    if design.numeric:
        along = Along(analysis, design.numeric[0])
        x, across = along.values, axis or along.axis
    else:
        x, across = design.rows.astype(float) + 1, Axis("row")
    return (
        analysis.remember(
            ("scatter", across), lambda: cloud(x, design.problem.y, design.rows, across, up)
        ),
        across,
        up,
    )


def curves(
    analysis: Analysis, along: Along, category: Category | None, point: Point | None
) -> Drawing:
    design = analysis.design
    drawn, across, up = scatter(analysis)
    traces, note = list(drawn.traces), drawn.note
    further = [point.inputs[along.column]] if point else []
    groups: list[tuple[Mapping[str, float], str, Trace]] = [({}, "--accent", {})]
    if category:
        name = design.groups[0]
        groups = [
            ({name: value}, color, named(label))
            for value, color, label in zip(category.values, SERIES, category.labels, strict=False)
        ]
        if len(design.rows) <= MOST_POINTS:
            traces = [
                points(
                    along.values[mine],
                    design.problem.y[mine],
                    design.rows[mine],
                    across,
                    up,
                    color,
                    len(mine),
                )
                for held, color, _ in groups
                for mine in [design.inputs[name] == held[name]]
            ]
    others = list(rivals(analysis))
    for place, (held, color, legend) in enumerate(groups):
        inputs = design.varying(along.column, along.grid(CURVE_POINTS, *further), held)
        if held and not point:
            inputs = _over_its_group(analysis, along, held)
        x, curve = across.wire(along.place(inputs)), predict_rows(analysis, inputs)
        wash = {"opacity": 0.16} if held else {}
        if analysis.spec.view.view != "drag":  # where it would flood the fixed frame
            traces += band(
                x, curve.mean_low, curve.mean_high, color if held else "--band", meta="band", **wash
            )
        if point and not held:
            traces += band(x, curve.low, curve.high, "--band-faint", meta="outer band")
        own = legend or (named(own_name(analysis)) if others else {})
        traces.append(line(x, compact(curve.fit), color, meta="fit", **own))
        for other, model, style, name_of_rival in others:
            if other.design.encoding.accepts(inputs).all():
                y = compact(model.predict(other.design.encoding.matrix(inputs)))
                traces.append(
                    line(x, y, style, 2, "dash", **name_of_rival | {"showlegend": not place})
                )
    if any(trace.get("meta") == "band" for trace in traces):
        classic = "classic " if analysis.spec.model.se != "classic" else ""
        outer = " Outer band: for one new row." if point and not category else ""
        note += (
            f" Band: {classic}{number(100 * analysis.spec.model.level)}% "
            f"interval for the mean.{outer}"
        )
    if left_out := left_out_rows(analysis):
        traces.append(hollow(analysis, along.place(left_out), left_out, across))
    if point:
        traces.append(
            prediction_mark(across.wire(along.place({along.column: np.array(further)})), point)
        )
    return traces, note, {"xaxis": across.layout(), "yaxis": up.layout()}


def _over_its_group(analysis: Analysis, along: Along, held: Mapping[str, float]) -> Inputs:
    """A group's line stops where the group's rows do."""
    ((name, level),) = held.items()
    design = analysis.design

    def ends() -> tuple[float, float]:
        mine = design.inputs[along.column][design.inputs[name] == level]
        return mine.min(), mine.max()

    return design.varying(
        along.column, along.grid(CURVE_POINTS).clip(*analysis.remember(("ends", level), ends)), held
    )

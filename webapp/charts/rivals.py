"""What is drawn beside the optimum: a run that fell short, another fit, rows left out."""

from collections.abc import Iterator

import numpy as np

from webapp.analysis.encoding import Inputs
from webapp.analysis.fitting import Analysis
from webapp.analysis.solving import solution
from webapp.analysis.transforms import Vector, transformed
from webapp.charts.axes import response_axis
from webapp.charts.cloud import points
from webapp.charts.figure import (
    Axis,
    Trace,
    named,
)
from webapp.regression import LinearModel

MOST_OVERLAID = 500


def rivals(analysis: Analysis) -> Iterator[tuple[Analysis, LinearModel, str, Trace]]:
    """The other fits that belong beside this one, each with its colour and its name."""
    if short := short_model(analysis):
        yield analysis, short, "--run", short_name(analysis)
    if analysis.kind_name == "huber":
        yield (
            analysis,
            analysis.least_squares,
            "--series-2",
            named("least squares") | {"meta": "rival"},
        )
    if before := analysis.before_edits:
        yield before, before.model, "--muted", named("before your changes") | {"meta": "before"}


def short_model(analysis: Analysis) -> LinearModel | None:
    solved = solution(analysis)
    return (
        LinearModel(analysis.design.problem, solved.estimates)
        if solved.drawable_shortfall
        else None
    )


def short_name(analysis: Analysis) -> Trace:
    return named(f"{solution(analysis).label} reached") | {"meta": "reached"}


def own_name(analysis: Analysis) -> str:
    return (
        "optimum" if short_model(analysis) else "Huber" if analysis.kind_name == "huber" else "now"
    )


def noted(analysis: Analysis, note: str) -> str:
    return f"{solution(analysis).shortfall} {note}".strip()


def left_out_rows(analysis: Analysis) -> Inputs:
    """The rows left out by hand, as far as they can be drawn; `""` holds their indexes."""
    design = analysis.design
    rows = design.excluded[:MOST_OVERLAID]
    if not len(rows):
        return {}
    inputs = {name: analysis.table.columns[name].values[rows] for name in design.inputs}
    drawable = design.encoding.accepts(inputs)
    inputs[""] = rows.astype(float)
    return {name: values[drawable] for name, values in inputs.items()} if drawable.any() else {}


def hollow(analysis: Analysis, x: Vector, left_out: Inputs, across: Axis) -> Trace:
    response = analysis.formula.response
    y = transformed(response.function, left_out[response.column])
    trace = points(x, y, left_out[""].astype(np.intp), across, response_axis(analysis))
    marker = {"color": "--run", "size": 10, "symbol": "circle-open", "line": {"width": 2}}
    return trace | named("left out") | {"marker": marker, "meta": "left out"}

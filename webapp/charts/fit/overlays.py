"""What is drawn beside the optimum: a run that fell short, another fit, rows left out."""

from collections.abc import Iterator

import numpy as np

from webapp.charts.axes import Up
from webapp.charts.figure import Axis, Trace, named
from webapp.charts.scatter import points, sample
from webapp.formula.transforms import Vector
from webapp.models.fit import Fit
from webapp.models.holdout import held_out
from webapp.models.sample import Inputs
from webapp.models.solving import Solution
from webapp.regression import LinearModel

MOST_OVERLAID = 500


def overlays(fit: Fit, solved: Solution) -> Iterator[tuple[Fit, LinearModel, str, Trace]]:
    """The other fits that belong beside this one, each with its colour and its name."""
    if short := short_model(fit, solved):
        yield fit, short, "--run", short_name(solved)
    if fit.reweighted:
        yield (fit, fit.least_squares, "--series-2", named("least squares") | {"meta": "rival"})
    if before := fit.before_edits:
        yield before, before.optimum, "--muted", named("before your changes") | {"meta": "before"}


def short_model(fit: Fit, solved: Solution) -> LinearModel | None:
    return LinearModel(fit.design.problem, solved.estimates) if solved.drawable_shortfall else None


def short_name(solved: Solution) -> Trace:
    return named(f"{solved.label} reached") | {"meta": "reached"}


def own_name(fit: Fit, solved: Solution) -> str:
    return (
        "optimum" if short_model(fit, solved) else fit.estimator.choice if fit.reweighted else "now"
    )


def noted(solved: Solution, note: str) -> str:
    """A run that cannot be drawn has no legend to tell it from the optimum."""
    return note if solved.drawable else f"At the optimum. {note}".strip()


def left_out_rows(fit: Fit) -> Inputs:
    """The rows left out by hand, as far as they can be drawn; `""` holds their indexes."""
    design = fit.design
    rows = design.sample.excluded[:MOST_OVERLAID]
    if not len(rows):
        return {}
    inputs = {name: fit.table.columns[name].values[rows] for name in design.sample.inputs}
    drawable = design.encoding.accepts(inputs)
    inputs[""] = rows.astype(float)
    return {name: values[drawable] for name, values in inputs.items()} if drawable.any() else {}


def hollow(up: Up, x: Vector, left_out: Inputs, across: Axis) -> Trace:
    trace = points(x, up.place(left_out), left_out[""].astype(np.intp), across, up.axis)
    marker = {"color": "--run", "size": 10, "symbol": "circle-open", "line": {"width": 2}}
    return trace | named("left out") | {"marker": marker, "meta": "left out"}


def test_rows(fit: Fit) -> Inputs:
    """Some of the test set, in the form of `left_out_rows`."""
    if not ((test := held_out(fit)) and len(test.rows)):
        return {}
    some = sample(len(test.rows), MOST_OVERLAID)
    return {name: v[some] for name, v in {**test.inputs, "": test.rows.astype(float)}.items()}


def tested(up: Up, x: Vector, rows: Inputs, across: Axis) -> Trace:
    size, total = len(rows[""]), len(up.fit.sample.held_out)
    marker = {"color": "--series-3", "size": 10 if size < 50 else 7, "symbol": "diamond"}
    name = named(f"test set ({size} of {total:,})" if size < total else "test set")
    return hollow(up, x, rows, across) | name | {"marker": marker, "meta": "test"}

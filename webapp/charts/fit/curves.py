"""The fit along one numeric predictor: a curve with its band, or one for each group."""

from collections.abc import Iterator

import numpy as np

from webapp.charts.axes import Along, Up
from webapp.charts.figure import SERIES, Axis, Trace, compact, line, named, significant
from webapp.charts.fit.labels import dressed, unknown_marks
from webapp.charts.fit.overlays import (
    MOST_OVERLAID,
    hollow,
    left_out_rows,
    overlays,
    own_name,
    test_rows,
    tested,
)
from webapp.charts.marks import Drawing, band, prediction_mark
from webapp.charts.scatter import MOST_POINTS, Scatter, points, sample, scatter, uprights
from webapp.explain.point import Point
from webapp.explain.standard_errors import errors_name
from webapp.explain.unknowns import Found
from webapp.formatting import number
from webapp.formula.transforms import Vector
from webapp.models.fit import Fit, memoised
from webapp.models.prediction import predict_rows
from webapp.models.solving import Solution
from webapp.query.spec import Look

CURVE_POINTS = 120


def data_points(fit: Fit, axis: Axis | None) -> tuple[Scatter, Axis, Axis]:
    """The response against the first numeric predictor, with no model."""
    along = Along(fit, fit.design.numeric[0]) if fit.design.numeric else None
    across = axis or along.axis if along else Axis("row")
    return _scatter(fit, False, across), across, Up(fit).axis


@memoised
def _scatter(fit: Fit, in_own_units: bool, across: Axis) -> Scatter:
    rows, numeric, up = fit.sample.rows, fit.design.numeric, Up(fit, in_own_units)
    x = Along(fit, numeric[0], in_own_units).values if numeric else rows.astype(float) + 1
    return scatter(x, up.place(fit.sample.inputs), rows, across, up.axis)


class Curves:
    def __init__(self, fit: Fit, look: Look) -> None:
        self.fit, self.look, design = fit, look, fit.design
        self.along = Along(fit, design.numeric[0], not look.straight)
        self.up, self.across = Up(fit, not look.straight), self.along.axis
        self.groups: list[tuple[dict[str, float], str, Trace]] = [({}, "--accent", {})]
        if design.groups and (category := design.encoding.category_of(name := design.groups[0])):
            levels = zip(category.values, SERIES, category.labels, strict=False)
            self.groups = [({name: value}, color, named(label)) for value, color, label in levels]

    def drawn(self, solved: Solution, point: Point | None, found: Found | None) -> Drawing:
        fit, along, up, across = self.fit, self.along, self.up, self.across
        further = [point.inputs[along.column]] if point else []
        reach = [*further, *(found.inverse.x[found.inverse.answers == 1] if found else ())]
        has_outer = (self.look.show_prediction or bool(point)) and not fit.design.groups
        drawn = _scatter(fit, not self.look.straight, across)
        traces = [*self._sticks(), *self._points(drawn), *self._curves(solved, reach, has_outer)]
        note, kinds = drawn.note, {trace.get("meta") for trace in traces}
        if "band" in kinds:
            errors = f", on {errors_name(fit)} errors" if fit.model.se != "classic" else ""
            centre = "median" if up.undone else "mean"
            note += f" Band: {number(fit.model.percent)}% interval for the {centre}{errors}."
        if "outer band" in kinds:
            note += " Outer band: for one new row."
        if left_out := left_out_rows(fit):
            traces.append(hollow(up, along.place(left_out), left_out, across))
        if test := test_rows(fit):
            traces.append(tested(up, along.place(test), test, across))
        if point:
            x = across.wire(along.place({along.column: np.array(further)}))
            traces.append(prediction_mark(x, point.values if up.undone else point.modelled))
        if found:
            traces += unknown_marks(along, up, found)
        layout, caveat = dressed(along, up, self.look)
        return traces, note + caveat, layout

    def _points(self, drawn: Scatter) -> list[Trace]:
        rows, inputs, sigma = self.fit.sample.rows, self.fit.sample.inputs, self.fit.model.sigma
        if len(rows) > MOST_POINTS:
            return drawn.traces
        x, y, traces = self.along.values, self.up.place(inputs), []
        for held, color, _ in self.groups:
            mine = np.ones(len(x), bool)
            trace = drawn.traces[0]
            for name, level in held.items():
                mine = inputs[name] == level
                trace = points(
                    x[mine], y[mine], rows[mine], self.across, self.up.axis, color, len(x)
                )
            if sigma:
                is_raw = not self.up.factor.function
                sizes = inputs[sigma] if is_raw else self.fit.design.problem.row_weights**-0.5
                bars = {"color": trace["marker"]["color"], "thickness": 1.2, "width": 3}
                trace = trace | {"error_y": {"array": significant(sizes[mine]), **bars}}
                trace["marker"] = trace["marker"] | {"size": min(6, trace["marker"]["size"])}
            traces.append(trace)
        return traces

    def _sticks(self) -> list[Trace]:
        if not self.look.show_sticks:
            return []
        some, y = (
            sample(len(self.fit.sample.rows), MOST_OVERLAID),
            self.up.place(self.fit.sample.inputs),
        )
        fitted = self.up.of_model(self.fit.optimum.fitted[some])
        return [
            uprights(self.along.values[some], y[some], fitted, self.across, 1.2)
            | {"meta": "sticks"}
        ]

    def _curves(self, solved: Solution, reach: list[float], has_outer: bool) -> Iterator[Trace]:
        fit, along, up = self.fit, self.along, self.up
        others, grid = list(overlays(fit, solved)), self._grid(reach)
        for place, (held, color, legend) in enumerate(self.groups):
            within = grid.clip(*_ends(fit, *held.values())) if held and not reach else grid
            inputs = fit.design.varying(along.column, within, held)
            x, curve = (
                self.across.wire(along.place(inputs)),
                up.of_prediction(predict_rows(fit, inputs)),
            )
            if self.look.show_band:
                wash: Trace = {"color": color, "opacity": 0.16} if held else {}
                yield from band(x, curve.mean_low, curve.mean_high, meta="band", **wash)
            if has_outer:
                yield from band(x, curve.low, curve.high, "--band-faint", meta="outer band")
            own = legend or (named(own_name(fit, solved)) if others else {})
            yield line(x, compact(curve.fit), color, meta="fit", **own)
            for other, model, style, entry in others:
                if other.design.encoding.accepts(inputs).all():
                    y = up.of_model(model.predict(other.design.encoding.matrix(inputs)))
                    yield line(x, compact(y), style, 2, "dash", **entry | {"showlegend": not place})

    def _grid(self, reach: list[float]) -> Vector:
        """Fine enough on both the model's axis and the chart's, and only where it is defined."""
        grid = self.along.grid(CURVE_POINTS, *reach)
        modelled = Along(self.fit, self.along.column)
        if modelled.function != self.along.function:
            grid = np.union1d(grid, modelled.grid(CURVE_POINTS, *reach))
        elif self.look.logx and grid.min() > 0:
            grid = np.union1d(grid, np.geomspace(grid.min(), grid.max(), CURVE_POINTS))
        return grid[
            self.fit.design.encoding.accepts(self.fit.design.varying(modelled.column, grid))
        ]


@memoised
def _ends(fit: Fit, level: float) -> tuple[float, float]:
    """A group's line stops where the group's rows do."""
    x, group = (fit.sample.inputs[names[0]] for names in (fit.design.numeric, fit.design.groups))
    mine = x[group == level]
    return mine.min(), mine.max()

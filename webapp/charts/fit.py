"""The fit and its residuals. The fit's chart suits the model: a curve, a line for each group,
group means, or observed against predicted."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from webapp.analysis.encoding import Category, Inputs
from webapp.analysis.fitting import Analysis
from webapp.analysis.prediction import Point, predict_rows
from webapp.analysis.prose import number, share
from webapp.analysis.solving import solution
from webapp.analysis.transforms import Vector, transformed
from webapp.charts.axes import RESIDUAL, Along, only_predictor, predicted_axis, response_axis
from webapp.charts.cloud import MOST_POINTS, Cloud, cloud, points, sample
from webapp.charts.figure import (
    SERIES,
    Axis,
    Figure,
    Trace,
    area,
    compact,
    dots,
    figure,
    line,
    literal,
    named,
    rule,
)
from webapp.regression import LinearModel, Prediction

CURVE_POINTS = 120
MOST_LEVELS = 24
MOST_OVERLAID = 500


def fit_chart(analysis: Analysis, point: Point | None = None, **layout: Any) -> Figure:
    design = analysis.design
    category = design.encoding.category_of(design.groups[0]) if len(design.groups) == 1 else None
    levels = len(category.labels) if category else np.inf
    if len(design.numeric) == 1 and (not design.groups or levels <= len(SERIES)):
        traces, note, axes = _curves(analysis, Along(analysis, design.numeric[0]), category, point)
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
    return figure("fit", "Fit", description, traces, _noted(analysis, note), **axes)


def residual_chart(analysis: Analysis) -> Figure:
    along, model, rows = only_predictor(analysis), analysis.model, analysis.design.rows
    x, across = (along.values, along.axis) if along else (model.fitted, predicted_axis(analysis))
    drawn = analysis.remember(
        "residuals", lambda: cloud(x, model.residuals, rows, across, RESIDUAL)
    )
    traces = drawn.traces
    if short := _short_model(analysis):
        some = sample(len(rows), MOST_OVERLAID)
        part = model.problem.take(some)
        misses = points(
            x[some], part.y - short.predict(part.X), rows[some], across, RESIDUAL, "--run"
        )
        traces = [*traces[:-1], traces[-1] | named("optimum"), misses | _short_name(analysis)]
    rmse = number(analysis.statistics.mse**0.5)
    return figure(
        "residuals",
        "Residuals",
        f"Observed minus predicted, against {across.title}. Their root mean square is {rmse}.",
        traces,
        _noted(analysis, drawn.note),
        xaxis=across.layout(),
        yaxis=RESIDUAL.layout(),
        shapes=[rule("y", 0, color="--accent")],
    )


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


def band(
    x: list[Any], low: Vector, high: Vector, color: str = "--band", **more: Any
) -> list[Trace]:
    if not np.isfinite(high - low).all():
        return []
    return [area(x + x[::-1], compact(np.r_[low, high[::-1]]), color, **more)]


Drawing = tuple[list[Trace], str, dict[str, Any]]


def _curves(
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
    rivals = list(_rivals(analysis))
    for place, (held, color, legend) in enumerate(groups):
        inputs = design.varying(along.column, along.grid(CURVE_POINTS, *further), held)
        if held and not point:
            inputs = _over_its_group(analysis, along, held)
        x, curve = across.wire(along.place(inputs)), predict_rows(analysis, inputs)
        wash = {"opacity": 0.16} if held else {}
        traces += band(
            x, curve.mean_low, curve.mean_high, color if held else "--band", meta="band", **wash
        )
        if point and not held:
            traces += band(x, curve.low, curve.high, "--band-faint", meta="outer band")
        own = legend or (named(_own_name(analysis)) if rivals else {})
        traces.append(line(x, compact(curve.fit), color, meta="fit", **own))
        for other, model, style, name_of_rival in rivals:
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
    if left_out := _left_out(analysis):
        traces.append(_hollow(analysis, along.place(left_out), left_out, across))
    if point:
        traces.append(
            _predicted(across.wire(along.place({along.column: np.array(further)})), point)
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


def _means(analysis: Analysis, category: Category, point: Point | None) -> Drawing:
    design, name = analysis.design, analysis.design.groups[0]
    across, up = Axis(name), response_axis(analysis)

    def jittered() -> Cloud:
        x = category.codes(design.inputs[name]) + np.random.default_rng(0).uniform(
            -0.2, 0.2, len(design.rows)
        )
        return without_x(cloud(x, design.problem.y, design.rows, across, up), up)

    drawn = analysis.remember("jittered", jittered)
    inputs = design.varying(name, category.values)
    traces = [*drawn.traces, means(predict_rows(analysis, inputs))]
    if short := _short_model(analysis):
        reached = compact(short.predict(design.encoding.matrix(inputs)))
        traces[-1] |= named("optimum")
        traces.append(
            dots(traces[-1]["x"], reached, "--run", 11, "diamond", **_short_name(analysis))
        )
    if point:
        traces.append(_predicted([int(category.codes(np.array([point.inputs[name]]))[0])], point))
    note = f"{drawn.note} Diamonds: each group’s fitted value."
    return traces, note, {"xaxis": level_axis(across, category), "yaxis": up.layout()}


def without_x(drawn: Cloud, up: Axis) -> Cloud:
    """For points that are spread sideways only to be seen: their x means nothing."""
    hover = f"<b>Row %{{customdata}}</b><br>{literal(up.title)}: %{{y}}<extra></extra>"
    return Cloud([*drawn.traces[:-1], drawn.traces[-1] | {"hovertemplate": hover}], drawn.note)


def means(fitted: Prediction) -> Trace:
    bars = _bars(fitted.mean_high - fitted.fit, fitted.fit - fitted.mean_low, "--accent")
    places = list(range(len(fitted.fit)))
    return dots(
        places, compact(fitted.fit), "--accent", 11, "diamond", meta="fit", hoverinfo="y", **bars
    )


def level_axis(across: Axis, category: Category) -> dict[str, Any]:
    labels = [literal(label, 18) for label in category.labels]
    return across.layout(tickvals=list(range(len(labels))), ticktext=labels, showgrid=False)


def _observed_against_predicted(analysis: Analysis, point: Point | None) -> Drawing:
    design, model = analysis.design, analysis.model
    across, up = predicted_axis(analysis), response_axis(analysis)

    def observed() -> tuple[Cloud, list[float]]:
        ends = [float(model.fitted.min()), float(model.fitted.max())]
        return cloud(model.fitted, design.problem.y, design.rows, across, up), ends

    drawn, ends = analysis.remember("observed", observed)
    traces = list(drawn.traces)
    for other, rival, color, legend in _rivals(analysis):
        if other is analysis:
            some = sample(len(design.rows), MOST_OVERLAID)
            part = design.problem.take(some)
            traces[len(drawn.traces) - 1] = drawn.traces[-1] | named(_own_name(analysis))
            overlay = points(rival.predict(part.X), part.y, design.rows[some], across, up, color)
            overlay["marker"]["symbol"] = "x-thin-open"
            traces.append(overlay | legend)
    if left_out := _left_out(analysis):
        traces.append(
            _hollow(analysis, model.predict(design.encoding.matrix(left_out)), left_out, across)
        )
    if point:
        ends = [min(ends[0], point.modelled["fit"]), max(ends[1], point.modelled["fit"])]
        traces.append(_predicted([point.modelled["fit"]], point))
    traces.append(line(ends, ends, "--accent", meta="fit"))
    note = f"Observed against predicted: on the line, they agree. {drawn.note}"
    return traces, note, {"xaxis": across.layout(), "yaxis": up.layout()}


def _rivals(analysis: Analysis) -> Iterator[tuple[Analysis, LinearModel, str, Trace]]:
    """The other fits that belong beside this one, each with its colour and its name."""
    if short := _short_model(analysis):
        yield analysis, short, "--run", _short_name(analysis)
    if analysis.kind_name == "huber":
        yield (
            analysis,
            analysis.least_squares,
            "--series-2",
            named("least squares") | {"meta": "rival"},
        )
    if before := analysis.before_edits:
        yield before, before.model, "--muted", named("before your changes") | {"meta": "before"}


def _short_model(analysis: Analysis) -> LinearModel | None:
    solved = solution(analysis)
    return (
        LinearModel(analysis.design.problem, solved.estimates)
        if solved.drawable_shortfall
        else None
    )


def _short_name(analysis: Analysis) -> Trace:
    return named(f"{solution(analysis).label} reached") | {"meta": "reached"}


def _own_name(analysis: Analysis) -> str:
    return (
        "optimum" if _short_model(analysis) else "Huber" if analysis.kind_name == "huber" else "now"
    )


def _noted(analysis: Analysis, note: str) -> str:
    return f"{solution(analysis).shortfall} {note}".strip()


def _left_out(analysis: Analysis) -> Inputs:
    """The rows left out by hand, as far as they can be drawn; `""` holds their indexes."""
    design = analysis.design
    rows = design.excluded[:MOST_OVERLAID]
    if not len(rows):
        return {}
    inputs = {name: analysis.table.columns[name].values[rows] for name in design.inputs}
    drawable = design.encoding.accepts(inputs)
    inputs[""] = rows.astype(float)
    return {name: values[drawable] for name, values in inputs.items()} if drawable.any() else {}


def _hollow(analysis: Analysis, x: Vector, left_out: Inputs, across: Axis) -> Trace:
    response = analysis.formula.response
    y = transformed(response.function, left_out[response.column])
    trace = points(x, y, left_out[""].astype(np.intp), across, response_axis(analysis))
    marker = {"color": "--run", "size": 10, "symbol": "circle-open", "line": {"width": 2}}
    return trace | named("left out") | {"marker": marker, "meta": "left out"}


def _predicted(x: list[Any], point: Point) -> Trace:
    fit, low, high = (np.array([point.modelled[name]]) for name in ("fit", "low", "high"))
    bars = _bars(high - fit, fit - low, "--run")
    return dots(
        x, fit.tolist(), "--run", 13, "diamond", meta="prediction", hoverinfo="x+y", **bars
    ) | named("prediction")


def _bars(above: Vector, below: Vector, color: str) -> Trace:
    if not np.isfinite(above).all():
        return {}
    return {
        "error_y": {
            "array": above.tolist(),
            "arrayminus": below.tolist(),
            "color": color,
            "thickness": 2,
            "width": 6,
        }
    }

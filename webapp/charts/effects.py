"""With several predictors: which matters most, and each one's partial effect."""

import numpy as np

from webapp import regression
from webapp.analysis.design import Rows
from webapp.analysis.fitting import Analysis
from webapp.analysis.prediction import predict_rows
from webapp.analysis.prose import listed, number
from webapp.analysis.terms import leading_predictors
from webapp.charts.axes import Along, response_axis
from webapp.charts.cloud import points, sample
from webapp.charts.figure import Axis, Figure, compact, dots, figure, line, ranked_axis, rule
from webapp.charts.fit import MOST_LEVELS
from webapp.charts.marks import band, jittered, level_axis, means

MOST_RANKED = 15
MOST_EFFECTS = 12
POINTS_A_PAGE = 4000
GRID_POINTS = 25


def importance_chart(analysis: Analysis) -> Figure | None:
    """Standardised coefficients, largest first."""
    first, table = int(analysis.formula.intercept), analysis.coefficients
    factors = regression.standardising_factors(analysis.least_squares)
    estimate, high = table.estimate[first:] * factors, table.high[first:] * factors
    known = np.flatnonzero(np.isfinite(estimate))
    if len(known) < 2:
        return None
    order = known[np.argsort(-np.abs(estimate[known]), kind="stable")][:MOST_RANKED]
    names = [analysis.design.encoding.names[first + index] for index in order]
    places, margins = list(range(len(order))), (high - estimate)[order]
    trace = dots(
        compact(estimate[order]), places, "--accent", 9, hoverinfo="x", meta="standardised"
    )
    note = "Standard deviations of the response for each standard deviation of the term"
    if np.isfinite(margins).all():
        trace["error_x"] = {"array": margins.tolist(), "color": "--accent", "width": 0}
        note += f", with {number(100 * analysis.spec.model.level)}% intervals"
    if len(order) < len(known):
        note += f". The largest {len(order)} of {len(known):,}"
    ranking = (
        f"{name} {number(estimate[index], 2)}" for name, index in zip(names, order, strict=True)
    )
    return figure(
        "importance",
        "Which matters most",
        f"Standardised coefficients: {listed(ranking, MOST_RANKED)}.",
        [trace],
        note + ".",
        xaxis=Axis("standardised coefficient").layout(rangemode="tozero"),
        yaxis=ranked_axis(names, 30),
        shapes=[rule("x", 0)],
    )


def rows_drawn(analysis: Analysis) -> int:
    """How many rows each chart of a partial effect shows."""
    charts = min(len(analysis.formula.predictors), MOST_EFFECTS)
    return min(len(analysis.design.rows), POINTS_A_PAGE // charts)


def effect_charts(analysis: Analysis) -> list[Figure]:
    design, predictors = analysis.design, analysis.formula.predictors
    names = [
        name
        for name in (leading_predictors(analysis) if len(predictors) > MOST_EFFECTS else predictors)
        if not (levels := design.encoding.category_of(name)) or len(levels.labels) <= MOST_LEVELS
    ]
    some = sample(len(design.rows), rows_drawn(analysis))
    return [
        _effect_chart(analysis, name, some, f"effect-{place}")
        for place, name in enumerate(names[:MOST_EFFECTS], start=1)
    ]


def _effect_chart(analysis: Analysis, name: str, some: Rows, chart: str) -> Figure:
    """The fit as one predictor varies, with the residuals of some rows added to it."""
    design, up, along = analysis.design, response_axis(analysis), Along(analysis, name)
    category = design.encoding.category_of(name)
    grid = design.varying(name, category.values if category else along.grid(GRID_POINTS))
    seen = design.varying(name, design.inputs[name][some])
    curve = predict_rows(analysis, grid)
    y = analysis.model.predict(design.encoding.matrix(seen)) + analysis.model.residuals[some]
    if category:
        across, x, fitted = Axis(name), jittered(category.codes(seen[name])), [means(curve)]
    else:
        across, x = along.axis, along.place(seen)
        wire = across.wire(along.place(grid))
        fitted = [
            *band(wire, curve.mean_low, curve.mean_high),
            line(wire, compact(curve.fit), "--accent", meta="fit"),
        ]
    rows = points(x, y, design.rows[some], across, up, crowd=3 * len(some))
    return figure(
        chart,
        name,
        f"The fit goes from {number(curve.fit[0])} to {number(curve.fit[-1])} across {name}.",
        [rows | {"hovertemplate": "Row %{customdata}<extra></extra>"}, *fitted],
        xaxis=level_axis(across, category) if category else across.layout(),
        yaxis=up.layout(),
    )

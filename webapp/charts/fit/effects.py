"""With several predictors: which matters most, and each one's partial effect."""

import numpy as np

from webapp import regression
from webapp.charts.axes import Along, response_axis
from webapp.charts.figure import Axis, Figure, compact, dots, figure, line, ranked_axis, rule
from webapp.charts.fit.chart import MOST_LEVELS
from webapp.charts.marks import band, jittered, level_axis, means
from webapp.charts.scatter import points, sample
from webapp.formatting import listed, number
from webapp.models.fit import Fit, memoised
from webapp.models.importance import leading_predictors
from webapp.models.prediction import predict_rows
from webapp.models.sample import Rows

MOST_RANKED = 15
MOST_EFFECTS = 12
POINTS_A_PAGE = 4000
GRID_POINTS = 25


def importance_chart(fit: Fit) -> Figure | None:
    """Standardised coefficients, largest first."""
    first, table = int(fit.formula.intercept), fit.coefficients
    factors = regression.standardising_factors(fit.least_squares)
    estimate, high = table.estimate[first:] * factors, table.high[first:] * factors
    known = np.flatnonzero(np.isfinite(estimate))
    if len(known) < 2:
        return None
    order = known[np.argsort(-np.abs(estimate[known]), kind="stable")][:MOST_RANKED]
    names = [fit.design.encoding.names[first + index] for index in order]
    places, margins = list(range(len(order))), (high - estimate)[order]
    trace = dots(
        compact(estimate[order]), places, "--accent", 9, hoverinfo="x", meta="standardised"
    )
    note = "Standard deviations of the response for each standard deviation of the term"
    if np.isfinite(margins).all():
        trace["error_x"] = {"array": margins.tolist(), "color": "--accent", "width": 0}
        note += f", with {number(100 * fit.model.level)}% intervals"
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


def rows_drawn(fit: Fit) -> int:
    """How many rows each chart of a partial effect shows."""
    charts = min(len(fit.formula.predictors), MOST_EFFECTS)
    return min(len(fit.sample.rows), POINTS_A_PAGE // charts)


@memoised
def effect_charts(fit: Fit) -> list[Figure]:
    design, predictors = fit.design, fit.formula.predictors
    names = [
        name
        for name in (leading_predictors(fit) if len(predictors) > MOST_EFFECTS else predictors)
        if not (levels := design.encoding.category_of(name)) or len(levels.labels) <= MOST_LEVELS
    ]
    some = sample(len(design.sample.rows), rows_drawn(fit))
    return [
        _effect_chart(fit, name, some, f"effect-{place}")
        for place, name in enumerate(names[:MOST_EFFECTS], start=1)
    ]


def _effect_chart(fit: Fit, name: str, some: Rows, chart: str) -> Figure:
    """The fit as one predictor varies, with the residuals of some rows added to it."""
    design, up, along = fit.design, response_axis(fit), Along(fit, name)
    category = design.encoding.category_of(name)
    grid = design.varying(name, category.values if category else along.grid(GRID_POINTS))
    seen = design.varying(name, design.sample.inputs[name][some])
    curve = predict_rows(fit, grid)
    y = fit.optimum.predict(design.encoding.matrix(seen)) + fit.optimum.residuals[some]
    if category:
        across, x, fitted = Axis(name), jittered(category.codes(seen[name])), [means(curve)]
    else:
        across, x = along.axis, along.place(seen)
        wire = across.wire(along.place(grid))
        fitted = [
            *band(wire, curve.mean_low, curve.mean_high),
            line(wire, compact(curve.fit), "--accent", meta="fit"),
        ]
    rows = points(x, y, design.sample.rows[some], across, up, crowd=3 * len(some))
    return figure(
        chart,
        name,
        f"The fit goes from {number(curve.fit[0])} to {number(curve.fit[-1])} across {name}.",
        [rows | {"hovertemplate": "Row %{customdata}<extra></extra>"}, *fitted],
        xaxis=level_axis(across, category) if category else across.layout(),
        yaxis=up.layout(),
    )

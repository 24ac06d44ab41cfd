"""With several predictors: which matters most, and each one's partial effect."""

import numpy as np

from webapp.charts.axes import Along, response_axis
from webapp.charts.figure import Axis, Figure, compact, dots, figure, line, ranked_axis, rule
from webapp.charts.fit.chart import MOST_LEVELS
from webapp.charts.marks import band, jittered, level_axis, means
from webapp.charts.scatter import points, sample
from webapp.formatting import listed, number
from webapp.models.fit import Fit, memoised
from webapp.models.importance import importance
from webapp.models.prediction import predict_rows
from webapp.models.sample import Rows

MOST_RANKED = 15
MOST_EFFECTS = 12
POINTS_A_PAGE = 4000
GRID_POINTS = 25


def importance_chart(fit: Fit) -> Figure | None:
    every = importance(fit)
    if len(every) < 2:
        return None
    names, sizes, margins, signed = zip(*every[:MOST_RANKED], strict=True)
    places = list(range(len(names)))
    trace = dots(compact(sizes), places, "--accent", 9, hoverinfo="x", meta="standardised")
    trace["marker"]["symbol"] = ["circle" if has_sign else "diamond" for has_sign in signed]
    note = "Standard deviations of the response for each standard deviation of the predictor"
    if np.isfinite(margins).any():
        trace["error_x"] = {"array": compact(margins), "color": "--accent", "width": 0}
        note += f", with {number(fit.model.percent)}% intervals"
    if not all(signed):
        note += ". A diamond is a category, curve or interaction as a whole, which has no sign"
    if len(names) < len(every):
        note += f". The largest {len(names)} of {len(every):,}"
    ranking = (f"{name} {number(size, 2)}" for name, size in zip(names, sizes, strict=True))
    return figure(
        "importance",
        "Which matters most",
        f"Standardised effects: {listed(ranking, MOST_RANKED)}.",
        [trace],
        note + ".",
        xaxis=Axis("standardised effect").layout(rangemode="tozero"),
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
        for name in (
            [each.name for each in importance(fit)]
            if len(predictors) > MOST_EFFECTS
            else predictors
        )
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

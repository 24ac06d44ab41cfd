"""With several predictors: which matters most, each one's partial effect, and the 3D plane."""

import numpy as np

from webapp import regression
from webapp.analysis.fitting import Analysis
from webapp.analysis.prediction import as_array, predict_rows
from webapp.analysis.prose import listed, number
from webapp.analysis.terms import leading_predictors
from webapp.charts.axes import Along, response_axis
from webapp.charts.cloud import MOST_POINTS, points, sample
from webapp.charts.figure import Axis, Figure, compact, dots, figure, line, literal, rule
from webapp.charts.fit import MOST_LEVELS
from webapp.charts.marks import band, level_axis, means

CAMERA = {"eye": {"x": 1.45, "y": -1.45, "z": 0.45}, "center": {"x": 0, "y": 0, "z": -0.15}}
MOST_RANKED = 15
MOST_EFFECTS = 12
EFFECT_POINTS_A_PAGE = 1500
GRID_POINTS = 25


def importance_chart(analysis: Analysis) -> Figure | None:
    """Standardised coefficients, largest first."""
    first, table = int(analysis.formula.intercept), analysis.coefficients
    factors = regression.standardising_factors(analysis.least_squares)
    estimate, high = table.estimate[first:] * factors, table.high[first:] * factors
    known = np.flatnonzero(np.isfinite(estimate))
    if len(known) < 2 or len(analysis.formula.predictors) < 2:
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
        yaxis={
            "tickvals": places,
            "ticktext": [literal(name, 26) for name in names],
            "range": [len(order) - 0.4, -0.6],
        },
        shapes=[rule("x", 0)],
    )


def effect_charts(analysis: Analysis) -> list[Figure]:
    """The fit as one predictor varies, with the rows' residuals added to it."""
    design, up = analysis.design, response_axis(analysis)
    if len(analysis.formula.predictors) < 2:
        return []
    categories = {name: design.encoding.category_of(name) for name in analysis.formula.predictors}
    order = leading_predictors(analysis) if len(categories) > MOST_EFFECTS else categories
    drawable = [
        name for name in order if not (c := categories[name]) or len(c.labels) <= MOST_LEVELS
    ]
    some = sample(len(design.rows), EFFECT_POINTS_A_PAGE // min(len(categories), MOST_EFFECTS))
    grids = {
        name: c.values if (c := categories[name]) else Along(analysis, name).grid(GRID_POINTS)
        for name in drawable[:MOST_EFFECTS]
    }
    if not grids:
        return []
    # Each chart's grid, then its rows, all predicted at once.
    blocks = [
        design.varying(name, np.append(grid, design.inputs[name][some]))
        for name, grid in grids.items()
    ]
    stacked = {name: np.concatenate([block[name] for block in blocks]) for name in categories}
    ends = np.cumsum([len(grid) + len(some) for grid in grids.values()])
    predictions = np.split(as_array(predict_rows(analysis, stacked)), ends[:-1], axis=1)
    residuals = analysis.model.residuals[some]
    charts: list[Figure] = []
    for (name, grid), block, predicted in zip(grids.items(), blocks, predictions, strict=True):
        curve, y = (
            regression.Prediction(*predicted[:, : len(grid)]),
            predicted[0, len(grid) :] + residuals,
        )
        if category := categories[name]:
            across, fitted = Axis(name), [means(curve)]
            x = (
                category.codes(block[name][len(grid) :])
                + np.linspace(0, 40.3, len(some)) % 0.4
                - 0.2
            )
            axis = level_axis(across, category)
        else:
            along = Along(analysis, name)
            across, (grid_x, x) = along.axis, np.split(along.place(block), [len(grid)])
            wire, axis = across.wire(grid_x), across.layout()
            fitted = [
                *band(wire, curve.mean_low, curve.mean_high),
                line(wire, compact(curve.fit), "--accent", meta="fit"),
            ]
        rows = points(x, y, design.rows[some], across, up, crowd=3 * len(some))
        rows["hovertemplate"] = "Row %{customdata}<extra></extra>"
        description = (
            f"The fit goes from {number(curve.fit[0])} to {number(curve.fit[-1])} across {name}."
        )
        note = f"A sample of {len(some):,} rows." if len(some) < len(design.rows) else ""
        charts.append(
            figure(
                f"effect-{len(charts) + 1}",
                name,
                description,
                [rows, *fitted],
                note,
                xaxis=axis,
                yaxis=up.layout(),
            )
        )
    return charts


def has_plane(analysis: Analysis) -> bool:
    return len(analysis.design.numeric) == 2 and not analysis.design.groups


def plane_chart(analysis: Analysis) -> Figure:
    design, up = analysis.design, response_axis(analysis)
    first, second = (Along(analysis, name) for name in design.numeric)
    mesh = np.meshgrid(first.grid(20), second.grid(20))
    inputs = {name: values.ravel() for name, values in zip(design.numeric, mesh, strict=True)}
    some = sample(len(design.rows), MOST_POINTS)
    surface = {
        "type": "surface",
        "x": first.axis.wire(first.place(inputs)[:20]),
        "y": second.axis.wire(second.place(inputs)[::20]),
        "z": compact(predict_rows(analysis, inputs).fit.reshape(20, 20)),
        "colorscale": [[0, "--accent"], [1, "--accent"]],
        "opacity": 0.45,
        "showscale": False,
        "hoverinfo": "skip",
    }
    rows = dots(
        first.axis.wire(first.values[some]), second.axis.wire(second.values[some]), "--point", 3
    )
    rows |= {
        "type": "scatter3d",
        "z": compact(design.problem.y[some]),
        "text": [f"Row {row + 1}" for row in design.rows[some]],
        "hoverinfo": "text+x+y+z",
    }
    axes = {"xaxis": first.axis.layout(), "yaxis": second.axis.layout(), "zaxis": up.layout()}
    sampled = f" A sample of {len(some):,} rows." if len(some) < len(design.rows) else ""
    return figure(
        "plane",
        "Fit",
        f"The fitted surface of {up.title} over {listed(design.numeric)}, among the rows.",
        [surface, rows],
        "Drag to turn it." + sampled,
        scene={**axes, "aspectmode": "cube", "camera": CAMERA},
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
    )

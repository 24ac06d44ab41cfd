"""The plot that goes with each check."""

from itertools import islice

import numpy as np
from scipy.special import ndtri

from webapp.charts.axes import RESIDUAL, predicted_axis
from webapp.charts.figure import (
    Axis,
    Figure,
    Trace,
    compact,
    figure,
    line,
    padded,
    ranked_axis,
    rule,
)
from webapp.charts.scatter import points, scatter
from webapp.explain.verdicts import HIGH_VIF
from webapp.formatting import listed, number
from webapp.formula.transforms import Vector
from webapp.models.diagnostics import inflation, influence
from webapp.models.fit import Fit, memoised

STANDARDISED = Axis("standardised residual")
MOST_POINTS = 1500  # five charts share one page
MOST_BARS = 12
QUANTILES = 400


@memoised
def check_charts(fit: Fit) -> dict[str, Figure]:
    """By the name of the check. A chart with nothing to show is left out."""
    model, found = fit.optimum, influence(fit)
    rows, residuals = fit.sample.rows, fit.design.problem.weighted(model.residuals)

    def chart(
        name: str,
        title: str,
        x: Vector,
        y: Vector,
        across: Axis,
        up: Axis,
        *more: Trace,
        **layout: object,
    ) -> Figure:
        drawn = scatter(x, y, rows, across, up, MOST_POINTS)
        axes = {"xaxis": across.layout(), "yaxis": up.layout(), **layout}
        return figure(
            name,
            title,
            f"{up.title} against {across.title}.",
            [*drawn.traces, *more],
            drawn.note,
            **axes,
        )

    predicted, zero = predicted_axis(fit), [rule("y", 0)]
    charts = {
        "linearity": chart(
            "bend",
            "Residuals against fitted",
            model.fitted,
            residuals,
            predicted,
            RESIDUAL,
            *_trend(model.fitted, residuals),
            shapes=zero,
        ),
        "independence": chart(
            "order",
            "Residuals in order",
            rows.astype(float) + 1,
            residuals,
            Axis("row"),
            RESIDUAL,
            shapes=zero,
        ),
    }
    if np.isfinite(found.standardised).any():
        spread = np.sqrt(np.abs(found.standardised))
        charts["variance"] = chart(
            "spread",
            "Scale–location",
            model.fitted,
            spread,
            predicted,
            Axis("√|standardised residual|"),
            *_trend(model.fitted, spread),
        )
        charts["normality"] = _quantiles(fit, found.standardised)
        charts["histogram"] = _histogram(residuals, fit.least_squares.sigma)
        # A row of leverage 1 has no standardised residual, and it is the one that must be seen.
        height = np.nan_to_num(found.standardised)
        reach = max(2.5, 1.15 * float(np.abs(height).max()))
        charts["influence"] = chart(
            "leverage",
            "Leverage, with Cook’s distance at 0.5 and 1",
            found.leverage,
            height,
            Axis("leverage"),
            STANDARDISED,
            *_cooks_curves(fit, found.leverage),
            shapes=zero,
            yaxis=STANDARDISED.layout(range=[-reach, reach]),
        )
    if inflation(fit):
        charts["collinearity"] = _inflation(fit)
    return charts


def _trend(x: Vector, y: Vector) -> list[Trace]:
    """Means over slices with equal numbers of rows, which guide the eye through the cloud."""
    step = len(x) // 50_000 + 1
    x, y = (values[::step][np.isfinite(y[::step])] for values in (x, y))
    if len(x) < 30:
        return []
    slices = np.array_split(np.argsort(x), min(20, int(len(x) ** 0.4)))
    across, up = (compact([values[part].mean() for part in slices]) for values in (x, y))
    return [line(across, up, "--accent", 3)]


def _quantiles(fit: Fit, standardised: Vector) -> Figure:
    known = np.flatnonzero(np.isfinite(standardised))
    order, count = known[np.argsort(standardised[known])], len(known)
    ranks, note = np.arange(count), ""
    if count > MOST_POINTS:
        lower = np.geomspace(1, count / 2, QUANTILES).astype(int) - 1
        ranks = np.union1d(lower, count - 1 - lower)
        note = f"{len(ranks)} of {count:,} quantiles, with all of the tails’ ends."
    offset = 3 / 8 if count <= 10 else 1 / 2  # as in R's qqnorm
    normal, across = ndtri((ranks + 1 - offset) / (count + 1 - 2 * offset)), Axis("normal quantile")
    drawn = points(
        normal, standardised[order[ranks]], fit.sample.rows[order[ranks]], across, STANDARDISED
    )
    ends = padded(normal)
    description = (
        "Sorted residuals against what normal errors would give; they should follow the line."
    )
    return figure(
        "quantiles",
        "Q–Q",
        description,
        [line(ends, ends, "--accent", 2), drawn],
        note,
        xaxis=across.layout(),
        yaxis=STANDARDISED.layout(),
    )


def _histogram(residuals: Vector, sigma: float) -> Figure:
    bins = int(np.clip(round(2 * len(residuals) ** (1 / 3)), 5, 60))  # Rice's rule
    counts, edges = np.histogram(residuals / sigma, bins)
    width, grid = edges[1] - edges[0], np.linspace(min(edges[0], -3), max(edges[-1], 3), 80)
    normal = len(residuals) * width * np.exp(-(grid**2) / 2) / np.sqrt(2 * np.pi)
    bars = {
        "type": "bar",
        "x": compact(sigma * (edges[:-1] + width / 2)),
        "y": counts.tolist(),
        "width": float(0.94 * sigma * width),
        "marker": {"color": "--sparse"},
        "hoverinfo": "y",
        "meta": "histogram",
    }
    return figure(
        "histogram",
        "Histogram of the residuals",
        f"From {number(residuals.min())} to {number(residuals.max())}, in {bins} bins.",
        [bars, line(compact(sigma * grid), compact(normal), "--accent", 2)],
        "With the normal curve of the same s.",
        xaxis=RESIDUAL.layout(),
        yaxis=Axis("rows").layout(),
    )


def _cooks_curves(fit: Fit, leverage: Vector) -> list[Trace]:
    grid = np.linspace(0, min(0.999, 1.1 * leverage.max()), 50)[1:]
    curves = []
    for distance, dash in ((0.5, "dot"), (1, "dash")):
        height = np.sqrt(distance * fit.least_squares.rank * (1 - grid) / grid)
        x, y = compact(np.r_[grid, np.nan, grid]), compact(np.r_[height, np.nan, -height])
        curves.append(line(x, y, "--run", 1.3, dash))
    return curves


def _inflation(fit: Fit) -> Figure:
    every = inflation(fit)
    vif = dict(islice(every.items(), MOST_BARS))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(vif.values()),
        "y": list(range(len(vif))),
        "width": min(0.6, 0.12 * len(vif)),
        "hoverinfo": "x",
        "marker": {"color": "--accent"},
    }
    return figure(
        "vif",
        "Variance inflation",
        listed([f"{name} {number(value, 3)}" for name, value in vif.items()], MOST_BARS),
        [bars],
        f"The largest {len(vif)} of {len(every):,}." if len(vif) < len(every) else "",
        xaxis=Axis("VIF").layout(range=[0, 1.1 * max(HIGH_VIF + 1, *vif.values())]),
        yaxis=ranked_axis(list(vif), 20) | {"showgrid": False},
        shapes=[rule("x", HIGH_VIF, color="--run")],
    )

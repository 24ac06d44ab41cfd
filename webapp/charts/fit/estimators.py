"""Charts that explain a model other than least squares: a penalty's path, or Huber's weights."""

import numpy as np

from webapp.charts.axes import RESIDUAL
from webapp.charts.figure import (
    SERIES,
    Axis,
    Figure,
    compact,
    figure,
    line,
    literal,
    named,
    rule,
    significant,
)
from webapp.charts.marks import band
from webapp.charts.scatter import scatter
from webapp.formatting import number
from webapp.messages import counted
from webapp.models.fit import Fit
from webapp.regression import HuberFit, PenaltyPath

MOST_PATHS = 40
STRENGTH = Axis("λ")


def estimator_charts(fit: Fit) -> list[Figure]:
    """The most telling one comes last."""
    if robust := fit.reweighted:
        return [_huber_weights(fit, robust)]
    if path := fit.path:
        return [_coefficient_path(fit, path), _validation(fit, path)]
    return []


def _marks(fit: Fit) -> list[dict[str, object]]:
    return (
        [rule("x", fit.strength, f"λ = {number(fit.strength, 3)}", "--run")] if fit.strength else []
    )


def _coefficient_path(fit: Fit, path: PenaltyPath) -> Figure:
    names = fit.design.encoding.shown_names[fit.formula.intercept :]
    order = np.argsort(-np.abs(path.standardised).mean(axis=0), kind="stable")[:MOST_PATHS]
    x, traces = significant(path.lambdas), []
    for place, index in enumerate(order):
        leading = place < len(SERIES) - 2
        hover = {
            "hoverinfo": "all",
            "hovertemplate": f"{literal(names[index])}: %{{y}}<extra></extra>",
        }
        style = (SERIES[place], 2) if leading else ("--rule-strong", 1)
        legend = named(names[index]) if leading else {}
        traces.append(
            line(x, compact(path.standardised[:, index]), *style, meta="coefficient", **legend)
            | hover
        )
    return figure(
        "path",
        "Coefficient path",
        f"Each coefficient shrinks towards zero as λ grows; {names[order[0]]} is the largest.",
        traces,
        f"The largest {len(order)} of {len(names):,} terms." if len(order) < len(names) else "",
        xaxis=STRENGTH.layout(type="log", dtick=1),
        yaxis=Axis("standardised coefficient").layout(),
        shapes=_marks(fit),
    )


def _validation(fit: Fit, path: PenaltyPath) -> Figure:
    x = significant(path.lambdas)
    return figure(
        "validation",
        "Cross-validation",
        f"The error on rows held out, against λ. It is least at λ = {number(path.best)}.",
        [
            *band(x, path.cv_mean - path.cv_error, path.cv_mean + path.cv_error),
            line(x, significant(path.cv_mean), "--accent", meta="error", hoverinfo="x+y"),
        ],
        f"{counted(path.folds, 'fold')}, with one standard error either side.",
        xaxis=STRENGTH.layout(type="log", dtick=1),
        yaxis=Axis("MSE, held out").layout(),
        shapes=_marks(fit),
    )


def _huber_weights(fit: Fit, robust: HuberFit) -> Figure:
    up = Axis("weight")
    drawn = scatter(robust.residuals, robust.row_weights, fit.sample.rows, RESIDUAL, up)
    reduced = counted(int(np.sum(robust.row_weights < 1)), "row")
    return figure(
        "weights",
        "Huber’s weights",
        "Each row’s weight against its residual.",
        drawn.traces,
        f"Far-off rows count for less: {reduced}. {drawn.note}",
        xaxis=RESIDUAL.layout(),
        yaxis=up.layout(range=[-0.06, 1.08]),
    )

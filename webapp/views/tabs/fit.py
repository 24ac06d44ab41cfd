"""Fit: the charts, then the coefficients with their meaning."""

import math
from collections.abc import Iterator

import numpy as np

from webapp.charts.descent.cost import cost_chart
from webapp.charts.fit.estimators import estimator_charts
from webapp.charts.fit.plane import has_plane, plane_chart
from webapp.charts.fit.residuals import residual_chart
from webapp.explain.glossary import Statistic, defined
from webapp.explain.sentences import inference_caveat, sentences
from webapp.explain.standard_errors import errors_name
from webapp.formatting import number, p_value, share
from webapp.models.anova import anova
from webapp.models.fit import Fit
from webapp.models.importance import listed_terms
from webapp.models.solving import (
    Solution,
    default_descent,
    digits_needed,
    without_dust,
    without_dust_squared,
)
from webapp.query.analysis import Analysis
from webapp.views.tabs.figure import can_straighten, main_chart

MOST_BASELINES = 8


class FitTab:
    def __init__(self, analysis: Analysis) -> None:
        fit, solved, view = analysis.fit, analysis.solution, analysis.spec.view
        self.has_plane, self.can_straighten = has_plane(fit), can_straighten(fit)
        first = plane_chart(fit) if self.has_plane and view.plane else main_chart(analysis)
        others = estimator_charts(fit)
        if "gd" in fit.estimator.solvers and fit.affords("descent"):
            run = solved if solved.descent else default_descent(fit)
            others.append(cost_chart(fit, run, view.axis, chosen=solved))
        self.figures = [first, residual_chart(fit, solved), *others[-1:]]
        self.extras = others[:-1]
        self.estimates = Estimates(fit, solved)


class Estimates:
    """The coefficients' table, their meaning in words, and the analysis of variance."""

    def __init__(self, fit: Fit, solved: Solution) -> None:
        table, names, model = fit.coefficients, fit.design.encoding.shown_names, fit.model
        shown, digits = listed_terms(fit), digits_needed(fit)
        estimates = without_dust(fit)[shown]
        values = ["left out" if math.isnan(v) else number(v, digits) for v in estimates]
        columns = {defined(fit, "Estimate"): values}
        if solved.name != "auto":
            reached = without_dust(fit, solved.estimates)[shown]
            columns[Statistic(solved.label, "")] = [number(value, digits) for value in reached]
        if fit.estimator.inference:
            error = f"Std. error ({errors_name(fit)})" if fit.covariance else ""
            p = {"greater": "p (above 0)", "less": "p (below 0)"}.get(model.alternative, "")
            t = table.t[shown]
            t = np.where((estimates == 0) & np.isfinite(t), 0, t)
            columns |= {
                defined(fit, "Std. error", name=error): list(map(number, table.std_error[shown])),
                defined(fit, "t"): [number(value, 3) for value in t],
                defined(fit, "p", name=p): list(map(p_value, table.p[shown])),
                defined(fit, "interval", name=f"{number(model.percent)}% interval"): [
                    number(low) if math.isnan(low) else f"{number(low)} to {number(high)}"
                    for low, high in zip(table.low[shown], table.high[shown], strict=True)
                ],
            }
        self.inference = fit.estimator.inference
        self.headings = list(columns)
        self.rows = list(zip((names[index] for index in shown), *columns.values(), strict=True))
        self.terms = len(names)
        self.baselines = list(fit.design.encoding.baselines.items())[:MOST_BASELINES]
        self.caveat = inference_caveat(fit)
        self.statistics = list(_statistics(fit))
        self.sentences = sentences(fit)
        self.anova = anova(fit)


def _statistics(fit: Fit) -> Iterator[Statistic]:
    stats = fit.statistics
    mean_square = fit.mean_square if without_dust_squared(fit, stats.rss) else 0.0
    yield defined(fit, "TSS", number(stats.tss))
    yield defined(fit, "MSE", number(mean_square))
    yield defined(fit, "RMSE", number(mean_square**0.5))
    if fit.estimator.inference and stats.df_resid:
        yield defined(fit, "Adjusted R²", share(stats.adj_r2))
        yield defined(fit, "F", f"{number(stats.f)}, p {p_value(stats.f_p)}")
        yield defined(fit, "AIC", number(stats.aic, 6))
        yield defined(fit, "BIC", number(stats.bic, 6))

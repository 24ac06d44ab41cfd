"""Fit: the charts, then the coefficients with their meaning."""

import math

import numpy as np

from webapp.charts.descent.cost import cost_chart
from webapp.charts.fit.chart import fit_chart
from webapp.charts.fit.estimators import estimator_charts
from webapp.charts.fit.plane import has_plane, plane_chart
from webapp.charts.fit.residuals import residual_chart
from webapp.explain.sentences import sentences, statistics_line
from webapp.formatting import number, p_value
from webapp.models.anova import anova
from webapp.models.fit import Fit
from webapp.models.importance import listed_terms
from webapp.models.solving import Solution, default_descent, digits_needed, without_dust
from webapp.query.analysis import Analysis

MOST_BASELINES = 8


class FitTab:
    def __init__(self, analysis: Analysis) -> None:
        fit, solved, view = analysis.fit, analysis.solution, analysis.spec.view
        self.has_plane = has_plane(fit)
        first = plane_chart(fit) if self.has_plane and view.plane else fit_chart(fit, solved)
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
        table, names, model = fit.coefficients, fit.design.encoding.names, fit.model
        shown, digits = listed_terms(fit), digits_needed(fit)
        estimates = without_dust(fit)[shown]
        columns = {
            "Estimate": ["left out" if math.isnan(v) else number(v, digits) for v in estimates]
        }
        if solved.name != "auto":
            columns[solved.label] = [
                number(value, digits) for value in without_dust(fit, solved.estimates)[shown]
            ]
        if fit.estimator.inference:
            robust = "" if model.se == "classic" else f" ({model.se.upper()})"
            t = table.t[shown]
            t = np.where((estimates == 0) & np.isfinite(t), 0, t)
            columns |= {
                f"Std. error{robust}": list(map(number, table.std_error[shown])),
                "t": [number(value, 3) for value in t],
                "p": list(map(p_value, table.p[shown])),
                f"{number(100 * model.level)}% interval": [
                    number(low) if math.isnan(low) else f"{number(low)} to {number(high)}"
                    for low, high in zip(table.low[shown], table.high[shown], strict=True)
                ],
            }
        self.inference = fit.estimator.inference
        self.headings = list(columns)
        self.rows = list(zip((names[index] for index in shown), *columns.values(), strict=True))
        self.terms = len(names)
        self.baselines = list(fit.design.encoding.baselines.items())[:MOST_BASELINES]
        self.statistics = statistics_line(fit)
        self.sentences = sentences(fit)
        self.anova = anova(fit)

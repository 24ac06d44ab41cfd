"""Predict: one point with its intervals, and how well the model predicts rows held out."""

import math

from webapp.charts.fit.chart import fit_chart
from webapp.charts.fit.degrees import degree_chart
from webapp.explain.overfitting import overfitting
from webapp.explain.point import entry_fields, predict_at, predict_point
from webapp.formatting import digits_for, number
from webapp.messages import RequestError
from webapp.query.analysis import Analysis


class PredictTab:
    def __init__(self, analysis: Analysis) -> None:
        fit, at = analysis.fit, dict(analysis.spec.view.at)
        self.fields, self.mistake, point = entry_fields(fit, at), None, None
        try:
            point = predict_point(fit, at)
            if self.fields and not point:
                point = predict_at(fit, {name: value for name, value, _ in self.fields})
        except RequestError as refusal:
            self.mistake = refusal
        self.figure = fit_chart(fit, analysis.solution, point)
        self.errors = overfitting(analysis)
        self.degree_figure = self.errors.degrees and degree_chart(fit, self.errors.degrees)

        y, function, _ = fit.formula.response
        self.label = f"{'Typical (median)' if function else 'Predicted'} {y}"
        self.value, self.intervals = "", []
        if point:
            value, *ends = point.values.values()
            digits = digits_for(value, ends[1] - ends[0])  # the narrower interval's ends differ
            self.value, level = number(value, digits), number(100 * fit.model.level)
            weight = " of weight 1" if fit.model.weights else ""
            meanings = (
                f"{level}% confidence interval, for the {'median' if function else 'mean'}",
                f"{level}% prediction interval, for one new row{weight}",
            )
            self.intervals = [
                (meaning, f"{number(low, digits)} to {number(high, digits)}")
                for meaning, (low, high) in zip(meanings, (ends[:2], ends[2:]), strict=True)
                if not math.isnan(ends[2])
            ]

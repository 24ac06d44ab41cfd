"""Predict: one point with its intervals, and how well the model predicts rows held out."""

import math

from webapp.charts.fit.degrees import degree_chart
from webapp.explain.overfitting import overfitting
from webapp.explain.point import as_shown, entry_fields, error_units, predict_at, predict_point
from webapp.explain.unknowns import as_rows, find_unknowns, reading_column, typed_lines
from webapp.formatting import number
from webapp.messages import RequestError
from webapp.models.prediction import predicted_name
from webapp.query.analysis import Analysis
from webapp.views.tabs.figure import main_chart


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
        self.reading, self.typed = reading_column(fit), typed_lines(analysis.spec.view)
        self.unknowns, self.misread, self.cautions = [], None, []
        try:
            if self.reading and (found := find_unknowns(fit, self.typed, "unknowns")):
                self.unknowns, self.cautions = list(as_rows(fit, found)), found.notices
        except RequestError as refusal:
            self.misread = refusal
        self.figure = main_chart(analysis, point if at or not self.unknowns else None)
        self.errors, self.error_units = overfitting(analysis), error_units(fit)
        self.degree_figure = self.errors.degrees and degree_chart(fit, self.errors.degrees)

        y = predicted_name(fit)
        function = fit.formula.response.function and y == fit.formula.response.column
        self.label = f"{'Typical (median)' if function else 'Predicted'} {y}"
        self.value, self.intervals = "", []
        if point:
            self.value, *ends = as_shown(fit, point)
            level = number(fit.model.percent)
            weight = " of weight 1" if fit.model.weights else ""
            meanings = (
                f"{level}% confidence interval, for the {'median' if function else 'mean'}",
                f"{level}% prediction interval, for one new row{weight}",
            )
            self.intervals = [
                (meaning, f"{low} to {high}")
                for meaning, (low, high) in zip(meanings, (ends[:2], ends[2:]), strict=True)
                if not math.isnan(point.values["low"])
            ]

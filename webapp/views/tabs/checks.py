"""Checks: each assumption's verdict, beside its chart."""

from webapp.charts.checks import check_charts
from webapp.explain.verdicts import checks, overall
from webapp.query.analysis import Analysis

BADGES = {"fine": "looks fine", "problem": "needs a look", "unknown": "no verdict"}


class ChecksTab:
    def __init__(self, analysis: Analysis) -> None:
        verdicts, figures = checks(analysis), check_charts(analysis.fit)
        self.summary = overall(verdicts)
        self.checks = [(each, BADGES[each.status], figures.get(each.name)) for each in verdicts]
        self.histogram = figures.get("histogram")

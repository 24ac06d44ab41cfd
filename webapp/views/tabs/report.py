"""The report: the fit, its tables and its checks, on one page to print."""

from contextlib import suppress

from webapp.charts.fit.residuals import residual_chart
from webapp.explain.side_by_side import side_by_side
from webapp.explain.unknowns import as_rows
from webapp.messages import Refusal
from webapp.query.analysis import Analysis
from webapp.views.tabs.checks import ChecksTab
from webapp.views.tabs.effects import Ranking
from webapp.views.tabs.figure import main_chart, unknowns_of
from webapp.views.tabs.fit import Estimates


class ReportTab:
    def __init__(self, analysis: Analysis) -> None:
        fit, solved = analysis.fit, analysis.solution
        self.rows = len(fit.sample.rows)
        self.method = fit.estimator.label
        if fit.model.weights:
            self.method += f", weighted by {fit.model.weights}"
        if fit.model.sigma:
            self.method += f", with the uncertainties in {fit.model.sigma}"
        self.solver = solved.label
        self.figure, self.residuals = main_chart(analysis), residual_chart(fit, solved)
        self.unknowns = list(as_rows(fit, found)) if (found := unknowns_of(analysis)) else []
        self.estimates = Estimates(fit, solved)
        self.ranking = Ranking(fit) if len(fit.formula.predictors) > 1 else None
        self.models = side_by_side(analysis) if analysis.spec.comparing.versus else None
        self.checks = None
        with suppress(Refusal):
            self.checks = ChecksTab(analysis)

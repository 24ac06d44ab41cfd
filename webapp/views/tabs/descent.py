"""Descent: a run to play, its rate, and other runs laid over it."""

from msgspec.structs import replace

from webapp.charts.descent.cost import RUN_COLORS
from webapp.charts.descent.slider import rate_slider
from webapp.charts.descent.stage import stage
from webapp.explain.remedies import LEAST_SQUARES
from webapp.explain.runs import descent_notice, rate_rule
from webapp.messages import Remedy, RequestError
from webapp.models.solvers import ITERATIVE, LABELS
from webapp.models.solving import affordable, solve
from webapp.query.analysis import Analysis
from webapp.regression import UnsuitableSolver

MOST_OVERLAYS = 4


class DescentTab:
    def __init__(self, analysis: Analysis) -> None:
        fit, view, run = analysis.fit, analysis.spec.view, analysis.spec.run
        if "gd" not in fit.estimator.solvers:
            raise RequestError(
                "Descent here needs a cost shaped like a smooth bowl, and "
                f"that of {fit.estimator.label} is not.",
                remedies=[
                    Remedy("Descend on least squares", LEAST_SQUARES),
                    Remedy("Descend on ridge", {**LEAST_SQUARES, "penalty": "ridge"}),
                ],
            )
        overlaid = [replace(run, solver=name, rate=rate) for name, rate in view.also]
        remove = [Remedy("Remove the overlays", {"also": None})]
        if overlaid and not affordable(fit, [analysis.solution_shown.run, *overlaid]):
            message = "So many runs at once are too much work for this server."
            raise RequestError(message, field="also", remedies=remove)
        try:
            others = [solve(fit, other) for other in overlaid]
        except UnsuitableSolver as error:
            raise RequestError(error.message, field="also", remedies=remove) from None
        self.solved = analysis.solution_shown
        self.status, self.rule = descent_notice(fit, self.solved), rate_rule(self.solved)
        self.stage = stage(fit, self.solved, others, view)
        self.slider = rate_slider(self.solved)
        self.color, *colors = RUN_COLORS
        self.overlays = list(zip(analysis.address.all("also"), others, colors, strict=False))
        self.methods = [(name, LABELS[name]) for name in ITERATIVE if name in fit.estimator.solvers]
        self.can_overlay = len(others) < MOST_OVERLAYS

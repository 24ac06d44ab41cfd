"""Steps: the chosen solver's own working, as a handout."""

import numpy as np
from msgspec.structs import replace

from webapp.charts.fit.baseline import baseline_charts
from webapp.charts.fit.overlays import short_model
from webapp.explain.handout.algebra import settle
from webapp.explain.handout.descent import DescentHandout
from webapp.explain.handout.direct import work_direct
from webapp.explain.handout.steps import Handout
from webapp.explain.remedies import LEAST_SQUARES
from webapp.explain.runs import run_notices
from webapp.messages import Remedy, RequestError
from webapp.models.solving import solve, without_dust
from webapp.query.analysis import Analysis


class StepsTab:
    @np.errstate(all="ignore")  # overflow is one of the weaknesses on show
    def __init__(self, analysis: Analysis) -> None:
        fit, run = analysis.fit, analysis.spec.run
        self.is_textbook = run.solver == "auto"
        if self.is_textbook:
            if not (solver := fit.estimator.textbook_solver):
                raise RequestError(
                    f"There is no formula for {fit.estimator.label}: it is found by many rounds "
                    "of small corrections, which do not fit on a handout.",
                    remedies=[Remedy("Work through least squares", LEAST_SQUARES)],
                )
            run = replace(run, solver=solver)
        self.solved = solved = solve(fit, run)
        self.notices = run_notices(fit, solved) if self.is_textbook else []
        self.x, self.y = fit.design.encoding.shown_names[-1], fit.formula.response.shown

        handout, estimates = Handout(fit), without_dust(fit, solved.estimates)
        if solved.direct:
            worked = work_direct(handout, solved.direct, estimates)
        else:
            worked = DescentHandout(handout, solved).work(estimates)
        self.figures = []
        if solved.drawable:
            scored = short_model(fit, solved) or fit.optimum
            handout.score(worked, scored)
            self.figures = baseline_charts(fit, scored)
        settle(handout.quantities)
        self.steps = handout.steps

"""Steps: the chosen solver's own working, as a handout."""

import numpy as np
from msgspec.structs import replace

from webapp import regression
from webapp.charts.fit.baseline import baseline_charts
from webapp.explain.remedies import LEAST_SQUARES
from webapp.messages import Remedy, RequestError
from webapp.models.solving import solve
from webapp.query.analysis import Analysis

ROWS_SHOWN = 10


class StepsTab:
    def __init__(self, analysis: Analysis) -> None:
        fit, run, problem = analysis.fit, analysis.spec.run, analysis.fit.design.problem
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
        self.method = solved.name if solved.direct else "descent"
        self.working = working = solved.direct.working if solved.direct else None
        self.scored = fit.optimum
        if solved.drawable_shortfall:
            self.scored = regression.LinearModel(problem, solved.estimates)
        self.figures = baseline_charts(fit, self.scored)

        self.centred, self.weighted = problem.intercept, problem.weights is not None
        self.response, self.names = fit.formula.response.label, fit.design.encoding.names
        top = problem.take(slice(ROWS_SHOWN))
        self.X, self.y = np.c_[np.ones((top.rows, int(top.intercept))), top.X.dense()], top.y
        self.more = problem.rows - top.rows
        if isinstance(working, regression.ClosedWorking):
            w = np.ones(top.rows) if top.weights is None else top.weights
            dx, dy = working.x_deviations[: top.rows], working.y_deviations[: top.rows]
            columns = [self.X[:, -1], self.y]
            columns += [w] if self.weighted else []
            columns += [dx, dy] if self.centred else []
            numbers = (fit.sample.rows[:ROWS_SHOWN] + 1).tolist()
            self.deviations = list(zip(numbers, *columns, w * dx * dy, w * dx * dx, strict=True))
            self.sum_span = 1 + len(columns)
        if walk := solved.descent:
            self.rate = walk.rate if walk.rate > 0 else None
            self.m = walk.batch or problem.total_weight
            self.updates = [(each, each.after - each.before) for each in walk.updates]

"""The chosen solver's own working, gathered for a handout."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from webapp import regression
from webapp.analysis.fitting import Analysis
from webapp.analysis.remedies import LEAST_SQUARES
from webapp.analysis.solving import Solution, solution
from webapp.analysis.transforms import Vector
from webapp.messages import Refusal, Remedy

ROWS_SHOWN = 10
TO_LEARN_BY = {"simple": "closed", "multiple": "qr", "wide": "svd", "ridge": "gd"}


@dataclass(frozen=True)
class FirstRows:
    numbers: list[int]
    X: Vector
    y: Vector
    weights: Vector
    more: int


@dataclass(frozen=True)
class Steps:
    solved: Solution
    first: FirstRows
    model: regression.LinearModel
    tss: float
    rss: float
    r2: float


def worked_steps(analysis: Analysis) -> Steps:
    run, problem = analysis.spec.run, analysis.design.problem
    if run.solver == "auto":
        if analysis.kind_name not in TO_LEARN_BY:
            raise Refusal(
                f"There is no formula for {analysis.kind.label}: it "
                "is found by many rounds of small "
                "corrections, which do not fit on a handout.",
                remedies=[Remedy("Work through least squares", LEAST_SQUARES)],
            )
        run = replace(run, solver=TO_LEARN_BY[analysis.kind_name])
    solved = solution(analysis, run)
    # Where the solver fell short, the score is that of what it reached.
    model = (
        regression.LinearModel(problem, solved.estimates)
        if solved.drawable_shortfall
        else analysis.model
    )
    top = problem.take(slice(ROWS_SHOWN))
    first = FirstRows(
        (analysis.design.rows[:ROWS_SHOWN] + 1).tolist(),
        np.c_[np.ones((top.rows, int(top.intercept))), top.X.dense()],
        top.y,
        np.ones(top.rows) if top.weights is None else top.weights,
        problem.rows - top.rows,
    )
    return Steps(solved, first, model, model.tss, model.rss, model.r2)

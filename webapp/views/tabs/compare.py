"""Compare: every solver on the same data."""

import math
from typing import NamedTuple

from webapp.models.fit import Fit
from webapp.models.solvers import SOLVERS, Solver
from webapp.models.solving import Run, Solution, solve, why_not
from webapp.query.analysis import Analysis

SAFE_TO_SQUARE = 1e4
ALL_DIGITS = 16


class Trial(NamedTuple):
    name: str
    solver: Solver
    solved: Solution | None = None
    excuse: str = ""  # for not trying it
    cost: float = math.nan
    milliseconds: float = math.nan


class CompareTab:
    def __init__(self, analysis: Analysis) -> None:
        fit, self.chosen = analysis.fit, analysis.spec.run
        self.trials = [_try(fit, name, self.chosen) for name in SOLVERS]
        self.rows, self.terms = fit.design.problem.rows, fit.design.problem.parameters
        self.condition = condition = fit.least_squares.condition
        lost = round(math.log10(condition)) if 1 <= condition < math.inf else ALL_DIGITS
        self.lost, self.lost_squared = min(lost, ALL_DIGITS), min(2 * lost, ALL_DIGITS)
        self.advice = _advice(fit)


def _try(fit: Fit, name: str, chosen: Run) -> Trial:
    solver = SOLVERS[name]
    if name not in fit.estimator.solvers:
        return Trial(name, solver, excuse=f"It {why_not(fit, name)}.")
    if name != "auto" and not fit.affords(solver.job, len(SOLVERS)):
        return Trial(name, solver, excuse="Too much work to try here.")
    solved, cost = solve(fit, Run(name, scale=chosen.scale, seed=chosen.seed)), math.nan
    if not (solved.direct and solved.direct.breakdown):
        rss = fit.least_squares.summary.rss(solved.estimates)
        cost = rss / (2 * fit.design.problem.total_weight)
    return Trial(name, solver, solved, "", cost, 1000 * solved.seconds)


def _advice(fit: Fit) -> str:
    estimator, least_squares = fit.estimator, fit.least_squares
    if estimator.solvers == ("auto",):
        return f"Only the automatic solver fits {estimator.label}."
    if "svd" not in estimator.solvers:
        return (
            f"For {estimator.label}, choose Automatic; of the iterative solvers, "
            "conjugate gradient needs the fewest steps."
        )
    if least_squares.rank < least_squares.problem.parameters:
        return (
            "Many fits are equally good here, so choose SVD, which gives "
            "the one with the smallest coefficients."
        )
    if least_squares.condition > SAFE_TO_SQUARE:
        return (
            "These columns are nearly dependent, so choose QR, or Automatic for "
            "every digit, and avoid the normal equation."
        )
    if "closed" in estimator.solvers:
        return "Any direct solver is accurate here, and the closed form is the simplest."
    return (
        "These columns are well conditioned, so the normal equation, which "
        "does the least work, is accurate enough."
    )

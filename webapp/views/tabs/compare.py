"""Compare: every solver on the same data."""

import math
from typing import NamedTuple

import numpy as np

from webapp.explain.runs import UNTUNED
from webapp.formula.transforms import Vector
from webapp.messages import Refusal, Remedy
from webapp.models.fit import Fit, memoised
from webapp.models.solvers import SOLVERS, Solver
from webapp.models.solving import (
    Run,
    Solution,
    affordable,
    cost_name,
    solve,
    why_not,
    without_dust_squared,
)
from webapp.query.address import Changes
from webapp.query.analysis import Analysis
from webapp.regression.penalised.fits import L1_RATIO, Standardised

ENOUGH_DIGITS, ALL_DIGITS = 7, 16
BADGES = {"solved": "fine", "converged": "fine", "near the optimum": ""}


class Trial(NamedTuple):
    name: str
    solver: Solver
    solved: Solution | None = None
    excuse: str = ""  # for not trying it
    cost: float = math.nan

    @property
    def changes(self) -> Changes:
        """What turns the address into this very run."""
        return {**UNTUNED, "solver": self.name}

    @property
    def badge(self) -> str:
        return BADGES.get(self.solved.outcome, "problem") if self.solved else ""

    @property
    def milliseconds(self) -> float:
        return 1000 * self.solved.seconds if self.solved else math.nan


class CompareTab:
    def __init__(self, analysis: Analysis) -> None:
        fit, chosen = analysis.fit, analysis.spec.run
        runs = [
            Run(name, scale=chosen.scale, seed=chosen.seed, cost=chosen.cost) for name in SOLVERS
        ]
        tried = _within_budget(fit, analysis.solution.run, runs)
        self.trials = [_try(fit, run, run in tried) for run in runs]
        self.current = analysis.solution.run
        self.cost_name = cost_name(fit, chosen)
        self.scaled = chosen.scale
        self.rows, self.terms = fit.design.problem.rows, fit.design.problem.parameters
        self.condition = condition = fit.least_squares.condition
        lost = round(math.log10(condition)) if 1 <= condition < math.inf else ALL_DIGITS
        self.lost, self.lost_squared = min(lost, ALL_DIGITS), min(2 * lost, ALL_DIGITS)
        best, self.advice = _advice(fit, [trial.solved for trial in self.trials if trial.solved])
        choose = Remedy(f"Choose {SOLVERS[best].label}", {**UNTUNED, "solver": best})
        self.remedies = (
            [] if best == chosen.solver and not analysis.solution.shortfall else [choose]
        )


def _within_budget(fit: Fit, chosen: Run, runs: list[Run]) -> list[Run]:
    """The solvers share the request's one budget, first come, first served."""
    taken = [chosen]
    for run in runs:
        if run.solver == "auto" or (
            run.solver in fit.estimator.solvers and affordable(fit, [*taken, run])
        ):
            taken.append(run)
    return taken


def _try(fit: Fit, run: Run, is_affordable: bool) -> Trial:
    name, solver = run.solver, SOLVERS[run.solver]
    if name not in fit.estimator.solvers:
        return Trial(name, solver, excuse=f"It {why_not(fit, name)}.")
    if not is_affordable:
        return Trial(name, solver, excuse="Too much work to try here.")
    try:
        solved = solve(fit, run)
    except Refusal as refusal:
        return Trial(name, solver, excuse=refusal.message)
    if solved.direct and solved.direct.breakdown:
        return Trial(name, solver, solved)
    cost = _half_cost(fit, solved.estimates) * (2 if run.cost == "mse" else 1)
    return Trial(name, solver, solved, cost=cost)


def _half_cost(fit: Fit, estimates: Vector) -> float:
    summary = fit.least_squares.summary
    cost = without_dust_squared(fit, summary.rss(estimates)) / (2 * summary.total_weight)
    if not fit.estimator.penalty:
        return cost
    slopes, share = estimates[summary.intercept :] * _scales(fit), L1_RATIO[fit.estimator.penalty]
    penalty = share * np.abs(slopes).sum() + (1 - share) * (slopes @ slopes) / 2
    return cost + fit.strength * float(penalty)


@memoised
def _scales(fit: Fit) -> Vector:
    return Standardised.of(fit.least_squares).scales


def _advice(fit: Fit, runs: list[Solution]) -> tuple[str, str]:
    """The solver to choose and why, read from the table, whose direct solvers go simplest first."""
    if fit.estimator.solvers == ("auto",):
        return "auto", f"Only the automatic solver fits {fit.estimator.label}."
    accurate = {run.name: run for run in runs if run.digits >= ENOUGH_DIGITS and not run.shortfall}
    if "svd" in accurate and fit.least_squares.rank < fit.design.problem.parameters:
        return "svd", (
            "Many fits are equally good here, and SVD gives the one with the smallest coefficients."
        )
    if direct := [run for run in accurate.values() if run.direct]:
        best = direct[0]
        text = f"{best.label} is the simplest solver that is accurate here, with {_kept(best)}."
        poor = [run for run in runs if run.direct and run.name not in accurate]
        return best.name, " ".join([text, *(f"{run.label} has {_kept(run)}." for run in poor)])
    if iterative := [run for run in accurate.values() if run.descent]:
        best = min(iterative, key=lambda run: run.walk.iterations)
        return best.name, (
            f"Besides Automatic, only iterative solvers are accurate here. {best.label} needs the "
            f"fewest steps: {best.walk.iterations:,}, for {_kept(best)}."
        )
    return "auto", f"No solver tried here but Automatic has {ENOUGH_DIGITS} correct digits."


def _kept(run: Solution) -> str:
    return f"{run.digits:.1f} correct digits"

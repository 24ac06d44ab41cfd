"""Every solver on the same data."""

import math
from dataclasses import dataclass

from webapp.analysis.fitting import Analysis
from webapp.analysis.solvers import SOLVERS, Solver, job_of
from webapp.analysis.solving import Solution, solution
from webapp.analysis.spec import Run

SAFE_TO_SQUARE = 1e4


@dataclass(frozen=True)
class Comparison:
    trials: list[tuple[str, Solver, Solution | None, float]]  # the last is the cost reached
    condition: float
    lost: int
    advice: str


def comparison(analysis: Analysis) -> Comparison:
    chosen, fit = analysis.spec.run, analysis.least_squares
    trials = []
    for name, solver in SOLVERS.items():
        solved, cost = None, math.nan
        if name == "auto" or (
            name in analysis.kind.solvers and analysis.affords(job_of(name), len(SOLVERS))
        ):
            solved = solution(analysis, Run(solver=name, scale=chosen.scale, seed=chosen.seed))  # type: ignore[arg-type]
            if not (solved.direct and solved.direct.breakdown):
                cost = fit.summary.rss(solved.estimates) / (2 * fit.problem.total_weight)
        trials.append((name, solver, solved, cost))
    lost = min(16, round(math.log10(fit.condition))) if 1 <= fit.condition < math.inf else 16
    return Comparison(trials, fit.condition, lost, _advice(analysis))


def _advice(analysis: Analysis) -> str:
    fit = analysis.least_squares
    if analysis.kind.solvers == ("auto",):
        return f"Only the automatic solver fits {analysis.kind.label}."
    if analysis.kind_name == "ridge":
        return (
            "For ridge, choose Automatic; of the iterative solvers, "
            "conjugate gradient needs the fewest steps."
        )
    if fit.rank < fit.problem.parameters:
        return (
            "Many fits are equally good here, so choose SVD, which gives "
            "the one with the smallest coefficients."
        )
    if fit.condition > SAFE_TO_SQUARE:
        return (
            "These columns are nearly dependent, so choose QR, or Automatic for "
            "every digit, and avoid the normal equation."
        )
    if analysis.kind_name == "simple":
        return "Any direct solver is accurate here, and the closed form is the simplest."
    return (
        "These columns are well conditioned, so the normal equation, which "
        "does the least work, is accurate enough."
    )

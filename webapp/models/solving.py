"""What a chosen solver reaches, judged against the optimum."""

import sys
from dataclasses import dataclass
from time import perf_counter
from typing import Annotated, Literal, cast

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import asdict

from webapp import regression
from webapp.formatting import listed, number
from webapp.formula.transforms import Vector
from webapp.models.fit import Fit, memoised
from webapp.models.solvers import LABELS, SOLVERS
from webapp.options import HUGE, Count, Finite, Option, Rate

FEWEST_DIGITS = 4  # fewer, and the equation on the page would be wrong
UNASKED_STEPS, UNASKED_WORK = (100, 10_000), 2e8  # bounds on a run that nobody asked for
COSTS = {"half_mse": "MSE/2", "mse": "MSE"}


class Run(Struct, frozen=True):
    solver: Annotated[str, Option("Solver", choices=LABELS)] = "auto"
    rate: Annotated[
        Rate | None, Option("Learning rate", "automatic", "a number above 0, such as 0.1")
    ] = None
    iterations: Annotated[Count | None, Option("Iterations", "enough", limited=True)] = None
    batch: Annotated[Count | None, Option("Rows a step", "automatic")] = None
    seed: Annotated[int, Meta(ge=0, le=sys.maxsize), Option("Random seed", "0")] = 0
    start: Annotated[
        tuple[Finite, ...] | None,
        Option("Start at", "zeros", "one number for each term, such as 0,1", tied_to=("terms",)),
    ] = None
    scale: Annotated[bool, Option("Scale the columns first")] = True
    cost: Annotated[Literal["half_mse", "mse"], Option("Cost", choices=COSTS)] = "half_mse"


@dataclass(frozen=True)
class Solution:
    run: Run
    status: str
    estimates: Vector
    digits: float
    seconds: float
    direct: regression.DirectRun | None = None
    descent: regression.Descent | None = None

    @property
    def name(self) -> str:
        return self.run.solver

    @property
    def label(self) -> str:
        return SOLVERS[self.name].label

    @property
    def title(self) -> str:
        """Tells overlaid runs apart."""
        return f"{self.label} at {number(self.walk.rate, 3)}" if self.walk.rate > 0 else self.label

    @property
    def walk(self) -> regression.Descent:
        assert self.descent, "only an iterative solver has a walk"
        return self.descent

    @property
    def outcome(self) -> str:
        if self.status == "direct":
            return "solved" if self.digits >= FEWEST_DIGITS else "lost its digits"
        return "stopped short" if self.status == "stopped" else self.status

    @property
    def shortfall(self) -> str:
        """A sentence for every chart, if this is not the optimum."""
        return "" if self.outcome in ("solved", "converged") else f"{self.label} {self.outcome}."

    @property
    def drawable_shortfall(self) -> bool:
        """A runaway would flatten everything else on a chart."""
        finite = self.status != "diverged" and np.fmax.reduce(np.abs(self.estimates)) < HUGE
        return bool(self.shortfall and finite)


def solve(fit: Fit, run: Run) -> Solution:
    check_solver(fit, run.solver)
    return _solve(fit, run if SOLVERS[run.solver].iterates else Run(run.solver))


def default_descent(fit: Fit) -> Solution:
    steps = np.clip(UNASKED_WORK // fit.least_squares.summary.factor.size, *UNASKED_STEPS)
    return solve(fit, Run("gd", iterations=int(steps)))


def check_solver(fit: Fit, name: str) -> None:
    if name not in (names := fit.estimator.solvers):
        able = [f"{SOLVERS[other].label} ({other})" for other in names]
        raise regression.UnsuitableSolver(
            f"The solver {SOLVERS[name].label} {why_not(fit, name)}. "
            f"Choose {listed(able, len(able), 'or')}."
        )


def why_not(fit: Fit, name: str) -> str:
    if name == "closed" and fit.estimator.inference:
        return "takes one predictor, and this model has several terms"
    return f"cannot fit {fit.estimator.label}"


@memoised
def _solve(fit: Fit, run: Run) -> Solution:
    solver, least_squares = SOLVERS[run.solver], fit.least_squares
    optimum = fit.optimum.coefficients
    if run.solver == "auto":
        return Solution(run, "direct", optimum, 16, fit.summarised.seconds)
    fit.require(solver.job, solver.label)
    began = perf_counter()
    if not solver.iterates:
        direct = regression.solve_direct(least_squares, cast(regression.DirectSolver, run.solver))
        seconds = perf_counter() - began
        digits = regression.correct_digits(least_squares, direct.estimates)
        return Solution(run, "direct", direct.estimates, digits, seconds, direct)
    if run.start and len(run.start) != len(optimum):
        raise regression.BadStart(
            f"“start” needs one number for each of {listed(fit.design.encoding.names)}, "
            f"and has {len(run.start)}."
        )
    options = asdict(run)
    descent = regression.descend(
        least_squares,
        options.pop("solver"),
        regression.DescentOptions(**options, ridge=fit.strength),
    )
    seconds = perf_counter() - began
    digits = regression.correct_digits(
        least_squares, descent.estimates, optimum if fit.strength else None
    )
    return Solution(run, descent.status, descent.estimates, digits, seconds, descent=descent)

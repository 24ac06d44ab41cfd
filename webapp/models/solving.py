"""What a chosen solver reaches, judged against the optimum."""

import math
import sys
from collections.abc import Iterable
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
from webapp.models.jobs import admit
from webapp.models.solvers import LABELS, SOLVERS
from webapp.options import HUGE, Count, Finite, Option, Rate
from webapp.regression.iterative.descent import stepping_work
from webapp.regression.iterative.trace import MOST_NUMBERS
from webapp.regression.least_squares.direct import DUST
from webapp.scheduling import take_turn

FEWEST_DIGITS = 4  # fewer, and the equation on the page would be wrong
UNASKED_STEPS, UNASKED_WORK = (100, 10_000), 2e8  # bounds on a run that nobody asked for
RATE_DIGITS = 7  # of a rate that someone chose
UNSEEN = 1e-8  # of y's spread: a converged run's fitted values are nearer than this
Outcome = Literal[
    "solved", "lost its digits",
    "converged", "near the optimum", "stopped short", "oscillated", "diverged",
]  # fmt: skip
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
    outcome: Outcome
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
        return f"{self.label} at {self.rate}" if self.walk.rate > 0 else self.label

    @property
    def rate(self) -> str:
        return number(self.walk.rate, RATE_DIGITS if self.run.rate else 3)

    @property
    def walk(self) -> regression.Descent:
        assert self.descent, "only an iterative solver has a walk"
        return self.descent

    @property
    def status(self) -> str:
        """The outcome in the few words that programs are promised."""
        if not self.descent:
            return "direct"
        return "converged" if self.outcome == "converged" else self.descent.status

    @property
    def shortfall(self) -> bool:
        """Whether it ended anywhere but at the optimum."""
        return self.outcome not in ("solved", "converged")

    @property
    def drawable(self) -> bool:
        """A runaway would flatten everything else on a chart."""
        return self.outcome != "diverged" and bool(np.fmax.reduce(np.abs(self.estimates)) < HUGE)

    @property
    def drawable_shortfall(self) -> bool:
        return self.shortfall and self.drawable


def solve(fit: Fit, run: Run) -> Solution:
    check_solver(fit, run.solver)
    solver = SOLVERS[run.solver]
    if run.solver != "auto":
        fit.require(solver.job, solver.label)
    return _solve(fit, run if solver.iterates else Run(run.solver))


def default_descent(fit: Fit) -> Solution:
    steps = np.clip(UNASKED_WORK // fit.least_squares.summary.factor.size, *UNASKED_STEPS)
    return solve(fit, Run("gd", iterations=int(steps)))


def cost_name(fit: Fit, run: Run) -> str:
    return COSTS[run.cost] + (" + penalty" if fit.estimator.penalty else "")


def affordable(fit: Fit, runs: Iterable[Run]) -> bool:
    """Whether the request's budget covers all of these runs, each at its longest."""
    unit = regression.work(fit.design.problem, "descent")
    return fit.affords("descent", math.ceil(sum(_work(fit, run) for run in set(runs)) / unit))


def _work(fit: Fit, run: Run) -> float:
    solver = SOLVERS[run.solver]
    work = 0.0 if run.solver == "auto" else regression.work(fit.design.problem, solver.job)
    return work + (stepping_work(fit.least_squares, *_method(fit, run)) if solver.iterates else 0)


def _method(fit: Fit, run: Run) -> tuple[regression.Method, regression.DescentOptions]:
    options = asdict(run)
    return options.pop("solver"), regression.DescentOptions(**options, ridge=fit.strength)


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
        return Solution(run, "solved", optimum, 16, fit.summarised.seconds)
    if not solver.iterates:
        name = cast(regression.DirectSolver, run.solver)
        admit(fit.design.problem, solver.job)
        began = perf_counter()
        direct = regression.solve_direct(least_squares, name)
        seconds = perf_counter() - began
        digits = regression.correct_digits(least_squares, direct.estimates)
        kept = digits >= FEWEST_DIGITS or _reads_as_optimum(fit, direct.estimates)
        return Solution(
            run, "solved" if kept else "lost its digits", direct.estimates, digits, seconds, direct
        )
    if run.start and len(run.start) != len(optimum):
        raise regression.BadStart(
            f"“start” needs one number for each of {listed(fit.design.encoding.names)}, "
            f"and has {len(run.start)}."
        )
    descent, seconds = _descend(fit, run)
    digits = regression.correct_digits(
        least_squares, descent.estimates, optimum if fit.strength else None
    )
    outcome = _outcome(fit, descent)
    return Solution(run, outcome, descent.estimates, digits, seconds, descent=descent)


def _descend(fit: Fit, run: Run) -> tuple[regression.Descent, float]:
    """A run's steps count towards its turn once it proves long, so a quick one never queues."""
    admit(problem := fit.design.problem, "descent")
    began = perf_counter()

    def queue_up() -> None:
        nonlocal began
        paused = perf_counter()
        take_turn(_work(fit, run), _memory(problem))
        began += perf_counter() - paused

    descent = regression.descend(fit.least_squares, *_method(fit, run), queue_up)
    return descent, perf_counter() - began


def _memory(problem: regression.Problem) -> int:
    """Bytes while stepping: the landscape's matrices, the history, and a block of rows."""
    terms = problem.parameters
    return 8 * (4 * terms * min(problem.rows, terms) + 4 * MOST_NUMBERS)


def _outcome(fit: Fit, descent: regression.Descent) -> Outcome:
    if descent.status == "diverged":
        return "diverged"
    if _reads_as_optimum(fit, descent.estimates):
        return "converged"
    if descent.status == "converged":
        return "near the optimum" if descent.batch else "converged"
    return "oscillated" if descent.ending == "oscillating" else "stopped short"


def _reads_as_optimum(fit: Fit, estimates: Vector) -> bool:
    digits = digits_needed(fit)
    pairs = zip(without_dust(fit, estimates), without_dust(fit), strict=True)
    return all(number(reached, digits) == number(best, digits) for reached, best in pairs)


def digits_needed(fit: Fit) -> int:
    """Four digits, or more where large terms cancel, so that the equation shown still fits."""
    with np.errstate(all="ignore"):
        largest = np.nanmax(np.abs(fit.optimum.coefficients * _sizes(fit)[:-1]), initial=0)
        cancellation = float(largest / fit.least_squares.summary.spreads[-1])
    if not 100 < cancellation < math.inf:
        return 4
    return min(15, math.ceil(math.log10(cancellation)) + 2)


def without_dust(fit: Fit, estimates: Vector | None = None) -> Vector:
    """Coefficients (..., k), the optimum's by default, with 0 for what rounding left of a zero.

    Each is judged by what its term adds to y, so one that is tiny because of its units stays.
    """
    optimum, sizes = fit.optimum.coefficients, _sizes(fit)
    estimates = optimum if estimates is None else estimates
    unseen = UNSEEN * (fit.least_squares.summary.spreads[-1] or sizes[-1])
    with np.errstate(all="ignore"):
        is_zero = np.abs(optimum) * sizes[:-1] <= min(DUST * sizes[-1], unseen)
        return np.where(is_zero & (np.abs(estimates) * sizes[:-1] <= unseen), 0.0, estimates)


def without_dust_squared(fit: Fit, rss: float) -> float:
    """A residual sum of squares, or 0 for what rounding left of a perfect fit's."""
    summary, size = fit.least_squares.summary, _sizes(fit)[-1]
    dust = min(DUST * size, UNSEEN * (summary.spreads[-1] or size))
    return 0.0 if math.sqrt(rss / summary.total_weight) <= dust else rss


def _sizes(fit: Fit) -> Vector:
    """(k + 1,): the root mean square of each term's column, and of y."""
    summary = fit.least_squares.summary
    return np.append(np.ones(int(summary.intercept)), np.hypot(summary.means, summary.spreads))

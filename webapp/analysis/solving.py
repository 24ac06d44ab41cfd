"""What the chosen solver reaches, judged against the optimum."""

from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import cast

import numpy as np
from msgspec.structs import replace

from webapp import regression
from webapp.analysis.cache import weigh
from webapp.analysis.fitting import Analysis
from webapp.analysis.prose import listed, number
from webapp.analysis.remedies import LEAST_SQUARES
from webapp.analysis.solvers import SOLVERS, check_solver, job_of
from webapp.analysis.spec import HUGE, Run
from webapp.analysis.transforms import Vector
from webapp.messages import Notice, Refusal, Remedy, counted

FEWEST_DIGITS = 4  # fewer, and the equation on the page would be wrong
UNASKED_STEPS, UNASKED_WORK = (100, 10_000), 2e8  # bounds on a run that nobody asked for
AUTOMATIC = Remedy("Use the automatic solver", {"solver": None, "view": None})


@dataclass(frozen=True)
class Solution:
    run: Run
    status: str
    estimates: Vector
    digits: float
    seconds: float
    direct: regression.DirectRun | None = None
    descent: regression.Descent | None = None
    notices: tuple[Notice, ...] = ()

    @property
    def nbytes(self) -> int:
        """A run also holds its own scaled copy of the summary, and that copy's square."""
        if self.descent:
            return 2 * self.descent.landscape.squares.A.nbytes + 3 * self.descent.path.nbytes
        return weigh(self.direct) + self.estimates.nbytes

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
        return bool(
            self.shortfall
            and self.status != "diverged"
            and np.fmax.reduce(np.abs(self.estimates)) < HUGE
        )


def solution(analysis: Analysis, run: Run | None = None) -> Solution:
    """By default the run that the page is about, which on the Descent tab is always a descent."""
    if run is None:
        run = analysis.spec.run
        if analysis.spec.view.view == "descent" and "gd" in analysis.kind.solvers:
            run = _iterative(run)
    if not SOLVERS[run.solver].iterates:
        run = Run(solver=run.solver)
    return analysis.remember(run, lambda: _solve(analysis, run))


def shown_descent(analysis: Analysis) -> Solution:
    """The chosen solver's own run or, if it takes no steps, a default descent."""
    if "gd" not in analysis.kind.solvers:
        raise Refusal(
            "Descent here needs a cost shaped like a smooth bowl, and "
            f"that of {analysis.kind.label} is not.",
            remedies=[
                Remedy("Descend on least squares", LEAST_SQUARES),
                Remedy("Descend on ridge", {"penalty": "ridge", "lambda": None, "loss": None}),
            ],
        )
    if (chosen := solution(analysis)).descent:
        return chosen
    steps = np.clip(UNASKED_WORK // analysis.least_squares.summary.factor.size, *UNASKED_STEPS)
    return solution(analysis, Run(solver="gd", iterations=int(steps)))


def overlays(analysis: Analysis) -> list[Solution]:
    for solver, _ in analysis.spec.view.also:
        check_solver(solver, analysis.kind, field="also")
    return [
        solution(analysis, replace(analysis.spec.run, solver=solver, rate=rate))
        for solver, rate in analysis.spec.view.also
    ]


def _iterative(run: Run) -> Run:
    return run if SOLVERS[run.solver].iterates else replace(run, solver="gd")


def _solve(analysis: Analysis, run: Run) -> Solution:
    fit, optimum = analysis.least_squares, analysis.model.coefficients
    if run.solver == "auto":
        return Solution(run, "direct", optimum, 16, analysis.optimum.seconds)
    analysis.require(job_of(run.solver), SOLVERS[run.solver].label)
    began = perf_counter()
    if not SOLVERS[run.solver].iterates:
        direct = regression.solve_direct(fit, cast(regression.DirectSolver, run.solver))
        seconds = perf_counter() - began
        digits = regression.correct_digits(fit, direct.estimates)
        notices = tuple(_about_digits(analysis, direct, digits))
        return Solution(run, "direct", direct.estimates, digits, seconds, direct, notices=notices)
    if run.start and len(run.start) != len(optimum):
        raise Refusal(
            f"“start” needs one number for each of {listed(analysis.design.encoding.names)}, "
            f"and has {len(run.start)}.",
            field="start",
            remedies=[Remedy("Start from zero", {"start": None})],
        )
    options = regression.DescentOptions(
        run.rate,
        run.iterations,
        run.batch,
        run.seed,
        run.start,
        run.scale,
        run.cost,
        analysis.strength,
    )
    descent = regression.descend(fit, cast(regression.Method, run.solver), options)
    seconds = perf_counter() - began
    digits = regression.correct_digits(
        fit, descent.estimates, optimum if analysis.strength else None
    )
    notices = tuple(_about_descent(analysis, run, descent, digits))
    return Solution(
        run, descent.status, descent.estimates, digits, seconds, descent=descent, notices=notices
    )


def _about_digits(
    analysis: Analysis, direct: regression.DirectRun, digits: float
) -> Iterator[Notice]:
    if digits < FEWEST_DIGITS:
        condition = number(analysis.least_squares.condition, 2)
        cause = direct.breakdown or (
            f"Rounding left it {counted(int(digits), 'correct digit')}, "
            "because the columns are nearly "
            f"dependent (condition number {condition}) or differ hugely in size."
        )
        remedies = [Remedy("Use QR", {"solver": "qr"})] * (
            direct.name != "qr" and analysis.kind.inference
        )
        yield Notice(
            "inaccurate",
            f"{SOLVERS[direct.name].label} missed the optimum. {cause}",
            [*remedies, AUTOMATIC],
            True,
        )


def _about_descent(
    analysis: Analysis, run: Run, descent: regression.Descent, digits: float
) -> Iterator[Notice]:
    steps = counted(descent.iterations, "step")
    scale = [] if run.scale else [Remedy("Scale the columns", {"scale": None, "rate": None})]
    if descent.status == "diverged":
        cause = f"The rate {number(descent.rate, 3)} is too large for this method"
        if descent.rate >= descent.max_stable_rate:
            cause = (
                f"The rate {number(descent.rate, 3)} is above this data’s limit "
                f"of {number(descent.max_stable_rate, 3)}"
            )
        text = f"{cause}, so each step overshoots further. The run was stopped after {steps}."
        yield Notice("diverged", text, [Remedy("Use a stable rate", {"rate": None}), *scale], True)
    elif descent.status == "stopped":
        causes = {
            "iterations": f"The run had used its {steps}",
            "work": f"The run reached the work limit for one run after {steps}",
            "crawling": f"The run was crawling, and was stopped after {steps}",
        }
        remedies = list(scale)
        if run.iterations and descent.ending == "iterations":
            remedies.append(Remedy("Let it run on", {"iterations": None}))
        if run.rate:
            remedies.append(Remedy("Use the automatic rate", {"rate": None}))
        elif run.solver != "cg" and not scale:
            remedies.append(Remedy("Try conjugate gradient", {"solver": "cg"}))
        valley = (
            " Unscaled columns make a long, narrow valley." * (descent.condition > 100) * len(scale)
        )
        text = f"{causes[descent.ending]}, with {counted(int(digits), 'correct digit')}.{valley}"
        yield Notice("not_converged", text, remedies, True)

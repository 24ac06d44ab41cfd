"""One loop for every iterative solver: it takes steps, records them and knows when to stop."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, repeat
from math import log, sqrt
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints, norm
from ..errors import BadStart
from ..least_squares.fits import Fit
from .landscape import Landscape, Space, landscape_of
from .optimisers import Method, Steps, adam, batch_gradient, conjugate_gradients, heavy_ball
from .trace import Trace
from .tuning import (
    DEFAULT_STOCHASTIC_WORK,
    OPERATIONS,
    QUICK_WORK,
    RUN_WORK,
    Schedule,
    affordable_steps,
    step_work,
    tune,
)

Ending = Literal["converged", "diverged", "oscillating", "iterations", "work", "crawling"]

DEFAULT_BATCH = 32
# How near the fitted values must come to the optimum's, as a share of y's spread. A stochastic
# run never settles: it aims for the second, and has arrived if it ends within the third.
TOLERANCE, STOCHASTIC_TOLERANCE, NOISE_FLOOR = 1e-9, 2e-4, 2e-2
BLOW_UP = 1e6  # times the cost at the start
PATIENCE = 2_000  # steps before a run can be said to crawl
AT_LIMIT, NEAR_LIMIT = 1e-6, 1e-2  # a rate's relative distance from the stability limit


@dataclass(frozen=True)
class DescentOptions:
    """None asks for a value that suits the data."""

    rate: float | None = None
    iterations: int | None = None
    batch: int | None = None  # for minibatch
    seed: int = 0
    start: Sequence[float] | None = None  # (k,), in original units; zeros by default
    scale: bool = True
    cost: Literal["half_mse", "mse"] = "half_mse"
    ridge: float = 0.0  # λ


@dataclass(frozen=True, eq=False)
class Contours:
    """The cost over two parameters, the others at the optimum: minimum + d·hessian·d/2.

    There d = point − optimum, and in original units a point is origin + axes @ point.
    """

    optimum: Floats  # (2,)
    hessian: Floats  # (2, 2)
    minimum: float
    origin: Floats  # (k,)
    axes: Floats  # (k, 2)


@dataclass(frozen=True, eq=False)
class Descent:
    """Costs, gradients and rates are those of the chosen cost."""

    name: Method
    ending: Ending
    estimates: Floats  # (k,), in original units
    iterations: int
    rate: float  # a stochastic run starts at this, and slows; NaN for cg
    best_rate: float  # NaN for adam and cg, like the limit
    max_stable_rate: float
    momentum: float
    batch: int | None  # None if every step uses every row
    schedule: Schedule | None  # how the rate falls, with a batch
    steps: Ints  # (m,): 0, 1, 2 and so on, thinned if there are over 2,000
    cost: Floats  # (m,)
    excess: Floats  # (m,): cost − minimum, without cancellation
    minimum: float
    path: Floats  # (m, k), in the space descended in
    start: Floats  # (k,), in the space descended in
    landscape: Landscape
    cost_factor: int  # the chosen cost over the half mean squared error

    @property
    def status(self) -> Literal["converged", "stopped", "diverged"]:
        return self.ending if self.ending in ("converged", "diverged") else "stopped"

    @property
    def has_limit(self) -> bool:
        """Whether `max_stable_rate` is exact. With a batch it is a guide, and the rate falls."""
        return self.batch is None and self.max_stable_rate > 0

    @property
    def at_limit(self) -> bool:
        return self.has_limit and abs(self.rate / self.max_stable_rate - 1) <= AT_LIMIT

    @property
    def miss(self) -> float:
        """How far the last fitted values are from the optimum's, as a share of y's spread."""
        return sqrt(self.excess[-1] / self.cost_factor / _goal(self.landscape, 1.0))

    @property
    def space(self) -> Space:
        return self.landscape.space

    @cached_property
    def original_path(self) -> Floats:
        """(m, k), in original units."""
        return self.space.to_original(self.path)

    @property
    def condition(self) -> float:
        """The Hessian's greatest eigenvalue over its least: 1 for a bowl, large for a valley."""
        least, greatest = self.landscape.eigenvalues
        return greatest / least

    @cached_property
    def optimum(self) -> Floats:
        """(k,), in the space descended in."""
        return self.landscape.nearest_optimum(self.start)

    def contours(self, first: int, second: int) -> Contours:
        pair = [first, second]
        axes = np.zeros((2, len(self.start)))
        axes[[0, 1], pair] = 1.0
        hessian = np.array([self.landscape.hessian_times(axis)[pair] for axis in axes])
        origin = self.space.to_original(self.optimum - self.optimum[pair] @ axes)
        moves = self.space.to_original(axes).T
        return Contours(self.optimum[pair], hessian * self.cost_factor, self.minimum, origin, moves)


@np.errstate(over="ignore", invalid="ignore")  # a diverging run is cut before it overflows
def descend(
    fit: Fit,
    method: Method,
    options: DescentOptions | None = None,
    going_long: Callable[[], None] = lambda: None,
) -> Descent:
    """Run an iterative solver on the fit's problem. The same options give the same run.

    Most runs end far sooner than they might. One that does not calls `going_long`, once.
    """
    options = options or DescentOptions()
    landscape = landscape_of(fit, options.scale, options.ridge)
    start = _start(landscape, options)
    batch, planned = _plan(fit, method, options)
    tuning = tune(landscape, method, batch, start)
    factor = 2 if options.cost == "mse" else 1
    rate_factor = 1 if method == "adam" else factor  # Adam divides the gradient's size out
    rate = options.rate * rate_factor if options.rate and method != "cg" else tuning.default

    decay = min(rate, tuning.default) * landscape.eigenvalues[0] / 3
    schedule = Schedule(decay, max(planned, PATIENCE)) if batch else None
    rates = schedule.rates(rate) if schedule else repeat(rate)
    gradient = batch_gradient(landscape, batch, options.seed) if batch else landscape.gradient
    if method == "cg":
        steps = conjugate_gradients(start, landscape)
    elif method == "adam":
        steps = adam(start, gradient, rate)
    else:
        steps = heavy_ball(start, gradient, rates, tuning.momentum)
    quick = affordable_steps(fit, method, batch, QUICK_WORK)
    steps = islice(_announced(steps, quick, going_long), planned)
    goal = _goal(landscape, STOCHASTIC_TOLERANCE if batch else TOLERANCE)
    blow_up = np.inf if method == "adam" else BLOW_UP
    if abs(rate / tuning.limit - 1) <= AT_LIMIT and options.iterations is None and not batch:
        steps = islice(steps, PATIENCE)  # it would swing for ever
    budget = planned if options.iterations is None and not batch else 0  # 0: never give up early
    trace, theta, ending = _iterate(landscape, start, steps, goal, blow_up, budget)
    taken = int(trace.steps[-1])
    if ending in (None, "crawling"):
        last, overshoot = trace.excess[-1], rate / tuning.limit - 1
        # A stochastic cost is noisy, so it has risen only if it ends above where it began.
        has_risen = last > (trace.excess[0] if batch else trace.excess.min())
        if batch and last <= _goal(landscape, NOISE_FLOOR):
            ending = "converged"
        elif overshoot > AT_LIMIT and has_risen:
            ending = "diverged"
        elif abs(overshoot) < NEAR_LIMIT and options.rate and not batch:
            ending = "oscillating"
        elif taken < planned:
            ending = "crawling"
        else:
            ending = "iterations" if planned == options.iterations else "work"

    return Descent(
        name=method,
        ending=ending,
        estimates=landscape.space.to_original(theta),
        iterations=taken,
        rate=rate / rate_factor,
        best_rate=tuning.best / rate_factor,
        max_stable_rate=tuning.limit / rate_factor,
        momentum=tuning.momentum,
        batch=batch,
        schedule=schedule,
        steps=trace.steps,
        cost=(landscape.minimum + trace.excess) * factor,
        excess=trace.excess * factor,
        minimum=landscape.minimum * factor,
        path=np.array(trace.path),
        start=start,
        landscape=landscape,
        cost_factor=factor,
    )


def stepping_work(fit: Fit, method: Method, options: DescentOptions) -> float:
    """The most that a run's steps can take, in the units of `work`."""
    batch, planned = _plan(fit, method, options)
    return OPERATIONS * planned * step_work(fit, method, batch)


def _plan(fit: Fit, method: Method, options: DescentOptions) -> tuple[int | None, int]:
    """The rows that a step uses, unless it uses all, and the most steps to take."""
    rows, batch = (
        fit.problem.rows,
        {"sgd": 1, "minibatch": options.batch or DEFAULT_BATCH}.get(method),
    )
    if batch and batch >= rows:
        batch = None
    work = DEFAULT_STOCHASTIC_WORK if batch and options.iterations is None else RUN_WORK
    most = affordable_steps(fit, method, batch, work)
    if batch and most * batch > rows:
        # Over whole passes through the rows, the batches' errors largely cancel.
        most = most * batch // rows * rows // batch
    return batch, most if options.iterations is None else min(most, options.iterations)


def _announced(steps: Steps, quick: int, going_long: Callable[[], None]) -> Steps:
    yield from islice(steps, quick)
    if (step := next(steps, None)) is not None:
        going_long()
        yield step
        yield from steps


def _start(landscape: Landscape, options: DescentOptions) -> Floats:
    k = len(landscape.optimum)
    given = np.zeros(k) if options.start is None else np.array(options.start, dtype=float)
    if given.shape != (k,):
        raise BadStart(f"The start needs {k} numbers, one for each term.")
    start = landscape.space.from_original(given)
    if not landscape.excess(start[None])[0] < 1e307:
        raise BadStart("That start is too far away to have a cost. Begin nearer.")
    return start


def _goal(landscape: Landscape, tolerance: float) -> float:
    """The excess cost at which the fitted values are within tolerance, or within rounding."""
    size, spread = norm(landscape.squares.b), float(landscape.fit.summary.spreads[-1])
    return max(tolerance * (spread or size or 1.0), 1e-14 * size) ** 2 / 2


def _iterate(
    landscape: Landscape, theta: Floats, steps: Steps, goal: float, blow_up: float, budget: int
) -> tuple[Trace, Floats, Ending | None]:
    """Take the steps in stretches, since the costs of a whole stretch are one matrix product."""
    trace = Trace(len(theta))
    trace.extend([theta], landscape.excess(theta[None]))
    if trace.excess[0] <= goal:
        return trace, theta, "converged"
    ceiling = blow_up * (trace.excess[0] + landscape.minimum)
    longest = min(max(64, 2**22 // landscape.squares.A.size), 2048)
    while stretch := list(islice(steps, min(int(trace.steps[-1]) + 16, longest))):
        excess = landscape.excess(np.array(stretch))
        ends = np.flatnonzero((excess <= goal) | ~(excess < min(ceiling, 1e307)))
        used = ends[0] + (excess[ends[0]] < 1e307) if len(ends) else len(stretch)
        if used:
            trace.extend(stretch[:used], excess[:used])
            theta = stretch[used - 1]
        if len(ends):
            return trace, theta, "converged" if excess[ends[0]] <= goal else "diverged"
        if budget and _crawls(trace, goal, budget):
            return trace, theta, "crawling"
    return trace, theta, None


def _crawls(trace: Trace, goal: float, planned: int) -> bool:
    """Whether, at its recent rate of linear convergence, the run needs far too many steps."""
    taken = int(trace.steps[-1])
    if taken < PATIENCE:
        return False
    earlier, now = trace.excess[trace.steps <= taken // 2].min(), trace.excess.min()
    pace = log(earlier / now) / (taken / 2)
    return bool(trace.excess[-1] <= trace.excess[0]) and pace * 3 * planned < log(now / goal)

"""One loop for every iterative solver: it takes steps, records them and knows when to stop."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count, islice, repeat
from math import log
from typing import Literal

import numpy as np
from propcache import cached_property

from ..arrays import Floats, Ints, norm
from ..errors import BadStart
from ..least_squares.fits import Fit
from .landscape import Landscape, Space, landscape_of
from .optimisers import Method, Steps, adam, batch_gradient, conjugate_gradients, heavy_ball
from .trace import Trace
from .tuning import DEFAULT_STOCHASTIC_WORK, RUN_WORK, Tuning, affordable_steps, tune

Ending = Literal["converged", "diverged", "iterations", "work", "crawling"]

DEFAULT_BATCH = 32
WORKED_UPDATES = 3
# How near the fitted values must come to the optimum's, as a share of y's spread. A stochastic
# run never settles: it aims for the second, and has arrived if it ends within the third.
TOLERANCE, STOCHASTIC_TOLERANCE, NOISE_FLOOR = 1e-9, 2e-4, 2e-2
BLOW_UP = 1e6  # times the cost at the start
PATIENCE = 2_000  # steps before a run can be said to crawl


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
class Update:
    """One step, in the space descended in. Arrays are (k,)."""

    before: Floats
    gradient: Floats
    after: Floats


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
    steps: Ints  # (m,): 0, 1, 2 and so on, thinned if there are over 2,000
    cost: Floats  # (m,)
    excess: Floats  # (m,): cost − minimum, without cancellation
    minimum: float
    path: Floats  # (m, k), in the space descended in
    updates: Sequence[Update]  # the first few
    start: Floats  # (k,), in the space descended in
    landscape: Landscape
    cost_factor: int  # the chosen cost over the half mean squared error

    @property
    def status(self) -> Literal["converged", "stopped", "diverged"]:
        return self.ending if self.ending in ("converged", "diverged") else "stopped"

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
def descend(fit: Fit, method: Method, options: DescentOptions | None = None) -> Descent:
    """Run an iterative solver on the fit's problem. The same options give the same run."""
    options = options or DescentOptions()
    landscape = landscape_of(fit, options.scale, options.ridge)
    start = _start(landscape, options)
    batch = {"sgd": 1, "minibatch": options.batch or DEFAULT_BATCH}.get(method)
    if batch and batch >= fit.problem.rows:
        batch = None
    tuning = tune(landscape, method, batch, start)
    factor = 2 if options.cost == "mse" else 1
    rate_factor = 1 if method == "adam" else factor  # Adam divides the gradient's size out
    rate = options.rate * rate_factor if options.rate and method != "cg" else tuning.default

    work = DEFAULT_STOCHASTIC_WORK if batch and options.iterations is None else RUN_WORK
    most = affordable_steps(landscape, method, batch, work)
    if batch and most * batch > fit.problem.rows:
        # Over whole passes through the rows, the batches' errors largely cancel.
        most = most * batch // fit.problem.rows * fit.problem.rows // batch
    planned = most if options.iterations is None else min(most, options.iterations)
    steps = _steps(landscape, method, start, rate, tuning, batch, planned, options.seed)
    first = list(islice(steps, min(WORKED_UPDATES, planned)))
    steps = islice(chain(first, steps), planned)
    goal = _goal(landscape, STOCHASTIC_TOLERANCE if batch else TOLERANCE)
    blow_up = np.inf if method == "adam" else BLOW_UP
    budget = planned if options.iterations is None and not batch else 0  # 0: never give up early
    trace, theta, ending = _iterate(landscape, start, steps, goal, blow_up, budget)
    taken = int(trace.steps[-1])
    if ending is None:
        if batch and trace.excess[-1] <= _goal(landscape, NOISE_FLOOR):
            ending = "converged"
        elif rate > tuning.limit and trace.excess[-1] > trace.excess.min():
            ending = "diverged"
        elif taken < planned:
            ending = "crawling"
        else:
            ending = "iterations" if planned == options.iterations else "work"

    points = [start, *(after for after, _ in first)]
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
        steps=trace.steps,
        cost=(landscape.minimum + trace.excess) * factor,
        excess=trace.excess * factor,
        minimum=landscape.minimum * factor,
        path=np.array(trace.path),
        updates=[
            Update(before, gradient * factor, after)
            for before, (after, gradient) in zip(points, first[:taken], strict=False)
        ],
        start=start,
        landscape=landscape,
        cost_factor=factor,
    )


def _start(landscape: Landscape, options: DescentOptions) -> Floats:
    k = len(landscape.optimum)
    given = np.zeros(k) if options.start is None else np.array(options.start, dtype=float)
    if given.shape != (k,):
        raise BadStart(f"The start needs {k} numbers, one for each term.")
    start = landscape.space.from_original(given)
    if not landscape.excess(start[None])[0] < 1e307:
        raise BadStart("That start is too far away to have a cost. Begin nearer.")
    return start


def _steps(
    landscape: Landscape,
    method: Method,
    start: Floats,
    rate: float,
    tuning: Tuning,
    batch: int | None,
    planned: int,
    seed: int,
) -> Steps:
    if method == "cg":
        return conjugate_gradients(start, landscape)
    if method == "adam":
        return adam(start, landscape.gradient, rate)
    if batch is None:
        return heavy_ball(start, landscape.gradient, repeat(rate), tuning.momentum)
    # Robbins-Monro: the noise dies away only if the rate decays, as 1/step and finally to zero.
    decay = min(rate, tuning.default) * landscape.eigenvalues[0] / 3
    end = max(planned, PATIENCE)
    rates = (rate * (1 - step / end) / (1 + decay * step) for step in count())
    return heavy_ball(start, batch_gradient(landscape, batch, seed), rates, 0.0)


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
    while stretch := [after for after, _ in islice(steps, min(trace.steps[-1] + 16, longest))]:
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

"""Inference for one slope by simulation, beside what the t distribution says of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from webapp import regression
from webapp.formatting import listed
from webapp.formula.transforms import Vector
from webapp.messages import counted
from webapp.models.errors import BadSimulation
from webapp.models.fit import Fit, memoised
from webapp.options import Option
from webapp.regression import Plan, Scheme
from webapp.scheduling import take_turn

MOST_DRAWS = 100_000
MOST_CELLS = 20_000_000  # of the design, which a simulation holds whole
USUAL_SIZE = 30


class Simulating(Struct, frozen=True):
    simulate: Annotated[Scheme | None, Option(tied_to=("tab",))] = None
    draws: Annotated[
        int,
        Meta(ge=1, le=MOST_DRAWS),
        Option("Draws", "1000", f"a whole number from 1 to {MOST_DRAWS:,}", tied_to=("tab",)),
    ] = 1000
    size: Annotated[
        Annotated[int, Meta(ge=2)] | None,
        Option("Rows a sample", "automatic", tied_to=("rows", "tab")),
    ] = None
    term: Annotated[str | None, Option("Slope of", tied_to=("terms", "tab"))] = None


class Tally(NamedTuple):
    """Of the draws so far that have a slope."""

    counted: int
    mean: float
    sd: float
    low: float
    high: float
    flagged: int  # shuffles as steep as the data, or samples whose interval misses
    judged: int  # that could have been flagged

    @property
    def p(self) -> float:
        """The data is itself one of the shuffles, so this is never 0."""
        return (self.flagged + 1) / (self.counted + 1)


class Theory(NamedTuple):
    """A t distribution for the slopes."""

    centre: float
    scale: float
    df: float


class Drawn(NamedTuple):
    x: Vector
    y: Vector
    centre: tuple[float, float]  # a point of its line


@dataclass(frozen=True, eq=False)
class Simulation:
    plan: Plan
    least_squares: regression.TallFit
    index: int
    term: str
    level: float
    theory: Theory
    found: regression.Resamples

    @property
    def slopes(self) -> Vector:
        return self.found.slopes

    @property
    def observed(self) -> float:
        """The slope of all the rows, which is the truth if they are a population."""
        return float(self.least_squares.coefficients[self.index])

    @cached_property
    def margins(self) -> Vector:
        """Half of each draw's own t interval."""
        kinds, places = np.unique(self.found.df, return_inverse=True)
        critical = np.array([regression.critical_t(df, self.level) for df in kinds])
        return np.asarray(critical[places] * self.found.std_errors)

    @cached_property
    def flagged(self) -> np.ndarray:
        rounding = 1e-9 * max(abs(self.observed), np.nan_to_num(self.theory.scale))
        if self.plan.scheme == "permutation":
            return np.asarray(np.abs(self.slopes) >= abs(self.observed) - rounding)
        return np.asarray(np.abs(self.slopes - self.observed) > self.margins + rounding)

    def tally(self, draws: int | None = None) -> Tally:
        slopes = self.slopes[:draws][np.isfinite(self.slopes[:draws])]
        if not len(slopes):
            return Tally(0, math.nan, math.nan, math.nan, math.nan, 0, 0)
        unit = np.abs(slopes).max() or 1.0  # squares would overflow first
        sd = unit * np.std(slopes / unit, ddof=1) if len(slopes) > 1 else math.nan
        low, high = np.quantile(slopes, [(1 - self.level) / 2, (1 + self.level) / 2])
        is_shuffle = self.plan.scheme == "permutation"
        judged = len(slopes) if is_shuffle else int(np.isfinite(self.margins[:draws]).sum())
        flagged = int(self.flagged[:draws].sum())
        return Tally(len(slopes), slopes.mean(), sd, low, high, flagged, judged)

    @cached_property
    def points(self) -> Drawn:
        """Every row, on axes where the slope is that of a line through them."""
        x, y = regression.added_variable(self.least_squares, self.index)
        return self._drawn(x, y, self.least_squares.problem.row_weights)

    def points_of(self, draws: Sequence[int]) -> Iterator[Drawn]:
        x, y, (_, level) = self.points
        weights = self.least_squares.problem.row_weights
        for rows in self.plan.rows_of(draws):
            if self.plan.scheme == "permutation":
                shuffled = level + (y[rows] - level) * np.sqrt(weights[rows] / weights)
                yield self._drawn(x, shuffled, weights)
            else:
                yield self._drawn(x[rows], y[rows], weights[rows])

    def _drawn(self, x: Vector, y: Vector, weights: Vector) -> Drawn:
        if not self.least_squares.problem.intercept:
            return Drawn(x, y, (0, 0))
        return Drawn(x, y, (np.average(x, weights=weights), np.average(y, weights=weights)))


def slope_names(fit: Fit) -> list[str]:
    pairs = zip(fit.design.encoding.names, fit.least_squares.coefficients, strict=True)
    return [name for name, value in list(pairs)[fit.formula.intercept :] if not math.isnan(value)]


def planned(fit: Fit, wanted: Simulating, seed: int) -> tuple[Plan, str]:
    """The plan and the term, if the simulation can be run."""
    least, scheme, names = fit.least_squares, wanted.simulate or "bootstrap", slope_names(fit)
    rows, rank = least.problem.rows, least.rank
    if not fit.estimator.inference:
        message = f"Simulation refits by least squares, and this fit is {fit.estimator.label}."
        raise BadSimulation(message, "estimator")
    if not (names and isinstance(least, regression.TallFit) and least.df_resid):
        message = "Simulation needs a slope, and more rows than terms."
        raise BadSimulation(message, "simulate")
    if (term := wanted.term or names[0]) not in names:
        raise BadSimulation(f"“{term[:60]}” is not among the slopes: {listed(names)}.", "term")
    size = rows
    if scheme == "samples":
        size = wanted.size or min(rows - 1, max(min(USUAL_SIZE, rows // 2), 2 * rank))
        if size > rows:
            raise BadSimulation(f"A sample cannot hold more than the {rows:,} rows.", "size")
    plan = Plan(scheme, rows, size, rank, seed)
    most = (fit.limits.work - fit.work - plan.work(0)) // (plan.work(1) - plan.work(0))
    if most < 1 or (scheme != "permutation" and rows * rank > MOST_CELLS):
        message = f"{rows:,} rows by {counted(rank, 'term')} are too many to simulate here."
        raise BadSimulation(message, "simulate")
    if wanted.draws > most:
        message = f"This server’s limit on work allows {counted(int(most), 'draw')} of this model."
        raise BadSimulation(message, "draws", int(most))
    return plan, term


def simulate(fit: Fit, wanted: Simulating, seed: int) -> Simulation:
    return _simulate(fit, *planned(fit, wanted, seed), wanted.draws)


@memoised
def _simulate(fit: Fit, plan: Plan, term: str, draws: int) -> Simulation:
    least, index = fit.least_squares, fit.design.encoding.names.index(term)
    assert isinstance(least, regression.TallFit)
    take_turn(plan.work(draws), 8 * plan.rows * (3 * plan.rank + 8))
    found = regression.resample(least, index, plan, draws)
    return Simulation(plan, least, index, term, fit.model.level, _theory(fit, plan, index), found)


def _theory(fit: Fit, plan: Plan, index: int) -> Theory:
    least, error = fit.least_squares, float(fit.coefficients.std_error[index])
    centre = 0.0 if plan.scheme == "permutation" else float(least.coefficients[index])
    if plan.scheme != "samples":
        return Theory(centre, error, fit.covariance.df if fit.covariance else least.df_resid)
    # Exact for normal rows, with the finite population correction.
    df = max(1, plan.size - plan.rank + 1)
    return Theory(centre, error * math.sqrt((plan.rows - plan.size) / df), df)

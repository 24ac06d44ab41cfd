"""Which predictors matter most, and which terms a page lists when there are too many to read."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from webapp import regression
from webapp.formula.transforms import Vector
from webapp.models.fit import Fit, memoised

MOST_LISTED = 60
MOST_OF_ONE_TERM = 12
PAIRS, PAIRS_WORK = (500, 40_000), 4_000_000  # bounds on the pairs of rows, and on pairs × terms


def strengths(fit: Fit) -> Vector:
    """The size of each coefficient once standardised; 0 for the intercept."""
    first = int(fit.formula.intercept)
    factors = regression.standardising_factors(fit.least_squares)
    return np.append(
        np.zeros(first), np.nan_to_num(np.abs(fit.optimum.coefficients[first:] * factors))
    )


def strongest_first(fit: Fit) -> list[int]:
    return [int(index) for index in np.argsort(-strengths(fit), kind="stable")]


class Importance(NamedTuple):
    """Standard deviations by which a predictor moves the fit, per standard deviation of y."""

    name: str
    size: float  # for one with a single slope, its standardised coefficient
    margin: float  # half that coefficient's interval
    has_sign: bool


@memoised
def importance(fit: Fit) -> list[Importance]:
    """Whole predictors, the largest first. Centring and baselines make no difference."""
    first, table, encoding = int(fit.formula.intercept), fit.coefficients, fit.design.encoding
    factors = regression.standardising_factors(fit.least_squares)
    slopes = {
        name: Importance(name, estimate * factor, (high - estimate) * factor, True)
        for (piece, *_), factor, estimate, high in zip(
            encoding.pieces[first:],
            factors,
            table.estimate[first:],
            table.high[first:],
            strict=True,
        )
        if (name := piece.factor.column) in fit.formula.alone and piece.level is None
    }
    others = [name for name in fit.formula.predictors if name not in slopes]
    found = [*slopes.values(), *_permutation_importance(fit, others)]
    return sorted((each for each in found if np.isfinite(each.size)), key=lambda e: -abs(e.size))


def _permutation_importance(fit: Fit, names: list[str]) -> Iterator[Importance]:
    """How far the fit moves when a predictor takes another row's value: the RMS change over √2.

    For a single slope this equals the size of its standardised coefficient.
    """
    if not names:
        return
    problem, count = fit.design.problem, len(fit.sample.rows)
    pairs = int(np.clip(PAIRS_WORK // (len(names) * len(fit.formula.terms)), *PAIRS))
    if count**2 <= pairs:
        rows, donors = np.divmod(np.arange(count**2), count)
    else:
        rows, donors = np.random.default_rng(0).integers(count, size=(2, pairs))
    inputs = {name: fit.sample.inputs[name][rows] for name in fit.formula.predictors}
    weights = problem.row_weights / problem.row_weights.max()
    before = fit.optimum.predict(fit.design.encoding.matrix(inputs))
    for name in names:
        swapped = fit.design.encoding.matrix({**inputs, name: fit.sample.inputs[name][donors]})
        with np.errstate(all="ignore"):
            change = (fit.optimum.predict(swapped) - before) / fit.least_squares.summary.spreads[-1]
            size = np.sqrt(np.average(change**2, weights=weights[rows] * weights[donors]) / 2)
        yield Importance(name, float(size), np.nan, False)


def listed_terms(fit: Fit) -> list[int]:
    """Indexes in order. The strongest are kept, and no large category crowds the others out."""
    first, count = int(fit.formula.intercept), fit.design.problem.parameters
    if count <= MOST_LISTED:
        return list(range(count))
    widths = fit.design.encoding.widths
    term_of = np.repeat(np.arange(len(widths)), widths)
    taken: Counter[int] = Counter()
    listed = list(range(first))
    for index in strongest_first(fit):
        if index >= first and len(listed) < MOST_LISTED:
            taken[term := int(term_of[index - first])] += 1
            if taken[term] <= MOST_OF_ONE_TERM:
                listed.append(index)
    return sorted(listed)

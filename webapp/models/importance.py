"""Which terms a page leads with, and which it lists when there are too many to read."""

from collections import Counter

import numpy as np

from webapp import regression
from webapp.formula.transforms import Vector
from webapp.models.fit import Fit

MOST_LISTED = 60
MOST_OF_ONE_TERM = 12


def strengths(fit: Fit) -> Vector:
    """The size of each coefficient once standardised; 0 for the intercept."""
    first = int(fit.formula.intercept)
    factors = regression.standardising_factors(fit.least_squares)
    return np.append(
        np.zeros(first), np.nan_to_num(np.abs(fit.optimum.coefficients[first:] * factors))
    )


def strongest_first(fit: Fit) -> list[int]:
    return [int(index) for index in np.argsort(-strengths(fit), kind="stable")]


def leading_predictors(fit: Fit) -> list[str]:
    pieces = fit.design.encoding.pieces
    return list(
        dict.fromkeys(
            piece.factor.column for index in strongest_first(fit) for piece in pieces[index]
        )
    )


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
            taken[term := term_of[index - first]] += 1
            if taken[term] <= MOST_OF_ONE_TERM:
                listed.append(index)
    return sorted(listed)

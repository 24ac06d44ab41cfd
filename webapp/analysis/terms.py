"""Which terms a page leads with, and which it lists when there are too many to read."""

from collections import Counter

import numpy as np

from webapp import regression
from webapp.analysis.fitting import Analysis
from webapp.analysis.transforms import Vector

MOST_LISTED = 60
MOST_OF_ONE_TERM = 12


def strengths(analysis: Analysis) -> Vector:
    """The size of each coefficient once standardised; 0 for the intercept."""
    first = int(analysis.formula.intercept)
    factors = regression.standardising_factors(analysis.least_squares)
    return np.append(
        np.zeros(first), np.nan_to_num(np.abs(analysis.model.coefficients[first:] * factors))
    )


def strongest_first(analysis: Analysis) -> list[int]:
    return [int(index) for index in np.argsort(-strengths(analysis), kind="stable")]


def leading_predictors(analysis: Analysis) -> list[str]:
    pieces = analysis.design.encoding.pieces
    return list(
        dict.fromkeys(
            piece.factor.column for index in strongest_first(analysis) for piece in pieces[index]
        )
    )


def listed_terms(analysis: Analysis) -> list[int]:
    """Indexes in order. The strongest are kept, and no large category crowds the others out."""
    first, count = int(analysis.formula.intercept), analysis.design.problem.parameters
    if count <= MOST_LISTED:
        return list(range(count))
    widths = analysis.design.encoding.widths
    term_of = np.repeat(np.arange(len(widths)), widths)
    taken: Counter[int] = Counter()
    listed = list(range(first))
    for index in strongest_first(analysis):
        if index >= first and len(listed) < MOST_LISTED:
            taken[term := term_of[index - first]] += 1
            listed += [index] * (taken[term] <= MOST_OF_ONE_TERM)
    return sorted(listed)

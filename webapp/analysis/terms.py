"""Which coefficients a page lists when there are too many to read."""

import numpy as np

from webapp import regression
from webapp.analysis.fitting import Analysis

MOST_LISTED = 60
MOST_OF_ONE_TERM = 12


def listed_terms(analysis: Analysis) -> list[int]:
    """Indexes in order. The strongest are kept, and no large category crowds the others out."""
    first, count = int(analysis.formula.intercept), analysis.design.problem.parameters
    if count <= MOST_LISTED:
        return list(range(count))
    standardised = analysis.model.coefficients[first:] * regression.standardising_factors(
        analysis.least_squares
    )
    strength = np.nan_to_num(np.abs(standardised))
    terms = np.split(np.arange(len(strength)), np.cumsum(analysis.design.encoding.widths)[:-1])
    offered = np.concatenate(
        [t[np.argsort(-strength[t])[:MOST_OF_ONE_TERM]] if len(t) > 1 else t for t in terms]
    )
    strongest = offered[np.argsort(-strength[offered], kind="stable")[: MOST_LISTED - first]]
    return [*range(first), *sorted((strongest + first).tolist())]

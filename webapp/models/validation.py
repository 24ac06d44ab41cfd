"""Error on rows held out: of a fit, and of the same model at each polynomial degree."""

import math
from dataclasses import dataclass, replace

import numpy as np

from webapp import regression
from webapp.formula.transforms import Vector
from webapp.models.encoding import Encoding
from webapp.models.fit import Fit, memoised
from webapp.models.jobs import admit
from webapp.options import HUGE

HIGHEST_DEGREE = 10
DEGREES_WORK = 4e10  # about a second; larger data gets fewer degrees


@dataclass(frozen=True)
class Degrees:
    """Root mean squared errors for degree 1, 2, and so on."""

    training: Vector
    held_out: Vector
    best: int  # the simplest within one standard error of the least held-out error


def held_out_error(fit: Fit, seed: int) -> tuple[float, int]:
    """The root mean squared error in cross-validation, and the number of folds."""
    error, folds = fit.estimator.held_out(fit.summarised, seed)
    return math.sqrt(error), folds


@memoised
def errors_by_degree(fit: Fit, seed: int) -> Degrees | None:
    """One fit of the highest degree, its terms in order of degree, holds all the lower ones."""
    design, each = fit.design, len(fit.design.numeric)
    if not 0 < 2 * each <= design.problem.rows or any(
        factor.power > 1 for term in fit.formula.terms if len(term) > 1 for factor in term
    ):
        return None
    largest = max(
        np.abs(design.extent(factor)).max()
        for name, factor in fit.formula.predictors.items()
        if name in design.numeric
    )
    top = min(max(HIGHEST_DEGREE, fit.formula.degree), fit.limits.degree)
    formula = fit.formula.of_degree(top, fit.table)
    rising = tuple(sorted(formula.terms, key=lambda term: max(factor.power for factor in term)))
    encoding = Encoding(replace(formula, terms=rising), design.encoding.categories)
    terms = encoding.matrix(fit.sample.inputs).terms
    for highest in range(top, 1, -1):
        X = regression.Matrix(terms[: len(terms) - each * (top - highest)])
        problem = replace(design.problem, X=X)
        work = regression.work(problem) + regression.work(problem, "validation")
        if (
            largest <= HUGE ** (1 / highest)
            and X.shape[1] + 2 <= 0.8 * problem.rows
            and work <= min(DEGREES_WORK, fit.limits.work)
        ):
            counts = (X.shape[1] - each * np.arange(highest)[::-1]).tolist()
            admit(problem, "fit")
            found = regression.cross_validate(regression.least_squares(problem), counts, seed)
            least = np.argmin(found.validated)
            rounding = (1e-9 * fit.least_squares.summary.spreads[-1]) ** 2
            close = found.validated <= found.validated[least] + found.std_error[least] + rounding
            return Degrees(
                np.sqrt(found.training), np.sqrt(found.validated), int(close.argmax()) + 1
            )
    return None

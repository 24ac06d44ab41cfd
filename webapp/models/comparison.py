"""Several models of one table, fitted to the rows that all can use, and F tests of nested ones."""

import math
from dataclasses import dataclass
from itertools import chain

import numpy as np
from msgspec.structs import replace

from webapp import regression
from webapp.formula.formula import Formula
from webapp.messages import Refusal
from webapp.models.covariance import covariance_of
from webapp.models.errors import AboutRows, BadComparison
from webapp.models.fit import Fit, with_inline
from webapp.models.jobs import admit
from webapp.models.validation import held_out_error
from webapp.regression import Matrix, Problem, Term

MOST_COMPARED = 6


@dataclass(frozen=True)
class Comparison:
    fits: list[Fit]  # the page's own model first

    @property
    def rows(self) -> int:
        return len(self.fits[0].sample.rows)


def compare(fit: Fit, others: list[Formula]) -> Comparison:
    """Every model gets the fit's weights, rows, estimator and errors."""
    formulas, source = [fit.formula, *others], fit.source
    if fit.model.move and any(_axes(each) != _axes(fit.formula) for each in others):
        raise BadComparison("Moved points have no place in a model of other columns. Reset them.")
    for formula in others:
        source = with_inline(source, formula, fit.limits)
    names = dict.fromkeys(chain(*map(_axes, formulas)))
    holed = [name for name in names if source.value.columns[name].gaps.any()]
    fits, work = [], 0.0
    for place, formula in enumerate(formulas):
        complete = tuple(name for name in holed if name not in _axes(formula))
        try:
            model = replace(fit.model, formula=formula, complete=complete)
            fits.append(Fit(source, model, fit.limits, spent=work))
        except Refusal as error:
            rows = error.rows if isinstance(error, AboutRows) else ()
            message = f"{formula.text(source.value)[:200]} cannot be compared. {error.message}"
            raise BadComparison(message, rows, place) from None
        work = fits[-1].work
    return Comparison(fits)


def nested_test(one: Fit, other: Fit) -> regression.FTest | None:
    """If one model is the other with some restrictions, whatever their terms are called."""
    small, large = sorted((one, other), key=lambda each: each.least_squares.rank)
    lower, upper = small.least_squares, large.least_squares
    if (
        one.formula.response != other.formula.response
        or not (one.estimator.inference and other.estimator.inference and upper.df_resid)
        or lower.rank == upper.rank
        or lower.residual_norm < upper.residual_norm * (1 - 1e-9)
        or not large.affords("fit", 2)
    ):
        return None
    key = _joint_test, small.model, small.source
    return large.memo.child(key, lambda: _joint_test(small, large)).value


def validated_error(fit: Fit, seed: int) -> float:
    """The root mean squared error in cross-validation; NaN where that does not apply."""
    job = fit.estimator.validation_job
    if not job or fit.design.problem.rows < 4 or not fit.affords(job, MOST_COMPARED):
        return math.nan
    try:
        return held_out_error(fit, seed)[0]
    except regression.OutOfRange:
        return math.nan


def _axes(formula: Formula) -> list[str]:
    return [formula.response.column, *formula.predictors]


def _joint_test(small: Fit, large: Fit) -> regression.FTest | None:
    """Fit the small model's columns and then the large one's, which must already span them."""
    first, second = small.design.problem, large.design.problem
    shared = set(_recipes(small))
    added = [
        t for t, recipe in zip(second.X.terms, _recipes(large), strict=True) if recipe not in shared
    ]
    if second.intercept and not first.intercept:
        added.append(Term(((np.ones(first.rows), 1),)))
    X = Matrix([*first.X.terms, *added])
    problem = Problem(X, first.y, first.weights, first.intercept)
    admit(problem, "fit")
    joint = regression.least_squares(problem)
    if joint.underdetermined or joint.rank != large.least_squares.rank:
        return None
    robust = covariance_of(joint, large.design, large.table, large.model)
    return regression.sequential_test(joint, first.X.shape[1], X.shape[1], robust)


def _recipes(fit: Fit) -> list[frozenset[object]]:
    """What makes each term of the matrix, so that one in both models is fitted only once."""
    encoding = fit.design.encoding
    return [
        frozenset((factor, tuple(levels.get(factor, ()))) for factor in term)
        for term, levels in zip(fit.formula.terms, encoding.kept, strict=True)
    ]

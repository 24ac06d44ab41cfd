"""Error on the fitted rows beside error on rows held out, for this model and by degree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from webapp import regression
from webapp.analysis.encoding import Encoding
from webapp.analysis.fitting import Analysis
from webapp.analysis.formula import Formula, in_order, powers_of
from webapp.analysis.prose import number
from webapp.analysis.remedies import RIDGE, refitted
from webapp.analysis.spec import HUGE
from webapp.analysis.transforms import Vector, transformed
from webapp.messages import Remedy

HIGHEST_DEGREE = 10
DEGREES_WORK = 4e10  # about a second; larger data gets fewer degrees
SHARE_UNASKED = 10  # past a tenth of the work limit, a prediction should not wait for it
NOTABLE_GAP = 1.25


@dataclass(frozen=True)
class Degrees:
    """Root mean squared errors for degree 1, 2, and so on."""

    training: Vector
    held_out: Vector

    @property
    def best(self) -> int:
        return int(np.argmin(self.held_out)) + 1


@dataclass(frozen=True)
class Overfitting:
    training: float
    held_out: float
    verdict: str
    remedies: Sequence[Remedy] = ()
    degrees: Degrees | None = None


def overfitting(analysis: Analysis) -> Overfitting:
    key = "overfitting", analysis.spec.run.seed, analysis.spec.view.validate
    return analysis.remember(key, lambda: _judge(analysis))


def _judge(analysis: Analysis) -> Overfitting:
    problem = analysis.design.problem
    training = math.sqrt(analysis.mean_square)
    if analysis.kind_name == "huber":
        return Overfitting(
            training,
            math.nan,
            "Cross-validation scores squared error, which Huber’s loss "
            "does not aim at, so it is not shown.",
        )
    if problem.rows < 4:
        return Overfitting(training, math.nan, "There are too few rows to hold any out.")
    if not analysis.affords(job := analysis.path_job or "validation"):
        return Overfitting(
            training, math.nan, "Cross-validating this model is past the server’s work limit."
        )
    if not (analysis.spec.view.validate or analysis.affords(job, SHARE_UNASKED)):
        verdict = "Cross-validating a model this large takes several seconds."
        return Overfitting(training, math.nan, verdict, [Remedy("Run it", {"validate": "1"})])
    held_out, folds = _held_out(analysis)
    method = (
        f"Each of {folds} parts of the rows was predicted by a fit to the others, scaling included."
    )
    degrees = _by_degree(analysis) if analysis.kind.inference else None
    remedies = []
    if (
        degrees
        and degrees.best != analysis.formula.degree
        and degrees.held_out.min() < 0.98 * held_out
    ):
        remedies.append(
            refitted(analysis, f"Use degree {degrees.best}", _of_degree(analysis, degrees.best))
        )
    if held_out > NOTABLE_GAP * training + 1e-9 * analysis.least_squares.summary.spreads[-1]:
        worse = f"{number(held_out / training, 2)} times as large" if training else "far larger"
        cause = "so the model has partly learned noise: it overfits"
        if problem.parameters <= 2:  # there is no simpler model to retreat to
            cause = "because single rows sway the line. More rows would steady it"
        verdict = f"The error on new rows is {worse}, {cause}."
        remedies += [RIDGE] * (not analysis.spec.model.penalty and problem.parameters > 3)
    else:
        verdict = (
            "The two are close, so the model does not overfit."
            if held_out >= 0
            else "Some rows cannot be predicted from the others."
        )
    return Overfitting(training, held_out, f"{verdict} {method}", remedies, degrees)


def _held_out(analysis: Analysis) -> tuple[float, int]:
    if penalty := analysis.spec.model.penalty:
        path = regression.penalty_path(
            analysis.least_squares, penalty, analysis.spec.run.seed, analysis.strength
        )
        return math.sqrt(path.cv_mean[-1]), path.folds
    found = regression.cross_validate(analysis.least_squares, seed=analysis.spec.run.seed)
    return math.sqrt(found.validated[0]), found.folds


def _of_degree(analysis: Analysis, degree: int) -> Formula:
    """As the Degree control would make it."""
    formula = analysis.formula
    joint = [term for term in formula.terms if len(term) > 1]
    return replace(
        formula,
        terms=in_order([*powers_of(formula.predictors.values(), degree, analysis.table), *joint]),
    )


def _by_degree(analysis: Analysis) -> Degrees | None:
    """One fit of the highest degree, its terms in order of degree, holds all the lower ones."""
    design = analysis.design
    if 2 * len(design.numeric) > design.problem.rows:  # not even the squares would fit
        return None
    if not design.numeric or any(
        factor.power > 1 for term in analysis.formula.terms if len(term) > 1 for factor in term
    ):
        return None
    sizes = [
        np.abs(
            transformed(analysis.formula.predictors[name].function, np.array(design.ranges[name]))
        ).max()
        for name in design.numeric
    ]
    limits, each = analysis.source.limits, len(design.numeric)
    top = min(max(HIGHEST_DEGREE, analysis.formula.degree), limits.degree)
    formula = _of_degree(analysis, top)
    rising = tuple(sorted(formula.terms, key=lambda term: max(factor.power for factor in term)))
    encoding = Encoding(replace(formula, terms=rising), design.encoding.categories)
    terms = encoding.matrix(design.inputs).terms
    for highest in range(top, 1, -1):
        X = regression.Matrix(terms[: len(terms) - each * (top - highest)])
        problem = replace(design.problem, X=X)
        work = regression.work(problem) + regression.work(problem, "validation")
        if (
            max(sizes) <= HUGE ** (1 / highest)
            and X.shape[1] + 2 <= 0.8 * problem.rows
            and work <= min(DEGREES_WORK, limits.work)
        ):
            counts = X.shape[1] - each * np.arange(highest)[::-1]
            found = regression.cross_validate(
                regression.least_squares(problem), counts.tolist(), analysis.spec.run.seed
            )
            return Degrees(np.sqrt(found.training), np.sqrt(found.validated))
    return None

"""A verdict on the error on the fitted rows beside the error on rows held out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from webapp.explain.remedies import RIDGE, refitted
from webapp.formatting import number
from webapp.messages import Remedy
from webapp.models.validation import Degrees, errors_by_degree, held_out_error
from webapp.query.analysis import Analysis
from webapp.regression import OutOfRange

SHARE_UNASKED = 10  # past a tenth of the work limit, a prediction should not wait for it
NOTABLE_GAP = 1.25


@dataclass(frozen=True)
class Overfitting:
    verdict: str
    remedies: Sequence[Remedy] = ()
    scores: tuple[float, float] | None = None  # RMSE in training, and held out
    degrees: Degrees | None = None


def overfitting(analysis: Analysis) -> Overfitting:
    fit, seed, problem = analysis.fit, analysis.spec.run.seed, analysis.fit.design.problem
    if not (job := fit.estimator.validation_job):
        return Overfitting(
            f"Cross-validation scores squared error, which {fit.estimator.label} "
            "does not aim at, so it is not shown."
        )
    if problem.rows < 4:
        return Overfitting("There are too few rows to hold any out.")
    if not fit.affords(job):
        return Overfitting("Cross-validating this model is past the server’s work limit.")
    if not (analysis.spec.view.validate or fit.affords(job, SHARE_UNASKED)):
        verdict = "Cross-validating a model this large takes several seconds."
        return Overfitting(verdict, [Remedy("Run it", {"validate": "1"})])
    try:
        training, (held_out, folds) = math.sqrt(fit.mean_square), held_out_error(fit, seed)
        degrees = errors_by_degree(fit, seed) if fit.estimator.inference else None
    except OutOfRange as error:
        return Overfitting(error.message)
    remedies = []
    if degrees and degrees.best != fit.formula.degree:
        formula = fit.formula.of_degree(degrees.best, fit.table)
        remedies.append(refitted(analysis, f"Use degree {degrees.best}", formula))
    verdict = "The two are close, so the model does not overfit."
    if math.isnan(held_out):
        verdict = "Some rows cannot be predicted from the others."
    elif held_out > NOTABLE_GAP * training + 1e-9 * fit.least_squares.summary.spreads[-1]:
        worse = f"{number(held_out / training, 2)} times as large" if training else "far larger"
        cause = "so the model has partly learned noise: it overfits"
        if problem.parameters <= 2:  # there is no simpler model to retreat to
            cause = "because single rows sway the line. More rows would steady it"
        verdict = f"The error on new rows is {worse}, {cause}."
        if not fit.estimator.penalty and problem.parameters > 3:
            remedies.append(RIDGE)
    tuned = (
        ", which also chose λ" if fit.estimator.path_job and fit.estimator.strength is None else ""
    )
    verdict += f" Each of {folds} parts of the rows was predicted by a fit to the others{tuned}."
    scores = None if math.isnan(held_out) else (training, held_out)
    return Overfitting(verdict, remedies, scores, degrees)

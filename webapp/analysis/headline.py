"""What stands above every tab: the equation, the scores, one sentence and the notices."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from webapp.analysis.equation import Equation, digits_needed, equation
from webapp.analysis.fitting import Analysis
from webapp.analysis.notices import notices
from webapp.analysis.prediction import predict_point
from webapp.analysis.prose import number, share
from webapp.analysis.solving import solution
from webapp.analysis.words import effect_sentences, r2_sentence
from webapp.messages import Notice, Refusal


@dataclass(frozen=True)
class Headline:
    equation: Equation
    scores: list[tuple[str, str, str]]  # name, meaning, value
    reading: str
    shortfall: str
    reached: Equation | None  # where the solver ended, if that is not the optimum
    notices: list[Notice]


def headline(analysis: Analysis) -> Headline:
    design, stats, solved = analysis.design, analysis.statistics, solution(analysis)
    digits = _digits(analysis)
    found = notices(analysis)
    with suppress(Refusal):  # the Predict tab explains it
        if point := predict_point(analysis):
            found = point.notices + found
    effects = effect_sentences(analysis) if len(analysis.formula.terms) == 1 else iter(())
    divisor = "sum of the weights" if analysis.spec.model.weights else "number of rows"
    return Headline(
        equation(design, analysis.model.coefficients, digits),
        [
            (
                "R²" if analysis.formula.intercept else "R², uncentred",
                "The share of the variation accounted for",
                share(stats.r2),
            ),
            ("RSS", "Residual sum of squares", number(stats.rss)),
            ("TSS", "Total sum of squares", number(stats.tss)),
            ("MSE", f"Mean squared error: RSS over the {divisor}", number(analysis.mean_square)),
            ("RMSE", "The root of MSE: a typical miss", number(analysis.mean_square**0.5)),
        ],
        next(effects, None) or r2_sentence(analysis),
        solved.shortfall,
        equation(design, solved.estimates, digits) if solved.drawable_shortfall else None,
        found,
    )


def _digits(analysis: Analysis) -> int:
    summary = analysis.least_squares.summary
    sizes = np.hypot(summary.means[:-1], summary.spreads[:-1])
    sizes = np.r_[np.ones(int(analysis.formula.intercept)), sizes]
    return digits_needed(analysis.model.coefficients, sizes, summary.spreads[-1])

"""What stands above every tab: the equation, the scores, and one sentence."""

from dataclasses import dataclass

from webapp.explain.equation import Equation, digits_needed, equation
from webapp.explain.sentences import effect_sentences, r2_sentence
from webapp.formatting import number, share
from webapp.models.fit import Fit
from webapp.models.solving import Solution


@dataclass(frozen=True)
class Headline:
    equation: Equation
    scores: list[tuple[str, str, str]]  # name, meaning, value
    reading: str
    shortfall: str
    reached: Equation | None  # where the solver ended, if that is not the optimum


def headline(fit: Fit, solved: Solution) -> Headline:
    design, stats, digits = fit.design, fit.statistics, digits_needed(fit)
    effects = effect_sentences(fit) if len(fit.formula.terms) == 1 else iter(())
    divisor = "sum of the weights" if fit.model.weights else "number of rows"
    return Headline(
        equation(design, fit.optimum.coefficients, digits),
        [
            (
                "R²" if fit.formula.intercept else "R², uncentred",
                "The share of the variation accounted for",
                share(stats.r2),
            ),
            ("RSS", "Residual sum of squares", number(stats.rss)),
            ("TSS", "Total sum of squares", number(stats.tss)),
            ("MSE", f"Mean squared error: RSS over the {divisor}", number(fit.mean_square)),
            ("RMSE", "The root of MSE: a typical miss", number(fit.mean_square**0.5)),
        ],
        next(effects, None) or r2_sentence(fit),
        solved.shortfall,
        equation(design, solved.estimates, digits) if solved.drawable_shortfall else None,
    )

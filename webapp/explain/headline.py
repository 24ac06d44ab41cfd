"""What stands above every tab: the equation, the scores, and one sentence."""

from dataclasses import dataclass

from webapp.explain.equation import Equation, fitted_equation
from webapp.explain.sentences import effect_sentences, r2_sentence
from webapp.formatting import number, share
from webapp.models.fit import Fit
from webapp.models.solving import Solution, without_dust_squared


@dataclass(frozen=True)
class Headline:
    equation: Equation
    scores: list[tuple[str, str, str]]  # name, meaning, value
    reading: str
    method: str  # said only where the equation would pass for that of least squares
    shortfall: bool
    solver: str
    reached: Equation | None  # where the solver ended, if that is not the optimum


def headline(fit: Fit, solved: Solution) -> Headline:
    stats = fit.statistics
    effects = effect_sentences(fit) if len(fit.formula.terms) == 1 else iter(())
    divisor = "sum of the weights" if fit.model.weights else "number of rows"
    rss = without_dust_squared(fit, stats.rss)
    mean_square = fit.mean_square if rss else 0.0
    return Headline(
        fitted_equation(fit),
        [
            (
                "R²" if fit.formula.intercept else "R², uncentred",
                "The share of the variation accounted for",
                share(stats.r2),
            ),
            ("RSS", "Residual sum of squares", number(rss)),
            ("TSS", "Total sum of squares", number(stats.tss)),
            ("MSE", f"Mean squared error: RSS over the {divisor}", number(mean_square)),
            ("RMSE", "The root of MSE: a typical miss", number(mean_square**0.5)),
        ],
        next(effects, None) or r2_sentence(fit),
        f"Fitted with {fit.estimator.label}, so outliers count for less." if fit.reweighted else "",
        solved.shortfall,
        solved.label,
        fitted_equation(fit, solved.estimates) if solved.drawable_shortfall else None,
    )

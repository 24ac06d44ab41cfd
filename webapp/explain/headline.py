"""What stands above every tab: the equation, the scores, and one sentence."""

import math
from dataclasses import dataclass

from webapp.explain.equation import Equation, fitted_equation
from webapp.explain.glossary import Statistic, defined
from webapp.explain.own_units import OwnUnits, own_units
from webapp.explain.sentences import effect_sentences, r2_sentence
from webapp.formatting import number, share
from webapp.models.fit import Fit
from webapp.models.solving import Solution, without_dust_squared


@dataclass(frozen=True)
class Headline:
    equation: Equation
    scores: list[Statistic]
    reading: str
    own: OwnUnits | None
    method: str  # said only where the equation would pass for that of least squares
    shortfall: bool
    solver: str
    reached: Equation | None  # where the solver ended, if that is not the optimum


def headline(fit: Fit, solved: Solution) -> Headline:
    stats = fit.statistics
    effects = effect_sentences(fit) if len(fit.formula.terms) == 1 else iter(())
    r2 = "R²" if fit.formula.intercept else "R², uncentred"
    scores = [defined(fit, "R²", share(stats.r2), r2)]
    if not math.isnan(fit.correlation):
        scores.append(defined(fit, "r", share(fit.correlation)))
    rss = without_dust_squared(fit, stats.rss)
    if test := fit.chi_square:
        scores += [defined(fit, "χ²", number(rss)), defined(fit, "χ²/df", number(test.f, 3))]
    else:
        if not math.isnan(stats.sigma):
            scores.append(defined(fit, "s", number(stats.sigma if rss else 0)))
        scores.append(defined(fit, "RSS", number(rss)))
    scores.append(defined(fit, "n", f"{len(fit.sample.rows):,}"))
    return Headline(
        fitted_equation(fit),
        scores,
        next(effects, None) or r2_sentence(fit),
        own_units(fit),
        f"Fitted with {fit.estimator.label}, so outliers count for less." if fit.reweighted else "",
        solved.shortfall,
        solved.label,
        fitted_equation(fit, solved.estimates) if solved.drawable_shortfall else None,
    )

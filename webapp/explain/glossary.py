"""Each statistic in one sentence, with its divisor."""

from typing import NamedTuple

from webapp.models.fit import Fit

DEFINITIONS = {
    "R²": "The share of the variation in y that the model accounts for: 1 − RSS/TSS.",
    "r": "Pearson’s correlation, from −1 to 1: the covariance of x and y over their two standard "
    "deviations, all with divisor n − 1.",
    "s": "The residual standard error, a typical miss: the root of RSS over n − k, for k "
    "coefficients.",
    "RSS": "The residual sum of squares: each row’s miss, squared, and added up with no divisor.",
    "χ²": "Each row’s miss over its stated uncertainty, squared, and added up with no divisor.",
    "χ²/df": "χ² over n − k: about 1 if the scatter is what the stated uncertainties would give.",
    "n": "The number of rows that the fit uses.",
    "TSS": "The total sum of squares: each y’s distance from {centre}, squared, and added up with "
    "no divisor.",
    "MSE": "The mean squared error: RSS over {total}.",
    "RMSE": "The root of the mean squared error: the root of RSS over {total}.",
    "Adjusted R²": "R² with a charge for each coefficient: 1 − (RSS over n − k) / (TSS over {df}).",
    "F": "The variation accounted for, over the number of slopes, against RSS over n − k; with "
    "robust errors, Wald’s form of that.",
    "AIC": "Akaike’s criterion, lower for a better model of the same y and rows: −2 × the "
    "log-likelihood, with variance RSS over n, plus 2 for each parameter.",
    "BIC": "The Bayesian criterion: like AIC, but charging ln n for each parameter.",
    "Estimate": "The coefficient: how far the fit moves for one more unit of its term.",
    "Std. error": "How much the estimate would vary from sample to sample; the classic one rests "
    "on RSS over n − k.",
    "t": "The estimate over its standard error.",
    "p": "If the true coefficient were 0, the chance of a t at least this far {side}.",
    "interval": "The estimate, give or take its standard error times the t that makes such "
    "intervals hold the truth in this share of samples.",
}
SIDES = {"two-sided": "from 0", "greater": "above 0", "less": "below 0"}


class Statistic(NamedTuple):
    name: str
    meaning: str
    value: str = ""


def defined(fit: Fit, term: str, value: str = "", name: str = "") -> Statistic:
    has_intercept = fit.formula.intercept
    meaning = DEFINITIONS[term].format(
        centre="the mean" if has_intercept else "zero",
        df="n − 1" if has_intercept else "n",
        total="n" if fit.design.problem.weights is None else "the sum of the weights",
        side=SIDES[fit.model.alternative],
    )
    return Statistic(name or term, meaning, value)

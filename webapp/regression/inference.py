"""Standard errors, tests and intervals for a least-squares fit, with the conventions of R's lm."""

from dataclasses import dataclass
from math import log, pi
from typing import Literal

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from .arrays import Floats, norm, norms, or_one, ratio
from .least_squares.fits import Fit, TallFit
from .least_squares.projection import unit_variances
from .matrix import Matrix, Problem
from .model import LinearModel
from .sandwich import Covariance, FTest, known, wald

Alternative = Literal["two-sided", "greater", "less"]


@dataclass(frozen=True, eq=False)
class CoefficientTable:
    """Each field is (k,), intercept first."""

    estimate: Floats
    std_error: Floats
    t: Floats
    p: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class ModelStatistics:
    rss: float
    tss: float
    mse: float
    r2: float
    adj_r2: float = np.nan
    sigma: float = np.nan
    f: float = np.nan
    f_p: float = np.nan
    df_model: float = np.nan
    df_resid: float = np.nan
    aic: float = np.nan
    bic: float = np.nan


@dataclass(frozen=True, eq=False)
class Prediction:
    """Each field is (m,). The mean's interval lies inside that for a new row of weight 1."""

    fit: Floats
    mean_low: Floats
    mean_high: Floats
    low: Floats
    high: Floats


def coefficient_table(
    model: LinearModel,
    robust: Covariance | None = None,
    level: float = 0.95,
    alternative: Alternative = "two-sided",
) -> CoefficientTable:
    """Only a least-squares fit gets more than its estimates. Intervals are always two-sided."""
    estimate = model.coefficients
    if not isinstance(model, TallFit):
        return CoefficientTable(estimate, *np.full((5, len(estimate)), np.nan))
    errors, df = standard_errors(model, robust), robust.df if robust else model.df_resid
    t = estimate / np.where(errors > 0, errors, np.nan)
    if alternative == "two-sided":
        p = 2 * stdtr(df, -np.abs(t))
    else:
        p = stdtr(df, t if alternative == "less" else -t)
    margin = critical_t(df, level) * errors
    return CoefficientTable(estimate, errors, t, p, estimate - margin, estimate + margin)


def standard_errors(fit: Fit, robust: Covariance | None = None) -> Floats:
    if not (robust and isinstance(fit, TallFit)):
        return fit.std_errors
    lengths = norms(fit.inverse_factor.T)
    inflation = robust.inflation(fit.inverse_factor / or_one(lengths)[:, None])
    return lengths * robust.sigma * np.sqrt(inflation)


def model_statistics(model: LinearModel, robust: Covariance | None = None) -> ModelStatistics:
    """Only a least-squares fit has degrees of freedom, and what follows from them."""
    problem, n = model.problem, model.problem.rows
    if not isinstance(model, Fit):
        return ModelStatistics(model.rss, model.tss, model.rss / n, model.r2)
    df_model, df_resid = model.rank - problem.intercept, model.df_resid
    r2, f, least = model.r2, np.nan, np.nan
    if isinstance(model, TallFit):
        explained = norm(model.effects[problem.intercept : -1])
        r2 = r2 if r2 > 0.5 else ratio(explained, model.total_norm) ** 2  # neither form cancels
        f = ratio(ratio(explained, model.sigma) ** 2, df_model)
        if robust:
            f = wald(model, np.eye(model.rank)[:, problem.intercept :], robust).f
        if model.sigma > 0:
            least = deviance(problem, model.residual_norm)
    return ModelStatistics(
        rss=model.rss,
        tss=model.tss,
        mse=model.rss / n,
        r2=r2,
        adj_r2=1 - (1 - r2) * ratio(n - problem.intercept, df_resid),
        sigma=np.nan if model.underdetermined else model.sigma,
        f=f,
        f_p=FTest(f, df_model, robust.df if robust else df_resid).p,
        df_model=df_model,
        df_resid=df_resid,
        aic=float(least + 2 * (model.rank + 1)),
        bic=float(least + log(n) * (model.rank + 1)),
    )


def deviance(problem: Problem, residual_norm: float) -> float:
    """−2 times the greatest normal log-likelihood of a fit with these residuals."""
    n = problem.rows
    log_weights = 0.0 if problem.weights is None else np.log(problem.weights).sum()
    return float(n * (log(2 * pi / n) + 1 + 2 * log(residual_norm)) - log_weights)


def predict(
    model: LinearModel,
    X: Matrix,
    robust: Covariance | None = None,
    level: float = 0.95,
    own: Floats | float = 1.0,
) -> Prediction:
    """Predictions at the rows of a matrix with the model's terms.

    `own` is one over each new row's weight. Its variance is pooled, whatever the covariance.
    """
    centre = model.predict(X)
    if not isinstance(model, TallFit):
        return Prediction(centre, *np.full((4, len(centre)), np.nan))
    variances = unit_variances(model, X)
    if robust:
        spread, blind = (unit_variances(model, X, axes) for axes in (robust.root, robust.blind))
        classic = or_one(variances)
        variances = np.where(variances > 0, classic * known(spread / classic, blind / classic), 0)
    sigma, df = (robust.sigma, robust.df) if robust else (model.sigma, model.df_resid)
    margin = critical_t(df, level) * sigma
    mean, single = margin * np.sqrt(variances), margin * np.sqrt(variances + own)
    return Prediction(centre, centre - mean, centre + mean, centre - single, centre + single)


def sequential_squares(fit: Fit) -> Floats:
    """(p,): the fall in RSS as each column of X joins those before it; NaN if it is dependent."""
    if not isinstance(fit, TallFit):
        return np.full(fit.problem.X.shape[1], np.nan)
    with np.errstate(over="ignore"):
        return np.where(fit.factors.kept, fit.effects**2, np.nan)[fit.problem.intercept : -1]


def standardising_factors(fit: Fit) -> Floats:
    """(p,): what turns a slope, or an end of its interval, into standard deviations of y per x.

    Without an intercept, root mean squares take the place of standard deviations.
    """
    spreads = fit.summary.spreads
    return spreads[:-1] * ratio(1.0, spreads[-1])


def f_tail(f: float, df_top: float, df_bottom: float) -> float:
    """The p-value of an F statistic."""
    return float(fdtrc(df_top, df_bottom, f))


def critical_t(df: float, level: float) -> float:
    return -float(stdtrit(df, (1 - level) / 2))

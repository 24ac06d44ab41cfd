"""Standard errors, tests and intervals for a least-squares fit, with the conventions of R's lm."""

from dataclasses import dataclass, replace
from math import log, pi
from typing import Literal

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from .arrays import Floats, norm, norms, or_one, ratio
from .least_squares.fits import Fit, TallFit
from .least_squares.projection import leverages, transformed_gram, unit_variances, whitening
from .matrix import Matrix
from .model import LinearModel

Errors = Literal["classic", "hc0", "hc1", "hc2", "hc3"]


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
    model: LinearModel, se: Errors = "classic", level: float = 0.95
) -> CoefficientTable:
    """Only a least-squares fit gets more than its estimates."""
    estimate = model.coefficients
    if not isinstance(model, TallFit):
        return CoefficientTable(estimate, *np.full((5, len(estimate)), np.nan))
    errors = standard_errors(model, se)
    t = estimate / np.where(errors > 0, errors, np.nan)
    p = 2 * stdtr(model.df_resid, -np.abs(t))
    margin = _critical_t(model, level) * errors
    return CoefficientTable(estimate, errors, t, p, estimate - margin, estimate + margin)


def standard_errors(fit: Fit, se: Errors = "classic") -> Floats:
    if se == "classic" or not isinstance(fit, TallFit) or not fit.sigma > 0:
        return fit.std_errors
    lengths = norms(fit.inverse_factor.T)
    directions = fit.inverse_factor / or_one(lengths)[:, None]
    shares = np.einsum("ij,ij->i", directions @ _sandwich_meat(fit, se), directions)
    return fit.std_errors * np.sqrt(np.maximum(shares, 0.0))  # type: ignore[no-any-return]


def model_statistics(model: LinearModel) -> ModelStatistics:
    """Only a least-squares fit has degrees of freedom, and what follows from them."""
    problem, n = model.problem, model.problem.rows
    if not isinstance(model, Fit):
        return ModelStatistics(model.rss, model.tss, model.rss / n, model.r2)
    df_model, df_resid = model.rank - problem.intercept, model.df_resid
    r2, f, deviance = model.r2, np.nan, np.nan
    if isinstance(model, TallFit):
        explained = norm(model.effects[problem.intercept : -1])
        r2 = r2 if r2 > 0.5 else ratio(explained, model.total_norm) ** 2  # neither form cancels
        f = ratio(ratio(explained, model.sigma) ** 2, df_model)
        if model.sigma > 0:
            log_weights = 0.0 if problem.weights is None else np.log(problem.weights).sum()
            deviance = n * (log(2 * pi / n) + 1 + 2 * log(model.residual_norm)) - log_weights
    return ModelStatistics(
        rss=model.rss,
        tss=model.tss,
        mse=model.rss / n,
        r2=r2,
        adj_r2=1 - (1 - r2) * ratio(n - problem.intercept, df_resid),
        sigma=np.nan if model.underdetermined else model.sigma,
        f=f,
        f_p=f_tail(f, df_model, df_resid),
        df_model=df_model,
        df_resid=df_resid,
        aic=float(deviance + 2 * (model.rank + 1)),
        bic=float(deviance + log(n) * (model.rank + 1)),
    )


def predict(model: LinearModel, X: Matrix, level: float = 0.95) -> Prediction:
    """Predictions at the rows of a matrix with the model's terms, with classic intervals."""
    centre = model.predict(X)
    if not isinstance(model, TallFit):
        return Prediction(centre, *np.full((4, len(centre)), np.nan))
    variances = unit_variances(model, X)
    margin = _critical_t(model, level) * model.sigma
    mean, single = margin * np.sqrt(variances), margin * np.sqrt(variances + 1)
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


def _critical_t(fit: Fit, level: float) -> float:
    return -float(stdtrit(fit.df_resid, (1 - level) / 2))


def _sandwich_meat(fit: TallFit, se: Errors) -> Floats:
    """The middle of the sandwich estimator, cov(Qᵀy)/σ²: the identity for constant variance."""
    squares = (fit.problem.weighted(fit.residuals) / fit.sigma) ** 2
    if se == "hc1":
        squares *= fit.problem.rows / fit.df_resid
    elif se != "hc0":
        # A row of leverage 1 has no residual, and so nothing to say about the variance.
        complement = 1 - leverages(fit)
        divisor = or_one(complement) ** (1 if se == "hc2" else 2)
        squares = np.where(complement > 0, squares / divisor, 0.0)
    problem = replace(fit.problem, weights=squares * fit.problem.row_weights)
    return transformed_gram(fit.factors.basis, problem, whitening(fit))

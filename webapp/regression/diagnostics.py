"""Checks of a least-squares fit, each linear in the rows.

They work on residuals times the roots of their weights, and give NaN where the fit is exact or
has too few rows to tell.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc, ndtr

from .arrays import Floats, norm, norms, ratio
from .errors import RegressionError
from .inference import f_tail
from .least_squares.fits import Fit, TallFit
from .least_squares.projection import coordinates, leverages, residualise
from .least_squares.solve import solve

SHAPIRO_ROWS = 5_000


@dataclass(frozen=True)
class Check:
    """A hypothesis test, with an effect size, which unlike the statistic does not grow with n."""

    statistic: float = np.nan
    p: float = np.nan
    effect: float = np.nan


@dataclass(frozen=True)
class Normality:
    statistic: float = np.nan  # Shapiro and Wilk's W
    p: float = np.nan
    skewness: float = np.nan
    kurtosis: float = np.nan  # in excess of the normal's 3


@dataclass(frozen=True, eq=False)
class Influence:
    """Arrays are (n,). At leverage 1 the other three are NaN."""

    leverage: Floats
    standardised: Floats
    studentised: Floats  # against the fit without that row
    cooks_distance: Floats
    most_influential: int | None  # an index; a row of leverage 1 outranks any distance


def influence(fit: Fit) -> Influence:
    if not isinstance(fit, TallFit):
        unknown = np.full(fit.problem.rows, np.nan)
        return Influence(unknown, unknown, unknown, unknown, None)
    leverage, scaled = leverages(fit), _scaled_residuals(fit)
    complement = np.where(leverage < 1, 1 - leverage, np.nan)
    standardised = (np.nan if scaled is None else scaled) / np.sqrt(complement)
    squares = standardised**2
    left = fit.df_resid - squares
    studentised = standardised * np.sqrt((fit.df_resid - 1) / np.where(left > 1e-12, left, np.nan))
    distance = squares * leverage / (complement * fit.rank)
    ranking = np.where(leverage == 1, np.inf, np.nan_to_num(distance, nan=-1.0))
    most = int(ranking.argmax()) if fit.df_resid and ranking.max() >= 0 else None
    return Influence(leverage, standardised, studentised, distance, most)


def durbin_watson(fit: Fit) -> Check:
    """The effect is the correlation of neighbouring residuals; p is two-sided and approximate."""
    if (scaled := _scaled_residuals(fit)) is None:
        return Check()
    n, df, steps = len(scaled), fit.df_resid, np.diff(scaled)
    statistic = float(steps @ steps) / df
    # A normal approximation to Durbin and Watson's upper bound d_U, whose distribution is the
    # statistic's own when the predictors change slowly from row to row.
    eigenvalues = 2 - 2 * np.cos(np.pi * np.arange(fit.rank, n) / n)
    spread = np.sqrt(2 * eigenvalues.var() / (df + 2))
    # Other predictors put the mean between d_U's and about 2, so take the conservative end.
    distance = max(2 - statistic, statistic - eigenvalues.mean(), 0.0)
    return Check(statistic, 2 * float(ndtr(-ratio(distance, spread))), 1 - statistic / 2)


def breusch_pagan(fit: Fit) -> Check:
    """Koenker's studentised test. The effect is the R² of squared residuals on the predictors."""
    problem, scaled = fit.problem, _scaled_residuals(fit)
    if not isinstance(fit, TallFit) or scaled is None or fit.df_resid < 2:
        return Check()
    squares = scaled**2 - np.mean(scaled**2)
    if squares.std() < 1e-10:
        return Check()
    if problem.intercept and problem.weights is None:
        explained = norm(coordinates(fit, squares[:, None])[:, 0])
        rank, share = fit.rank, (explained / norm(squares)) ** 2
    else:
        auxiliary = replace(problem, y=squares, weights=None, intercept=True)
        try:
            other = solve(auxiliary, try_float64=True)
        except RegressionError:  # a lone constant column cannot explain a changing variance
            return Check()
        rank, share = other.rank, max(other.r2, 0.0)
    if rank < 2:
        return Check()
    return Check(problem.rows * share, float(chdtrc(rank - 1, problem.rows * share)), share)


def normality(fit: Fit) -> Normality:
    if (scaled := _scaled_residuals(fit)) is None or fit.df_resid < 2 or scaled.std() < 1e-10:
        return Normality()
    scores = (scaled - scaled.mean()) / scaled.std()
    squares = scores * scores
    shape = float(squares @ scores) / len(scores), float(squares @ squares) / len(scores) - 3
    if len(scores) > SHAPIRO_ROWS:
        return Normality(np.nan, np.nan, *shape)
    from scipy.stats import shapiro  # slow to import, and needed only here

    test = shapiro(scores)
    return Normality(float(test.statistic), float(test.pvalue), *shape)


def reset(fit: Fit) -> Check:
    """Ramsey's F test of fitted² and fitted³. The effect is the share of RSS that they remove."""
    problem, scaled = fit.problem, _scaled_residuals(fit)
    if not isinstance(fit, TallFit) or scaled is None:
        return Check()
    # With an intercept, powers of the centred values span the same space and lose no digits.
    fitted = fit.fitted - fit.fitted.mean() if problem.intercept else fit.fitted
    if norm(problem.weighted(fitted)) <= 1e-9 * fit.total_norm:
        return Check()
    fitted = fitted / np.abs(fitted).max()
    square = fitted * fitted
    powers = np.array([square, square * fitted]).T
    added: list[Floats] = []
    for new, power in zip(problem.weighted(residualise(fit, powers)).T, powers.T, strict=True):
        for earlier in added:  # Gram-Schmidt
            new = new - (new @ earlier) * earlier
        if (size := norm(new)) > 1e-7 * norm(problem.weighted(power)):
            added.append(new / size)
    df = fit.df_resid - len(added)
    if not added or df < 1:
        return Check()
    gains = [scaled @ new for new in added]
    left = scaled - sum(gain * new for gain, new in zip(gains, added, strict=True))
    removed = float(np.dot(gains, gains))
    f = removed / len(added) / (max(float(left @ left), 1e-30) / df)
    return Check(f, f_tail(f, len(added), df), min(removed / fit.df_resid, 1.0))


def vif(fit: Fit) -> Floats:
    """(p,): each column's variance inflation; uncentred if there is no intercept."""
    if not isinstance(fit, TallFit):
        return np.full(fit.problem.X.shape[1], np.nan)
    first = fit.problem.intercept
    roots = norms(fit.inverse_factor[first:].T) * norms(fit.summary.centred[:, :-1])
    return np.where(np.isnan(fit.coefficients[first:]), np.nan, roots * roots)


def generalised_vif(fit: Fit, widths: Sequence[int]) -> Floats:
    """For each run of columns, Fox and Monette's GVIF^(1/width), which for one column is its VIF.

    It does not depend on how a category is coded.
    """
    found, first = vif(fit), fit.problem.intercept
    inflation = []
    for columns in np.split(np.arange(len(found)), np.cumsum(widths)[:-1]):
        if len(columns) == 1 or not isinstance(fit, TallFit) or np.isnan(found[columns]).any():
            inflation.append(found[columns].max())
            continue
        own, inverse = fit.summary.centred[:, columns], fit.inverse_factor[columns + first]
        logs = np.linalg.slogdet(own.T @ own)[1] + np.linalg.slogdet(inverse @ inverse.T)[1]
        inflation.append(np.exp(logs / len(columns)))
    return np.array(inflation)


def _scaled_residuals(fit: Fit) -> Floats | None:
    if fit.underdetermined or not fit.sigma > 0:
        return None
    return fit.problem.weighted(fit.residuals) / fit.sigma

"""The fit of variance, a row for each term of the formula in turn."""

from typing import NamedTuple

import numpy as np

from webapp import regression
from webapp.models.fit import Fit

MOST_ROWS = 25


class AnovaRow(NamedTuple):
    source: str
    df: int
    squares: float
    mean_square: float
    f: float = np.nan
    p: float = np.nan


def anova(fit: Fit) -> list[AnovaRow]:
    ols, terms = fit.least_squares, fit.formula.terms
    if not (fit.estimator.inference and ols.df_resid):
        return []
    names = [":".join(factor.label for factor in term) for term in terms]
    if len(names) > MOST_ROWS:
        names[MOST_ROWS - 1 :] = [f"{len(names) - MOST_ROWS + 1:,} more terms"]
    ends = np.cumsum(fit.design.encoding.widths)[: len(names) - 1]
    noise = ols.rss / ols.df_resid
    rows = []
    for name, columns in zip(
        names, np.split(regression.sequential_squares(ols), ends), strict=True
    ):
        if df := int(np.isfinite(columns).sum()):
            squares = float(np.nansum(columns))
            f = squares / df / noise if noise else np.nan
            rows.append(
                AnovaRow(name, df, squares, squares / df, f, regression.f_tail(f, df, ols.df_resid))
            )
    return [*rows, AnovaRow("Residuals", ols.df_resid, ols.rss, noise)]

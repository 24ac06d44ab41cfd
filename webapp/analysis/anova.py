"""The analysis of variance, a row for each term of the formula in turn."""

from typing import NamedTuple

import numpy as np

from webapp import regression
from webapp.analysis.fitting import Analysis

MOST_ROWS = 25


class AnovaRow(NamedTuple):
    source: str
    df: int
    squares: float
    mean_square: float
    f: float = np.nan
    p: float = np.nan


def anova(analysis: Analysis) -> list[AnovaRow]:
    fit, terms = analysis.least_squares, analysis.formula.terms
    if not (analysis.kind.inference and fit.df_resid):
        return []
    names = [":".join(factor.label for factor in term) for term in terms]
    if len(names) > MOST_ROWS:
        names[MOST_ROWS - 1 :] = [f"{len(names) - MOST_ROWS + 1:,} more terms"]
    ends = np.cumsum(analysis.design.encoding.widths)[: len(names) - 1]
    noise = fit.rss / fit.df_resid
    rows = []
    for name, columns in zip(
        names, np.split(regression.sequential_squares(fit), ends), strict=True
    ):
        if df := int(np.isfinite(columns).sum()):
            squares = float(np.nansum(columns))
            f = squares / df / noise if noise else np.nan
            rows.append(
                AnovaRow(name, df, squares, squares / df, f, regression.f_tail(f, df, fit.df_resid))
            )
    return [*rows, AnovaRow("Residuals", fit.df_resid, fit.rss, noise)]

"""The analysis of variance, term by term in turn, and each term's test against all the others."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from webapp import regression
from webapp.formula.formula import Factor, Term
from webapp.models.fit import Fit, memoised
from webapp.models.jobs import admit

MOST_ROWS = 25


class AnovaRow(NamedTuple):
    source: str
    df: int
    squares: float
    mean_square: float
    f: float = np.nan
    p: float = np.nan


def term_label(term: Term) -> str:
    return ":".join(factor.label for factor in term)


@memoised
def anova(fit: Fit) -> list[AnovaRow]:
    ols, names = fit.least_squares, list(map(term_label, fit.formula.terms))
    if not (fit.estimator.inference and ols.df_resid):
        return []
    ends = np.cumsum([0, *fit.design.encoding.widths]).tolist()
    if len(names) > MOST_ROWS:
        names[MOST_ROWS - 1 :] = [f"{len(names) - MOST_ROWS + 1:,} more terms"]
        del ends[MOST_ROWS:-1]
    by_column, rows = regression.sequential_squares(ols), []
    for name, (start, stop) in zip(names, pairwise(ends), strict=True):
        test = regression.sequential_test(ols, start, stop, fit.covariance)
        if df := test.df_top:
            squares = float(np.nansum(by_column[start:stop]))
            rows.append(AnovaRow(name, df, squares, squares / df, test.f, test.p))
    return [*rows, AnovaRow("Residuals", ols.df_resid, ols.rss, ols.rss / ols.df_resid)]


@memoised
def term_tests(fit: Fit) -> dict[str, regression.FTest]:
    """Type II: each term after all the others, but for those that contain it, as a:b and a^2 do a.

    Of a long formula, categories and interactions come first.
    """
    terms, widths = fit.formula.terms, fit.design.encoding.widths
    places = sorted(range(len(terms)), key=lambda j: widths[j] == len(terms[j]) == 1)[:MOST_ROWS]
    if not (
        fit.estimator.inference and fit.least_squares.df_resid and fit.affords("svd", len(places))
    ):
        return {}
    columns = np.split(np.arange(sum(widths)), np.cumsum(widths)[:-1])
    powers, tests = list(map(_powers, terms)), {}
    admit(fit.design.problem, "svd")
    for place in sorted(places):
        others = (own for own, each in zip(columns, powers, strict=True) if powers[place] - each)
        given = [int(column) for own in others for column in own]
        tests[term_label(terms[place])] = regression.partial_test(
            fit.least_squares, columns[place].tolist(), given, fit.covariance
        )
    return tests


def _powers(term: Term) -> Counter[Factor]:
    return Counter(each._replace(power=1) for each in term for _ in range(each.power))

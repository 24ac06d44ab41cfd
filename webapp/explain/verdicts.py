"""A verdict on each assumption, which weighs the size of an effect as well as its p."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from webapp import regression
from webapp.explain.notices import dependencies
from webapp.explain.remedies import (
    HUBER,
    LEAST_SQUARES,
    NEWEY_WEST,
    RIDGE,
    ROBUST_ERRORS,
    higher_power,
    logs,
    refitted,
)
from webapp.explain.standard_errors import FEW_CLUSTERS, errors_name
from webapp.formatting import listed, number, p_value, percent
from webapp.formula.formula import Factor, in_order
from webapp.messages import Remedy, RequestError
from webapp.models.covariance import likely_clusters
from webapp.models.diagnostics import diagnostics, inflation, influence, time_order
from webapp.models.estimators import LeastSquares
from webapp.models.fit import Fit
from webapp.query.analysis import Analysis
from webapp.query.edits import leave_out

CLEAR = 0.01
NOTABLE_SHARE = 0.02
NOTABLE_SKEWNESS, NOTABLE_KURTOSIS = 0.75, 2
NOTABLE_CORRELATION = 0.25
HIGH_VIF = 10
FEWEST_DEGREES = 5
SWAYED_BY_ONE_ROW = 200  # rows

Status = Literal["fine", "problem", "unknown"]
Finding = tuple[Status, str, Sequence[Remedy]]


@dataclass(frozen=True)
class Check:
    name: str
    title: str
    statistic: str
    status: Status
    verdict: str
    remedies: Sequence[Remedy]


def checks(analysis: Analysis) -> list[Check]:
    if not analysis.fit.estimator.inference:
        plain = Remedy("Check plain least squares", LEAST_SQUARES)
        raise RequestError(
            "These checks test the assumptions behind standard errors, "
            f"which {analysis.fit.estimator.label} does not have.",
            remedies=[] if isinstance(analysis.fit.estimator, LeastSquares) else [plain],
        )
    found, fit = diagnostics(analysis.fit), analysis.fit.least_squares
    shape, worst = found.normality, influence(analysis.fit).most_influential
    skipped: Finding | None = None
    if fit.df_resid < FEWEST_DEGREES:
        skipped = "unknown", "There are too few rows to tell.", ()
    elif fit.rss == 0:
        skipped = "unknown", "The fit is exact, so there are no residuals to judge.", ()
    pull = skipped or _influence(analysis)
    largest = influence(analysis.fit).cooks_distance[worst] if worst is not None else math.nan
    return [
        Check(
            "linearity",
            "Linearity",
            _test("RESET", found.reset.p),
            *(skipped or _linearity(analysis)),
        ),
        Check(
            "variance",
            "Constant variance",
            _test("Breusch–Pagan", found.breusch_pagan.p),
            *(skipped or _variance(analysis)),
        ),
        Check(
            "normality",
            "Normal errors",
            f"{_test('Shapiro–Wilk', shape.p)} · skewness {number(shape.skewness, 2)} "
            f"· excess kurtosis {number(shape.kurtosis, 2)}",
            *(skipped or _normality(analysis, pull[0] == "problem")),
        ),
        Check(
            "independence",
            "Independence",
            f"Durbin–Watson {number(found.durbin_watson.statistic, 3)}",
            *(skipped or _independence(analysis)),
        ),
        Check(
            "collinearity",
            "Collinearity",
            f"Largest VIF {number(max(inflation(analysis.fit).values(), default=None), 3)}",
            *_collinearity(analysis),
        ),
        Check(
            "influence",
            "Influential rows",
            f"Cook’s distance of the most influential row: {number(largest, 3)}",
            *pull,
        ),
    ]


def overall(verdicts: Sequence[Check]) -> str:
    if problems := [check.title.lower() for check in verdicts if check.status == "problem"]:
        return f"Look at {listed(problems, len(problems))} before you rely on this fit."
    if verdicts[1].status == "unknown":
        return "These rows cannot show whether the assumptions hold."
    return "No check finds a reason to doubt this fit."


def _test(name: str, p: float) -> str:
    return (
        f"{name} does not apply"
        if math.isnan(p)
        else f"{name} p {'=' if p >= 1e-4 else ''} {p_value(p)}"
    )


def _linearity(analysis: Analysis) -> Finding:
    test = diagnostics(analysis.fit).reset
    if math.isnan(test.p):
        return "unknown", "The fitted values take too few different values to show a bend.", ()
    if test.p >= CLEAR:
        return "fine", "The residuals show no clear bend.", ()
    if test.effect < NOTABLE_SHARE:
        return "fine", "The residuals bend, but too slightly to matter.", ()
    verdict = (
        "The residuals bend: a curve would account for "
        f"{percent(test.effect)} of what the model misses."
    )
    return "problem", verdict, [*higher_power(analysis), *logs(analysis)]


def _variance(analysis: Analysis) -> Finding:
    test = diagnostics(analysis.fit).breusch_pagan
    if math.isnan(test.p):
        return "unknown", "The residuals are all the same size, which leaves nothing to test.", ()
    if test.p >= CLEAR:
        return "fine", "The residuals show no clear change in spread.", ()
    if test.effect < NOTABLE_SHARE:
        return "fine", "The spread changes, but too slightly to matter.", ()
    if analysis.fit.model.se != "classic":
        return "fine", "The spread is uneven, and your robust standard errors allow for that.", ()
    verdict = (
        "The residuals spread more in some places than in others, "
        "so classic standard errors can mislead."
    )
    return "problem", verdict, [ROBUST_ERRORS, *logs(analysis)]


def _normality(analysis: Analysis, has_influential_row: bool) -> Finding:
    shape = diagnostics(analysis.fit).normality
    if shape.p >= CLEAR:
        return "fine", "The residuals are consistent with a normal distribution.", ()
    skewed, heavy = abs(shape.skewness) > NOTABLE_SKEWNESS, shape.kurtosis > NOTABLE_KURTOSIS
    if not (skewed or heavy):
        return "fine", "The residuals are close enough to normal for the intervals to hold.", ()
    if has_influential_row and len(analysis.fit.sample.rows) < SWAYED_BY_ONE_ROW:
        return (
            "unknown",
            "An influential row distorts the residuals’ shape, so look at that row first.",
            (),
        )
    how = (
        f"are skewed to the {'right' if shape.skewness > 0 else 'left'}"
        if skewed
        else "have heavy tails"
    )
    remedies = [*(logs(analysis) if shape.skewness > NOTABLE_SKEWNESS else ()), HUBER]
    return "problem", f"The residuals {how}, which makes prediction intervals unreliable.", remedies


def _independence(analysis: Analysis) -> Finding:
    clock, model = time_order(analysis.fit), analysis.fit.model
    groups = [] if model.se == "cluster" else likely_clusters(analysis.fit.table, model)[:1]
    clustered = [
        Remedy(f"Cluster the errors by {c}", {"se": "cluster", "cluster": c})
        for c in groups
        if _lies_in_runs(analysis.fit, c)
    ]
    if not (clock or analysis.spec.view.ordered or model.se == "hac"):
        verdict = "Nothing says that the order of these rows means anything, so it is not judged."
        return (
            "unknown",
            verdict,
            [Remedy("The rows are in time order", {"ordered": "1"}), *clustered],
        )
    test = diagnostics(analysis.fit).durbin_watson
    correlation, order = test.effect, f"In order of {clock}" if clock else "In row order"
    if not test.p < CLEAR or abs(correlation) < NOTABLE_CORRELATION:
        return "fine", f"{order}, one residual says little about the next.", ()
    effect = (
        "the standard errors are too small"
        if correlation > 0
        else "the standard errors are unreliable"
    )
    verdict = (
        f"{order}, neighbouring residuals have a correlation of "
        f"{number(correlation, 2)}, so {effect}."
    )
    if analysis.fit.covariance and analysis.fit.model.se in ("cluster", "hac"):
        name = errors_name(analysis.fit)
        return (
            "fine",
            f"{order}, residuals are correlated, and your {name} errors allow for that.",
            (),
        )
    remedies = []
    if clock and clock not in analysis.fit.sample.inputs:
        terms = in_order([*analysis.fit.formula.terms, (Factor(clock),)])
        remedies.append(
            refitted(
                analysis, f"Add {clock} as a trend", replace(analysis.fit.formula, terms=terms)
            )
        )
    return "problem", verdict, [NEWEY_WEST, *clustered, *(remedies or higher_power(analysis))]


def _lies_in_runs(fit: Fit, name: str) -> bool:
    """As a panel's rows do, person by person, and in enough groups to cluster by."""
    values = fit.table.columns[name].values[:5000]
    runs = 1 + np.count_nonzero(np.diff(values))
    return bool(FEW_CLUSTERS / 3 <= runs <= 1.1 * len(np.unique(values)))


def _collinearity(analysis: Analysis) -> Finding:
    if dependent := dependencies(analysis.fit):
        return "problem", f"{dependent[0]}, so their effects cannot be told apart.", [RIDGE]
    if len(analysis.fit.formula.predictors) == 1:
        return "fine", "With one predictor, there is no other for it to overlap with.", ()
    high = {name: vif for name, vif in inflation(analysis.fit).items() if vif > HIGH_VIF}
    if not high:
        return "fine", "The predictors are distinct enough for their effects to be told apart.", ()
    name, formula = next(iter(high)), analysis.fit.formula
    terms = tuple(term for term in formula.terms if all(each.column != name for each in term))
    verdict = (
        f"The other predictors nearly determine {listed(high, 3)}, "
        f"which makes the effect of {name} {number(high[name] ** 0.5, 2)} times as uncertain."
    )
    dropped = [refitted(analysis, f"Drop {name}", replace(formula, terms=terms))] if terms else []
    return "problem", verdict, [*dropped, RIDGE]


def _influence(analysis: Analysis) -> Finding:
    found = influence(analysis.fit)
    if (worst := found.most_influential) is None:
        return "unknown", "There are too few rows to tell.", ()
    row, distance = int(analysis.fit.sample.rows[worst]) + 1, found.cooks_distance[worst]
    without = Remedy(f"Leave row {row} out", leave_out(analysis.address, [row]))
    if found.leverage[worst] == 1:
        verdict = (
            f"Row {row} has leverage 1: it alone decides part of the fit, "
            "which passes through it wherever it lies."
        )
        return "problem", verdict, [without]
    # An outlier has to be surprising even as the largest of all the residuals.
    degrees = analysis.fit.least_squares.df_resid - 1
    surprise = len(found.leverage) * regression.f_tail(
        np.nan_to_num(found.studentised[worst] ** 2, nan=np.inf), 1, degrees
    )
    if distance > 1 or (distance > 0.1 and surprise < CLEAR):
        how = "lies far from the others’ pattern and " if surprise < CLEAR else ""
        return "problem", f"Row {row} {how}pulls the fit noticeably by itself.", [without, HUBER]
    return "fine", f"No single row moves the fit much; row {row} moves it most.", ()

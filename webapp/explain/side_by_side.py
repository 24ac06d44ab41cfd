"""Several models as a journal sets them: estimates over their errors, then scores and tests."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from webapp.explain.standard_errors import errors_sentence
from webapp.formatting import listed, number, p_value, share
from webapp.messages import counted
from webapp.models.anova import term_label
from webapp.models.comparison import nested_test, validated_error
from webapp.models.fit import Fit
from webapp.models.holdout import held_out
from webapp.models.solving import digits_needed, without_dust
from webapp.query.analysis import Analysis
from webapp.regression import FTest

MOST_LEVELS, MOST_TERMS = 12, 80
STARS = (0.05, 0.01, 0.001)


class Estimate(NamedTuple):
    value: float
    error: float
    p: float
    digits: int

    @property
    def stars(self) -> str:
        return "*" * sum(self.p < level for level in STARS)


class Score(NamedTuple):
    name: str
    values: list[float]
    spell: Callable[[float], str]
    best: int | None = None  # the column that does best, where that can be said


class Nesting(NamedTuple):
    small: int  # the models' places, from 0
    large: int
    test: FTest


@dataclass(frozen=True)
class SideBySide:
    """The kept models in their order, and then the page's own unless it is one of them."""

    fits: list[Fit]
    current: int
    estimates: dict[str, list[Estimate | None]]
    groups: dict[str, list[bool]]  # terms of many levels, and which models have them
    scores: list[Score]
    nestings: list[Nesting]
    notes: list[str]

    @property
    def header(self) -> list[list[str]]:
        numbers = [f"({place})" for place in range(1, len(self.fits) + 1)]
        return [["", *numbers], ["", *(fit.formula.response.shown for fit in self.fits)]]

    @property
    def body(self) -> list[list[str]]:
        rows = []
        for name, cells in self.estimates.items():
            rows.append([name, *(number(c.value, c.digits) + c.stars if c else "" for c in cells)])
            if self.fits[0].estimator.inference:
                rows.append(["", *(f"({number(c.error, 3)})" if c else "" for c in cells)])
        return rows + [
            [n, *("Yes" if has else "No" for has in row)] for n, row in self.groups.items()
        ]

    @property
    def footer(self) -> list[list[str]]:
        return [[score.name, *map(score.spell, score.values)] for score in self.scores]

    @property
    def verdicts(self) -> list[str]:
        return [_verdict(self.fits, *nesting) for nesting in self.nestings]


def side_by_side(analysis: Analysis) -> SideBySide:
    own, *kept = analysis.comparison.fits
    same = [place for place, fit in enumerate(kept) if fit.formula == own.formula]
    fits, current = (kept, same[0]) if same else ([*kept, own], len(kept))
    estimates, groups = _coefficients(fits)
    scores = list(_scores(fits, own, analysis.spec.run.seed))
    shown = dict(islice(estimates.items(), MOST_TERMS))
    notes = _notes(analysis.fit, fits, own, len(estimates) - len(shown))
    return SideBySide(fits, current, shown, groups, scores, _nestings(fits, current), list(notes))


def _coefficients(
    fits: list[Fit],
) -> tuple[dict[str, list[Estimate | None]], dict[str, list[bool]]]:
    estimates: dict[str, list[Estimate | None]] = {}
    groups: dict[str, list[bool]] = {}
    for place, fit in enumerate(fits):
        encoding, table, values = fit.design.encoding, fit.coefficients, without_dust(fit)
        is_listed, digits = [True] * fit.formula.intercept, digits_needed(fit)
        for term, width in zip(fit.formula.terms, encoding.widths, strict=True):
            is_listed += [width <= MOST_LEVELS] * width
            if width > MOST_LEVELS:
                groups.setdefault(term_label(term), [False] * len(fits))[place] = True
        for j in np.flatnonzero(is_listed & ~np.isnan(values)):
            cells = estimates.setdefault(encoding.shown_names[j], [None] * len(fits))
            cells[place] = Estimate(values[j], table.std_error[j], table.p[j], digits)
    if "Intercept" in estimates:  # last, as in a journal
        estimates["Intercept"] = estimates.pop("Intercept")
    return estimates, groups


def _scores(fits: list[Fit], own: Fit, seed: int) -> Iterator[Score]:
    def ranked(name: str, score: Callable[[Fit], float], digits: int) -> Iterator[Score]:
        """These are in the response's units, so only the page's response has them."""
        values = [
            score(f) if f.formula.response == own.formula.response else math.nan for f in fits
        ]
        if known := np.count_nonzero(np.isfinite(values)):
            best = int(np.nanargmin(values)) if known > 1 else None
            yield Score(name, values, lambda value: number(value, digits), best)

    yield Score("n", [len(fit.sample.rows) for fit in fits], "{:,}".format)
    yield Score("R²", [fit.statistics.r2 for fit in fits], share)
    if own.estimator.inference:
        yield Score("Adjusted R²", [fit.statistics.adj_r2 for fit in fits], share)
    if own.estimator.penalty:
        yield Score("λ", [fit.strength for fit in fits], number)
    yield from ranked("AIC", lambda fit: fit.statistics.aic, 6)
    yield from ranked("BIC", lambda fit: fit.statistics.bic, 6)
    yield from ranked("Cross-validated RMSE", lambda fit: validated_error(fit, seed), 4)
    tests = [held_out(fit) for fit in fits]
    if all(test and not test.skipped for test in tests):  # else they are of different rows
        yield from ranked("Test RMSE", lambda f: t.rmse if (t := held_out(f)) else math.nan, 4)


def _nestings(fits: list[Fit], current: int) -> list[Nesting]:
    """Each pair with the page's model, and each other pair that has no model between them."""
    by_size = sorted(range(len(fits)), key=lambda place: fits[place].least_squares.rank)
    tests = {
        (small, large): test
        for small, large in combinations(by_size, 2)
        if (test := nested_test(fits[small], fits[large]))
    }
    return [
        Nesting(small, large, test)
        for (small, large), test in sorted(tests.items(), key=lambda item: item[0])
        if current in (small, large)
        or not any((small, other) in tests and (other, large) in tests for other in by_size)
    ]


def f_statement(test: FTest) -> str:
    p = p_value(test.p)
    sign = "" if p.startswith("<") else "= "
    if math.isinf(test.df_bottom):
        return f"χ²({test.df_top:,}) = {number(test.f * test.df_top, 3)}, p {sign}{p}"
    return f"F({test.df_top:,}, {test.df_bottom:,}) = {number(test.f, 3)}, p {sign}{p}"


def _verdict(fits: list[Fit], small: int, large: int, test: FTest) -> str:
    had = {frozenset(term) for term in fits[small].formula.terms}
    added = [term_label(t) for t in fits[large].formula.terms if frozenset(t) not in had]
    what = f"({large + 1}) adds {listed(added or ['an intercept'], 6)} to ({small + 1})"
    if math.isnan(test.f):
        return f"{what}. There is no test of that: the errors that it needs are undefined."
    outcome = "more than chance would explain"
    if not test.p < 1 - fits[large].model.level:
        outcome = "no more than chance could explain"
    return f"{what}. The gain in fit is {outcome}: {f_statement(test)}."


def _notes(page: Fit, fits: list[Fit], own: Fit, unlisted: int) -> Iterator[str]:
    if own.estimator.inference:
        side = {"greater": ", one-sided (above 0)", "less": ", one-sided (below 0)"}
        stars = ", ".join(f"{'*' * n} p < {level}" for n, level in enumerate(STARS, start=1))
        yield f"Standard errors are in brackets. {stars}{side.get(own.model.alternative, '')}."
    else:
        yield f"Fitted as {own.estimator.label}, which has no valid standard errors."
    if robust := errors_sentence(own):
        yield robust
    if own.model.weights:
        yield f"Rows are weighted by {own.model.weights}."
    if holed := list(dict.fromkeys(name for fit in fits for name in fit.model.complete)):
        alone = (
            ""
            if len(page.sample.rows) == len(own.sample.rows)
            else f" The current model alone has {len(page.sample.rows):,}."
        )
        rows = counted(len(own.sample.rows), "row")
        yield f"All are fitted to the same {rows}, which have no gap in {listed(holed)}.{alone}"
    if others := {fit.formula.response for fit in fits} - {own.formula.response}:
        names = listed(sorted(response.shown for response in others))
        yield (
            f"A fit to {names} is on another scale than one to {own.formula.response.shown}, so "
            "their R² cannot be compared, and its other scores are not shown."
        )
    if any(not fit.formula.intercept for fit in fits):
        yield "Without an intercept R² is uncentred, and cannot be compared with the others."
    if unlisted:
        yield f"{counted(unlisted, 'further term')} of these models are not listed."

"""What a Python or an R script needs to repeat a fit from the exported rows."""

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np
import polars as pl

from webapp.explain.conventions import conventions_of
from webapp.explain.side_by_side import side_by_side
from webapp.exports.centring import Shift, power_series, shifts
from webapp.exports.languages import Language, numeral
from webapp.exports.safe_csv import defused, distinct
from webapp.exports.tables import headings
from webapp.formula.computed import ComputedColumn, lineage
from webapp.formula.expression import (
    ATOM,
    Expression,
    Leaf,
    Variable,
    columns_in,
    precedence,
    spelled,
)
from webapp.formula.formula import Factor
from webapp.models.covariance import lags_used
from webapp.models.diagnostics import influence
from webapp.models.encoding import Piece
from webapp.models.estimators import LeastSquares
from webapp.models.fit import Fit
from webapp.models.solving import digits_needed
from webapp.models.weights import weighting
from webapp.query.analysis import Analysis
from webapp.regression.penalised.fits import Standardised

ROWS_FILE = "slopewise-rows.csv"
FEWEST_DIGITS = 10


class Script:
    """The parts of a script. Names and expressions are already code in its language."""

    def __init__(self, fit: Fit, language: Language, saved: Mapping[str, str]) -> None:
        """`saved` is what the rows file calls each column."""
        self.fit, self._language = fit, language
        self._headings = {
            c.name: _as_saved(saved[c.name]) for c in lineage(fit.table, fit.sample.inputs)
        }
        self._computed = _repeatable(fit)
        encoding, estimator = fit.design.encoding, fit.estimator
        if fit.reweighted and fit.least_squares.underdetermined:  # no residual is left to weigh
            estimator = LeastSquares().suited_to(fit.design.problem)
        self.part = estimator.script
        kept = [place for place, b in enumerate(fit.optimum.coefficients) if not math.isnan(b)]
        self._columns = [encoding.pieces[place] for place in kept]
        self.names = [*map(language.string, distinct([encoding.names[place] for place in kept]))]
        self.left_out = len(encoding.names) - len(kept)
        # A penalty or a norm on the coefficients would change with the columns.
        is_invariant = not (estimator.penalty or fit.least_squares.underdetermined)
        self._shifts = shifts(fit, self._columns) if is_invariant else {}
        self._variables = {variable: f"z{n}" for n, variable in enumerate(self._shifts, start=1)}
        self.series = [
            ([language.first_index + place for place in places], powers, shift)
            for places, powers, shift in power_series(self._columns, self._shifts)
        ]

        self.rows = fit.design.problem.rows
        self.filter = fit.model.where and language.string(fit.model.where)
        self.response = self._value(fit.formula.response)
        self.weights = (weights := weighting(fit.model)) and self._code(weights)
        self.clusters = fit.model.cluster and self._value(Factor(fit.model.cluster))
        self.lags = lags_used(fit.model, self.rows)
        errors = fit.coefficients.std_error[kept] if fit.covariance else np.zeros(0)
        self.unjudged = (language.first_index + np.flatnonzero(np.isnan(errors))).tolist()
        self.alpha = 1 - fit.model.level
        self.digits = max(FEWEST_DIGITS, digits_needed(fit))
        self.conventions = conventions_of(fit)

    @property
    def inputs(self) -> list[tuple[str, bool]]:
        """Each column to read from the rows file, and whether it holds text."""
        sources = (name for each in self._computed.values() for name in columns_in(each))
        wanted = {*self.fit.sample.inputs, *sources} - self._computed.keys()
        return [
            (self._language.string(heading), self.fit.table.columns[name].kind == "category")
            for name, heading in self._headings.items()
            if name in wanted
        ]

    @property
    def definitions(self) -> list[tuple[str, str]]:
        return [(self._code(Variable(n)), self._code(each)) for n, each in self._computed.items()]

    @property
    def variables(self) -> list[tuple[str, str]]:
        return [
            (name, _shifted(self._value(variable), self._shifts[variable]))
            for variable, name in self._variables.items()
        ]

    @property
    def terms(self) -> list[tuple[str, str]]:
        """Each name and expression, but for the intercept."""
        return [
            (name, " * ".join(map(self._piece, column)))
            for name, column in zip(self.names, self._columns, strict=True)
            if column
        ]

    @cached_property
    def has_lone_rows(self) -> bool:
        """Whether the errors would divide by 1 − leverage where that is 0."""
        fit = self.fit
        divides = fit.estimator.inference and fit.model.se in ("hc2", "hc3")
        return divides and bool((influence(fit).leverage > 1 - 1e-10).any())

    @property
    def has_settled(self) -> bool:
        """Whether more of Huber's rounds would change nothing. A scale near 0 shrinks for ever."""
        robust = self.fit.reweighted
        return bool(robust and robust.converged and robust.scale > 1e-10 * robust.total_norm)

    @property
    def fits_made(self) -> int:
        """Huber's rounds as statsmodels counts them, with the least-squares start."""
        return 1 + (self.fit.reweighted.rounds if self.fit.reweighted else 0)

    @property
    def has_constant(self) -> bool:
        """Whether a constant column other than zero stands in for the intercept."""
        columns = Standardised.of(self.fit.least_squares)
        return bool(np.any(columns.scales > columns.summary.spreads[:-1]))

    def _value(self, factor: Factor) -> str:
        """Before any power, and in brackets where it needs them as an operand."""
        expression = factor._replace(power=1, inline=None).expression
        code = self._code(expression)
        return code if precedence(expression) == ATOM else f"({code})"

    def _code(self, expression: Expression) -> str:
        language = self._language

        def leaf(each: Leaf) -> str:
            if isinstance(each, Variable):
                return language.column.format(language.string(self._headings[each.name]))
            if each.label is not None:
                return language.string(_as_saved(each.label))
            return numeral(each.value)

        return spelled(expression, leaf, language.notation)

    def _piece(self, piece: Piece) -> str:
        factor, level = piece
        if level is None:
            value = self._variables.get(factor._replace(power=1)) or self._value(factor)
            return self._language.raised(value, factor.power)
        column = self.fit.table.columns[factor.column]
        category = self.fit.design.encoding.categories[factor]
        code = category.values[category.labels.index(level)]
        if column.kind == "category":
            literal = self._language.string(_as_saved(column.levels[int(code)]))
        else:
            literal = numeral(code)
        return f"({self._value(Factor(factor.column))} == {literal})"


class Program:
    """One script: any models side by side, on their shared rows, and then the page's own fit."""

    def __init__(self, analysis: Analysis, language: Language) -> None:
        fit, table = analysis.fit, analysis.spec.comparing.versus and side_by_side(analysis)
        saved = headings(fit, compared_with(analysis))
        self.own = Script(fit, language, saved)
        self.compared = [Script(each, language, saved) for each in table.fits] if table else []
        self.cannot_compare = any(
            each.part != self.own.part or not np.isin(each.fit.sample.rows, fit.sample.rows).all()
            for each in self.compared
        )
        if self.cannot_compare:
            self.compared = []
        self.scripts = [*self.compared, self.own]
        nestings = table.nestings if table and self.compared else []
        self.nested = [(n.small + 1, n.large + 1) for n in nestings if not math.isnan(n.test.f)]
        self.inputs = list(dict.fromkeys(pair for each in self.scripts for pair in each.inputs))


def compared_with(analysis: Analysis) -> list[Fit]:
    return analysis.comparison.fits if analysis.spec.comparing.versus else []


def _repeatable(fit: Fit) -> dict[str, Expression]:
    """The computed columns that a script works out itself. It reads any others from the file.

    Dates, gaps and moved points would each need code that hides the arithmetic.
    """
    columns = lineage(fit.table, fit.sample.inputs)
    expressions = {c.name: c.expression for c in columns if isinstance(c, ComputedColumn)}
    if not expressions or fit.model.move:
        return {}

    def is_plain(expression: Expression) -> bool:
        sources = [fit.table.columns[name] for name in columns_in(expression)]
        gaps = (column.gaps[fit.sample.rows].any() for column in sources)
        return bool(sources) and not any(gaps) and all(each.kind != "date" for each in sources)

    return {name: expression for name, expression in expressions.items() if is_plain(expression)}


def _shifted(value: str, shift: Shift) -> str:
    centred = f"{value} {'-' if shift.centre > 0 else '+'} {numeral(abs(shift.centre))}"
    if shift.scale == 1:
        return centred
    return f"{f'({centred})' if shift.centre else value} / {numeral(shift.scale)}"


def _as_saved(text: str) -> str:
    return str(defused(pl.Series([text]))[0])

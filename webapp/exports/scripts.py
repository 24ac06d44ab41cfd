"""What a Python or an R script needs to repeat a fit from the exported rows.

Users' text enters a script only as a string literal in plain ASCII.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from webapp.exports.safe_csv import defused
from webapp.models.encoding import Piece
from webapp.models.fit import Fit

ROWS_FILE = "slopewise-rows.csv"


@dataclass(frozen=True)
class Language:
    escape: Callable[[int], str]
    column: str
    function: str
    power: str

    def string(self, text: str) -> str:
        def spelled(sign: str) -> str:
            if sign in '"\\':
                return "\\" + sign
            return sign if " " <= sign <= "~" else self.escape(ord(sign))

        return '"' + "".join(map(spelled, text)) + '"'


PYTHON = Language(
    lambda code: f"\\U{code:08x}" if code > 0xFFFF else f"\\u{code:04x}",
    "data[{}]",
    "np.{}({})",
    "{} ** {}",
)
R = Language(lambda code: f"\\U{{{code or 0xFFFD:x}}}", "data[[{}]]", "{}({})", "{}^{}")


@dataclass(frozen=True)
class Script:
    columns: list[tuple[str, bool]]  # each name's literal, and whether it holds text
    response: str
    weights: str | None
    terms: list[tuple[str, str]]  # each name's literal, and its expression
    alpha: float


def script(fit: Fit, language: Language) -> Script:
    encoding, columns = fit.design.encoding, fit.table.columns

    def column(name: str) -> str:
        return language.column.format(language.string(name))

    def expression(piece: Piece) -> str:
        name, function, power = piece.factor
        if piece.level is None:
            value = language.function.format(function, column(name)) if function else column(name)
            return value if power == 1 else language.power.format(value, power)
        if columns[name].kind == "category":
            return f"({column(name)} == {language.string(defused(pl.Series([piece.level]))[0])})"
        category = encoding.categories[piece.factor]
        return f"({column(name)} == {float(category.values[category.labels.index(piece.level)])!r})"

    weights = fit.model.weights
    return Script(
        [(language.string(name), columns[name].kind == "category") for name in fit.sample.inputs],
        expression(Piece(fit.formula.response)),
        column(weights) if weights else None,
        [
            (language.string(name), " * ".join(map(expression, pieces)))
            for name, pieces, estimate in zip(
                encoding.names, encoding.pieces, fit.optimum.coefficients, strict=True
            )
            if pieces and not math.isnan(estimate)
        ],
        1 - fit.model.level,
    )

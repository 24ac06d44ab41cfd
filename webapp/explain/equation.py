"""The fitted equation: for the page, as text and as LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.formatting import SUPERSCRIPTS, number, parts, plain
from webapp.formula.transforms import Vector
from webapp.messages import counted
from webapp.models.design import Design
from webapp.models.encoding import Piece
from webapp.models.fit import Fit
from webapp.models.solving import digits_needed, without_dust
from webapp.options import Line

MOST_SHOWN = 7
MOST_COPIED = 300
LATEX_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)
LATEX_FUNCTIONS = {
    "log": r"\ln(%s)",
    "log10": r"\log_{10}(%s)",
    "sqrt": r"\sqrt{%s}",
    "exp": r"\exp(%s)",
}


class Summand(NamedTuple):
    sign: str
    size: str
    times: str
    name: str


@dataclass(frozen=True)
class Equation:
    response: Piece
    terms: list[tuple[float, tuple[Piece, ...]]]  # those whose coefficient is not zero
    digits: int

    @property
    def summands(self) -> list[Summand]:
        shown = self.terms if len(self.terms) <= MOST_SHOWN + 1 else self.terms[:MOST_SHOWN]
        summands = []
        for place, (value, pieces) in enumerate(shown):
            name = " × ".join(map(_typeset, pieces))
            size = number(abs(value), self.digits)
            is_letter = len(pieces) == 1 and len(pieces[0].factor._replace(power=1).label) == 1
            tight = not pieces or (is_letter and pieces[0].level is None and "×" not in size)
            sign = ("− " if value < 0 else "+ ") if place else ("−" if value < 0 else "")
            summands.append(Summand(sign, size, "" if tight else " × ", name))
        if rest := len(self.terms) - len(shown):
            summands.append(Summand("+ ", "", "", counted(rest, "more term")))
        return summands or [Summand("", "0", "", "")]

    @property
    def shown(self) -> str:
        return f"{self.response.label} = " + " ".join(map("".join, self.summands))

    @property
    def text(self) -> str:
        def spelled(size: float, pieces: Sequence[Piece]) -> str:
            return " * ".join([plain(size, self.digits + 4), *(piece.label for piece in pieces)])

        return self._joined(
            self.response.label, [spelled(abs(v), p) for v, p in self.terms[:MOST_COPIED]], "..."
        )

    @property
    def latex(self) -> str:
        def spelled(size: float, pieces: Sequence[Piece]) -> str:
            mantissa, power = parts(size, self.digits)
            scale = rf" \times 10^{{{power}}}" if power else ""
            return r"\,".join([mantissa + scale, *map(_latex, pieces)])

        sizes = [spelled(abs(value), pieces) for value, pieces in self.terms[:MOST_COPIED]]
        return self._joined(_latex(self.response), sizes, r"\cdots")

    def _joined(self, left: str, sizes: list[str], dots: str) -> str:
        signed = (
            f"{'-' if v < 0 else '+'} {size}"
            for (v, _), size in zip(self.terms, sizes, strict=False)
        )
        right = " ".join(signed).removeprefix("+ ") or "0"
        right = "-" + right[2:] if right.startswith("- ") else right
        return f"{left} = {right}" + (f" + {dots}" if len(sizes) < len(self.terms) else "")


def equation(design: Design, coefficients: Vector, digits: int = 4) -> Equation:
    pieces = design.encoding.pieces
    present = np.flatnonzero(np.isfinite(coefficients) & (coefficients != 0))
    terms = [(float(coefficients[index]), pieces[index]) for index in present]
    return Equation(Piece(design.encoding.formula.response), terms, digits)


def fitted_equation(fit: Fit, estimates: Vector | None = None) -> Equation:
    """The optimum's equation, or that of a solver's estimates, to the digits that it needs."""
    return equation(fit.design, without_dust(fit, estimates), digits_needed(fit))


def line_equation(line: Line) -> str:
    intercept, slope = line
    return f"y = {number(intercept)} {'−' if slope < 0 else '+'} {number(abs(slope))}x"


def _typeset(piece: Piece) -> str:
    if piece.level is not None or piece.factor.power == 1:
        return piece.label
    return piece.factor._replace(power=1).label + str(piece.factor.power).translate(SUPERSCRIPTS)


def _latex(piece: Piece) -> str:
    column, function, power = piece.factor
    name = column if piece.level is None else piece.label
    is_letter = len(name) == 1 and name.isascii() and name.isalpha()
    symbol = name if is_letter else rf"\text{{{name.translate(LATEX_ESCAPES)}}}"
    return LATEX_FUNCTIONS.get(function or "", "%s") % symbol + (
        f"^{{{power}}}" if power > 1 else ""
    )

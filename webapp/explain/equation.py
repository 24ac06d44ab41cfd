"""The fitted equation: for the page, as text and as LaTeX."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.formatting import SUPERSCRIPTS, number, parts, plain
from webapp.formula.expression import (
    COMPACT,
    PRECEDENCE,
    SPACED,
    Constant,
    Expression,
    Leaf,
    Variable,
    precedence,
    spelled,
    written,
)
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
SHOWN = {**COMPACT, "log": "ln({})", "-": "{} − {}", "negative": "−{}", "*": "{}·{}"}
LATEX = {
    **SPACED,
    **{name: rf"\{name}({{}})" for name in ("exp", "sin", "cos", "tan")},
    **{"log": r"\ln({})", "log10": r"\log_{{10}}({})", "log2": r"\log_{{2}}({})"},
    **{"sqrt": r"\sqrt{{{}}}", "abs": "|{}|", "^": "{}^{{{}}}", "*": r"{} \cdot {}"},
    **{"==": "{} = {}", "!=": r"{} \ne {}", "<=": r"{} \le {}", ">=": r"{} \ge {}"},
    **{"and": r"{} \land {}", "or": r"{} \lor {}", "not": r"\lnot {}"},
}
WHOLE_POWER = re.compile(r"\^([0-9]+)(?![.\w^])")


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
    def left(self) -> str:
        return _typeset(self.response)

    @property
    def summands(self) -> list[Summand]:
        shown = self.terms if len(self.terms) <= MOST_SHOWN + 1 else self.terms[:MOST_SHOWN]
        summands = []
        for place, (value, pieces) in enumerate(shown):
            name = " × ".join(_in_product(piece, _typeset(piece)) for piece in pieces)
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
        return f"{self.left} = {self.right}"

    @property
    def right(self) -> str:
        return " ".join(map("".join, self.summands))

    @property
    def text(self) -> str:
        def product(size: float, pieces: Sequence[Piece]) -> str:
            return " * ".join(
                [plain(size, self.digits + 4), *(_in_product(p, p.label) for p in pieces)]
            )

        return self._joined(
            self.response.label, [product(abs(v), p) for v, p in self.terms[:MOST_COPIED]], "..."
        )

    @property
    def latex(self) -> str:
        def product(size: float, pieces: Sequence[Piece]) -> str:
            mantissa, power = parts(size, self.digits)
            scale = rf" \times 10^{{{power}}}" if power else ""
            return r"\,".join([mantissa + scale, *(_in_product(p, _latex(p)) for p in pieces)])

        sizes = [product(abs(value), pieces) for value, pieces in self.terms[:MOST_COPIED]]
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


def _in_product(piece: Piece, text: str) -> str:
    is_loose = piece.level is None and precedence(piece.factor.expression) < PRECEDENCE["*"]
    return f"({text})" if is_loose else text


def typeset(expression: Expression) -> str:
    text = spelled(expression, written, SHOWN)
    if isinstance(expression, Variable):
        return text
    return WHOLE_POWER.sub(lambda power: power[1].translate(SUPERSCRIPTS), text)


def _typeset(piece: Piece) -> str:
    return typeset(piece.factor.expression) if piece.level is None else piece.label


def _latex(piece: Piece) -> str:
    def symbol(leaf: Leaf) -> str:
        name = written(leaf)
        if isinstance(leaf, Constant) and leaf.label is None:
            return r"\pi" if leaf.value == math.pi else name
        is_letter = len(name) == 1 and name.isascii() and name.isalpha()
        return name if is_letter else rf"\text{{{name.translate(LATEX_ESCAPES)}}}"

    expression = piece.factor.expression if piece.level is None else Variable(piece.label)
    return spelled(expression, symbol, LATEX)

"""Reads a formula's text. The grammar is ours and evaluates no code.

formula = factor "~" sum
sum     = ["-"] product {("+" | "-") product}
product = joint {"*" joint}
joint   = atom {":" atom}
atom    = "(" sum ")" | "." | "0" | "1" | factor
factor  = (name | function "(" name ")" | "I(" factor ")") ["^" whole number]
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from webapp.formula.formula import PLAIN_NAME, Factor, Formula, Term, in_order, no_such_column
from webapp.formula.transforms import TRANSFORMS
from webapp.messages import Refusal
from webapp.settings import Limits
from webapp.tables import Table

FUNCTIONS = (*TRANSFORMS, "factor")
TOKEN = re.compile(
    rf"`(?P<quoted>(?:[^`]|``)+)`|(?P<name>{PLAIN_NAME.pattern})|(?P<number>\d[\w.]*)|\*\*|\S"
)
MOST_FACTORS = 10


class FormulaError(Refusal):
    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.position = position  # of the offending character, from 0


class Token(NamedTuple):
    kind: str  # name, number, end, or the sign itself
    text: str
    position: int


def read_formula(text: str, table: Table, limits: Limits) -> Formula:
    if len(text) > limits.formula_length:
        message = f"The formula is longer than the limit of {limits.formula_length:,} characters."
        raise FormulaError(message)
    tokens = [*map(_token, TOKEN.finditer(text)), Token("end", "", len(text))]
    return _Parser(tokens, table, limits).formula()


def _token(match: re.Match[str]) -> Token:
    if match.lastgroup == "quoted":
        return Token("name", match["quoted"].replace("``", "`"), match.start())
    sign = {"**": "^", "−": "-", "=": "~"}.get(match[0], match[0])
    return Token(match.lastgroup or sign, match[0], match.start())


@dataclass
class _Parser:
    tokens: list[Token]
    table: Table
    limits: Limits
    at: int = 0
    depth: int = 0
    built: int = 0
    response: str = ""
    intercept: bool = True
    written: list[Factor] = field(default_factory=list)

    def formula(self) -> Formula:
        response = self.factor()
        if response.power != 1 or response.function == "factor":
            self.fail("Left of ~ goes one column, alone or in log, log10, sqrt or exp.", 0)
        self.response = response.column
        self.expect("~", "~ after the column to predict, as in y ~ x")
        terms = self.sum()
        self.expect("end", "+ between terms (a name with spaces or signs goes in `backticks`)")
        return Formula(response, in_order(terms, self.written), self.intercept)

    def sum(self) -> list[Term]:
        terms: dict[frozenset[Factor], Term] = {}
        sign = self.take("+", "-") or "+"
        while True:
            if self.next.text in ("0", "1") and self.next.kind == "number":
                self.intercept = (self.next.text == "1") == (sign == "+")
                self.at += 1
            elif sign == "+":
                for term in self.product():
                    terms.setdefault(frozenset(term), term)
            else:
                for term in self.product():
                    terms.pop(frozenset(term), None)
            if not (sign := self.take("+", "-")):
                return list(terms.values())

    def product(self) -> list[Term]:
        terms = self.joint()
        while self.take("*"):
            right = self.joint()
            terms = [*terms, *right, *self.crossed(terms, right)]
        return terms

    def joint(self) -> list[Term]:
        terms = self.atom()
        while self.take(":"):
            terms = self.crossed(terms, self.atom())
        return terms

    def crossed(self, left: list[Term], right: list[Term]) -> list[Term]:
        self.spend(len(left) * len(right))
        terms = [tuple(dict.fromkeys(one + other)) for one in left for other in right]
        if any(len(term) > MOST_FACTORS for term in terms):
            self.fail(f"An interaction can join at most {MOST_FACTORS} columns.")
        return terms

    def atom(self) -> list[Term]:
        if not self.take("("):
            others = (Factor(name) for name in self.table.columns if name != self.response)
            factors = list(others) if self.take(".") else [self.factor()]
            self.spend(len(factors))
            self.written += factors
            return [(factor,) for factor in factors]
        self.descend()
        terms = self.sum()
        self.close()
        if self.next.kind == "^":
            self.fail(
                "A power of a bracket is ambiguous. Write a * b for an interaction, "
                "or a^2 + b^2 for squares."
            )
        return terms

    def factor(self) -> Factor:
        name = self.next
        if name.kind == "number" and name.text in self.table.columns:
            self.fail(f"A name that starts with a digit goes in backticks: `{name.text}`.")
        self.expect("name", "a column's name")
        factor = self.call(name) if self.take("(") else Factor(self.column(name))
        if not self.take("^"):
            return factor
        power = self.next
        self.expect("number", "a whole number after ^")
        if not re.fullmatch("[0-9]{1,6}", power.text) or not (
            1 <= factor.power * int(power.text) <= self.limits.degree
        ):
            message = f"A power must be a whole number from 1 to {self.limits.degree}."
            self.fail(message, power.position)
        if factor.is_category(self.table):
            self.fail(f"{factor.column} is a category, which has no powers.", name.position)
        return factor._replace(power=factor.power * int(power.text))

    def call(self, function: Token) -> Factor:
        if function.text not in (*FUNCTIONS, "I"):
            message = f"There is no function “{function.text}”. Use {', '.join(FUNCTIONS)}."
            self.fail(message, function.position)
        self.descend()
        start = self.next.position
        inner = self.factor()
        if self.next.kind not in (")", "end") or (
            function.text != "I" and inner != Factor(inner.column)
        ):
            self.fail(f"{function.text}() takes one column, with no arithmetic inside.", start)
        self.close()
        return inner if function.text == "I" else Factor(inner.column, function.text)

    def column(self, name: Token) -> str:
        if name.text not in self.table.columns:
            self.fail(no_such_column(name.text, self.table, in_formula=True), name.position)
        return name.text

    def descend(self) -> None:
        self.depth += 1
        if self.depth > self.limits.formula_nesting:
            self.fail(f"Brackets nest deeper than the limit of {self.limits.formula_nesting}.")

    def close(self) -> None:
        self.expect(")", "a closing bracket")
        self.depth -= 1

    def spend(self, terms: int) -> None:
        self.built += terms
        if self.built > self.limits.terms:
            self.fail(f"The formula expands to more than the limit of {self.limits.terms:,} terms.")

    @property
    def next(self) -> Token:
        return self.tokens[min(self.at, len(self.tokens) - 1)]

    def take(self, *kinds: str) -> str:
        kind = self.next.kind if self.next.kind in kinds else ""
        self.at += bool(kind)
        return kind

    def expect(self, kind: str, what: str) -> None:
        if not self.take(kind):
            found = f"“{self.next.text}”" if self.next.text else "the end"
            self.fail(f"Expected {what}, but found {found}.")

    def fail(self, message: str, position: int | None = None) -> NoReturn:
        position = self.next.position if position is None else position
        message = f"{message} (At character {position + 1} of the formula.)"
        raise FormulaError(message, position)

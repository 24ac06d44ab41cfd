"""Reads a formula's text. The grammar is ours and evaluates no code.

formula = expression "~" sum
sum     = ["-"] product {("+" | "-") product}
product = joint {"*" joint}
joint   = atom {":" atom}
atom    = "(" sum ")" | "." | "0" | "1" | factor
factor  = (name | (function | "I" | "factor") "(" expression ")") ["^" whole number]
"""

import re

from webapp.formula.expression import (
    FUNCTIONS,
    Constant,
    Expression,
    Operation,
    Variable,
    columns_in,
    label,
    nodes,
    substituted,
)
from webapp.formula.expression_parser import ExpressionParser, no_such_column
from webapp.formula.formula import Factor, Formula, Term, in_order, others_than
from webapp.formula.tokens import Tokens
from webapp.formula.transforms import ARGUMENT
from webapp.settings import Limits
from webapp.tables import Table

MOST_FACTORS = 10
MOST_INLINE = 50
INSIDE_I = "Arithmetic goes inside I(), as in I(1/x)."


def read_formula(text: str, table: Table, limits: Limits) -> Formula:
    return _Parser(text, table, limits).formula()


class _Parser(Tokens):
    def __init__(self, text: str, table: Table, limits: Limits) -> None:
        super().__init__(text, "formula", limits)
        self.table, self.response, self.intercept, self.built = table, Factor(""), True, 0
        self.written: list[Factor] = []
        self.inline: dict[str, Expression] = {}

    def formula(self) -> Formula:
        if self.next.text == "factor" and self.peek(1).kind == "(":
            self.fail("Left of ~ go numbers, not a category.")
        self.require_backticks()
        self.response = self.as_factor(ExpressionParser(self, self.table, "=").expression())
        if not self.take("~", "="):
            self.unexpected("~ after the column to predict, as in y ~ x")
        terms = self.sum()
        if self.next.kind in ("/", "<", "<=", ">", ">=", "==", "!="):
            self.fail(INSIDE_I)
        self.expect("end", "+ between terms (a name with spaces or signs goes in `backticks`)")
        return Formula(self.response, in_order(terms, self.written), self.intercept)

    def sum(self) -> list[Term]:
        terms: dict[frozenset[Factor], Term] = {}
        sign = self.take("+", "-") or "+"
        while True:
            if self.next.text in ("0", "1") and self.next.kind == "number":
                self.intercept = (self.advance().text == "1") == (sign == "+")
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
            if self.take("."):
                factors = list(map(Factor, others_than(self.response, self.table)))
            else:
                factors = [self.factor()]
            self.spend(len(factors))
            self.written += factors
            return [(factor,) for factor in factors]
        self.descend()
        terms = self.sum()
        self.close()
        if self.next.kind == "^":
            self.fail(
                "A power of a bracket is ambiguous. Write a * b for an interaction, "
                "a^2 + b^2 for squares, or I((a + b)^2)."
            )
        return terms

    def factor(self) -> Factor:
        start = self.next.position
        factor = self.call() if self.peek(1).kind == "(" else self.column()
        if not self.take("^"):
            return factor
        power = self.advance()
        if not re.fullmatch("[0-9]{1,6}", power.text) or not (
            1 <= factor.power * int(power.text) <= self.limits.degree
        ):
            message = f"A power must be a whole number from 1 to {self.limits.degree}. {INSIDE_I}"
            self.fail(message, power.position)
        if factor.is_category(self.table):
            self.fail(f"{factor.column} is a category, which has no powers.", start)
        return factor._replace(power=factor.power * int(power.text))

    def call(self) -> Factor:
        parser = ExpressionParser(self, self.table)
        if self.next.text == "factor":
            self.advance()
            return self.as_column(parser.bracket())._replace(function="factor")
        if self.next.kind != "name":
            self.unexpected("a column's name")
        expression, power = parser.call(), 1
        while True:
            match expression:
                case Operation("^", (base, Constant(value=times))) if (
                    times % 1 == 0 and 1 <= power * times <= self.limits.degree
                ):
                    expression, power = base, power * int(times)
                case _:
                    return self.as_factor(expression)._replace(power=power)

    def column(self) -> Factor:
        self.require_backticks()
        name = self.next
        if name.kind == "number":
            self.fail(f"Expected a column's name, but found “{name.text[:40]}”. {INSIDE_I}")
        self.expect("name", "a column's name")
        if name.text not in self.table.columns:
            self.fail(no_such_column(name.text, self.table, in_formula=True), name.position)
        return Factor(name.text)

    def require_backticks(self) -> None:
        if self.next.kind == "number" and self.next.text in self.table.columns:
            self.fail(f"A name that starts with a digit goes in backticks: `{self.next.text}`.")

    def as_factor(self, expression: Expression) -> Factor:
        """Arithmetic on one column is a function of it, so that a chart can follow that column."""
        match expression:
            case Operation(function, (inner,)) if function in FUNCTIONS and (
                isinstance(inner, Variable) or not self.is_function(inner)
            ):
                return self.as_column(inner)._replace(function=function)
            case Operation() if self.is_function(expression):
                function_of = substituted(expression, ARGUMENT)
                assert isinstance(function_of, Operation)
                return Factor(columns_in(expression)[0], function_of)
        return self.as_column(expression)

    def is_function(self, expression: Expression) -> bool:
        kinds = [self.table.columns[name].kind for name in columns_in(expression)]
        texts = (node.label for node in nodes(expression) if isinstance(node, Constant))
        return kinds in (["number"], ["boolean"]) and all(text is None for text in texts)

    def as_column(self, expression: Expression) -> Factor:
        if isinstance(expression, Variable):
            return Factor(expression.name)
        if isinstance(expression, Constant) and expression.label is not None:
            self.fail(f"Quotes make text. A column's name goes in backticks: `{expression.label}`.")
        name = label(expression)
        while name in self.table.columns or self.inline.setdefault(name, expression) != expression:
            name = f"({name})"
        if len(self.inline) > MOST_INLINE:
            self.fail(f"A formula can compute at most {MOST_INLINE} columns.")
        return Factor(name, inline=expression)

    def spend(self, terms: int) -> None:
        self.built += terms
        if self.built > self.limits.terms:
            self.fail(f"The formula expands to more than the limit of {self.limits.terms:,} terms.")

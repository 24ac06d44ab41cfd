"""Reads an expression by precedence climbing, and binds its names and text to a table."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from difflib import get_close_matches
from functools import reduce

from webapp.formatting import listed
from webapp.formula.expression import (
    COMPARISONS,
    FUNCTIONS,
    PRECEDENCE,
    Constant,
    Expression,
    Operation,
    Variable,
    applied,
    columns_in,
    nodes,
)
from webapp.formula.tokens import Token, Tokens, in_quotes, quoted
from webapp.settings import Limits
from webapp.tables import Column, Table, UnreadableValue

CONSTANTS = {"pi": math.pi, "π": math.pi, "TRUE": 1, "True": 1, "FALSE": 0, "False": 0}
NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
MOST_OPERATIONS, MOST_CHAINED = 1000, 200
NO_SUCH_LEVEL = -1


def read_expression(
    text: str, subject: str, table: Table, limits: Limits, start: int = 0
) -> Expression:
    tokens = Tokens(text, subject, limits, start)
    expression = ExpressionParser(tokens, table).value()
    tokens.expect("end", "an operator (a name with spaces or signs goes in `backticks`)")
    return expression


def no_such_column(name: str, table: Table, in_formula: bool = False) -> str:
    spell = quoted if in_formula else str
    names = list(table.columns)[:1000]
    close = [other for other in names if other.lower().startswith(name.lower())]
    if close := close or get_close_matches(name[:100], names, 1):
        return f"There is no column “{name[:100]}”. Did you mean {spell(close[0])}?"
    return f"There is no column “{name[:100]}”. The columns are {listed(map(spell, names), 8)}."


def unknown_levels(expression: Expression, table: Table) -> Iterator[str]:
    """A sentence for each text that is compared with a column which does not hold it."""
    for node in nodes(expression):
        match node:
            case Operation(
                _,
                (Variable(name), Constant(label=str(text)))
                | (Constant(label=str(text)), Variable(name)),
            ):
                column = table.columns[name]
                if column.kind == "category" and text not in column.levels:
                    levels = listed(column.levels, 8)
                    yield f"{name} has no level “{text[:60]}”. Its levels are {levels}."


class ExpressionParser:
    def __init__(self, tokens: Tokens, table: Table, ends_at: str = "") -> None:
        self._tokens, self._table, self._ends_at = tokens, table, ends_at
        self._origin: datetime | None = None  # of its first date column, for all of them

    def value(self) -> Expression:
        """An expression that gives numbers."""
        start = self._tokens.next.position
        expression = self.expression()
        self._require_number(expression, start)
        return expression

    def expression(self, least: int = 0) -> Expression:
        """As far as its operators bind at least this tightly."""
        tokens, start = self._tokens, self._tokens.next.position
        left = self._prefixed()
        while (operator := self._infix()) and PRECEDENCE[operator] >= least:
            if operator in COMPARISONS:
                left = self._comparisons(left, start)
                continue
            self._require_number(left, start)
            tokens.advance()
            tighter = PRECEDENCE["negative"] if operator == "^" else PRECEDENCE[operator] + 1
            left = self._operation(operator, left, self._operand(tighter, operator == "^"))
        return left

    def call(self) -> Expression:
        name = self._tokens.advance()
        function = "log" if name.text == "ln" else name.text
        if function not in (*FUNCTIONS, "I"):
            known = ", ".join(FUNCTIONS) + (", factor" if self._tokens.subject == "formula" else "")
            message = f"There is no function “{name.text[:40]}”. Use {known}."
            self._tokens.fail(message, name.position)
        start, inner = self._tokens.peek(1).position, self.bracket()
        if function == "I":
            return inner
        self._require_number(inner, start)
        return self._operation(function, inner)

    def bracket(self) -> Expression:
        self._tokens.advance()
        self._tokens.descend()
        inner = self.expression()
        self._tokens.close()
        return inner

    def _infix(self) -> str:
        token = self._tokens.next
        sign = "==" if token.kind == "=" != self._ends_at else token.keyword or token.kind
        return sign if sign in PRECEDENCE and sign != "not" else ""

    def _prefixed(self) -> Expression:
        tokens = self._tokens
        is_word = tokens.next.keyword == "not" and tokens.peek(1).kind not in (")", "~", "end")
        if is_word or tokens.next.kind == "not":
            tokens.advance()
            return self._operation("not", self._operand(PRECEDENCE["not"], True))
        if sign := tokens.take("-", "+"):
            operand = self._operand(PRECEDENCE["negative"], True)
            return self._operation("negative", operand) if sign == "-" else operand
        if tokens.next.kind == "(":
            return self.bracket()
        if tokens.next.kind == "name" and tokens.peek(1).kind == "(":
            return self.call()
        if tokens.next.kind not in ("name", "number", "text"):
            tokens.unexpected("a column or a number")
        return self._leaf(tokens.advance())

    def _operand(self, least: int, nests: bool) -> Expression:
        start = self._tokens.next.position
        if nests:
            self._tokens.descend()
        operand = self.expression(least)
        if nests:
            self._tokens.ascend()
        self._require_number(operand, start)
        return operand

    def _leaf(self, token: Token) -> Expression:
        text, tokens = token.text, self._tokens
        if token.kind == "text":
            return Constant(in_quotes(text), math.nan, text)
        if token.kind == "number":
            if NUMBER.fullmatch(text) and math.isfinite(float(text)):
                return Constant(text, float(text))
            message = f"“{text[:40]}” is not a number. To multiply, write 2*x."
            if text in self._table.columns:
                message = f"A name that starts with a digit goes in backticks: `{text}`."
            tokens.fail(message, token.position)
        if column := self._table.columns.get(text):
            self._origin = self._origin or column.origin
            return Variable(text, self._shift(column))
        if text not in CONSTANTS:
            message = no_such_column(text, self._table, in_formula=True)
            if tokens.peek(-2).kind in ("=", "==", "!="):
                message += f" Text goes in quotes, as in {in_quotes(text[:40])}."
            tokens.fail(message, token.position)
        return Constant(text, CONSTANTS[text])

    def _shift(self, column: Column) -> float:
        origin = column.origin
        return (origin - self._origin) / timedelta(1) if origin and self._origin else 0

    def _comparisons(self, left: Expression, start: int) -> Expression:
        """As in Python, `1 < x < 5` is `1 < x and x < 5`."""
        links = []
        while (operator := self._infix()) in COMPARISONS:
            self._tokens.advance()
            after, right = self._tokens.next.position, self.expression(PRECEDENCE["+"])
            first = self._compared_with(right, left, operator, start)
            second = self._compared_with(left, right, operator, after)
            columns = self._category(first), self._category(second)
            if columns[0] and columns[1] and isinstance(second, Variable):
                places = {level: place for place, level in enumerate(columns[0].levels)}
                codes = tuple(places.get(level, NO_SUCH_LEVEL) for level in columns[1].levels)
                second = replace(second, codes=codes)
            links.append(self._operation(operator, first, second))
            left, start = right, after
        return reduce(lambda one, other: self._operation("and", one, other), links)

    def _compared_with(self, other: Expression, one: Expression, sign: str, at: int) -> Expression:
        """`one`, on the scale of `other`."""
        column = self._table.columns[other.name] if isinstance(other, Variable) else None
        if self._category(one) and (
            sign not in ("==", "!=") or not (self._category(other) or isinstance(other, Constant))
        ):
            self._require_number(one, at)
        if column and column.kind == "category" and isinstance(one, Constant):
            level = one.text if one.label is None else one.label
            code = column.levels.index(level) if level in column.levels else NO_SUCH_LEVEL
            return Constant(one.text, code, level)
        if column and isinstance(one, Constant) and one.label is not None:
            try:
                value = column.read(one.label) + self._shift(column)
                return Constant(one.text, value, one.label if column.kind == "date" else None)
            except UnreadableValue as error:
                self._tokens.fail(error.message, at)
        if column and column.kind == "date" and not columns_in(one):
            message = f'{column.name} holds dates. Write a date in quotes, as in "2026-03-31".'
            self._tokens.fail(message, at)
        if isinstance(one, Constant):
            self._require_number(one, at)
        return one

    def _category(self, expression: Expression) -> Column | None:
        column = self._table.columns[expression.name] if isinstance(expression, Variable) else None
        return column if column and column.kind == "category" else None

    def _require_number(self, expression: Expression, at: int) -> None:
        if isinstance(expression, Constant) and expression.label is not None:
            self._tokens.fail("Text can only be compared with a column, by == or !=.", at)
        if column := self._category(expression):
            if not column.levels:
                self._tokens.fail(f"{column.name} holds gaps, not numbers.", at)
            example = f"{quoted(column.name)} == {in_quotes(column.levels[0][:40])}"
            message = f"{column.name} holds text, not numbers. It can be compared, as in {example}."
            self._tokens.fail(message, at)

    def _operation(self, operator: str, *operands: Expression) -> Operation:
        operation = applied(operator, *operands)
        if operation.size > MOST_OPERATIONS or operation.height > MOST_CHAINED:
            self._tokens.fail(
                f"An expression can have at most {MOST_OPERATIONS:,} operations, and "
                f"{MOST_CHAINED} in one chain."
            )
        return operation

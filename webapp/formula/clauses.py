"""A filter as clauses joined by `and`. Those that a picker can show are levels or a range."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from webapp.formula.expression import (
    PRECEDENCE,
    SPACED,
    Constant,
    Expression,
    Operation,
    Variable,
    columns_in,
    operands_of,
    precedence,
    source,
)
from webapp.formula.expression_parser import NUMBER
from webapp.formula.tokens import in_quotes, quoted
from webapp.tables import Column, Table


@dataclass
class Clauses:
    levels: dict[str, list[str]] = field(default_factory=dict)  # by column
    bounds: dict[tuple[str, str], str] = field(default_factory=dict)  # by column, and >= or <=
    others: list[Expression] = field(default_factory=list)

    @classmethod
    def of(cls, condition: Expression | None, table: Table) -> Clauses:
        clauses = cls()
        for clause in operands_of("and", condition) if condition else ():
            if not clauses._take(clause, table):
                clauses.others.append(clause)
        return clauses

    @property
    def columns(self) -> list[str]:
        """Those with levels or a range."""
        return list(dict.fromkeys([*self.levels, *(name for name, _ in self.bounds)]))

    def without(self, names: Iterable[str]) -> Clauses:
        gone = set(names)
        return Clauses(
            {name: levels for name, levels in self.levels.items() if name not in gone},
            {key: bound for key, bound in self.bounds.items() if key[0] not in gone},
            [other for other in self.others if gone.isdisjoint(columns_in(other))],
        )

    def text(self, table: Table) -> str:
        def compared(name: str, sign: str, value: str) -> str:
            value = in_quotes(value) if _is_quoted(table.columns[name]) else value
            return f"{quoted(name)} {sign} {value}"

        # Each clause, and whether it is a choice, which binds less tightly than `and`.
        parts = [
            (" or ".join(compared(name, "==", level) for level in levels), len(levels) > 1)
            for name, levels in self.levels.items()
        ]
        parts += [(compared(*key, bound), False) for key, bound in self.bounds.items()]
        parts += [(source(e, SPACED), precedence(e) < PRECEDENCE["and"]) for e in self.others]
        return " and ".join(f"({t})" if is_choice and parts[1:] else t for t, is_choice in parts)

    def _take(self, clause: Expression, table: Table) -> bool:
        options = [_comparison(option, table) for option in operands_of("or", clause)]
        if len(kinds := {option and option[:2] for option in options}) > 1 or not (
            key := kinds.pop()
        ):
            return False
        (name, sign), values = key, [option[2] for option in options if option]
        if sign == "==" and name not in self.columns and table.columns[name].kind != "date":
            self.levels[name] = values
        elif sign != "==" and len(values) == 1 and not (key in self.bounds or name in self.levels):
            self.bounds[key] = values[0]
        else:
            return False
        return True


def _is_quoted(column: Column) -> bool:
    return column.kind in ("category", "date")


def _comparison(expression: Expression, table: Table) -> tuple[str, str, str] | None:
    """A column, a sign and a plain value, if that is all it is."""
    match expression:
        case Operation("==" | ">=" | "<=" as sign, (Variable(name), value)):
            size = value
            if isinstance(value, Operation) and value.operator == "negative":
                size = value.operands[0]
            if (
                isinstance(size, Constant)
                and (
                    size.label is not None
                    or NUMBER.fullmatch(size.text)
                    or size.text in ("TRUE", "FALSE")
                )
                and _is_quoted(table.columns[name]) == (size.label is not None)
            ):
                return name, sign, source(value) if size.label is None else size.label
    return None

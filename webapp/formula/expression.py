"""An expression as a tree, and as text again."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from webapp.formula.tokens import quoted

FUNCTIONS = ("log", "log10", "log2", "exp", "sqrt", "abs", "sin", "cos", "tan")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
CONDITIONS = (*COMPARISONS, "and", "or", "not")
# Python's. A function binds like a name.
PRECEDENCE = {
    **{"or": 1, "and": 2, "not": 3},
    **dict.fromkeys(COMPARISONS, 4),
    **{"+": 5, "-": 5, "*": 6, "/": 6, "negative": 7, "^": 8},
}
ATOM = 9

Notation = Mapping[str, str]  # a format for each operator
COMPACT: Notation = {
    **{sign: f"{{}}{sign}{{}}" for sign in (*COMPARISONS, "*", "/", "^")},
    **{sign: f"{{}} {sign} {{}}" for sign in ("+", "-", "and", "or")},
    **{name: f"{name}({{}})" for name in FUNCTIONS},
    **{"not": "not {}", "negative": "-{}"},
}
SPACED: Notation = {**COMPACT, **{sign: f"{{}} {sign} {{}}" for sign in (*COMPARISONS, "*", "/")}}


@dataclass(frozen=True)
class Constant:
    text: str  # as it was written
    value: float  # text has that of the column which it is compared with: a code, or a day
    label: str | None = None  # text, without its quotes


@dataclass(frozen=True)
class Variable:
    """A column. Dates and levels are put on the scale of the others in their expression."""

    name: str
    shift: float = 0
    codes: tuple[int, ...] = ()


@dataclass(frozen=True)
class Operation:
    operator: str
    operands: tuple[Expression, ...]

    @cached_property
    def size(self) -> int:
        return 1 + sum(each.size for each in self.operands if isinstance(each, Operation))

    @cached_property
    def height(self) -> int:
        inner = (each.height for each in self.operands if isinstance(each, Operation))
        return 1 + max(inner, default=0)


Leaf = Constant | Variable
Expression = Constant | Variable | Operation


def applied(operator: str, *operands: Expression) -> Operation:
    return Operation(operator, operands)


def nodes(expression: Expression) -> Iterator[Expression]:
    """From left to right, each operation before its operands."""
    stack = [expression]
    while stack:
        yield (node := stack.pop())
        if isinstance(node, Operation):
            stack += reversed(node.operands)


def columns_in(expression: Expression) -> list[str]:
    return list(dict.fromkeys(n.name for n in nodes(expression) if isinstance(n, Variable)))


def substituted(expression: Expression, value: Expression) -> Expression:
    """An expression in one variable, with `value` in its place."""
    if isinstance(expression, Operation):
        return applied(expression.operator, *[substituted(e, value) for e in expression.operands])
    return value if isinstance(expression, Variable) else expression


def operands_of(operator: str, expression: Expression) -> list[Expression]:
    """The parts of a chain such as `a and b and c`."""
    if isinstance(expression, Operation) and expression.operator == operator:
        return [part for each in expression.operands for part in operands_of(operator, each)]
    return [expression]


def precedence(expression: Expression) -> int:
    return PRECEDENCE.get(expression.operator, ATOM) if isinstance(expression, Operation) else ATOM


def is_condition(expression: Expression) -> bool:
    return isinstance(expression, Operation) and expression.operator in CONDITIONS


def spelled(expression: Expression, leaf: Callable[[Leaf], str], notation: Notation) -> str:
    """With only the brackets that it needs."""
    if not isinstance(expression, Operation):
        return leaf(expression)
    operator, own = expression.operator, precedence(expression)
    if operator == "^":
        least = [ATOM, PRECEDENCE["negative"]]
    elif len(expression.operands) == 2:
        least = [own + (operator in COMPARISONS), own + 1]
    else:
        least = [0 if own == ATOM else own]
    texts = []
    for operand, needed in zip(expression.operands, least, strict=True):
        text = spelled(operand, leaf, notation)
        texts.append(f"({text})" if precedence(operand) < needed else text)
    return notation[operator].format(*texts)


def written(leaf: Leaf) -> str:
    return leaf.name if isinstance(leaf, Variable) else leaf.text


def label(expression: Expression) -> str:
    """The name of a term."""
    return spelled(expression, written, COMPACT)


def source(expression: Expression, notation: Notation = COMPACT) -> str:
    """Text that reads back as this expression."""
    return spelled(
        expression, lambda e: quoted(e.name) if isinstance(e, Variable) else e.text, notation
    )

"""A model's shape: a response, terms that are products of factors, and perhaps an intercept."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from webapp.formula.computed import without_inline
from webapp.formula.expression import (
    ATOM,
    COMPACT,
    Constant,
    Expression,
    Variable,
    applied,
    columns_in,
    label,
    precedence,
    source,
    spelled,
    substituted,
    written,
)
from webapp.formula.tokens import quoted
from webapp.formula.transforms import Function, as_expression
from webapp.tables import Table

MOST_SPELLED_OUT = 30  # past this many columns, a formula says "." for them


class Factor(NamedTuple):
    """One column, perhaps inside a function, perhaps raised to a power."""

    column: str
    function: Function = None
    power: int = 1
    inline: Expression | None = None  # where the formula itself computes the column, as in I(a/b)

    @property
    def bare(self) -> Factor:
        return Factor(self.column, inline=self.inline)

    @property
    def expression(self) -> Expression:
        inner = substituted(as_expression(self.function), self.inline or Variable(self.column))
        power = Constant(str(self.power), self.power)
        return inner if self.power == 1 else applied("^", inner, power)

    @property
    def label(self) -> str:
        if not (self.function or self.power > 1):
            return self.column
        return f"factor({self.column})" if self.function == "factor" else label(self.expression)

    @property
    def shown(self) -> str:
        """Its label for people, to many of whom log means base 10."""
        if self.function in (None, "factor") and not self.inline:
            return self.label
        return spelled(self.expression, written, {**COMPACT, "log": "ln({})"})

    @property
    def text(self) -> str:
        """As it stands right of ~."""
        inner = self._replace(power=1).expression
        text = source(inner)
        if self.function == "factor":
            return f"factor({text})"
        if precedence(inner) < ATOM or isinstance(inner, Constant):
            text = f"I({text})"
        return text if self.power == 1 else f"{text}^{self.power}"

    def is_category(self, table: Table) -> bool:
        is_text = not self.inline and table.columns[self.column].kind == "category"
        return is_text or self.function == "factor"


Term = tuple[Factor, ...]


def others_than(response: Factor, table: Table) -> list[str]:
    """What "." stands for."""
    own = columns_in(response.expression)
    return [name for name in without_inline(table).columns if name not in own]


def in_order(terms: Iterable[Term], written: Iterable[Factor] = ()) -> tuple[Term, ...]:
    """R's order: main effects first, and a term's factors as they first appear; no repeats."""
    place = {factor: index for index, factor in enumerate(dict.fromkeys(written))}
    ordered = dict.fromkeys(
        tuple(sorted(dict.fromkeys(term), key=lambda factor: place.setdefault(factor, len(place))))
        for term in terms
    )
    return tuple(sorted(ordered, key=len))


def powers_of(factors: Iterable[Factor], degree: int, table: Table) -> list[Term]:
    """Each factor alone, and each numeric one's powers up to `degree`."""
    return [
        (factor._replace(power=power),)
        for factor in factors
        for power in range(1, 2 if factor.is_category(table) else degree + 1)
    ]


@dataclass(frozen=True)
class Formula:
    response: Factor
    terms: tuple[Term, ...]
    intercept: bool = True

    @classmethod
    def of_columns(
        cls, y: str, x: Sequence[str], table: Table, degree: int = 1, intercept: bool = True
    ) -> Formula:
        return cls(Factor(y), in_order(powers_of(map(Factor, x), degree, table)), intercept)

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        return tuple(dict.fromkeys(factor for term in self.terms for factor in term))

    @cached_property
    def predictors(self) -> dict[str, Factor]:
        """Each column on the right, as it first appears but without a power."""
        first: dict[str, Factor] = {}
        for factor in self.factors:
            first.setdefault(factor.column, factor._replace(power=1))
        return first

    @cached_property
    def columns(self) -> list[str]:
        """All that it names."""
        factors = (self.response, *self.factors)
        return list(dict.fromkeys(name for f in factors for name in columns_in(f.expression)))

    @cached_property
    def inline(self) -> dict[str, Expression]:
        return {each.column: each.inline for each in (self.response, *self.factors) if each.inline}

    @cached_property
    def alone(self) -> set[str]:
        """The columns that enter through one plain term, with no power or interaction."""
        uses = Counter(factor.column for term in self.terms for factor in term)
        singles = (term[0] for term in self.terms if len(term) == 1)
        return {one.column for one in singles if one.power == uses[one.column] == 1}

    @property
    def degree(self) -> int:
        return max((factor.power for factor in self.factors), default=1)

    @property
    def has_interactions(self) -> bool:
        return any(len(term) > 1 for term in self.terms)

    def of_degree(self, degree: int, table: Table) -> Formula:
        """Every numeric predictor with its powers up to `degree`, and the other terms that fit.

        In `x + log(x)` it is x that gets the powers, and log(x) stays.
        """
        powers = powers_of(self.predictors.values(), degree, table)
        singles = [
            (first._replace(power=min(first.power, degree)),)
            for first, *others in self.terms
            if not others
        ]
        joint = [t for t in self.terms if len(t) > 1 and max(f.power for f in t) <= degree]
        return replace(self, terms=in_order([*powers, *singles, *joint]))

    def text(self, table: Table) -> str:
        """What the formula box shows. Reading it back gives this formula."""
        terms = [":".join(factor.text for factor in term) for term in self.terms]
        right = " + ".join(terms) or "1"
        if len(self.terms) > MOST_SPELLED_OUT:
            right = min(right, self._with_dot(table, terms) or right, key=len)
        return f"{source(self.response.expression)} ~ {right}{'' if self.intercept else ' - 1'}"

    def _with_dot(self, table: Table, terms: list[str]) -> str | None:
        others = others_than(self.response, table)
        present = set(self.terms)
        plain = [(Factor(name),) for name in others if (Factor(name),) in present]
        if list(self.terms[: len(plain)]) != plain:
            return None
        absent = (f" - {quoted(name)}" for name in others if (Factor(name),) not in present)
        return "." + "".join(absent) + "".join(f" + {text}" for text in terms[len(plain) :])

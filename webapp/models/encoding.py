"""From columns' values to the model's matrix, for the data's rows and for new ones alike."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from webapp import regression
from webapp.formula.formula import Factor, Formula, Term
from webapp.formula.transforms import Vector, transformed
from webapp.models.sample import Inputs
from webapp.options import HUGE

LONGEST_LABEL = 200


@dataclass(frozen=True)
class Category:
    """The levels that occur in the rows used."""

    values: Vector  # sorted
    labels: tuple[str, ...]
    baseline: int
    commonest: int

    def codes(self, values: Vector) -> np.ndarray:
        return np.searchsorted(self.values, values)


def labels_of(levels: Sequence[str]) -> tuple[str, ...]:
    """A page prints each many times, so long ones are cut, and numbered if they then agree."""
    cut = [
        level if len(level) <= LONGEST_LABEL else f"{level[:LONGEST_LABEL]}…" for level in levels
    ]
    times = Counter(cut)
    return tuple(f"{label} {n}" if times[label] > 1 else label for n, label in enumerate(cut, 1))


class Piece(NamedTuple):
    """One factor of one column of the matrix; a category's has the level that it indicates."""

    factor: Factor
    level: str | None = None

    @property
    def label(self) -> str:
        return self.factor.label if self.level is None else f"{self.factor.column}[{self.level}]"

    @property
    def shown(self) -> str:
        return self.factor.shown if self.level is None else self.label


@dataclass(frozen=True)
class Encoding:
    formula: Formula
    categories: Mapping[Factor, Category]

    @cached_property
    def kept(self) -> list[dict[Factor, list[int]]]:
        """For each term, the levels of its categories that get a column.

        As in R, a category gives up its baseline where the rest of its term is already there.
        """
        kept = []
        earlier: dict[Factor, list[frozenset[Factor]]] = defaultdict(list)  # terms that hold it
        has_constant = self.formula.intercept
        for term in self.formula.terms:
            levels = {}
            for factor in filter(self.categories.__contains__, term):
                rest = frozenset(term) - {factor}
                candidates = min((earlier[other] for other in rest), key=len, default=[])
                covered = any(map(rest.issubset, candidates)) if rest else has_constant
                has_constant = has_constant or not rest
                category = self.categories[factor]
                every = list(range(len(category.labels)))
                if covered and len(every) > 1:
                    every.remove(category.baseline)
                levels[factor] = every
            kept.append(levels)
            for factor in term:
                earlier[factor].append(frozenset(term))
        return kept

    @cached_property
    def baselines(self) -> dict[str, str]:
        """By column, the level that a category's own term leaves out, and compares with."""
        return {
            factor.column: category.labels[category.baseline]
            for term, levels in zip(self.formula.terms, self.kept, strict=True)
            for factor, kept in levels.items()
            if len(term) == 1 and (category := self.categories[factor]).baseline not in kept
        }

    @cached_property
    def widths(self) -> list[int]:
        """How many columns each term has."""
        return [math.prod(map(len, levels.values())) for levels in self.kept]

    @cached_property
    def pieces(self) -> list[tuple[Piece, ...]]:
        """What each coefficient multiplies; the intercept's is empty."""
        columns: list[tuple[Piece, ...]] = [()] if self.formula.intercept else []
        for term, levels in zip(self.formula.terms, self.kept, strict=True):
            choices = [self._choices(factor, levels.get(factor)) for factor in term]
            columns += (column[::-1] for column in product(*choices[::-1]))
        return columns

    def _choices(self, factor: Factor, levels: Sequence[int] | None) -> list[Piece]:
        if levels is None:
            return [Piece(factor)]
        return [Piece(factor, self.categories[factor].labels[level]) for level in levels]

    @cached_property
    def names(self) -> list[str]:
        return [":".join(piece.label for piece in column) or "Intercept" for column in self.pieces]

    @cached_property
    def shown_names(self) -> list[str]:
        return [":".join(piece.shown for piece in column) or "Intercept" for column in self.pieces]

    def category_of(self, column: str) -> Category | None:
        return self._by_column.get(column)

    @cached_property
    def _by_column(self) -> dict[str, Category]:
        return {factor.column: category for factor, category in self.categories.items()}

    def matrix(self, inputs: Inputs) -> regression.Matrix:
        bases = {factor._replace(power=1) for factor in self.formula.factors}
        values: dict[Factor, np.ndarray] = {
            base: self.categories[base].codes(inputs[base.column])
            if base in self.categories
            else transformed(base.function, inputs[base.column])
            for base in bases
        }

        def encode(term: Term, levels: Mapping[Factor, list[int]]) -> regression.Term:
            return regression.Term(
                powers=tuple(
                    (values[factor._replace(power=1)], factor.power)
                    for factor in term
                    if factor not in levels
                ),
                levels=tuple(regression.Levels(values[f], kept) for f, kept in levels.items()),
            )

        return regression.Matrix(list(map(encode, self.formula.terms, self.kept, strict=True)))

    def accepts(self, inputs: Inputs) -> NDArray[np.bool_]:
        """Which new rows the model can be applied to: no gap, unknown level or undefined term."""
        usable = []
        for factor in self.formula.factors:
            values = inputs[factor.column]
            if category := self.categories.get(factor):
                usable.append(np.isin(values, category.values))
            else:
                size = np.abs(transformed(factor.function, values))
                usable.append(size <= HUGE ** (1 / factor.power))
        accepted: NDArray[np.bool_] = np.logical_and.reduce(usable)
        return accepted

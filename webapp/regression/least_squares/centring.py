"""Which variables inside a product can be centred, and what that does to the coefficients.

By marginality, (x − c)² may replace x² only if x and the intercept come before it. Then every
leading set of columns spans what it did, so the fit, its rank and its ANOVA are all unchanged.
"""

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import comb, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..matrix import Term

INTERCEPT = -1


class Hierarchy:
    """Finds the earlier terms that a term contains. Vectors are the same if their values are."""

    def __init__(self, terms: Sequence[Term], intercept: bool) -> None:
        self._terms = terms
        self._seen: dict[bytes, list[NDArray[Any]]] = {}
        self._names: dict[int, int] = {}
        self._index: dict[Hashable, int] = {(frozenset(), ()): INTERCEPT} if intercept else {}
        for index, term in enumerate(terms):
            self._index.setdefault(self._key(term, [power for _, power in term.powers]), index)

    def centrable(self, index: int) -> list[bool]:
        """For each of a term's powers, whether its variable can be centred."""
        term = self._terms[index]
        chosen = [False] * len(term.powers)
        for trial in range(len(chosen)):
            chosen[trial] = True
            chosen[trial] = all(
                self._index.get(self._key(term, powers), index) < index
                for powers in _lower_powers(term, chosen)
            )
        return chosen

    def expansion(self, index: int, centres: Sequence[float]) -> Iterator[tuple[int, Fraction]]:
        """The binomial expansion of a centred term: earlier terms, and their exact multiples."""
        term = self._terms[index]
        for powers in _lower_powers(term, [centre != 0 for centre in centres]):
            factors = (
                comb(top, power) * Fraction(-centre) ** (top - power)
                for (_, top), power, centre in zip(term.powers, powers, centres, strict=True)
            )
            yield self._index[self._key(term, powers)], Fraction(prod(factors))

    def _key(self, term: Term, powers: Sequence[int]) -> Hashable:
        totals: dict[int, int] = {}
        for (values, _), power in zip(term.powers, powers, strict=True):
            if power:
                totals[self._name(values)] = totals.get(self._name(values), 0) + power
        levels = tuple((self._name(each.codes), tuple(each.kept)) for each in term.levels)
        return frozenset(totals.items()), levels

    def _name(self, values: NDArray[Any]) -> int:
        if id(values) not in self._names:
            alike = self._seen.setdefault(values[:: len(values) // 64 + 1].tobytes(), [])
            first = next((other for other in alike if np.array_equal(other, values)), values)
            if first is values:
                alike.append(values)
            self._names[id(values)] = id(first)
        return self._names[id(values)]


def _lower_powers(term: Term, centred: Sequence[bool]) -> list[tuple[int, ...]]:
    choices = (
        range(top + 1) if lowered else [top]
        for (_, top), lowered in zip(term.powers, centred, strict=True)
    )
    return list(product(*choices))[:-1]

"""What is to be fitted. A design is kept as its recipe, and rows are made only when needed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from math import prod
from operator import mul

import numpy as np

from .arrays import Flags, Floats, Ints

Rows = slice | Ints | Flags
EVERY_ROW = slice(None)


@dataclass(frozen=True, eq=False)
class Levels:
    """A category: a code for each row (n,), and the codes that each get an indicator column."""

    codes: Ints
    kept: Sequence[int]

    @cached_property
    def places(self) -> Ints:
        """Each row's place in `kept`, or −1."""
        table = np.full(max(int(self.codes.max(initial=0)), *self.kept, 0) + 2, -1)
        table[list(self.kept)] = np.arange(len(self.kept))
        return table[self.codes]  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Term:
    """A product of powers of vectors (n,) and of indicators. The first Levels varies fastest."""

    powers: Sequence[tuple[Floats, int]] = ()
    levels: Sequence[Levels] = ()

    @property
    def width(self) -> int:
        return prod(len(levels.kept) for levels in self.levels)

    @cached_property
    def places(self) -> Ints:
        """For a term with levels: the one column in which each row is not zero, or −1."""
        places = self.levels[-1].places
        for levels in reversed(self.levels[:-1]):
            combined = places * len(levels.kept) + levels.places
            places = np.where((places < 0) | (levels.places < 0), -1, combined)
        return places

    def product(self, rows: Rows) -> Floats | float:
        """The product of the powers alone."""
        vectors = ((np.asarray(values[rows], dtype=float), power) for values, power in self.powers)
        factors = [vector if power == 1 else vector**power for vector, power in vectors]
        return reduce(mul, factors) if factors else 1.0

    def take(self, rows: Rows) -> Term:
        return Term(
            tuple((values[rows], exponent) for values, exponent in self.powers),
            tuple(Levels(levels.codes[rows], levels.kept) for levels in self.levels),
        )


class Matrix:
    """The columns of some terms, side by side: (n, p). `rows` is needed only without terms."""

    def __init__(self, terms: Sequence[Term], rows: int = 0) -> None:
        if terms:
            rows = len(terms[0].powers[0][0] if terms[0].powers else terms[0].levels[0].codes)
        self.terms: Sequence[Term] = tuple(term for term in terms if term.width)
        self.starts = np.cumsum([0, *(term.width for term in self.terms)])
        self.shape = (rows, int(self.starts[-1]))

    @staticmethod
    def of(array: Floats) -> Matrix:
        """A plain (n, p) array, not copied."""
        return ArrayMatrix(array)

    def dense(self, rows: Rows = EVERY_ROW) -> Floats:
        """Some rows as an array, for reading only."""
        block = np.zeros((self._count(rows), self.shape[1]), order="F")
        for term, start in zip(self.terms, self.starts, strict=False):
            if term.levels:
                places = term.places[rows]
                values = np.where(places >= 0, term.product(rows), 0.0)
                block[np.arange(len(block)), start + np.maximum(places, 0)] = values
            else:
                block[:, start] = term.product(rows)
        return block

    def column(self, j: int) -> Floats:
        index = int(np.searchsorted(self.starts, j, side="right")) - 1
        term = self.terms[index]
        present = term.places == j - self.starts[index] if term.levels else True
        return np.where(present, term.product(EVERY_ROW), 0.0)

    def __matmul__(self, vector: Floats) -> Floats:
        total = np.zeros(self.shape[0])
        for term, start in zip(self.terms, self.starts, strict=False):
            part = vector[start : start + term.width]
            if part.any():
                factor = np.append(part, 0.0)[term.places] if term.levels else part[0]
                total += factor * term.product(EVERY_ROW)
        return total

    def take(self, rows: Rows) -> Matrix:
        return Matrix([term.take(rows) for term in self.terms], self._count(rows))

    def _count(self, rows: Rows) -> int:
        return len(np.broadcast_to(False, self.shape[0])[rows])


class ArrayMatrix(Matrix):
    """A matrix that is an array already, so that whole blocks can be read at once."""

    def __init__(self, array: Floats) -> None:
        self.array = array
        self.starts = np.arange(array.shape[1] + 1)
        self.shape = (len(array), array.shape[1])

    @cached_property
    def terms(self) -> Sequence[Term]:  # type: ignore[override]
        return tuple(Term(((column, 1),)) for column in self.array.T)

    def dense(self, rows: Rows = EVERY_ROW) -> Floats:
        return self.array[rows]

    def __matmul__(self, vector: Floats) -> Floats:
        return self.array @ vector  # type: ignore[no-any-return]

    def take(self, rows: Rows) -> Matrix:
        return ArrayMatrix(self.array[rows])


@dataclass(frozen=True, eq=False)
class Problem:
    """X (n, p) without an intercept column, y (n,), and positive weights (n,)."""

    X: Matrix
    y: Floats
    weights: Floats | None = None
    intercept: bool = True

    @property
    def rows(self) -> int:
        return self.X.shape[0]

    @property
    def parameters(self) -> int:
        """k, the length of a coefficient vector."""
        return self.X.shape[1] + self.intercept

    @property
    def row_weights(self) -> Floats:
        return np.broadcast_to(1.0, self.rows) if self.weights is None else self.weights

    @property
    def total_weight(self) -> float:
        return self.rows if self.weights is None else float(self.weights.sum())

    def weighted(self, values: Floats) -> Floats:
        """Values (n,) or (n, m) with each row multiplied by the root of its weight."""
        return values if self.weights is None else (values.T * np.sqrt(self.weights)).T

    def padded(self, values: Floats, first: float = 0.0) -> Floats:
        """(k,): values (p,) for the columns of X, after one for the intercept if there is one."""
        return np.append(first, values) if self.intercept else values

    def take(self, rows: Rows) -> Problem:
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, X=self.X.take(rows), y=self.y[rows], weights=weights)

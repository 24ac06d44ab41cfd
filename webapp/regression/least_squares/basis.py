"""The working columns Z: the columns of [1 X y], centred and scaled by powers of two.

    Z = [1 X y] · diag(units) · T,    with T unit upper triangular and known exactly.

All the arithmetic is done on Z, which is why results do not depend on units or offsets.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import frexp
from operator import mul
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from ..arrays import Flags, Floats, Ints, unit_scale
from ..errors import TOO_EXTREME, OutOfRange
from ..matrix import ArrayMatrix, Matrix, Problem, Term
from .blocks import Block, is_sparse, row_slices
from .centring import INTERCEPT, Hierarchy
from .double_double import DoubleDouble, two_sum

SAMPLED_ROWS = 256


class Variable(NamedTuple):
    """A vector x inside a product enters it as ((x − centre) · scale) ** power."""

    centre: float
    scale: float
    power: int


Products = dict[int, Sequence[Variable]]
Multiples = dict[tuple[int, int], Fraction]  # the entries of T, by term


@dataclass(frozen=True, eq=False)
class Basis:
    intercept: bool
    products: Products  # by term, for those that are not a plain vector
    shift: Floats  # (intercept + terms + 1,): a working value is (value − shift) · scale
    scale: Floats
    units: Floats  # (k + 1,)
    offsets: Floats  # (k + 1,): shift · scale for each column
    transformed: Ints  # the rows of T that differ from the identity's
    transform: DoubleDouble  # (len(transformed), k + 1): those rows

    @property
    def sparse(self) -> bool:
        return is_sparse(len(self.shift), len(self.units))

    def blocks(
        self, X: Matrix, y: Floats | None = None, weights: Floats | None = None
    ) -> Iterator[Block]:
        """The working columns of any rows, times the roots of their weights."""
        for rows in row_slices(X.shape[0], len(self.shift), len(self.units)):
            values = _values(X, y, rows, self.intercept, self.products)
            values -= self.shift
            values *= self.scale
            if weights is not None:
                values *= np.sqrt(weights[rows])[:, None]
            yield self._block(X, rows, values)

    def exact_blocks(
        self, X: Matrix, y: Floats, weights: Floats | None
    ) -> Iterator[tuple[Block, DoubleDouble]]:
        """Each block with its values in double-double."""
        for rows in row_slices(X.shape[0], len(self.shift), len(self.units)):
            values = DoubleDouble.of(_values(X, y, rows, self.intercept, self.products))
            known: dict[Hashable, list[DoubleDouble]] = {}
            for index, variables in self.products.items():
                if factors := _powers(X.terms[index], variables, rows, _exactly_centred, known):
                    values[:, index + self.intercept] = reduce(mul, factors)
            values = (values - DoubleDouble.of(self.shift)).scaled(self.scale)
            if weights is not None:
                weight = DoubleDouble.of(np.maximum(weights[rows, None], 1e-290))
                values = values * (weight * weight.inverse_root())
            block = self._block(X, rows, values.high)
            values.low[values.high == 0] = 0  # rows that are in none of a term's levels
            yield block, values

    def times(self, X: Matrix, vector: Floats, y: Floats | None = None) -> Floats:
        """Z · vector, for a vector (k + 1,) or several (k + 1, m)."""
        result = np.empty((X.shape[0], *vector.shape[1:]))
        for block in self.blocks(X, y):
            result[block.rows] = block.expand() @ vector
        return result

    def to_original(self, factor: Floats) -> Floats:
        """A factor (m, k + 1) of ZᵀZ as one of the Gram matrix of [1 X y]."""
        if self.transformed.tolist() == [0]:  # only the first column was subtracted
            result = factor - np.outer(factor[:, 0], self.transform.high[0])
            result[:, 0] = factor[:, 0]
            return np.asarray(result / self.units)
        T = np.eye(len(self.units))
        T[self.transformed] = self.transform.high
        return solve_triangular(T, factor.T, trans="T", unit_diagonal=True).T / self.units

    def _block(self, X: Matrix, rows: slice, values: Floats) -> Block:
        categorical = [index for index in self.products if X.terms[index].levels]
        places = None
        if len(self.shift) < len(self.units):
            firsts = np.append(0, X.starts + 1) if self.intercept else X.starts
            places = np.tile(firsts, (len(values), 1))
        for index in categorical:
            within = X.terms[index].places[rows]
            values[:, index + self.intercept] *= within >= 0
            if places is not None:
                places[:, index + self.intercept] += np.maximum(within, 0)
        return Block(rows, values, places, len(self.units))


def choose_basis(problem: Problem, *, sampled: bool) -> Basis:
    """Any centre near the mean avoids cancellation, so a sample of the rows will usually do."""
    X, y, intercept = problem.X, problem.y, problem.intercept
    step = problem.rows // SAMPLED_ROWS | 1 if sampled else 1
    candidates = () if isinstance(X, ArrayMatrix) else X.terms
    indices = [index for index, term in enumerate(candidates) if _is_product(term)]
    hierarchy = Hierarchy(X.terms if indices else (), intercept)
    products: Products = {
        index: _variables(X.terms[index], hierarchy.centrable(index), step) for index in indices
    }

    terms = len(X.starts) + intercept
    shiftable = np.full(terms, intercept)
    shiftable[[0, *(index + intercept for index in indices if X.terms[index].levels)]] = False
    parts = [slice(0, problem.rows, step)] if sampled else row_slices(problem.rows, terms, terms)
    values = (_values(X, y, rows, intercept, products) for rows in parts)
    shift, scale = _centre_scale(values, shiftable)
    if intercept:
        scale[0] = 1.0

    offsets = shift * scale
    if not products:
        first_row = DoubleDouble.of(-offsets[None])
        first_row.high[0, 0] = 1.0
        return Basis(intercept, {}, shift, scale, scale, offsets, np.zeros(1, np.intp), first_row)
    units = _units(products, scale, intercept)
    widths = np.append(np.diff(X.starts, prepend=-1) if intercept else np.diff(X.starts), 1)
    multiples: Multiples = defaultdict(Fraction)
    for slot in np.flatnonzero(shift).tolist():
        multiples[0, slot] -= Fraction(offsets[slot])
    for index, variables in products.items():
        slot = index + intercept
        for lower, multiple in hierarchy.expansion(index, [each.centre for each in variables]):
            other = 0 if lower == INTERCEPT else lower + intercept
            multiples[other, slot] += multiple * Fraction(units[slot]) / Fraction(units[other])
    units, offsets = np.repeat(units, widths), np.repeat(offsets, widths)
    return Basis(intercept, products, shift, scale, units, offsets, *_transform(multiples, widths))


def scaled_weights(problem: Problem) -> tuple[Floats | None, float]:
    """Weights of at most 1, and the root of the factor that made them so."""
    if problem.weights is None:
        return None, 1.0
    scale = float(unit_scale(np.sqrt(problem.weights.max())))
    return problem.weights * scale * scale, scale


def _is_product(term: Term) -> bool:
    return bool(term.levels) or [power for _, power in term.powers] != [1]


def _centre_scale(parts: Iterator[Floats], centred: Flags | bool) -> tuple[Floats, Floats]:
    """A centre (or zero) and a scale for each column. A constant column is its own centre."""
    part = next(parts)
    low, high, total, count = part.min(axis=0), part.max(axis=0), part.sum(axis=0), len(part)
    for part in parts:
        low, high = np.minimum(low, part.min(axis=0)), np.maximum(high, part.max(axis=0))
        total, count = total + part.sum(axis=0), count + len(part)
    centre = np.minimum(np.maximum(total / count, low), high) * centred
    return centre, unit_scale(np.maximum(high - centre, centre - low))


def _variables(term: Term, centrable: Sequence[bool], step: int) -> list[Variable]:
    variables = []
    for (values, power), centred in zip(term.powers, centrable, strict=True):
        centre, scale = _centre_scale(iter([np.asarray(values[::step], dtype=float)]), centred)
        variables.append(Variable(float(centre), float(scale), power))
    return variables


def _units(products: Products, scale: Floats, intercept: bool) -> Floats:
    """For each term, the power of two by which its leading monomial has been multiplied."""
    exponents = np.frexp(scale)[1] - 1
    for index, variables in products.items():
        exponents[index + intercept] += sum((frexp(v.scale)[1] - 1) * v.power for v in variables)
    if np.abs(exponents).max() > 1015:
        raise OutOfRange(TOO_EXTREME)
    return np.asarray(np.ldexp(1.0, exponents))


def _values(
    X: Matrix, y: Floats | None, rows: slice, intercept: bool, products: Products
) -> Floats:
    """One value per row for the intercept, each term and y, before shifting and scaling."""
    count, terms = len(range(*rows.indices(X.shape[0]))), len(X.starts) + intercept
    # Keep a wide C-ordered array in its order, which copies quickest. Otherwise use columns.
    by_row = isinstance(X, ArrayMatrix) and terms > 32 and X.array.flags.c_contiguous
    values = np.empty((count, terms), order="C" if by_row else "F")
    values[:, 0] = 1.0
    values[:, -1] = 0.0 if y is None else y[rows]
    if isinstance(X, ArrayMatrix) and not products:
        values[:, intercept:-1] = X.array[rows]
        return values
    known: dict[Hashable, list[Floats]] = {}
    for index, term in enumerate(X.terms):
        if index in products:
            factors = _powers(term, products[index], rows, _centred, known)
            values[:, index + intercept] = reduce(mul, factors) if factors else 1.0
        else:
            values[:, index + intercept] = term.powers[0][0][rows]
    return values


def _powers[Number: (Floats, DoubleDouble)](
    term: Term,
    variables: Sequence[Variable],
    rows: slice,
    centred: Callable[[Floats, Variable], Number],
    known: dict[Hashable, list[Number]],
) -> list[Number]:
    """The factors of a product. Each power is the one below times x, cached in `known`."""
    factors = []
    for (values, _), variable in zip(term.powers, variables, strict=True):
        ladder = known.setdefault((id(values), variable.centre, variable.scale), [])
        while len(ladder) < variable.power:
            ladder.append(ladder[-1] * ladder[0] if ladder else centred(values[rows], variable))
        factors.append(ladder[variable.power - 1])
    return factors


def _centred(values: Floats, variable: Variable) -> Floats:
    return (values - np.float64(variable.centre)) * variable.scale


def _exactly_centred(values: Floats, variable: Variable) -> DoubleDouble:
    return two_sum(np.asarray(values, dtype=float), -variable.centre).scaled(variable.scale)


def _transform(multiples: Multiples, widths: Ints) -> tuple[Ints, DoubleDouble]:
    """The rows of T from its entries by term. An entry joins terms with the same levels."""
    starts = np.cumsum(widths) - widths
    spans = [np.arange(start, start + width) for start, width in zip(starts, widths, strict=True)]
    changed = np.unique(np.concatenate([spans[0], *(spans[lower] for lower, _ in multiples)]))
    rows = DoubleDouble.of(np.zeros((len(changed), widths.sum())))
    rows.high[np.arange(len(changed)), changed] = 1.0
    for (lower, upper), multiple in multiples.items():
        if abs(multiple) > 1e140:
            raise OutOfRange(TOO_EXTREME)
        entries = np.searchsorted(changed, spans[lower]), spans[upper]
        rows.high[entries] = float(multiple)
        rows.low[entries] = float(multiple - Fraction(float(multiple)))
    return changed, rows

"""Formulas that are both printed and evaluated, so that the two cannot differ."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Union

import numpy as np
from numpy.typing import ArrayLike

from webapp.explain.handout import mathml
from webapp.formatting import number, rounded
from webapp.regression.arrays import EPSILON, Floats
from webapp.regression.least_squares.direct import DUST

FEWEST_DIGITS, MOST_TYPED, MOST_DIGITS = 5, 13, 15
SUM, PRODUCT, ATOM = range(3)  # how tightly a formula binds
Reader = Callable[["Quantity"], Floats]
Operand = Union["Formula", float]


class Formula(ABC):
    """`*` is a product without a sign, and `@` a matrix product."""

    binding: int

    @abstractmethod
    def evaluate(self, read: Reader) -> Floats: ...

    @abstractmethod
    def written(self, in_numbers: bool = False, binding: int = SUM) -> str:
        """MathML, in brackets if it binds less tightly than its place needs."""

    @abstractmethod
    def quantities(self) -> Iterator[Quantity]: ...

    def __add__(self, other: Operand) -> Formula:
        return _apply(_add, "{}<mo>+</mo>{}", SUM, (self, SUM), (other, PRODUCT))

    def __sub__(self, other: Operand) -> Formula:
        return _apply(_subtract, "{}<mo>−</mo>{}", SUM, (self, SUM), (other, PRODUCT))

    def __mul__(self, other: Operand) -> Formula:
        return _apply(np.multiply, "{}{times}{}", PRODUCT, (self, PRODUCT), (other, PRODUCT))

    def __matmul__(self, other: Formula) -> Formula:
        return _apply(_multiply, "{}{}", PRODUCT, (self, PRODUCT), (other, ATOM))

    def __truediv__(self, other: Operand) -> Formula:
        return _apply(np.divide, "<mfrac>{}{}</mfrac>", ATOM, (self, SUM), (other, SUM))

    def __pow__(self, power: int) -> Formula:
        return _apply(np.power, "<msup>{}{}</msup>", ATOM, (self, ATOM), (power, SUM))

    @property
    def T(self) -> Formula:
        pattern = '<msup>{}<mi mathvariant="normal">T</mi></msup>'
        return _apply(np.transpose, pattern, ATOM, (self, ATOM))

    @property
    def inverse(self) -> Formula:
        return _apply(_invert, "<msup>{}<mn>−1</mn></msup>", ATOM, (self, ATOM))

    def rowwise(self, other: Formula) -> Formula:
        """Each entry of this vector times the same row of the other."""
        pattern = "{}<mo>⊙</mo>{}"
        return _apply(lambda a, b: (a * b.T).T, pattern, PRODUCT, (self, PRODUCT), (other, ATOM))


@dataclass(eq=False)
class Operation(Formula):
    function: Callable[..., Any]
    pattern: str
    binding: int
    operands: list[tuple[Formula, int]]  # each with the binding that its place needs

    def evaluate(self, read: Reader) -> Floats:
        return np.asarray(self.function(*(each.evaluate(read) for each, _ in self.operands)))

    def written(self, in_numbers: bool = False, binding: int = SUM) -> str:
        operands = (each.written(in_numbers, needed) for each, needed in self.operands)
        text = self.pattern.format(*operands, times="<mo>×</mo>" if in_numbers else "")
        return mathml.bracketed(text) if self.binding < binding else f"<mrow>{text}</mrow>"

    def quantities(self) -> Iterator[Quantity]:
        for operand, _ in self.operands:
            yield from operand.quantities()


@dataclass(eq=False)
class Quantity(Formula):
    """A printed number, vector or matrix. One without a name is known by its formula."""

    name: str
    value: Floats
    formula: Formula | None = None
    digits: int = FEWEST_DIGITS

    @property
    def is_small(self) -> bool:
        """Of a long table, one row more than can be shown stands in for the rest."""
        return max(self.value.shape, default=0) <= mathml.MOST_WHOLE + 1

    @property
    def printed(self) -> Floats:
        entries = [rounded(value, self.digits) for value in self.value.ravel().tolist()]
        return np.reshape(entries, self.value.shape)

    def evaluate(self, read: Reader) -> Floats:
        return read(self)

    def written(self, in_numbers: bool = False, binding: int = SUM) -> str:
        if in_numbers:
            (text,) = mathml.pieces(self.value, self.digits)
            is_negative = not self.value.ndim and self.value < 0
            return mathml.bracketed(text) if is_negative and binding > SUM else text
        if self.formula and not self.name:
            return self.formula.written(binding=binding)
        return mathml.symbol(self.name)

    def quantities(self) -> Iterator[Quantity]:
        yield self


def constant(value: float) -> Formula:
    return Operation(lambda: float(value), f"<mn>{number(value)}</mn>", ATOM, [])


def total(formula: Formula) -> Formula:
    pattern = '<mo largeop="false">∑</mo>{}'
    return _apply(lambda values: values.sum(axis=0), pattern, PRODUCT, (formula, PRODUCT))


def root(formula: Formula) -> Formula:
    """Not <msqrt>, whose sign the page's font cannot draw."""
    operand = formula, ATOM if isinstance(formula, Quantity) else ATOM + 1
    return _apply(np.sqrt, '<mo stretchy="false" rspace="0">√</mo>{}', PRODUCT, operand)


def greater(first: Formula, second: Formula) -> Formula:
    pattern = "<mi>max</mi>" + mathml.bracketed("{}<mo>,</mo>{}")
    return _apply(np.maximum, pattern, ATOM, (first, SUM), (second, SUM))


def given(name: str, value: ArrayLike, size: ArrayLike = 0) -> Quantity:
    """A number that no printed formula gives. If it could have been typed, it is shown whole."""
    quantity = Quantity(name, _swept(value, DUST * np.asarray(size)))
    corner = quantity.value[(slice(mathml.MOST_WHOLE),) * quantity.value.ndim].ravel().tolist()
    exact = (
        digits
        for digits in range(FEWEST_DIGITS, MOST_TYPED + 1)
        if all(rounded(each, digits) == rounded(each, MOST_DIGITS) for each in corner)
    )
    quantity.digits = next(exact, FEWEST_DIGITS)
    return quantity


def derived(
    name: str, formula: Formula, value: ArrayLike | None = None, size: ArrayLike = 0
) -> Quantity:
    """Give the `value` where it rests on rows that are not shown, or is a solver's own.

    Then `size` is that of the numbers which it came from, and tells rounding dust from a result.
    """
    found = formula.evaluate(_exact) if value is None else value
    return Quantity(name, _swept(found, DUST * np.asarray(size)), formula)


def settle(quantities: list[Quantity]) -> None:
    """Add digits to operands until each formula, on the printed numbers, gives its result."""
    for result in reversed(_in_order(quantities, {})):  # so each knows what is asked of it
        if result.formula and all(each.is_small for each in result.formula.quantities()):
            _sharpen(result, result.formula)


def _in_order(quantities: Iterable[Quantity], found: dict[Quantity, None]) -> list[Quantity]:
    """A topological sort: each comes after all that it is derived from."""
    for quantity in quantities:
        if quantity not in found:
            _in_order(quantity.formula.quantities() if quantity.formula else (), found)
            found[quantity] = None
    return list(found)


def _sharpen(result: Quantity, formula: Formula) -> None:
    exact, operands = formula.evaluate(_exact), set(formula.quantities())
    allowed = np.where(
        result.value == 0, np.inf, np.abs(result.value) * 10.0 ** (1 - result.digits)
    )
    for digits in range(FEWEST_DIGITS, MOST_DIGITS + 1):
        for operand in operands:
            operand.digits = max(operand.digits, digits)
        if not (np.abs(formula.evaluate(lambda each: each.printed) - exact) > allowed).any():
            return


def _apply(
    function: Callable[..., Any], pattern: str, binding: int, *operands: tuple[Operand, int]
) -> Formula:
    formulas = [(x if isinstance(x, Formula) else constant(x), needed) for x, needed in operands]
    return Operation(function, pattern, binding, formulas)


def _exact(quantity: Quantity) -> Floats:
    return quantity.value


def _swept(value: ArrayLike, dust: ArrayLike) -> Floats:
    values = np.asarray(value, dtype=float)
    return np.where((np.abs(values) <= dust) & np.isfinite(np.asarray(dust)), 0.0, values)


def _add(a: Floats, b: Floats) -> Floats:
    return _swept(a + b, 8 * EPSILON * np.abs(a))


def _subtract(a: Floats, b: Floats) -> Floats:
    return _add(a, -b)


def _multiply(a: Floats, b: Floats) -> Floats:
    return _swept(a @ b, 8 * EPSILON * (np.abs(a) @ np.abs(b)))


def _invert(matrix: Floats) -> Floats:
    try:
        return np.asarray(np.linalg.inv(matrix), dtype=float)
    except np.linalg.LinAlgError:
        return np.full(matrix.shape, np.inf)

"""Blocks of rows of a design, in the ELLPACK sparse format.

In any row, a term is non-zero in at most one of its columns. A block therefore holds one value
per term, and its column. Only here is there a difference between dense and sparse.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np
from scipy.sparse import csr_array, issparse

from ..arrays import Floats, Ints


def is_sparse(terms: int, columns: int) -> bool:
    """Whether skipping the zeros beats BLAS."""
    return columns > max(6 * terms, 48)


def row_slices(rows: int, terms: int, columns: int) -> Iterator[slice]:
    """Blocks that fit the CPU cache, yet are long enough to repay summing their Gram matrices."""
    if is_sparse(terms, columns):
        size = max(2**20, columns**2 // 2) // terms
    else:
        size = max(2**17 // columns, 2000 if columns > 200 else 1000)
    return (slice(start, min(start + size, rows)) for start in range(0, rows, size))


@dataclass(slots=True)
class Block:
    rows: slice
    values: Floats  # (m, terms)
    places: Ints | None  # (m, terms): the column of each value; None if each term is one column
    width: int

    def expand(self, values: Floats | None = None) -> Floats:
        """The block, or other values in its pattern, as an (m, width) operand for `@`."""
        values = self.values if values is None else values
        if self.places is None:
            return values
        count, terms = values.shape
        if is_sparse(terms, self.width):
            entries = (values.ravel(), self.places.ravel(), np.arange(count + 1) * terms)
            return cast(Floats, csr_array(entries, shape=(count, self.width)))
        dense = np.zeros((count, self.width))
        dense.ravel()[self.places + self.width * np.arange(count)[:, None]] = values
        return dense

    def cross(self, left: Floats, right: Floats) -> Floats:
        """leftᵀ·right for values in the block's pattern: (width, width)."""
        operand = self.expand(left)
        product = operand.T @ (operand if right is left else self.expand(right))
        return cast(csr_array, product).toarray() if issparse(product) else product

    def quadratic_forms(self, matrix: Floats) -> Floats:
        """z·matrix·z for each row z of a block with places."""
        assert self.places is not None
        total = np.zeros(len(self.values))
        for values, places in zip(self.values.T, self.places.T, strict=True):
            picked = matrix[places[:, None], self.places]
            total += values * np.einsum("ij,ij->i", picked, self.values)
        return total

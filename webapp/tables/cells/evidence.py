"""Choosing between two ways to read cells (1,250 or 03/04/2026) from all that a table shows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

CLEAR_MAJORITY = 3
OPEN_CELLS_PER_VOTE = 50


@dataclass(frozen=True)
class Evidence:
    """What one column shows."""

    votes: Mapping[str, int] = field(default_factory=dict)  # cells readable that way alone
    open_cells: int = 0  # cells readable both ways, to different values
    example: str = ""  # a cell whose reading depends on the choice
    hint: str | None = None  # the likely way, should nothing prove one

    @property
    def leaning(self) -> str | None:
        for way, count in self.votes.items():
            if count and count >= CLEAR_MAJORITY * (sum(self.votes.values()) - count):
                return way
        return None

    @property
    def firm(self) -> str | None:
        """The leaning, unless a slip of the finger could explain it."""
        count = max(self.votes.values(), default=0)
        enough = count > 1 and count * OPEN_CELLS_PER_VOTE >= self.open_cells
        return self.leaning if enough or not self.open_cells else None

    @property
    def matters(self) -> bool:
        return self.open_cells > 0 or any(self.votes.values())


@dataclass(frozen=True)
class Convention:
    """The way that a whole table is read."""

    way: str | None = None
    proven: bool = False

    def for_column(self, evidence: Evidence) -> str | None:
        return evidence.firm or self.way


def weigh(text: pl.Series, readable: Mapping[str, pl.Series], differs: pl.Series) -> Evidence:
    """Count the cells that only one of two ways can read, and those that they read differently."""
    (first, by_first), (second, by_second) = readable.items()
    votes = {first: count(by_first & ~by_second), second: count(by_second & ~by_first)}
    is_open = by_first & by_second & differs
    open_cells = count(is_open)
    examples = is_open if open_cells else readable[min(votes, key=votes.__getitem__)] & differs
    return Evidence(votes, open_cells, text[examples.arg_max() or 0] or "")


def count(mask: pl.Series) -> int:
    return int(mask.sum())


def settle(
    columns: Sequence[Evidence], told: str | None, usual: str | None = None, trusted: bool = False
) -> Convention:
    """The user's word, else the columns' agreement, else what is `usual` in this kind of file.

    A `trusted` usual way yields only to firm evidence.
    """
    firm = _ways(column.firm for column in columns)
    leaning = _ways(column.leaning for column in columns)
    hints = {column.hint for column in columns if column.matters}
    fallback: set[str | None] = {usual} if usual else hints
    ways = firm or (fallback if trusted else leaning or fallback)
    way = told or (next(iter(ways)) if len(ways) == 1 else None)
    return Convention(way, proven=firm == {way})


def _ways(ways: Iterable[str | None]) -> set[str | None]:
    return {way for way in ways if way}

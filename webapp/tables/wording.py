"""Small phrases that the reader's messages share."""

from collections.abc import Iterable
from itertools import islice

LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    text = " ".join(text[: 4 * LONGEST_QUOTE].split())
    return f"“{text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + '…'}”"


def quoted_row(cells: Iterable[object]) -> str:
    return quoted(", ".join(str(cell) for cell in cells if cell not in (None, "")))


def some(items: Iterable[object], count: int, most: int = 5) -> str:
    """The first few of `count` items."""
    shown = ", ".join(map(str, islice(items, most)))
    return shown if count <= most else f"{shown} and {count - most:,} more"

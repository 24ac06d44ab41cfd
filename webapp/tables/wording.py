"""Small phrases that the reader's messages share."""

from collections.abc import Iterable
from itertools import islice

LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    return f"“{shortened(' '.join(text[: 4 * LONGEST_QUOTE].split()), LONGEST_QUOTE)}”"


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def quoted_row(cells: Iterable[object]) -> str:
    return quoted(", ".join(str(cell) for cell in cells if cell not in (None, "")))


def some(items: Iterable[object], count: int, most: int = 5) -> str:
    """The first few of `count` items."""
    shown = ", ".join(map(str, islice(items, most)))
    return shown if count <= most else f"{shown} and {count - most:,} more"

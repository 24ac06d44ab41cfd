"""Columns that are set apart by spaces."""

import re
from collections import Counter

import numpy as np

LARGEST_ALIGNED = 2**21  # characters, with every line padded to the longest


def single_spaced(data: bytes) -> bytes:
    data = data.replace(b"\t", b" ").replace(b"\r\n", b"\n")
    while b"  " in data:
        data = data.replace(b"    ", b" ").replace(b"  ", b" ")
    return data.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def aligned_to_tabs(data: bytes) -> bytes | None:
    """Lined-up text with tabs between its columns, if splitting at every space would go wrong.

    That is so when a cell is empty, or when a name or a cell has spaces of its own.
    """
    if len(data) > LARGEST_ALIGNED or b'"' in data:
        return None
    lines = [line.rstrip() for line in data.decode().split("\n")]
    table = [at for at, line in enumerate(lines) if re.search(r"\S(  |\t)|^  ", line)]
    table = [at for at in table if not lines[at].lstrip().startswith("#")]
    if len(table) < 2:
        return None
    # A row whose only cell is its first has no wide space, but it lies between rows that do.
    rows = [lines[at] for at in range(table[0], table[-1] + 1)]
    if len({len(row.split()) for row in rows if row}) == 1:
        return None
    cells = _by_wide_spaces(rows) or _by_gutters(rows)
    if cells is None:
        return None
    lines[table[0] : table[-1] + 1] = map("\t".join, cells)
    width = len(cells[0])
    for at in (*range(table[0]), *range(table[-1] + 1, len(lines))):
        if len(lines[at].split()) == width and not lines[at].startswith("#"):
            lines[at] = "\t".join(lines[at].split())
    return "\n".join(lines).encode()


def _by_wide_spaces(rows: list[str]) -> list[list[str]] | None:
    cells = [re.split(r"\s\s+|\t", row.strip()) for row in rows]
    widths = Counter(len(row) for row in cells if row != [""])
    return cells if len(widths) == 1 and min(widths) > 1 else None


def _by_gutters(rows: list[str]) -> list[list[str]] | None:
    """Cut wherever every row has a space."""
    rows = [row.expandtabs() for row in rows]
    length = max(map(len, rows))
    if length * len(rows) > LARGEST_ALIGNED:
        return None
    characters = np.array([row.ljust(length) for row in rows]).view(np.uint32)
    ink = characters.reshape(len(rows), length) != ord(" ")
    used = ink.any(axis=0)
    starts = np.flatnonzero(used & ~np.r_[False, used[:-1]]).tolist()
    # What only one row has beyond a single space is the second word of a cell.
    ends = [*starts[1:], length]
    starts = [
        start
        for start, end in zip(starts, ends, strict=True)
        if start < 2 or used[start - 2] == 0 or ink[:, start:end].any(axis=1).mean() > 0.5
    ]
    spans = list(zip(starts, [*starts[1:], length], strict=True))
    cells = [[row[start:end].strip() for start, end in spans] for row in rows]
    merged = any(re.search(r"  |^[-+0-9.,]+ [-+0-9.,]+$", cell) for row in cells for cell in row)
    return None if merged or len(spans) < 2 else cells

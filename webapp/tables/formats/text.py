"""Text, pasted or in a file, as a grid."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from webapp.settings import MB, Limits
from webapp.tables.formats.delimiters import find_delimiter, from_name, name_of, split
from webapp.tables.formats.grid import HEAD_ROWS, Grid, Request
from webapp.tables.formats.limits import SPARE_LINES, check_size
from webapp.tables.formats.notations import rewrite
from webapp.tables.formats.parser import SPARE_COLUMNS, Parser
from webapp.tables.formats.quotes import mend_quotes
from webapp.tables.formats.whitespace import aligned_to_tabs, single_spaced

HEAD_BYTES, FEWEST_HEAD_ROWS, LONGEST_HEAD = 2**17, 8, 16 * MB
# A spreadsheet that opened a CSV file as one column saves each of its lines in quotes.
QUOTED_LINES = re.compile(
    rb'(?=.*\n.*[0-9][,;]-?[0-9])(?:"(?=.*[,;])(?:[^"\n]|"")*+" *(?:[\r\n]+|\Z))++'
)


def read_text(text: bytes, told: str | None, limits: Limits) -> Grid:
    data = _unwrapped(text)
    lines = _count_lines(data)
    check_size(lines - SPARE_LINES, 1, limits)
    if hint := re.match(rb'"?sep=([\t -~])"?[,;\t]*\r?\n', data):
        data, told = data[hint.end() :], told or hint[1].decode()
    if told is None and (notation := rewrite(data)):
        return replace(_grid(notation[1], "\t", limits, notation[0]), is_rewritten=True)
    if data.startswith(b'"') and QUOTED_LINES.fullmatch(_head(data)):
        data = re.sub(rb'(?m)^"|"(?=\r?$)', b"", data).replace(b'""', b'"')
    delimiter = find_delimiter(_head(data)) if told is None else from_name(told)
    source = f"{name_of(delimiter)}-separated text"
    if delimiter != " ":
        return _grid(data, delimiter, limits, source, delimiter, lines)
    if aligned := aligned_to_tabs(data):
        return _grid(aligned, "\t", limits, "space-aligned text", delimiter, lines, data)
    return _grid(single_spaced(data), delimiter, limits, source, delimiter, lines, data)


def _unwrapped(data: bytes) -> bytes:
    """Without lone carriage returns, a DOS end-of-file mark or a Markdown code fence."""
    if b"\r" in data and re.search(rb"\r(?!\n)", data):
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"```" in data[:1000]:
        data = re.sub(rb"(?m)^```.*\n?", b"", data)
    return data.rstrip(b"\x1a\0")


def _count_lines(data: bytes) -> int:
    """Several times as quick as bytes.count."""
    codes = np.frombuffer(data, np.uint8)
    blocks = (codes[start : start + HEAD_BYTES] for start in range(0, len(codes), HEAD_BYTES))
    return 1 + sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)


def _head(data: bytes) -> bytes:
    """The first lines past any opening comments: many short ones, or a few long ones."""
    opening = re.match(rb"(?:(?:[#%].*|[\r\t ,;]*)\n){0,5000}", data)
    start = opening.end() if opening else 0
    for count, size in ((HEAD_ROWS, HEAD_BYTES), (FEWEST_HEAD_ROWS, LONGEST_HEAD)):
        *lines, rest = data[start : start + size].split(b"\n", count)
        if len(lines) < count and start + size >= len(data):
            return data
        if len(lines) >= FEWEST_HEAD_ROWS:
            return data[: min(start + size, len(data)) - len(rest)]
    return data[: start + LONGEST_HEAD]


def _grid(
    data: bytes,
    separator: str,
    limits: Limits,
    source: str,
    delimiter: str | None = None,
    lines: int | None = None,
    original: bytes | None = None,  # the same lines, before their spaces were tidied
) -> Grid:
    head = _head(data)
    whole = len(head) == len(data)
    if not whole and head.count(b'"') % 2 and (closing := data.find(b'"', len(head))) > 0:
        # The head may end inside a cell that spans lines.
        head = data[: min(data.find(b"\n", closing) + 1 or len(data), len(head) + HEAD_BYTES)]
    mended = mend_quotes(head, separator)
    numbered = list(split(mended, separator))
    rows = [row for _, row in numbered]
    check_size(1, max(map(len, rows), default=0) - SPARE_COLUMNS, limits)

    def load(request: Request) -> pl.DataFrame:
        most_rows = lines or _count_lines(data)
        check_size(most_rows - SPARE_LINES, len(request.types) - 1, limits)
        skip = numbered[request.start][0] if request.start < len(rows) else head.count(b"\n") + 1
        return Parser(separator, skip, most_rows, request).parse(
            data, quotes_in_order=mended == head
        )

    def below(row: int) -> Grid:
        line = _line_of(mend_quotes(data, separator), row)
        rest, as_it_came = _from_line(data, line), original and _from_line(original, line)
        return _grid(rest, separator, limits, source, delimiter, original=as_it_came)

    @cache
    def first_lines() -> list[bytes]:
        return (original or head).split(b"\n", numbered[-1][0] + 1)[: numbered[-1][0] + 1]

    def written(row: int) -> str:
        end = numbered[row + 1][0] if row + 1 < len(rows) else None
        return b"\n".join(first_lines()[numbered[row][0] : end]).decode(errors="replace").rstrip()

    quoted_names = _has_quoted_names(mended, separator)
    return Grid(source, rows, load, whole, below, written, delimiter, quoted_names)


def _places(data: bytes, character: str) -> NDArray[np.intp]:
    return np.flatnonzero(np.frombuffer(data, np.uint8) == ord(character))


def _line_of(data: bytes, row: int) -> int:
    """How many lines lie before a row. A line end after an odd number of quotes is in a cell."""
    ends_row = np.searchsorted(_places(data, '"'), _places(data, "\n")) % 2 == 0
    return int(np.flatnonzero(ends_row)[:row].max(initial=-1)) + 1


def _from_line(data: bytes, line: int) -> bytes:
    return data[_places(data, "\n")[:line].max(initial=-1) + 1 :]


def _has_quoted_names(head: bytes, separator: str) -> bool:
    """R and pandas quote names but not numbers, which settles where the names are."""
    if not head.startswith(b'"'):
        return False
    first, second = [*re.sub(rb'(?:"[^"]*")+', b'"', head).split(b"\n", 2), b""][:2]
    names, cells = (line.strip().split(separator.encode()) for line in (first, second))
    has_values = any(re.search(rb"[0-9]|^(NA|TRUE|FALSE)$", cell) for cell in cells)
    fits = len(names) == len(cells) or len(names) == len(cells) - 1 > 1
    return set(names) == {b'"'} and fits and has_values

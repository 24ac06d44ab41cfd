"""Finding the character that separates a text's columns."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO

from webapp.tables.cells.shapes import is_value
from webapp.tables.errors import TableError
from webapp.tables.formats.grid import Row, as_row, extent
from webapp.tables.formats.quotes import STRAY, mend_quotes
from webapp.tables.formats.whitespace import single_spaced
from webapp.tables.layout.profile import is_comment, spread, usual_width
from webapp.tables.reading import DELIMITERS
from webapp.tables.wording import quoted

# The rarer a character is inside cells, the more its presence says.
PRIOR = {"\t": 0.35, ";": 0.3, "|": 0.2, ",": 0.1, " ": -0.2}
CELLS_SCORED = 12

csv.field_size_limit(2**24)  # at its default, one long cell would end the table


def name_of(delimiter: str) -> str:
    return next((name for name, mark in DELIMITERS.items() if mark == delimiter), delimiter)


def from_name(told: str) -> str:
    delimiter = DELIMITERS.get(told.lower(), "\t" if told == r"\t" else told)
    if not re.fullmatch(r"[\t !#-/:-@\[-`{-~]", delimiter):
        raise TableError(
            f"{quoted(told)} cannot separate columns. Use one punctuation mark, or one of "
            f"{', '.join(DELIMITERS)}.",
            option="delimiter",
        )
    return delimiter


def split(head: bytes, delimiter: str) -> Iterator[tuple[int, Row]]:
    """Each row of text whose quotes are in order, with the number of lines before it."""
    reader = csv.reader(StringIO(head.decode(errors="ignore"), newline="\n"), delimiter=delimiter)
    line, has_strays = 0, STRAY.encode() in head
    is_tight = head.isascii() and not any(space in head for space in b' \t"')
    with suppress(csv.Error):  # a cell too long for this parser only ends the head early
        for cells in reader:
            if has_strays:
                cells = [cell.replace(STRAY, '"') for cell in cells]
            yield line, cells if is_tight and any(cells) else as_row(cells)
            line = reader.line_num


def find_delimiter(head: bytes) -> str:
    present = [mark for mark in PRIOR if mark.encode() in head]
    if present in ([], [","]):
        return ","
    scores = {mark: _score(head, mark) for mark in dict.fromkeys([*present, ","])}
    best = max(scores, key=scores.__getitem__)
    return " " if best == "\t" and _tabs_only_align(head) else best


def _tabs_only_align(head: bytes) -> bool:
    """Whether rows differ in their number of tabs, but not in their number of filled cells."""
    if b"\t\t" not in head:
        return False
    rows = [row for _, row in split(head, "\t") if extent(row) > 1]
    filled = {len(row) - row.count("") for row in rows}
    return (
        len(filled) == 1 and len({len(row) for row in rows}) > 1 and len(set(map(extent, rows))) > 1
    )


def _score(head: bytes, delimiter: str) -> float:
    """High if the rows come out equally long and their cells look like values."""
    if delimiter == " ":
        head = single_spaced(head)
    rows = [row for _, row in split(mend_quotes(head, delimiter), delimiter) if row]
    rows = [row for row in rows if not is_comment(row)] or rows
    rows = rows[: len(rows) > 12] + spread(rows)
    width = usual_width(rows)
    typical = [row for row in rows if len(row) == width][-4:]
    cells = [cell for row in typical for cell in row[:CELLS_SCORED] + row[CELLS_SCORED:][-4:]]
    values = sum(len(cell) for cell in cells if is_value(cell)) / (sum(map(len, cells)) or 1)
    if width < 2:
        return (0.5 + values) * (delimiter == ",")
    regular = sum((len(row) > 1) + (len(row) == width) for row in rows) / (2 * len(rows))
    return regular + (values or -0.5) + PRIOR[delimiter]

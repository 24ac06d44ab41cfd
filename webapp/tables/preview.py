"""A file's first lines as they came, each with what the reader made of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal

from webapp.settings import Limits
from webapp.tables.errors import TableError
from webapp.tables.formats import binary
from webapp.tables.formats.decoding import ENCODINGS, decode
from webapp.tables.formats.grid import Grid
from webapp.tables.layout.blocks import Block
from webapp.tables.layout.body import Body
from webapp.tables.read import Typed, body_of, read_table, table_of, text_grid
from webapp.tables.reading import Reading

Role = Literal["skipped", "names", "data", "other table", "summary"]

LINES_SHOWN = 40  # of the chosen table's data; twice as many may lie above them
LONGEST_LINE = 500


@dataclass(frozen=True)
class Line:
    text: str  # a workbook's cells have tabs between them
    role: Role
    # The two values that take the names from this line. A blank line has no header.
    header: int | None = None
    table: int | None = None


@dataclass(frozen=True)
class Preview:
    lines: tuple[Line, ...] = ()
    lines_above: int = 0  # that are not shown
    tables: tuple[str, ...] = ()  # as in Table
    table: int | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None  # None unless the file is text
    encodings: Mapping[str, str] = field(default_factory=dict)  # to offer: labels by name
    kinds: Mapping[str, str] = field(default_factory=dict)  # by column
    refusal: TableError | None = None


def preview(raw: bytes, reading: Reading, limits: Limits) -> Preview:
    """Never raises: it gets as far as the file allows, and holds the refusal that stopped it."""
    kind = binary.format_of(raw)
    shown = Preview(encodings={} if kind else ENCODINGS)
    try:
        if kind == "workbook":
            grid = binary.read_workbook(raw, reading.sheet, limits)
        elif kind:
            columns = read_table(raw, reading, limits).columns
            return Preview(kinds={name: column.kind for name, column in columns.items()})
        else:
            text = decode(raw, reading.encoding)
            offered = {text.encoding: text.encoding} if text.encoding not in ENCODINGS else {}
            shown = Preview(
                _plain(text.data), encoding=text.encoding, encodings=ENCODINGS | offered
            )
            grid = text_grid(text, reading, limits)
        shown = replace(shown, sheets=grid.sheets, sheet=grid.sheet)
        shown = _with_rows(shown, grid)
        body = body_of(grid, reading)
        if len(body.blocks) > 1:
            shown = replace(shown, tables=tuple(b.title for b in body.blocks), table=body.index + 1)
        shown = _with_rows(shown, grid, body, None, reading.table == 0)
        typed = table_of(grid, body, reading, limits)
        kinds = {name: column.kind for name, column in typed.table.columns.items()}
        return replace(_with_rows(shown, grid, body, typed, reading.table == 0), kinds=kinds)
    except TableError as refusal:
        return replace(shown, refusal=refusal)


def _plain(data: bytes) -> tuple[Line, ...]:
    lines = data[: 1000 * LONGEST_LINE].decode(errors="ignore").splitlines()[:LINES_SHOWN]
    return tuple(Line(line[:LONGEST_LINE], "data" if line.strip() else "skipped") for line in lines)


def _with_rows(
    shown: Preview,
    grid: Grid,
    body: Body | None = None,
    typed: Typed | None = None,
    is_pooled: bool = False,
) -> Preview:
    # No line of a list of points can hold the names.
    if grid.is_rewritten or (body and body.grid.is_rewritten):
        return shown
    if body is None:
        return replace(
            shown,
            lines=tuple(
                islice(_lines(grid, 0, None, ["data"] * len(grid.head), None), LINES_SHOWN)
            ),
        )
    blocks = body.blocks or [Block(0, len(grid.head), "")]
    chosen = blocks[body.index]
    # The tables above are shown only if the file's head holds them whole.
    top = 0 if chosen.start <= len(grid.head) else chosen.start
    lines: list[Line] = []
    for number, block in enumerate(blocks, start=1):
        table, size = (
            number if len(blocks) > 1 else (0 if is_pooled else None),
            block.end - block.start,
        )
        if block is chosen:
            lines += _lines(body.grid, 0, size, _roles(body, typed), table)
        elif not top:
            lines += _lines(grid, block.start, size, None, table)
    data = chosen.start - top + body.layout.start
    first = max(0, data - 2 * LINES_SHOWN)
    return replace(shown, lines=tuple(lines[first : data + LINES_SHOWN]), lines_above=top + first)


def _lines(
    grid: Grid, start: int, size: int | None, roles: list[Role] | None, table: int | None
) -> Iterator[Line]:
    filled = 0
    for at, row in enumerate(grid.head[start:][:size]):
        filled += bool(row)
        role: Role = "skipped" if not row else "other table" if roles is None else roles[at]
        yield Line(grid.written(start + at)[:LONGEST_LINE], role, filled if row else None, table)


def _roles(body: Body, typed: Typed | None) -> list[Role]:
    """For each row of the head of the body's grid."""
    head, layout = body.grid.head, body.layout
    roles: list[Role] = ["skipped"] * len(head)
    if layout.header:
        roles[[at for at, row in enumerate(head) if row][layout.header - 1]] = "names"
    skipped = set(typed.trimmed.skipped.head(len(head))) if typed else set()
    kept = [at for at in range(layout.start, len(head)) if at - layout.start not in skipped]
    for row, at in enumerate(kept[: typed.trimmed.frame.height if typed else None]):
        roles[at] = "summary" if typed and row in typed.summaries else "data"
    return roles

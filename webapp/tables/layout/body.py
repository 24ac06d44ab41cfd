"""Choosing one of a grid's tables, and loading its rows."""

from dataclasses import dataclass, replace

import polars as pl

from webapp.messages import Notice, Remedy
from webapp.tables.errors import TableError
from webapp.tables.formats.grid import Grid
from webapp.tables.layout import schema
from webapp.tables.layout.blocks import Block, Rows, find_blocks
from webapp.tables.layout.header import Layout, find_layout
from webapp.tables.layout.trimming import suspect_rows
from webapp.tables.reading import Reading
from webapp.tables.wording import some

MOST_BUTTONS = 6
FIRST_FEW = 10
SLIGHT = 0.05  # of the longest among the first few tables; one so short only describes it


@dataclass(frozen=True)
class Body:
    """The rows under a table's names, with whatever still interrupts them."""

    grid: Grid  # from the table's first title on
    layout: Layout
    plan: schema.Plan
    frame: pl.DataFrame
    suspects: pl.Series  # rows of the frame that may not be data
    blocks: list[Block]  # all the tables of the whole grid
    header: int | None  # what to tell, to get these names again
    index: int = 0


def load_body(grid: Grid, reading: Reading) -> Body:
    if reading.table == 0:
        return _load(grid, None, reading.header, reading)
    blocks = find_blocks(Rows(grid.head))
    index, header = _told_table(grid, blocks, reading)
    first = _load(grid, blocks[0].end, None if index else header, reading)
    if not grid.whole:
        rows = Rows(grid.head, first.frame, first.layout.start)
        blocks[-1] = replace(blocks[-1], end=len(rows))
        if len(first.suspects) and first.layout.profile.value_columns:
            blocks = find_blocks(rows, first.suspects)
    if index is None:
        sizes = [block.end - block.start for block in blocks[:FIRST_FEW]]
        index = next(at for at, size in enumerate(sizes) if size >= SLIGHT * max(sizes))
    if not 0 <= index < len(blocks):
        message = f"There is no table {index + 1}. Found {some(_titles(blocks), len(blocks))}."
        raise TableError(message, option="table", choices=_remedies(blocks, index))
    block, body = blocks[index], first
    size = block.end - block.start
    if index:
        body = _load(grid.below(block.start), size, header, reading)
        if header is None and not body.layout.header:
            body = _with_names_of(first.layout, body)
    if index + 1 < len(blocks):
        frame = body.frame.head(max(0, size - body.layout.start))
        body = replace(body, frame=frame, suspects=body.suspects.filter(body.suspects < len(frame)))
    return replace(body, blocks=blocks, index=index)


def other_tables(body: Body) -> Notice:
    titles = _titles(body.blocks)
    chosen = titles.pop(body.index)
    together = Remedy("Read them as one", {"table": "0", "header": None})
    return Notice(
        "second_table",
        f"Read {chosen}. There is also {some(titles, len(titles), most=3)}.",
        [*_remedies(body.blocks, body.index), together],
        prominent=True,
    )


def _told_table(grid: Grid, blocks: list[Block], reading: Reading) -> tuple[int | None, int | None]:
    """The table's index and its header. Told alone, a header is counted from the grid's top."""
    if reading.table is not None or reading.header is None:
        return reading.table and reading.table - 1, reading.header
    header = reading.header
    for index, block in enumerate(blocks[:-1]):
        filled = sum(map(bool, grid.head[block.start : block.end]))
        if header <= filled:
            return index, header
        header -= filled
    return len(blocks) - 1, header


def _load(grid: Grid, size: int | None, header: int | None, reading: Reading) -> Body:
    layout = find_layout(replace(grid, head=grid.head[:size]), header)
    plan = schema.plan(layout, reading.decimal)
    frame, header = grid.load(plan.request), header if layout.unmatched else layout.header
    return Body(grid, layout, plan, frame, suspect_rows(frame, layout), [], header)


def _with_names_of(first: Layout, body: Body) -> Body:
    """A block with only a title is under the names of the first."""
    if not first.header or len(first.names) != len(body.layout.names):
        return body
    return replace(body, layout=replace(body.layout, names=first.names), header=None)


def _titles(blocks: list[Block]) -> list[str]:
    return [f"table {at}, at {block.title}" for at, block in enumerate(blocks, start=1)]


def _remedies(blocks: list[Block], index: int) -> list[Remedy]:
    others = [at + 1 for at in range(len(blocks)) if at != index][:MOST_BUTTONS]
    return [Remedy(f"Read table {at}", {"table": str(at), "header": None}) for at in others]

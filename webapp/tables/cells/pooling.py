"""Judging all of a table's columns. Thousands of short ones are judged end to end, as one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import polars as pl

from webapp.tables.cells.kinds import RARE, REGIONS, Content, judge
from webapp.tables.cells.numbers import standardise
from webapp.tables.cells.shapes import ANY_VALUE, Shape, shape_of
from webapp.tables.formats.grid import MANY_ROWS
from webapp.tables.reading import Reading

MANY_COLUMNS = 100  # of one form; a column costs milliseconds, however short it is
FEW_ROWS = 2000
FIRST_CELLS = 5
# These make a word's meaning depend on the rest of its column.
TELLING_WORD = rf"^(?:\+|[A-Z]{{2}}|{'|'.join(REGIONS)})$"


def judge_all(body: Mapping[str, pl.Series], reading: Reading) -> dict[str, Content]:
    kinds, rows = dict(reading.kind), len(next(iter(body.values())))
    pooled: dict[str, Content] = {}
    if len(body) >= MANY_COLUMNS and rows <= FEW_ROWS:
        groups: dict[object, dict[str, pl.Series]] = defaultdict(dict)
        for name, cells in body.items():
            if cells.dtype == pl.String and name not in kinds:
                groups[_form(cells)][name] = cells
        for group in groups.values():
            if len(group) >= MANY_COLUMNS:
                pooled |= _judge_together(group, rows, reading)

    def judged(name: str) -> Content:
        return pooled.get(name) or judge(body[name], reading.missing, kinds.get(name), reading.keep)

    if rows < MANY_ROWS:
        return {name: judged(name) for name in body}
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:  # polars lets go of the interpreter
        return dict(zip(body, pool.map(judged, body), strict=True))


def _form(cells: pl.Series) -> object:
    """How the first value is written: its shape, and what stands around its digits."""
    for cell in filter(None, cells.head(FIRST_CELLS).to_list()):
        if (shape := shape_of(cell.strip())) > Shape.TEXT:
            is_worded = shape in (Shape.DATE, Shape.BOOLEAN)
            return shape, re.sub(r"\w+" if is_worded else "[-+0-9]+", "0", cell)
    return Shape.TEXT


def _judge_together(
    group: Mapping[str, pl.Series], rows: int, reading: Reading
) -> Iterator[tuple[str, Content]]:
    """Only those columns that would be read just the same alone."""
    whole = judge(
        pl.concat(list(group.values()), rechunk=True), reading.missing, None, reading.keep
    )
    if not _is_uniform(whole):
        return
    is_word = pl.repeat(False, len(whole.cells), eager=True)
    if whole.words is not None:
        is_word = whole.cells.is_in(whole.words.implode()).fill_null(False)
    filled, words = (
        mask.to_numpy().reshape(-1, rows).sum(axis=1)
        for mask in (whole.cells.is_not_null(), is_word)
    )
    for at, name in enumerate(group):
        prevails = filled[at] > words[at] <= max(1, RARE * filled[at])
        if whole.kind == "category" or prevails:
            own = _part(whole, at * rows, rows)
            odd = own.cells.filter(is_word.slice(at * rows, rows)).unique() if words[at] else None
            if odd is not None or whole.kind != "category":
                yield name, replace(own, words=odd)


def _is_uniform(whole: Content) -> bool:
    if whole.kind != "category" or whole.words is None:
        has_one_way = sum(map(bool, whole.evidence.votes.values())) < 2
        return has_one_way and whole.how in ("", "durations")
    words = whole.words
    return not (standardise(words).str.contains(f"{ANY_VALUE}|{TELLING_WORD}")).any()


def _part(whole: Content, start: int, rows: int) -> Content:
    return replace(
        whole,
        cells=whole.cells.slice(start, rows),
        bare=None if whole.bare is None else whole.bare.slice(start, rows),
        moments={way: moments.slice(start, rows) for way, moments in whole.moments.items()},
    )

"""Where one table ends and another, with a title or a header of its own, begins."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import polars as pl

from webapp.tables.cells.shapes import VALUES, Shape, is_plain_number, is_value, shape_of
from webapp.tables.formats.grid import Row, extent, row_of
from webapp.tables.layout.header import YEAR, is_rule
from webapp.tables.layout.profile import is_comment
from webapp.tables.wording import quoted_row

MOST_HEADINGS = 2000  # looked at beyond the head
LONGEST_HEADING = 30  # rows
ROWS_COMPARED = 12
COLUMNS_SIEVED = 30


@dataclass(frozen=True)
class Block:
    start: int  # the row of the grid where its titles begin
    end: int
    title: str  # its title or its names, in quotes


@dataclass(frozen=True)
class Rows:
    """A grid's rows: those of its head, and then those of a frame that starts within it."""

    head: list[Row]
    frame: pl.DataFrame | None = None
    start: int = 0

    def __len__(self) -> int:
        return len(self.head) if self.frame is None else self.start + self.frame.height

    def __getitem__(self, at: int) -> Row:
        if at < len(self.head) or self.frame is None:
            return self.head[at]
        return row_of(self.frame, at - self.start)

    def filled(self, places: Iterable[int]) -> list[Row]:
        return [row for at in places if (row := self[at])]

    def first(self, places: Iterable[int], test: Callable[[Row], bool]) -> int | None:
        return next((at for at in places if 0 <= at < len(self) and test(self[at])), None)


def find_blocks(rows: Rows, suspects: pl.Series | None = None) -> list[Block]:
    """The tables among these rows. Past the head, only the frame's `suspects` are looked at."""
    starts, seen = [0], 0
    for at in _headings(rows, suspects):
        data = rows.first(range(at + 1, at + LONGEST_HEADING), _is_data) if at >= seen else None
        if data is None:
            continue
        seen = data
        top = _details_row(rows, starts[-1], at)
        if _starts_table(rows, starts[-1], top, data):
            starts.append(_title_row(rows, top, data))
    return [Block(start, end, _title(rows, start)) for start, end in pairwise([*starts, len(rows)])]


def _headings(rows: Rows, suspects: pl.Series | None) -> Iterator[int]:
    """Rows that hold words and no data."""
    yield from (at for at, row in enumerate(rows.head) if _is_heading(row))
    if rows.frame is None or suspects is None:
        return
    if pl.String not in rows.frame.dtypes[:COLUMNS_SIEVED]:  # then there are no words
        return
    places = pl.concat([suspects, suspects + 1]).unique().sort()
    places = places.filter(places.is_between(len(rows.head) - rows.start, rows.frame.height - 1))
    if places.is_empty():
        return
    cell = pl.all().cast(pl.String).str.strip_suffix(".0")
    number = cell.str.contains(r"^\W*[0-9]") & ~cell.str.contains(f"^(?:{YEAR.pattern})$")
    word = cell.str.contains(r"\p{L}") & ~cell.str.contains("^(?i:n/?an?|null)$")
    is_wordy = pl.any_horizontal(word) & ~pl.any_horizontal(number).fill_null(False)
    wordy = rows.frame[places, :COLUMNS_SIEVED].select(is_wordy.fill_null(False)).to_series()
    for at in places.filter(wordy).head(MOST_HEADINGS) + rows.start:
        if _is_heading(rows[at]):
            yield at


def _is_data(row: Row) -> bool:
    return (
        any(map(is_value, row)) and extent(row) > 1 and not _is_heading(row) and not is_comment(row)
    )


def _is_heading(row: Row) -> bool:
    """Words, alone or before a run of years."""
    if not row or (is_plain_number(row[0]) and len(row[0]) != 4):
        return False
    shapes = []
    for cell in row[:COLUMNS_SIEVED]:
        shapes.append(shape := shape_of(cell))
        if shape in VALUES and not YEAR.fullmatch(cell):
            return False
    years = [int(cell) for cell, shape in zip(row, shapes, strict=False) if shape in VALUES]
    steps = {after - before for before, after in pairwise(years)}
    is_run = len(steps) == 1 and 0 < abs(min(steps)) <= 10 and shapes[0] not in VALUES
    return Shape.TEXT in shapes and (not years or is_run)


def _details_row(rows: Rows, top: int, at: int) -> int:
    """Where a heading begins, if lines such as "Run, 2" lead into it from a blank row."""
    above = range(at - 1, max(top, at - LONGEST_HEADING), -1)
    blank = rows.first(above, lambda row: not row or is_value(row[0]))
    if blank is None or rows[blank]:
        return at
    last = rows.first(range(blank, top, -1), bool)
    return blank + 1 if last and is_value(rows[last][0]) else at


def _starts_table(rows: Rows, top: int, at: int, data: int) -> bool:
    """Whether the heading from `at` to `data` ends a table that began at `top`."""
    first = rows.first(range(top, at), _is_data)
    if first is None:
        return False
    above, after = (
        rows.filled(range(top, first)),
        rows.filled(range(data, len(rows))[:ROWS_COMPARED]),
    )
    ends = {*range(first, at)[:ROWS_COMPARED], *range(first, at)[-ROWS_COMPARED:]}
    before = list(filter(_is_data, rows.filled(sorted(ends))))
    heading = [row for row in rows.filled(range(at, data)) if not is_rule(row)]
    names = [
        row for row in heading if 2 * _filled(row) > max(2, _filled(after[0])) and _is_heading(row)
    ]
    titles = [row for row in heading if _filled(row) == 1 and row not in above]
    known = [row[: extent(row)] for row in above]
    is_repeat = any(row[: extent(row)] in known for row in names)
    is_apart = any(not rows[place] for place in range(at - 1, data))
    if not top and not is_repeat and not _is_table(before, above):
        return False
    if not names:
        return not rows[at - 1] and _has_title(titles, above, before, after)
    if is_repeat:  # another run, or just another page
        has_news = any(row[: extent(row)] not in known and not is_comment(row) for row in heading)
        return has_news or (is_apart and not _goes_on(before, after))
    if is_comment(names[-1]):
        matches = _filled(names[-1]) - (names[-1][0] in "#%") == _filled(after[0])
        return is_apart and matches and not _goes_on(before, after)
    # "Cy, absent, sick" is a row. A header differs in its first cell too, or in its width.
    is_unlike = is_value(before[-1][0]) or extent(names[-1]) != extent(before[-1])
    has_same_start = any(names[-1][0] == row[0] for row in above)
    return any(_is_header(row, before[-1], after[0]) for row in names) and (
        bool(titles) or is_apart or is_unlike or has_same_start
    )


def _is_header(row: Row, before: Row, after: Row) -> bool:
    """Whether it has a different word over each value below, or years that are no data."""
    if any(map(is_value, row)) and any(map(YEAR.fullmatch, before[1:])):
        return False
    pairs = zip(row, after, strict=False)
    words = {name for name, cell in pairs if is_value(cell) and shape_of(name) > Shape.GAP}
    return len(words) >= min(2, sum(map(is_value, after)))


def _is_table(rows: list[Row], above: list[Row]) -> bool:
    """An export's details, such as "Samples, 30", label every line and give nothing to fit."""
    labels = [row[0] for row in rows if not is_value(row[0])]
    is_keyed = len(set(labels)) == len(labels) > len(rows) / 2
    has_names = any(_filled(row) >= max(2, max(map(_filled, rows)) - 1) for row in above)
    if is_keyed:
        return has_names and sum(sum(map(is_value, row)) > 1 for row in rows) > 1
    return len(rows) > 1 and (has_names or len(set(map(extent, rows))) == 1)


def _has_title(titles: list[Row], above: list[Row], before: list[Row], after: list[Row]) -> bool:
    """A lone label in a column of labels may be a row with gaps, unless something else agrees."""
    titles = [row for row in titles if not is_comment(row)]
    if not titles:
        return False
    title = titles[-1]
    place = extent(title) - 1
    under_values = any(place < len(row) and is_value(row[place]) for row in (before[-1], after[0]))
    restarts = {row[0] for row in after} <= {row[0] for row in before} and _are_distinct(after)
    follows_suit = bool(above) and _filled(above[-1]) == 1
    return len(title) == 1 or (under_values and not place) or restarts or follows_suit


def _goes_on(before: list[Row], after: list[Row]) -> bool:
    """Whether the first column carries on, as it does on a table's next page."""
    keys = [row[0] for row in (*before[-3:], *after[:2])]
    if all(map(is_plain_number, keys)):
        numbers = list(map(float, keys))
        return numbers in (sorted(numbers), sorted(numbers, reverse=True))
    return all(map(is_value, keys)) and after[0][0] not in {row[0] for row in before}


def _are_distinct(rows: list[Row]) -> bool:
    return len({row[0] for row in rows}) == len(rows)


def _title_row(rows: Rows, at: int, data: int) -> int:
    """Notes that hang on the table above, before a blank row, still belong to it."""
    if not rows[at - 1]:
        return at
    blank = rows.first(range(at, data), lambda row: not row)
    following = None if blank is None else rows.first(range(blank, data), bool)
    return following if following and _filled(rows[at]) == 1 else at


def _title(rows: Rows, start: int) -> str:
    at = rows.first(
        range(start, start + LONGEST_HEADING), lambda row: bool(re.search(r"\w", "".join(row)))
    )
    return quoted_row(() if at is None else rows[at])


def _filled(row: Row) -> int:
    return len(row) - row.count("")

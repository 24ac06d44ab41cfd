"""Finding rows that summarise other rows, by arithmetic. Labels only lower the proof needed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import NDArray

from webapp.tables.cells.column import Column
from webapp.tables.layout.statistics import (
    NO_MATCH,
    ROWS_FOR_PRECISION,
    Match,
    Matrix,
    Span,
    last_digits,
    running_matches,
)

MEAN = r"average|mean|avg|mittelwert|durchschnitt|moyenne|promedio"
OTHER = r"m[eé]dian[ae]?|st(?:andar)?d\.? ?dev\w*|overall|all|合計|合计|Σ"
SUM = r"(?:sub-?)?total(?:s|e|es|t)?|totaal|sum|summe|summa|somme|suma|gesamt\w*|insgesamt|итого"
PLAINLY_SUMMARY = rf"(?i)^\W*(?:grand )?(?:{SUM}|{MEAN}|{OTHER})\W*$"
LABEL = rf"{PLAINLY_SUMMARY}|^\W*(?:{SUM})\W|.* (?:{SUM})\W*$"
MOST_LABELS = 1000
MOST_COLUMNS = 12
LONGEST_BLOCK = 12  # of summary rows
LONGEST_GROUP = 2000  # under a subtotal with no known label
MOST_MISSES = 100
FEW_ROWS = 5000
# The greatest chance of a coincidence at which a row is left out, if it has ...
IF_MARKED = 1e-2  # a gap or a word where the other rows have values
IF_NAMED = 1e-3  # a label unlike theirs
IF_UNNAMED = 1e-6  # nothing but numbers

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Summaries:
    rows: list[int]  # by index
    doubt: str = ""  # about the last row that remains


@dataclass(frozen=True)
class _Rows:
    """Some of a table's rows, in some order."""

    indexes: NDArray[np.intp]
    values: Matrix
    is_known: Mask  # by its label
    is_marked: Mask
    keys: Sequence[Column]  # the columns that tell rows apart

    def __len__(self) -> int:
        return len(self.indexes)

    def __getitem__(self, which: slice | Mask) -> "_Rows":
        marks = self.is_known[which], self.is_marked[which]
        return _Rows(self.indexes[which], self.values[which], *marks, self.keys)

    def without(self, indexes: list[int]) -> "_Rows":
        return self[~np.isin(self.indexes, indexes)] if indexes else self

    def span(self, start: int, end: int) -> Span | None:
        values = self.values[start:end][~self.is_known[start:end]]
        return Span(values) if len(values) else None

    def proof_needed(self, at: int, start: int, end: int) -> float:
        """Of a row that would summarise those from `start` to `end`. 0 if it is named like them."""
        if self.is_known[at] or self.is_marked[at]:
            return IF_MARKED
        if not self.keys:
            return IF_UNNAMED
        rows = [int(self.indexes[at]), *self.indexes[start:end][-50:].tolist()]
        for column in self.keys:
            if column.kind == "category":
                own, *others = (re.sub("[0-9]+", "0", cell) for cell in column.cells(rows))
                if own not in others:
                    return (
                        IF_MARKED
                        if 2 * len(set(column.cells(rows[1:]))) <= len(others)
                        else IF_NAMED
                    )
        return 0


def find_summaries(columns: Sequence[Column], rows: int) -> Summaries:
    numbers = [column for column in columns if column.kind == "number"][:MOST_COLUMNS]
    worded = [column for column in columns if column.has_words][:MOST_COLUMNS]
    if not numbers or rows < 3:
        return Summaries([])
    known: dict[int, str] = {}
    for column in worded:
        known |= column.find(LABEL, most=min(MOST_LABELS, rows // 2))
    with np.errstate(all="ignore"):
        if not (known or (worded and rows <= FEW_ROWS) or _is_worth_a_look(numbers, rows)):
            return Summaries([])
        table = _rows_of(columns, numbers, list(known))
        found = _below_their_rows(table)
        if known or (worded and rows <= FEW_ROWS):
            found += _below_their_rows(table.without(found)[::-1])
        # Beside a proven summary, a row called "Average" or the like needs no proof of its own.
        for row in sorted(known.keys() - set(found)):
            if row - 1 in found and re.match(PLAINLY_SUMMARY, known[row]):
                found.append(row)
        return Summaries(sorted(found), _doubt(table.without(found), known, found))


def _is_worth_a_look(numbers: list[Column], rows: int) -> bool:
    """Most tables have no sum or mean among their last rows, which is quick to see."""
    cut = max(2, rows - LONGEST_BLOCK)
    arrays = [column.numbers for column in numbers[-4:]]
    tail = np.array([values[cut:] for values in arrays]).T
    sums, counts = np.array([values[:cut].sum() for values in arrays]), np.full(len(arrays), cut)
    for at in np.flatnonzero(np.isnan(sums)):
        is_filled = ~np.isnan(above := arrays[at][:cut])
        sums[at], counts[at] = above[is_filled].sum(), is_filled.sum()
    if rows <= FEW_ROWS and np.isnan(tail[-1]).any():
        return True
    step = np.fmin(np.fmax.reduce(last_digits(tail[-2:])), 1)
    return bool(running_matches(tail, counts, step, sums).max() >= min(2, len(arrays)))


def _rows_of(columns: Sequence[Column], numbers: list[Column], known: list[int]) -> _Rows:
    values = np.column_stack([column.numbers for column in numbers])
    keys = [column for column in columns if column.kind in ("category", "date")][:MOST_COLUMNS]
    is_known, is_marked = np.zeros((2, len(values)), bool)
    is_known[known] = True
    for gaps in (*np.isnan(values).T, *(column.gaps for column in keys)):
        if 2 * gaps.sum() <= len(gaps):
            is_marked |= gaps
    return _Rows(np.arange(len(values)), values, is_known, is_marked, keys)


def _below_their_rows(rows: _Rows) -> list[int]:
    if len(rows) < 3:
        return []
    if closing := _closing_block(rows):
        return closing + (_subtotals(rows.without(closing)) if rows.is_known.any() else [])
    subtotals = _subtotals(rows)
    return subtotals + (_closing_block(rows.without(subtotals)) if subtotals else [])


def _closing_block(rows: _Rows) -> list[int]:
    """The last few rows, if they are statistics of all those above them."""
    best, least = len(rows), 1.0
    for cut in reversed(range(max(2, len(rows) - LONGEST_BLOCK), len(rows))):
        needed = rows.proof_needed(cut, 0, cut)
        if not needed or (span := rows.span(0, cut)) is None or span.size < 2:
            break
        if not (first := span.match(rows.values[cut])).is_whole:
            continue
        matches = [first, *map(span.match, rows.values[cut + 1 :])]
        whole = {match.statistic: match for match in matches if match.is_whole}
        is_set_off = rows.is_known[cut:] | rows.is_marked[cut:]
        unexplained = sum(
            not m.is_whole and not off for m, off in zip(matches, is_set_off, strict=True)
        )
        chance = prod(match.chance for match in whole.values())
        # After a mean may come statistics that are not tried here; after a sum, more data.
        may_go_on = "mean" in whole and needed > IF_UNNAMED and chance < IF_UNNAMED
        if unexplained > (len(whole) if may_go_on else 0):
            continue
        if (
            len(whole) == 1
            and not is_set_off[0]
            and not _stands_alone(first, span, rows.values[cut])
        ):
            continue
        if not any(match.is_total for match in whole.values()):
            needed /= 10
        if chance <= needed and chance < least:
            best, least = cut, chance
    return list(map(int, rows.indexes[best:]))


def _stands_alone(match: Match, span: Span, row: Matrix) -> bool:
    """Whether a row that looks like data can be proved to be this statistic."""
    if match.columns < min(2, len(row)) or span.size < 2 or match.statistic in ("least", "most"):
        return False
    return match.statistic != "sum" or not span.doubles or match.chance < IF_UNNAMED


def _subtotals(rows: _Rows) -> list[int]:
    """Sums and means of the rows since the last, each with any further statistics under it."""
    digits = np.sort(last_digits(rows.values[:ROWS_FOR_PRECISION]), axis=0)
    step = np.fmin(digits[len(digits) // 3], 1)  # of the data, if a few means have more digits
    found: list[int] = []
    start = groups = 0
    while start < len(rows):
        labelled = np.flatnonzero(rows.is_known[start:])
        end = start + int(labelled[0]) if len(labelled) else len(rows)
        at, span = _unlabelled(rows, start, end, step) or (end, _covered(rows, start, end))
        group, start = span and rows.span(start, at), at + 1
        if span:
            found.append(at)
            groups += 1
            while group and start < len(rows) and _follows_on(rows, start, at, group):
                found.append(start)
                start += 1
    # In one place, 30 may follow 10 and 20 by design.
    is_sure = groups > 1 or (rows.is_known | rows.is_marked)[found].any()
    return list(map(int, rows.indexes[found])) if is_sure else []


def _unlabelled(rows: _Rows, start: int, end: int, step: Matrix) -> tuple[int, Span] | None:
    """The first row that is the sum or the mean of those from `start` up to it."""
    window = slice(start, min(end, start + LONGEST_GROUP))
    agreeing = running_matches(rows.values[window], 0, step)
    enough = np.where(rows.is_marked[window], 1, min(2, rows.values.shape[1]))
    for at in (np.flatnonzero(agreeing >= enough)[:MOST_MISSES] + start).tolist():
        if not (needed := rows.proof_needed(at, start, at)) or not (span := rows.span(start, at)):
            continue
        match = span.match(rows.values[at])
        tries = rows.is_marked[start : at + 1].sum() if rows.is_marked[at] else span.size / 2
        is_proven = span.size > 1 and match.chance * tries <= needed
        # A group of one, or of small numbers, goes by the label of the subtotal before it.
        if match.is_whole and match.is_total and (is_proven or _same_label(rows, at, start - 1)):
            return at, span
    return None


def _covered(rows: _Rows, start: int, at: int) -> Span | None:
    """What a row with a known label sums up, by any one column: its group, or all other rows."""
    if at == len(rows):
        return None
    spans = [rows.span(start, at)]
    if rows.is_known.sum() <= LONGEST_BLOCK or at >= len(rows) - LONGEST_BLOCK:
        spans.append(rows.span(0, len(rows)))
    for span in filter(None, spans):
        match = span.match(rows.values[at])
        if match.is_total and (match.chance < 1 if span.size > 1 else match.is_whole):
            return span
    return None


def _same_label(rows: _Rows, one: int, other: int) -> bool:
    pair = rows.indexes[[one, other]].tolist()
    return other >= 0 and any(len(set(column.cells(pair))) == 1 for column in rows.keys[-1:])


def _follows_on(rows: _Rows, at: int, subtotal: int, span: Span) -> bool:
    match = span.match(rows.values[at]) if span.size > 1 else NO_MATCH
    needed = rows.proof_needed(at, max(0, subtotal - span.size), subtotal)
    return match.is_whole and match.chance <= (0.1 if rows.is_marked[at] else needed)


def _doubt(rows: _Rows, known: dict[int, str], found: list[int]) -> str:
    last = int(rows.indexes[-1])
    if re.match(PLAINLY_SUMMARY, known.get(last, "")):
        return "is labelled as a summary, but no column bears that out"
    span = rows.span(0, len(rows) - 1)
    if span and span.size > 2:
        match = span.match(rows.values[-1])
        if match.statistic == "sum" and match.is_whole and match.chance < 5 * IF_MARKED:
            return "agrees with the sum of the rows above it, which may be chance"
    is_last = last > max(found, default=0)
    if is_last and last - 1 in found and rows.proof_needed(len(rows) - 1, 0, len(rows) - 1):
        return "comes after a summary, but is none that can be checked"
    return ""

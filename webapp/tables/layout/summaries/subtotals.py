"""Rows that sum up the group of rows above them."""

import numpy as np

from webapp.tables.layout.summaries.candidates import LONGEST_BLOCK, Candidates
from webapp.tables.layout.summaries.statistics import (
    NO_MATCH,
    ROWS_FOR_PRECISION,
    Matrix,
    Span,
    last_digits,
    running_matches,
)

LONGEST_GROUP = 2000  # under a subtotal with no known label
MOST_MISSES = 100


def subtotals_of(rows: Candidates) -> list[int]:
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


def _unlabelled(rows: Candidates, start: int, end: int, step: Matrix) -> tuple[int, Span] | None:
    """The first row that is the sum or the mean of those from `start` up to it."""
    window = slice(start, min(end, start + LONGEST_GROUP))
    agreeing = running_matches(rows.values[window], step)
    filled = np.sum(~np.isnan(rows.values[window]), axis=1)
    enough = np.where(rows.is_marked[window], 1, np.minimum(2, filled))
    enough = np.maximum(enough, np.maximum(filled // 2, 1))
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


def _covered(rows: Candidates, start: int, at: int) -> Span | None:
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


def _same_label(rows: Candidates, at: int, subtotal: int) -> bool:
    """Whether a row shares with that subtotal a label that the row above it does not have."""
    places = rows.indexes[[at, subtotal, at - 1]]
    codes = (column.codes[places] for column in rows.keys)
    return subtotal >= 0 and any(own == other != above for own, other, above in codes)


def _follows_on(rows: Candidates, at: int, subtotal: int, span: Span) -> bool:
    match = span.match(rows.values[at]) if span.size > 1 else NO_MATCH
    needed = rows.proof_needed(at, max(0, subtotal - span.size), subtotal)
    return match.is_whole and match.chance <= (0.1 if rows.is_marked[at] else needed)

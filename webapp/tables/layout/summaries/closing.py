"""A block of statistics at the end of a table."""

from collections import Counter
from math import isclose, isnan, prod

import numpy as np

from webapp.tables.layout.summaries.candidates import (
    FEW_ROWS,
    IF_UNNAMED,
    LONGEST_BLOCK,
    Candidates,
)
from webapp.tables.layout.summaries.statistics import (
    LARGEST_ROUNDING,
    Match,
    Matrix,
    Span,
)

MEAN_ROUNDING = 0.002  # with no label, a mean of fewer than three digits proves nothing


def closing_block(rows: Candidates) -> list[int]:
    """The last few rows, if they are statistics of all those above them."""
    best, least = len(rows), 1.0
    # Among many rows, only a label or a sum is worth the cost of all the statistics.
    sums = near_totals(list(rows.values.T), with_means=False) if len(rows) > FEW_ROWS else None
    for cut in reversed(range(max(2, len(rows) - LONGEST_BLOCK), len(rows))):
        if sums is not None and not (sums[cut] or rows.is_known[cut]):
            continue
        if not (needed := rows.proof_needed(cut, 0, cut)):
            break
        chance = _chance_of_block(rows, cut, is_named=needed > IF_UNNAMED)
        if chance <= needed and chance < least:
            best, least = cut, chance
    return list(map(int, rows.indexes[best:]))


def near_totals(arrays: list[Matrix], with_means: bool) -> Counter[int]:
    """For each of the last rows, in how many columns it is about the sum of those above it."""
    hits = Counter[int]()
    for values in arrays:
        cut = max(2, len(values) - LONGEST_BLOCK)
        total, size = float(values[:cut].sum()), cut
        if isnan(total):
            total, size = float(np.nansum(values[:cut])), cut - int(np.isnan(values[:cut]).sum())
        for at, value in enumerate(values[cut:].tolist(), start=cut):
            if isnan(value):
                continue
            if isclose(value, total, rel_tol=LARGEST_ROUNDING) or (
                with_means and size and isclose(value, total / size, rel_tol=MEAN_ROUNDING)
            ):
                hits[at] += 1
            total, size = total + value, size + 1
    return hits


def _chance_of_block(rows: Candidates, cut: int, is_named: bool) -> float:
    """That the rows from `cut` on agree so well with statistics of those above by coincidence."""
    span = rows.span(0, cut)
    if span is None or span.size < 2 or not (first := span.match(rows.values[cut])).is_whole:
        return 1
    matches = [first, *map(span.match, rows.values[cut + 1 :])]
    chances = {match.statistic: match.chance for match in matches if match.is_whole}
    chance = prod(chances.values())
    is_set_off = rows.is_known[cut:] | rows.is_marked[cut:]
    unexplained = np.sum(~is_set_off & [not match.is_whole for match in matches])
    # After a mean may come statistics that are not tried here; after a sum, more data.
    may_go_on = "mean" in chances and is_named and chance < IF_UNNAMED
    if unexplained > (len(chances) if may_go_on else 0):
        return 1
    if not is_set_off[0] and not _is_telling([m for m in matches if m.is_whole], span):
        return 1
    return chance if chances.keys() & {"sum", "mean"} else 10 * chance


def _is_telling(matches: list[Match], span: Span) -> bool:
    """Whether these agreements can prove anything of rows that look like data."""
    telling = [match for match in matches if match.chance < 1]
    if not any(match.columns >= min(2, span.values.shape[1]) for match in telling):
        return False
    first, *others = telling
    if others:
        return span.size > 2
    if first.statistic == "sum":
        return not span.doubles or first.chance < IF_UNNAMED
    return first.statistic not in ("least", "most")

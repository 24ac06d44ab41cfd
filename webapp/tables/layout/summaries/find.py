"""Finding rows that summarise other rows, by arithmetic. Labels only lower the proof needed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np

from webapp.tables.cells.column import Column
from webapp.tables.layout.summaries.candidates import (
    FEW_ROWS,
    IF_MARKED,
    LONGEST_BLOCK,
    MOST_COLUMNS,
    Candidates,
    candidates_of,
)
from webapp.tables.layout.summaries.closing import closing_block, near_totals
from webapp.tables.layout.summaries.subtotals import subtotals_of

MEAN = r"average|mean|avg|mittelwert|durchschnitt|moyenne|promedio"
SUM = r"(?:sub-?)?total(?:s|e|es|t)?|totaal|sum|summe|summa|somme|suma|gesamt\w*|insgesamt|итого"
PLAINLY_SUMMARY = rf"(?i)^\W*(?:grand )?(?:{SUM}|{MEAN}|overall|all|合計|合计|Σ)\W*$"
LABEL = rf"{PLAINLY_SUMMARY}|^\W*(?:{SUM})\W|.* (?:{SUM})\W*$"
# Max and SD are also a boy and a state, so these count only for the statistic that they name.
STATISTICS = {
    "least": r"min(?:imum)?|lowest",
    "most": r"max(?:imum)?|highest",
    "median": r"m[eé]dian[ae]?",
    "SD": r"s\.?d|std|σ|st(?:andar)?d?\.? ?dev\w*",
    "variance": r"var(?:iance)?",
    "standard error": r"sem?|st(?:andar)?d\.? ?err\w*",
    "range": "range",
    "count": "n|count",
}
MOST_LABELS = 1000


@dataclass(frozen=True)
class Summaries:
    rows: list[int]  # by index
    doubt: str = ""  # about the last row that remains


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
        table = candidates_of(columns, numbers, list(known))
        found = _below_their_rows(table)
        if known or (worded and rows <= FEW_ROWS):
            found += _below_their_rows(table.without(found)[::-1])
        found += _named_statistics(table.without(found), worded)
        # Beside a proven summary, a row called "Average" or the like needs no proof of its own.
        for row in sorted(known.keys() - set(found)):
            if row - 1 in found and re.match(PLAINLY_SUMMARY, known[row]):
                found.append(row)
        return Summaries(sorted(found), _doubt(table.without(found), known, found))


def _is_worth_a_look(numbers: list[Column], rows: int) -> bool:
    """Most tables have no gap, sum or mean in their last rows, which is quick to see."""
    if rows <= FEW_ROWS and any(isnan(column.numbers[-1]) for column in numbers):
        return True
    arrays = [column.numbers for column in numbers[-3:]]
    hits = near_totals(arrays, with_means=rows <= FEW_ROWS)
    return max(hits.values(), default=0) >= min(2, len(arrays))


def _below_their_rows(rows: Candidates) -> list[int]:
    if len(rows) < 3:
        return []
    if closing := closing_block(rows):
        return closing + (subtotals_of(rows.without(closing)) if rows.is_known.any() else [])
    subtotals = subtotals_of(rows)
    return subtotals + (closing_block(rows.without(subtotals)) if subtotals else [])


def _named_statistics(rows: Candidates, worded: Sequence[Column]) -> list[int]:
    """The last rows, while each is the very statistic that its label names."""
    named: list[str] = []
    last = rows.indexes[-LONGEST_BLOCK:][::-1].tolist()
    for labels in zip(*(column.cells(last) for column in worded), strict=True):
        found = (
            name
            for name, pattern in STATISTICS.items()
            if any(re.fullmatch(rf"(?i)(?:{pattern})\W*", label) for label in labels)
        )
        if not (name := next(found, None)):
            break
        named.insert(0, name)
    cut = len(rows) - len(named)
    if not named or (span := rows.span(0, cut)) is None or span.size < 3:
        return []
    stated = zip(named, rows.values[cut:], rows.indexes[cut:].tolist(), strict=True)
    return [at for name, row, at in stated if span.has(name, row) and not np.isnan(row).all()]


def _doubt(rows: Candidates, known: dict[int, str], found: list[int]) -> str:
    last = int(rows.indexes[-1])
    if re.match(PLAINLY_SUMMARY, known.get(last, "")):
        return "is labelled as a summary, but no column bears that out"
    span = rows.span(0, len(rows) - 1) if len(rows) <= FEW_ROWS else None
    if span and span.size > 2:
        match = span.match(rows.values[-1])
        if match.statistic == "sum" and match.is_whole and match.chance < 5 * IF_MARKED:
            return "agrees with the sum of the rows above it, which may be chance"
    is_last = last > max(found, default=0)
    if is_last and last - 1 in found and rows.proof_needed(len(rows) - 1, 0, len(rows) - 1):
        return "comes after a summary, but is none that can be checked"
    return ""

"""Finding rows that sum up other rows."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from webapp.messages import Notice, Remedy
from webapp.tables.column import Column
from webapp.tables.wording import quoted, some

MEAN = r"average|mean|avg|mittelwert|durchschnitt|moyenne|promedio"
SUM = r"(?:sub-?)?total(?:s|e|es|t)?|totaal|sum|summe|summa|somme|suma|gesamt\w*|insgesamt|итого"
LABEL = rf"(?i)^\W*(?:(?:{SUM}|{MEAN}|overall|all|合計|合计|Σ)(?:\W|$)|.* (?:{SUM})\W*$)"
PLAINLY_TOTAL = rf"(?i)^\W*(?:grand )?(?:{SUM}|{MEAN})\W*$"
MOST_TOTALS = 1000
MOST_COLUMNS = 30
LARGEST_ROUNDING = 0.05  # of the total


def labelled_rows(cells: Sequence[pl.Series]) -> dict[int, str]:
    """Rows with a label such as "Total". Where most rows have one, it is just a word."""
    labels: dict[int, str] = {}
    for column in [column for column in cells if column.dtype == pl.String][:MOST_COLUMNS]:
        rows = column.str.contains(LABEL).arg_true()
        if 0 < len(rows) <= min(MOST_TOTALS, len(column) / 2):
            labels = dict(zip(rows, column.gather(rows), strict=True)) | labels
    return dict(sorted(labels.items()))


def find_totals(labels: dict[int, str], columns: Sequence[Column]) -> dict[int, str]:
    """Those labelled rows that some column bears out."""
    totals: dict[int, str] = {}
    for column in [column for column in columns if column.kind == "number"][:MOST_COLUMNS]:
        if len(totals) < len(labels):
            totals |= {row: labels[row] for row in _borne_out(labels, column.values)}
    # Beside a proven total, the rows called "Average" and the like need no proof of their own.
    for row, label in labels.items():
        if row - 1 in totals and re.match(PLAINLY_TOTAL, label):
            totals[row] = label
    return dict(sorted(totals.items()))


def report(labels: dict[int, str], totals: dict[int, str], rows: int) -> Iterator[Notice]:
    if totals:
        names = some(map(quoted, totals.values()), len(totals))
        yield Notice("total_left_out", f"Left out {names}, which only sums up other rows.")
    last = labels.get(rows - 1, "")
    if rows - 1 not in totals and re.match(PLAINLY_TOTAL, last):
        number = rows - len(totals)
        yield Notice(
            "total_kept",
            f"Row {number} is labelled {quoted(last)}, but no column adds up to it, so it was "
            "kept as data.",
            [Remedy(f"Leave out row {number}", {"exclude": str(number)})],
            prominent=True,
        )


def _borne_out(labels: dict[int, str], values: NDArray[np.float64]) -> Iterator[int]:
    """A total covers all the other rows, those since the last total, or those up to the next."""
    counts = ~np.isnan(values)
    counts[list(labels)] = False
    parts = np.where(counts, values, 0)
    with np.errstate(all="ignore"):
        sums, sizes = np.r_[0, np.cumsum(parts)].tolist(), np.r_[0, np.cumsum(counts)]
        step = _rounding_step(parts[:1000])
    edges = [0, *labels, len(values)]
    for before, row, after in zip(edges, edges[1:], edges[2:], strict=False):
        stated = float(values[row])
        for start, end in ((0, len(values)), (before, row), (row, after)):
            total, size = sums[end] - sums[start], int(sizes[end] - sizes[start])
            if size < 2 or not stated:
                continue
            slack = step * (size + 1) / 2
            if re.search(f"(?i){MEAN}", labels[row]):
                total, slack = total / size, _rounding_step(values[row : row + 1]) / 2
            if abs(total - stated) <= min(slack + 1e-9 * abs(total), LARGEST_ROUNDING * abs(total)):
                yield row
                break


def _rounding_step(values: NDArray[np.float64]) -> float:
    for decimals in range(10):
        if np.array_equal(values.round(decimals), values):
            return 10.0**-decimals
    return 0.0

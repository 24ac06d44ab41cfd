"""Finding rows that sum up other rows."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from webapp.messages import Notice, Remedy
from webapp.tables.cells.column import Column
from webapp.tables.wording import quoted, some

MEAN = r"average|mean|avg|mittelwert|durchschnitt|moyenne|promedio"
SUM = r"(?:sub-?)?total(?:s|e|es|t)?|totaal|sum|summe|summa|somme|suma|gesamt\w*|insgesamt|итого"
LABEL = rf"(?i)^\W*(?:(?:{SUM}|{MEAN}|overall|all|合計|合计|Σ)(?:\W|$)|.* (?:{SUM})\W*$)"
PLAINLY_TOTAL = rf"(?i)^\W*(?:grand )?(?:{SUM}|{MEAN})\W*$"
MOST_TOTALS = 1000
MOST_COLUMNS = 30
LARGEST_ROUNDING = 0.05  # of the total


def labelled_rows(columns: Sequence[Column], rows: int) -> dict[int, str]:
    """Rows with a label such as "Total". Where most rows have one, it is just a word."""
    labels: dict[int, str] = {}
    for column in [column for column in columns if column.has_words][:MOST_COLUMNS]:
        labels = column.find(LABEL, most=min(MOST_TOTALS, rows // 2)) | labels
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


def report(
    labels: dict[int, str], totals: dict[int, str], rows: int, columns: Sequence[Column]
) -> Iterator[Notice]:
    """What was left out, and any doubt about the last of the `rows` that remain."""
    if totals:
        names = some(map(quoted, totals.values()), len(totals))
        yield Notice("total_left_out", f"Left out {names}, which only sums up other rows.")
    last = rows + len(totals) - 1
    if last not in totals and re.match(PLAINLY_TOTAL, labels.get(last, "")):
        doubt = f"is labelled {quoted(labels[last])}, but no column adds up to it"
    elif rows > 3 and _ends_with_sums(columns):
        doubt = "equals the sum of the rows above it, but is not labelled as a total"
    else:
        return
    remedy = Remedy(f"Leave out row {rows}", {"exclude": str(rows)})
    yield Notice("total_kept", f"Row {rows} {doubt}, so it was kept.", [remedy], prominent=True)


def _ends_with_sums(columns: Sequence[Column]) -> bool:
    """Whether the last row is the sum of the others in every column of numbers that it fills."""
    sums = 0
    for column in reversed(columns):
        if column.kind == "number" and not np.isnan(last := column.values[-1]):
            with np.errstate(all="ignore"):
                if not last or not abs(np.nansum(column.values[:-1]) / last - 1) < 1e-9:
                    return False
            sums += 1
    return sums > 0


def _borne_out(labels: dict[int, str], values: NDArray[np.float64]) -> Iterator[int]:
    """A total covers all the other rows, those since the last total, or those up to the next."""
    counts = ~np.isnan(values)
    counts[list(labels)] = False
    parts = np.where(counts, values, 0)
    with np.errstate(all="ignore"):
        sums, sizes = np.r_[0, np.cumsum(parts)], np.r_[0, np.cumsum(counts)]
    step = _rounding_step(parts[:1000])
    edges = [0, *labels, len(values)]
    for before, row, after in zip(edges, edges[1:], edges[2:], strict=False):
        stated = float(values[row])
        spans = [(0, len(values)), (before, row), (row, after)]
        # "All Saints" and "Mean Girls" could match by chance, so they must end the table.
        if not re.search(f"(?i){SUM}", labels[row]) and not re.match(PLAINLY_TOTAL, labels[row]):
            spans = spans[:1] if row in (0, len(values) - 1) else []
        for start, end in spans:
            total, size = float(sums[end]) - float(sums[start]), int(sizes[end] - sizes[start])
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
        with np.errstate(all="ignore"):
            if np.array_equal(values.round(decimals), values):
                return 10.0**-decimals
    return 0.0

"""Times that could pass for something else: the school year 2009-10, the date 20260131."""

import re

import polars as pl

from webapp.tables.cells.dates import MICROSECONDS
from webapp.tables.cells.evidence import count

_YEAR = "(?:1[89]|20)[0-9]{2}"
SPAN = rf"^(?:[FS]Y ?)?({_YEAR}) ?[-/] ?({_YEAR}|[0-9]{{2}})$"
# Each with its ISO form, and how many distinct valid cells put chance out of the question.
COMPACT = [
    (rf"^({_YEAR})([01][0-9])([0-3][0-9])$", "${1}-${2}-${3}", 3),
    (rf"^({_YEAR})([01][0-9])$", "${1}-${2}-01", 6),
    (rf"^([01]?[0-9])\.({_YEAR})$", "${2}-${1}-01", None),
]
PADDED_MONTH = rf"^0[1-9]\.{_YEAR}$"  # nobody writes a number so


def first_years(text: pl.Series) -> pl.Series | None:
    """The first year of each span, if every cell that has digits is a span."""
    first, second = text.str.extract_groups(SPAN).struct.unnest().cast(pl.Float64)
    length = (second - first) % 100
    # 2009-12 could be a month, so a longer span needs a cell that could not.
    is_span = (length == 1) | ((length > 0) & (length < 30) & bool((second > 12).any()))
    return first if count(is_span) == count(text.str.contains("[0-9]")) else None


def might_be_compact(cell: object) -> bool:
    """A quick look at one cell."""
    if isinstance(cell, str):
        return any(re.match(pattern, cell) for pattern, _, _ in COMPACT)
    return isinstance(cell, float) and (180001 <= cell < 210000 or 18000101 <= cell < 21000000)


def compact_dates(cells: pl.Series) -> tuple[pl.Series, bool]:
    """Numbers as the dates that they could be, and whether the cells prove that they are."""
    text = cells
    if cells.dtype != pl.String:  # as a number, 10.2020 lost its zero
        text = cells.cast(pl.String).str.strip_suffix(".0").str.replace(r"\.[0-9]{3}$", "${0}0")
    for pattern, iso, fewest in [*COMPACT, (f"^({_YEAR})$", "${1}-01-01", None)]:
        dates = text.str.extract(pattern, 0).str.replace(pattern, iso)
        moments = dates.str.to_date("%Y-%m-%d", strict=False).cast(MICROSECONDS)
        if moments.count():
            distinct = moments.drop_nulls().n_unique()
            is_sure = distinct >= fewest if fewest else text.str.contains(PADDED_MONTH).any()
            return moments, bool(is_sure) and moments.count() == count(text.str.contains("[0-9]"))
    return moments, False

"""Judging a column's kind from all of its cells."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import polars as pl

from webapp.tables.cells import dates, numbers
from webapp.tables.cells.evidence import Evidence, count
from webapp.tables.cells.gaps import GAP_AMONG_VALUES, GAP_AMONG_WORDS
from webapp.tables.cells.shapes import ANY_NUMBER, ANY_VALUE, BOOLEAN, Shape, shape_of
from webapp.tables.formats.grid import MANY_ROWS

Kind = Literal["number", "date", "boolean", "category"]

FEW_LEVELS = 10
RARE = 0.1
SAMPLE = 5000
ORDINALS = ("st", "nd", "rd", "th")


@dataclass(frozen=True)
class Content:
    """A column's cells once their kind is known, but not yet the table's conventions."""

    kind: Kind
    cells: pl.Series  # numbers that needed no thought; else text, with null for a gap
    evidence: Evidence = field(default_factory=Evidence)
    unit: str = ""
    moments: Mapping[str, pl.Series] = field(default_factory=dict)  # dates, by order
    words: pl.Series | None = None  # the distinct cells that are not values, if there are any
    # Once the cells are values, as in a snapshot, these keep what their text showed.
    written: Mapping[int, str] = field(default_factory=dict)  # by row: slips, and codes such as 007
    percent: bool = False
    way: str | None = None  # the decimal mark, or the order of day and month


def judge_all(columns: Sequence[pl.Series], missing: Sequence[str]) -> list[Content]:
    if len(columns[0]) < MANY_ROWS:
        return [judge(cells, missing) for cells in columns]
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:  # polars lets go of the interpreter
        return list(pool.map(partial(judge, missing=missing), columns))


def judge(cells: pl.Series, missing: Sequence[str]) -> Content:
    if cells.dtype != pl.String:
        return Content("number", cells)
    marks = [mark.strip() for mark in missing]
    first = shape_of((cells[0] or "").strip())
    if first == Shape.DATE and not marks and (moments := dates.parse_iso(cells)) is not None:
        return Content("date", cells, moments={"dmy": moments, "mdy": moments})
    if first == Shape.TEXT:
        # Words tend to repeat, so it is quicker to look at each just once.
        distinct = cells.unique()
        standard = numbers.standardise(distinct.str.strip_chars())
        if not standard.str.contains(ANY_VALUE).any():
            return _as_words(cells, distinct, marks)
    text = cells.str.strip_chars()
    if marks:
        text = _without(text, text.is_in(marks))
    filled = _without(text, text.str.contains(GAP_AMONG_VALUES))
    return _as_values(filled) or _as_words(text, text.unique(), marks)


def without_unit(text: pl.Series, unit: str) -> pl.Series:
    """Cells in another unit, or in none, become null: they are not on the same scale."""
    if not unit:
        return text
    bare = text.str.strip_suffix(unit).str.strip_chars_end()
    return _without(bare, ~text.str.ends_with(unit))


def _as_words(cells: pl.Series, distinct: pl.Series, missing: list[str]) -> Content:
    written = distinct.drop_nulls()
    words = written.str.strip_chars()
    gaps = words.str.contains(GAP_AMONG_WORDS)
    if missing:
        gaps |= words.is_in(missing)
    if not gaps.any() and words.equals(written):
        return Content("category", cells, words=words)
    if "+" in words:
        gaps &= words != "-"
    cells = cells.str.strip_chars()
    cells = _without(cells, cells.is_in(words.filter(gaps).implode()))
    return Content("category", cells, words=words.filter(~gaps).unique())


def _as_values(filled: pl.Series) -> Content | None:
    text = numbers.standardise(filled)

    def content(kind: Kind, readable: pl.Series, evidence: Evidence) -> Content:
        words = None if count(readable) == text.count() else filled.filter(~readable).unique()
        return Content(kind, filled, evidence, words=words)

    # Most cells of a kind are of it in any sample, so a sample rules the other kinds out.
    sample = text.drop_nulls().gather_every(text.count() // SAMPLE + 1)

    def is_likely(pattern: str) -> bool:
        return bool(sample.str.contains(pattern).any())

    if is_likely(ANY_NUMBER):
        readable, evidence = numbers.survey(text)
        if _prevails(readable, text):
            return content("number", readable, evidence)
    if is_likely(dates.DATE):
        moments, evidence = dates.survey(text)
        readable = moments["dmy"].is_not_null() | moments["mdy"].is_not_null()
        if _prevails(readable, text):
            return replace(content("date", readable, evidence), moments=moments)
    if is_likely(BOOLEAN) and _prevails(readable := text.str.contains(BOOLEAN), text):
        return content("boolean", readable, Evidence())
    if is_likely(numbers.WITH_UNIT):
        unit = sample.str.extract(numbers.WITH_UNIT).drop_nulls().mode().sort()[0]
        readable, evidence = numbers.survey(without_unit(text, unit))
        if unit not in ORDINALS and _prevails(readable := readable.fill_null(False), text):
            return replace(content("number", readable, evidence), unit=unit)
    return None


def _prevails(readable: pl.Series, text: pl.Series) -> bool:
    """Whether the cells that are not readable are better taken for slips than for categories."""
    good, filled = count(readable), text.count()
    bad = filled - good
    if bad <= max(1, RARE * filled):
        return good > 0
    if good < bad:
        return False
    # Doors of 2, 3, 4 and "5more" are a few levels that each repeat.
    levels = text.drop_nulls().n_unique()
    return levels > FEW_LEVELS or 2 * levels > filled


def _without(text: pl.Series, gaps: pl.Series) -> pl.Series:
    return text.set(gaps.fill_null(False), None) if gaps.any() else text

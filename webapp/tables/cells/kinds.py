"""Judging a column's kind from all of its cells."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

import polars as pl

from webapp.tables.cells import adornments, dates, durations, numbers, periods
from webapp.tables.cells.evidence import Evidence, count
from webapp.tables.cells.gaps import GAP_AMONG_VALUES, GAP_AMONG_WORDS
from webapp.tables.cells.shapes import ANY_NUMBER, ANY_VALUE, BOOLEAN, Shape, shape_of
from webapp.tables.formats.grid import MANY_ROWS
from webapp.tables.reading import Reading, ToldKind

Kind = Literal["number", "date", "boolean", "category"]

FEW_LEVELS = 10
RARE = 0.1
SAMPLE = 5000
# Beside one of these, NA is North America.
REGIONS = ("EU", "AS", "AF", "SA", "OC", "EMEA", "APAC", "LATAM", "ASIA", "EUW", "OCE")


@dataclass(frozen=True)
class Content:
    """A column's cells once their kind is known, but not yet the table's conventions."""

    kind: Kind
    cells: pl.Series  # numbers that needed no thought; else text, with null for a gap
    evidence: Evidence = field(default_factory=Evidence)
    unit: str = ""
    moments: Mapping[str, pl.Series] = field(default_factory=dict)  # dates, by order
    words: pl.Series | None = None  # the distinct cells that are not values, if there are any
    bare: pl.Series | None = None  # the numbers, or their plain text, if the cells say more
    how: str = ""  # what was assumed to get them, as a key of notices.ASSUMED
    # Once the cells are values, as in a snapshot, these keep what their text showed.
    written: Mapping[int, str] = field(default_factory=dict)  # by row: slips, and codes such as 007
    levels: tuple[str, ...] | None = None  # in their stored order
    percent: bool = False
    origin: datetime | None = None  # day 0, if that is not the earliest of these dates
    way: str | None = None  # the decimal mark, or the order of day and month


def judge_all(body: Mapping[str, pl.Series], reading: Reading) -> dict[str, Content]:
    kinds = dict(reading.kind)

    def judged(name: str) -> Content:
        return judge(body[name], reading.missing, kinds.get(name), reading.keep)

    if len(next(iter(body.values()))) < MANY_ROWS:
        return {name: judged(name) for name in body}
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:  # polars lets go of the interpreter
        return dict(zip(body, pool.map(judged, body), strict=True))


def judge(
    cells: pl.Series, missing: Sequence[str], told: ToldKind | None = None, keep: Sequence[str] = ()
) -> Content:
    if cells.dtype != pl.String and told != "category":
        return _as_compact_dates(cells, told) or Content("number", cells)
    marks = [mark.strip() for mark in missing]
    if told == "category":
        text = cells if cells.dtype == pl.String else _as_text(cells)
        return _as_words(text, text.unique(), marks, keep)
    first = shape_of((cells[0] or "").strip())
    may_be_dates = first == Shape.DATE and not marks and told != "number"
    if may_be_dates and (common := dates.survey_common(cells)):
        return Content("date", cells, common[1], moments=common[0])
    if first == Shape.TEXT and not told:
        # Words tend to repeat, so it is quicker to look at each just once.
        distinct = cells.unique()
        standard = numbers.standardise(distinct.str.strip_chars())
        if not standard.str.contains(ANY_VALUE).any():
            return _as_words(cells, distinct, marks, keep)
    text = cells.str.strip_chars()
    if marks:
        text = _without(text, text.is_in(marks))
    filled = _without(text, text.str.contains(GAP_AMONG_VALUES))
    return _as_values(filled, told) or _as_words(text, text.unique(), marks, keep)


def _as_text(values: pl.Series) -> pl.Series:
    return values.cast(pl.String).str.strip_suffix(".0")


def _as_words(
    cells: pl.Series, distinct: pl.Series, missing: list[str], keep: Sequence[str]
) -> Content:
    written = distinct.drop_nulls()
    words = written.str.strip_chars()
    gaps = words.str.contains(GAP_AMONG_WORDS)
    if missing:
        gaps |= words.is_in(missing)
    if not gaps.any() and words.equals(written):
        return Content("category", cells, words=words)
    if "+" in words:
        gaps &= words != "-"
    how = "" if "NA" in (*missing, *keep) else _na_as_code(words, gaps)
    gaps &= ~words.is_in([*keep, "NA"] if how == "region" else list(keep))
    cells = cells.str.strip_chars()
    cells = _without(cells, cells.is_in(words.filter(gaps).implode()))
    return Content("category", cells, words=words.filter(~gaps).unique(), how=how)


def _na_as_code(words: pl.Series, gaps: pl.Series) -> str:
    """NA is a "region" beside other regions, and an "open code" among pairs of capitals."""
    others = words.filter(~gaps)
    if "NA" not in words or others.is_empty():
        return ""
    if others.is_in(REGIONS).sum() >= min(2, len(others)) and len(others) < 2 * FEW_LEVELS:
        return "region"
    return "open code" if others.str.contains("^[A-Z]{2}$").all() and len(others) > 1 else ""


def _as_compact_dates(cells: pl.Series, told: ToldKind | None) -> Content | None:
    first = cells.first(ignore_nulls=True)
    if told == "number" or not (told or periods.might_be_compact(first)):
        return None
    moments, is_proven = periods.compact_dates(cells)
    if not (is_proven or told):
        return None
    text = cells if cells.dtype == pl.String else _as_text(cells)
    words = text.filter(moments.is_null()).drop_nulls().unique()
    by_order = {"dmy": moments, "mdy": moments}
    how = "" if told else "compact dates"
    return Content("date", text, moments=by_order, words=words if len(words) else None, how=how)


def _as_values(filled: pl.Series, told: ToldKind | None) -> Content | None:
    """The first way to read the cells that suits most of them; any at all, if the kind is told."""
    cells = _Cells(filled, told)
    if told == "date":
        return cells.as_dates() or _as_compact_dates(cells.text, told)
    if cells.plain and (found := _as_compact_dates(cells.text, told)):
        return found
    if cells.plain == cells.text.count():
        return cells.as_plain()
    return (
        cells.as_spans()
        or cells.as_dates()
        or cells.as_booleans()
        or cells.as_durations()
        or cells.as_adorned()
        or cells.as_plain()
    )


class _Cells:
    """A column's text, and each way to read it. Each gives None unless it suits the column."""

    def __init__(self, filled: pl.Series, told: ToldKind | None) -> None:
        self.filled, self.told = filled, told
        self.text = numbers.standardise(filled)
        # Most cells of a kind are of it in any sample, so a sample rules the other kinds out.
        self.sample = self.text.drop_nulls().gather_every(self.text.count() // SAMPLE + 1)
        self.is_plain, self.evidence = pl.repeat(False, len(filled), eager=True), Evidence()
        if told == "number" or (not told and self._share(ANY_NUMBER)):
            is_plain, self.evidence = numbers.survey(self.text)
            self.is_plain = is_plain.fill_null(False)
        self.plain = count(self.is_plain)

    def as_plain(self) -> Content | None:
        if self.told and not self.plain:
            return Content("number", self.filled, self.evidence, words=self.filled.unique())
        return self._content("number", self.is_plain, evidence=self.evidence)

    def as_spans(self) -> Content | None:
        if not self._share(periods.SPAN) or (years := periods.first_years(self.text)) is None:
            return None
        return self._content("number", years.is_not_null(), bare=years, how="spans")

    def as_dates(self) -> Content | None:
        if (
            self.told == "number"
            or 2 * self.plain >= self.text.count()
            or not self._share(dates.DATE)
        ):
            return None
        moments, evidence = dates.survey(self.text)
        readable = moments["dmy"].is_not_null() | moments["mdy"].is_not_null()
        return self._content("date", readable, evidence=evidence, moments=moments)

    def as_booleans(self) -> Content | None:
        if 2 * self.plain >= self.text.count() or not self._share(BOOLEAN):
            return None
        return self._content("boolean", self.text.str.contains(BOOLEAN))

    def as_durations(self) -> Content | None:
        if self._share(durations.ANY_PART) <= RARE or not (found := durations.survey(self.text)):
            return None
        values, unit = found
        if values.count() <= self.plain:
            return None
        return self._content(
            "number", values.is_not_null(), bare=values, unit=unit, how="durations"
        )

    def as_adorned(self) -> Content | None:
        bare = adornments.strip(self.text, self.is_plain, _has_few_levels(self.sample))
        if bare is None:
            return None
        readable, evidence = numbers.survey(bare.text)
        if count(readable) <= self.plain:
            return None
        return self._content(
            "number", readable, evidence=evidence, bare=bare.text, unit=bare.unit, how=bare.how
        )

    def _share(self, pattern: str) -> float:
        return count(self.sample.str.contains(pattern)) / max(len(self.sample), 1)

    def _content(self, kind: Kind, readable: pl.Series, **more: Any) -> Content | None:
        good = count(readable)
        if not (good if self.told else _prevails(good, self.text)):
            return None
        words = (
            None
            if good == self.text.count()
            else self.filled.filter(~readable).drop_nulls().unique()
        )
        return Content(kind, self.filled, words=words, **more)


def _has_few_levels(text: pl.Series) -> bool:
    """Doors of 2, 3, 4 and "5more" are a few levels that each repeat."""
    levels = text.drop_nulls().n_unique()
    return levels <= FEW_LEVELS and 2 * levels <= text.count()


def _prevails(good: int, text: pl.Series) -> bool:
    """Whether the cells that are not readable are better taken for slips than for categories."""
    filled = text.count()
    bad = filled - good
    if bad <= max(1, RARE * filled):
        return good > 0
    return good >= bad and not _has_few_levels(text)


def _without(text: pl.Series, gaps: pl.Series) -> pl.Series:
    return text.set(gaps.fill_null(False), None) if gaps.any() else text

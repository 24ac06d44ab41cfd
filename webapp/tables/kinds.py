"""Judging a column's kind from all of its cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from webapp.tables import dates, numbers
from webapp.tables.evidence import Evidence, count
from webapp.tables.gaps import GAP_AMONG_VALUES, GAP_AMONG_WORDS
from webapp.tables.shapes import BOOLEAN

Kind = Literal["number", "date", "boolean", "category"]

FEW_LEVELS = 10
RARE = 0.1


@dataclass(frozen=True)
class Content:
    """A column's cells once their kind is known, but not yet the table's conventions."""

    kind: Kind
    cells: pl.Series  # numbers that needed no thought; else text, with null for a gap
    evidence: Evidence = field(default_factory=Evidence)
    unit: str = ""
    moments: Mapping[str, pl.Series] = field(default_factory=dict)  # dates, by order


def judge(cells: pl.Series, missing: Sequence[str]) -> Content:
    if cells.dtype != pl.String:
        return Content("number", cells)
    text = cells.str.strip_chars()
    if missing:
        text = _without(text, text.is_in([mark.strip() for mark in missing]))
    filled = _without(text, text.str.contains(GAP_AMONG_VALUES))
    if content := _as_values(filled):
        return content
    gaps = text.str.contains(GAP_AMONG_WORDS)
    if (text == "+").any():
        gaps &= text != "-"
    return Content("category", _without(text, gaps))


def without_unit(text: pl.Series, unit: str) -> pl.Series:
    """Cells in another unit, or in none, become null: they are not on the same scale."""
    if not unit:
        return text
    bare = text.str.strip_suffix(unit).str.strip_chars_end()
    return _without(bare, ~text.str.ends_with(unit))


def _as_values(filled: pl.Series) -> Content | None:
    if 2 * count(filled.str.contains(r"\d|^\W+$")) < max(filled.count(), 1):
        is_boolean = _prevails(filled.str.contains(BOOLEAN), filled)
        return Content("boolean", filled) if is_boolean else None
    text = numbers.standardise(filled)
    readable, evidence = numbers.survey(text)
    if _prevails(readable, text):
        return Content("number", filled, evidence)
    if _prevails(text.str.contains(dates.DATE), text):
        moments, evidence = dates.survey(text)
        if _prevails(moments["dmy"].is_not_null() | moments["mdy"].is_not_null(), text):
            return Content("date", filled, evidence, moments=moments)
    if _prevails(text.str.contains(numbers.WITH_UNIT), text):
        unit = text.str.extract(numbers.WITH_UNIT).drop_nulls().mode().sort()[0]
        readable, evidence = numbers.survey(without_unit(text, unit))
        if unit not in ("st", "nd", "rd", "th") and _prevails(readable.fill_null(False), text):
            return Content("number", filled, evidence, unit)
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

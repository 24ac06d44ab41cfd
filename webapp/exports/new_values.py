"""New cells as values on the scale of a fitted column, and read the way that it was read."""

from contextlib import suppress

import numpy as np
import polars as pl
from msgspec.structs import replace

from webapp.formula.transforms import Vector
from webapp.messages import Refusal
from webapp.models.fit import Fit
from webapp.tables import Column, Reading, ToldKind, UnreadableValue, read_table

MOST_READ_SINGLY = 5000
TRUTH = {"true": 1.0, "1": 1.0, "false": 0.0, "0": 0.0}


def values_like(fit: Fit, cells: pl.Series, is_tidied: bool) -> Vector:
    """NaN for a gap or an unknown level. Tidied numbers have a decimal point, whatever they had."""
    known = fit.table.columns[cells.name]
    way = None if is_tidied and known.kind == "number" else known.way
    if known.kind == "number" and way != "comma":
        plain = cells.cast(pl.Float64, strict=False)
        if plain.null_count() == cells.null_count():
            return _without_gap_codes(fit, known, plain.to_numpy())
    cells = cells.str.strip_chars()
    words = cells.drop_nulls().unique(maintain_order=True)
    words = words.filter(~words.is_in([*fit.table.reading.missing, ""]))
    if words.is_empty():
        return np.full(len(cells), np.nan)
    if known.kind == "category":
        values = _levels(fit, known, words)
    elif known.kind == "boolean":
        values = words.str.to_lowercase().replace_strict(TRUTH, default=None).to_numpy()
    else:
        values = _measures(fit, known, words, way)
    return cells.replace_strict(words, values, default=None, return_dtype=pl.Float64).to_numpy()


def _levels(fit: Fit, known: Column, words: pl.Series) -> Vector:
    """A level as it is spelled in the data, or else one that the reader would merge it with."""
    levels = pl.Series(known.levels, dtype=pl.String)
    codes = np.arange(len(levels), dtype=float)
    found = words.replace_strict(levels, codes, default=None, return_dtype=pl.Float64).to_numpy()
    if np.isnan(found).any():
        reading = Reading(spellings=fit.table.reading.spellings)
        merged = _read(fit, pl.concat([levels, words]), "category", reading).codes
        by_group = np.full(merged.max() + 2, np.nan)  # the last is for gaps
        by_group[merged[: len(levels)]] = codes
        by_group[-1] = np.nan
        found = np.where(np.isnan(found), by_group[merged[len(levels) :]], found)
    return found


def _measures(fit: Fit, known: Column, words: pl.Series, way: str | None) -> Vector:
    """In the data's decimal mark or date order, unless the new cells themselves prove another."""
    kind: ToldKind = "date" if known.kind == "date" else "number"
    told = {"dates" if kind == "date" else "decimal": way}
    new = _read(fit, words, kind, replace(Reading(), **told))
    if new.slips and way:
        own = _read(fit, words, kind, Reading())
        new = own if not own.question and len(own.slips) < len(new.slips) else new
    if new.question:
        message = f"{new.question.message} Write dates as 2026-03-31, and numbers as 1250.5."
        raise Refusal(message)
    if new.kind != kind:
        return np.full(len(words), np.nan)
    if kind == "date":
        later = (new.origin - known.origin).total_seconds() if new.origin and known.origin else 0
        return new.values + later / 86400
    if (unit := new.typed().unit) and unit != known.typed().unit:
        if len(words) > MOST_READ_SINGLY:
            raise Refusal(f"In the new rows, {known.name} is in {unit}. Use the data's unit.")
        return np.array([_typed(known, word) for word in words])  # converts hours to minutes
    return _without_gap_codes(fit, known, new.numbers)


def _without_gap_codes(fit: Fit, known: Column, numbers: Vector) -> Vector:
    marks = [_typed(known, mark) for mark in fit.table.reading.missing]
    codes = np.unique(np.append(known.numbers[known.gaps], marks))
    return np.where(np.isin(numbers, codes), np.nan, numbers) if len(codes) else numbers


def _typed(known: Column, text: str) -> float:
    with suppress(UnreadableValue):
        return known.read(text)
    return np.nan


def _read(fit: Fit, words: pl.Series, kind: ToldKind, reading: Reading) -> Column:
    """One column through the reader. Beside a number, no cell can pass for a note or a comment."""
    name = words.name or "cell"
    frame = pl.DataFrame({f"{name} row": pl.int_range(len(words), eager=True), name: words})
    reading = replace(reading, table=0, header=1, delimiter="tab", summaries="kept")
    raw = frame.write_csv(separator="\t").encode()
    return read_table(raw, replace(reading, kind=((name, kind),)), fit.limits).columns[name]

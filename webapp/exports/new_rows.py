"""Rows to predict for: their cells as they came, and their values as the fitted table has them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from msgspec.structs import replace

from webapp.exports.new_values import values_like
from webapp.formatting import listed
from webapp.messages import Refusal
from webapp.models.fit import Fit
from webapp.models.sample import Inputs
from webapp.tables import DELIMITERS, Reading, Table, TableError, TableTooLarge, preview, read_table

SAMPLE_BYTES = 2**17


@dataclass(frozen=True)
class NewRows:
    cells: pl.DataFrame  # text
    inputs: Inputs


def read_new_rows(fit: Fit, raw: bytes) -> NewRows:
    predictors, guesses = fit.asked_for, []
    for table in _layouts(fit, raw):
        guesses.append(table.has_header and listed(table.columns, 10))
        names = list(table.columns) if table.has_header else predictors
        if len(names) != len(table.columns) or not set(predictors) <= set(names):
            continue
        written = _as_written(fit, raw, table)
        cells = _as_tidied(fit, raw, table) if written is None else written
        cells.columns = names
        inputs = {name: values_like(fit, cells[name], written is None) for name in predictors}
        # What looked like a header is data only if it can be read as data.
        first_is_read = not any(np.isnan(values[0]) for values in inputs.values())
        if table.has_header or first_is_read or not guesses[0]:
            return NewRows(cells, inputs)
    raise Refusal(
        f"The new rows need a header with {listed(predictors, 10)}, or just those columns in that "
        f"order. They have {guesses[0] or 'no header, and another number of columns'}."
    )


def _layouts(fit: Fit, raw: bytes) -> Iterator[Table]:
    """The reader's guess first. A few rows, or rows of text, can mislead it about their header."""
    usual = Reading(table=0, summaries="kept")
    if (encoding := fit.table.reading.encoding) and not _is_utf8(raw):
        usual = replace(usual, encoding=encoding)
    readings = [usual, replace(usual, header=1), replace(usual, header=0)]
    if len(fit.asked_for) == 1 and fit.table.reading.delimiter != "comma":
        readings += [replace(each, delimiter="tab") for each in readings[1:]]  # 2,5 is one cell
    errors = []
    for reading in readings:
        try:
            yield read_table(raw, reading, fit.limits)
        except TableTooLarge:
            raise
        except TableError as error:
            errors.append(error)
    if len(errors) == len(readings):
        raise errors[0]


def _as_written(fit: Fit, raw: bytes, table: Table) -> pl.DataFrame | None:
    """Every line under the names, blank ones too, if the text is plainly delimited."""
    separator, header = DELIMITERS.get(table.reading.delimiter or ""), table.reading.header
    if separator in (None, " ") or header is None:
        return None
    if not _is_utf8(raw):
        encoding = preview(raw[:SAMPLE_BYTES], table.reading, fit.limits).encoding
        raw = raw.decode(encoding or "utf-8", errors="replace").encode()
    schema = {str(place): pl.String for place in range(len(table.columns))}
    try:
        lines = pl.read_csv(
            raw.rstrip(b"\r\n"),
            has_header=False,
            separator=separator,
            schema=schema,
            missing_columns="insert",
        )
    except pl.exceptions.PolarsError:  # stray quotes, or too many cells
        return None
    if header:
        top = lines.head(SAMPLE_BYTES // len(schema))
        filled = top.select(pl.any_horizontal(pl.all().str.contains(r"\S"))).to_series().arg_true()
        if len(filled) < header:
            return None
        names = dict(zip(table.columns, top.row(filled[header - 1]), strict=True))
        if any((names[name] or "").split() != name.split() for name in fit.asked_for):
            return None
        lines = lines.slice(filled[header - 1] + 1)
    return lines if lines.height >= table.rows else None


def _as_tidied(fit: Fit, raw: bytes, table: Table) -> pl.DataFrame:
    """The cells of any other file, as near to their text as the reader gives them."""
    kinds = tuple((name, "category") for name in table.columns)
    known = (fit.table.columns[name] for name in fit.asked_for)
    levels = [level for column in known if column.kind == "category" for level in column.levels]
    reading = replace(table.reading, kind=kinds, keep=tuple(levels), spellings="apart")
    text = read_table(raw, reading, fit.limits)
    every = pl.int_range(text.rows, eager=True)
    return pl.DataFrame({name: column.as_text(every) for name, column in text.columns.items()})


def _is_utf8(raw: bytes) -> bool:
    try:
        return raw.isascii() or bool(raw.decode())
    except UnicodeDecodeError:
        return False

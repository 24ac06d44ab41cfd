"""Taking out of a table's body the rows that are not data."""

import re
from dataclasses import dataclass

import polars as pl

from webapp.messages import Notice, counted
from webapp.tables.cells.shapes import VALUES, Shape, is_value, shape_of
from webapp.tables.errors import TableError
from webapp.tables.formats.grid import Row, extent, row_of
from webapp.tables.layout.header import Layout
from webapp.tables.layout.profile import COMMENT
from webapp.tables.wording import quoted_row, some

MOST_NOTES = 200
NOTE = re.compile(r"(?i)(sources?|notes?|generated|exported|downloaded)\b.*:|©|copyright\b|\*+ ?\w")
TOLERATED_LONG_ROWS = 0.01


@dataclass(frozen=True)
class Trimmed:
    frame: pl.DataFrame
    skipped: pl.Series  # rows of the frame as it was given
    notices: list[Notice]


def trim(
    frame: pl.DataFrame, suspects: pl.Series, layout: Layout, delimiter: str | None
) -> Trimmed:
    skipped, notices = _interruptions(frame, suspects, layout)
    frame = without_rows(frame, skipped)
    if notes := _notes_below(frame, layout):
        frame = frame.head(-len(notes))
        text = f"Skipped {counted(len(notes), 'line')} below the table: {quoted_row(notes[0])}."
        notices.append(Notice("notes_skipped", text))
    frame, ragged = _without_ragged_cells(frame, len(layout.names), delimiter)
    return Trimmed(frame, skipped, notices + ragged)


def _interruptions(
    frame: pl.DataFrame, rows: pl.Series, layout: Layout
) -> tuple[pl.Series, list[Notice]]:
    """Blank rows, comments and repeats of the header."""
    names = layout.names[layout.row_names :]
    if rows.is_empty():
        return rows, []
    first = pl.first().cast(pl.String).str.strip_chars().fill_null("")
    comment = first.str.contains(COMMENT) & ~_holds_values(frame)
    cells = pl.all().cast(pl.String).str.strip_chars().fill_null("")
    joined = pl.concat_str(cells.str.strip_suffix(".0"), separator="\0").str.strip_chars_end("\0")
    header = "\0".join(name.removesuffix(".0") for name in names).rstrip("\0")
    has_words = any(name and not is_value(name) for name in names)
    found = frame[rows].select(
        blank=joined == "", comment=comment, header=(joined == header) & has_words
    )
    notices = [
        Notice("lines_skipped", f"Skipped {counted(times, noun)} within the table.")
        for kind, noun in (("comment", "comment line"), ("header", "repeated header row"))
        if (times := int(found[kind].sum()))
    ]
    return rows.filter(found["blank"] | found["comment"] | found["header"]), notices


def suspect_rows(frame: pl.DataFrame, layout: Layout) -> pl.Series:
    """A quick sieve: a row that interrupts a table has no number where the others have one."""
    for column, name in zip(frame, layout.names, strict=False):
        if column.dtype != pl.String and not is_value(name):
            return column.is_null().arg_true() if column.has_nulls() else pl.Series(dtype=pl.UInt32)
    shapes = layout.profile.shapes[: frame.width]
    at = next((at for at, shape in enumerate(shapes) if shape in VALUES), 0)
    first, cells = frame.to_series().cast(pl.String), frame.to_series(at).cast(pl.String)
    is_odd = ~cells.str.contains(r"^(?:[ (+$€£-]*[0-9]|NA$)") | (
        first == layout.names[layout.row_names]
    )
    return (is_odd | first.str.contains("^ *[#%/]") if at else is_odd).fill_null(True).arg_true()


def _holds_values(frame: pl.DataFrame) -> pl.Expr:
    """A label such as "# 3" starts a row of data, not a comment, if numbers follow it."""
    labelled = ~pl.first().cast(pl.String).str.contains("^ *(#|%|//) *$").fill_null(False)
    second = pl.nth(min(1, frame.width - 1)).cast(pl.String).str.contains(r"^\W*[0-9][^a-z]*$")
    return labelled & second.fill_null(False)


def without_rows(frame: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
    if rows.is_empty():
        return frame
    if rows[0] == frame.height - len(rows):
        return frame.head(rows[0])
    return frame.filter(pl.repeat(True, frame.height, eager=True).scatter(rows, False))


def _notes_below(frame: pl.DataFrame, layout: Layout) -> list[Row]:
    notes: list[Row] = []
    for at in reversed(range(max(1, frame.height - MOST_NOTES), frame.height)):
        row = row_of(frame, at)
        if not row or not _is_note(row, layout):
            break
        notes.insert(0, row)
    return notes


def _is_note(row: Row, layout: Layout) -> bool:
    profile, width = layout.profile, len(layout.names)
    if width == 1 or not profile.value_columns:
        return False
    fit = profile.fit(row)
    if NOTE.match(row[0]):
        return fit.misfits > 0 or fit.values < profile.value_columns or extent(row) > width
    shapes = list(map(shape_of, row))
    if fit.values > (extent(row) > width and fit.words > 0) or Shape.GAP in shapes:
        return False
    labels = [at for at, usual in enumerate(profile.shapes[:width]) if usual == Shape.TEXT]
    whole = extent(row) == width and all(row[:width]) and fit.misfits < 2
    labelled = bool(labels) and all(at < len(row) and row[at] for at in labels) and not fit.misfits
    if labelled and len(labels) == 1:
        longest = max(len(other[labels[0]]) for other in profile.sample)
        labelled = len(row[labels[0]]) <= longest + 2
    return any(map(str.isalpha, "".join(row))) and not whole and not labelled


def _without_ragged_cells(
    frame: pl.DataFrame, width: int, delimiter: str | None
) -> tuple[pl.DataFrame, list[Notice]]:
    """Nobody can tell which cell of an overlong row belongs where, so none of them is used.

    Between spaces an empty cell leaves no trace, so there the same goes for a short row.
    """
    spilled = [frame.to_series(at) for at in range(width, frame.width)]
    table = frame.drop(column.name for column in spilled) if spilled else frame
    spilled = [column for column in spilled if column.count()]
    may_be_short = delimiter == " " and table.to_series(-1).has_nulls()
    if not spilled and not may_be_short:
        return table, []
    long = pl.repeat(False, frame.height, eager=True)
    for column in spilled:
        long |= column.str.strip_chars().fill_null("") != ""
    if long.sum() > TOLERATED_LONG_ROWS * frame.height:
        at = long.arg_true()[0]
        raise TableError(
            f"Row {at + 1} has more cells than the table's {counted(width, 'column')}: "
            f"{quoted_row(frame.row(at))}. If a cell contains the separator, as 1,250 or 2,5 does "
            "between commas, put it in quotes or separate the columns with tabs or semicolons. "
            "Otherwise add the missing column name."
        )
    ragged = long | table.to_series(-1).is_null() if may_be_short else long
    if not ragged.any():
        return table, []
    rows = ragged.arg_true() + 1
    notice = Notice(
        "ragged_rows",
        f"{counted(len(rows), 'row')} did not have the table's {width} cells and became gaps: "
        f"{'row' if len(rows) == 1 else 'rows'} {some(rows, len(rows))}.",
        prominent=True,
    )
    return table.select(pl.when(~ragged).then(pl.all()).name.keep()), [notice]

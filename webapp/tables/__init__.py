"""Bytes to a typed table, with everything that was assumed on the way."""

from webapp.tables.cells.column import Column
from webapp.tables.cells.shapes import could_be_date
from webapp.tables.cells.typed import read_number, write_number
from webapp.tables.editing import CellError, Cells, Edited, edit, editable_cells
from webapp.tables.errors import NotATable, TableError, TableTooLarge, UnreadableValue
from webapp.tables.preview import Line, Preview, preview
from webapp.tables.read import read_table
from webapp.tables.reading import DELIMITERS, Reading, ToldKind
from webapp.tables.snapshot import (
    checked_snapshot,
    numeric_table,
    only_values,
    read_snapshot,
    write_snapshot,
)
from webapp.tables.table import Table
from webapp.tables.written import Written, read_written

__all__ = [
    "DELIMITERS",
    "CellError",
    "Cells",
    "Column",
    "Edited",
    "Line",
    "NotATable",
    "Preview",
    "Reading",
    "Table",
    "TableError",
    "TableTooLarge",
    "ToldKind",
    "UnreadableValue",
    "Written",
    "checked_snapshot",
    "could_be_date",
    "edit",
    "editable_cells",
    "numeric_table",
    "only_values",
    "preview",
    "read_number",
    "read_snapshot",
    "read_table",
    "read_written",
    "write_number",
    "write_snapshot",
]

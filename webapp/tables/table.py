"""A table that has been read."""

from dataclasses import dataclass
from functools import cached_property

from webapp.messages import Notice
from webapp.tables.cells.column import Column
from webapp.tables.reading import Reading


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, Column]
    rows: int
    reading: Reading  # reading the same bytes with it gives this table again
    source: str
    has_header: bool
    sheets: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()  # the title or names of each in this text or sheet, if several
    notices: tuple[Notice, ...] = ()
    is_typed: bool = False  # a snapshot, which has no layout or notation left to choose
    base: Table | None = None  # the table as it was read, if this one adds computed columns

    @cached_property
    def nbytes(self) -> int:
        """Computed columns are added one at a time, and each table is charged for its own."""
        *shared, last = self.columns.values()
        return last.nbytes + (0 if self.base else sum(column.nbytes for column in shared))

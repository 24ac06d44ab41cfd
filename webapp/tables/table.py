"""A table that has been read."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl
from propcache import cached_property

from webapp.messages import Notice
from webapp.tables.column import Column
from webapp.tables.reading import Reading
from webapp.tables.shapes import is_value


@dataclass(frozen=True, eq=False)
class Table:
    columns: dict[str, Column]
    rows: int
    reading: Reading  # reading the same bytes with it gives this table again
    source: str
    has_header: bool
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()

    @cached_property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self.columns.values())

    def to_csv(self, names: Sequence[str]) -> bytes:
        """These columns as a plain file that reads back to the same values and row numbers.

        Quotes mark the names as names even if they are numbers, and NA keeps a row of gaps from
        passing for a blank line.
        """
        rows = pl.int_range(self.rows, eager=True)
        cells = {str(at): _csv_cells(self.columns[name], rows) for at, name in enumerate(names)}
        header = ",".join(_in_quotes(pl.Series(names, dtype=pl.String)))
        body = pl.DataFrame(cells).write_csv(
            include_header=False, null_value="NA", quote_style="never"
        )
        return f"{header}\n{body}".encode()


def _csv_cells(column: Column, rows: pl.Series) -> pl.Series:
    if column.question:
        raise column.question
    text = column.as_text(rows)
    if column.kind == "category":
        return _in_quotes(text)
    # A slip such as 3,5 among decimal points must not come back as a value.
    slips = {row: slip for row, slip in column.slips.items() if not is_value(slip)}
    return text.scatter(list(slips), _in_quotes(pl.Series(slips.values()))) if slips else text


def _in_quotes(text: pl.Series) -> pl.Series:
    return '"' + text.str.replace_all('"', '""', literal=True) + '"'

"""Parsing all the rows of delimited text, in bulk."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from webapp.tables.errors import TableError
from webapp.tables.formats.grid import MANY_ROWS, Request
from webapp.tables.formats.quotes import STRAY, has_ditto_marks, mend_quotes

SPARE_COLUMNS = 2
ZLIB_SIGNATURES = (b"x^", b"x\x01", b"x\xda")

Types = Sequence[type[pl.DataType]]


@dataclass(frozen=True)
class Parser:
    separator: str
    skip: int  # lines above the data
    most_rows: int
    request: Request

    def parse(self, data: bytes, quotes_in_order: bool) -> pl.DataFrame:
        """Ask the most of polars first, and less each time that the text proves messier."""
        as_text = [pl.String] * (len(self.request.types) + SPARE_COLUMNS)
        if quotes_in_order:
            with suppress(pl.exceptions.PolarsError):
                frame = self._typed(data)
                frame = self._scan(data, as_text, True).collect() if frame is None else frame
                cells_span_lines = self.skip + frame.height + 1 < self.most_rows
                if not (cells_span_lines and has_ditto_marks(data, self.separator)):
                    return frame
        try:
            mended = self._scan(mend_quotes(data, self.separator), as_text, ragged=True)
            return mended.select(pl.all().str.replace_all(STRAY, '"', literal=True)).collect()
        except pl.exceptions.PolarsError:
            raise TableError(
                "The quotes in this text do not pair up into cells. Close or remove the odd one."
            ) from None

    def _typed(self, data: bytes) -> pl.DataFrame | None:
        # Told of decimal commas, polars still accepts points, and would misread 1.250.
        if self.request.decimal_comma and (self.separator == "," or b"." in data):
            return None
        types = list(self.request.types)
        # Notes below the table would spoil an attempt only at its very end.
        if re.search(rb"\n\W*[A-Za-z]{3}", data[-1000:]):
            types[0] = pl.String
        with suppress(pl.exceptions.PolarsError):
            rows = self._scan(data, types, ragged=False)
            if self.most_rows < MANY_ROWS:
                return rows.collect()
            poured = self._pour(rows)
            if isinstance(poured, int):
                fewer = self._types_near(poured, data, types)
                if fewer != types and set(fewer) != {pl.String}:
                    poured = self._pour(self._scan(data, fewer, ragged=False))
            return None if isinstance(poured, int) else poured
        return None

    def _types_near(self, row: int, data: bytes, types: Types) -> Types:
        """Text for each column that has a cell of another type where parsing stopped."""
        text = self._scan(data, [pl.String] * len(types), ragged=False).slice(row, MANY_ROWS)
        cell = (
            pl.all().str.replace(",", ".", literal=True) if self.request.decimal_comma else pl.all()
        )
        return [
            pl.String if cells.cast(dtype, strict=False).count() < cells.count() else dtype
            for cells, dtype in zip(text.select(cell).collect(), types, strict=True)
        ]

    def _scan(self, data: bytes, types: Types, ragged: bool) -> pl.LazyFrame:
        # polars would try to decompress a text whose first column is called x^2.
        disguise = data.startswith(ZLIB_SIGNATURES)
        return pl.scan_csv(
            b"\n" + data if disguise else data,
            has_header=False,
            separator=self.separator,
            skip_lines=self.skip + disguise,
            schema={str(at): dtype for at, dtype in enumerate(types)},
            decimal_comma=self.request.decimal_comma and not ragged,
            missing_columns="insert",
            extra_columns="ignore" if ragged else "raise",
            truncate_ragged_lines=ragged,
        )

    def _pour(self, rows: pl.LazyFrame) -> pl.DataFrame | int:
        """Collect numbers straight into whole arrays, which spares a second copy of them.

        If a cell is not of its column's type, the answer is the number of rows read until then.
        """
        schema = rows.collect_schema()
        arrays = {name: np.empty(self.most_rows) for name in schema if schema[name] != pl.String}
        empty: dict[str, list[pl.Series]] = {name: [] for name in arrays}
        texts = {name: pl.Series(name, dtype=pl.String) for name in schema if name not in arrays}
        height = 0
        try:
            for batch in rows.collect_batches():
                for column in batch:
                    if column.name in texts:
                        texts[column.name].append(column)
                        continue
                    arrays[column.name][height : height + batch.height] = column.to_numpy()
                    if column.has_nulls():
                        empty[column.name].append(column.is_null().arg_true() + height)
                height += batch.height
        except pl.exceptions.PolarsError:
            return height
        numbers = {name: pl.Series(name, array[:height]) for name, array in arrays.items()}
        for name, places in empty.items():
            if places:
                numbers[name].scatter(pl.concat(places), None)
        return pl.DataFrame([(numbers | texts)[name] for name in schema])

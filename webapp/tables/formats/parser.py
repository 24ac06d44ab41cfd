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
TYPED_ATTEMPTS = 2
ZLIB_SIGNATURES = (b"x^", b"x\x01", b"x\xda")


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
        for _ in range(TYPED_ATTEMPTS):
            try:
                rows = self._scan(data, types, ragged=False)
                return rows.collect() if self.most_rows < MANY_ROWS else self._pour(rows)
            except pl.exceptions.PolarsError as error:
                if not (culprit := re.search(r"at column '([0-9]{1,9})' \(column", str(error))):
                    break
                types[int(culprit[1]) % len(types)] = pl.String
        return None

    def _scan(self, data: bytes, types: Sequence[type[pl.DataType]], ragged: bool) -> pl.LazyFrame:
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

    def _pour(self, rows: pl.LazyFrame) -> pl.DataFrame:
        """Collect numbers straight into whole arrays, which spares a second copy of them."""
        schema = rows.collect_schema()
        arrays = {name: np.empty(self.most_rows) for name in schema if schema[name] != pl.String}
        empty: dict[str, list[pl.Series]] = {name: [] for name in arrays}
        texts = {name: pl.Series(name, dtype=pl.String) for name in schema if name not in arrays}
        height = 0
        for batch in rows.collect_batches():
            for column in batch:
                if column.name in texts:
                    texts[column.name].append(column)
                    continue
                arrays[column.name][height : height + batch.height] = column.to_numpy()
                if column.has_nulls():
                    empty[column.name].append(column.is_null().arg_true() + height)
            height += batch.height
        numbers = {name: pl.Series(name, array[:height]) for name, array in arrays.items()}
        for name, places in empty.items():
            if places:
                numbers[name].scatter(pl.concat(places), None)
        return pl.DataFrame([(numbers | texts)[name] for name in schema])

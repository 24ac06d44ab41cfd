"""CSV that is safe to open in a spreadsheet: no text in it can run as a formula."""

import io
from collections.abc import Sequence

import polars as pl

FORMULA_START = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"


def defused(text: pl.Series) -> pl.Series:
    return text.cast(pl.String).str.replace(FORMULA_START, "'${1}")


def safe_csv(columns: Sequence[tuple[str, pl.Series]]) -> bytes:
    """Names may repeat. Whatever is undefined is an empty cell."""
    header = pl.DataFrame([defused(pl.Series([name for name, _ in columns]))]).transpose()
    body = pl.DataFrame({str(place): _safe(cells) for place, (_, cells) in enumerate(columns)})
    file = io.BytesIO()
    # Quoted, text stays one cell even where a spreadsheet splits at semicolons.
    header.write_csv(file, include_header=False, include_bom=True, quote_style="always")
    body.write_csv(file, include_header=False, quote_style="non_numeric")
    return file.getvalue()


def _safe(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_float():
        return cells.fill_nan(None)
    return cells if cells.dtype.is_integer() else defused(cells)

"""CSV that is safe to open in a spreadsheet: no text in it can run as a formula."""

import io
from collections.abc import Callable, Iterator, Sequence

import polars as pl

FORMULA_START = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"
SIGNED_NUMBER = r"^ *[-+][$€£]?[.,]?[0-9][0-9.,\p{Zs}]*([eE][-+]?[0-9]+)?[%$€£]? *$"
CELLS_IN_A_BLOCK = 500_000


def defused(text: pl.Series) -> pl.Series:
    return text.to_frame("text").select(_safe("text", pl.String())).to_series()


def safe_csv(
    names: Sequence[str], rows: int, block: Callable[[slice], Sequence[pl.Series]]
) -> Iterator[bytes]:
    """Asks for the columns a block of rows at a time. Whatever is undefined is an empty cell."""
    # Quoted, text stays one cell even where a spreadsheet splits at semicolons.
    header = defused(pl.Series(names)).to_frame().transpose()
    yield header.write_csv(include_header=False, quote_style="always").encode("utf-8-sig")
    size = 1 + CELLS_IN_A_BLOCK // len(names)
    for start in range(0, rows, size):
        columns = block(slice(start, min(start + size, rows)))
        frame, file = pl.DataFrame({str(at): c for at, c in enumerate(columns)}), io.BytesIO()
        frame.select(_safe(name, kind) for name, kind in frame.schema.items()).write_csv(
            file, include_header=False, quote_style="non_numeric"
        )
        yield file.getvalue()


def _safe(name: str, kind: pl.DataType) -> pl.Expr:
    cells = pl.col(name)
    if kind.is_numeric():
        return cells.fill_nan(None) if kind.is_float() else cells
    text = cells.cast(pl.String)
    may_run = text.str.contains(FORMULA_START) & ~text.str.contains(SIGNED_NUMBER)
    return pl.when(may_run).then("'" + text).otherwise(text).alias(name)

"""CSV that is safe to open in a spreadsheet: no text in it can run as a formula."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

FORMULA_START = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"
SIGNED_NUMBER = r"^ *[-+][$€£]?[.,]?[0-9][0-9.,\p{Zs}]*([eE][-+]?[0-9]+)?[%$€£]? *$"
CELLS_IN_A_BLOCK = 500_000


def defused(text: pl.Series) -> pl.Series:
    return text.to_frame("text").select(_safe("text", pl.String())).to_series()


def distinct(names: Iterable[str]) -> list[str]:
    """A program finds a column by its name, so a repeat gets an underscore."""
    seen: dict[str, None] = {}
    for name in names:
        while name in seen:
            name += "_"
        seen[name] = None
    return list(seen)


@dataclass(frozen=True)
class Csv:
    """A file that is written a block of rows at a time. Whatever is undefined is an empty cell."""

    names: Sequence[str]
    rows: int
    block: Callable[[slice], Sequence[pl.Series]]  # the columns of those rows

    @property
    def cells(self) -> int:
        return self.rows * len(self.names)

    def __iter__(self) -> Iterator[bytes]:
        # Quoted, text stays one cell even where a spreadsheet splits at semicolons.
        header = defused(pl.Series(self.names)).to_frame().transpose()
        yield header.write_csv(include_header=False, quote_style="always").encode("utf-8-sig")
        size = 1 + CELLS_IN_A_BLOCK // len(self.names)
        for start in range(0, self.rows, size):
            columns = self.block(slice(start, min(start + size, self.rows)))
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

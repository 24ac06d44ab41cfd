"""Reading files, against bare polars for time and pandas for time and memory.

Run with `python -m benchmarks.reading`. Our side includes decoding, the kind of every column and
the values of every column that is not a category.
"""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl

from benchmarks.timing import best_of, report_ratio
from webapp.tables import read_table

LARGE = 1_000_000  # rows of 11 columns, which is about 100 MB
CLEAN_TARGET, MESSY_TARGET = 2.5, 6  # times as long as polars, at most

# Linux resets a process's high-water mark on request, so that imports do not count.
PEAK = """
import io, re, sys, pandas, pathlib
from benchmarks.reading import read_fully
def status(name):
    return int(re.search(name + r":\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
raw = pathlib.Path(sys.argv[1]).read_bytes()
pathlib.Path("/proc/self/clear_refs").write_text("5")
before = status("VmRSS")
read_fully(raw) if sys.argv[2] == "ours" else pandas.read_csv(io.BytesIO(raw))
print((status("VmHWM") - before) // 1024)
"""


def read_fully(raw: bytes) -> list[np.ndarray]:
    columns = read_table(raw).columns.values()
    return [column.values for column in columns if column.kind != "category"]


def numbers(rows: int, columns: int) -> pl.DataFrame:
    return pl.DataFrame(np.random.default_rng(0).normal(size=(rows, columns)).round(6))


def as_csv(frame: pl.DataFrame, **dialect: object) -> bytes:
    return frame.write_csv(**dialect).encode()


def large_files() -> Iterator[tuple[str, bytes, dict[str, object], float]]:
    """A label, the file, what bare polars must be told to get through it, and the target."""
    frame = numbers(LARGE, 11)
    clean, lenient = as_csv(frame), {"ignore_errors": True}
    yield "clean", clean, {}, CLEAN_TARGET
    row = pl.int_range(LARGE)
    mixed = frame.with_columns(
        column_0=pl.date(2000, 1, 1) + pl.duration(days=row % 9000),
        column_1=pl.format("group {}", row % 7),
    )
    yield "clean, with dates and words", as_csv(mixed), {}, CLEAN_TARGET
    yield "a slip in the last row", clean + b"1,2,3,4,5,6..1,7,8,9,10,11\n", lenient, MESSY_TARGET
    gappy = frame.select(pl.when(pl.all().abs() < 2).then(pl.all()))
    yield "NA in every column", as_csv(gappy, null_value="NA"), {"null_values": "NA"}, MESSY_TARGET
    european = {"separator": ";", "decimal_comma": True}
    title = "Größe in µm\r\n\r\n".encode("cp1252")
    text = title + as_csv(frame, line_terminator="\r\n", **european) + b"Quelle: Amt\r\n"
    told = european | lenient | {"skip_lines": 2, "encoding": "utf8-lossy"}
    yield "Windows text, title, decimal commas", text, told, MESSY_TARGET
    dressed = frame.with_columns(
        column_0=pl.format("${},{}.50", row % 900 + 1, row % 900 + 100),
        column_1=pl.format("{}.5%", row % 100),
        column_2=pl.format("{}/{}/2024", row % 28 + 1, row % 12 + 1),
    )
    yield "currency, percents, day-first dates", as_csv(dressed), {}, MESSY_TARGET


def report_memory(raw: bytes) -> bool:
    with TemporaryDirectory() as folder:
        path = Path(folder, "clean.csv")
        path.write_bytes(raw)
        ours, theirs = (
            int(subprocess.check_output([sys.executable, "-c", PEAK, path, reader]))
            for reader in ("ours", "pandas")
        )
    print(f"Peak memory beyond the file's own bytes: {ours} MB against pandas' {theirs} MB")
    return ours < theirs


def main() -> int:
    print("Against pandas.read_csv")
    for rows, columns, calls in ((100, 11, 50), (10_000, 11, 10), (500, 10_001, 1)):
        raw = as_csv(numbers(rows, columns))
        ours = best_of(partial(read_fully, raw), 3, calls)
        theirs = best_of(lambda raw=raw: pd.read_csv(BytesIO(raw)), 3, calls)
        report_ratio(f"{rows:,} × {columns:,}", ours, theirs)
    print("Against bare polars.read_csv")
    met = []
    for label, raw, told, target in large_files():
        ours = best_of(partial(read_fully, raw), 3)
        theirs = best_of(partial(pl.read_csv, raw, **told), 3)
        met.append(ours <= target * theirs)
        verdict = f"target {target:g}×: {'met' if met[-1] else 'MISSED'}"
        print(f"{len(raw) / 1e6:.0f} MB, {label:<40}{ours / theirs:5.1f}× as long  {verdict}")
    if sys.platform == "linux":
        met.append(report_memory(as_csv(numbers(LARGE, 11))))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""A class uploads a small workbook each, against the same table as CSV."""

import io
import sys
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import polars as pl
from openpyxl import Workbook

from benchmarks.client import Visitor
from benchmarks.server import running_server
from benchmarks.tables import made_up_csv

STUDENTS, ROUNDS = 300, 3
TARGET = 3  # times as long, at most


def as_workbook(csv: bytes) -> bytes:
    frame, book, file = pl.read_csv(csv), Workbook(), io.BytesIO()
    for row in (frame.columns, *frame.rows()):
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def seconds_for(url: str, files: list[bytes]) -> float:
    began = perf_counter()
    with ThreadPoolExecutor(len(files)) as pool:
        paths = set(pool.map(lambda raw: Visitor(url).upload(raw).path, files))
    assert len(paths) == len(files)
    return perf_counter() - began


def main() -> bool:
    texts = [made_up_csv(70, 2) for _ in range(STUDENTS)]
    books = list(map(as_workbook, texts))
    with running_server("--max-uploads-per-minute", "100000") as server:
        rounds = [
            (seconds_for(server.url, books), seconds_for(server.url, texts)) for _ in range(ROUNDS)
        ]
    ours, plain = (sum(times) / ROUNDS for times in zip(*rounds, strict=True))
    met = ours <= TARGET * plain
    print(
        f"{STUDENTS} workbooks of {len(books[0]) / 1000:.0f} KB: {ours:.1f} s against {plain:.1f} s"
        f" for CSV, {ours / plain:.1f}× as long  target {TARGET}×: {'met' if met else 'MISSED'}"
    )
    return met


if __name__ == "__main__":
    sys.exit(not main())

"""Requests past each default limit, and just within, on a server with capped memory. Linux only."""

import io
import sys
from datetime import date, timedelta
from time import perf_counter
from urllib.parse import urlencode

import polars as pl
from openpyxl import Workbook

from benchmarks.client import Reply, Visitor
from benchmarks.server import running_server
from benchmarks.tables import made_up_csv

TARGET_SECONDS = 1
ACCEPTED_SECONDS, LARGEST_PAGE = 10, 200_000


def swollen_workbook() -> bytes:
    """Two cells, at opposite corners of the largest sheet there can be."""
    book, file = Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(file)
    return file.getvalue()


def swollen_parquet() -> bytes:
    file = io.BytesIO()
    pl.select(pl.repeat(0.0, 10_000_000).alias(f"c{index}") for index in range(15)).write_parquet(
        file
    )
    return file.getvalue()


def long_parquet() -> bytes:
    row, file = pl.int_range(5_000_000), io.BytesIO()
    pl.select((row.hash(n) % 1000 / 8).alias(f"c{n}") for n in range(10)).write_parquet(file)
    return file.getvalue()


def wide_dates() -> bytes:
    days = [f"{date(2000, 1, 1) + timedelta(n):%d %b %Y}" for n in range(9000)]
    names = ",".join(f"c{n}" for n in range(20_000))
    rows = (",".join(days[(n + 7) * row**2 % 9000] for n in range(20_000)) for row in range(20))
    return "\n".join([names, *rows]).encode()


def long_labels() -> bytes:
    rows = (f"{n},{n % 7},{'abc'[n % 3] * 200_000}\n" for n in range(60))
    return f"{'x' * 200_000},y,g\n{''.join(rows)}".encode()


WITHIN = {
    "Parquet, 5,000,000 × 10": (long_parquet, ""),
    "20 × 20,000 dates": (wide_dates, ""),
    "cells of 200 KB": (long_labels, "?formula=y~."),
}
UPLOADS = {
    "bytes": lambda: b"1,2\n" * 70_000_000,
    "rows": lambda: b"1,2\n" * 21_000_000,
    "columns": lambda: made_up_csv(3, 21_000),
    "unpacked workbook": swollen_workbook,
    "unpacked Parquet": swollen_parquet,
}
QUERIES = {
    "terms, by interactions": {"formula": "y ~ .*.*."},
    "terms, by levels": {"formula": "y ~ factor(x1):factor(x2)"},
    "formula length": {"formula": "y ~ " + "x1+" * 2000},
    "formula nesting": {"formula": "y ~ " + "(" * 500 + "x1" + ")" * 500},
    "degree": {"degree": 10**6},
    "iterations": {"solver": "gd", "iterations": 10**9},
    "work": {"formula": "y ~ .*."},
}


def refused_quickly(name: str, reply: Reply, began: float) -> bool:
    seconds = perf_counter() - began
    met = 400 <= reply.status < 500 and seconds < TARGET_SECONDS
    verdict, message = "met" if met else "MISSED", reply.json.get("error", {}).get("message", "")
    print(f"{name:<24}{reply.status}{seconds:7.2f} s  {verdict:<8}{message[:70]}")
    return met


def accepted(name: str, visitor: Visitor, raw: bytes, query: str) -> bool:
    began = perf_counter()
    page = visitor.get(visitor.upload(raw).path + query)
    seconds, size = perf_counter() - began, len(page.content)
    met = page.status == 200 and seconds < ACCEPTED_SECONDS and size < LARGEST_PAGE
    verdict = "met" if met else "MISSED"
    print(f"{name:<24}{page.status}{seconds:7.2f} s  {verdict:<8}a page of {size / 1000:.0f} KB")
    return met


def main() -> bool:
    met = []
    with running_server(memory_gb=2) as server:
        visitor = Visitor(server.url)
        for name, make in UPLOADS.items():
            raw, began = make(), perf_counter()
            met.append(refused_quickly(name, visitor.upload(raw, "/api/fit"), began))
        stored = visitor.upload(made_up_csv(50_000, 100)).path
        for name, query in QUERIES.items():
            began = perf_counter()
            met.append(
                refused_quickly(name, visitor.get(f"{stored}.json?{urlencode(query)}"), began)
            )
    with running_server(memory_gb=2) as server:
        visitor = Visitor(server.url)
        met += [accepted(name, visitor, make(), query) for name, (make, query) in WITHIN.items()]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())

"""A request past each default limit, on a server whose memory is capped. Linux only."""

import io
import sys
from time import perf_counter
from urllib.parse import urlencode

import polars as pl
from openpyxl import Workbook

from benchmarks.client import Reply, Visitor
from benchmarks.server import running_server
from benchmarks.tables import made_up_csv

TARGET_SECONDS = 1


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
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())

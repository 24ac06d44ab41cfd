"""Workbooks and Parquet files, which unpacker.py opens at a safe distance."""

import json
import os
import re
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from typing import Any

import polars as pl

from webapp.messages import Notice, Remedy
from webapp.settings import MB, Limits
from webapp.tables.errors import TableError
from webapp.tables.formats.archives import unpacked_size
from webapp.tables.formats.grid import HEAD_ROWS, Grid, Request, as_row
from webapp.tables.formats.limits import BYTES_PER_CELL, SPARE_LINES, check_size, too_large_unpacked
from webapp.tables.formats.text import not_a_table
from webapp.tables.wording import quoted, some

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
UNPACKER = Path(__file__).with_name("unpacker.py")
MOST_SECONDS = 120
MOST_SHEET_BUTTONS = 8
# A cell that a workbook holds as the number 1.125 must not pass for 1,125 in German.
LIKE_THOUSANDS = r"^(-?[1-9][0-9]{0,2}\.[0-9]{2}[1-9])$"


def is_workbook(raw: bytes) -> bool:
    return raw.startswith((ZIP, OLD_EXCEL))


def is_parquet(raw: bytes) -> bool:
    return raw.startswith(b"PAR1") and (raw.endswith(b"PAR1") or raw[4:5] == b"\x15")


def read_workbook(raw: bytes, sheet: str | None, limits: Limits) -> Grid:
    if raw.startswith(ZIP) and _stated_size(raw) > limits.unpacked_mb * MB:
        raise too_large_unpacked(limits)
    facts, frame = _unpack(raw, limits, sheet=sheet, parquet=False)
    sheets = tuple(facts["sheets"])
    others = [name for name in sheets if name != facts.get("sheet")]
    remedies = [Remedy(f"Read {quoted(name)}", {"sheet": name}) for name in others]
    del remedies[MOST_SHEET_BUTTONS:]
    listed = some(map(quoted, others), len(others))
    if sheet is not None and sheet not in sheets:
        message = f"There is no sheet {quoted(sheet[:100])}. This workbook has {listed}."
        raise TableError(message, option="sheet", choices=remedies)
    if frame.is_empty():
        fault = None if sheet is None else "sheet"
        raise TableError("There is no data: the sheet is empty.", option=fault, choices=remedies)

    def load(request: Request) -> pl.DataFrame:
        return frame.slice(request.start).select(pl.all().str.replace(LIKE_THOUSANDS, "${1}0"))

    head = [as_row(row) for row in frame.head(HEAD_ROWS).fill_null("").rows()]
    text = f"Read the sheet {quoted(facts['sheet'])}. This workbook also has {listed}."
    return Grid(
        source="workbook",
        head=head,
        load=load,
        whole=len(head) == frame.height,
        sheet=facts["sheet"],
        sheets=sheets,
        notices=(Notice("other_sheets", text, remedies),) if others else (),
    )


def read_parquet(raw: bytes, limits: Limits) -> tuple[pl.DataFrame, list[Notice]]:
    facts, frame = _unpack(raw, limits, parquet=True)
    nested = facts["left_out"]
    text = f"Left out {some(map(quoted, nested), len(nested))}: a cell must hold a single value."
    return frame, [Notice("columns_left_out", text)] if nested else []


def _stated_size(raw: bytes) -> int:
    try:
        return unpacked_size(raw)
    except Exception:  # zipfile and its decompressors have no common base for their errors
        raise _damaged("workbook") from None


def _unpack(raw: bytes, limits: Limits, **orders: object) -> tuple[dict[str, Any], pl.DataFrame]:
    most_bytes = limits.unpacked_mb * MB
    orders |= {
        "rows": limits.rows + SPARE_LINES,
        "columns": limits.columns,
        "cells": most_bytes // BYTES_PER_CELL,
        "bytes": most_bytes,
    }
    if len(command := json.dumps(orders)) > 10_000:
        raise TableError("No sheet has so long a name.", option="sheet")
    # Every thread's stack counts against the bound on memory.
    threads = {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1", "RUST_BACKTRACE": "0"}
    try:
        done = subprocess.run(
            [sys.executable, "-P", UNPACKER, command],
            input=raw,
            capture_output=True,
            timeout=MOST_SECONDS,
            env=os.environ | threads,
        )
    except subprocess.TimeoutExpired:
        raise not_a_table("This file takes too long to unpack.") from None
    if done.returncode:
        if re.search(rb"memory allocation|MemoryError|capacity overflow|too large", done.stderr):
            raise too_large_unpacked(limits)
        raise _damaged("Parquet file" if orders["parquet"] else "workbook")
    answer = BytesIO(done.stdout)
    facts = json.loads(answer.readline())
    table = answer.read()
    if not table:
        check_size(facts["rows"], facts["columns"], limits)
    frame = pl.read_ipc_stream(table) if table else pl.DataFrame()
    if frame.estimated_size() > most_bytes:
        raise too_large_unpacked(limits)
    return facts, frame


def _damaged(kind: str) -> TableError:
    return not_a_table(
        f"This could not be read as a {kind}. It may be cut off, damaged, protected by a "
        "password, or another kind of file."
    )

"""Workbooks and Parquet, Stata and SPSS files, which unpacker.py opens at a safe distance."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

import polars as pl

from webapp.messages import Notice, Remedy, counted
from webapp.settings import MB, Limits
from webapp.tables.errors import TableError
from webapp.tables.formats.archives import unpacked_size
from webapp.tables.formats.decoding import not_a_table
from webapp.tables.formats.grid import Grid, grid_of
from webapp.tables.formats.limits import BYTES_PER_CELL, SPARE_LINES, check_size, too_large_unpacked
from webapp.tables.reading import Reading
from webapp.tables.wording import quoted, some

ZIP = b"PK\x03\x04"
SIGNATURES = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "Parquet file": rb"PAR1[\0-\x08\x0e-\x1f]",
    "Stata file": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "SPSS file": rb"\$FL[23]@",
}
ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
UNPACKER = Path(__file__).with_name("unpacker.py")
MOST_SECONDS = 120
MOST_BUTTONS = 8
OUT_OF_MEMORY = rb"memory allocation|MemoryError|capacity overflow|too large|limit exceeded"


def format_of(raw: bytes) -> str | None:
    """None for anything that may be text."""
    if raw.startswith(b"PAR1") and raw.endswith(b"PAR1"):
        return "Parquet file"
    return next((name for name, start in SIGNATURES.items() if re.match(start, raw)), None)


def read_workbook(raw: bytes, sheet: str | None, limits: Limits) -> Grid:
    if raw.startswith(ZIP) and _stated_size(raw) > limits.unpacked_mb * MB:
        raise too_large_unpacked(limits)
    if not raw.startswith(ZIP) and ENCRYPTED in raw:
        raise TableError("This workbook is protected by a password. Save a copy without one.")
    facts, frame = _unpack(raw, "workbook", limits, sheet=sheet)
    sheets = tuple(facts["sheets"])
    others = [name for name in sheets if name != facts.get("sheet")]
    remedies = [
        Remedy(f"Read {quoted(name)}", {"sheet": name, "table": None, "header": None})
        for name in others[:MOST_BUTTONS]
    ]
    listed = some(map(quoted, others), len(others))
    if sheet is not None and sheet not in sheets:
        message = f"There is no sheet {quoted(sheet[:100])}. This workbook has {listed}."
        raise TableError(message, option="sheet", choices=remedies)
    if frame.is_empty():
        fault = None if sheet is None else "sheet"
        raise TableError("There is no data: the sheet is empty.", option=fault, choices=remedies)
    text = f"Read the sheet {quoted(facts['sheet'])}. This workbook also has {listed}."
    notices = [Notice("other_sheets", text, remedies)] if others else []
    if hidden := facts["hidden"]:
        text = (
            f"The sheet has {counted(hidden, 'hidden or filtered row')}, read like the others "
            f"(its own numbers: {some(facts['first_hidden'], hidden)}). To use only the rows that "
            "it shows, copy and paste them."
        )
        notices.append(Notice("hidden_rows", text, prominent=True))
    grid = grid_of(frame, "workbook")
    return replace(grid, sheet=facts["sheet"], sheets=sheets, notices=tuple(notices))


def read_columns(
    raw: bytes, kind: str, reading: Reading, limits: Limits
) -> tuple[pl.DataFrame, list[Notice]]:
    """A file that states its own names and types."""
    numbers = [name for name, told in reading.kind if told == "number"]
    facts, frame = _unpack(raw, kind, limits, numbers=numbers)
    return frame, list(_about_columns(facts, reading))


def _about_columns(facts: dict[str, Any], reading: Reading) -> Iterator[Notice]:
    if nested := facts.get("left_out"):
        names = some(map(quoted, nested), len(nested))
        yield Notice("columns_left_out", f"Left out {names}: a cell must hold a single value.")
    if labelled := facts.get("labelled"):
        yield Notice(
            "value_labels",
            f"Read {some(labelled, len(labelled))} as categories, by their value labels.",
            [
                Remedy(f"Use the codes of {name}", {f"kind.{name}": "number"})
                for name in labelled[:MOST_BUTTONS]
            ],
        )
    for name, labels in list(facts.get("partly_labelled", {}).items())[:MOST_BUTTONS]:
        pairs = some((f"{code} is {quoted(label)}" for code, label in labels), len(labels))
        yield Notice(
            "some_value_labels",
            f"{name} was read as numbers, though {pairs}.",
            [
                Remedy(f"Treat {code} as a gap", {"missing": [*reading.missing, code]})
                for code, _ in labels[:2]
                if code not in reading.missing
            ],
        )


def _stated_size(raw: bytes) -> int:
    try:
        size = unpacked_size(raw)
    except Exception:  # zipfile and its decompressors have no common base for their errors
        raise _damaged("workbook") from None
    if size is None:
        raise not_a_table("This is a zip archive or a document, not a workbook.")
    return size


def _unpack(
    raw: bytes, kind: str, limits: Limits, **orders: object
) -> tuple[dict[str, Any], pl.DataFrame]:
    most_bytes = limits.unpacked_mb * MB
    orders |= {
        "format": kind,
        "rows": limits.rows + SPARE_LINES,
        "columns": limits.columns,
        "cells": most_bytes // BYTES_PER_CELL,
        "bytes": most_bytes,
    }
    if len(command := json.dumps(orders)) > 10_000:
        raise TableError("No sheet or column has so long a name.")
    # Every thread's stack counts against the bound on memory.
    threads = {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1", "RUST_BACKTRACE": "0"}
    any_zone = {"POLARS_IGNORE_TIMEZONE_PARSE_ERROR": "1"}
    try:
        done = subprocess.run(
            [sys.executable, "-P", UNPACKER, command],
            input=raw,
            capture_output=True,
            timeout=MOST_SECONDS,
            env=os.environ | threads | any_zone,
        )
    except subprocess.TimeoutExpired:
        raise not_a_table("This file takes too long to unpack.") from None
    if done.returncode:
        if re.search(OUT_OF_MEMORY, done.stderr):
            raise too_large_unpacked(limits)
        raise _damaged(kind)
    answer = BytesIO(done.stdout)
    facts = json.loads(answer.readline())
    table = answer.read()
    if not table:
        check_size(facts["rows"], facts["columns"], limits)
    frame = pl.read_ipc(table) if table else pl.DataFrame()
    if frame.estimated_size() > most_bytes:
        raise too_large_unpacked(limits)
    return facts, frame


def _damaged(kind: str) -> TableError:
    return not_a_table(
        f"This {kind} could not be read. It may be cut off, damaged, or another kind of file."
    )

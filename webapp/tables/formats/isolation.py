"""Running unpacker.py at a safe distance, and asking it for a file's table."""

import atexit
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Lock, Timer
from typing import Any

import polars as pl

from webapp.settings import MB
from webapp.tables.formats.unpacker import receive, send

PROGRAM = Path(__file__).with_name("unpacker.py")
ENVIRONMENT = {
    "POLARS_MAX_THREADS": "2",  # every thread's stack counts against the bound on memory
    "OPENBLAS_NUM_THREADS": "1",
    "POLARS_IGNORE_TIMEZONE_PARSE_ERROR": "1",
}
SMALL_FILE, SMALL_TABLE = MB // 4, 4 * MB
SECONDS_SHARED, SECONDS_ALONE, SECONDS_IDLE = 2, 120, 60
# Rust aborts when it cannot allocate, which has its own status on Windows. Linux may kill first.
OUT_OF_MEMORY = (-signal.SIGABRT, 0xC0000409, -9)

Facts = dict[str, Any]


class Damaged(Exception):
    """The libraries could not make sense of the file."""


class Unpacker:
    """One process, whose tables may take `most_bytes`."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes
        self._process = subprocess.Popen(
            [sys.executable, "-P", PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | ENVIRONMENT,
        )
        self._is_ready = self._is_late = False

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, raw: bytes, orders: Facts, seconds: float) -> tuple[Facts, pl.DataFrame]:
        """Raises Damaged, MemoryError or TimeoutError."""
        deadline = _later(seconds, self._give_up)
        try:
            return self._exchange(raw, orders, deadline)
        except EOFError, OSError:
            status = self._process.wait()
            fault = MemoryError if status in OUT_OF_MEMORY else Damaged
            raise (TimeoutError if self._is_late else fault) from None
        finally:
            deadline.cancel()

    def _exchange(self, raw: bytes, orders: Facts, deadline: Timer) -> tuple[Facts, pl.DataFrame]:
        asking, answers = self._process.stdin, self._process.stdout
        assert asking
        assert answers
        if not self._is_ready:
            self._is_ready = bool(receive(answers))
        deadline.start()
        send(asking, json.dumps(orders | {"bytes": self.most_bytes}).encode(), raw)
        columns: list[pl.Series] = []
        size = 0
        while part := receive(answers):
            frame = pl.read_ipc(part).rechunk()  # or numpy would need a second copy
            columns += frame.get_columns()
            if (size := size + int(frame.estimated_size())) > self.most_bytes:
                self.close()
                raise MemoryError
        facts = json.loads(receive(answers))
        if size > SMALL_TABLE or facts.get("fault") == "memory":
            self.close()  # which gives its memory back
        if "fault" in facts:
            raise MemoryError if facts["fault"] == "memory" else Damaged
        return facts, pl.DataFrame(columns)

    def _give_up(self) -> None:
        self._is_late = True
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


class Shared:
    """An unpacker that small files take turns at, since starting one costs fifty of them."""

    def __init__(self) -> None:
        self._turn = Lock()
        self._unpacker: Unpacker | None = None
        self._retirement = _later(SECONDS_IDLE, self.close)

    def ask(self, raw: bytes, orders: Facts, most_bytes: int) -> tuple[Facts, pl.DataFrame]:
        with self._turn:
            self._retirement.cancel()
            unpacker = self._unpacker
            if not (unpacker and unpacker.is_alive and unpacker.most_bytes == most_bytes):
                if unpacker:
                    unpacker.close()
                unpacker = self._unpacker = Unpacker(most_bytes)
            try:
                return unpacker.ask(raw, orders, SECONDS_SHARED)
            finally:
                self._retirement = _later(SECONDS_IDLE, self.close)
                self._retirement.start()

    def close(self) -> None:
        with self._turn:
            if self._unpacker:
                self._unpacker.close()


def _later(seconds: float, action: Any) -> Timer:
    timer = Timer(seconds, action)
    timer.daemon = True
    return timer


shared = Shared()
atexit.register(shared.close)


def unpack(raw: bytes, orders: Facts, most_bytes: int) -> tuple[Facts, pl.DataFrame]:
    """A file that is large, or proves slow, gets a process of its own."""
    if len(raw) <= SMALL_FILE:
        with suppress(TimeoutError):
            return shared.ask(raw, orders, most_bytes)
    unpacker = Unpacker(most_bytes)
    try:
        return unpacker.ask(raw, orders, SECONDS_ALONE)
    finally:
        unpacker.close()

"""Kill a server amid uploads, again and again, then look for lost or half-written data.

python -m benchmarks.kill [--rounds 10] [--workers 1]
"""

import argparse
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException

from sqlalchemy import select

from benchmarks.client import Visitor
from benchmarks.server import running_server
from webapp.store import Store, schema

UPLOADERS = 4
MOST_UPLOADS = 200  # by one uploader in one round
FILES = [
    b"x,y\n" + b"".join(b"%d,%d\n" % (row, row * row % 977) for row in range(rows))
    for rows in (10, 1_000, 100_000, 1_000_000)
]


def upload_until_killed(url: str, seed: float) -> dict[str, bytes]:
    """What the server acknowledged, by token."""
    visitor, acknowledged = Visitor(url), {}
    with suppress(OSError, HTTPException):
        for raw in random.Random(seed).choices(FILES, k=MOST_UPLOADS):
            acknowledged[visitor.upload(raw).path.removeprefix("/d/")] = raw
    return acknowledged


def one_round(database: str, workers: str, chance: random.Random) -> dict[str, bytes]:
    with (
        ThreadPoolExecutor(UPLOADERS) as pool,
        running_server("--workers", workers, database=database) as server,
    ):
        uploaders = [
            pool.submit(upload_until_killed, server.url, chance.random()) for _ in range(UPLOADERS)
        ]
        time.sleep(chance.uniform(0.5, 2))
        server.kill()
    return {token: raw for each in uploaders for token, raw in each.result().items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--workers", default="1")
    options = parser.parse_args()
    chance, acknowledged = random.Random(0), {}
    with tempfile.TemporaryDirectory() as folder:
        database = f"sqlite:///{folder}/slopewise.sqlite3"
        for _ in range(options.rounds):
            acknowledged |= one_round(database, options.workers, chance)
        with closing(Store(database)) as store, store.database.reading() as connection:
            integrity = connection.exec_driver_sql("PRAGMA integrity_check").scalar()
            stored = connection.scalars(select(schema.datasets.c.token)).all()
            damaged = sum(store.datasets.content(token) not in FILES for token in stored)
            invisible = sum(store.datasets.get(token) is None for token in stored)
            lost = sum(
                not store.datasets.get(token) or store.datasets.content(token) != raw
                for token, raw in acknowledged.items()
            )
    print(f"{options.rounds} kills, {len(acknowledged)} uploads acknowledged")
    print(f"lost: {lost}; half-written: {damaged}; SQLite's integrity check: {integrity}")
    print(f"whole but unacknowledged, and invisible until they are swept: {invisible}")
    return int(bool(lost or damaged or integrity != "ok" or not acknowledged))


if __name__ == "__main__":
    sys.exit(main())

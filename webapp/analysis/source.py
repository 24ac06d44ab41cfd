"""A table together with the cache that remembers what is worked out from it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import msgspec

from webapp.analysis.cache import Cache, Value
from webapp.settings import Limits
from webapp.tables import Reading, Table


@dataclass(frozen=True)
class Source:
    token: str
    reading: Reading
    table: Table
    cache: Cache
    limits: Limits

    def remember(self, key: tuple[Hashable, ...], compute: Callable[[], Value]) -> Value:
        return self.cache.get((self.token, self.reading, *key), compute)


def open_source(
    token: str, read: Callable[[], Table], reading: Reading, cache: Cache, limits: Limits
) -> Source:
    return Source(token, reading, cache.get((token, reading), read), cache, limits)


def overruled(stored: Reading, wanted: Reading) -> Reading:
    """How to read a stored file. What was settled holds, unless its cells are now other cells."""
    changes = {
        name: value
        for name, value in msgspec.structs.asdict(wanted).items()
        if value not in (None, (), getattr(stored, name))
    }
    if changes.keys() & {"encoding", "sheet", "table", "delimiter", "header"}:
        # The bytes are the same text as before, and a table is one of its sheet's.
        return msgspec.structs.replace(
            wanted, encoding=wanted.encoding or stored.encoding, sheet=wanted.sheet or stored.sheet
        )
    return msgspec.structs.replace(stored, **changes)

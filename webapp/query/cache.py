"""The one cache: a tree of memos, bounded in bytes, from which the least recently used go first.

Using a result also uses all that it was computed from. So those outlive it, and an entry is
charged only for what its ancestors do not hold.
"""

import sys
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import islice
from threading import Lock
from typing import Any

import numpy as np

from webapp.models.memo import Memo
from webapp.tables import Table

OVERHEAD = 2000  # bytes, for an entry's key, locks and bookkeeping
MANY, SMALL = 30, 1000  # items, and bytes


@dataclass
class Entry:
    parent: Memo[Any]
    key: Hashable
    size: int = 0
    counted: set[int] = field(default_factory=set)  # the ids of what it and its ancestors hold


class Cache:
    def __init__(self, size: int) -> None:
        self.used = 0
        self._size = size
        self._root = Memo(None, self._use)
        self._entries: OrderedDict[Memo[Any], Entry] = OrderedDict()
        self._recent: set[Memo[Any]] = set()
        self._lock = Lock()

    def of(self, token: str) -> Memo[None]:
        return self._root.child(token, lambda: None)

    def forget(self, *tokens: str) -> None:
        for token in tokens:
            self.drop(self._root, token)

    def drop(self, parent: Memo[Any], key: Hashable) -> None:
        with self._lock:
            self._drop(parent, key)

    def trim(self, lent: float = 0) -> None:
        """Weigh what was just used, since lazy values grow, and evict others until it all fits.

        Up to half of the room can be `lent` to running jobs.
        """
        room = max(self._size - lent, self._size / 2)
        with self._lock:
            recent, self._recent = len(self._recent), set()
            for memo, entry in islice(reversed(self._entries.items()), recent):  # parents first
                above = self._entries.get(entry.parent)
                entry.counted = set(above.counted if above else ())
                self.used -= entry.size
                entry.size = OVERHEAD + weigh(memo.value, entry.counted)
                self.used += entry.size
                if not memo.children:
                    entry.counted = set()
            while self.used > room and len(self._entries) > recent:
                oldest = next(iter(self._entries.values()))
                self._drop(oldest.parent, oldest.key)

    def _use(self, parent: Memo[Any], key: Hashable, memo: Memo[Any]) -> None:
        with self._lock:
            if memo not in self._entries:
                kept = parent is self._root or parent in self._entries
                if not (kept and _child(parent, key) is memo):  # evicted while it was in use
                    return
                self._entries[memo] = Entry(parent, key)
            while memo is not self._root:
                self._entries.move_to_end(memo)
                self._recent.add(memo)
                memo = self._entries[memo].parent

    def _drop(self, parent: Memo[Any], key: Hashable) -> None:
        if memo := _child(parent, key):
            del parent.children[key]
            for other in list(memo.children):
                self._drop(memo, other)
            self._recent.discard(memo)
            if entry := self._entries.pop(memo, None):
                self.used -= entry.size


def _child(parent: Memo[Any], key: Hashable) -> Memo[Any] | None:
    future = parent.children.get(key)
    return future.result() if future and future.done() and not future.exception() else None


def weigh(value: object, counted: set[int]) -> int:
    """The bytes that `value` keeps alive, apart from the objects already `counted`."""
    if value is None or isinstance(value, str | float | int | np.generic):
        return sys.getsizeof(value)
    if id(value) in counted:
        return 0
    counted.add(id(value))
    if isinstance(value, Table):
        return value.nbytes
    if isinstance(value, np.ndarray):
        if isinstance(value.base, np.ndarray):
            return weigh(value.base, counted) if value.flags.writeable else 0
        return value.nbytes if value.flags.writeable else 0  # a table's values are read-only
    if isinstance(value, list | tuple | dict):
        items = list(value.values()) if isinstance(value, dict) else value
    else:
        items = list(getattr(value, "__dict__", {}).values())
    size = sys.getsizeof(value)
    if len(items) > MANY and (each := weigh(items[len(items) // 2], set())) < SMALL:
        return size + len(items) * each  # small items are alike, and too many to visit
    return size + sum(weigh(item, counted) for item in items)

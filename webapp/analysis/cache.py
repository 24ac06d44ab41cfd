"""The one cache: bounded in bytes, and each entry is computed once however many ask at once."""

import sys
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import is_dataclass
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")
Key = tuple[Hashable, ...]  # starts with the data set's token
OVERHEAD = 2000
LONG = 30


def weigh(value: object) -> int:
    """Roughly the bytes that keeping `value` holds on to."""
    if value is None or isinstance(value, (str, int, float)):
        return sys.getsizeof(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        if len(value) > LONG:  # its items are alike
            return len(value) * (8 + weigh(value[len(value) // 2]))
        return sys.getsizeof(value) + sum(map(weigh, value))
    if isinstance(size := getattr(value, "nbytes", None), int):
        return size
    if is_dataclass(value) and hasattr(value, "__dict__"):
        return weigh(dict(vars(value)))  # with whatever it has worked out and kept
    return sys.getsizeof(value)


class Cache:
    def __init__(self, size: int) -> None:
        self._entries: LRUCache[Key, tuple[Any, int]] = LRUCache(size, lambda entry: entry[1])
        self._pending: dict[Key, Future[Any]] = {}
        self._lock = Lock()

    @property
    def used(self) -> float:
        return self._entries.currsize

    def get(self, key: Key, compute: Callable[[], Value]) -> Value:
        value: Value
        with self._lock:
            if key in self._entries:
                value = self._entries[key][0]
                return value
            mine: Future[Value] = Future()
            future: Future[Value] = self._pending.setdefault(key, mine)
        if future is not mine:
            return future.result()
        try:
            value = compute()
            self.put(key, value)
            mine.set_result(value)
            return value
        except BaseException as error:
            mine.set_exception(error)
            raise
        finally:
            with self._lock:
                del self._pending[key]

    def put(self, key: Key, value: object) -> None:
        size = weigh(value) + OVERHEAD
        if size <= self._entries.maxsize:
            with self._lock:
                self._entries[key] = value, size

    def forget(self, *tokens: str) -> None:
        with self._lock:
            for key in [key for key in self._entries if key[0] in tokens]:
                del self._entries[key]

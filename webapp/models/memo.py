"""Memoisation as a tree, in which a result hangs under the value that it was computed from."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from threading import Lock
from time import perf_counter
from typing import Any, Generic, TypeVar, TypeVarTuple

Value = TypeVar("Value")
Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")
Observer = Callable[["Memo[Any]", Hashable, "Memo[Any]"], None]  # parent, key, child


class Memo(Generic[Value]):
    """Each child is computed once, however many threads wait for it. A failure is not kept."""

    def __init__(self, value: Value, on_use: Observer | None = None, seconds: float = 0) -> None:
        self.value = value
        self.seconds = seconds  # that it took to compute
        self.children: dict[Hashable, Future[Memo[Any]]] = {}
        self._on_use = on_use
        self._lock = Lock()

    def derive(
        self, function: Callable[[Value, *Arguments], Result], *arguments: *Arguments
    ) -> "Memo[Result]":
        """The key is all that `function` is given, so it cannot leave anything out."""
        return self.child((function, *arguments), lambda: function(self.value, *arguments))

    def child(self, key: Hashable, compute: Callable[[], Result]) -> "Memo[Result]":
        mine: Future[Memo[Result]] = Future()
        with self._lock:
            future = self.children.setdefault(key, mine)
        if future is mine:
            try:
                began = perf_counter()
                mine.set_result(Memo(compute(), self._on_use, perf_counter() - began))
            except BaseException as error:
                self.children.pop(key, None)
                mine.set_exception(error)
                raise
        found = future.result()
        if self._on_use:
            self._on_use(self, key, found)
        return found

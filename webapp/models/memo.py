"""Memoisation as a tree, in which a result hangs under the value that it was computed from."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from threading import Lock
from time import monotonic, perf_counter
from typing import Any

from webapp.scheduling import MOMENT, Busy, wait_until

type Observer = Callable[[Memo[Any], Hashable, Memo[Any]], None]  # parent, key, child


class Pending(Future["Memo[Any]"]):
    def __init__(self) -> None:
        super().__init__()
        self.began = monotonic()

    def is_done(self, seconds: float) -> bool:
        return bool(wait([self], seconds).done)


class Memo[Value]:
    """Each child is computed once, however many threads wait for it. A failure is not kept."""

    def __init__(self, value: Value, on_use: Observer | None = None, seconds: float = 0) -> None:
        self.value = value
        self.seconds = seconds  # that it took to compute
        self.children: dict[Hashable, Pending] = {}
        self._on_use = on_use
        self._lock = Lock()

    def derive[*Arguments, Result](
        self, function: Callable[[Value, *Arguments], Result], *arguments: *Arguments
    ) -> Memo[Result]:
        """The key is all that `function` is given, so it cannot leave anything out."""
        return self.child((function, *arguments), lambda: function(self.value, *arguments))

    def child[Result](self, key: Hashable, compute: Callable[[], Result]) -> Memo[Result]:
        while True:
            mine = Pending()
            with self._lock:
                future = self.children.setdefault(key, mine)
            if future is mine:
                self._compute(key, mine, compute)
            elif not future.done():
                wait_until(future.is_done, future.began + MOMENT)
            if not isinstance(future.exception(), Busy):
                break
        found = future.result()
        if self._on_use:
            self._on_use(self, key, found)
        return found

    def _compute(self, key: Hashable, future: Pending, compute: Callable[[], object]) -> None:
        try:
            began = perf_counter()
            future.set_result(Memo(compute(), self._on_use, perf_counter() - began))
        except BaseException as error:
            self.children.pop(key, None)
            future.set_exception(error)
            raise

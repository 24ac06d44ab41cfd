"""Admission control: heavy jobs take turns, and nothing that waits may use up the threads.

Outside a request, as in a library call, `take_turn` and `wait_until` impose nothing.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Condition
from time import monotonic

from cachetools import TTLCache

HEAVY_WORK = 1e10  # operations; about a fifth of a second
AT_ONCE = 2  # heavy jobs in one process; more would only share its interpreter
MOMENT = 0.5  # seconds; a shorter wait is not worth a word


class Busy(Exception):
    """The request gave up its turn. Others that waited for its result compute it themselves."""


@dataclass(eq=False)
class Ticket:
    """One request's claim on the server."""

    queue: Queue
    since: float = field(default_factory=monotonic)  # its place in the queue
    claim: str | None = None  # by which a retry gets the same place
    patience: float = math.inf  # seconds of waiting, after which its client is told so
    is_gone: Callable[[], bool] = lambda: False


current: ContextVar[Ticket | None] = ContextVar("ticket", default=None)


class Queue:
    def __init__(
        self, threads: int, memory: int, make_room: Callable[[float], None] = lambda _: None
    ) -> None:
        """`make_room` is told the memory that running jobs need, as each starts."""
        self._make_room = make_room
        self._most_held = max(1, threads - math.ceil(threads / 4))
        self._memory = memory
        self._changed = Condition()
        self._parked: set[Ticket] = set()  # whose threads wait, for a turn or for anything else
        self._in_line: list[Ticket] = []
        self._running: dict[Ticket, float] = {}  # with their memory
        self._places: TTLCache[str, float] = TTLCache(1000, ttl=30)

    @contextmanager
    def waiting(self, ticket: Ticket) -> Iterator[None]:
        """One who waits gives up any turn, which may be just what is waited for."""
        with self._changed:
            self.release(ticket)
            if len(self._parked) + len(self._running) >= self._most_held:
                raise Busy
            self._parked.add(ticket)
        try:
            yield
        finally:
            self._parked.discard(ticket)

    def admit(self, ticket: Ticket, memory: float) -> None:
        """First come, first served. A job that needs all of the memory runs alone.

        The turn lasts until `release`, since a request holds on to its jobs' results.
        """

        def is_next() -> bool:
            has_room = sum(self._running.values()) + memory <= self._memory
            fits = not self._running or (has_room and len(self._running) < AT_ONCE)
            return fits and min(self._in_line, key=lambda each: each.since) is ticket

        with self._changed:
            if self._running.get(ticket, -1) >= memory and not ticket.is_gone():
                return
            if ticket in self._running:  # it needs more, and holds results: let it finish first
                ticket.since = -math.inf
            elif ticket.claim:
                place = self._places.get(ticket.claim, ticket.since)
                ticket.since = self._places[ticket.claim] = min(place, ticket.since)
            with self.waiting(ticket):
                self._in_line.append(ticket)
                try:
                    _persevere(ticket, lambda seconds: self._changed.wait_for(is_next, seconds))
                finally:
                    self._in_line.remove(ticket)
                    self._changed.notify_all()
                if ticket.is_gone():
                    raise Busy
                self._running[ticket] = memory
                self._make_room(sum(self._running.values()))

    def release(self, ticket: Ticket) -> None:
        with self._changed:
            if self._running.pop(ticket, None) is not None:
                self._changed.notify_all()


def take_turn(work: float, memory: float) -> None:
    """Wait for a turn, if the job is heavy."""
    if work >= HEAVY_WORK and (ticket := current.get()):
        ticket.queue.admit(ticket, memory)


def wait_until(ready: Callable[[float], bool], overdue: float) -> None:
    """`ready` blocks for at most the seconds that it is given. Past `overdue`, it queues."""
    if ready(max(0, overdue - monotonic())):
        return
    ticket = current.get() or Ticket(Queue(1, 0))
    with ticket.queue.waiting(ticket):
        _persevere(ticket, ready)


def _persevere(ticket: Ticket, ready: Callable[[float], bool]) -> None:
    deadline = monotonic() + ticket.patience
    while not ready(MOMENT):
        if ticket.is_gone() or monotonic() > deadline:
            raise Busy

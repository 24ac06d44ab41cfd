"""One process, under waitress, on any operating system.

waitress reads each request whole before it gives it a thread, so slow uploads cannot hold up a
class, as they do under uvicorn or cheroot. It has no setting for a plain refusal of a large upload
or for a graceful shutdown. Those use its internals, so pyproject.toml caps its version.
"""

import signal
import socket
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from threading import Event
from typing import Any

from waitress import wasyncore
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.utilities import Error, RequestEntityTooLarge

from webapp.servers.worker import SHUTDOWN_GRACE, start_worker
from webapp.settings import MB, Settings
from webapp.store.database import DISK_FULL

MOST_FILES = 10_240  # macOS allows no more
IDLE = 2  # seconds


class InsufficientStorage(Error):
    code = 507
    reason = "Insufficient Storage"


class Parser(HTTPRequestParser):
    """Hands an oversized request to the app without its body, to be refused in plain words.

    waitress itself would hang up, which a browser shows as a network failure.
    """

    unread = 0  # bytes of the body that will still arrive
    is_lost = False

    def received(self, data: bytes) -> int:
        try:
            consumed = super().received(data)
        except OSError:  # while spooling the body to a temporary file
            # Drop the rest as it comes: a client that is still sending would miss the answer.
            receiver: Any = self.body_rcv
            receiver.buf, self.is_lost = deque(maxlen=0), True
            consumed = super().received(data)
        if self.is_lost and self.completed:
            self.error, self.body_rcv = InsufficientStorage(DISK_FULL), None
        if isinstance(self.error, RequestEntityTooLarge) and not self.chunked:
            self.error = self.body_rcv = None
            self.unread = self.content_length
            if self.expect_continue:  # this client waits for a go-ahead that it will not get
                self.expect_continue = False
                self.headers = {**self.headers, "CONNECTION": "close"}
        return consumed


class Skipper(Parser):
    """Drops the body of a request that has been refused already."""

    empty = True

    def received(self, data: bytes) -> int:
        consumed = min(len(data), self.unread)
        self.unread -= consumed
        self.completed = not self.unread
        return consumed


class Channel(HTTPChannel):
    latest: Parser | None = None

    def parser_class(self, adj: Adjustments) -> Parser:  # type: ignore[override]
        unread = self.latest.unread if self.latest else 0
        self.latest = Skipper(adj) if unread else Parser(adj)
        self.latest.unread = unread
        return self.latest

    @property
    def busy(self) -> bool:
        return bool(self.request or self.requests or self.total_outbufs_len)

    def writable(self) -> bool:
        """Leave the sending to a request's own thread, unless that is waiting for room.

        Otherwise the main loop spins on the thread's lock, and starves it of the interpreter.
        """
        sending = self.requests and self.total_outbufs_len < self.adj.outbuf_high_watermark
        return not sending and bool(super().writable())


def serve(settings: Settings, listener: socket.socket, ready: Callable[[], None]) -> None:
    connections: dict[int, Any] = {}
    server: Any = create_server(
        start_worker(settings),
        map=connections,
        sockets=[listener],
        threads=settings.threads,
        connection_limit=(limit := _connection_limit()),
        channel_timeout=60,
        channel_request_lookahead=1,  # keep reading, and so notice a client that has gone
        recv_bytes=MB,
        max_request_body_size=settings.limits.upload_mb * MB + 1,
        clear_untrusted_proxy_headers=False,  # the app decides which proxies to trust
        ident="",
    )
    server.channel_class = Channel
    turn = partial(wasyncore.loop, timeout=0.2, use_poll=True, map=connections, count=1)

    stopping = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    ready()
    while not stopping.is_set():
        turn()
        if len(connections) >= limit:
            _close_idle(server.active_channels.values())

    # Let requests in progress finish, which waitress's own shutdown does not.
    wasyncore.dispatcher.close(server)
    deadline = time.monotonic() + SHUTDOWN_GRACE
    while time.monotonic() < deadline and any(c.busy for c in server.active_channels.values()):
        turn()
    server.task_dispatcher.shutdown()


def _close_idle(channels: Iterable[Channel]) -> None:
    """Browsers keep spare connections open, which would lock others out. They reconnect."""
    for channel in channels:
        if not channel.busy and channel.last_activity < time.time() - IDLE:
            channel.will_close = True


def _connection_limit() -> int:
    """As many as the system allows: each browser in a class keeps several open."""
    if sys.platform == "win32":
        return 500  # select() watches at most 512 sockets
    import resource

    _, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = MOST_FILES if ceiling == resource.RLIM_INFINITY else min(ceiling, MOST_FILES)
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, ceiling))
    return files // 2

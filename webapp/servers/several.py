"""Several processes, under gunicorn, which does not run on Windows."""

import socket
from collections.abc import Callable

from flask import Flask
from gunicorn.app.base import BaseApplication

from webapp.servers.logs import LOGGING
from webapp.servers.worker import SHUTDOWN_GRACE, start_worker
from webapp.settings import Settings


def serve(settings: Settings, listener: socket.socket, ready: Callable[[], None]) -> None:
    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": settings.workers,
        "worker_class": "gthread",
        "threads": settings.threads,
        "timeout": 120,
        "graceful_timeout": SHUTDOWN_GRACE,
        "keepalive": 5,
        "limit_request_line": 0,  # a link names every column of its model
        "limit_request_field_size": 256 * 1024,  # and comes back as the Referer
        "forwarded_allow_ips": "",  # the app decides which proxies to trust
        "control_socket_disable": True,
        "logconfig_dict": LOGGING,
        "when_ready": lambda _arbiter: ready(),
    }

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Flask:
            return start_worker(settings)

    Application().run()

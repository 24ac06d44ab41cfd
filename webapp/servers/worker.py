"""What each serving process does first."""

import gc
import importlib
import logging
import os
import time
from threading import Event, Thread

from flask import Flask

from webapp.servers.memory import map_large_arrays, release_when_quiet
from webapp.settings import Settings
from webapp.store import Store

log = logging.getLogger(__name__)

SWEEP_EVERY = 10 * 60  # seconds
SHUTDOWN_GRACE = 30  # seconds that requests in progress get to finish


def start_worker(settings: Settings) -> Flask:
    # Requests that call a threaded BLAS at once spin while they wait for its threads, and a
    # class can then take ten times as long.
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    map_large_arrays()
    # Imported here, after that and after any fork, which polars' thread pool does not survive.
    from webapp.app import create_app

    app = create_app(settings)
    gc.freeze()  # or every collection walks all that the libraries made on import
    gc.set_threshold(10_000)  # a page holds more than the default 700 objects at once
    served = Event()
    app.teardown_request(lambda _error: served.set())
    Thread(target=release_when_quiet, args=[served], daemon=True).start()
    Thread(target=_warm_up, args=[app], daemon=True).start()
    Thread(target=_keep_tidy, args=[app.extensions["store"]], daemon=True).start()
    return app


def _warm_up(app: Flask) -> None:
    """What the first visitor would otherwise wait for."""
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)
    importlib.import_module("scipy.stats")


def _keep_tidy(store: Store) -> None:
    while True:
        try:
            store.sweep()
        except Exception:
            log.exception("Could not delete expired data; will try again")
        time.sleep(SWEEP_EVERY)

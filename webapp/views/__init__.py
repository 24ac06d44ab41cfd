"""Thin blueprints: read the request, call down, render."""

from flask import Flask

from webapp.query.cache import Cache
from webapp.scheduling import Queue
from webapp.settings import MB
from webapp.views import (
    api,
    editor,
    exports,
    guards,
    health,
    lessons,
    library,
    links,
    makers,
    manual,
    markup,
    queueing,
    results,
    rooms,
    share,
    start,
)


def register(app: Flask) -> None:
    settings = app.extensions["settings"]
    cache = app.extensions["cache"] = Cache(settings.cache_mb * MB)
    app.extensions["queue"] = Queue(settings.threads, settings.cache_mb * MB, cache.trim)
    markup.equip(app.jinja_env)
    pages = (start, results, editor, share, links, lessons, rooms, library, makers, manual)
    for module in (guards, queueing, health, api, exports, *pages):
        app.register_blueprint(module.blueprint)
    # Teardown runs in reverse, so this frees memory before the next heavy job gets its turn.
    app.teardown_request(lambda _error: cache.trim())

"""Thin blueprints: read the request, call down, render."""

from flask import Flask

from webapp.query.cache import Cache
from webapp.settings import MB
from webapp.views import (
    api,
    editor,
    exports,
    guards,
    health,
    library,
    links,
    makers,
    markup,
    results,
    rooms,
    share,
    start,
)


def register(app: Flask) -> None:
    cache = app.extensions["cache"] = Cache(app.extensions["settings"].cache_mb * MB)
    app.teardown_request(lambda _error: cache.trim())
    markup.equip(app.jinja_env)
    pages = (start, results, editor, share, links, rooms, library, makers)
    for module in (guards, health, api, exports, *pages):
        app.register_blueprint(module.blueprint)

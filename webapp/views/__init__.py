"""Thin blueprints: read the request, call down, render."""

from flask import Flask

from webapp.analysis import prose
from webapp.analysis.cache import Cache
from webapp.messages import counted
from webapp.settings import MB
from webapp.views import api, editor, exports, guards, health, results, rooms, share, start

FILTERS = ("number", "parts", "plain", "share", "percent", "p_value", "listed")


def register(app: Flask) -> None:
    app.extensions["cache"] = Cache(app.extensions["settings"].cache_mb * MB)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals["zip"] = zip
    app.jinja_env.filters |= {name: getattr(prose, name) for name in FILTERS}
    app.add_template_filter(counted)
    for module in (guards, health, start, results, api, editor, exports, share, rooms):
        app.register_blueprint(module.blueprint)

"""The app factory."""

from datetime import timedelta

from flask import Flask
from flask_compress import Compress
from werkzeug.middleware.proxy_fix import ProxyFix

from webapp import views
from webapp.settings import MB, ROOT, Settings
from webapp.store import Store
from webapp.views.assets import serve_assets
from webapp.views.forms import FormRequest


def create_app(settings: Settings) -> Flask:
    store = Store(settings.database, quota_mb=settings.quota_mb, expire_days=settings.expire_days)
    app = Flask(__name__, static_folder=None, template_folder=ROOT / "templates")
    app.request_class = FormRequest
    app.extensions.update(settings=settings, store=store)
    app.config.update(
        SECRET_KEY=store.secret,
        SESSION_COOKIE_NAME="slopewise",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.https,
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),  # the most that browsers allow
        MAX_CONTENT_LENGTH=settings.limits.upload_mb * MB,
        MAX_FORM_MEMORY_SIZE=None,  # pasted text may be as large as a file
        COMPRESS_LEVEL=1,  # pages are compressed on every request, so speed beats size
        COMPRESS_BR_LEVEL=1,
        COMPRESS_ZSTD_LEVEL=1,
    )
    if proxies := settings.trusted_proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=proxies)  # type: ignore[method-assign]
    Compress(app)
    serve_assets(app, ROOT / "static")
    views.register(app)
    return app

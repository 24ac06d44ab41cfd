"""What every request must pass, and the headers that every response carries."""

from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, request

from webapp.messages import RequestError
from webapp.settings import MB
from webapp.views import errors
from webapp.views.context import settings

blueprint = Blueprint("guards", __name__)
blueprint.app_errorhandler(Exception)(errors.respond)

POLICY = (
    "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:"  # as plotly.js needs
)


@blueprint.before_app_request
def refuse_cross_site_writes() -> None:
    if request.method not in {"GET", "HEAD", "OPTIONS"} and _is_cross_site():
        raise RequestError(
            "Another site tried to send this form. Open Slopewise itself and try again there.",
            status=403,
        )


@blueprint.before_app_request
def refuse_oversized_bodies() -> None:
    if (request.content_length or 0) > settings().limits.upload_mb * MB:
        abort(413)


@blueprint.after_app_request
def add_headers(response: Response) -> Response:
    # A view and all that it leads to can be embedded. Pages that act as their maker cannot.
    framing = "" if request.path.startswith(("/d/", "/s/", "/l/")) else "; frame-ancestors 'none'"
    response.headers["Content-Security-Policy"] = POLICY + framing
    response.headers["X-Content-Type-Options"] = "nosniff"
    # An address holds a token. Stricter still, no-referrer would blank our own forms' Origin.
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["X-Robots-Tag"] = "noindex, nofollow"
    if not response.cache_control.public:
        response.headers["Cache-Control"] = "private, no-cache"
    return response


def _is_cross_site() -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in {"same-origin", "none"}
    # Over plain http, browsers send only Origin. Scripts and curl send neither, and no cookie.
    if request.origin is None:
        return False
    ours = {request.host, urlsplit(settings().public_url or request.host_url).netloc}
    return request.origin.partition("://")[2] not in ours

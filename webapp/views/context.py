"""What a view can ask about the server and about the visitor."""

from contextlib import suppress
from ipaddress import IPv6Address, ip_network
from typing import cast

from flask import current_app, request, session

from webapp.messages import Refusal, RequestError
from webapp.settings import Settings
from webapp.store import Store
from webapp.store.tokens import new_token
from webapp.views.network import Reach, find_reach


def settings() -> Settings:
    return cast(Settings, current_app.extensions["settings"])


def store() -> Store:
    return cast(Store, current_app.extensions["store"])


def visitor() -> str | None:
    """This browser's random id, if it has been given one."""
    return session.get("visitor")


def ensure_visitor() -> str:
    """This browser's random id. Asking for it starts its cookie's lifetime anew."""
    session.permanent = True
    return str(session.setdefault("visitor", new_token()))


def address() -> str:
    """Where the request comes from, for rate limits. An IPv6 user owns a whole /64."""
    remote = request.remote_addr or ""
    with suppress(ValueError):
        return str(IPv6Address(remote).ipv4_mapped or ip_network(f"{remote}/64", strict=False))
    return remote


def throttle_upload() -> None:
    limit = settings().limits.uploads_per_minute
    try:
        uploads = store().counters.add(f"upload {address()}")
    except Refusal:
        return  # a fit that stores nothing can do without the database
    if uploads > limit:
        raise RequestError(
            f"Your network has sent more than {limit:,} uploads in a minute. "
            "Wait a minute, then try again.",
            status=429,
        )


def is_partial() -> bool:
    """Whether htmx is asking for a fragment of a page."""
    return request.headers.get("HX-Request-Type") == "partial"


def wants_json() -> bool:
    return request.accept_mimetypes.best == "application/json"


def reach() -> Reach:
    return find_reach(settings(), request.host_url)

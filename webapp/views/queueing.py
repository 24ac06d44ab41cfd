"""Each request's ticket in the queue for heavy work, and the answer to one that must wait."""

import select
import socket
from functools import partial
from typing import Any

from flask import Blueprint, Response, current_app, render_template, request

from webapp import scheduling
from webapp.messages import RequestError
from webapp.views import errors
from webapp.views.context import is_partial

blueprint = Blueprint("queueing", __name__)
BROWSERS_PATIENCE = 2  # seconds, after which a page says that it is queued and asks again
QUEUED = "The server is busy with other large jobs."


@blueprint.before_app_request
def issue_ticket() -> None:
    queue: scheduling.Queue = current_app.extensions["queue"]
    ticket = scheduling.Ticket(queue, is_gone=partial(_is_gone, request.environ))
    if _can_ask_again():
        ticket.patience, ticket.claim = BROWSERS_PATIENCE, request.full_path
    scheduling.current.set(ticket)


@blueprint.teardown_app_request
def return_ticket(_error: BaseException | None) -> None:
    if ticket := scheduling.current.get():
        ticket.queue.release(ticket)
    scheduling.current.set(None)


@blueprint.app_errorhandler(scheduling.Busy)
def queued(_error: scheduling.Busy) -> Response:
    if not _can_ask_again():
        return errors.respond(RequestError(f"{QUEUED} Try again in a moment.", status=503))
    html = render_template("parts/queued.html" if is_partial() else "queued.html", reason=QUEUED)
    return Response(html, 503, {"Retry-After": "1", "Refresh": "1"})


def _can_ask_again() -> bool:
    """Whether this is a browser asking for a result page. A program would rather wait."""
    wants_html = is_partial() or "text/html" in request.accept_mimetypes.values()
    return request.endpoint == "results.page" and wants_html


def _is_gone(environ: dict[str, Any]) -> bool:
    if connection := environ.get("gunicorn.socket"):
        watched = select.poll()
        watched.register(connection, select.POLLIN)
        try:
            return bool(watched.poll(0)) and not connection.recv(1, socket.MSG_PEEK)
        except OSError:
            return True
    return bool(environ.get("waitress.client_disconnected", bool)())

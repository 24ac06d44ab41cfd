"""Every failure becomes a RequestError, and that a page or JSON."""

import errno
import logging
from dataclasses import asdict

from flask import Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from webapp.explain.refusals import explained
from webapp.messages import Refusal, RequestError
from webapp.store.database import DISK_FULL
from webapp.views.context import is_partial, settings, wants_json
from webapp.views.datasets import query

log = logging.getLogger(__name__)

HTTP_MESSAGES = {
    400: "The request was incomplete or garbled. Go back and try again.",
    404: "There is nothing at this address. Check the link, or ask its sender for a new one.",
    405: "This address cannot be opened that way. Begin again from the start page.",
    413: "This upload is over the server's limit of {upload_mb:,} MB. Leave out rows or "
    "columns, or ask whoever runs the server to raise --max-upload-mb.",
}


def respond(error: Exception) -> Response:
    refusal = as_refusal(error)
    if wants_json() or request.path.startswith("/api/") or request.path.endswith(".json"):
        response = jsonify(error=as_json(refusal))
    else:
        response = make_response(
            render_template("parts/error.html" if is_partial() else "error.html", refusal=refusal)
        )
    response.status_code = refusal.status
    if refusal.status in {429, 503}:
        response.headers["Retry-After"] = "60" if refusal.status == 429 else "5"
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def as_json(refusal: RequestError) -> dict[str, object]:
    return {
        "message": refusal.message,
        "field": refusal.field,
        "position": refusal.position,
        "remedies": [asdict(remedy) for remedy in refusal.remedies],
    }


def as_refusal(error: Exception) -> RequestError:
    match error:
        case Refusal():
            return explained(error, query())
        case HTTPException(code=int(status)):
            message = HTTP_MESSAGES.get(status, "").format(**asdict(settings().limits))
            return RequestError(message or error.description or error.name, status=status)
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            log.error("The disk is full")
            return RequestError(DISK_FULL, status=507)
        case MemoryError():
            log.error("Out of memory in %s", request.endpoint)
            return RequestError(
                "The server ran out of memory. Try again, or use fewer rows or terms.", status=503
            )
    log.error("Unexpected error in %s", request.endpoint, exc_info=error)
    return RequestError(
        "Something went wrong on the server. Stored data is unharmed; go back and try again.",
        status=500,
    )

"""Short links, and the QR codes that carry them."""

import io
from urllib.parse import urlencode

import segno
from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from webapp.messages import RequestError
from webapp.query.address import Address
from webapp.query.spec import tidy
from webapp.store.links import Link
from webapp.views.context import reach, store, visitor
from webapp.views.datasets import find_dataset, link, no_data, query

blueprint = Blueprint("links", __name__)
LONGEST_FOR_QR = 2000
LONGEST_CHANGES = 120  # characters; a denser code does not scan from the back of a room


def qr_code(url: str) -> Response:
    if len(url) > LONGEST_FOR_QR:
        raise RequestError(
            "This address is too long for a QR code. Share makes a short link to it."
        )
    image = io.BytesIO()
    code = segno.make_qr(url, error="L")
    code.save(image, kind="svg", light="#fff", border=3, omitsize=True, xmldecl=False)
    return Response(image.getvalue(), mimetype="image/svg+xml")


def short_link(token: str, address: Address) -> Link | None:
    """The link by which this view of the data set was reached."""
    found = store().links.get(address.get("link"))
    return found if found and found.snapshot == token else None


def view_of(saved: Link) -> Address:
    return Address.parse(saved.query).changed({"link": saved.token})


@blueprint.get("/s/<token>")
def follow(token: str) -> ResponseReturnValue:
    """Any query changes the saved view; an empty value removes a name from it."""
    if not (saved := store().links.get(token)):
        raise no_data()
    changes = request.args.to_dict(flat=False)
    return redirect(link(find_dataset(saved.snapshot).token, tidy(view_of(saved).changed(changes))))


@blueprint.get("/d/<token>/qr.svg")
def qr(token: str) -> Response:
    path = link(find_dataset(token).token, query())
    if saved := short_link(token, query()):
        changes = query().changes_from(view_of(saved))
        rest = urlencode({name: values or "" for name, values in changes.items()}, doseq=True)
        path = url_for("links.follow", token=saved.token)
        if 0 < len(rest) <= LONGEST_CHANGES:
            path += f"?{rest}"
    return qr_code(reach().link(path))


@blueprint.get("/d/<token>/leave")
def leave(token: str) -> ResponseReturnValue:
    """Out of Present: whoever began it returns to their own data, with all of its columns."""
    address = query().without("present")
    share = store().links.origin(visitor(), address.get("link"))
    if share and "lesson" not in address:
        changes = address.changes_from(view_of(share.link))
        token, address = share.dataset, Address.parse(share.view).changed(changes)
    return redirect(link(token, tidy(address)))

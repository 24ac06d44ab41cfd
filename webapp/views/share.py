"""Sharing a view: its link, its QR code, and a copy without the columns that identify people."""

import io

import segno
from flask import Blueprint, Response, redirect, render_template, request
from flask.typing import ResponseReturnValue

from webapp.analysis.address import Address
from webapp.analysis.fitting import Analysis
from webapp.analysis.privacy import personal_columns
from webapp.analysis.spec import tidy
from webapp.messages import Refusal
from webapp.views.context import is_partial, reach, settings
from webapp.views.datasets import analysis_of, find_dataset, link, query
from webapp.views.snapshots import take_snapshot

blueprint = Blueprint("share", __name__)
LONGEST_FOR_QR = 2000


def qr_code(url: str) -> Response:
    if len(url) > LONGEST_FOR_QR:
        raise Refusal("This link is too long for a QR code. Copy it instead, or shorten its note.")
    image = io.BytesIO()
    code = segno.make_qr(url, error="L")
    code.save(image, kind="svg", light="#fff", border=3, omitsize=True, xmldecl=False)
    return Response(image.getvalue(), mimetype="image/svg+xml")


@blueprint.get("/d/<token>/qr.svg")
def qr(token: str) -> Response:
    return qr_code(reach().link(link(find_dataset(token).token, query())))


@blueprint.post("/d/<token>/share")
def dialog(token: str) -> ResponseReturnValue:
    options = {name: request.form.get(name) for name in ("title", "note", "hide")}
    address = tidy(query().changed(options if "title" in request.form else {}))
    analysis = analysis_of(token, address)
    ticked = request.form.getlist("include")
    shared_token, shared_address, columns = _shareable(analysis, address, ticked)
    url = reach().link(link(shared_token, shared_address))
    return render_template(
        "parts/share.html" if is_partial() else "share.html",
        action=link(token, address, "share.dialog"),
        back=link(token, address),
        url=url,
        qr=len(url) <= LONGEST_FOR_QR and link(shared_token, shared_address, "share.qr"),
        embed=reach().link(link(shared_token, shared_address.changed({"present": "1"}))),
        view=analysis.spec.view,
        columns=columns,
        personal=personal_columns(analysis.source, analysis),
        is_copy=shared_token != token,
        local_only=reach().local_only,
        port=settings().port,
    )


@blueprint.post("/d/<token>/present")
def present(token: str) -> ResponseReturnValue:
    """Presenting shows a QR code to the room, so it is sharing too."""
    shared_token, address, _ = _shareable(analysis_of(token, query()), query(), [])
    return redirect(link(shared_token, address.changed({"present": "1"})), 303)


def _shareable(
    analysis: Analysis, address: Address, ticked: list[str]
) -> tuple[str, Address, list[str]]:
    """The data set and address to give out, and the columns that they reveal."""
    snapshot = take_snapshot(find_dataset(analysis.source.token), analysis, address, ticked)
    words = {name: address.get(name) for name in ("title", "note")}
    return snapshot.token, snapshot.address.changed(words), list(snapshot.table.columns)

"""The start page, and the ways in which a data set comes."""

from flask import Blueprint, abort, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue

from webapp.analysis.address import Address
from webapp.analysis.examples import EXAMPLES
from webapp.analysis.fitting import analyse
from webapp.analysis.solvers import CHOICES
from webapp.analysis.source import Source
from webapp.analysis.spec import read_spec, tidy
from webapp.messages import Refusal
from webapp.tables import Reading
from webapp.views.context import settings, store, throttle_upload, visitor, wants_json
from webapp.views.datasets import cache, keep, link, query, sent_data

blueprint = Blueprint("start", __name__)
MOST_RECENT = 5


@blueprint.get("/")
def page(refusal: Refusal | None = None) -> str:
    try:
        recent = store().datasets.recent(visitor(), MOST_RECENT)
    except Refusal:
        recent = []  # the database is down, and the pasted text still has to come back
    return render_template(
        "start.html",
        refusal=refusal,
        text=request.form.get("text", ""),
        solver=request.form.get("solver", "auto"),
        solvers=CHOICES,
        examples=EXAMPLES,
        recent=recent,
        upload_mb=settings().limits.upload_mb,
    )


@blueprint.post("/data")
def upload() -> ResponseReturnValue:
    address = query()
    if "solver" in request.form:
        address = address.changed({"solver": request.form["solver"]})
    try:
        throttle_upload()
        reading = read_spec(address, settings().limits).reading
        raw, name = sent_data()
        source = (
            keep_typed(raw, name, reading) if request.form.get("text") else keep(raw, name, reading)
        )
    except Refusal as refusal:
        if wants_json():
            raise
        return page(refusal), refusal.status
    location = link(source.token, tidy(address))
    return jsonify(location=location) if wants_json() else redirect(location, 303)


def keep_typed(raw: bytes, name: str, reading: Reading | None = None) -> Source:
    """As `keep`, but text that only retyping can mend is refused while it is still in its box."""
    source = keep(raw, name, reading)
    try:
        analyse(source, read_spec(Address(), source.limits))
    except Refusal as refusal:
        no_other_choice = len(source.table.columns) <= 2 or source.table.rows < 2
        if not refusal.remedies and (no_other_choice or refusal.field == "data"):
            store().datasets.discard(source.token)
            cache().forget(source.token)
            raise
    return source


@blueprint.post("/examples")
def example() -> ResponseReturnValue:
    chosen = EXAMPLES.get(request.form.get("example", "")) or abort(404)
    throttle_upload()
    source = keep(chosen.content(), f"{chosen.title} ({chosen.credit})", example=True)
    return redirect(link(source.token, Address().changed(chosen.query)), 303)

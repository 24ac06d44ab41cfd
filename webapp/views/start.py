"""The start page, and the ways in which a data set comes."""

from flask import Blueprint, abort, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.classroom.lesson_file import is_lesson, read_lesson
from webapp.examples.catalogue import EXAMPLES
from webapp.examples.lessons import LESSONS
from webapp.explain.refusals import explained
from webapp.messages import Refusal, RequestError
from webapp.models.solvers import LABELS
from webapp.query.address import Address
from webapp.query.analysis import analyse
from webapp.query.spec import read_spec, tidy
from webapp.settings import MB
from webapp.tables import Reading
from webapp.views.context import settings, store, throttle_upload, visitor, wants_json
from webapp.views.datasets import (
    Unread,
    cache,
    find_dataset,
    keep,
    link,
    query,
    sent_data,
    source_of,
)
from webapp.views.errors import as_json
from webapp.views.lesson_files import keep_lesson

blueprint = Blueprint("start", __name__)
MOST_RECENT = 5


@blueprint.get("/")
def page(refusal: RequestError | None = None, reading: str | None = None) -> str:
    try:
        recent = store().datasets.recent(visitor(), MOST_RECENT)
    except Refusal:
        recent = []  # the database is down, and the pasted text still has to come back
    return render_template(
        "start.html",
        refusal=refusal,
        reading=reading,
        text=request.form.get("text", ""),
        solver=request.form.get("solver", "auto"),
        solvers=LABELS.items(),
        examples=EXAMPLES,
        lessons=LESSONS,
        recent=recent,
        upload_bytes=settings().limits.upload_mb * MB,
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
        if is_lesson(raw):
            token = keep_lesson(read_lesson(raw, settings().limits))
            return _go_to(url_for("lessons.page", token=token))
        if request.form.get("text") and address.get("view") != "reading":
            token = keep_typed(raw, name, reading)
        else:
            token = keep(raw, name, reading, even_unread=True)
    except Unread as unread:
        return _offer_reading(unread, tidy(address).changed({"view": "reading"}))
    except Refusal as error:
        if wants_json():
            raise
        refusal = explained(error, address)
        return page(refusal), refusal.status
    return _go_to(link(token, tidy(address)))


def _go_to(location: str) -> ResponseReturnValue:
    return jsonify(location=location) if wants_json() else redirect(location, 303)


def _offer_reading(unread: Unread, address: Address) -> ResponseReturnValue:
    """The refusal, and where the stored file can be read another way."""
    refusal, location = explained(unread.cause, address), link(unread.token, address)
    if wants_json():
        return jsonify(error=as_json(refusal), location=location), refusal.status
    if query().get("view") == "reading":
        return redirect(location, 303)
    return page(refusal, location), refusal.status


def keep_typed(raw: bytes, name: str, reading: Reading | None = None) -> str:
    """As `keep`, but text that only retyping can mend is refused while it is still in its box."""
    token = keep(raw, name, reading)
    source = source_of(find_dataset(token), Address())
    try:
        analyse(source, Address(), settings().limits)
    except Refusal as error:
        refusal, table = explained(error, Address()), source.value
        no_other_choice = len(table.columns) <= 2 or table.rows < 2
        if not refusal.remedies and (no_other_choice or refusal.field == "data"):
            store().datasets.discard(token)
            cache().forget(token)
            raise
    return token


@blueprint.post("/examples")
def example() -> ResponseReturnValue:
    chosen = EXAMPLES.get(request.form.get("example", "")) or abort(404)
    throttle_upload()
    token = keep(chosen.content(), chosen.name, example=True)
    return redirect(link(token, Address().changed(chosen.query)), 303)

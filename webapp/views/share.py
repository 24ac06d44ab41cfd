"""Share and Present. Both save the view, on a snapshot, under a short link."""

from flask import Blueprint, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.models.fit import Fit
from webapp.query.address import Address
from webapp.query.columns import find_column
from webapp.query.names import read_part
from webapp.query.sharing import preview, with_hide
from webapp.query.spec import View, tidy
from webapp.store import Dataset
from webapp.store.links import Link
from webapp.views.context import (
    ensure_visitor,
    is_partial,
    reach,
    settings,
    store,
    throttle_upload,
    visitor,
    wants_json,
)
from webapp.views.datasets import analysis_of, find_dataset, link, query
from webapp.views.lessons import add_step
from webapp.views.links import short_link, view_of
from webapp.views.snapshots import Snapshot, take_snapshot

blueprint = Blueprint("share", __name__)
WORDS = ("title", "note", "hide")
THE_MODEL = ("sheet", "y", "x", "formula")


@blueprint.post("/d/<token>/share")
def dialog(token: str) -> ResponseReturnValue:
    dataset, address = find_dataset(token), _as_seen()
    fit = analysis_of(token, address).fit
    everything = "all" in request.form or dataset.example
    ticked = [
        find_column(name, fit.table, "include").name for name in request.form.getlist("include")
    ]
    # A program's link holds what it sends, and nothing from an earlier call.
    words = _words_on_screen(dataset, address) if wants_json() else _words(dataset, address)
    for name in request.form.keys() & WORDS:
        words[name] = request.form.getlist(name)[-1].replace("\r\n", "\n")
    further = list(fit.table.columns) if everything else ticked
    saved, snapshot = _save(dataset, fit, address, words, further)
    path, chosen = url_for("links.follow", token=saved.token), request.form.get("lesson")
    if "add" in request.form:
        chosen = add_step(chosen, saved)
    if wants_json():
        return jsonify(location=path)
    return render_template(
        "parts/share.html" if is_partial() else "share.html",
        action=link(token, address, "share.dialog"),
        back=link(token, address),
        url=reach().link(path),
        qr=link(saved.snapshot, view_of(saved), "links.qr"),
        saved=saved,
        hide="hide" in snapshot.address,
        preview=preview(fit, address, snapshot.table),
        example=dataset.example,
        everything=everything,
        ticked=ticked,
        reach=reach(),
        port=settings().port,
        lessons=(lessons := store().lessons.of(visitor())),
        lesson=next((each for each in lessons if chosen in (None, each.token)), None),
    )


@blueprint.post("/d/<token>/present")
def present(token: str) -> ResponseReturnValue:
    """Presenting shows a QR code to the room, so it is sharing too."""
    dataset, address = find_dataset(token), _as_seen()
    fit = analysis_of(token, address).fit
    saved, _ = _save(dataset, fit, address, _words(dataset, address), [])
    return redirect(link(saved.snapshot, tidy(view_of(saved).changed({"present": "1"}))), 303)


def _as_seen() -> Address:
    return tidy(query().without("present", "edit", "lesson"))


def _save(
    dataset: Dataset, fit: Fit, address: Address, words: dict[str, str], further: list[str]
) -> tuple[Link, Snapshot]:
    throttle_upload()
    said = read_part(View, Address(words.items()))
    snapshot = take_snapshot(dataset, fit, with_hide(address, said.hide), further)
    saved = store().links.add(snapshot.token, str(snapshot.address), said.title, said.note)
    store().links.note_share(saved, ensure_visitor(), dataset.token, str(address))
    return saved, snapshot


def _words(dataset: Dataset, address: Address) -> dict[str, str]:
    """As this browser last saved them for this view; else those on screen, or of this model."""
    earlier = store().links.of_dataset(visitor(), dataset.token)
    for share in earlier:
        if share.view == str(address):
            return _words_of(share.link)
    if not any((words := _words_on_screen(dataset, address)).values()):
        for share in earlier:
            if not address.changes_from(Address.parse(share.view)).keys() & THE_MODEL:
                return _words_of(share.link)
    return words


def _words_of(saved: Link) -> dict[str, str]:
    return {"title": saved.title, "note": saved.note, "hide": view_of(saved).get("hide")}


def _words_on_screen(dataset: Dataset, address: Address) -> dict[str, str]:
    saved = short_link(dataset.token, address)
    linked = {"title": saved.title, "note": saved.note} if saved else {}
    return {name: address.get(name, linked.get(name, "")) for name in WORDS}

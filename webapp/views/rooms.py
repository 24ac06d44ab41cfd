"""Live rooms: opening, joining and acting in one. `room_pages` draws them."""

import math

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.classroom.codes import find_by_code
from webapp.classroom.collecting import check_value, class_table
from webapp.classroom.opening import (
    ACTIVITIES,
    collected,
    for_a_room,
    model_only,
    objection,
    offered,
)
from webapp.classroom.rooms import (
    close_room,
    find_room,
    open_room,
    own_room,
    send_entry,
    set_removed,
)
from webapp.classroom.sampling import class_draws
from webapp.classroom.typed import LONGEST_NAME, entry_fields, read_names
from webapp.messages import RequestError
from webapp.query.address import Address
from webapp.store.rooms import Entry, Room
from webapp.views import room_pages as pages
from webapp.views.context import (
    address,
    ensure_visitor,
    is_partial,
    reach,
    settings,
    store,
    throttle_upload,
    visitor,
)
from webapp.views.datasets import analysis_of, find_dataset, keep_table, link, query
from webapp.views.links import qr_code
from webapp.views.snapshots import take_snapshot

blueprint = Blueprint("rooms", __name__)
blueprint.add_app_template_global(offered, "room_activities")

HOW_TO_OPEN = "Open a room from the Play tab of a data set, or from the start page."


def _to(room: Room) -> ResponseReturnValue:
    return redirect(url_for("rooms.page", token=room.token), 303)


@blueprint.get("/join")
def join() -> ResponseReturnValue:
    if not (code := request.args.get("code")):
        return render_template("rooms/join.html")
    try:
        return _to(find_by_code(store(), settings().limits, code, ensure_visitor(), address()))
    except RequestError as refusal:
        return render_template("rooms/join.html", refusal=refusal), refusal.status


@blueprint.get("/rooms/new")
def new(refusal: RequestError | None = None) -> str:
    rooms = store().rooms.still_open(visitor())
    return render_template("rooms/new.html", rooms=rooms, refusal=refusal, longest=LONGEST_NAME)


@blueprint.post("/rooms", endpoint="open")
def open_by_names() -> ResponseReturnValue:
    activity, source, x, y = (request.form.get(key, "") for key in ("activity", "token", "x", "y"))
    if source and x and y:
        return _open_on(source, Address([("y", y), ("x", x)]))
    if source or activity != "collect":
        raise RequestError(HOW_TO_OPEN)
    try:
        throttle_upload()
        x, y = read_names(x, y)
        model = Address([("y", y), ("x", x)])
        return _to(open_room(store(), ensure_visitor(), "collect", x, y, model))
    except RequestError as refusal:
        return new(refusal), refusal.status


@blueprint.post("/d/<token>/room")
def open_on_view(token: str) -> ResponseReturnValue:
    return _open_on(token, query())


def _open_on(token: str, view: Address) -> ResponseReturnValue:
    activity = next((each for each in ACTIVITIES if each == request.form.get("activity")), None)
    if activity is None:
        raise RequestError(HOW_TO_OPEN, field="activity")
    throttle_upload()
    back, view = link(token, view), for_a_room(activity, view)
    fit = analysis_of(token, view).fit
    if refusal := objection(activity, fit):
        ways_out = [
            (each.label, link(token, view.changed(each.changes))) for each in refusal.remedies
        ]
        html = render_template("rooms/refused.html", refusal=refusal, ways_out=ways_out, back=back)
        return html, refusal.status
    if activity == "sample":
        class_draws(fit, view, "", 0)  # so that what cannot be drawn opens no room
    snapshot = take_snapshot(find_dataset(token), fit, view)
    shown = *fit.formula.predictors, fit.formula.response.column
    x, y = collected(fit) if activity == "collect" else shown
    model = model_only(snapshot.address)
    return _to(open_room(store(), ensure_visitor(), activity, x, y, model, snapshot.token, back))


@blueprint.get("/r/<token>")
def page(token: str) -> ResponseReturnValue:
    room = find_room(store(), token)
    return pages.board(room) if room.owner == visitor() else pages.desk(room, ensure_visitor())


@blueprint.get("/r/<token>/news")
def news(token: str) -> ResponseReturnValue:
    """Polled by every page in the room, so the usual answer costs two look-ups and has no body."""
    room, seen = store().rooms.get(token), request.args.get("seen")
    if room is None:
        return "", 200, {"HX-Redirect": url_for("rooms.page", token=token)}
    if room.owner == visitor():
        return ("", 204) if seen == str(room.version) else pages.board(room, partial=True)
    if seen == pages.desk_state(room, store().rooms.entry(token, visitor())):
        return "", 204
    return pages.desk(room, ensure_visitor(), partial=True)


@blueprint.get("/r/<token>/qr.svg")
def qr(token: str) -> Response:
    return qr_code(reach().link(url_for("rooms.page", token=find_room(store(), token).token)))


@blueprint.post("/r/<token>/entry")
def send(token: str) -> ResponseReturnValue:
    room = find_room(store(), token)
    source = pages.source_fit(room)
    try:
        fields, first, second = entry_fields(room, source), 0.0, 0.0
        if room.activity != "sample":
            first, second = (field.read(request.form.get(field.name, "")) for field in fields)
        if source and room.activity == "collect":
            for field, value in zip(fields, (first, second), strict=True):
                check_value(source, field, value)
        send_entry(store(), settings().limits, room, visitor(), first, second)
    except RequestError as refusal:
        room = find_room(store(), token)
        return pages.desk(room, ensure_visitor(), refusal, is_partial()), refusal.status
    return pages.desk(room, ensure_visitor(), partial=True) if is_partial() else _to(room)


@blueprint.post("/r/<token>/<any(remove, restore):verb>/<int(max=2147483647):number>")
def change_row(token: str, verb: str, number: int) -> ResponseReturnValue:
    room = own_room(store(), token, visitor())
    first, second = (request.args.get(name, math.inf, float) for name in ("first", "second"))
    try:
        set_removed(store(), room, Entry(number, first, second, removed=verb == "remove"))
    except RequestError as refusal:
        return pages.board(find_room(store(), token), refusal, is_partial()), refusal.status
    return pages.board(find_room(store(), token), partial=True) if is_partial() else _to(room)


@blueprint.post("/r/<token>/reveal")
def reveal(token: str) -> ResponseReturnValue:
    room = own_room(store(), token, visitor())
    if room.activity != "collect":
        store().rooms.reveal(token)
    return _to(room)


@blueprint.post("/r/<token>/cancel")
def cancel(token: str) -> ResponseReturnValue:
    room = own_room(store(), token, visitor())
    store().rooms.cancel(token)
    return _to(room)


@blueprint.post("/r/<token>/close")
def close(token: str) -> ResponseReturnValue:
    room = own_room(store(), token, visitor())

    def keep_rows(entries: list[Entry]) -> str | None:
        table = class_table(room, pages.source_fit(room), entries)
        return keep_table(table, f"{room.y} against {room.x}, from a class") if table.rows else None

    result = pages.result_link(close_room(store(), room, keep_rows))
    return redirect(result, 303) if result else _to(room)

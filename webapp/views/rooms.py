"""Live rooms: opening, joining and acting in one. `room_pages` draws them."""

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.classroom.codes import find_by_code
from webapp.classroom.collecting import READING, as_table, earlier_rows
from webapp.classroom.rooms import close_room, find_room, open_room, own_room, send_entry
from webapp.classroom.typed import LONGEST_NAME, read_names, read_number
from webapp.messages import Refusal
from webapp.store.rooms import Entry, Room
from webapp.views import room_pages as pages
from webapp.views.context import (
    address,
    ensure_visitor,
    reach,
    settings,
    store,
    throttle_upload,
    visitor,
)
from webapp.views.datasets import keep
from webapp.views.share import qr_code

blueprint = Blueprint("rooms", __name__)


def _to(room: Room) -> ResponseReturnValue:
    return redirect(url_for("rooms.page", token=room.token), 303)


@blueprint.get("/join")
def join() -> ResponseReturnValue:
    if not (code := request.args.get("code")):
        return render_template("rooms/join.html")
    try:
        return _to(find_by_code(store(), settings().limits, code, ensure_visitor(), address()))
    except Refusal as refusal:
        return render_template("rooms/join.html", refusal=refusal), refusal.status


@blueprint.get("/rooms/new")
def new(refusal: Refusal | None = None) -> str:
    rooms = store().rooms.still_open(visitor())
    return render_template("rooms/new.html", rooms=rooms, refusal=refusal, longest=LONGEST_NAME)


@blueprint.post("/rooms", endpoint="open")
def open_one() -> ResponseReturnValue:
    activity, source, x, y = (request.form.get(key, "") for key in ("activity", "token", "x", "y"))
    if activity == "collect" and not source:
        try:
            throttle_upload()
            return _to(open_room(store(), ensure_visitor(), "collect", *read_names(x, y)))
        except Refusal as refusal:
            return new(refusal), refusal.status
    if not (activity in ("guess", "collect") and source and x and y):
        raise Refusal("Open a room from the Play tab of a data set, or from the start page.")
    throttle_upload()
    analysis = pages.line_through(source, x, y)
    if activity == "guess":
        return _to(open_room(store(), ensure_visitor(), "guess", x, y, source))
    earlier_rows(analysis)  # refuses data that a class cannot add to
    return _to(open_room(store(), ensure_visitor(), "collect", x, y, source))


@blueprint.get("/r/<token>")
def page(token: str) -> ResponseReturnValue:
    room = find_room(store(), token)
    return pages.board(room) if room.owner == visitor() else pages.desk(room, ensure_visitor())


@blueprint.get("/r/<token>/news")
def news(token: str) -> ResponseReturnValue:
    """Polled by every page in the room, so the usual answer costs two look-ups and has no body."""
    room, seen = store().rooms.get(token), request.args.get("seen")
    if room and room.owner == visitor():
        return ("", 204) if seen == str(room.version) else pages.board(room, partial=True)
    if room and seen == pages.desk_state(room, store().rooms.entry(token, visitor())):
        return "", 204
    return "", 200, {"HX-Redirect": url_for("rooms.page", token=token)}


@blueprint.get("/r/<token>/qr.svg")
def qr(token: str) -> Response:
    return qr_code(reach().link(url_for("rooms.page", token=find_room(store(), token).token)))


@blueprint.post("/r/<token>/entry")
def send(token: str) -> ResponseReturnValue:
    room = find_room(store(), token)
    try:
        first, second = (
            read_number(request.form.get(field, ""), field, label)
            for field, label in pages.entry_fields(room).items()
        )
        send_entry(store(), settings().limits, room, visitor(), first, second)
    except Refusal as refusal:
        return pages.desk(find_room(store(), token), ensure_visitor(), refusal), refusal.status
    return _to(room)


@blueprint.post("/r/<token>/remove/<int(max=2147483647):number>")
def remove(token: str, number: int) -> ResponseReturnValue:
    room = own_room(store(), token, visitor())
    store().rooms.remove_entry(token, number)
    return _to(room)


@blueprint.post("/r/<token>/reveal")
def reveal(token: str) -> ResponseReturnValue:
    room = own_room(store(), token, visitor())
    if room.activity == "guess":
        store().rooms.reveal(token)
    return _to(room)


@blueprint.post("/r/<token>/close")
def close(token: str) -> ResponseReturnValue:
    room = own_room(store(), token, visitor())

    def keep_rows(entries: list[Entry]) -> str:
        table = as_table(room, [*pages.rows_before(room), *(entry.pair for entry in entries)])
        return keep(table, f"{room.y} against {room.x}, from a class", READING).token

    room = close_room(store(), room, keep_rows)
    result = pages.fit_link(room, room.result)
    return redirect(result, 303) if result else _to(room)

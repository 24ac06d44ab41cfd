"""Who may do what to a room, and when."""

from collections.abc import Callable

from webapp.classroom.codes import new_code
from webapp.messages import Refusal
from webapp.settings import Limits
from webapp.store import Store
from webapp.store.rooms import Activity, Entry, Room


def open_room(
    store: Store, owner: str, activity: Activity, x: str, y: str, source: str | None = None
) -> Room:
    room = None
    while room is None:  # until a code is free
        room = store.rooms.add(
            code=new_code(), owner=owner, activity=activity, x=x, y=y, source=source
        )
    return room


def find_room(store: Store, token: str) -> Room:
    if room := store.rooms.get(token):
        return room
    raise Refusal(
        "There is no room at this link. It may be mistyped, or its data may have been deleted.",
        status=404,
    )


def own_room(store: Store, token: str, visitor: str | None) -> Room:
    room = find_room(store, token)
    if room.owner != visitor:
        raise Refusal("Only the browser that opened this room can control it.", status=403)
    return room


def send_entry(
    store: Store, limits: Limits, room: Room, student: str | None, first: float, second: float
) -> None:
    """A browser has one entry, so sending again corrects it and a double tap counts once."""
    if student is None:
        raise Refusal("Allow cookies for this site, then send again.", status=403)
    match store.rooms.put_entry(room.token, student, first, second, capacity=limits.room_entries):
        case "too late":
            raise Refusal("That arrived too late: this room takes no more answers.", status=409)
        case "full":
            raise Refusal(f"This room is full: it takes {limits.room_entries:,}.", status=409)


def close_room(store: Store, room: Room, keep: Callable[[list[Entry]], str]) -> Room:
    """Close the room, and have `keep` make a data set of the rows that it collected.

    The rows are frozen first. If keeping them then fails, closing again tries again.
    """
    store.rooms.close(room.token)
    entries = store.rooms.entries(room.token)
    if room.activity == "collect" and room.result is None and entries:
        result = keep(entries)
        if not store.rooms.attach(room.token, result):  # a double tap got there first
            store.datasets.discard(result)
    return find_room(store, room.token)

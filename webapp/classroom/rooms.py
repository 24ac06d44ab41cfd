"""Who may do what to a room, and when."""

from collections.abc import Callable

from webapp.classroom.codes import new_code
from webapp.messages import RequestError
from webapp.query.address import Address
from webapp.settings import Limits
from webapp.store import Store
from webapp.store.rooms import Activity, Entry, Room


def open_room(
    store: Store,
    owner: str,
    activity: Activity,
    x: str,
    y: str,
    model: Address,
    source: str | None = None,
    back: str | None = None,
) -> Room:
    room = None
    while room is None:  # until a code is free
        room = store.rooms.add(
            code=new_code(),
            owner=owner,
            activity=activity,
            x=x,
            y=y,
            source=source,
            query=str(model).removeprefix("?"),
            back=back,
        )
    return room


def model_of(room: Room) -> Address:
    return Address.parse(room.query)


def find_room(store: Store, token: str) -> Room:
    if room := store.rooms.get(token):
        return room
    raise RequestError(
        "There is no room at this link. It may be mistyped, or its data may have been deleted.",
        status=404,
    )


def own_room(store: Store, token: str, visitor: str | None) -> Room:
    room = find_room(store, token)
    if room.owner != visitor:
        raise RequestError("Only the browser that opened this room can control it.", status=403)
    return room


def send_entry(
    store: Store, limits: Limits, room: Room, student: str | None, first: float, second: float
) -> None:
    """A browser has one entry, so sending again corrects it and a double tap counts once."""
    if student is None:
        raise RequestError("Allow cookies for this site, then send again.", status=403)
    match store.rooms.put_entry(room.token, student, first, second, capacity=limits.room_entries):
        case "too late":
            raise RequestError(
                "That arrived too late: this room takes no more answers.", status=409
            )
        case "full":
            raise RequestError(f"This room is full: it takes {limits.room_entries:,}.", status=409)


def set_removed(store: Store, room: Room, entry: Entry) -> None:
    """`entry` holds the values that the teacher saw, so a row corrected since then is safe."""
    if room.activity != "collect" or room.stage != "open":
        raise RequestError("Rows can be changed only while a room is collecting them.", status=409)
    if not store.rooms.set_removed(room.token, entry):
        raise RequestError(
            "That row was corrected just now, so it stays. Look at it again.", status=409
        )


def close_room(store: Store, room: Room, keep: Callable[[list[Entry]], str | None]) -> Room:
    """Close the room, and have `keep` make a data set of the rows that it collected, if any.

    The rows are frozen first. If keeping them then fails, closing again tries again.
    """
    if room.activity != "collect":
        store.rooms.cancel(room.token)  # closing must not reveal what is still hidden
    store.rooms.close(room.token)
    if room.activity == "collect" and room.result is None:
        result = keep(store.rooms.entries(room.token))
        if result and not store.rooms.attach(room.token, result):  # a double tap got there first
            store.datasets.discard(result)
    return find_room(store, room.token)

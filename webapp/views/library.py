"""My data: what this browser has stored, shared and opened, and the ways to end each."""

from dataclasses import dataclass

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.messages import RequestError
from webapp.query.address import Address
from webapp.store import Dataset
from webapp.store.lessons import Lesson
from webapp.store.links import Share
from webapp.store.rooms import Room
from webapp.views.context import is_partial, reach, store, visitor
from webapp.views.datasets import LONGEST_NAME, cache, find_dataset, outline_of, source_of
from webapp.views.makers import is_guest

blueprint = Blueprint("library", __name__)
A_PAGE = 25


@dataclass(frozen=True)
class Entry:
    dataset: Dataset
    shares: list[Share]
    rooms: list[Room]
    lessons: list[Lesson]  # with a step that shows it


@blueprint.get("/my")
def page() -> str:
    owner, number = visitor(), _page_number()
    found = store().datasets.recent(owner, A_PAGE + 1, (number - 1) * A_PAGE)
    shares = store().links.under(owner, [dataset.token for dataset in found])
    shares = list({share.link: share for share in shares}.values())
    rooms = [(room, _root_of(room)) for room in store().rooms.still_open(owner)]
    lessons = store().lessons.of(owner)
    entries = [
        Entry(
            dataset,
            [share for share in shares if share.root == dataset.token],
            [room for room, root in rooms if root == dataset.token],
            _showing(dataset, lessons),
        )
        for dataset in found[:A_PAGE]
    ]
    listed = {entry.dataset.token for entry in entries}
    return render_template(
        "library.html",
        entries=entries,
        lessons=lessons,
        other_rooms=[room for room, root in rooms if root not in listed],
        number=number,
        newer=url_for("library.page", page=number - 1) if number > 1 else None,
        older=url_for("library.page", page=number + 1) if len(found) > A_PAGE else None,
        private_link=owner and reach().link(url_for("makers.invitation", maker=owner)),
        is_guest=is_guest(),
        longest=LONGEST_NAME,
        reach=reach(),
    )


@blueprint.get("/d/<token>/outline")
def outline(token: str) -> ResponseReturnValue:
    """For a data set that was stored without one."""
    found = outline_of(source_of(_own(token), Address()).value)
    store().datasets.describe(token, found)
    return render_template("parts/outline.html", outline=found) if is_partial() else _back(token)


@blueprint.post("/d/<token>/rename")
def rename(token: str) -> ResponseReturnValue:
    name = " ".join(request.form.get("name", "").split())[:LONGEST_NAME]
    dataset = _own(token)
    store().datasets.rename(token, name or dataset.name)
    return _back(token)


@blueprint.post("/d/<token>/unshare")
def unshare(token: str) -> ResponseReturnValue:
    snapshots = store().datasets.snapshots(_own(token).token)
    store().datasets.delete_snapshots(token)
    cache().forget(*snapshots)
    return _back(token)


@blueprint.post("/d/<token>/delete")
def delete(token: str) -> ResponseReturnValue:
    snapshots = store().datasets.snapshots(_own(token).token)
    store().datasets.delete(token, visitor())
    cache().forget(token, *snapshots)
    return _back()


def _own(token: str) -> Dataset:
    dataset = find_dataset(token)
    if dataset.owner is None or dataset.owner != visitor():
        raise RequestError(
            "Only the browser that stored this data can change or delete it.", status=403
        )
    return dataset


def _showing(dataset: Dataset, lessons: list[Lesson]) -> list[Lesson]:
    snapshots = set(store().datasets.snapshots(dataset.token) if lessons else ())
    return [each for each in lessons if any(step.snapshot in snapshots for step in each.steps)]


def _root_of(room: Room) -> str | None:
    source = store().datasets.get(room.source or "")
    return source.root if source else None


def _page_number() -> int:
    return min(max(1, request.args.get("page", 1, type=int)), 1_000_000)


def _back(token: str | None = None) -> ResponseReturnValue:
    number = _page_number()
    return redirect(
        url_for("library.page", page=number if number > 1 else None, _anchor=token), 303
    )

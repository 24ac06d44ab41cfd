"""Lessons: following one under /l, which can be framed, and keeping one under /lessons."""

from dataclasses import dataclass
from io import BytesIO

from flask import Blueprint, Response, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from webapp.classroom.lesson_file import LONGEST_TITLE
from webapp.examples.lessons import LESSONS
from webapp.messages import RequestError
from webapp.query.address import Address
from webapp.query.names import read_part
from webapp.query.sharing import with_hide
from webapp.query.spec import View, tidy
from webapp.store.lessons import Lesson
from webapp.store.links import Link
from webapp.views.context import ensure_visitor, reach, store, throttle_upload, visitor
from webapp.views.datasets import find_dataset, link, query
from webapp.views.lesson_files import file_of, keep_built_in
from webapp.views.links import qr_code, view_of

blueprint = Blueprint("lessons", __name__)
UNTITLED = "My lesson"


@dataclass(frozen=True)
class Place:
    """Where a result page stands in a lesson."""

    lesson: Lesson
    number: int | None  # None if its step has since been reworded or removed
    is_changed: bool

    def beside(self, by: int) -> int | None:
        """The number of the step that is so many on, if there is one."""
        if self.number and 0 < self.number + by <= len(self.lesson.steps):
            return self.number + by
        return None


def place_in(lesson: Lesson, address: Address) -> Place:
    number = lesson.number_of(address.get("link"))
    changes = address.changes_from(view_of(lesson.steps[number - 1])) if number else {}
    return Place(lesson, number, bool(changes.keys() - {"lesson", "present"}))


def add_step(token: str | None, step: Link) -> str:
    """To a lesson of this browser's, or else to a new one. Asking twice adds it once."""
    if not token:
        return store().lessons.begin(ensure_visitor(), step.title or UNTITLED, step.token)
    store().lessons.rearrange(_own(token).token, lambda links: [*links, step.token])
    return token


@blueprint.get("/l/<token>")
@blueprint.get("/l/<token>/<int(min=1):number>")
def follow(token: str, number: int = 1) -> ResponseReturnValue:
    """A number past the end, as after a step is removed, gives the last step."""
    if not (steps := _find(token).steps[:number]):
        raise RequestError("This lesson has no steps. Its data may have been deleted.", status=404)
    view = view_of(steps[-1]).changed({"lesson": token, "present": query().get("present")})
    return redirect(link(find_dataset(steps[-1].snapshot).token, tidy(view)))


@blueprint.get("/l/<token>/qr.svg")
def qr(token: str) -> Response:
    return qr_code(_link_to(_find(token)))


@blueprint.get("/l/<token>/file")
def download(token: str) -> Response:
    lesson = _find(token)
    name = "".join(each if each.isalnum() else " " for each in lesson.title).split() or ["lesson"]
    file = BytesIO(file_of(lesson))
    return send_file(file, as_attachment=True, download_name=f"{'-'.join(name)[:80]}.lesson.json")


@blueprint.post("/lessons")
def built_in() -> ResponseReturnValue:
    chosen = LESSONS.get(request.form.get("lesson", "")) or abort(404)
    throttle_upload()
    return redirect(url_for("lessons.follow", token=keep_built_in(chosen)), 303)


@blueprint.get("/lessons/<token>")
def page(token: str) -> str:
    lesson = _find(token)
    return render_template(
        "lesson.html",
        lesson=lesson,
        steps=[_listed(lesson, step) for step in lesson.steps],
        is_own=lesson.owner == visitor(),
        url=_link_to(lesson),
        reach=reach(),
    )


@blueprint.post("/lessons/<token>/rename")
def rename(token: str) -> ResponseReturnValue:
    lesson, title = _own(token), " ".join(request.form.get("title", "").split())
    store().lessons.rename(token, title[:LONGEST_TITLE] or lesson.title)
    return _back(token)


@blueprint.post("/lessons/<token>/delete")
def delete(token: str) -> ResponseReturnValue:
    store().lessons.delete(_own(token).token)
    return redirect(url_for("library.page"), 303)


@blueprint.post("/lessons/<token>/<step>/move")
def move(token: str, step: str) -> ResponseReturnValue:
    """To a numbered place, so that a double click moves it once. Place 0 removes it."""
    number = request.form.get("to", 0, type=int)

    def moved(links: list[str]) -> list[str]:
        others = [each for each in links if each != step]
        own = [step] if number > 0 and step in links else []
        return [*others[: max(0, number - 1)], *own, *others[max(0, number - 1) :]]

    store().lessons.rearrange(_own(token).token, moved)
    return _back(token, step)


@blueprint.post("/lessons/<token>/<step>/reword")
def reword(token: str, step: str) -> ResponseReturnValue:
    lesson, old = _own(token), store().links.get(step) or abort(404)
    typed = ((name, text.replace("\r\n", "\n")) for name, text in request.form.items())
    said = read_part(View, Address(each for each in typed if each[0] in ("title", "note", "hide")))
    throttle_upload()
    view = tidy(with_hide(Address.parse(old.query), said.hide))
    new = store().links.add(old.snapshot, str(view), said.title, said.note).token
    store().lessons.rearrange(lesson.token, lambda links: [new if e == step else e for e in links])
    return _back(token, new)


def _listed(lesson: Lesson, step: Link) -> tuple[Link, Place, bool, str]:
    view = view_of(step)
    return step, place_in(lesson, view), "hide" in view, find_dataset(step.snapshot).name


def _find(token: str) -> Lesson:
    if lesson := store().lessons.get(token):
        return lesson
    message = (
        "There is no lesson at this link. It may be mistyped, or its maker may have deleted it."
    )
    raise RequestError(message, status=404)


def _own(token: str) -> Lesson:
    if (lesson := _find(token)).owner != visitor():
        message = (
            "Only the browser that made this lesson can change it. Download it to have your own."
        )
        raise RequestError(message, status=403)
    return lesson


def _link_to(lesson: Lesson) -> str:
    return reach().link(url_for("lessons.follow", token=lesson.token))


def _back(token: str, step: str | None = None) -> ResponseReturnValue:
    return redirect(url_for("lessons.page", token=token, _anchor=step), 303)

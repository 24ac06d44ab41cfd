"""The private link, which makes another browser the same maker."""

from flask import Blueprint, redirect, render_template, session, url_for
from flask.typing import ResponseReturnValue

from webapp.messages import RequestError
from webapp.store.tokens import is_token, new_token
from webapp.views.context import ensure_visitor, store, visitor

blueprint = Blueprint("makers", __name__, url_prefix="/me")


def is_guest() -> bool:
    """Whether this browser came by a private link, and has its own data to return to."""
    return "before" in session


@blueprint.get("/<maker>")
def invitation(maker: str) -> ResponseReturnValue:
    """Asks first, so that a link preview or another site's link changes nothing."""
    _require_maker(maker)
    return _to_library() if maker == visitor() else render_template("invitation.html")


@blueprint.post("/<maker>")
def accept(maker: str) -> ResponseReturnValue:
    _require_maker(maker)
    if maker != (own := ensure_visitor()):
        session.setdefault("before", own)
        session["visitor"] = maker
    return _to_library()


@blueprint.post("/leave")
def leave() -> ResponseReturnValue:
    if is_guest():
        session["visitor"] = session.pop("before")
    return _to_library()


@blueprint.post("/renew")
def renew() -> ResponseReturnValue:
    """The old link stops working, and so does every other browser that came by it."""
    store().change_owner(ensure_visitor(), new := new_token())
    session["visitor"] = new
    return _to_library()


def _require_maker(maker: str) -> None:
    if not (
        is_token(maker) and (store().datasets.recent(maker, 1) or store().rooms.still_open(maker))
    ):
        raise RequestError(
            "This private link leads to no data. It may be mistyped, or have been replaced.",
            status=404,
        )


def _to_library() -> ResponseReturnValue:
    return redirect(url_for("library.page"), 303)

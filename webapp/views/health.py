"""For load balancers: 200 while the database answers, 503 while it does not."""

from flask import Blueprint

from webapp.messages import Refusal
from webapp.views.context import store

blueprint = Blueprint("health", __name__)


@blueprint.get("/health")
def health() -> tuple[dict[str, str], int]:
    try:
        store().check()
    except Refusal as refusal:
        return {"status": "unavailable", "message": refusal.message}, 503
    return {"status": "ok"}, 200

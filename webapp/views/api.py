"""The analysis as JSON."""

import msgspec
from flask import Blueprint, Response, request

from webapp.exports.json import answer
from webapp.models.memo import Memo
from webapp.query.analysis import Analysis, analyse
from webapp.query.names import read_part
from webapp.tables import Reading, read_table
from webapp.views.context import settings, throttle_upload
from webapp.views.datasets import admit_reading, analysis_of, query, sent_data

blueprint = Blueprint("api", __name__)


@blueprint.get("/d/<token>.json")
def stored(token: str) -> Response:
    return _as_json(analysis_of(token, query()))


@blueprint.post("/api/fit")
def fit() -> Response:
    throttle_upload()
    # curl labels a raw body as a form unless it is told otherwise, so only multipart is one.
    raw = sent_data()[0] if request.mimetype == "multipart/form-data" else request.get_data()
    admit_reading(len(raw))
    table = read_table(raw, read_part(Reading, query()), settings().limits)
    return _as_json(analyse(Memo(table), query(), settings().limits))


def _as_json(analysis: Analysis) -> Response:
    # msgspec writes what is not finite as null, and numpy's scalars need unwrapping.
    body = msgspec.json.encode(answer(analysis), enc_hook=lambda value: value.tolist())
    return Response(body, mimetype="application/json")

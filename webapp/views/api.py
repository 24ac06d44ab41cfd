"""The analysis as JSON."""

import msgspec
from flask import Blueprint, Response, request

from webapp.analysis.answer import answer
from webapp.analysis.cache import Cache
from webapp.analysis.fitting import Analysis, analyse
from webapp.analysis.source import Source
from webapp.analysis.spec import read_spec
from webapp.settings import MB
from webapp.tables import read_table
from webapp.views.context import settings, throttle_upload
from webapp.views.datasets import analysis_of, query, sent_data

blueprint = Blueprint("api", __name__)


@blueprint.get("/d/<token>.json")
def stored(token: str) -> Response:
    return _as_json(analysis_of(token, query()))


@blueprint.post("/api/fit")
def fit() -> Response:
    throttle_upload()
    limits = settings().limits
    spec = read_spec(query(), limits)
    # curl labels a raw body as a form unless it is told otherwise, so only multipart is one.
    raw = sent_data()[0] if request.mimetype == "multipart/form-data" else request.get_data()
    scratch = Cache(settings().cache_mb * MB)
    source = Source("", spec.reading, read_table(raw, spec.reading, limits), scratch, limits)
    return _as_json(analyse(source, spec))


def _as_json(analysis: Analysis) -> Response:
    # msgspec writes what is not finite as null, and numpy's scalars need unwrapping.
    body = msgspec.json.encode(answer(analysis), enc_hook=lambda value: value.tolist())
    return Response(body, mimetype="application/json")

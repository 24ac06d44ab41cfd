"""Downloads."""

from collections.abc import Iterable

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from webapp.explain.refusals import explained
from webapp.exports import scripts
from webapp.exports.new_rows import read_new_rows
from webapp.exports.predictions import predictions_csv
from webapp.exports.tables import coefficients_csv, rows_csv
from webapp.messages import Refusal
from webapp.views.context import throttle_upload
from webapp.views.datasets import analysis_of, find_dataset, query, sent_data
from webapp.views.results import show

blueprint = Blueprint("exports", __name__, url_prefix="/d/<token>")


@blueprint.get("/coefficients.csv")
def coefficients(token: str) -> Response:
    return _download(
        coefficients_csv(analysis_of(token, query()).fit), "slopewise-coefficients.csv"
    )


@blueprint.get("/rows.csv")
def rows(token: str) -> Response:
    return _download(rows_csv(analysis_of(token, query()).fit), scripts.ROWS_FILE)


@blueprint.get("/fit.py")
def python(token: str) -> Response:
    return _script(token, scripts.PYTHON)


@blueprint.get("/fit.R")
def r(token: str) -> Response:
    return _script(token, scripts.R)


@blueprint.post("/predictions.csv")
def predictions(token: str) -> ResponseReturnValue:
    fit = analysis_of(token, query()).fit
    raw, _ = sent_data()
    try:
        throttle_upload()
        content = predictions_csv(fit, read_new_rows(fit, raw))
    except Refusal as error:
        refusal = explained(error, query())
        refusal.field, address = "text", query().changed({"view": "predict"})
        return show(find_dataset(token), address, refusal, pasted=request.form.get("text", ""))
    return _download(content, "slopewise-predictions.csv")


def _script(token: str, language: scripts.Language) -> Response:
    fit = analysis_of(token, query()).fit
    script = scripts.Script(fit, language)
    code = render_template(
        f"scripts/{language.folder}/{script.part}.jinja",
        script=script,
        rows_file=scripts.ROWS_FILE,
        fit=fit,
        intercept=fit.formula.intercept,
    )
    return _download(f"{code.strip()}\n".encode(), language.file)


def _download(content: bytes | Iterable[bytes], name: str) -> Response:
    kind = "text/csv" if name.endswith(".csv") else "text/plain"
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(content, mimetype=kind, headers=headers)

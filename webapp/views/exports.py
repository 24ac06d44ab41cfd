"""Downloads."""

from collections.abc import Iterator

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from webapp import scheduling
from webapp.explain.refusals import explained
from webapp.explain.side_by_side import side_by_side
from webapp.exports import languages, papers, scripts
from webapp.exports.new_rows import read_new_rows
from webapp.exports.predictions import predictions_csv, score_sentence
from webapp.exports.safe_csv import Csv
from webapp.exports.tables import coefficients_csv, rows_csv
from webapp.messages import Refusal
from webapp.views.context import throttle_upload
from webapp.views.datasets import admit_reading, analysis_of, find_dataset, query, sent_data
from webapp.views.results import show

blueprint = Blueprint("exports", __name__, url_prefix="/d/<token>")
MANY_CELLS = 1_000_000  # about as many as a server buffers for a slow client


@blueprint.get("/coefficients.csv")
def coefficients(token: str) -> Response:
    return _download(
        coefficients_csv(analysis_of(token, query()).fit), "slopewise-coefficients.csv"
    )


@blueprint.get("/rows.csv")
def rows(token: str) -> Response:
    analysis = analysis_of(token, query())
    return _download(rows_csv(analysis.fit, scripts.compared_with(analysis)), scripts.ROWS_FILE)


@blueprint.get("/models.<any(tex, md, csv):kind>")
def models(token: str, kind: str) -> Response:
    table, name = side_by_side(analysis_of(token, query())), f"slopewise-models.{kind}"
    if kind == "csv":
        return _download(papers.as_csv(table), name)
    return _download(
        (papers.as_latex if kind == "tex" else papers.as_markdown)(table).encode(), name
    )


@blueprint.get("/fit.py")
def python(token: str) -> Response:
    return _script(token, languages.PYTHON)


@blueprint.get("/fit.R")
def r(token: str) -> Response:
    return _script(token, languages.R)


@blueprint.post("/predictions.csv")
def predictions(token: str) -> ResponseReturnValue:
    fit = analysis_of(token, query()).fit
    raw, pasted = sent_data()[0], request.form.get("text", "")
    address = query().changed({"view": "predict"})
    try:
        throttle_upload()
        admit_reading(len(raw))
        new = read_new_rows(fit, raw)
        if "score" in request.form:
            return show(find_dataset(token), address, pasted=pasted, score=score_sentence(fit, new))
        content = predictions_csv(fit, new)
    except Refusal as error:
        refusal = explained(error, query())
        refusal.field = "text"
        return show(find_dataset(token), address, refusal, pasted=pasted)
    return _download(content, "slopewise-predictions.csv")


def _script(token: str, language: languages.Language) -> Response:
    program = scripts.Program(analysis_of(token, query()), language)
    template = f"scripts/{language.folder}/{program.own.part}.jinja"
    code = render_template(
        template, program=program, script=program.own, rows_file=scripts.ROWS_FILE
    )
    return _download(f"{code.strip()}\n".encode(), language.file)


def _download(content: bytes | Csv, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    if isinstance(content, bytes):
        return Response(content, mimetype="text/plain", headers=headers)
    chunks = _holding_a_thread(content) if content.cells > MANY_CELLS else iter(content)
    return Response(chunks, mimetype="text/csv", headers=headers)


def _holding_a_thread(content: Csv) -> Iterator[bytes]:
    """A long download lasts as long as its client takes, so it may not have the last threads."""
    if not (ticket := scheduling.current.get()):
        return iter(content)

    def chunks() -> Iterator[bytes]:
        with ticket.queue.waiting(ticket):
            yield b""
            yield from content

    next(started := chunks())  # so that a busy server says so before the response begins
    return started

"""Typing a table, and editing a stored one into a new data set."""

import re
from dataclasses import asdict, replace

import msgspec
from flask import Blueprint, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue

from webapp.analysis.address import Address
from webapp.analysis.editing import carried_over, typed_table
from webapp.analysis.sheet import MOST_CHANGES, blank_grid, page_of
from webapp.analysis.spec import View, read_part, tidy
from webapp.messages import Refusal
from webapp.settings import MB
from webapp.store.datasets import Dataset
from webapp.tables import CellError, Cells, Reading, Table, edit, write_snapshot
from webapp.tables.editing import changed_cells
from webapp.views.context import settings, store, throttle_upload, visitor
from webapp.views.datasets import find_dataset, keep_table, link, query, source_of
from webapp.views.results import show
from webapp.views.start import keep_typed

blueprint = Blueprint("editor", __name__)
CELL = re.compile(r"cell\.([0-9]{1,9})\.([0-9]{1,6})")
QUESTIONS = ("decimal", "dates")
BYTES_A_CELL = 8


@blueprint.route("/type", methods=["GET", "POST"])
def blank() -> ResponseReturnValue:
    cells, refusal = _cells(), None
    if request.method == "POST":
        try:
            throttle_upload()
            _require_room(cells, 0, 0)
            raw, reading = typed_table(cells), Reading(delimiter="tab", header=1)
            token = _just_saved(raw) or keep_typed(raw, "Typed data", reading).token
            return _saved(link(token, Address()))
        except Refusal as mistake:
            if _is_scripted():
                raise
            refusal = mistake
    html = render_template("type.html", grid=blank_grid(cells), cells=cells, mistake=refusal)
    return html, refusal.status if refusal else 200


@blueprint.post("/d/<token>/edit")
def save(token: str) -> ResponseReturnValue:
    dataset, address = find_dataset(token), query()
    table = source_of(dataset, address).table
    # An answer changes how cells are shown, so the changes are picked out before it applies.
    cells = changed_cells(table, _cells())
    if not cells:
        return _saved(link(token, address.without("edit")))
    address = address.changed(
        {name: request.form[name] for name in QUESTIONS & request.form.keys()}
    )
    try:
        throttle_upload()
        _require_room(cells, table.rows, len(table.columns))
        source = source_of(dataset, address)
        edited = edit(_answered(source.table, read_part(Reading, address)), cells)
        name = dataset.name.removesuffix(", edited") + ", edited"
        token = _just_saved(write_snapshot(edited.table)) or keep_table(edited.table, name)
    except Refusal as refusal:
        return _refused(dataset, table, address, refusal, cells)
    return _saved(link(token, carried_over(address, source, edited)))


def _cells() -> Cells:
    named = ((CELL.fullmatch(name), text) for name, text in request.form.items())
    return {(int(match[1]), int(match[2])): text for match, text in named if match}


def _is_scripted() -> bool:
    return request.accept_mimetypes.best == "application/json"


def _require_room(cells: Cells, rows: int, columns: int) -> None:
    """Refuse more changes than one save takes, or a table that they make too large."""
    limits = settings().limits
    filled = [(row, index) for (row, index), text in cells.items() if row and text]
    if len(filled) > MOST_CHANGES:
        message = f"One save takes at most {MOST_CHANGES:,} cells. For more, upload a file."
        raise Refusal(message, status=413)
    added = len({index for _, index in filled if index >= columns})
    rows += len({row for row, _ in filled if row > rows})
    if rows > limits.rows or columns + added > limits.columns:
        message = f"A table has at most {limits.rows:,} rows and {limits.columns:,} columns."
        raise Refusal(message, status=413)
    if rows * added * BYTES_A_CELL > limits.upload_mb * MB:
        message = f"The new columns would pass the limit of {limits.upload_mb:,} MB. Add fewer."
        raise Refusal(message, status=413)


def _answered(table: Table, told: Reading) -> Table:
    """A saved table is never read anew, but a new column in it may still need an answer."""
    answers = {name: getattr(table.reading, name) or getattr(told, name) for name in QUESTIONS}
    return replace(table, reading=msgspec.structs.replace(table.reading, **answers))


def _just_saved(raw: bytes) -> str | None:
    """The token of this browser's newest data set if it is this one, as after a double click."""
    datasets = store().datasets
    for newest in datasets.recent(visitor(), 1):
        if newest.size == len(raw) and datasets.content(newest.token) == raw:
            return newest.token
    return None


def _saved(location: str) -> ResponseReturnValue:
    return jsonify(location=location) if _is_scripted() else redirect(location, 303)


def _refused(
    dataset: Dataset, table: Table, address: Address, refusal: Refusal, cells: Cells
) -> ResponseReturnValue:
    """Back to the editor, at the cell that is at fault."""
    cell = refusal.cell if isinstance(refusal, CellError) else None
    if cell:
        address = address.changed(page_of(table, read_part(View, address), *cell))
    address = tidy(address.changed({"view": "data", "edit": "1"}))
    if not _is_scripted():
        return show(dataset, address, refusal, cells=cells)
    answers = [asdict(remedy) for remedy in refusal.remedies]
    error = {"message": refusal.message, "remedies": answers, "cell": cell, "query": str(address)}
    return jsonify(error=error), refusal.status

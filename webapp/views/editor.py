"""Typing a table, and editing a stored one into a new data set."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import asdict, replace

import msgspec
from flask import Blueprint, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue

from webapp.explain.refusals import explained
from webapp.messages import Refusal, RequestError
from webapp.query.address import Address
from webapp.query.editing import carried_over
from webapp.query.names import read_part
from webapp.query.spec import View, tidy
from webapp.settings import MB
from webapp.store.datasets import Dataset
from webapp.tables import CellError, Cells, Reading, Table, edit, write_snapshot
from webapp.tables.editing import changed_cells
from webapp.views.context import settings, store, throttle_upload, visitor, wants_json
from webapp.views.datasets import find_dataset, keep_table, link, query, source_of
from webapp.views.results import show
from webapp.views.start import keep_typed
from webapp.views.tabs.data import MOST_CHANGES, blank_grid, page_of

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
            raw, reading = _as_text(cells), Reading(delimiter="tab", header=1)
            token = _just_saved(raw) or keep_typed(raw, "Typed data", reading)
            return _saved(link(token, Address()))
        except Refusal as mistake:
            if wants_json():
                raise
            refusal = explained(mistake, Address())
    html = render_template("type.html", grid=blank_grid(cells), cells=cells, mistake=refusal)
    return html, refusal.status if refusal else 200


@blueprint.post("/d/<token>/edit")
def save(token: str) -> ResponseReturnValue:
    dataset, address = find_dataset(token), query()
    table = source_of(dataset, address).value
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
        read = source_of(dataset, address).value
        edited = edit(_answered(read, read_part(Reading, address)), cells)
        name = dataset.name.removesuffix(", edited") + ", edited"
        token = _just_saved(write_snapshot(edited.table)) or keep_table(edited.table, name)
    except Refusal as refusal:
        return _refused(dataset, table, address, refusal, cells)
    return _saved(link(token, carried_over(address, read, edited, settings().limits)))


def _as_text(cells: Cells) -> bytes:
    """Cells typed from nothing. Tabs part them, so that a decimal comma stays one."""
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in sorted(cells.items()):
        rows[row][column] = text.strip()
    columns = sorted({c for row, cells in rows.items() if row for c in cells if cells[c]})
    file = io.StringIO()
    csv.writer(file, "excel-tab").writerows(
        [row.get(c, "") for c in columns] for row in rows.values()
    )
    return file.getvalue().encode()


def _cells() -> Cells:
    named = ((CELL.fullmatch(name), text) for name, text in request.form.items())
    return {(int(match[1]), int(match[2])): text for match, text in named if match}


def _require_room(cells: Cells, rows: int, columns: int) -> None:
    """Refuse more changes than one save takes, or a table that they make too large."""
    limits = settings().limits
    filled = [(row, index) for (row, index), text in cells.items() if row and text]
    if len(filled) > MOST_CHANGES:
        message = f"One save takes at most {MOST_CHANGES:,} cells. For more, upload a file."
        raise RequestError(message, status=413)
    added = len({index for _, index in filled if index >= columns})
    rows += len({row for row, _ in filled if row > rows})
    if rows > limits.rows or columns + added > limits.columns:
        message = f"A table has at most {limits.rows:,} rows and {limits.columns:,} columns."
        raise RequestError(message, status=413)
    if rows * added * BYTES_A_CELL > limits.upload_mb * MB:
        message = f"The new columns would pass the limit of {limits.upload_mb:,} MB. Add fewer."
        raise RequestError(message, status=413)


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
    return jsonify(location=location) if wants_json() else redirect(location, 303)


def _refused(
    dataset: Dataset, table: Table, address: Address, error: Refusal, cells: Cells
) -> ResponseReturnValue:
    """Back to the editor, at the cell that is at fault."""
    refusal, cell = explained(error, address), error.cell if isinstance(error, CellError) else None
    if cell:
        address = address.changed(page_of(table, read_part(View, address), *cell))
    address = tidy(address.changed({"view": "data", "edit": "1"}))
    if not wants_json():
        return show(dataset, address, refusal, cells=cells, refused_cell=cell)
    answers = [asdict(remedy) for remedy in refusal.remedies]
    body = {"message": refusal.message, "remedies": answers, "cell": cell, "query": str(address)}
    return jsonify(error=body), refusal.status

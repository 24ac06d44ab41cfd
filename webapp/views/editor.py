"""Typing a table, and editing a stored one into a new data set."""

import re

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from webapp.analysis.address import Address
from webapp.analysis.editing import renumbered, typed_table
from webapp.analysis.spec import tidy
from webapp.messages import Refusal
from webapp.tables import Cells, Reading, edit
from webapp.views.context import throttle_upload
from webapp.views.datasets import find_dataset, keep_table, link, query, source_of
from webapp.views.results import READING, show
from webapp.views.start import keep_typed

blueprint = Blueprint("editor", __name__)
CELL = re.compile(r"cell\.([0-9]{1,9})\.([0-9]{1,6})")
BLANK_ROWS = 5


def _cells() -> Cells:
    named = ((CELL.fullmatch(name), text) for name, text in request.form.items())
    return {(int(match[1]), int(match[2])): text for match, text in named if match}


@blueprint.route("/type", methods=["GET", "POST"])
def blank() -> ResponseReturnValue:
    cells, refusal = _cells(), None
    if request.method == "POST":
        try:
            throttle_upload()
            source = keep_typed(
                typed_table(cells), "Typed data", Reading(delimiter="tab", header=1)
            )
            return redirect(link(source.token, Address()), 303)
        except Refusal as mistake:
            refusal = mistake
    rows = sorted({row for row, _ in cells if row} | set(range(1, BLANK_ROWS + 1)))
    html = render_template("type.html", cells=cells, rows=rows, refusal=refusal)
    return html, refusal.status if refusal else 200


@blueprint.post("/d/<token>/edit")
def save(token: str) -> ResponseReturnValue:
    dataset, address, cells = find_dataset(token), query(), _cells()
    try:
        throttle_upload()
        table = source_of(dataset, address).table
        edited = edit(table, cells)
        name = dataset.name.removesuffix(", edited") + ", edited"
        token = keep_table(edited.table, name)
    except Refusal as refusal:
        return show(dataset, address, refusal, cells=cells)
    address = renumbered(
        address.without(*READING, "edit", "move", "page", "unused"), edited.removed
    )
    return redirect(link(token, tidy(address)), 303)

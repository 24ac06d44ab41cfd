"""The result page. It shows as much as the address allows, and says what stops the rest."""

from contextlib import suppress
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Any

import msgspec
from flask import Blueprint, Response, make_response, render_template, request

from webapp.analysis.address import Address
from webapp.analysis.controls import Controls
from webapp.analysis.fitting import Analysis, analyse, settle_formula
from webapp.analysis.formula import Formula
from webapp.analysis.grammar import read_formula
from webapp.analysis.headline import headline
from webapp.analysis.pickers import apply_pickers, before_reading
from webapp.analysis.source import Source
from webapp.analysis.spec import Model, View, read_part, read_spec, tidy
from webapp.analysis.typed import read_typed_numbers
from webapp.messages import Refusal, Remedy
from webapp.store.datasets import Dataset
from webapp.tables import Reading
from webapp.views import tabs
from webapp.views.context import is_partial, reach, store, visitor
from webapp.views.datasets import cache, find_dataset, link, query, source_of
from webapp.views.links import short_link

blueprint = Blueprint("results", __name__)
READING = Reading.__struct_fields__


@dataclass
class Screen:
    """How far the address got: each field is filled in as its stage succeeds."""

    address: Address
    source: Source
    view: View = field(default_factory=View)
    formula: Formula | None = None
    analysis: Analysis | None = None
    refusal: Refusal | None = None


@blueprint.get("/d/<token>")
def page(token: str) -> Response:
    dataset = find_dataset(token)
    # A page says nothing about its visitor, so a whole class can share one rendering.
    key = token, dataset.name, request.host, request.query_string, is_partial()
    html, status, shown = cache().get(key, lambda: _render(dataset, before_reading(query())))
    if status == 200 and request.query_string:
        _note_last_view(dataset, shown)
    response = make_response(html, status)
    response.vary.add("HX-Request-Type")
    return response


def _note_last_view(dataset: Dataset, address: Address) -> None:
    if dataset.owner and dataset.owner == visitor() and not dataset.source:
        view = str(address.without("present", "edit"))
        if view != dataset.view:
            with suppress(Refusal):  # a full disk must not stop a page
                store().datasets.note_view(dataset.token, view)


def show(
    dataset: Dataset, address: Address, mistake: Refusal | None = None, **typed: Any
) -> tuple[str, int]:
    """The page and its status. `mistake` and `typed` bring a refused form back as it was."""
    return _render(dataset, address, mistake, **typed)[:2]


def _render(
    dataset: Dataset, address: Address, mistake: Refusal | None = None, **typed: Any
) -> tuple[str, int, Address]:
    screen = _work_through(dataset, address)
    if saved := short_link(dataset.token, address):
        title, note = screen.view.title or saved.title, screen.view.note or saved.note
        screen.view = msgspec.structs.replace(screen.view, title=title, note=note)
    analysis, view, source = screen.analysis, screen.view, screen.source
    content: dict[str, Any] = {}
    try:
        content = tabs.content(source, analysis, view)
    except Refusal as refusal:
        content = {"tab": "instead", "reason": refusal}
    hidden = view.hide or (content.get("tab") == "guess" and not view.reveal)
    html = render_template(
        "parts/analysis.html" if is_partial() else "result.html",
        dataset=dataset,
        table=source.table,
        address=screen.address,
        here=lambda endpoint="results.page": link(dataset.token, screen.address, endpoint),
        view=view,
        analysis=analysis,
        hidden=hidden,
        tabs=tabs.offered(analysis, view),
        headline=analysis and headline(analysis),
        controls=Controls(source.table, screen.address, screen.formula, analysis),
        refusal=screen.refusal,
        mistake=mistake or screen.refusal or content.get("reason"),
        is_shared=saved is not None,
        local_only=view.present and reach().local_only,
        **content,
        **typed,
    )
    failure = mistake or screen.refusal
    return html, failure.status if failure else 200, screen.address


def _work_through(dataset: Dataset, address: Address) -> Screen:
    try:
        screen = Screen(address, source_of(dataset, address))
    except Refusal as refusal:
        refusal.remedies = [Remedy("Read it as before", dict.fromkeys(READING))]
        return Screen(address, source_of(dataset, Address()), refusal=refusal)
    table, limits = screen.source.table, screen.source.limits
    try:
        screen.address = address = read_typed_numbers(address, table)
        screen.view = read_part(View, address)
        screen.address = apply_pickers(address, table, limits)
        named = screen.address
        screen.formula = settle_formula(screen.source, read_part(Model, named))[0]
        screen.address = named.changed(screen.formula.query(table, named.get("formula")))
        screen.analysis = analyse(screen.source, read_spec(named, limits))
    except Refusal as refusal:
        screen.refusal = refusal
        if screen.formula is None:
            screen.formula = _last_good_formula(screen.source, address)
            if screen.formula and refusal.field == "formula":
                label = f"Use {shorten(screen.formula.text(table), 60, placeholder=' …')}"
                refusal.remedies = [Remedy(label, screen.formula.query(table))]
    screen.address = tidy(screen.address)
    return screen


def _last_good_formula(source: Source, address: Address) -> Formula | None:
    """Something for the pickers to show while the address's own model is refused."""
    with suppress(Refusal):
        return read_formula(address.get("was"), source.table, source.limits)
    with suppress(Refusal):
        return settle_formula(source, Model())[0]
    return None

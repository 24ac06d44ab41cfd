"""The result page. It shows as much as the address allows, and says what stops the rest."""

from contextlib import suppress
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any

from flask import Blueprint, Response, make_response, render_template, request

from webapp.analysis.address import Address
from webapp.analysis.controls import Controls
from webapp.analysis.fitting import Analysis, analyse, settle_formula
from webapp.analysis.formula import Formula
from webapp.analysis.grammar import read_formula
from webapp.analysis.headline import headline
from webapp.analysis.pickers import apply_pickers
from webapp.analysis.privacy import held_back
from webapp.analysis.source import Source
from webapp.analysis.spec import Model, View, read_part, read_spec, tidy
from webapp.messages import Refusal, Remedy
from webapp.store.datasets import Dataset
from webapp.views import tabs
from webapp.views.context import embeddable, reach
from webapp.views.datasets import find_dataset, link, query, source_of

blueprint = Blueprint("results", __name__)
READING = ("sheet", "header", "delimiter", "decimal", "dates", "missing")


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
    embeddable()
    return show(token, query())


def show(token: str, address: Address, mistake: Refusal | None = None, **typed: Any) -> Response:
    """`mistake` and `typed` bring a refused form back with what was in it."""
    dataset = find_dataset(token)
    screen = _work_through(dataset, address)
    analysis, view, source = screen.analysis, screen.view, screen.source
    content: dict[str, Any] = {}
    try:
        content = tabs.content(source, analysis, view)
    except Refusal as refusal:
        content = {"tab": "instead", "reason": refusal}
    hidden = view.hide or (content.get("tab") == "guess" and not view.reveal)
    partial = request.headers.get("HX-Request-Type") == "partial"
    html = render_template(
        "parts/analysis.html" if partial else "result.html",
        dataset=dataset,
        table=source.table,
        address=screen.address,
        here=lambda endpoint="results.page": link(token, screen.address, endpoint),
        view=view,
        analysis=analysis,
        hidden=hidden,
        headline=analysis and headline(analysis),
        controls=Controls(source.table, screen.address, screen.formula, analysis),
        refusal=screen.refusal,
        mistake=mistake or screen.refusal or content.get("reason"),
        can_project=view.present and not held_back(source, analysis),
        local_only=view.present and reach().local_only,
        serial=token_hex(4),
        **content,
        **typed,
    )
    failure = mistake or screen.refusal
    response = make_response(html, failure.status if failure else 200)
    response.vary.add("HX-Request-Type")
    return response


def _work_through(dataset: Dataset, address: Address) -> Screen:
    try:
        screen = Screen(address, source_of(dataset, address))
    except Refusal as refusal:
        refusal.remedies = [Remedy("Read it as before", dict.fromkeys(READING))]
        return Screen(address, source_of(dataset, Address()), refusal=refusal)
    table, limits = screen.source.table, screen.source.limits
    try:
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
    screen.address = tidy(screen.address)
    return screen


def _last_good_formula(source: Source, address: Address) -> Formula | None:
    """Something for the pickers to show while the address's own model is refused."""
    with suppress(Refusal):
        return read_formula(address.get("was"), source.table, source.limits)
    with suppress(Refusal):
        return settle_formula(source, Model())[0]
    return None

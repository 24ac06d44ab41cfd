"""The result page. It shows as much as the address allows, and says what stops the rest."""

from contextlib import suppress
from textwrap import shorten
from typing import Any, NamedTuple

from flask import Blueprint, Response, make_response, render_template, request
from msgspec.structs import replace

from webapp.explain.headline import headline
from webapp.explain.notices import notices
from webapp.explain.point import predict_point
from webapp.explain.refusals import explained
from webapp.explain.runs import run_notices
from webapp.formula.formula import Formula
from webapp.formula.parser import read_formula
from webapp.messages import Notice, Refusal, Remedy, RequestError
from webapp.query.address import Address
from webapp.query.analysis import Analysis, analyse, settle_formula
from webapp.query.controls import Controls
from webapp.query.edits import of_formula
from webapp.query.names import read_part
from webapp.query.pickers import apply_pickers
from webapp.query.rereading import before_reading
from webapp.query.spec import Terms, View, names_in, tidy, tied_to
from webapp.query.typed import read_typed_numbers
from webapp.store.datasets import Dataset
from webapp.tables import Reading
from webapp.views import tabs
from webapp.views.context import is_partial, reach, settings, store, visitor
from webapp.views.datasets import cache, find_dataset, link, query, source_of
from webapp.views.links import short_link
from webapp.views.tabs.data import DataTab

blueprint = Blueprint("results", __name__)


class Page(NamedTuple):
    html: str
    status: int
    address: Address


class Screen:
    """How far an address gets: each field is filled in as its stage succeeds."""

    def __init__(self, dataset: Dataset, address: Address) -> None:
        self.address, self.view = address, View()
        self.formula: Formula | None = None
        self.analysis: Analysis | None = None
        self.refusal: RequestError | None = None
        try:
            self.source = source_of(dataset, address)
        except Refusal as error:
            self.refusal = _about_the_address(error, address)
            self.refusal.remedies = [Remedy("Read it as before", dict.fromkeys(names_in(Reading)))]
            self.source = source_of(dataset, Address())
            return
        try:
            self._analyse()
        except Refusal as error:
            self.refusal = _about_the_address(error, self.address)
            if self.formula is None:
                self._fall_back(address.get("was"), self.refusal)
        self.address = tidy(self.address)

    def _analyse(self) -> None:
        table, limits = self.source.value, settings().limits
        self.address = read_typed_numbers(self.address, table)
        self.view = read_part(View, self.address)
        self.address = apply_pickers(self.address, table, limits)
        terms, named = read_part(Terms, self.address), self.address
        self.formula, _ = self.source.derive(settle_formula, terms, limits).value
        self.address = named.changed(of_formula(self.formula, table, terms.formula))
        analysis = analyse(self.source, named, limits)
        if analysis.solution_shown:  # a run can be refused too
            self.analysis = analysis

    def _fall_back(self, was: str, refusal: RequestError) -> None:
        """Something for the pickers to show while the address's own formula is refused."""
        table, limits = self.source.value, settings().limits
        with suppress(Refusal):
            self.formula = read_formula(was, table, limits)
        with suppress(Refusal):
            self.formula = self.formula or settle_formula(table, Terms(), limits)[0]
        if self.formula and refusal.field == "formula":
            label = f"Use {shorten(self.formula.text(table), 60, placeholder=' …')}"
            refusal.remedies = [Remedy(label, of_formula(self.formula, table))]


@blueprint.get("/d/<token>")
def page(token: str) -> Response:
    dataset, pages = find_dataset(token), cache().of(token)
    # A page says nothing about its visitor, so a whole class can share one rendering.
    key = dataset.name, request.host, request.query_string, is_partial()
    html, status, shown = pages.child(key, lambda: _render(dataset, before_reading(query()))).value
    if status != 200:
        cache().drop(pages, key)
    elif request.query_string:
        _note_last_view(dataset, shown)
    response = make_response(html, status)
    response.vary.add("HX-Request-Type")
    return response


def show(
    dataset: Dataset, address: Address, mistake: RequestError, **typed: Any
) -> tuple[str, int]:
    """The page with a refused form on it, as it was `typed`."""
    return _render(dataset, address, mistake, **typed)[:2]


def _render(
    dataset: Dataset, address: Address, mistake: RequestError | None = None, **typed: Any
) -> Page:
    screen = Screen(dataset, address)
    address, analysis, view, table = (
        screen.address,
        screen.analysis,
        screen.view,
        screen.source.value,
    )
    fit, refusal = analysis.fit if analysis else None, screen.refusal
    if saved := short_link(dataset.token, address):
        view = replace(view, title=view.title or saved.title, note=view.note or saved.note)
    template, tab = "", object()
    try:
        if view.view == "data":
            template, tab = "data", DataTab(table, fit, view)
        elif analysis:
            template, tab = tabs.build(analysis)
    except Refusal as error:
        refusal = _about_the_address(error, address)
    html = render_template(
        "parts/analysis.html" if is_partial() else "result.html",
        dataset=dataset,
        table=table,
        address=address,
        between_tabs=address.without(*tied_to("tab")),
        here=lambda endpoint: link(dataset.token, address, endpoint),
        view=view,
        fit=fit,
        hidden=view.hide or (template == "guess" and not view.reveal),
        headline=analysis and headline(analysis.fit, analysis.solution_shown),
        notices=_notices(analysis, template) if analysis else [],
        tabs=tabs.offered(analysis, view),
        template=template,
        tab=tab,
        controls=Controls(table, address, screen.formula, fit),
        refusal=refusal,
        mistake=mistake or refusal,
        is_shared=saved is not None,
        local_only=view.present and reach().local_only,
        **typed,
    )
    failure = mistake or screen.refusal
    return Page(html, failure.status if failure else 200, address)


def _about_the_address(error: Refusal, address: Address) -> RequestError:
    """A passing fault of the server's is no part of a page."""
    refusal = explained(error, address)
    if refusal.status >= 500:
        raise refusal
    return refusal


def _notices(analysis: Analysis, template: str) -> list[Notice]:
    fit, view, solved = analysis.fit, analysis.spec.view, analysis.solution_shown
    found = notices(analysis, solved)
    with suppress(Refusal):  # the Predict tab explains it
        if point := predict_point(fit, dict(view.at)):
            found = point.notices + found
    # A line that comes and goes above a slider or a dragged point would move it under the hand.
    if template == "descent":
        found = [notice for notice in found if notice not in run_notices(fit, solved)]
    if template == "drag":
        found = [notice for notice in found if notice.code != "rows_moved"]
    return [notice for notice in found if notice.prominent or not view.present]


def _note_last_view(dataset: Dataset, address: Address) -> None:
    if dataset.owner and dataset.owner == visitor() and not dataset.source:
        view = str(address.without("present", "edit"))
        if view != dataset.view:
            with suppress(Refusal):  # a full disk must not stop a page
                store().datasets.note_view(dataset.token, view)

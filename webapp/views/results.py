"""The result page. It shows as much as the address allows, and says what stops the rest."""

from contextlib import suppress
from typing import Any, NamedTuple

from flask import Blueprint, Response, make_response, render_template, request
from msgspec.structs import replace

from webapp.explain.headline import headline
from webapp.explain.notices import notices
from webapp.explain.point import predict_point
from webapp.explain.refusals import explained, with_reading
from webapp.explain.rows import rows_in_use, test_set
from webapp.explain.runs import run_notices
from webapp.messages import Notice, Refusal, RequestError
from webapp.models.fit import with_inline
from webapp.query.address import Address
from webapp.query.analysis import Analysis
from webapp.query.controls import Controls
from webapp.query.mistakes import OF_THE_FORMULA
from webapp.query.rereading import before_reading
from webapp.query.spec import Terms, View, names_in, tidy, tied_to
from webapp.store.datasets import Dataset
from webapp.tables import TableError
from webapp.views import tabs
from webapp.views.context import is_partial, reach, settings, store, visitor
from webapp.views.datasets import cache, find_dataset, link, preview_of, query
from webapp.views.lessons import place_in
from webapp.views.links import short_link
from webapp.views.screen import Mistake, Screen, furthest_screen
from webapp.views.tabs.reading import ReadingTab

blueprint = Blueprint("results", __name__)


class Page(NamedTuple):
    html: str
    status: int
    address: Address


@blueprint.get("/d/<token>")
def page(token: str) -> Response:
    dataset, pages = find_dataset(token), cache().of(token)
    # A page says nothing about its visitor, so a whole class can share one rendering.
    lesson = store().lessons.get(request.args.get("lesson", ""))
    key = dataset.name, lesson, request.host, request.query_string, is_partial()
    html, status, shown = pages.child(key, lambda: _render(dataset, before_reading(query()))).value
    if status != 200:
        cache().drop(pages, key)
    elif request.query_string:
        _note_last_view(dataset, shown)
    response = make_response(html, status)
    response.vary.add("HX-Request-Type")
    return response


def show(
    dataset: Dataset, address: Address, mistake: RequestError | None = None, **typed: Any
) -> tuple[str, int]:
    """The page with a form on it, as it was `typed`, and any reason for refusing it."""
    return _render(dataset, address, mistake, **typed)[:2]


def _render(
    dataset: Dataset, asked: Address, mistake: RequestError | None = None, **typed: Any
) -> Page:
    try:
        screen, mistakes = furthest_screen(dataset, asked)
    except TableError as error:
        return _unread(dataset, asked, error)
    address, analysis, view = tidy(screen.address), screen.analysis, screen.view
    if saved := short_link(dataset.token, address):
        view = replace(view, title=view.title or saved.title, note=view.note or saved.note)
    lesson = store().lessons.get(view.lesson)
    html = render_template(
        "parts/analysis.html" if is_partial() else "result.html",
        dataset=dataset,
        table=screen.table,
        rows_in_use=analysis and rows_in_use(analysis.fit),
        rivals=analysis.guessed.rivals if analysis and analysis.guessed else (),
        test_set=analysis and test_set(analysis.fit),
        address=address,
        # With its mistakes, so that loading it again gives this screen.
        whole_address=link(dataset.token, asked if mistakes else address),
        between_tabs=address.without(*tied_to("tab")),
        here=lambda endpoint: link(dataset.token, address, endpoint),
        view=view,
        fit=screen.fit,
        hidden=view.hide or (screen.template == "guess" and not view.reveal),
        headline=analysis and headline(analysis.fit, analysis.solution_shown),
        notices=_notices(analysis, screen.template) if analysis else [],
        tabs=tabs.offered(analysis, view),
        template=screen.template,
        tab=screen.tab,
        controls=_controls(screen, mistakes),
        refusal=screen.refusal and with_reading(screen.refusal, view),
        mistake=mistake,
        mistakes=[(each, each.remedies(screen)) for each in mistakes.values()],
        is_shared=saved is not None,
        place=lesson and place_in(lesson, address),
        local_only=view.present and reach().local_only,
        **typed,
    )
    # A tab that has nothing to show for a good fit is no failure.
    failures = [mistake, *(each.refusal for each in mistakes.values())]
    failure = next(filter(None, failures), None if analysis else screen.refusal)
    return Page(html, failure.status if failure else 200, address)


def _unread(dataset: Dataset, asked: Address, error: TableError) -> Page:
    """A file that has given no table yet has only Reading."""
    address = tidy(asked).changed({"view": "reading"})
    shown = preview_of(dataset, address)
    refusal = explained(shown.refusal or error, address)
    html = render_template(
        "parts/unread.html" if is_partial() else "result.html",
        dataset=dataset,
        address=address,
        whole_address=link(dataset.token, address),
        view=View(),
        tab=ReadingTab(shown, None, None, View()),
        refusal=refusal,
    )
    return Page(html, refusal.status, address)


def _controls(screen: Screen, mistakes: dict[str, Mistake]) -> Controls:
    address, formula = tidy(screen.address), screen.formula_for_pickers()
    refusals = {name: each.refusal for name, each in mistakes.items()}
    if screen.refusal and screen.refusal.field:
        refusals.setdefault(screen.refusal.field, screen.refusal)
    typed = Address().changed({name: each.typed for name, each in mistakes.items()})
    for name, each in mistakes.items():
        # The pickers stay on a formula that was read but not fitted, so that it can be mended.
        if name in OF_THE_FORMULA and each.refused.formula:
            terms = {term: each.refused.address.all(term) for term in names_in(Terms)}
            address, formula = address.changed(terms), each.refused.formula
            typed = typed.without(*OF_THE_FORMULA)
        if name == "where":  # likewise the filter's
            typed = typed.changed({name: each.refused.address.all(name)})
        if name.partition(".")[0] == "new":
            typed = typed.changed(
                {f"new.{k}": v for k, v in each.refused.address.under("new").items()}
            )
    limits = settings().limits
    source = with_inline(screen.source, formula, limits) if formula else screen.source
    return Controls(source.value, address, formula, screen.fit, typed, refusals, limits)


def _notices(analysis: Analysis, template: str) -> list[Notice]:
    fit, view, solved = analysis.fit, analysis.spec.view, analysis.solution_shown
    found = notices(analysis, solved)
    with suppress(Refusal):  # the Predict tab explains it
        if point := predict_point(fit, dict(view.at)):
            found = point.notices + found
    # A line that comes and goes above a slider or a dragged point would move it under the hand.
    if template == "descent":
        found = [notice for notice in found if notice not in run_notices(fit, solved)]
    if analysis.guessed and analysis.guessed.rivals:  # the page asks instead
        found = [notice for notice in found if notice.code != "guessed"]
    if template == "drag":
        found = [notice for notice in found if notice.code != "rows_moved"]
    return [notice for notice in found if notice.prominent or not view.present]


def _note_last_view(dataset: Dataset, address: Address) -> None:
    if dataset.owner and dataset.owner == visitor() and not dataset.source:
        view = str(address.without("present", "edit"))
        if view != dataset.view:
            with suppress(Refusal):  # a full disk must not stop a page
                store().datasets.note_view(dataset.token, view)

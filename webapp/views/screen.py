"""How far an address gets, and which of its names must be set aside for it to get further."""

from contextlib import suppress
from textwrap import shorten
from typing import NamedTuple

from webapp.explain.refusals import explained
from webapp.formula.formula import Formula
from webapp.messages import Refusal, Remedy, RequestError
from webapp.models.fit import Fit
from webapp.query.address import Address
from webapp.query.analysis import Analysis, analyse, settle_formula, with_computed
from webapp.query.edits import of_formula
from webapp.query.filters import apply_filter
from webapp.query.mistakes import name_at_fault, taken_back
from webapp.query.names import read_part
from webapp.query.new_column import apply_new_column
from webapp.query.pickers import apply_pickers
from webapp.query.rereading import after_reading
from webapp.query.spec import Terms, View, names_in, tidy
from webapp.query.typed import read_typed_numbers
from webapp.store.datasets import Dataset
from webapp.tables import Reading, Table, TableError
from webapp.views import tabs
from webapp.views.context import settings
from webapp.views.datasets import preview_of, source_of
from webapp.views.tabs.data import DataTab
from webapp.views.tabs.overview import OverviewTab
from webapp.views.tabs.reading import ReadingTab

MOST_MISTAKES = 6  # each costs another attempt


class Screen:
    """Each field is filled in as its stage succeeds."""

    def __init__(self, dataset: Dataset, address: Address) -> None:
        self.dataset, self.address, self.view = dataset, address, View()
        self.formula: Formula | None = None
        self.analysis: Analysis | None = None
        self.refusal: RequestError | None = None
        self.template, self.tab = "", object()
        try:
            self.read = self.source = source_of(dataset, address)  # without and with `let`
        except Refusal as error:
            self._refuse(error, Remedy("Read it as before", dict.fromkeys(names_in(Reading))))
            self.read = self.source = source_of(dataset, Address())
            if isinstance(error, TableError):
                self.view, self.address = View("reading"), address.changed({"view": "reading"})
                self._show_reading(None)
            return
        for stage in (self._analyse, self._build_tab):
            try:
                stage()
            except Refusal as error:
                self._refuse(error)

    @property
    def fit(self) -> Fit | None:
        return self.analysis.fit if self.analysis else None

    @property
    def table(self) -> Table:
        """The editor has only the stored columns."""
        is_editing = self.view.edit and self.view.view == "data"
        return self.read.value if is_editing else self.fit.table if self.fit else self.source.value

    def formula_for_pickers(self) -> Formula | None:
        """Something for them to show, even if the address's own formula is refused."""
        with suppress(Refusal):
            return self.formula or settle_formula(self.source.value, Terms(), settings().limits)[0]
        return None

    def _analyse(self) -> None:
        limits = settings().limits
        self.address = read_typed_numbers(self.address, self.read.value)
        self.view = read_part(View, self.address)
        for apply in (after_reading, apply_new_column):
            self.address = apply(self.address, self.read, limits)
        self.source = with_computed(self.read, self.address, limits)
        table = self.source.value
        self.address = apply_filter(self.address, table, limits)
        self.address = named = tidy(apply_pickers(self.address, table, limits))
        terms = read_part(Terms, named)
        self.formula, _ = self.source.derive(settle_formula, terms, limits).value
        self.address = tidy(named.changed(of_formula(self.formula, table, terms.formula)))
        analysis = analyse(self.read, named, limits)
        if analysis.solution_shown:  # a run can be refused too
            self.analysis = analysis

    def _build_tab(self) -> None:
        if self.view.view == "data":
            self.template, self.tab = "data", DataTab(self.table, self.fit, self.view)
        elif self.view.view == "overview" and not self.view.hide:
            tab = OverviewTab(self.source, self.fit, self.view, settings().limits)
            self.template, self.tab = "overview", tab
        elif self.view.view == "reading":
            self._show_reading(self.read.value)
        elif self.analysis:
            self.template, self.tab = tabs.build(self.analysis)

    def _show_reading(self, table: Table | None) -> None:
        shown = preview_of(self.dataset, self.address)
        self.template, self.tab = "reading", ReadingTab(shown, table, self.fit, self.view)

    def _refuse(self, error: Refusal, *remedies: Remedy) -> None:
        self.refusal = explained(error, self.address)
        if self.refusal.status >= 500:  # a passing fault of the server's is no part of a page
            raise self.refusal
        self.refusal.remedies = remedies or self.refusal.remedies


class Mistake(NamedTuple):
    """A name that was set aside."""

    name: str
    typed: list[str]
    refusal: RequestError
    refused: Screen

    def remedies(self, shown: Screen) -> list[Remedy]:
        back, label = shown.address.changes_from(self.refused.address), "Take it back"
        if self.name == "formula" and shown.formula:
            label = f"Use {shorten(shown.formula.text(shown.source.value), 60, placeholder=' …')}"
        return list(self.refusal.remedies) or [Remedy(label, back)]


def furthest_screen(dataset: Dataset, address: Address) -> tuple[Screen, dict[str, Mistake]]:
    """The screen without the names that are refused, and those by name."""
    first = screen = Screen(dataset, address)
    found: list[Mistake] = []
    while screen.refusal and len(found) < MOST_MISTAKES:
        name = name_at_fault(screen.refusal, address)
        if (earlier := taken_back(name, address)) is None:
            break
        found.append(Mistake(name, address.all(name), screen.refusal, screen))
        address, screen = earlier, Screen(dataset, earlier)
    # A refusal that outlasts its name was not that name's fault.
    standing = screen.refusal and screen.refusal.message
    mistakes = {each.name: each for each in reversed(found) if each.refusal.message != standing}
    return (screen if mistakes else first), mistakes

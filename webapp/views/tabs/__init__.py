"""The result page's tabs. Each is a typed view model, which its template knows as `tab`."""

from collections.abc import Callable
from typing import NamedTuple

from webapp.query.analysis import Analysis
from webapp.query.spec import TabName, View
from webapp.views.tabs.checks import ChecksTab
from webapp.views.tabs.compare import CompareTab
from webapp.views.tabs.descent import DescentTab
from webapp.views.tabs.effects import EffectsTab
from webapp.views.tabs.fit import FitTab
from webapp.views.tabs.models import ModelsTab
from webapp.views.tabs.play import BareTab, DragTab, GuessTab
from webapp.views.tabs.predict import PredictTab
from webapp.views.tabs.report import ReportTab
from webapp.views.tabs.simulate import SimulateTab
from webapp.views.tabs.steps import StepsTab

# Each tab's parts, by view, with their labels. A tab opens on its first.
TABS: dict[str, dict[TabName, str]] = {
    "Fit": {"fit": "Charts", "effects": "Effects"},
    "Descent": {"descent": "Watch", "compare": "Compare solvers"},
    "Steps": {"steps": ""},
    "Checks": {"checks": "Assumptions", "simulate": "Simulate"},
    "Predict": {"predict": ""},
    "Models": {"models": ""},
    "Play": {"guess": "", "drag": ""},
    "Data": {"data": "Rows", "overview": "Overview", "reading": "Reading"},
}
# The parts of Data are not here: they need no fit.
VIEW_MODELS: dict[TabName, Callable[[Analysis], object]] = {
    "fit": FitTab,
    "effects": EffectsTab,
    "descent": DescentTab,
    "compare": CompareTab,
    "steps": StepsTab,
    "checks": ChecksTab,
    "simulate": SimulateTab,
    "predict": PredictTab,
    "models": ModelsTab,
    "guess": GuessTab,
    "drag": DragTab,
    "report": ReportTab,
}


class Link(NamedTuple):
    view: TabName
    label: str
    is_current: bool


def offered(analysis: Analysis | None, view: View) -> tuple[list[Link], list[Link]]:
    """The row of tabs, and the parts of the current one if it has several."""
    several = analysis and len(analysis.fit.formula.predictors) > 1
    absent: set[TabName] = {"guess" if several else "effects"}  # neither has anything to show then
    if view.hide:
        absent = {*VIEW_MODELS, "overview"} - {"fit", "guess"}
    row = [Link(next(iter(own)), label, view.view in own) for label, own in TABS.items()]
    current = next((own for own in TABS.values() if view.view in own), {})
    parts = [Link(name, label, name == view.view) for name, label in current.items() if label]
    row, parts = (
        [e for e in links if e.is_current or e.view not in absent] for links in (row, parts)
    )
    return row, parts if len(parts) > 1 else []


def build(analysis: Analysis) -> tuple[str, object]:
    """The name of the tab's template, and its view model."""
    view = analysis.spec.view
    model = VIEW_MODELS.get(view.view)
    if model is None or (view.hide and view.view != "guess"):
        return "bare", BareTab(analysis)
    return view.view, model(analysis)

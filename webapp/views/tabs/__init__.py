"""The result page's tabs. Each is a typed view model, which its template knows as `tab`."""

from collections.abc import Callable

from webapp.query.analysis import Analysis
from webapp.query.spec import TabName, View
from webapp.views.tabs.checks import ChecksTab
from webapp.views.tabs.compare import CompareTab
from webapp.views.tabs.descent import DescentTab
from webapp.views.tabs.effects import EffectsTab
from webapp.views.tabs.fit import FitTab
from webapp.views.tabs.play import BareTab, DragTab, GuessTab
from webapp.views.tabs.predict import PredictTab
from webapp.views.tabs.report import ReportTab
from webapp.views.tabs.steps import StepsTab

# Each tab's label, if it is in the row of tabs, and its view model. Data needs no fit.
TABS: dict[TabName, tuple[str, Callable[[Analysis], object] | None]] = {
    "fit": ("Fit", FitTab),
    "effects": ("Effects", EffectsTab),
    "descent": ("Descent", DescentTab),
    "checks": ("Checks", ChecksTab),
    "predict": ("Predict", PredictTab),
    "steps": ("Steps", StepsTab),
    "compare": ("Compare", CompareTab),
    "guess": ("Play", GuessTab),
    "drag": ("", DragTab),
    "data": ("Data", None),
    "reading": ("", None),
    "report": ("", ReportTab),
}
PART_OF: dict[TabName, TabName] = {"drag": "guess", "reading": "data"}


def offered(analysis: Analysis | None, view: View) -> list[tuple[str, str, bool]]:
    """Each tab's name and label, and whether it is the one shown."""
    several = analysis and len(analysis.fit.formula.predictors) > 1
    absent = {"guess" if several else "effects"}  # neither has anything to show then
    if view.hide:
        absent = {str(name) for name in TABS} - {"fit", "guess", "data"}
    shown = PART_OF.get(view.view, view.view)
    return [
        (name, label, name == shown)
        for name, (label, _) in TABS.items()
        if label and (name == shown or name not in absent)
    ]


def build(analysis: Analysis) -> tuple[str, object]:
    """The name of the tab's template, and its view model."""
    view = analysis.spec.view
    model = TABS[view.view][1]
    if model is None or (view.hide and view.view != "guess"):
        return "bare", BareTab(analysis)
    return view.view, model(analysis)

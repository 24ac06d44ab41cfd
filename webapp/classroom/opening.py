"""Which views a room can be opened on, and what it keeps of them."""

from webapp.analysis.address import Address
from webapp.analysis.fitting import Analysis
from webapp.analysis.remedies import LEAST_SQUARES
from webapp.analysis.spec import Run, View
from webapp.messages import Refusal, Remedy
from webapp.store.rooms import Activity

ACTIVITIES: dict[Activity, str] = {"guess": "Guess together", "collect": "Collect more rows"}
MOST_EARLIER_ROWS = 5_000  # the table is rebuilt for each entry
# The seed draws the folds that choose a penalty's λ.
NOT_THE_MODEL = {*View.__struct_fields__, *Run.__struct_fields__} - {"seed"}


def model_only(address: Address) -> Address:
    return address.without(*NOT_THE_MODEL)


def offered(analysis: Analysis) -> dict[Activity, str]:
    return {name: label for name, label in ACTIVITIES.items() if not objection(name, analysis)}


def objection(activity: Activity, analysis: Analysis) -> Refusal | None:
    """Why this activity cannot use this fit, if it cannot."""
    design = analysis.design
    if design.groups or len(design.numeric) != 1:
        remedies = [_plain_line(analysis, x, f"Use only {x}") for x in design.numeric[:3]]
        return Refusal("A room needs one numeric predictor, and no other.", remedies=remedies)
    return _against_guessing(analysis) if activity == "guess" else _against_collecting(analysis)


def _against_guessing(analysis: Analysis) -> Refusal | None:
    if analysis.design.is_line and analysis.formula.intercept and analysis.kind_name == "simple":
        return None
    return Refusal(
        "A class guesses an intercept and a slope, and the least RSS wins. "
        "That needs a straight line with an intercept, fitted by least squares.",
        remedies=[_plain_line(analysis, analysis.design.numeric[0], "Use such a line")],
    )


def _against_collecting(analysis: Analysis) -> Refusal | None:
    sent = analysis.design.numeric[0], analysis.formula.response.column
    if others := [name for name in sent if analysis.table.columns[name].kind != "number"]:
        reason = f"Students can send only numbers, and {others[0]} holds something else."
    elif len(analysis.design.rows) > MOST_EARLIER_ROWS:
        reason = f"A class can add to at most {MOST_EARLIER_ROWS:,} rows."
    else:
        return None
    return Refusal(f"{reason} Open an empty room from the start page instead.")


def _plain_line(analysis: Analysis, x: str, label: str) -> Remedy:
    shape = dict.fromkeys(("formula", "degree", "intercept", "solver", "start"))
    line = {"y": analysis.formula.response.column, "x": x, "view": "guess"}
    return Remedy(label, {**shape, **LEAST_SQUARES, **line})

"""Which views a room can be opened on, and what it keeps of them."""

from webapp.explain.remedies import LEAST_SQUARES, plain_line
from webapp.formatting import listed
from webapp.formula.computed import originals
from webapp.messages import Remedy, RequestError
from webapp.models.fit import Fit
from webapp.models.solving import Run
from webapp.query.address import Address
from webapp.query.spec import Comparing, Look, View, names_in
from webapp.store.rooms import Activity

ACTIVITIES: dict[Activity, str] = {
    "guess": "Guess together",
    "collect": "Collect more rows",
    "sample": "Sample together",
}
MOST_EARLIER_ROWS = 5_000  # the table is rebuilt for each entry
FEWEST_TO_SAMPLE = 6
# The seed draws the folds that choose a penalty's λ.
NOT_THE_MODEL = set(names_in(View, Look, Run)) - {"seed"}


def model_only(address: Address) -> Address:
    return address.without(*NOT_THE_MODEL)


def for_a_room(activity: Activity, view: Address) -> Address:
    """A room has one model, and the rows that a class sends belong to no cluster."""
    view = view.without("draws", "term", *(() if activity == "sample" else ("simulate", "size")))
    is_clustered = activity == "collect" and view.get("se") == "cluster"
    return view.without(*names_in(Comparing), *(("se", "cluster") if is_clustered else ()))


def collected(fit: Fit) -> list[str]:
    """What students measure: x and y, or the columns that those are computed from."""
    return originals(fit.table, [*fit.formula.predictors, fit.formula.response.column])


def offered(fit: Fit, only: Activity | None = None) -> dict[Activity, str]:
    wanted = [only] if only else list(ACTIVITIES)
    return {name: ACTIVITIES[name] for name in wanted if not objection(name, fit)}


def objection(activity: Activity, fit: Fit) -> RequestError | None:
    """Why this activity cannot use this fit, if it cannot."""
    design = fit.design
    if design.groups or len(design.numeric) != 1:
        remedies = [_plain_line(fit, x, f"Use only {x}") for x in design.numeric[:3]]
        return RequestError("A room needs one numeric predictor, and no other.", remedies=remedies)
    against = {"guess": _against_guessing, "collect": _against_collecting}
    return against.get(activity, _against_sampling)(fit)


def _against_sampling(fit: Fit) -> RequestError | None:
    if len(fit.sample.rows) < FEWEST_TO_SAMPLE:
        return RequestError(f"A class needs at least {FEWEST_TO_SAMPLE} rows to draw from.")
    if fit.design.is_line and fit.estimator.inference:
        return None
    return RequestError(
        "A class draws slopes. That needs a straight line, fitted by least squares.",
        remedies=[_plain_line(fit, fit.design.numeric[0], "Use such a line")],
    )


def _against_guessing(fit: Fit) -> RequestError | None:
    if fit.design.is_line and fit.formula.intercept and fit.estimator.inference:
        return None
    return RequestError(
        "A class guesses an intercept and a slope, and the least RSS wins. "
        "That needs a straight line with an intercept, fitted by least squares.",
        remedies=[_plain_line(fit, fit.design.numeric[0], "Use such a line")],
    )


def _against_collecting(fit: Fit) -> RequestError | None:
    sent = collected(fit)
    if len(sent) != 2 or len(fit.asked_for) != 1:
        reason = f"Students send one x and one y, and this model takes {listed(sent)}."
    elif fit.model.move and not set(sent) <= fit.sample.inputs.keys():
        reason = "Points of a computed column have been moved."
    elif others := [
        name
        for name in originals(fit.table, fit.sample.inputs)
        if fit.table.columns[name].kind != "number"
    ]:
        reason = f"Students can send only numbers, and {others[0]} holds something else."
    elif len(fit.sample.rows) > MOST_EARLIER_ROWS:
        reason = f"A class can add to at most {MOST_EARLIER_ROWS:,} rows."
    else:
        return None
    return RequestError(f"{reason} Open an empty room from the start page instead.")


def _plain_line(fit: Fit, x: str, label: str) -> Remedy:
    shape = {**plain_line(fit, x), "solver": None, "start": None}
    return Remedy(label, {**shape, **LEAST_SQUARES, "view": "guess"})

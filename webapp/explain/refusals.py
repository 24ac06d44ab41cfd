"""A refusal from the core, given the field at fault, the ways out and an HTTP status."""

from webapp import regression
from webapp.explain.remedies import LEAST_SQUARES
from webapp.formatting import row_list
from webapp.formula.tokens import ParseError
from webapp.messages import Refusal, Remedy, RequestError
from webapp.models import errors
from webapp.query.address import Address
from webapp.query.edits import NO_TERMS, leave_out
from webapp.query.spec import View, names_in
from webapp.tables import Reading, TableError, TableTooLarge, could_be_date

# The field at fault, and the label of the remedy that clears it.
FAULTS: dict[type[Refusal], tuple[str, str]] = {
    errors.BadWeights: ("weights", "Fit without weights"),
    errors.BadExclusion: ("exclude", "Reset the rows"),
    errors.BadFilter: ("where", "Use all rows"),
    errors.BadTestSet: ("test", "Hold no rows out"),
    errors.BadUncertainties: ("sigma", "Fit without uncertainties"),
    errors.BadClusters: ("cluster", ""),
    errors.NoClusters: ("se", ""),
    errors.BadLags: ("lags", "Choose the lags for me"),
    errors.BadComparison: ("versus", "Remove the other models"),
    errors.BadMove: ("move", "Reset the points"),
    errors.BadResponse: ("y", ""),
    errors.BadTerms: ("x", ""),
    errors.TooLarge: ("x", ""),
    regression.NoVariation: ("x", ""),
    regression.NeedsScaling: ("scale", "Scale the columns"),
    regression.BadStart: ("start", "Start from zero"),
    regression.UnsuitableSolver: ("solver", "Use the automatic solver"),
}
PARSED = {"formula": "formula", "filter": "where", "definition": "let", "test set": "test"}
SEE_READING = Remedy("See how it was read", {"view": "reading"})


def with_reading(refusal: RequestError, view: View) -> RequestError:
    """On a page, a refusal of the data itself also leads to how the file was read."""
    name = (refusal.field or "").partition(".")[0]
    if view.view != "reading" and name in ("data", "x", "y", *names_in(Reading)):
        refusal.remedies = [*refusal.remedies, SEE_READING]
    return refusal


def explained(error: Refusal, address: Address) -> RequestError:
    if isinstance(error, RequestError):
        return error
    field, clear = next(
        (FAULTS[kind] for kind in type(error).__mro__ if kind in FAULTS), (None, "")
    )
    found = RequestError(error.message, field=field)
    if field and clear:
        found.remedies = [Remedy(clear, {field: None})]
    if isinstance(error, errors.BadResponse | errors.BadTerms) and "formula" in address:
        found.field = "formula"
    match error:
        case TableError():
            found.field, found.remedies = error.option or "data", error.choices
            found.status = 413 if isinstance(error, TableTooLarge) else found.status
        case ParseError():
            found.field, found.position = PARSED[error.subject], error.position
        case errors.TooFewRows():
            found.field = "data"
            if "exclude" in address:
                found.remedies = [Remedy("Put the rows back", {"exclude": None})]
        case errors.NoClusters():
            found.remedies = [Remedy(f"Cluster by {c}", {"cluster": c}) for c in error.likely]
        case errors.BadComparison(rows=[], place=place) if place:
            rest = list(dict.fromkeys(address.all("versus")))
            del rest[place - 1]
            found.remedies = [Remedy("Remove that model", {"versus": rest})]
        case errors.AboutRows(rows=[_, *_] as rows):
            found.remedies = [Remedy(f"Leave out {row_list(rows)}", leave_out(address, rows))]
        case errors.BadSimulation(name="estimator"):
            found.remedies = [Remedy("Use least squares", LEAST_SQUARES)]
        case errors.BadSimulation(name=name, instead=instead):
            found.field = name
            if instead:
                found.remedies = [Remedy(f"Draw {instead:,}", {name: str(instead)})]
        case errors.NoSuchLevel():
            found.field = f"reference.{error.column}"
            found.remedies = [Remedy(f"Use {error.first} as the baseline", {found.field: None})]
        case errors.LoneLevels():
            kinds = ["number"] if any(map(str.isdigit, error.example)) else []
            kinds += ["date"] if could_be_date(error.example) else []
            found.remedies = [
                Remedy("Choose for me", dict.fromkeys(("x", "formula"))),
                *(Remedy(f"Read it as {kind}s", {f"kind.{error.column}": kind}) for kind in kinds),
                Remedy("Fit every level", {**NO_TERMS, "formula": error.insisting}),
            ]
    return found

"""A refusal from the core, given the field at fault, the ways out and an HTTP status."""

from webapp import regression
from webapp.formatting import row_list
from webapp.formula.tokens import ParseError
from webapp.messages import Refusal, Remedy, RequestError
from webapp.models import errors
from webapp.query.address import Address
from webapp.query.edits import NO_TERMS, leave_out
from webapp.tables import TableError, TableTooLarge

# The field at fault, and the label of the remedy that clears it.
FAULTS: dict[type[Refusal], tuple[str, str]] = {
    errors.BadWeights: ("weights", "Fit without weights"),
    errors.BadExclusion: ("exclude", "Reset the rows"),
    errors.BadFilter: ("where", "Use all rows"),
    errors.BadMove: ("move", "Reset the points"),
    errors.BadResponse: ("y", ""),
    errors.BadTerms: ("x", ""),
    errors.TooLarge: ("x", ""),
    regression.NoVariation: ("x", ""),
    regression.NeedsScaling: ("scale", "Scale the columns"),
    regression.BadStart: ("start", "Start from zero"),
    regression.UnsuitableSolver: ("solver", "Use the automatic solver"),
}
PARSED = {"formula": "formula", "filter": "where", "definition": "let"}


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
        case errors.UndefinedTerm(rows=[_, *_] as rows) | errors.BadFilter(rows=[_, *_] as rows):
            found.remedies = [Remedy(f"Leave out {row_list(rows)}", leave_out(address, rows))]
        case errors.NoSuchLevel():
            found.field = f"reference.{error.column}"
            found.remedies = [Remedy(f"Use {error.first} as the baseline", {found.field: None})]
        case errors.LoneLevels():
            kinds = ("number", "date") if any(map(str.isdigit, error.example)) else ()
            found.remedies = [
                Remedy("Choose for me", dict.fromkeys(("x", "formula"))),
                *(Remedy(f"Read it as {kind}s", {f"kind.{error.column}": kind}) for kind in kinds),
                Remedy("Fit every level", {**NO_TERMS, "formula": error.insisting}),
            ]
    return found

"""Keeps the pickers and the formula box in step.

The controls send both, and `was`, the formula that they were drawn from. Whatever differs from
`was` is the user's edit, so a tick keeps the parts of a formula that no picker can express.
"""

from itertools import combinations
from math import comb

from webapp.formula.formula import Factor, Formula, Term, in_order
from webapp.formula.parser import FUNCTIONS, read_formula
from webapp.messages import RequestError
from webapp.query.address import Address
from webapp.query.columns import find_column
from webapp.query.edits import of_formula
from webapp.query.rereading import after_reading
from webapp.query.spec import read_spec, tied_to
from webapp.settings import Limits
from webapp.tables import Table

MOST_OFFERED = 150
PICKERS = ("y", "x", "degree", "intercept", "as", "interactions", "was")


def offered(table: Table, formula: Formula | None) -> list[str]:
    """The columns that get a picker. The formula box reaches the rest."""
    used = [formula.response.column, *formula.predictors][:MOST_OFFERED] if formula else []
    chosen = set(list(dict.fromkeys([*used, *table.columns]))[:MOST_OFFERED])
    return [name for name in table.columns if name in chosen]


def apply_pickers(address: Address, table: Table, limits: Limits) -> Address:
    """Turn what the controls sent into an ordinary address."""
    if "overlay" in address:
        runs = [*address.all("also"), ",".join(address.all("overlay"))]
        return address.changed({"also": runs, "overlay": None})
    if "reread" in address:
        return after_reading(address, table, limits)
    if "was" not in address:
        return address
    if "formula" in address and address.get("formula") != address.get("was"):
        return address.without(*PICKERS, *tied_to("terms"))
    before = read_formula(address.get("was"), table, limits)
    after = _edited(before, address, table, limits)
    if after == before:
        return address.without(*PICKERS).changed(of_formula(before, table, address.get("was")))
    if after.predictors.keys() != before.predictors.keys():
        address = address.without("at")
    return address.without(*PICKERS, *tied_to("terms")).changed(of_formula(after, table))


def _edited(before: Formula, address: Address, table: Table, limits: Limits) -> Formula:
    model = read_spec(Address(pair for pair in address if pair[0] in PICKERS), limits).terms
    functions = address.under("as")

    def shaped(factor: Factor) -> Factor:
        function = functions.get(factor.column)
        first = before.predictors.get(factor.column, before.response)
        if function in (None, first.function or "plain") or factor.function != first.function:
            return factor
        power = 1 if function == "factor" else factor.power
        return Factor(factor.column, function if function in FUNCTIONS else None, power)

    y = find_column(model.y or before.response.column, table, "y").name
    ticked = [find_column(name, table, "x").name for name in model.x if name != y]
    if model.x == (y,):
        ticked = [before.response.column]  # predicting the only predictor swaps the two
    gone = {y, *offered(table, before)} - set(ticked)
    terms = [
        tuple(map(shaped, term))
        for term in before.terms
        if not any(factor.column in gone for factor in term)
    ]
    added = [Factor(name) for name in ticked if name not in before.predictors]
    formula = Formula(before.response, (*terms, *((factor,) for factor in added)))
    if model.degree != before.degree:
        formula = formula.of_degree(model.degree, table)
    terms = [term for term in formula.terms if len(term) == 1 or "interactions" in address]
    if "interactions" in address:
        mains = list(formula.predictors.values())
        terms += _pairs(mains, added if before.has_interactions else mains, limits)
    response = shaped(before.response) if y == before.response.column else Factor(y)
    return Formula(response, in_order(terms), model.intercept)


def _pairs(mains: list[Factor], new: list[Factor], limits: Limits) -> list[Term]:
    """The interactions that the new predictors take part in."""
    if comb(len(mains), 2) - comb(len(mains) - len(new), 2) > limits.terms:
        message = f"Every pair of these columns makes more than {limits.terms:,} terms."
        raise RequestError(message, field="interactions")
    fresh = set(new)
    return [pair for pair in combinations(mains, 2) if fresh.intersection(pair)]

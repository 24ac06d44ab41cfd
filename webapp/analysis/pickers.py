"""Keeps the pickers and the formula box in step.

The controls send both, and `was`, the formula that they were drawn from. Whatever differs from
`was` is the user's edit, so a tick keeps the parts of a formula that no picker can express.
"""

from itertools import combinations

import msgspec

from webapp.analysis.address import Address
from webapp.analysis.columns import find_column
from webapp.analysis.formula import Factor, Formula, in_order, powers_of
from webapp.analysis.grammar import FUNCTIONS, read_formula
from webapp.analysis.spec import read_spec
from webapp.messages import Refusal
from webapp.settings import Limits
from webapp.tables import Reading, Table

MOST_OFFERED = 150
LAYOUT = ("sheet", "table", "header", "delimiter")
PICKERS = ("y", "x", "degree", "intercept", "as", "interactions", "was")
TIED_TO_THE_FORMULA = ("start", "guess", "tried", "reveal", "move", "across", "up", "plane")
TIED_TO_THE_COLUMNS = ("formula", "weights", "reference", "at", "exclude")
TIED_TO_THE_ROWS = ("exclude", "move", "page")


def offered(table: Table, formula: Formula | None) -> list[str]:
    """The columns that get a picker. The formula box reaches the rest."""
    used = [formula.response.column, *formula.predictors][:MOST_OFFERED] if formula else []
    chosen = set(list(dict.fromkeys([*used, *table.columns]))[:MOST_OFFERED])
    return [name for name in table.columns if name in chosen]


def layout(table: Table) -> str:
    """What decides which cells a row number means. `reread` sends the one that it leaves."""
    reading = table.reading
    return msgspec.json.encode({name: getattr(reading, name) for name in LAYOUT}).decode()


def before_reading(address: Address) -> Address:
    """Another sheet finds its own row of names."""
    left = _layout_left(address)
    if left and address.get("sheet") not in ("", left.sheet):
        return address.without("header", "column")
    return address


def _layout_left(address: Address) -> Reading | None:
    try:
        return msgspec.json.decode(address.get("reread"), type=Reading)
    except msgspec.DecodeError:
        return None


def apply_pickers(address: Address, table: Table, limits: Limits) -> Address:
    """Turn what the controls sent into an ordinary address."""
    if "overlay" in address:
        runs = [*address.all("also"), ",".join(address.all("overlay"))]
        return address.changed({"also": runs, "overlay": None})
    if "reread" in address:
        return _reread(address, table, limits)
    if "was" not in address:
        return address
    if "formula" in address and address.get("formula") != address.get("was"):
        return address.without(*PICKERS, *TIED_TO_THE_FORMULA)
    before = read_formula(address.get("was"), table, limits)
    after = _edited(before, address, table, limits)
    if after == before:
        return address.without(*PICKERS).changed(before.query(table, address.get("was")))
    if after.predictors.keys() != before.predictors.keys():
        address = address.without("at")
    return address.without(*PICKERS, *TIED_TO_THE_FORMULA).changed(after.query(table))


def _reread(address: Address, table: Table, limits: Limits) -> Address:
    """Drop the choices that were about other rows or columns than the table now has."""
    if _layout_left(address) and address.get("reread") != layout(table):
        address = address.without(*TIED_TO_THE_ROWS)
    if not _still_applies(address, table, limits):
        return address.without(*PICKERS, *TIED_TO_THE_FORMULA, *TIED_TO_THE_COLUMNS)
    return address if address.get("weights") in table.columns else address.without("weights")


def _still_applies(address: Address, table: Table, limits: Limits) -> bool:
    """Read another way, a file may have other columns than those that the address names."""
    try:
        if "formula" in address:
            read_formula(address.get("formula"), table, limits)
    except Refusal:
        return False
    return {*address.all("y"), *address.all("x")} <= table.columns.keys()


def _edited(before: Formula, address: Address, table: Table, limits: Limits) -> Formula:
    model = read_spec(Address(pair for pair in address if pair[0] in PICKERS), limits).model
    functions = address.under("as")

    def shaped(factor: Factor) -> Factor:
        function = functions.get(factor.column)
        first = before.predictors.get(factor.column, before.response)
        if function is None or function == (first.function or "plain"):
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
    terms += powers_of(added, model.degree, table)
    mains = list(Formula(before.response, tuple(terms)).predictors.values())
    if model.degree != before.degree:
        joint = [t for t in terms if len(t) > 1 and max(f.power for f in t) <= model.degree]
        terms = [*powers_of(mains, model.degree, table), *joint]
    if "interactions" not in address:
        terms = [term for term in terms if len(term) == 1]
    elif not before.has_interactions:
        if len(mains) * (len(mains) - 1) / 2 > limits.terms:
            message = f"Every pair of these columns makes more than {limits.terms:,} terms."
            raise Refusal(message, field="interactions")
        terms += combinations(mains, 2)
    response = shaped(before.response) if y == before.response.column else Factor(y)
    return Formula(response, in_order(terms), model.intercept)

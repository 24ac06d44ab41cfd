"""Keeps the pickers and the formula box in step.

The controls send both, and `was`, the formula that they were drawn from. Whatever differs from
`was` is the user's edit, so a tick keeps the parts of a formula that no picker can express.
"""

from itertools import combinations
from math import comb

from webapp.formula.computed import computed_names
from webapp.formula.expression import Operation
from webapp.formula.formula import Factor, Formula, Term, in_order
from webapp.formula.parser import read_formula
from webapp.formula.shapes import SHAPES, has_shapes, shape_of, with_shape
from webapp.formula.transforms import TRANSFORMS
from webapp.messages import RequestError
from webapp.query.address import Address
from webapp.query.columns import find_column
from webapp.query.edits import of_formula
from webapp.query.spec import read_spec, tied_to
from webapp.settings import Limits
from webapp.tables import Table

MOST_OFFERED = 150
PICKERS = ("y", "x", "degree", "intercept", "as", "interactions", "shape", "was")


def offered(table: Table, formula: Formula | None) -> list[str]:
    """The columns that get a picker. The formula box reaches the rest."""
    used = [formula.response.column, *formula.predictors][:MOST_OFFERED] if formula else []
    chosen = set(
        list(dict.fromkeys([*used, *computed_names(table), *table.columns]))[:MOST_OFFERED]
    )
    return [name for name in table.columns if name in chosen]


def transform_of(factor: Factor) -> str:
    """Its value in the picker of transforms."""
    return "typed" if isinstance(factor.function, Operation) else factor.function or "plain"


def apply_pickers(address: Address, table: Table, limits: Limits) -> Address:
    """Turn what the controls sent into an ordinary address."""
    if "overlay" in address:
        runs = [*address.all("also"), ",".join(address.all("overlay"))]
        return address.changed({"also": runs, "overlay": None})
    if "was" not in address:
        return address
    if "formula" in address and address.get("formula") != address.get("was"):
        return address.without(*PICKERS, *tied_to("terms"))
    before = read_formula(address.get("was"), table, limits)
    after = _edited(before, address, table, limits)
    if after == before:
        return address.without(*PICKERS).changed(of_formula(before, table, address.get("was")))
    if after.predictors.keys() != before.predictors.keys():
        address = address.without("at", "xlabel", "find", "unknowns")
    if after.response.column != before.response.column:
        address = address.without("ylabel", "sigma", "find", "unknowns")
    return address.without(*PICKERS, *tied_to("terms")).changed(of_formula(after, table))


def _edited(before: Formula, address: Address, table: Table, limits: Limits) -> Formula:
    model = read_spec(Address(pair for pair in address if pair[0] in PICKERS), limits).terms
    functions = address.under("as")

    def shaped(factor: Factor) -> Factor:
        choice = functions.get(factor.column)
        first = before.predictors.get(factor.column, before.response)
        if choice in (None, transform_of(first)) or factor.function != first.function:
            return factor
        function = choice if choice in (*TRANSFORMS, "factor") else None
        return factor._replace(function=function, power=1 if choice == "factor" else factor.power)

    def bare(name: str, field: str) -> Factor:
        if name in before.inline:
            return Factor(name, inline=before.inline[name])
        return Factor(find_column(name, table, field).name)

    y = bare(model.y or before.response.column, "y")
    ticked = {name: bare(name, "x") for name in model.x if name != y.column}
    if model.x == (y.column,):  # predicting the only predictor swaps the two
        ticked = {before.response.column: before.response.bare}
    gone = {y.column, *offered(table, before), *before.inline} - ticked.keys()
    terms = [
        tuple(map(shaped, term))
        for term in before.terms
        if not any(factor.column in gone for factor in term)
    ]
    added = [factor for name, factor in ticked.items() if name not in before.predictors]
    formula = Formula(before.response, (*terms, *((factor,) for factor in added)))
    if model.degree != before.degree:
        formula = formula.of_degree(model.degree, table)
    terms = [term for term in formula.terms if len(term) == 1 or "interactions" in address]
    if "interactions" in address:
        mains = list(formula.predictors.values())
        terms += _pairs(mains, added if before.has_interactions else mains, limits)
    response = shaped(before.response) if y.column == before.response.column else y
    after, shape = Formula(response, in_order(terms), model.intercept), address.get("shape")
    if shape in SHAPES and all(has_shapes(each, table) for each in (before, after)):
        return after if shape == shape_of(before) else with_shape(after, SHAPES[shape])
    return after


def _pairs(mains: list[Factor], new: list[Factor], limits: Limits) -> list[Term]:
    """The interactions that the new predictors take part in."""
    if comb(len(mains), 2) - comb(len(mains) - len(new), 2) > limits.terms:
        message = f"Every pair of these columns makes more than {limits.terms:,} terms."
        raise RequestError(message, field="interactions")
    fresh = set(new)
    return [pair for pair in combinations(mains, 2) if fresh.intersection(pair)]

"""Adding and removing computed columns from the controls, with the model following along."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from webapp.formatting import digits_for, plain
from webapp.formula.calculus import propagated
from webapp.formula.computed import (
    ComputedColumn,
    defined_name,
    lineage,
    originals,
)
from webapp.formula.evaluation import evaluate
from webapp.formula.expression import ATOM, Variable, columns_in, label, precedence, source
from webapp.formula.expression_parser import read_expression
from webapp.formula.formula import Formula
from webapp.formula.parser import read_formula
from webapp.formula.tokens import ParseError, names_within, quoted, with_names
from webapp.messages import Refusal, RequestError
from webapp.models.memo import Memo
from webapp.query.address import Address, Changes
from webapp.query.analysis import analyse, definitions, settle_formula, with_computed
from webapp.query.columns import find_column
from webapp.query.edits import NO_TERMS, of_formula
from webapp.query.filters import clauses_of
from webapp.query.names import read_part
from webapp.query.spec import OF_A_COLUMN, Terms, tied_to
from webapp.settings import Limits
from webapp.tables import Table, UnreadableValue, read_number


class Change(NamedTuple):
    label: str
    name: str  # of the new column
    expression: str

    @property
    def takes_a_number(self) -> bool:
        return "{by}" in self.expression


CHANGES = {
    "reciprocal": Change("reciprocal, 1/x", "1/{x}", "1 / {x}"),
    "square": Change("square, x²", "{x}²", "{x}^2"),
    "root": Change("square root, √x", "√{x}", "sqrt({x})"),
    "log": Change("natural log, ln x", "ln {x}", "log({x})"),
    "log10": Change("log to base 10", "log₁₀ {x}", "log10({x})"),
    "centre": Change("centred on its mean", "{x} centred", "{x} - {mean}"),
    "standardise": Change("standardised (z-score)", "{x} standardised", "({x} - {mean}) / {sd}"),
    "multiply": Change("multiplied by…", "{x}×{by}", "{x} * {by}"),
    "divide": Change("divided by…", "{x}/{by}", "{x} / {by}"),
    "subtract": Change("minus…", "{x}−{by}", "{x} - {by}"),
}


def apply_new_column(address: Address, read: Memo[Table], limits: Limits) -> Address:
    """`new` is a definition, `new.of`, `new.as` and `new.by` pick one, and `drop` removes one."""
    tidied = address.without("new", "drop")
    if "drop" in address:
        table = with_computed(read, address, limits).value
        return tidied.changed(_dropping(address.get("drop"), tidied, table, limits))
    if typed := address.get("new").strip():
        return _defining(typed, tidied, read, limits)
    if not (change := CHANGES.get(address.get("new.as"))):
        return tidied
    table = with_computed(read, address, limits).value
    old = find_column(address.get("new.of"), table, "new.of").name
    by, by_name = _number(address, table, limits) if change.takes_a_number else ("", "")
    has_signs = any(sign in old for sign in "/×−√ ") and old not in read.value.columns
    new = change.name.format(x=f"({old})" if has_signs else old, by=by_name)
    while new in read.value.columns:
        new += "′"
    moments = _moments(old, table, read, tidied, limits) if "{mean}" in change.expression else {}
    expression = change.expression.format(x=quoted(old), by=by, **moments).replace("- -", "+ ")
    defined = _defining(f"{quoted(new)} = {expression}", tidied, read, limits)
    formula = _formula(tidied, table, limits)
    uses = [f for f in (formula.response, *formula.factors) if f.column == old] if formula else []
    if not formula or not uses or any(factor.function for factor in uses):
        return defined
    # Whoever changes a column of the model wants the new one in its place.
    text = with_names(formula.text(table), {old: new})
    if formula.response.column == old and (sigma := address.get("sigma")) in table.columns:
        changed = read_expression(expression, "definition", table, limits)
        carried = source(propagated(changed, Variable(sigma)))
        defined = _defining(f"{quoted(f'σ of {new}')} = {carried}", defined, read, limits)
        defined = defined.changed({"sigma": f"σ of {new}"})
    return defined.changed(_refitting(text, with_computed(read, defined, limits).value, limits))


def _defining(text: str, address: Address, read: Memo[Table], limits: Limits) -> Address:
    """A name that is defined already gets the new meaning, where it stands."""
    name, lets = defined_name(text), address.all("let")
    names = [defined_name(each) for each in lets]
    place = names.index(name) if name and name in names else len(lets)
    defined = address.changed({"let": [*lets[:place], text, *lets[place + 1 :]]})
    try:
        with_computed(read, defined, limits)
    except Refusal as error:
        refusal = RequestError(error.message, field="new")
        refusal.position = error.position if isinstance(error, ParseError) else None
        raise refusal from None
    return defined


def _dropping(name: str, address: Address, table: Table, limits: Limits) -> Changes:
    """With all that is computed from it. The model goes back to the column that it came from."""
    lets = definitions(address, table)
    lines = {each: [column.name for column in lineage(table, [each])] for each in lets}
    gone = {each for each in lets if name in lines[each] or each == f"σ of {name}"}
    clauses = clauses_of(address.get("where"), table, limits)
    changes: Changes = {
        "let": [text for each, text in lets.items() if each not in gone],
        **{option: None for option in OF_A_COLUMN if address.get(option) in gone},
        **{
            key: [t for t in address.all(key) if gone.isdisjoint(names_within(t))]
            for key in ("test", "versus")
        },
        **{f"at.{each}": None for each in gone},
    }
    if (
        sigma := address.get("sigma")
    ) == f"σ of {name}" and sigma in lets:  # back to the column it was carried from
        carried = table.columns[sigma]
        assert isinstance(carried, ComputedColumn)
        changes = {**changes, "sigma": columns_in(carried.expression)[-1]}
    if (kept := clauses.without(gone)) != clauses:
        changes = {**changes, "where": kept.text(table)}
    if not (formula := _formula(address, table, limits)):
        return changes
    back = {
        each: [earlier for earlier in lines[each] if earlier not in gone][-1]
        for each in gone
        if [table.columns[one].kind for one in originals(table, [each])] == ["number"]
        and table.columns[each].kind == "number"
    }
    lost = gone - back.keys()
    terms = [t for t in formula.terms if all(lost.isdisjoint(columns_in(f.expression)) for f in t)]
    if not terms or lost.intersection(columns_in(formula.response.expression)):
        return {**changes, **dict.fromkeys(tied_to("terms")), **NO_TERMS}
    text = with_names(replace(formula, terms=tuple(terms)).text(table), back)
    return (
        changes if text == formula.text(table) else {**changes, **_refitting(text, table, limits)}
    )


def _formula(address: Address, table: Table, limits: Limits) -> Formula | None:
    with suppress(Refusal):
        return settle_formula(table, read_part(Terms, address), limits)[0]
    return None


def _refitting(text: str, table: Table, limits: Limits) -> Changes:
    formula = read_formula(text, table, limits)
    return {**dict.fromkeys(tied_to("terms")), **of_formula(formula, table)}


def _number(address: Address, table: Table, limits: Limits) -> tuple[str, str]:
    """A number as the table would write it, or arithmetic such as 2π: as code, and for a name."""
    typed = address.get("new.by").strip()
    with suppress(UnreadableValue):
        typed = plain(read_number(typed, table.reading.decimal))
    with suppress(Refusal):
        value = read_expression(re.sub(r"(?<=\d) ?(pi|π)", "*pi", typed), "number", table, limits)
        if not columns_in(value) and np.isfinite(evaluate(value, {})):
            shown = label(value).replace("*pi", "π").replace("pi", "π")
            if precedence(value) == ATOM:
                return source(value), shown
            return f"({source(value)})", shown if shown.isalnum() else f"({shown})"
    raise RequestError("Type a number, such as 1000 or 2π.", field="new.by")


def _moments(
    name: str, table: Table, read: Memo[Table], address: Address, limits: Limits
) -> dict[str, str]:
    """The mean and SD of the rows in use, written out, so that they hold for new rows too."""
    values = table.columns[name].values
    with suppress(Refusal):
        values = values[analyse(read, address, limits).fit.sample.rows]
    if len(values := values[~np.isnan(values)]) < 2 or values.min() == values.max():
        raise RequestError(f"{name} does not vary in the rows used.", field="new.of")
    size = np.abs(values).max()  # squares of the values themselves could overflow
    mean, sd = float(np.mean(values / size) * size), float(np.std(values / size, ddof=1) * size)
    return {"mean": plain(mean, digits_for(mean, sd) + 3), "sd": plain(sd, 7)}

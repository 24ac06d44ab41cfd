"""Which rows a filter keeps, and which a test set holds out, in words."""

from collections.abc import Iterator

from webapp.formatting import listed, number
from webapp.formula.clauses import Clauses
from webapp.formula.computed import ComputedColumn, lineage
from webapp.formula.expression import (
    PRECEDENCE,
    SPACED,
    Leaf,
    Variable,
    precedence,
    spelled,
)
from webapp.formula.expression_parser import unknown_levels
from webapp.messages import Notice, counted
from webapp.models.fit import Fit
from webapp.models.holdout import held_out

IN_WORDS = {
    **SPACED,
    **{"==": "{} is {}", "!=": "{} is not {}", "<=": "{} ≤ {}", ">=": "{} ≥ {}"},
    **{"*": "{} × {}", "-": "{} − {}", "negative": "−{}"},
}


def rows_in_use(fit: Fit) -> str:
    """Empty if there is no filter."""
    if not fit.sample.condition:
        return ""
    clauses = Clauses.of(fit.sample.condition, fit.table)
    parts = [f"{name} is {listed(levels, 6, 'or')}" for name, levels in clauses.levels.items()]
    for name in dict.fromkeys(name for name, _ in clauses.bounds):
        low, high = (clauses.bounds.get((name, sign)) for sign in (">=", "<="))
        one_end = f"≥ {low}" if low else f"≤ {high}"
        parts.append(f"{name} is from {low} to {high}" if low and high else f"{name} {one_end}")
    for other in clauses.others:
        text, is_alone = spelled(other, _plain, IN_WORDS), other is fit.sample.condition
        parts.append(text if is_alone or precedence(other) > PRECEDENCE["or"] else f"({text})")
    return f"{counted(len(fit.sample.rows), 'row')} where {', and '.join(parts)}"


def test_set(fit: Fit) -> str:
    """Empty if there is none."""
    if not (test := held_out(fit)):
        return ""
    split, count = fit.sample.split, counted(len(fit.sample.held_out), "row")
    which = f"where {spelled(split, _plain, IN_WORDS)}" if split else "drawn at random"
    errors = f"{number(fit.mean_square**0.5)} in training, {number(test.rmse)} on the test"
    return f"Test set: {count} {which}. RMSE {errors}."


def unscored_notices(fit: Fit) -> Iterator[Notice]:
    if (test := held_out(fit)) and test.skipped:
        yield Notice(
            "test_rows_skipped",
            f"The test error leaves out {counted(test.skipped, 'row')} with a level that the "
            "training rows lack, or an undefined term.",
            prominent=True,
        )


def level_notices(fit: Fit) -> Iterator[Notice]:
    """Text that matches nothing is most often a typo. A snapshot may simply lack those rows."""
    columns = lineage(fit.table, fit.sample.columns)
    expressions = [c.expression for c in columns if isinstance(c, ComputedColumn)]
    for expression in (*expressions, *fit.sample.conditions):
        for text in unknown_levels(expression, fit.table):
            yield Notice("unknown_level", text, prominent=not fit.table.is_typed)


def _plain(leaf: Leaf) -> str:
    return leaf.name if isinstance(leaf, Variable) else leaf.label or leaf.text

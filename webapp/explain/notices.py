"""Everything about a fit that must not happen silently."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from webapp.explain.conventions import lambda_elsewhere
from webapp.explain.equation import equation
from webapp.explain.rows import level_notices, unscored_notices
from webapp.explain.runs import run_notices
from webapp.explain.standard_errors import error_notices
from webapp.explain.uncertainties import weight_notices
from webapp.formatting import listed, number, row_list, share
from webapp.formula.computed import lineage
from webapp.messages import Notice, Remedy, counted
from webapp.models.fit import Fit
from webapp.models.solving import Solution
from webapp.query.address import Changes
from webapp.query.analysis import Analysis
from webapp.query.edits import excluding
from webapp.query.rereading import layout
from webapp.tables import Table

MOST_NAMED = 4
SHOW_UNUSED = Remedy("Show them", {"view": "data", "unused": "1", "page": None})


def notices(analysis: Analysis, solved: Solution) -> list[Notice]:
    fit = analysis.fit
    columns = lineage(fit.table, fit.sample.columns)
    about_columns = [notice for column in columns for notice in column.notices]
    found = [
        *run_notices(fit, solved),
        *([_guessed(fit)] if analysis.guessed else []),
        *_about_the_model(fit),
        *error_notices(fit),
        *_about_the_rows(fit),
        *unscored_notices(fit),
        *islice(level_notices(fit), MOST_NAMED),
        *about_columns[: 2 * MOST_NAMED],
        *table_notices(fit.table, fit.model.exclude),
    ]
    return sorted(found, key=lambda notice: not notice.prominent)


def table_notices(table: Table, excluded: Sequence[int] = ()) -> Iterator[Notice]:
    """The reader may suggest leaving rows out. That adds to the user's own, and is said once."""
    for notice in table.notices:
        remedies, suggested = [], set[int]()
        for remedy in notice.remedies:
            changes: Changes = {**remedy.changes, "reread": layout(table)}
            if "exclude" in changes:
                suggested = set(map(int, str(changes["exclude"]).split(",")))
                changes = excluding([*excluded, *suggested])
            remedies.append(Remedy(remedy.label, changes))
        if not (suggested and suggested.issubset(excluded)):
            yield replace(notice, remedies=remedies)


def _guessed(fit: Fit) -> Notice:
    chosen = f"{fit.formula.response.column} from {listed(fit.formula.predictors)}"
    text = f"Slopewise guessed that you want to predict {chosen}. You can pick other columns."
    return Notice("guessed", text)


def _about_the_model(fit: Fit) -> Iterator[Notice]:
    problem = fit.design.problem
    if problem.parameters > problem.rows and not fit.estimator.penalty:
        yield Notice(
            "underdetermined",
            f"With {counted(problem.parameters, 'term')} and only {counted(problem.rows, 'row')}, "
            "endless fits are equally good. This is the one with the smallest coefficients (the "
            "minimum norm), and its R² says nothing about new rows.",
            [
                Remedy("Try ridge", {"penalty": "ridge"}),
                Remedy("Try the lasso", {"penalty": "lasso", "solver": None}),
            ],
            prominent=True,
        )
    if fit.estimator.penalty:
        source = (
            "the best in cross-validation" if fit.estimator.strength is None else "as you set it"
        )
        yield Notice(
            "penalised",
            f"Coefficients are shrunk by {fit.estimator.label}, with λ = "
            f"{number(fit.strength)}, {source}. {lambda_elsewhere(fit)}",
        )
    elif dependent := dependencies(fit):
        more = f"; and {len(dependent) - MOST_NAMED:,} more" if len(dependent) > MOST_NAMED else ""
        tail = (
            "It adds nothing, so it was"
            if len(dependent) == 1
            else "They add nothing, so they were"
        )
        yield Notice(
            "collinear",
            f"{'; '.join(dependent[:MOST_NAMED])}{more}. {tail} left out.",
            prominent=True,
        )
    if (robust := fit.reweighted) and not robust.converged:
        text = (
            f"Huber’s weights were still changing after {robust.rounds} "
            "rounds, so the last digits are unsure."
        )
        yield Notice("not_converged", text, prominent=True)
    for name in (fit.formula.response.column, *fit.design.numeric):
        if origin := fit.table.columns[name].origin:
            yield Notice("date_origin", f"{name} counts in days from {origin.date().isoformat()}.")


def dependencies(fit: Fit) -> list[str]:
    """For each dependent term, what it depends on, in words."""
    names, constant = fit.design.encoding.shown_names, fit.formula.intercept
    phrases = []
    for index, earlier in fit.least_squares.dependencies.items():
        others = [names[other] for other in earlier if other or not constant]
        if not others:
            relation = "is the same in every row"
        elif len(earlier) == 1:
            relation = f"is a multiple of {others[0]}"
        else:
            others += ["the intercept"] * (len(earlier) - len(others))
            relation = f"is a combination of {listed(others)}"
        phrases.append(f"{names[index]} {relation}")
    return phrases


def _about_the_rows(fit: Fit) -> Iterator[Notice]:
    sample, model = fit.sample, fit.model
    gaps = f"gaps in {listed(sample.columns_with_gaps, 3)}"
    for rows, reason in ((sample.gaps, gaps), (sample.weightless, "a weight of 0")):
        if len(rows):
            which = f" ({row_list((rows + 1).tolist())})" if len(rows) <= 5 else ""
            text = f"Left out {counted(len(rows), 'row')} with {reason}{which}."
            yield Notice("rows_dropped", text, [SHOW_UNUSED])
    yield from weight_notices(fit)
    earlier = ""
    if before := fit.before_edits:
        was = equation(before.design, before.optimum.coefficients).shown
        earlier = f" Before: {was}, with R² {share(before.statistics.r2)}."
    if model.exclude:
        remedy = Remedy(
            "Put it back" if len(model.exclude) == 1 else "Put them back", {"exclude": None}
        )
        yield Notice("rows_excluded", f"You left out {row_list(model.exclude)}.{earlier}", [remedy])
    if model.move:
        text = (
            f"This view moves {row_list(sorted({row for row, _, _ in model.move}))} "
            "away from the stored data."
        )
        yield Notice("rows_moved", text, [Remedy("Reset", {"move": None})], prominent=True)

"""Everything about a fit that must not happen silently."""

from collections.abc import Iterator
from dataclasses import replace

from webapp.analysis.equation import equation
from webapp.analysis.fitting import Analysis
from webapp.analysis.pickers import layout
from webapp.analysis.prose import listed, number, row_list, share
from webapp.analysis.solving import solution
from webapp.messages import Notice, Remedy, counted

MOST_NAMED = 4
SHOW_UNUSED = Remedy("Show them", {"view": "data", "unused": "1", "page": None})


def notices(analysis: Analysis) -> list[Notice]:
    columns = (analysis.table.columns[name] for name in analysis.design.inputs)
    about_columns = [notice for column in columns for notice in column.notices]
    found = [
        *solution(analysis).notices,
        *_about_the_model(analysis),
        *_about_the_rows(analysis),
        *about_columns[: 2 * MOST_NAMED],
        *_about_the_table(analysis),
    ]
    return sorted(found, key=lambda notice: not notice.prominent)


def _about_the_table(analysis: Analysis) -> Iterator[Notice]:
    """The reader may suggest leaving a row out. That adds to the user's own, and is said once."""
    excluded = set(map(str, analysis.spec.model.exclude))
    for notice in analysis.table.notices:
        suggested = [str(r.changes["exclude"]) for r in notice.remedies if "exclude" in r.changes]
        if not suggested:  # the others read the file anew, which may change its columns
            anew = [
                Remedy(r.label, {**r.changes, "reread": layout(analysis.table)})
                for r in notice.remedies
            ]
            yield replace(notice, remedies=anew)
        elif not excluded.issuperset(suggested[0].split(",")):
            rows = ",".join([*sorted(excluded), suggested[0]])
            yield replace(notice, remedies=[Remedy(notice.remedies[0].label, {"exclude": rows})])


def _about_the_model(analysis: Analysis) -> Iterator[Notice]:
    formula, problem = analysis.formula, analysis.design.problem
    if analysis.guessed:
        chosen = f"{formula.response.column} from {listed(formula.predictors)}"
        yield Notice(
            "guessed",
            f"Slopewise guessed that you want to predict {chosen}. You can pick other columns.",
        )
    if analysis.kind_name == "wide":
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
    if analysis.spec.model.penalty:
        source = (
            "the best in cross-validation"
            if analysis.spec.model.strength is None
            else "as you set it"
        )
        yield Notice(
            "penalised",
            f"Coefficients are shrunk by {analysis.kind.label}, with λ = "
            f"{number(analysis.strength)}, {source}.",
        )
    elif dependent := dependencies(analysis):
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
    if analysis.kind_name == "huber" and not analysis.huber.converged:
        text = (
            f"Huber’s weights were still changing after {analysis.huber.rounds} "
            "rounds, so the last digits are unsure."
        )
        yield Notice("not_converged", text, prominent=True)
    for name in analysis.design.numeric:
        if origin := analysis.table.columns[name].origin:
            yield Notice("date_origin", f"{name} counts in days from {origin.date().isoformat()}.")


def dependencies(analysis: Analysis) -> list[str]:
    """For each dependent term, what it depends on, in words."""
    names, constant = analysis.design.encoding.names, analysis.formula.intercept
    phrases = []
    for index, earlier in analysis.least_squares.dependencies.items():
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


def _about_the_rows(analysis: Analysis) -> Iterator[Notice]:
    design, model = analysis.design, analysis.spec.model
    gaps = f"gaps in {listed(design.columns_with_gaps, 3)}"
    for rows, reason in ((design.gaps, gaps), (design.weightless, "a weight of 0")):
        if len(rows):
            which = f" ({row_list((rows + 1).tolist())})" if len(rows) <= 5 else ""
            text = f"Left out {counted(len(rows), 'row')} with {reason}{which}."
            yield Notice("rows_dropped", text, [SHOW_UNUSED])
    if model.weights:
        text = f"Each row counts by its {model.weights}, in the fit and in the scores."
        yield Notice("weighted", text, [Remedy("Count them equally", {"weights": None})])
    earlier = ""
    if before := analysis.before_edits:
        was = equation(before.design, before.model.coefficients).shown
        earlier = f" Before: {was}, with R² {share(before.statistics.r2)}."
    if model.exclude:
        remedy = Remedy(
            "Put it back" if len(model.exclude) == 1 else "Put them back", {"exclude": None}
        )
        yield Notice("rows_excluded", f"You left out {row_list(model.exclude)}.{earlier}", [remedy])
    # While a point is being dragged, a new line above the chart would move it under the hand.
    if model.move and analysis.spec.view.view != "drag":
        text = (
            f"This view moves {row_list(sorted({row for row, _, _ in model.move}))} "
            "away from the stored data."
        )
        yield Notice("rows_moved", text, [Remedy("Reset", {"move": None})], prominent=True)

"""What each tab of the result page shows. A tab's template has its name."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from webapp.analysis.anova import anova
from webapp.analysis.checks import checks, overall
from webapp.analysis.compare import comparison
from webapp.analysis.dragging import moved_rows
from webapp.analysis.fitting import Analysis
from webapp.analysis.guessing import as_equation, first_guess, guess_rss
from webapp.analysis.overfitting import overfitting
from webapp.analysis.prediction import entry_fields, predict_at, predict_point
from webapp.analysis.prose import plain
from webapp.analysis.sheet import sheet
from webapp.analysis.solvers import ITERATIVE, SOLVERS
from webapp.analysis.solving import overlays, shown_descent, solution
from webapp.analysis.source import Source
from webapp.analysis.spec import View
from webapp.analysis.steps import worked_steps
from webapp.analysis.terms import listed_terms
from webapp.analysis.words import sentences
from webapp.charts import effects, penalties, play
from webapp.charts.checks import check_charts
from webapp.charts.cost import cost_chart
from webapp.charts.descent import stage
from webapp.charts.fit import fit_chart
from webapp.charts.overfitting import degree_chart
from webapp.charts.plane import has_plane, plane_chart
from webapp.charts.residuals import residual_chart
from webapp.charts.slider import rate_slider
from webapp.charts.steps import baseline_charts
from webapp.messages import Refusal, Remedy
from webapp.tables import DELIMITERS, write_number

Content = dict[str, Any]
LABELS = {
    "fit": "Fit",
    "effects": "Effects",
    "descent": "Descent",
    "checks": "Checks",
    "predict": "Predict",
    "steps": "Steps",
    "compare": "Compare",
    "guess": "Play",
    "data": "Data",
}


def offered(analysis: Analysis | None, view: View) -> list[tuple[str, str, bool]]:
    """Each tab's name and label, and whether it is the one shown."""
    several = analysis and len(analysis.formula.predictors) > 1
    absent = {"guess" if several else "effects"}  # neither has anything to show then
    if view.hide:
        absent = LABELS.keys() - {"fit", "guess", "data"}
    shown = "guess" if view.view == "drag" else view.view
    return [
        (name, label, name == shown)
        for name, label in LABELS.items()
        if name == shown or name not in absent
    ]


def content(source: Source, analysis: Analysis | None, view: View) -> Content:
    if view.view == "data":
        page = sheet(source.table, analysis.design if analysis else None, view)
        return {"tab": "data", "sheet": page, "delimiters": [(name, name) for name in DELIMITERS]}
    if analysis is None:
        return {}
    if view.hide and view.view != "guess":
        return {"tab": "bare", "figure": play.bare_chart(analysis)}
    return {"tab": view.view, **TABS[view.view](analysis)}


def _fit(analysis: Analysis) -> Content:
    offers_plane = has_plane(analysis)
    in_depth = offers_plane and analysis.spec.view.plane
    first = plane_chart(analysis) if in_depth else fit_chart(analysis)
    about_the_model = penalties.model_charts(analysis)
    if "gd" in analysis.kind.solvers and analysis.affords("descent"):
        about_the_model.append(cost_chart(analysis, shown_descent(analysis)))
    return {
        **_tables(analysis),
        "has_plane": offers_plane,
        "figures": [first, residual_chart(analysis), *about_the_model[-1:]],
        "extras": about_the_model[:-1],
    }


def _effects(analysis: Analysis) -> Content:
    if len(analysis.formula.predictors) < 2:
        raise Refusal(
            "With one predictor, the fit’s own chart shows its effect. Tick another to compare.",
            remedies=[Remedy("See the fit", {"view": None})],
        )
    return {
        **_importance(analysis),
        "effects": analysis.remember("effects", lambda: effects.effect_charts(analysis)),
        "sampled": effects.rows_drawn(analysis),
    }


def _importance(analysis: Analysis) -> Content:
    ranked = min(analysis.design.problem.X.shape[1], effects.MOST_RANKED)
    return {"importance": effects.importance_chart(analysis), "ranked": ranked}


def _tables(analysis: Analysis) -> Content:
    return {
        "solved": solution(analysis),
        "listed_terms": listed_terms(analysis),
        "sentences": sentences(analysis),
        "anova": anova(analysis),
    }


def _descent(analysis: Analysis) -> Content:
    solved, others = shown_descent(analysis), overlays(analysis)
    staged = stage(analysis, solved, others)
    return {
        "solved": solved,
        "figures": staged.figures,
        "film": staged.film,
        "pair": staged.pair,
        "parameters": staged.parameters,
        "slider": rate_slider(solved),
        "overlays": [other.title for other in others],
        "methods": [
            (name, SOLVERS[name].label) for name in ITERATIVE if name in analysis.kind.solvers
        ],
    }


def _checks(analysis: Analysis) -> Content:
    verdicts = checks(analysis)
    figures = analysis.remember("check charts", lambda: check_charts(analysis))
    return {
        "summary": overall(verdicts),
        "checks": [(check, figures.get(check.name)) for check in verdicts],
    }


def _predict(analysis: Analysis) -> Content:
    point, mistake, fields = None, None, entry_fields(analysis)
    try:
        point = predict_point(analysis)
        if fields and not point:
            point = predict_at(analysis, {name: value for name, value, _ in fields})
    except Refusal as refusal:
        mistake = refusal
    errors = overfitting(analysis)
    return {
        "point": point,
        "point_mistake": mistake,
        "fields": fields,
        "figure": fit_chart(analysis, point),
        "errors": errors,
        "degree_figure": errors.degrees and degree_chart(analysis, errors.degrees),
    }


def _steps(analysis: Analysis) -> Content:
    steps = worked_steps(analysis)
    return {**vars(steps), "figures": baseline_charts(analysis, steps.model, steps.tss, steps.rss)}


def _compare(analysis: Analysis) -> Content:
    return dict(vars(comparison(analysis)))


def _guess(analysis: Analysis) -> Content:
    view = analysis.spec.view
    guess = view.guess or first_guess(analysis)
    return {
        "guess": guess,
        "typed_guess": [write_number(plain(v), analysis.table.reading.decimal) for v in guess],
        "rss": guess_rss(analysis, guess),
        "tried": [(as_equation(line), guess_rss(analysis, line)) for line in view.tried],
        "start": ",".join(map(plain, guess[not analysis.formula.intercept :])),
        "figure": play.guess_chart(analysis, guess, view.reveal and not view.hide),
    }


def _drag(analysis: Analysis) -> Content:
    return {"moved": moved_rows(analysis), "figure": play.drag_chart(analysis)}


def _report(analysis: Analysis) -> Content:
    found = {**_tables(analysis), "figures": [fit_chart(analysis), residual_chart(analysis)]}
    if len(analysis.formula.predictors) > 1:
        found |= _importance(analysis)
    with suppress(Refusal):
        found |= _checks(analysis)
    return found


TABS: dict[str, Callable[[Analysis], Content]] = {
    "fit": _fit,
    "effects": _effects,
    "descent": _descent,
    "checks": _checks,
    "predict": _predict,
    "steps": _steps,
    "compare": _compare,
    "guess": _guess,
    "drag": _drag,
    "report": _report,
}

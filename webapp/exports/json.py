"""A fit in the shape of the JSON routes."""

from dataclasses import asdict
from typing import Any

from webapp.explain.notices import notices
from webapp.explain.point import Point, point_as_dates, predict_point
from webapp.explain.remedies import require_line
from webapp.explain.simulation import caveats
from webapp.explain.unknowns import find_unknowns
from webapp.messages import RequestError
from webapp.models.anova import term_tests
from webapp.models.comparison import Comparison, nested_test
from webapp.models.diagnostics import diagnostics, influence
from webapp.models.fit import Fit
from webapp.models.holdout import held_out
from webapp.models.prediction import guess_rss
from webapp.models.selection import Selection, select
from webapp.models.simulation import Simulation, simulate
from webapp.models.solving import Solution
from webapp.query.analysis import Analysis

INVERSE = ("x", "std_error", "low", "high")
CHECKS = ("durbin_watson", "breusch_pagan_p", "shapiro_p", "reset_p", "vif", "most_influential")


def answer(analysis: Analysis) -> dict[str, Any]:
    fit, view, comparing = analysis.fit, analysis.spec.view, analysis.spec.comparing
    design, table, point = fit.design, fit.table, predict_point(fit, dict(view.at))
    columns = asdict(fit.coefficients)
    rows = zip(
        design.encoding.names, *(values.tolist() for values in columns.values()), strict=True
    )
    model = asdict(fit.statistics) | {"formula": fit.formula.text(table)}
    model["r"] = fit.correlation
    if fit.model.sigma:
        chi = fit.chi_square
        model |= {"chi2": fit.statistics.rss, "chi2_p": chi and chi.p}
    unknown = find_unknowns(fit, "; ".join(view.find), "find")
    further = [*(point.notices if point else []), *(unknown.notices if unknown else [])]
    if fit.estimator.penalty:
        model["lambda"] = fit.strength
    found: dict[str, Any] = {
        "data": {
            "rows": table.rows,
            "rows_used": len(design.sample.rows),
            "dropped_rows": design.sample.dropped + 1,
            "columns": [
                {"name": name, "kind": column.kind} for name, column in table.columns.items()
            ],
        },
        "coefficients": [dict(zip(["term", *columns], row, strict=True)) for row in rows],
        "model": model,
        "solver": _solver(analysis.solution),
        "checks": _checks(fit),
        "notices": [
            {"code": notice.code, "text": notice.text}
            for notice in notices(analysis, analysis.solution) + further
        ],
    }
    if unknown:
        if unknown.inverse.answers[0] != 1:
            raise RequestError(f"There is no single answer. {unknown.remarks[0]}", field="find")
        found["inverse"] = {name: getattr(unknown.inverse, name)[0] for name in INVERSE}
    if test := held_out(fit):
        found["test"] = {"rows": len(test.rows), "rmse": test.rmse, "r2": test.r2}
    if comparing.versus:
        found["comparison"] = _comparison(analysis.comparison)
    if comparing.subsets:
        found["subsets"] = _subsets(select(fit, analysis.spec.run.seed))
    if comparing.term_tests:
        found["term_tests"] = [
            {"term": term, "df": each.df_top, "f": each.f, "p": each.p}
            for term, each in term_tests(fit).items()
        ]
    if analysis.spec.simulating.simulate:
        simulation = simulate(fit, analysis.spec.simulating, analysis.spec.run.seed)
        found["simulation"] = _simulation(simulation)
        found["notices"] += [
            {"code": notice.code, "text": notice.text} for notice in caveats(fit, simulation)
        ]
    if point:
        found["prediction"] = _prediction(fit, point)
    if guess := view.guess:
        require_line(fit, "Guessing")
        found["guess"] = {"rss": guess_rss(fit, guess)}
    return found


def _comparison(comparison: Comparison) -> dict[str, Any]:
    first, models = comparison.fits[0], []
    for fit in comparison.fits:
        test = nested_test(first, fit)
        models.append(
            {
                "formula": fit.formula.text(fit.table),
                **{name: getattr(fit.statistics, name) for name in ("r2", "adj_r2", "aic", "bic")},
                "comparable": fit.formula.response == first.formula.response,
                "nested_f": test and test.f,
                "nested_p": test and test.p,
            }
        )
    return {"rows_used": comparison.rows, "models": models}


def _simulation(simulation: Simulation) -> dict[str, Any]:
    tally, plan = simulation.tally(), simulation.plan
    found = {name: getattr(tally, name) for name in ("mean", "sd", "low", "high")}
    found |= {"term": simulation.term, "no_slope": len(simulation.slopes) - tally.counted}
    if plan.scheme == "permutation":
        found["p"] = tally.p
    if plan.scheme == "samples":
        found |= {"size": plan.size, "missed": tally.flagged}
    return found


def _subsets(selection: Selection) -> list[dict[str, Any]]:
    found = selection.found
    scores = zip(selection.formulas, found.rss, found.bic, found.validated**0.5, strict=True)
    return [
        {"predictors": list(formula.predictors), "rss": rss, "bic": bic, "cv_rmse": error}
        for formula, rss, bic, error in scores
    ]


def _prediction(fit: Fit, point: Point) -> dict[str, Any]:
    dates = point_as_dates(fit, point)
    return {**point.values, "dates": dates} if dates else {**point.values}


def _solver(solved: Solution) -> dict[str, Any]:
    found: dict[str, Any] = {
        "name": solved.name,
        "status": solved.status,
        "estimates": solved.estimates,
    }
    if run := solved.descent:
        found |= {
            "iterations": run.iterations,
            "rate": run.rate,
            "max_stable_rate": run.max_stable_rate,
            "cost": run.cost,
            "cost_at": run.steps,
        }
    return found


def _checks(fit: Fit) -> dict[str, Any]:
    if not (fit.estimator.inference and fit.affords("diagnostics")):
        return dict.fromkeys(CHECKS)
    found, rows, design = diagnostics(fit), influence(fit), fit.design
    worst = rows.most_influential
    values = (
        found.durbin_watson.statistic,
        found.breusch_pagan.p,
        found.normality.p,
        found.reset.p,
        dict(
            zip(design.encoding.names[design.problem.intercept :], found.vif.tolist(), strict=True)
        ),
        None
        if worst is None
        else {"row": design.sample.rows[worst] + 1, "cooks_distance": rows.cooks_distance[worst]},
    )
    return dict(zip(CHECKS, values, strict=True))

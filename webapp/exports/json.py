"""A fit in the shape of the JSON routes."""

from dataclasses import asdict
from typing import Any

from webapp.explain.notices import notices
from webapp.explain.point import predict_point
from webapp.explain.remedies import require_line
from webapp.models.diagnostics import diagnostics, influence
from webapp.models.fit import Fit
from webapp.models.prediction import guess_rss
from webapp.models.solving import Solution
from webapp.query.analysis import Analysis

CHECKS = ("durbin_watson", "breusch_pagan_p", "shapiro_p", "reset_p", "vif", "most_influential")


def answer(analysis: Analysis) -> dict[str, Any]:
    fit, view = analysis.fit, analysis.spec.view
    design, table, point = fit.design, fit.table, predict_point(fit, dict(view.at))
    columns = asdict(fit.coefficients)
    rows = zip(
        design.encoding.names, *(values.tolist() for values in columns.values()), strict=True
    )
    model = asdict(fit.statistics) | {"formula": fit.formula.text(table)}
    model["r"] = fit.correlation
    if fit.estimator.penalty:
        model["lambda"] = fit.strength
    found = {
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
            for notice in notices(analysis, analysis.solution) + (point.notices if point else [])
        ],
    }
    if point:
        found["prediction"] = point.values
    if guess := view.guess:
        require_line(fit, "Guessing")
        found["guess"] = {"rss": guess_rss(fit, guess)}
    return found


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

"""The analysis in the shape of the JSON routes."""

from dataclasses import asdict
from typing import Any

from webapp.analysis.diagnostics import diagnostics, influence
from webapp.analysis.fitting import Analysis
from webapp.analysis.guessing import guess_rss
from webapp.analysis.notices import notices
from webapp.analysis.prediction import predict_point
from webapp.analysis.solving import solution

CHECKS = ("durbin_watson", "breusch_pagan_p", "shapiro_p", "reset_p", "vif", "most_influential")


def answer(analysis: Analysis) -> dict[str, Any]:
    design, table, point = analysis.design, analysis.table, predict_point(analysis)
    columns = asdict(analysis.coefficients)
    rows = zip(
        design.encoding.names, *(values.tolist() for values in columns.values()), strict=True
    )
    model = asdict(analysis.statistics) | {"formula": analysis.formula.text(table)}
    if analysis.spec.model.penalty:
        model["lambda"] = analysis.strength
    found = {
        "data": {
            "rows": table.rows,
            "rows_used": len(design.rows),
            "dropped_rows": design.dropped + 1,
            "columns": [
                {"name": name, "kind": column.kind} for name, column in table.columns.items()
            ],
        },
        "coefficients": [dict(zip(["term", *columns], row, strict=True)) for row in rows],
        "model": model,
        "solver": _solver(analysis),
        "checks": _checks(analysis),
        "notices": [
            {"code": notice.code, "text": notice.text}
            for notice in notices(analysis) + (point.notices if point else [])
        ],
    }
    if point:
        found["prediction"] = point.values
    if guess := analysis.spec.view.guess:
        found["guess"] = {"rss": guess_rss(analysis, guess)}
    return found


def _solver(analysis: Analysis) -> dict[str, Any]:
    solved = solution(analysis)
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


def _checks(analysis: Analysis) -> dict[str, Any]:
    if not (analysis.kind.inference and analysis.affords("diagnostics")):
        return dict.fromkeys(CHECKS)
    found, rows, design = diagnostics(analysis), influence(analysis), analysis.design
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
        else {"row": design.rows[worst] + 1, "cooks_distance": rows.cooks_distance[worst]},
    )
    return dict(zip(CHECKS, values, strict=True))

"""What makes the fit's chart a figure to hand in: its title, axes, equation and unknowns."""

from typing import Any

import numpy as np

from webapp.charts.axes import Along, Up
from webapp.charts.figure import Trace, compact, dots, line, literal, named
from webapp.explain.equation import fitted_equation
from webapp.explain.own_units import Written, own_units
from webapp.explain.unknowns import Found
from webapp.formatting import share
from webapp.formula.formula import Factor
from webapp.query.spec import Look

MOST_GUIDED = 12


def dressed(along: Along, up: Up, look: Look) -> tuple[dict[str, Any], str]:
    """The layout, and a note if a log axis hides any rows."""
    fit, layout, note = up.fit, {}, ""
    x, y = along.values, up.place(fit.sample.inputs)
    sides = (("xaxis", along, x, look.xlabel, look.logx), ("yaxis", up, y, look.ylabel, look.logy))
    for name, side, values, label, is_log in sides:
        layout[name] = side.axis.layout() | _titled(side.factor, label)
        if is_log and not side.axis.origin:
            is_everyday = values.min() > 1e-4 and values.max() < 1e6
            layout[name] |= {"type": "log", "exponentformat": "none" if is_everyday else "power"}
            if values.min() <= 0:
                note = " A log axis cannot show the rows at or below 0."
    if look.caption:
        title = {"text": literal(look.caption, 120), "font": {"color": "--ink"}}
        layout["title"] = title | {
            "x": 0.5,
            "xref": "paper",
            "yref": "container",
            "y": 0.98,
            "automargin": True,
        }
    texts = [_equation(up)] if look.show_equation else []
    if look.show_r2:
        of = f", for {literal(fit.formula.response.shown)}" if up.undone else ""
        texts.append(f"R² = {share(fit.statistics.r2)}{of}")
    if not texts:
        return layout, note
    heights = up.of_model(fit.optimum.fitted[[x.argmin(), x.argmax()]])
    corner = (
        {"x": 0.98, "align": "right"} if heights[0] > heights[1] else {"x": 0.02, "align": "left"}
    )
    annotation = {"text": "<br>".join(texts), "xref": "paper", "yref": "paper", "y": 0.98}
    style = {"showarrow": False, "font": {"color": "--ink"}}
    return {**layout, "annotations": [annotation | corner | style]}, note


def unknown_marks(along: Along, up: Up, found: Found) -> list[Trace]:
    """Each unknown on the curve with its interval, and for a few, the way from y to x."""
    inverse, has_x = found.inverse, found.inverse.answers == 1
    if not has_x.any():
        return []
    x, *ends = (
        along.place({along.column: v[has_x]}) for v in (inverse.x, inverse.low, inverse.high)
    )
    y, across = up.of_model(found.y[has_x]), along.axis
    names = [literal(each.name) for each, has in zip(found.unknowns, has_x, strict=True) if has]
    marks = dots(across.wire(x), compact(y), "--run", 11, "diamond", meta="unknowns", zorder=1)
    marks |= named("unknowns") | {"text": names, "hoverinfo": "x+y+text"}
    if np.isfinite(np.array(ends)).all():
        below, above = (
            np.abs(end - x) * (86_400_000 if across.origin else 1) for end in np.sort(ends, axis=0)
        )
        marks["error_x"] = {"array": above.tolist(), "arrayminus": below.tolist(), "color": "--run"}
    if len(x) > MOST_GUIDED:
        return [marks]
    left = np.full(len(x), min(along.extent[0], x.min()))
    bottom = np.full(len(x), min(up.place(up.fit.sample.inputs).min(), y.min()))
    gaps = np.full(len(x), np.nan)
    path = across.wire(np.c_[left, x, x, gaps].ravel()), compact(np.c_[y, y, bottom, gaps].ravel())
    return [line(*path, "--run", 1.2, "dot"), marks]


def _titled(factor: Factor, label: str) -> dict[str, Any]:
    """On a straightened axis, the user's label goes inside the function."""
    shown = factor._replace(column=label, inline=None).shown
    return {"title": {"text": literal(shown, 120)}} if label else {}


def _equation(up: Up) -> str:
    own = own_units(up.fit) if up.undone else None
    text, exponent = (own and own.equation) or Written(fitted_equation(up.fit).shown)
    return literal(text, 90) + (f"<sup>{literal(exponent)}</sup>" if exponent else "")

"""The fit's chart as the address asks for it, which several tabs show."""

from contextlib import suppress

from webapp.charts.axes import Along, Up
from webapp.charts.figure import Figure
from webapp.charts.fit.chart import fit_chart
from webapp.explain.point import Point
from webapp.explain.unknowns import Found, find_unknowns, typed_lines
from webapp.messages import RequestError
from webapp.models.fit import Fit
from webapp.query.analysis import Analysis


def main_chart(analysis: Analysis, point: Point | None = None) -> Figure:
    look, found = analysis.spec.look, unknowns_of(analysis)
    return fit_chart(analysis.fit, analysis.solution, look, point, found)


def unknowns_of(analysis: Analysis) -> Found | None:
    with suppress(RequestError):  # the Predict tab explains it
        return find_unknowns(analysis.fit, typed_lines(analysis.spec.view), "unknowns")
    return None


def can_straighten(fit: Fit) -> bool:
    design = fit.design
    return design.has_curves and bool(
        Up(fit, True).undone or Along(fit, design.numeric[0]).function
    )

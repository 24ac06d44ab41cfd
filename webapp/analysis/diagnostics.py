"""The statistics behind the checks, each worked out once for a fit."""

from dataclasses import dataclass

from webapp import regression
from webapp.analysis.fitting import Analysis
from webapp.analysis.transforms import Vector


@dataclass(frozen=True)
class Diagnostics:
    reset: regression.Check
    breusch_pagan: regression.Check
    durbin_watson: regression.Check
    normality: regression.Normality
    vif: Vector


def influence(analysis: Analysis) -> regression.Influence:
    analysis.require("diagnostics", "Checking this model")
    return analysis.source.remember(
        (analysis.problem_key, "influence"), lambda: regression.influence(analysis.least_squares)
    )


def diagnostics(analysis: Analysis) -> Diagnostics:
    analysis.require("diagnostics", "Checking this model")
    fit = analysis.least_squares
    return analysis.source.remember(
        (analysis.problem_key, "diagnostics"),
        lambda: Diagnostics(
            regression.reset(fit),
            regression.breusch_pagan(fit),
            regression.durbin_watson(fit),
            regression.normality(fit),
            regression.vif(fit),
        ),
    )

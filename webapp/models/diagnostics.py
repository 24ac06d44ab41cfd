"""The statistics behind the checks. They describe least squares, whatever the estimator."""

import re
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from webapp import regression
from webapp.formula.transforms import Vector
from webapp.models.fit import Fit, memoised
from webapp.models.jobs import derived
from webapp.tables import Table

TIME_NAME = re.compile(
    r"(?i)(?<![a-z])(t|time|timestamp|date|year|quarter|month|week|day|period|trial|run|order)(?![a-z])"
)


@dataclass(frozen=True)
class Diagnostics:
    reset: regression.Check
    breusch_pagan: regression.Check
    durbin_watson: regression.Check
    normality: regression.Normality
    vif: Vector


def influence(fit: Fit) -> regression.Influence:
    fit.require("diagnostics", "Checking this model")
    return derived(fit.summarised, "diagnostics", regression.influence)


def diagnostics(fit: Fit) -> Diagnostics:
    fit.require("diagnostics", "Checking this model")
    return derived(fit.summarised, "diagnostics", _diagnose)


@memoised
def inflation(fit: Fit) -> dict[str, float]:
    """Each predictor's VIF among the others, all as single terms.

    Powers and interactions overlap with their own predictors by construction, and harmlessly.
    """
    terms = tuple((factor,) for factor in fit.formula.predictors.values())
    plain = structs.replace(fit.model.as_least_squares(), formula=replace(fit.formula, terms=terms))
    mains = Fit(fit.source, plain, fit.limits)
    found = regression.generalised_vif(mains.least_squares, mains.design.encoding.widths)
    pairs = zip(fit.formula.predictors, found.tolist(), strict=True)
    return dict(sorted((pair for pair in pairs if pair[1] > 0), key=lambda pair: -pair[1]))


def time_order(fit: Fit) -> str | None:
    return fit.source.derive(_ordering_column).value


def _ordering_column(table: Table) -> str | None:
    """A date or time that the rows are sorted by. Sorted by anything else, they are just tidy."""
    for name, column in table.columns.items():
        if not column.question and (
            column.kind == "date" or (column.kind == "number" and TIME_NAME.search(name))
        ):
            steps = np.diff(column.values[~column.gaps])
            if np.count_nonzero(steps) > len(steps) / 50 + 2 and (
                steps.min() >= 0 or steps.max() <= 0
            ):
                return name
    return None


def _diagnose(fit: regression.Fit) -> Diagnostics:
    return Diagnostics(
        regression.reset(fit),
        regression.breusch_pagan(fit),
        regression.durbin_watson(fit),
        regression.normality(fit),
        regression.vif(fit),
    )

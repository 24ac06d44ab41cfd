"""What a fit's standard errors are, and why any are missing or doubtful."""

from collections.abc import Iterator

import numpy as np

from webapp.formatting import listed
from webapp.messages import Notice, Remedy, counted
from webapp.models.covariance import lags_used
from webapp.models.fit import Fit
from webapp.models.model import ERRORS

FEW_CLUSTERS = 30


def errors_name(fit: Fit) -> str:
    """Empty for the classic ones."""
    if not fit.covariance:
        return ""
    return "known σ" if fit.model.se == "classic" else ERRORS[fit.model.se]


def errors_sentence(fit: Fit) -> str:
    if not (robust := fit.covariance):
        return ""
    if fit.model.se == "classic":
        return f"Standard errors and tests take the uncertainties in {fit.model.sigma} as known."
    kind = f"robust to uneven spread ({errors_name(fit)})"
    if fit.model.se == "cluster":
        kind = f"clustered by {fit.model.cluster}, in {counted(int(robust.df) + 1, 'cluster')}"
    elif fit.model.se == "hac":
        lags = counted(lags_used(fit.model, len(fit.sample.rows)), "lag")
        kind = f"Newey and West’s, with {lags} in the rows’ order"
    return f"Standard errors, tests and intervals are {kind}."


def error_notices(fit: Fit) -> Iterator[Notice]:
    if not (robust := fit.covariance):
        return
    table, names = fit.coefficients, fit.design.encoding.shown_names
    lacking = np.flatnonzero(np.isnan(table.std_error) & ~np.isnan(table.estimate))
    if len(lacking):
        why = "a row that the fit must pass through, such as the only one of its level"
        if not robust.blind.size:
            why = "groups that show no variation to measure, as a level within one cluster does"
        terms = listed((names[index] for index in lacking), 4)
        lack = "has no robust error: it rests"
        if len(lacking) > 1:
            lack = "have no robust errors: they rest"
        remedy = Remedy("Use classic errors", {"se": None})
        yield Notice("no_robust_error", f"{terms} {lack} on {why}.", [remedy])
    if fit.model.se == "cluster" and robust.df + 1 < FEW_CLUSTERS:
        text = f"With only {robust.df + 1} clusters, clustered errors tend to be too small."
        yield Notice("few_clusters", text, prominent=True)

"""A model's choice of standard errors, applied to the rows in use."""

from itertools import islice

import numpy as np

from webapp import regression
from webapp.messages import counted
from webapp.models.design import Design
from webapp.models.errors import BadClusters, BadLags, NoClusters
from webapp.models.jobs import Summarised, admit
from webapp.models.model import Model
from webapp.tables import Table

MOST_SUGGESTED, MOST_SEARCHED, SAMPLE_ROWS = 4, 60, 5000


def errors_job(se: regression.Errors) -> regression.Job:
    return "correlated_errors" if se in ("cluster", "hac") else "robust_errors"


def lags_used(model: Model, rows: int) -> int:
    """By default, Newey and West's rule of thumb."""
    return int(4 * (rows / 100) ** (2 / 9)) if model.lags is None else model.lags


def robust_covariance(
    summarised: Summarised, design: Design, table: Table, model: Model
) -> regression.Covariance | None:
    key = covariance_of, model.se, model.lags  # the design fixes the clusters
    return summarised.child(
        key, lambda: covariance_of(summarised.value, design, table, model)
    ).value


def covariance_of(
    fit: regression.Fit, design: Design, table: Table, model: Model
) -> regression.Covariance | None:
    """For any fit to the design's rows."""
    rows, clusters = fit.problem.rows, None
    if model.se == "classic" and model.sigma:
        return regression.known_covariance(fit)
    if model.se == "cluster":
        if not model.cluster:
            message = (
                "Clustered errors need the column that groups the rows, such as a firm or a class."
            )
            raise NoClusters(message, likely_clusters(table, model))
        clusters = design.sample.inputs[model.cluster]
        if clusters.min() == clusters.max():
            raise BadClusters(f"{model.cluster} is the same in every row, so there is one cluster.")
    if model.se == "hac" and model.lags is not None and model.lags >= rows:
        raise BadLags(f"With {counted(rows, 'row')}, there can be at most {rows - 1:,} lags.")
    admit(fit.problem, errors_job(model.se))
    return regression.covariance(fit, model.se, clusters, lags_used(model, rows))


def likely_clusters(table: Table, model: Model) -> list[str]:
    """Columns of codes that repeat, those with the most groups first."""
    groups = {}
    for name, column in islice(table.columns.items(), MOST_SEARCHED):
        values = column.values[:SAMPLE_ROWS]
        count = len(codes := np.unique(values[~np.isnan(values)]))
        if 2 < count <= len(values) / 2 and not (codes % 1).any():
            groups[name] = count
    groups.pop(model.formula.response.column, None)
    return sorted(groups, key=lambda name: -groups[name])[:MOST_SUGGESTED]

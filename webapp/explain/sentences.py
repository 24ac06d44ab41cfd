"""What the coefficients and R² mean for these columns, in sentences that claim no cause."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from webapp.formatting import listed, number, p_value, percent, share
from webapp.formula.transforms import Function
from webapp.messages import counted
from webapp.models.encoding import Piece
from webapp.models.fit import Fit
from webapp.models.importance import strongest_first

MOST_SENTENCES = 4
LOG_BASES: dict[Function, float] = {"log": 1.0, "log10": math.log(10), "log2": math.log(2)}


def sentences(fit: Fit) -> list[str]:
    effects = islice(effect_sentences(fit), MOST_SENTENCES)
    caution = "These are associations in this data. They do not show that one thing causes another."
    return [*effects, r2_sentence(fit), caution]


def effect_sentences(fit: Fit) -> Iterator[str]:
    """The strongest effect first."""
    simple = fit.formula.alone
    for index in strongest_first(fit):
        pieces = fit.design.encoding.pieces[index]
        estimate = fit.optimum.coefficients[index]
        if pieces and pieces[0].factor.column in simple and np.isfinite(estimate) and estimate:
            yield _effect(fit, index, pieces[0])
    if tangled := [name for name in fit.formula.predictors if name not in simple]:
        yield (
            f"The slope for {listed(tangled)} is not the same everywhere, because of powers or "
            "interactions, so read it from the charts and not from one coefficient."
        )


def r2_sentence(fit: Fit) -> str:
    r2, y = fit.statistics.r2, fit.formula.response.label
    if math.isnan(r2):
        return f"{y} is the same in every row, so there is no variation to account for."
    if r2 < 0:
        return f"In squared error, this fit is further from {y} than a flat line would be."
    if not fit.formula.intercept:
        return (
            f"The model accounts for {percent(r2)} of the sum of squares of {y} about zero. "
            "This R² is uncentred, and cannot be compared with that of a model with an intercept."
        )
    return f"The model accounts for {percent(r2)} of the variation in {y} in these rows."


def statistics_line(fit: Fit) -> str:
    stats = fit.statistics
    if not fit.estimator.inference:
        return (
            f"Standard errors and tests are not valid for {fit.estimator.label}, so none are shown."
        )
    if not stats.df_resid:
        return (
            "With as many terms as rows the fit is exact, "
            "and no rows are left over to judge its uncertainty."
        )
    degrees = counted(int(stats.df_resid), "degree")
    return (
        f"Residual standard error {number(stats.sigma)} on {degrees} of freedom · "
        f"adjusted R² {share(stats.adj_r2)} · F {number(stats.f)}, p {p_value(stats.f_p)} "
        f"· AIC {number(stats.aic, 6)} · BIC {number(stats.bic, 6)}"
    )


def _effect(fit: Fit, index: int, piece: Piece) -> str:
    column, function = piece.factor[:2]
    response, table = fit.formula.response, fit.coefficients
    step = math.log(1.01) / LOG_BASES[function] if function in LOG_BASES else 1.0
    changes = step * np.array([table.estimate[index], table.low[index], table.high[index]])
    baseline = fit.design.encoding.baselines.get(column)
    others = ", other predictors being equal" if len(fit.formula.predictors) > 1 else ""
    if piece.level is not None and baseline is None:
        return (
            f"Where {column} is {piece.level}, the fit for {response.label} "
            f"starts from {number(changes[0], 3)}."
        )
    in_percent = response.function in LOG_BASES
    if in_percent:
        changes = np.expm1(np.minimum(changes * LOG_BASES[response.function], 700))

    def spell(change: float) -> str:
        return number(100 * change, 3) + "%" if in_percent else number(change, 3)

    y = response.column if in_percent else response.label
    amount = f"{spell(abs(changes[0]))} {'more' if changes[0] > 0 else 'less'} {y}"
    low, high = changes[1:] if changes[0] > 0 else -changes[:0:-1]
    interval = ""
    if np.isfinite(low) and low < high:
        level = number(100 * fit.model.level)
        doubt = ", so it could be none" if low < 0 else ""
        interval = f" ({level}% interval {spell(low)} to {spell(high)}{doubt})"
    if piece.level is not None:
        subject = f"Compared with {baseline}, {column} {piece.level}"
    elif function in LOG_BASES:
        subject = f"1% more {column}"
    else:
        kinds = {"date": f"One day later in {column}", "boolean": f"{column} being TRUE"}
        kind = fit.table.columns[column].kind if function is None else "number"
        subject = kinds.get(kind, f"One more unit of {piece.label}")
    return f"{subject} goes with {amount} on average{others}{interval}."

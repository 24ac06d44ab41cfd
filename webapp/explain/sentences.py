"""What the coefficients and R² mean for these columns, in sentences that claim no cause."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from webapp.explain.standard_errors import errors_sentence
from webapp.formatting import listed, number, percent
from webapp.formula.transforms import Function
from webapp.models.encoding import Piece
from webapp.models.fit import Fit
from webapp.models.importance import strongest_first
from webapp.models.solving import without_dust

MOST_SENTENCES = 4
LOG_BASES: dict[Function, float] = {"log": 1.0, "log10": math.log(10), "log2": math.log(2)}


def sentences(fit: Fit) -> list[str]:
    effects = islice(effect_sentences(fit), MOST_SENTENCES)
    caution = "These are associations in this data. They do not show that one thing causes another."
    return [*effects, *_intercept(fit), r2_sentence(fit), caution]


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
    r2, y = fit.statistics.r2, fit.formula.response.shown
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


def inference_caveat(fit: Fit) -> str:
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
    return errors_sentence(fit)


def _intercept(fit: Fit) -> Iterator[str]:
    design, formula, value = fit.design, fit.formula, without_dust(fit)[0]
    if not formula.intercept or len(design.encoding.baselines) < len(design.groups):
        return
    numeric = dict.fromkeys(
        f._replace(power=1) for f in formula.factors if f.column in design.numeric
    )
    states = [f"{name} is {level}" for name, level in design.encoding.baselines.items()]
    for factor in numeric:
        column = fit.table.columns[factor.column]
        zero = {"date": column.origin and column.origin.date(), "boolean": "FALSE"}.get(column.kind)
        states.append(f"{factor.shown} is {zero if zero and not factor.function else 0}")
    where = listed(states) if len(states) <= 3 else "every term is 0"
    text = f"The intercept is the fit where {where}: {number(value)} for {formula.response.shown}."
    if any(low > 0 or high < 0 for low, high in map(design.extent, numeric)):
        text += " That lies outside the data, so it only anchors the fit."
    yield text


def _is_binary(fit: Fit, piece: Piece) -> bool:
    """Numbers that are all 0 or 1 mark two groups."""
    name = piece.factor.column
    if piece.factor.function or fit.sample.ranges[name] != (0, 1):
        return False
    return bool(np.isin(fit.sample.inputs[name], (0, 1)).all())


def _effect(fit: Fit, index: int, piece: Piece) -> str:
    column, function = piece.factor[:2]
    response, table = fit.formula.response, fit.coefficients
    step = math.log(1.01) / LOG_BASES[function] if function in LOG_BASES else 1.0
    changes = step * np.array([table.estimate[index], table.low[index], table.high[index]])
    baseline = fit.design.encoding.baselines.get(column)
    others = ", other predictors being equal" if len(fit.formula.predictors) > 1 else ""
    if piece.level is not None and baseline is None:
        return (
            f"Where {column} is {piece.level}, the fit for {response.shown} "
            f"starts from {number(changes[0], 3)}."
        )
    in_percent = response.function in LOG_BASES
    if in_percent:
        changes = np.expm1(np.minimum(changes * LOG_BASES[response.function], 700))

    def spell(change: float) -> str:
        return number(100 * change, 3) + "%" if in_percent else number(change, 3)

    y = response.column if in_percent else response.shown
    amount = f"{spell(abs(changes[0]))} {'more' if changes[0] > 0 else 'less'} {y}"
    low, high = changes[1:] if changes[0] > 0 else -changes[:0:-1]
    interval = ""
    if np.isfinite(low) and low < high:
        level = number(fit.model.percent)
        doubt = ", so it could be none" if low < 0 else ""
        interval = f" ({level}% interval {spell(low)} to {spell(high)}{doubt})"
    if piece.level is not None:
        subject = f"Compared with {baseline}, {column} {piece.level}"
    elif function in LOG_BASES:
        subject = f"1% more {column}"
    elif _is_binary(fit, piece):
        no, yes = ("FALSE", "TRUE") if fit.table.columns[column].kind == "boolean" else (0, 1)
        groups = (
            f"Rows where {column} is {yes} have {amount} on average than those where it is {no}"
        )
        return f"{groups}{others}{interval}."
    elif function is None and fit.table.columns[column].kind == "date":
        subject = f"One day later in {column}"
    else:
        subject = f"One more unit of {piece.shown}"
    return f"{subject} goes with {amount} on average{others}{interval}."

"""What the model predicts for new rows, in the response's own units."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from webapp import regression
from webapp.analysis.columns import find_column
from webapp.analysis.encoding import Inputs
from webapp.analysis.fitting import Analysis
from webapp.analysis.prose import digits_for, listed, plain
from webapp.analysis.transforms import restored
from webapp.messages import Notice, Refusal, Remedy
from webapp.tables import Column, UnreadableValue, write_number

FIELDS = ("fit", "mean_low", "mean_high", "low", "high")
MOST_TYPED = 40
MOST_LISTED = 200


@dataclass(frozen=True)
class Point:
    """One prediction. `modelled` is on the model's scale, such as log(y)."""

    inputs: Mapping[str, float]
    modelled: Mapping[str, float]
    values: Mapping[str, float]
    notices: list[Notice]

    @property
    def digits(self) -> int:
        """Enough that the ends of the narrower interval differ."""
        width = self.values["mean_high"] - self.values["mean_low"]
        return digits_for(self.values["fit"], width)


def predict_rows(analysis: Analysis, inputs: Inputs) -> regression.Prediction:
    matrix = analysis.design.encoding.matrix(inputs)
    with np.errstate(over="ignore", invalid="ignore"):  # far outside the data, say
        return regression.predict(analysis.model, matrix, analysis.spec.model.level)


def as_array(prediction: regression.Prediction) -> np.ndarray:
    return np.array([getattr(prediction, name) for name in FIELDS])


def predict_point(analysis: Analysis) -> Point | None:
    """The prediction that `at.*` asks for, if it asks for one."""
    typed, predictors = dict(analysis.spec.view.at), analysis.formula.predictors
    for name in typed:
        find_column(name, analysis.table, f"at.{name}")
    if not typed.keys() & predictors:
        return None
    if missing := [name for name in predictors if name not in typed]:
        raise Refusal(
            f"To predict, give a value for {listed(missing)} too (at.{missing[0]}).",
            field=f"at.{missing[0]}",
            remedies=[Remedy("Clear the values", {f"at.{name}": None for name in typed})],
        )
    return predict_at(analysis, typed)


def predict_at(analysis: Analysis, typed: Mapping[str, str]) -> Point:
    predictors = analysis.formula.predictors
    point = {name: _read(analysis, name, typed[name]) for name in predictors}
    inputs = {name: np.array([value]) for name, value in point.items()}
    if not analysis.design.encoding.accepts(inputs).all():
        terms = listed(
            [f.label for f in analysis.formula.factors if f.function or f.power > 1], last="or"
        )
        message = f"The model is not defined there: {terms or 'a value'} is undefined or too large."
        raise Refusal(message, field=f"at.{next(iter(predictors))}")
    modelled = as_array(predict_rows(analysis, inputs))[:, 0]
    values = restored(analysis.formula.response.function, modelled)
    notices = [
        Notice(
            "extrapolation",
            f"{name} = {typed[name]} is outside the data, which runs from "
            + " to ".join(as_typed(analysis, name, end) for end in analysis.design.ranges[name])
            + ". The pattern may not hold there.",
            prominent=True,
        )
        for name, outside in outside_the_data(analysis, inputs).items()
        if outside.any()
    ]
    notices += [
        Notice("thousands", f"{name} = {typed[name]} is read as {plain(value)}, as in the data.")
        for name, value in point.items()
        if re.fullmatch(r"-?\d+\.\d{3}", typed[name]) and float(typed[name]) != value
        if name in analysis.design.numeric
    ]
    on_scale, in_units = (dict(zip(FIELDS, v.tolist(), strict=True)) for v in (modelled, values))
    return Point(point, on_scale, in_units, notices)


def entry_fields(analysis: Analysis) -> list[tuple[str, str, tuple[str, ...]]]:
    """For the form: each predictor, its value as typed or else a typical one, and its levels."""
    typed, design = dict(analysis.spec.view.at), analysis.design
    if len(analysis.formula.predictors) > MOST_TYPED:
        return []
    return [
        (
            name,
            typed.get(name) or as_typed(analysis, name, design.typical[name]),
            category.labels if category and len(category.labels) <= MOST_LISTED else (),
        )
        for name in analysis.formula.predictors
        for category in [design.encoding.category_of(name)]
    ]


def as_typed(analysis: Analysis, name: str, value: float) -> str:
    """A predictor's value as someone would type it."""
    if category := analysis.design.encoding.category_of(name):
        return category.labels[int(np.searchsorted(category.values, value))]
    column = analysis.table.columns[name]
    if column.origin:
        moment = np.datetime64(column.origin, "s") + np.timedelta64(round(value * 86400), "s")
        return str(moment)[: 10 if np.ptp(analysis.design.ranges[name]) > 10 else None].replace(
            "T", " "
        )
    if column.kind == "boolean":
        return "TRUE" if value >= 0.5 else "FALSE"
    low, high = analysis.design.ranges[name]
    return write_number(plain(float(plain(value, digits_for(value, high - low)))), column.way)


def _read(analysis: Analysis, name: str, text: str) -> float:
    category, column = analysis.design.encoding.category_of(name), analysis.table.columns[name]
    if category and text.strip() in category.labels:
        return float(category.values[category.labels.index(text.strip())])
    value = np.nan if column.kind == "category" else _typed_value(text, column)
    if category and value not in category.values:
        message = f"{name} has no level “{text[:60]}”. Its levels are {listed(category.labels, 8)}."
        raise Refusal(message, field=f"at.{name}")
    return value


def _typed_value(text: str, column: Column) -> float:
    try:
        return column.read(text)
    except UnreadableValue as error:
        raise Refusal(f"{column.name}: {error.message}", field=f"at.{column.name}") from None


def outside_the_data(analysis: Analysis, inputs: Inputs) -> dict[str, np.ndarray]:
    ranges = analysis.design.ranges
    return {
        name: (inputs[name] < ranges[name][0]) | (inputs[name] > ranges[name][1])
        for name in analysis.design.numeric
    }

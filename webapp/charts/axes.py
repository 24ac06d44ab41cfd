"""What a model's columns look like on a chart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from webapp.charts.figure import Axis
from webapp.formula.formula import Factor
from webapp.formula.transforms import Function, Vector, restored, transformed
from webapp.models.fit import Fit
from webapp.models.prediction import as_array, in_own_units
from webapp.models.sample import Inputs
from webapp.regression import Prediction

RESIDUAL = Axis("residual")


@dataclass(frozen=True)
class Along:
    """A numeric predictor as the model sees it: if it only ever takes log(x), so does the axis."""

    fit: Fit
    column: str
    in_own_units: bool = False

    @cached_property
    def factor(self) -> Factor:
        first = self.fit.formula.predictors[self.column]
        others = (each for each in self.fit.formula.factors if each.column == self.column)
        is_shared = all(other.function == first.function for other in others)
        is_straightened = is_shared and not self.in_own_units and self.fit.design.inverts(first)
        return first if is_straightened else first.bare

    @property
    def function(self) -> Function:
        return self.factor.function

    @property
    def axis(self) -> Axis:
        return axis_of(self.fit, self.factor)

    @cached_property
    def values(self) -> Vector:
        return self.place(self.fit.sample.inputs)

    @cached_property
    def extent(self) -> Vector:
        return self.fit.design.extent(self.factor)

    def place(self, inputs: Inputs) -> Vector:
        return transformed(self.function, inputs[self.column])

    def grid(self, count: int, *further: float) -> Vector:
        """Raw values, evenly spaced on the axis, over the data and any `further` raw values."""
        reach = [*self.fit.sample.ranges[self.column], *further]
        places = np.r_[self.extent, transformed(self.function, np.array(further))]
        even = np.linspace(places.min(), places.max(), count)
        return np.clip(restored(self.function, even), min(reach), max(reach))


@dataclass(frozen=True)
class Up:
    """The response: as the model sees it, or in its own units if those can be got back."""

    fit: Fit
    in_own_units: bool = False

    @cached_property
    def undone(self) -> Function:
        response = self.fit.formula.response
        return (
            response.function if self.in_own_units and self.fit.design.inverts(response) else None
        )

    @property
    def factor(self) -> Factor:
        response = self.fit.formula.response
        return response.bare if self.undone else response

    @property
    def axis(self) -> Axis:
        return Axis(self.factor.shown)

    def place(self, inputs: Inputs) -> Vector:
        return transformed(self.factor.function, inputs[self.factor.column])

    def of_model(self, modelled: Vector) -> Vector:
        return restored(self.undone, modelled)

    def of_prediction(self, prediction: Prediction) -> Prediction:
        return (
            Prediction(*in_own_units(self.fit, as_array(prediction))) if self.undone else prediction
        )


def axis_of(fit: Fit, factor: Factor) -> Axis:
    origin = None if factor.function else fit.table.columns[factor.column].origin
    return Axis(factor.shown, origin)


def response_axis(fit: Fit) -> Axis:
    return Axis(fit.formula.response.shown)


def predicted_axis(fit: Fit) -> Axis:
    return Axis(f"predicted {fit.formula.response.shown}")


def only_predictor(fit: Fit) -> Along | None:
    design = fit.design
    return Along(fit, design.numeric[0]) if len(design.numeric) == 1 and not design.groups else None

"""What a model's columns look like on a chart."""

from dataclasses import dataclass

import numpy as np
from propcache import cached_property

from webapp.charts.figure import Axis
from webapp.formula.formula import Factor
from webapp.formula.transforms import Vector, restored, transformed
from webapp.models.fit import Fit
from webapp.models.sample import Inputs

RESIDUAL = Axis("residual")


@dataclass(frozen=True)
class Along:
    """A numeric predictor as the model sees it: if it only ever takes log(x), so does the axis."""

    fit: Fit
    column: str

    @cached_property
    def function(self) -> str | None:
        factors = self.fit.formula.factors
        functions = {factor.function for factor in factors if factor.column == self.column}
        return functions.pop() if len(functions) == 1 else None

    @property
    def axis(self) -> Axis:
        return axis_of(self.fit, Factor(self.column, self.function))

    @cached_property
    def values(self) -> Vector:
        return self.place(self.fit.sample.inputs)

    def place(self, inputs: Inputs) -> Vector:
        return transformed(self.function, inputs[self.column])

    def grid(self, count: int, *further: float) -> Vector:
        """Raw values, evenly spaced on the axis, over the data and any `further` raw values."""
        reach = [*self.fit.sample.ranges[self.column], *further]
        ends = np.array([min(reach), max(reach)])
        low, high = transformed(self.function, ends)
        return np.clip(
            restored(self.function, np.linspace(low, high, count)), min(reach), max(reach)
        )


def axis_of(fit: Fit, factor: Factor) -> Axis:
    origin = None if factor.function else fit.table.columns[factor.column].origin
    return Axis(factor.label, origin)


def response_axis(fit: Fit) -> Axis:
    return Axis(fit.formula.response.label)


def predicted_axis(fit: Fit) -> Axis:
    return Axis(f"predicted {fit.formula.response.label}")


def only_predictor(fit: Fit) -> Along | None:
    design = fit.design
    return Along(fit, design.numeric[0]) if len(design.numeric) == 1 and not design.groups else None

"""What a model's columns look like on a chart."""

from dataclasses import dataclass

import numpy as np
from propcache import cached_property

from webapp.analysis.encoding import Inputs
from webapp.analysis.fitting import Analysis
from webapp.analysis.formula import Factor
from webapp.analysis.transforms import Vector, restored, transformed
from webapp.charts.figure import Axis

RESIDUAL = Axis("residual")


@dataclass(frozen=True)
class Along:
    """A numeric predictor as the model sees it: if it only ever takes log(x), so does the axis."""

    analysis: Analysis
    column: str

    @cached_property
    def function(self) -> str | None:
        factors = self.analysis.formula.factors
        functions = {factor.function for factor in factors if factor.column == self.column}
        return functions.pop() if len(functions) == 1 else None

    @property
    def axis(self) -> Axis:
        return axis_of(self.analysis, Factor(self.column, self.function))

    @cached_property
    def values(self) -> Vector:
        return self.place(self.analysis.design.inputs)

    def place(self, inputs: Inputs) -> Vector:
        return transformed(self.function, inputs[self.column])

    def grid(self, count: int, *further: float) -> Vector:
        """Raw values, evenly spaced on the axis, over the data and any `further` raw values."""
        reach = [*self.analysis.design.ranges[self.column], *further]
        ends = np.array([min(reach), max(reach)])
        low, high = transformed(self.function, ends)
        return np.clip(
            restored(self.function, np.linspace(low, high, count)), min(reach), max(reach)
        )


def axis_of(analysis: Analysis, factor: Factor) -> Axis:
    origin = None if factor.function else analysis.table.columns[factor.column].origin
    return Axis(factor.label, origin)


def response_axis(analysis: Analysis) -> Axis:
    return Axis(analysis.formula.response.label)


def predicted_axis(analysis: Analysis) -> Axis:
    return Axis(f"predicted {analysis.formula.response.label}")


def only_predictor(analysis: Analysis) -> Along | None:
    design = analysis.design
    return (
        Along(analysis, design.numeric[0])
        if len(design.numeric) == 1 and not design.groups
        else None
    )

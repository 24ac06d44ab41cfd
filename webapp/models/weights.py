"""Each row's weight: as a column gives it, or from y's stated uncertainty."""

import numpy as np

from webapp.formatting import number
from webapp.formula.calculus import ONE, TWO, propagated
from webapp.formula.evaluation import Vector, evaluate
from webapp.formula.expression import Expression, Variable, applied
from webapp.models.errors import BadUncertainties
from webapp.models.model import Model
from webapp.models.sample import Inputs, Sample, in_rows
from webapp.options import HUGE


def weighting(model: Model) -> Expression | None:
    if model.sigma:
        response = model.formula.response._replace(inline=None).expression
        return applied("/", ONE, applied("^", propagated(response, Variable(model.sigma)), TWO))
    return Variable(model.weights) if model.weights else None


def weights_of(model: Model, inputs: Inputs) -> Vector | None:
    expression = weighting(model)
    return evaluate(expression, inputs) if expression else None


def checked_weights(model: Model, sample: Sample) -> Vector | None:
    weights = weights_of(model, sample.inputs)
    if model.sigma and weights is not None:
        stated = sample.inputs[model.sigma]
        if (bad := np.flatnonzero(~((stated > 0) & (weights > 0) & (weights < HUGE)))).size:
            place, numbers = in_rows(sample.rows[bad], sample.rows)
            fault = "An uncertainty must be above 0, but"
            if stated[bad[0]] > 0:
                fault = f"No weight for {model.formula.response.shown} follows where"
            message = f"{fault} {model.sigma} is {number(stated[bad[0]])} {place}"
            raise BadUncertainties(message, numbers)
    return weights

"""What a fit predicts for new rows, and how a line guessed by hand scores."""

import numpy as np

from webapp import regression
from webapp.formula.expression import Operation
from webapp.formula.transforms import restored, transformed
from webapp.models.fit import Fit, memoised, require_work
from webapp.models.sample import Inputs
from webapp.options import Line
from webapp.scheduling import take_turn

FIELDS = ("fit", "mean_low", "mean_high", "low", "high")
ROWS_IN_A_BLOCK = 2**16


def predict_rows(fit: Fit, inputs: Inputs) -> regression.Prediction:
    matrix = fit.design.encoding.matrix(inputs)
    with np.errstate(over="ignore", invalid="ignore"):  # far outside the data, say
        own = unit_variance(fit, fit.optimum.predict(matrix)) if fit.model.sigma else 1.0
        return regression.predict(fit.optimum, matrix, fit.covariance, fit.model.level, own)


def unit_variance(fit: Fit, y: np.ndarray) -> np.ndarray:
    """One over the weight of a new row at each y: that of the rows nearest in y, interpolated."""
    return np.asarray(np.interp(y, *_variance_by_y(fit)))


@memoised
def _variance_by_y(fit: Fit) -> tuple[np.ndarray, np.ndarray]:
    problem = fit.design.problem
    some = slice(None, None, problem.rows // 5000 + 1)
    levels, places = np.unique(problem.y[some], return_inverse=True)
    return levels, np.bincount(places, 1 / problem.row_weights[some]) / np.bincount(places)


def predict_many(fit: Fit, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
    """Which rows the model accepts, and FIELDS for each: in y's own units, or else NaN."""
    encoding, rows = fit.design.encoding, len(next(iter(inputs.values())))
    work = rows * fit.design.problem.parameters * (len(fit.formula.terms) + 100)
    require_work(work, "Predicting this many rows", fit.limits)
    take_turn(work, memory=8 * rows * len(FIELDS))
    usable, results = np.empty(rows, bool), np.full((len(FIELDS), rows), np.nan)
    for start in range(0, rows, ROWS_IN_A_BLOCK):
        at = slice(start, start + ROWS_IN_A_BLOCK)
        block = {name: values[at] for name, values in inputs.items()}
        kept = usable[at] = encoding.accepts(block)
        if kept.any():
            found = predict_rows(fit, {name: values[kept] for name, values in block.items()})
            results[:, at][:, kept] = in_own_units(fit, as_array(found))
    return usable, results


def row_results(fit: Fit, rows: np.ndarray) -> np.ndarray:
    """(2, rows): the table's predictions and residuals on the model's scale, used or not."""
    found, used = np.full((2, len(rows)), np.nan), fit.sample.rows
    places = np.searchsorted(used, rows).clip(max=len(used) - 1)
    is_used, model, response = used[places] == rows, fit.optimum, fit.formula.response
    found[:, is_used] = model.fitted[places[is_used]], model.residuals[places[is_used]]
    inputs = {name: fit.table.columns[name].values[rows] for name in fit.sample.inputs}
    others = fit.design.encoding.accepts(inputs) & ~is_used
    with np.errstate(over="ignore", invalid="ignore"):
        X = fit.design.encoding.matrix({name: values[others] for name, values in inputs.items()})
        found[0, others] = predicted = model.predict(X)
        found[1, others] = (
            transformed(response.function, inputs[response.column][others]) - predicted
        )
    return np.where(np.isfinite(found), found, np.nan)


def as_array(prediction: regression.Prediction) -> np.ndarray:
    return np.array([getattr(prediction, name) for name in FIELDS])


def predicted_name(fit: Fit) -> str:
    """What predictions are of: the response's column, if its function can be undone."""
    response = fit.formula.response
    return response.column if fit.design.inverts(response) else response.label


def predicts_dates(fit: Fit) -> bool:
    y = fit.formula.response.column
    return fit.table.columns[y].kind == "date" and predicted_name(fit) == y


def in_own_units(fit: Fit, modelled: np.ndarray) -> np.ndarray:
    """(FIELDS, rows). An interval has no ends if it spans a pole, as one of 1/y can."""
    response = fit.formula.response
    if not (response.function and fit.design.inverts(response)):
        return modelled
    values = restored(response.function, modelled)
    for low in (1, 3):
        ends = values[low : low + 2]
        if isinstance(response.function, Operation):  # the named functions all rise
            ends.sort(axis=0)
            ends[:, ~((ends[0] <= values[0]) & (values[0] <= ends[1]))] = np.nan
    return values


def outside_the_data(fit: Fit, inputs: Inputs) -> dict[str, np.ndarray]:
    ranges = fit.sample.ranges
    return {
        name: (inputs[name] < ranges[name][0]) | (inputs[name] > ranges[name][1])
        for name in fit.design.numeric
    }


def guess_rss(fit: Fit, line: Line) -> float:
    problem = fit.design.problem
    with np.errstate(over="ignore", invalid="ignore"):
        if problem.intercept and not fit.least_squares.underdetermined:
            return fit.least_squares.summary.rss(np.array(line))
        misses = problem.y - line[0] - problem.X @ np.array(line[1:])
        return float(np.sum(problem.weighted(misses) ** 2))


def first_guess(fit: Fit) -> Line:
    """A flat line through the middle of the points, which gives nothing away."""
    y = fit.design.problem.y
    low, high = float(y.min()), float(y.max())
    places = 1 - int(np.floor(np.log10(high - low))) if high > low else 15
    return round((low + high) / 2, places), 0.0

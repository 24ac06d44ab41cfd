"""Least squares in rational arithmetic: the reference for the accuracy benchmark and the tests."""

from fractions import Fraction
from math import log10, prod

import mpmath
import numpy as np

from webapp.regression import Matrix, Problem, Term


def polynomial(x, y, degree, weights=None, intercept=True) -> Problem:
    x = np.asarray(x, dtype=float)
    terms = [Term(((x, power),)) for power in range(1, degree + 1)]
    return Problem(Matrix(terms), np.asarray(y, dtype=float), weights, intercept)


def exact_columns(X: Matrix, intercept: bool) -> np.ndarray:
    """The design as fractions, with powers and products not rounded."""
    rows = range(X.shape[0])
    columns = [[Fraction(1) for _ in rows]] * intercept
    for term in X.terms:
        values = [prod(Fraction(x[i]) ** power for x, power in term.powers) for i in rows]
        present = Matrix([Term(levels=term.levels)]).dense().T if term.levels else [[1] * len(rows)]
        columns += [
            [Fraction(v) * int(f) for v, f in zip(values, on, strict=True)] for on in present
        ]
    return np.array(columns, dtype=object).T


def exact_solution(problem: Problem) -> tuple[np.ndarray, np.ndarray, Fraction]:
    """The coefficients, (XᵀWX)⁻¹ and σ², by Gauss-Jordan elimination."""
    X, k = exact_columns(problem.X, problem.intercept), problem.parameters
    y = np.array([*map(Fraction, problem.y)])
    w = 1 if problem.weights is None else np.array([*map(Fraction, problem.weights)])
    table = np.column_stack([(X.T * w) @ X, np.eye(k, dtype=int).astype(object), (X.T * w) @ y])
    for j in range(k):
        pivot = table[j] / table[j, j]
        table -= np.outer(table[:, j], pivot)
        table[j] = pivot
    residuals = y - X @ table[:, -1]
    return table[:, -1], table[:, k:-1], (residuals * w) @ residuals / (problem.rows - k)


def exact_fit(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients and standard errors, rounded only at the end."""
    coefficients, inverse, variance = exact_solution(problem)
    squares = inverse.diagonal() * variance
    errors = [float(mpmath.sqrt(mpmath.mpf(s.numerator) / s.denominator)) for s in squares]
    return coefficients.astype(float), np.array(errors)


def digits(got: np.ndarray, want: np.ndarray) -> float:
    """Correct significant digits in the worst entry, from 0 to 16."""
    error = np.max(np.abs(got - want) / np.where(want == 0, 1, np.abs(want)))
    return 0.0 if not error < 1 else -log10(max(error, 1e-16))


def hard_problems() -> dict[str, Problem]:
    """Ill-conditioned problems of the kinds that people meet."""
    random = np.random.default_rng(1)
    noise, steps = random.normal(size=60), np.arange(60.0)
    wave = np.sin(steps / 9) + noise / 10
    spread = random.uniform(-9, -3, 60)
    trend = steps[:, None] * random.uniform(1, 900, 6) + random.normal(size=(60, 6)) + 2000
    twins = np.column_stack([noise, noise + 1e-8 * random.normal(size=60)])
    units = random.normal(size=(60, 3)) * [1e-12, 1, 1e12]
    return {
        "a plain line": polynomial(steps, 3 + 2 * steps + noise, 1),
        "timestamps": polynomial(1.79e9 + 7 * steps, wave, 1),
        "a cubic in timestamps": polynomial(1.79e9 + 7 * steps, wave, 3),
        "a quartic in calendar years": polynomial(1965 + steps, wave, 4),
        "a weighted sextic in years": polynomial(1965 + steps, wave, 6, np.exp(3 * noise)),
        "degree 10, far from zero": polynomial(spread, np.tanh(spread + 6) + noise / 300, 10),
        "a quintic through the origin": polynomial(100 + steps, wave, 5, intercept=False),
        "a quintic drowned in noise": polynomial(steps, steps**5 + 1e9 * noise, 5),
        "a nearly exact cubic": polynomial(steps, 1 + steps**3 + 1e-3 * noise, 3),
        "six trending columns": Problem(Matrix.of(trend), wave),
        "columns equal to 8 digits": Problem(Matrix.of(twins), wave),
        "units from 1e-12 to 1e12": Problem(Matrix.of(units), wave),
    }

"""Correct digits against exact arithmetic, beside scikit-learn and statsmodels."""

import sys
import warnings

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from benchmarks.exact import digits, exact_fit, hard_problems
from webapp.regression import least_squares

TARGET = 13


def main() -> bool:
    print("Correct digits in the worst coefficient / standard error")
    print(f"{'':<32}{'Slopewise':>14}{'statsmodels':>14}{'scikit-learn':>14}")
    least = 16.0
    for name, problem in hard_problems().items():
        coefficients, errors = exact_fit(problem)
        X, y, weights = problem.X.dense(), problem.y, problem.weights
        ours = least_squares(problem)
        with warnings.catch_warnings(action="ignore"):
            design = sm.add_constant(X, has_constant="add") if problem.intercept else X
            stats = sm.WLS(y, design, 1.0 if weights is None else weights).fit()
            learn = LinearRegression(fit_intercept=problem.intercept).fit(X, y, weights)
        learnt = np.r_[[learn.intercept_] * problem.intercept, learn.coef_]
        own = digits(ours.coefficients, coefficients), digits(ours.std_errors, errors)
        least = min(least, *own)
        print(
            f"{name:<32}{own[0]:7.1f} /{own[1]:5.1f}"
            f"{digits(stats.params, coefficients):7.1f} /{digits(stats.bse, errors):5.1f}"
            f"{digits(learnt, coefficients):14.1f}"
        )
    print(f"Target of {TARGET} digits: {'met' if least >= TARGET else 'MISSED'}")
    return least >= TARGET


if __name__ == "__main__":
    sys.exit(not main())

from dataclasses import dataclass

import numpy as np
import pytest
import statsmodels.api as sm

from webapp.regression import Levels, Matrix, Problem, Term


@dataclass
class Example:
    problem: Problem
    design: np.ndarray  # written out independently, with the intercept's column

    @property
    def weights(self):
        return np.ones(len(self.design)) if self.problem.weights is None else self.problem.weights

    def statsmodels(self, **options):
        model = sm.WLS(self.problem.y, self.design, self.weights, hasconst=self.problem.intercept)
        return model.fit(**options)


def example(kind, weighted, intercept):
    n, random = 400, np.random.default_rng(7)
    x, z = random.normal(3, 1, n), random.normal(-2, 4, n)
    group, site, town = (random.permutation(n) % levels for levels in (3, 3, 70))
    groups, sites = Levels(group, [1, 2]), Levels(site, [2, 0])
    X, Z = Term(((x, 1),)), Term(((z, 1),))
    terms, columns = {
        "line": ([X], [x]),
        "plane": ([X, Z], [x, z]),
        "curve": ([X, Z, Term(((x, 2),)), Term(((x, 1), (z, 1)))], [x, z, x * x, x * z]),
        "square alone": ([Term(((x, 2),)), Z], [x * x, z]),
        "slopes by group": (
            [X, Term(levels=(groups,)), Term(((x, 1),), (groups,))],
            [x, group == 1, group == 2, x * (group == 1), x * (group == 2)],
        ),
        "crossed groups": (
            [X, Term(levels=(groups, sites))],
            [x, *((group == g) & (site == s) for s in (2, 0) for g in (1, 2))],
        ),
        "many levels": (
            [X, Term(levels=(Levels(town, range(1, 70)),))],
            [x, *(town == t for t in range(1, 70))],
        ),
    }[kind]
    y = 1 + 2 * x + 0.2 * x * x - z / 2 + group + random.normal(size=n) * x
    weights = random.uniform(0.2, 5, n) if weighted else None
    design = np.column_stack([np.ones(n)] * intercept + columns).astype(float)
    return Example(Problem(Matrix(terms), y, weights, intercept), design)


KINDS = [
    "line",
    "plane",
    "curve",
    "square alone",
    "slopes by group",
    "crossed groups",
    "many levels",
]
VARIANTS = {"plain": (False, True), "weighted": (True, True), "weighted origin": (True, False)}


@pytest.fixture(params=VARIANTS)
def variant(request):
    return VARIANTS[request.param]


@pytest.fixture(params=KINDS)
def model(request, variant):
    """A grid of models, with and without weights and an intercept."""
    return example(request.param, *variant)


@pytest.fixture
def plane(variant):
    return example("plane", *variant)


@pytest.fixture
def wide():
    random = np.random.default_rng(3)
    X = random.normal(2, 1, size=(25, 260)) * random.uniform(0.5, 2, 260)
    return X, X[:, :3] @ [3, -2, 1] + random.normal(size=25)

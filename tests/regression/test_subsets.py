"""Best subsets against fitting every one, and their cross-validation against a plain loop."""

from itertools import combinations

import hypothesis
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp import regression
from webapp.regression import Matrix, Problem, subsets
from webapp.regression.folds import fold_rows


def squares(problem, groups, members, fitted, scored):
    X = problem.X.dense()[:, np.concatenate([groups[each] for each in members])]
    X = problem.weighted(np.c_[np.ones((problem.rows, int(problem.intercept))), X])
    y = problem.weighted(problem.y)
    return np.sum((y[scored] - X[scored] @ np.linalg.lstsq(X[fitted], y[fitted])[0]) ** 2)


def search(problem, groups, rows, is_exact):
    found, every = [()], range(len(groups))
    for size in range(1, len(groups) + 1):
        steps = (tuple(sorted({*found[-1], new})) for new in every if new not in found[-1])
        options = combinations(every, size) if is_exact else steps
        found.append(min(options, key=lambda each: squares(problem, groups, each, rows, rows)))
    return found[1:]


@hypothesis.settings(max_examples=25)
@given(
    seed=st.integers(0, 99),
    widths=st.lists(st.sampled_from([1, 1, 2, 3]), min_size=1, max_size=5),
    is_exact=st.booleans(),
    weighted=st.booleans(),
    intercept=st.booleans(),
)
def test_each_size_and_each_fold(monkeypatch, seed, widths, is_exact, weighted, intercept):
    monkeypatch.setattr(subsets, "MOST_EXACT", 20 if is_exact else 0)
    monkeypatch.setattr(subsets, "CACHED", 50)
    random, every = np.random.default_rng(seed), np.arange(40)
    X = random.normal(3, 1, (40, sum(widths))) + random.normal(0, 2, (40, 1))
    y = X @ random.normal(0, 1, sum(widths)) + random.normal(0, 2, 40)
    problem = Problem(Matrix.of(X), y, random.uniform(1, 5, 40) if weighted else None, intercept)
    groups = np.split(np.arange(sum(widths)), np.cumsum(widths)[:-1])
    found = regression.best_subsets(regression.least_squares(problem), widths, seed)
    assert found.members == search(problem, groups, every, is_exact)
    rss = [squares(problem, groups, members, every, every) for members in found.members]
    assert found.rss == pytest.approx(rss)
    held_out = np.zeros(len(widths))
    for fold in fold_rows(40, seed):
        rest = np.delete(every, fold)
        chosen = search(problem, groups, rest, is_exact)
        held_out += [squares(problem, groups, members, rest, fold) for members in chosen]
    assert found.validated == pytest.approx(held_out / problem.total_weight)


def test_a_repeated_or_constant_column_adds_nothing():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 30))
    fit = regression.fit(np.c_[np.ones(30), a, 2 * a, b], 3 * a + b + noise)
    found = regression.best_subsets(fit, [1] * 4)
    assert found.rss[1:] == pytest.approx([fit.rss] * 3)
    assert found.bic[1:] == pytest.approx([regression.model_statistics(fit).bic] * 3)

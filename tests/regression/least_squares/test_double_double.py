from fractions import Fraction

import numpy as np

from webapp.regression.least_squares.double_double import DoubleDouble


def test_products_have_thirty_digits():
    random, exact = np.random.default_rng(0), np.vectorize(Fraction)
    high = random.uniform(1, 2, (1500, 3))
    numbers = DoubleDouble(high, random.uniform(-1e-16, 1e-16, high.shape))
    fractions = exact(numbers.high) + exact(numbers.low)
    want = fractions.T @ fractions
    for got in numbers.T @ numbers, numbers.gram(lambda a, b: a.T @ b):
        assert np.abs((exact(got.high) + exact(got.low)) / want - 1).max() < 1e-31

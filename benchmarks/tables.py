"""Made-up tables for the benchmarks that go through HTTP."""

import numpy as np
import polars as pl


def made_up_csv(rows: int, predictors: int = 10, seed: int | None = None) -> bytes:
    """Columns x1, x2, … with arbitrary means and scales, then y. With no seed, new every time."""
    random = np.random.default_rng(seed)
    unit = random.normal(size=(rows, predictors)) + 0.5 * random.normal(size=(rows, 1))
    X = unit * 10 ** random.uniform(-1, 3, predictors) + random.uniform(-50, 500, predictors)
    y = 100 + 10 * unit @ random.normal(size=predictors) + random.normal(0, 15, rows)
    names = [f"x{index + 1}" for index in range(predictors)]
    return pl.DataFrame(X, names).with_columns(y=y).write_csv(float_precision=4).encode()


def mixed_csv(rows: int) -> bytes:
    """Like a shop's orders: skewed prices, quantities, timestamps, and 300 stores by name."""
    random = np.random.default_rng()
    price, quantity = random.lognormal(2, 1, rows).round(2), random.integers(1, 20, rows)
    moments = pl.datetime(2021, 1, 1) + pl.duration(seconds=61 * pl.int_range(rows))
    orders = pl.select(
        x1=price,
        x2=quantity,
        x3=moments.dt.to_string("%Y-%m-%d %H:%M:%S"),
        x4=pl.format("store {}", pl.Series(random.integers(300, size=rows))),
        y=(price * quantity + random.lognormal(size=rows)).round(2),
    )
    return orders.write_csv().encode()

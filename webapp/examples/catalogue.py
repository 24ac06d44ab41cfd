"""The start page's examples: data, a view of it, and what it teaches."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import polars as pl

from webapp.query.address import Changes

MADE_UP = "Made-up data"


@dataclass(frozen=True)
class Example:
    title: str
    teaches: str
    credit: str
    content: Callable[[], bytes]
    query: Changes

    @property
    def name(self) -> str:
        return f"{self.title} ({self.credit})"


def _shipped(name: str) -> Callable[[], bytes]:
    return (files("webapp.examples") / "data" / name).read_bytes


def _csv(**columns: np.ndarray) -> bytes:
    return pl.DataFrame(columns).write_csv().encode()


def _genes() -> bytes:
    random = np.random.default_rng(8)
    genes = np.round(random.normal(0, 1, (30, 12)), 2)
    growth = np.round(10 + 3 * genes[0] - 2 * genes[1] + random.normal(0, 0.3, 12), 2)
    return _csv(**{f"gene{i + 1}": gene for i, gene in enumerate(genes)}, growth=growth)


def _wave() -> bytes:
    random = np.random.default_rng(4)
    x = np.round(np.linspace(0, 6.3, 22), 1)
    return _csv(x=x, y=np.round(np.sin(x) + random.normal(0, 0.25, 22), 2))


def _decay() -> bytes:
    t = np.arange(0, 130, 10)
    counts = np.random.default_rng(1).poisson(1000 * np.exp(-0.03 * t))
    return _csv(t=t, counts=counts, sigma=np.round(np.sqrt(counts), 1))


def _standards() -> bytes:
    concentration = np.arange(0, 14, 2)
    noise = np.random.default_rng(6).normal(0, 0.006, len(concentration))
    return _csv(
        concentration=concentration, absorbance=np.round(0.012 + 0.06 * concentration + noise, 3)
    )


EXAMPLES = {
    "three-points": Example(
        "Three points",
        "The whole of least squares, small enough to check by hand.",
        MADE_UP,
        lambda: b"x,y\n1,5.5\n2,7.5\n3,11.3\n",
        {"y": "y", "x": "x"},
    ),
    "anscombe": Example(
        "Anscombe’s quartet",
        "Four sets, one line, four stories. Always look at the residuals.",
        "Made up by F. J. Anscombe, 1973",
        _shipped("anscombe.csv"),
        {"y": "y2", "x": "x2", "note": "Try y1 on x1, y3 on x3 and y4 on x4: the same line."},
    ),
    "penguins": Example(
        "Palmer penguins",
        "Real measurements, with several predictors, groups and gaps.",
        "Gorman and Palmer Station LTER, CC0",
        _shipped("penguins.csv"),
        {"y": "mass_g", "x": ["flipper_mm", "species"]},
    ),
    "calibration": Example(
        "A calibration curve",
        "Read unknown concentrations off a line, each with its interval.",
        MADE_UP,
        _standards,
        {"y": "absorbance", "x": "concentration", "view": "predict"}
        | {"unknowns": "Tap water: 0.214 0.219\nRiver: 0.523", "xlabel": "concentration (mg/L)"},
    ),
    "decay": Example(
        "A decay, with error bars",
        "Find a half-life, and see whether the scatter fits the errors.",
        MADE_UP,
        _decay,
        {"formula": "log(counts) ~ t", "sigma": "sigma", "xlabel": "t (s)", "show_equation": "1"},
    ),
    "overfitting": Example(
        "Overfitting",
        "A higher degree always fits better, and soon predicts worse.",
        MADE_UP,
        _wave,
        {"y": "y", "x": "x", "degree": "10", "view": "predict"},
    ),
    "states": Example(
        "One row pulls the line",
        "Poverty and murder in 50 states, and in one city.",
        "US Statistical Abstract, 2009 figures",
        _shipped("states.csv"),
        {"y": "murder", "x": "poverty", "view": "checks"},
    ),
    "okun": Example(
        "Okun’s law",
        "Growth and jobs. Quarters overlap, so the errors are Newey–West.",
        "US federal statistics, 1960–2009",
        _shipped("okun.csv"),
        {"y": "unemployment_rise", "x": "growth", "se": "hac"},
    ),
    "scaling": Example(
        "Features that need scaling",
        "Descent crawls along a valley until scaling makes it a bowl.",
        "Engel’s household budgets, 1857",
        _shipped("engel.csv"),
        {"y": "food", "x": "income", "solver": "gd", "view": "descent"}
        | {"scale": "0", "iterations": "300"},
    ),
    "rate": Example(
        "A rate too large",
        "Each step overshoots further. Find the limit on the slider.",
        "Brownlee’s stack loss data, 1965",
        _shipped("stack_loss.csv"),
        {"y": "stack_loss", "x": "air_flow", "solver": "gd", "view": "descent", "rate": "2.05"},
    ),
    "digits": Example(
        "Lost digits",
        "A cubic in years breaks the normal equation, but not QR.",
        "Keeling and Whorf, Mauna Loa",
        _shipped("mauna_loa.csv"),
        {"y": "co2_ppm", "x": "year", "degree": "3", "solver": "normal", "view": "compare"},
    ),
    "wide": Example(
        "More predictors than rows",
        "Thirty genes and twelve plants: a perfect fit that proves nothing.",
        MADE_UP,
        _genes,
        {"formula": "growth ~ ."},
    ),
}

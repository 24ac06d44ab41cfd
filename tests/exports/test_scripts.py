"""Both scripts, on every example under each model, against the page's JSON."""

import re
from contextlib import closing
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest

from tests.api import as_csv, fit, upload
from tests.exports.interpreters import require_r_packages, run_python, run_r
from tests.views.test_exports import AWKWARD, NAMES, A, B, G, Y
from tests.views.test_models import TEXT as PANEL
from tests.views.test_shaping import TEXT, VIEWS
from webapp.app import create_app
from webapp.examples.catalogue import EXAMPLES
from webapp.models.estimators import ESTIMATORS
from webapp.settings import ROOT, Settings

LANGUAGES = {"python": run_python, "r": run_r}
FILES = {"rows.csv": "slopewise-rows.csv", "fit.py": "fit.py", "fit.R": "fit.R"}
MODELS = {
    "least squares": {},
    "weights": {"weights": "w"},
    "hc3": {"se": "hc3"},
    "no intercept": {"intercept": "0"},
    "ridge": {"penalty": "ridge"},
    "lasso": {"penalty": "lasso"},
    "elastic net": {"penalty": "elastic"},
    "huber": {"loss": "huber"},
}


def example(name, model):
    """With a column of weights only where they are used, so that "." does not take them in."""
    header, *rows = EXAMPLES[name].content().decode().splitlines()
    query = {k: v for k, v in EXAMPLES[name].query.items() if k in ("y", "x", "degree", "formula")}
    if "weights" in model:
        header, rows = f"{header},w", [f"{row},{1 + n * n % 7}" for n, row in enumerate(rows)]
    if "formula" in query:
        query["formula"] += (" - w" if "weights" in model else "") + (
            " - 1" if "intercept" in model else ""
        )
        model = {key: value for key, value in model.items() if key != "intercept"}
    return "\n".join([header, *rows]), query | model


random = np.random.default_rng(1)
HARD = as_csv(
    year=np.arange(1980, 2020),
    stamp=1.7e9 + random.integers(0, 10**5, 40),
    tiny=random.normal(5, 1, 40) * 1e-9,
    g=["lone", *"abc" * 13],
    one=[3] * 40,
    row=random.normal(0, 1, 40),
    Intercept=random.normal(0, 1, 40),
    w=random.integers(1, 9, 40),
    y=random.standard_t(3, 40) + np.arange(40) / 9,
)
ROWS_AFTER_EIGHT = ",".join(map(str, range(9, 41)))
CASES = {
    f"{name}, {label}": example(name, model) for name in EXAMPLES for label, model in MODELS.items()
}
CASES |= {
    f"awkward {number}": (AWKWARD, query)
    for number, query in enumerate(
        [
            {
                "formula": f"log({Y}) ~ {A} * {G} + {B}^2 + day",
                "exclude": "3,4",
                f"reference.{NAMES['g']}": "Nøne\\",
            },
            {"formula": f"{Y} ~ {G} + factor(d) + sqrt({A}) - 1", "weights": "w", "se": "hc3"},
            {"formula": f"{Y} ~ d + factor(d) + {A}", "se": "hc1"},
            {"formula": f"{Y} ~ .", "penalty": "lasso"},
            {
                "formula": f"{Y} ~ {A} + {B} - 1",
                "penalty": "elastic",
                "lambda": 0.3,
                "weights": "w",
            },
            {"formula": f"{Y} ~ {A} + {G}", "loss": "huber", "weights": "w"},
            {"formula": f"{Y} ~ factor({A}) + {B}"},
        ]
    )
}
CASES |= {
    f"{formula} {query}": (HARD, {"formula": formula} | query)
    for formula, query in [
        ("y ~ year + g", {"se": "hc3"}),
        ("y ~ year + year^2 + g", {"se": "hc2", "weights": "w"}),
        ("y ~ year + year^2 + year^3 + year^4 + year^5 + year^6", {"se": "hc0"}),
        ("y ~ year * stamp * tiny", {"level": "0.9"}),
        ("y ~ log(year) * g", {"exclude": "1", "loss": "huber", "weights": "w"}),
        ("y ~ year + year^3 + stamp:g", {"exclude": "1"}),
        ("y ~ row + Intercept", {}),
        ("y ~ year + one + g", {"penalty": "ridge", "lambda": 0.2, "weights": "w"}),
        ("y ~ row + tiny - 1", {"penalty": "ridge", "lambda": 0.2, "weights": "w"}),
        ("y ~ row + one - 1", {"penalty": "ridge", "lambda": 0.2}),
        ("y ~ row + one - 1", {"penalty": "lasso", "lambda": 0.2, "weights": "w"}),
        ("y ~ year + year^2", {"move": "3,1990.5,7", "solver": "gd", "iterations": 3}),
        ("y ~ row + year + stamp + g", {"loss": "huber", "exclude": ROWS_AFTER_EIGHT}),
        ("I(1/stamp) ~ I(1/year) + I(1/year)^2", {"where": 'g != "a"'}),
        ("I(y > 2) ~ I(row > 0) - 1", {"se": "hc3"}),
        ("I(y > 2) ~ row + I(year - 2000)", {"penalty": "lasso", "lambda": 0.01}),
        ('y ~ t + t^2 + t^3 + I(g == "a" or row > 1)', {"let": "t = year + w", "loss": "huber"}),
        ("y ~ log(year + 1) + I(-row^2)", {"let": "v = 1/w^2", "weights": "v"}),
        ("tiny ~ row + year", {"loss": "huber"}),
        ("stamp ~ row + year", {"loss": "huber"}),
        ("y ~ row + year", {"penalty": "lasso", "lambda": 0}),
    ]
}
CASES |= {f"shaped: {name}": (TEXT, view[0]) for name, view in VIEWS.items()}
CASES |= {
    "shaped: logic": (
        HARD,
        {"formula": 'y ~ I((row > 0) + (w > 4)) + I(not g == "a" or -row^2 > -1)'},
    ),
    "shaped: moved": (HARD, {"let": "z = 1/w", "formula": "y ~ z", "move": "2,3,4"}),
    "shaped: shifted": (HARD, {"formula": "y ~ I(year + 5) + I(year + 5)^2 + I(year + 5)^3"}),
}
VERSUS = ["y ~ a", "y ~ I(a + b) + g", "log(y) ~ c + I(a/b)"]
CASES |= {
    f"panel {query}": (PANEL, {"formula": "y ~ a + b + g"} | query)
    for query in [
        {"se": "cluster", "cluster": "firm", "weights": "w", "alternative": "less"},
        {"se": "hac", "lags": 3, "weights": "w", "test": "0.2"},
        {"sigma": "w", "formula": "log(y) ~ a"},
        {"versus": VERSUS},
        {"versus": VERSUS, "se": "cluster", "cluster": "firm"},
        {"versus": VERSUS, "penalty": "ridge", "lambda": 0.1},
    ]
}


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """Saves a fit's files in a new folder, and gives that with the page's JSON."""
    app = create_app(Settings(database=f"sqlite:///{tmp_path_factory.mktemp('db')}/db.sqlite3"))
    client = app.test_client()
    stored = cache(lambda text: upload(client, text))

    def save(text, query):
        folder = tmp_path_factory.mktemp("fit")
        for route, name in FILES.items():
            response = client.get(f"{stored(text)}/{route}", query_string=query)
            assert response.status_code == 200, response.text
            (folder / name).write_bytes(response.data)
        return folder, client.get(f"{stored(text)}.json", query_string=query).json

    with closing(app.extensions["store"]):
        yield save


@pytest.fixture(scope="module")
def exported(export):
    return {name: export(*case) for name, case in CASES.items()}


@pytest.fixture(scope="module")
def outcomes(exported):
    folders = [folder for folder, _ in exported.values()]
    return cache(lambda language: dict(zip(CASES, LANGUAGES[language](folders), strict=True)))


def printed_numbers(text):
    return np.array(re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", text), float)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_script_defines_and_prints_the_numbers_of_the_page(exported, outcomes, language, case):
    (folder, answer), outcome = exported[case], outcomes(language)[case]
    script = (folder / "fit.R").read_text()
    if language == "r":
        require_r_packages(script)
    assert_repeats(answer, outcome, is_huber="loss" in CASES[case][1])
    assert not outcome.warned or "Slopewise stopped after" in script


def assert_repeats(answer, outcome, is_huber):
    page = pd.DataFrame(answer["coefficients"]).dropna(subset="estimate")
    # Huber's rounds stop once the fit moves by 1e-8 of the scale, short of its small terms' limit.
    close = partial(pytest.approx, rel=1e-5 if is_huber else 1e-6, abs=0, nan_ok=True)
    expected = {"coefficients": page.estimate, "std_errors": page.std_error.astype(float)}
    assert outcome.values == {
        name: [close(value) if value else pytest.approx(0) for value in values]
        for name, values in expected.items()
        if values.notna().any()
    }, outcome.printed
    shown = [*page[["estimate", "std_error", "t", "p", "low", "high"]].stack().dropna()]
    if "std_errors" in outcome.values:
        shown += [answer["model"][name] for name in ("r2", "rss", "sigma")]
    printed = printed_numbers(outcome.printed)
    for value in filter(None, shown):
        assert any(close(value) == number for number in printed), (value, outcome.printed)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("other", [{"x": "stamp"}, {"x": "year", "exclude": "2"}])
def test_a_script_refuses_the_rows_of_another_fit(export, language, other):
    folder, _ = export(HARD, {"y": "y", "x": "year"})
    rows = export(HARD, {"y": "y"} | other)[0] / FILES["rows.csv"]
    rows.replace(folder / rows.name)
    [outcome] = LANGUAGES[language]([folder])
    assert not outcome.values
    assert "Export this fit's rows again" in outcome.printed


def test_plain_least_squares_needs_no_r_package_and_no_centring(exported):
    script = (exported["penguins, least squares"][0] / "fit.R").read_text()
    assert not re.search(r"::|library|back", script)


def test_a_script_is_plain_ascii(exported):
    assert all((folder / "fit.py").read_bytes().isascii() for folder, _ in exported.values())
    assert all((folder / "fit.R").read_bytes().isascii() for folder, _ in exported.values())


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_every_estimator_has_its_part(estimator, language):
    assert (ROOT / "templates/scripts" / language / f"{estimator.script}.jinja").is_file()


@pytest.mark.parametrize(
    "case", [name for name in CASES if "versus" in name and "ridge" not in name]
)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_script_repeats_the_models_side_by_side(client, outcomes, language, case):
    models = fit(client, *CASES[case])["comparison"]["models"]
    numbers = [model[name] for model in models for name in ("adj_r2", "aic", "bic", "nested_f")]
    assert sum(model["nested_f"] is not None for model in models) == 2
    printed = printed_numbers(outcomes(language)[case].printed)
    assert all(np.isclose(printed, value, rtol=1e-6).any() for value in filter(None, numbers))

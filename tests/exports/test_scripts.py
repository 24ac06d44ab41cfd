"""Both scripts, on every example under each model, against the page's JSON."""

import re
from contextlib import closing
from functools import cache

import numpy as np
import pandas as pd
import pytest

from tests.api import as_csv, upload
from tests.exports.interpreters import require_r_packages, run_python, run_r
from tests.views.test_exports import AWKWARD, NAMES, A, B, G, Y
from webapp.app import ROOT, create_app
from webapp.examples.catalogue import EXAMPLES
from webapp.models.estimators import ESTIMATORS
from webapp.settings import Settings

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
        ("y ~ row + year", {"penalty": "lasso", "lambda": 0}),
    ]
}


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """Saves a fit's files in a new folder, and gives that with the page's coefficients."""
    app = create_app(Settings(database=f"sqlite:///{tmp_path_factory.mktemp('db')}/db.sqlite3"))
    client = app.test_client()
    stored = cache(lambda text: upload(client, text))

    def save(text, query):
        folder = tmp_path_factory.mktemp("fit")
        for route, name in FILES.items():
            response = client.get(f"{stored(text)}/{route}", query_string=query)
            assert response.status_code == 200, response.text
            (folder / name).write_bytes(response.data)
        answer = client.get(f"{stored(text)}.json", query_string=query).json
        return folder, pd.DataFrame(answer["coefficients"]).dropna(subset="estimate")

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
    (folder, page), outcome = exported[case], outcomes(language)[case]
    if language == "r":
        require_r_packages((folder / "fit.R").read_text())
    expected = {"coefficients": page.estimate, "std_errors": page.std_error.dropna()}
    expected = {name: values.tolist() for name, values in expected.items() if len(values)}
    assert outcome.values == {
        name: pytest.approx(values, rel=1e-6, abs=0) for name, values in expected.items()
    }, outcome.printed
    printed = printed_numbers(outcome.printed)
    for value in page[["estimate", "std_error", "t", "low", "high"]].stack().dropna():
        assert np.isclose(printed, value, rtol=1e-6, atol=0).any(), outcome.printed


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

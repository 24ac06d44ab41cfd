"""Rules that hold for every query name. A new name fails here until it has an example."""

import re
from contextlib import closing
from typing import get_args

import pytest

from tests.api import json_at, upload, workbook
from tests.views.test_api import DATA
from webapp.app import create_app
from webapp.query.address import Address
from webapp.query.spec import NAMES, Look, TabName, names_in, read_spec, tidy
from webapp.settings import Limits

ROWS = DATA.assign(g=DATA.g.where(DATA.index > 1, "Red")).head(40).round(2)
BOOK = workbook(
    A=[list(ROWS), *ROWS.values.tolist()], B=[list(ROWS), *ROWS.tail(30).values.tolist()]
)
# By name: a view, and a change to it.
CHANGES = {
    "sheet": ("", "sheet=B"),
    "table": ("", "table=1"),
    "encoding": ("", "encoding=cp1252"),
    "header": ("view=data", "header=0"),
    "delimiter": ("", "delimiter=tab"),
    "decimal": ("view=data", "decimal=comma"),
    "dates": ("view=data", "dates=mdy"),
    "kind": ("x=d", "kind.d=category"),
    "missing": ("x=d", "missing=4"),
    "keep": ("", "keep=NA"),
    "ragged": ("", "ragged=gaps"),
    "summaries": ("", "summaries=kept"),
    "spellings": ("x=g", "spellings=apart"),
    "y": ("", "y=b"),
    "x": ("", "x=b"),
    "degree": ("", "degree=2"),
    "intercept": ("", "intercept=0"),
    "formula": ("", "formula=y~log(a)"),
    "reference": ("x=g", "reference.g=green"),
    "weights": ("view=checks", "weights=w"),
    "exclude": ("view=checks", "exclude=2,3"),
    "move": ("", "move=1,2,3"),
    "se": ("", "se=hc3"),
    "level": ("x=b&view=effects", "level=0.5"),
    "penalty": ("view=predict", "penalty=ridge"),
    "lambda": ("penalty=lasso&view=predict", "lambda=0.5"),
    "loss": ("", "loss=huber"),
    "solver": ("", "solver=adam"),
    "rate": ("solver=gd", "rate=0.01"),
    "iterations": ("solver=gd", "iterations=3"),
    "batch": ("solver=minibatch", "batch=3"),
    "seed": ("penalty=ridge&x=b&x=w&view=predict", "seed=4"),
    "start": ("view=descent", "start=9,9"),
    "scale": ("view=descent", "scale=0"),
    "cost": ("view=descent", "cost=mse"),
    "view": ("", "view=descent"),
    "present": ("view=descent", "present=1"),
    "hide": ("", "hide=1"),
    "reveal": ("view=guess", "reveal=1"),
    "title": ("", "title=One"),
    "note": ("", "note=Two"),
    "link": ("", "link=none"),
    "lesson": ("", "lesson=none"),
    "at": ("view=predict", "at.a=99"),
    "guess": ("view=guess", "guess=1,2"),
    "tried": ("view=guess", "tried=1,2&tried=3,4"),
    "also": ("view=descent", "also=adam&also=gd,0.5"),
    "across": ("x=b&view=descent", "across=Intercept"),
    "up": ("x=b&view=descent", "up=Intercept"),
    "axis": ("", "axis=log"),
    "plane": ("x=b", "plane=1"),
    "ordered": ("view=checks", "ordered=1"),
    "validate": ("view=predict", "validate=1"),
    "page": ("view=data", "page=2"),
    "column": ("view=data", "column=2"),
    "unused": ("view=data&exclude=1", "unused=1"),
    "edit": ("view=data", "edit=1"),
    "let": ("let=q=a^2&x=q", "let=r=q%2B1"),
    "where": ("view=overview", "where=d>3"),
    "by": ("", "by=g"),
    "test": ("view=models", "test=0.3"),
    "cluster": ("se=cluster&cluster=d", "cluster=g"),
    "lags": ("se=hac", "lags=9"),
    "alternative": ("", "alternative=less"),
    "versus": ("view=models", "versus=y~b"),
    "subsets": ("x=b&view=models", "subsets=1"),
    "term_tests": ("x=g", "term_tests=1"),
    "sort": ("view=data", "sort=b"),
    "descending": ("view=data&sort=b", "descending=1"),
    "sigma": ("", "sigma=w"),
    "find": ("view=predict", "find=9"),
    "unknowns": ("view=predict", "unknowns=9"),
    "simulate": ("view=simulate", "simulate=permutation"),
    "draws": ("view=simulate&simulate=bootstrap", "draws=7"),
    "size": ("view=simulate&simulate=samples", "size=9"),
    "term": ("x=b&view=simulate&simulate=bootstrap", "term=b"),
    "show_band": ("", "show_band=0"),
    **{name: ("formula=y~log(a)", f"{name}=1") for name in names_in(Look) if name != "show_band"},
}


@pytest.mark.parametrize("name", NAMES)
def test_a_cached_answer_equals_a_fresh_one(settings, client, name):
    base, change = CHANGES[name]
    stored = upload(client, BOOK)
    before, after = f"?y=y&x=a&{base}", f"?y=y&x=a&{base}&{change}"
    routes = ("", ".json", "/rows.csv")
    for route in routes:
        assert client.get(stored + route + before).status_code == 200
    fresh = create_app(settings)
    with closing(fresh.extensions["store"]):
        for route in routes:
            expected = fresh.test_client().get(stored + route + after).text
            assert client.get(stored + route + after).text == expected


@pytest.mark.parametrize("name", NAMES)
def test_tidying_keeps_a_names_meaning_and_drops_its_default(name):
    address = Address.parse(CHANGES[name][1])
    spec = read_spec(address, Limits())
    assert read_spec(tidy(address), Limits()) == spec != read_spec(Address(), Limits())
    assert str(tidy(Address([(name, NAMES[name].default), ("unknown", "1")]))) == "?"


@pytest.mark.parametrize(
    ("query", "expects"),
    [
        ("degree=1.5", "a whole number, 1 or more"),
        ("seed=-1", "a whole number, 0 or more"),
        ("solver=newton", "one of auto, closed"),
        ("penalty=l0", "one of ridge, lasso, elastic"),
        ("kind.a=word", "one of .*number"),
        ("scale=maybe", "0 or 1"),
        ("move=1,2", "new x and y"),
        ("also=gd,0", "up to four runs"),
        (f"title={'t' * 201}", "at most 200 characters"),
        ("iterations=1000001", "at most 1,000,000"),
    ],
)
def test_a_refusal_follows_from_the_declaration(client, query, expects):
    error = client.post(f"/api/fit?{query}", data="x,y\n1,2\n2,3").json["error"]
    assert error["field"] == query.partition("=")[0]
    assert re.search(expects, error["message"])


def test_json_never_depends_on_the_tab(client):
    view = f"{upload(client, BOOK)}?y=y&x=a&move=1,2,3"
    for tab in get_args(TabName):
        assert json_at(client, f"{view}&view={tab}") == json_at(client, view)

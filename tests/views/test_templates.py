"""Templates lay out what typed view models give them."""

import ast
import inspect

import pytest
from jinja2 import nodes

from webapp.settings import ROOT
from webapp.views import tabs
from webapp.views.tabs.data import DataTab
from webapp.views.tabs.overview import OverviewTab
from webapp.views.tabs.reading import ReadingTab

ARITHMETIC = (nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod, nodes.Pow, nodes.Add)
MODELS = tabs.VIEW_MODELS | {"data": DataTab, "overview": OverviewTab, "reading": ReadingTab}


def parsed(app, name):
    return app.jinja_env.parse((ROOT / "templates" / name).read_text(encoding="utf-8"))


def test_no_template_does_arithmetic_or_tests_for_nan(app):
    found = []
    for name in app.jinja_env.list_templates():
        template = parsed(app, name)
        sums = [n for n in template.find_all(ARITHMETIC) if not isinstance(n.right, nodes.List)]
        nan_tests = [n for n in template.find_all(nodes.Compare) if n.expr == n.ops[0].expr]
        found += [(name, node.lineno) for node in sums + nan_tests]
    assert not found


@pytest.mark.parametrize("name", MODELS)
def test_a_tabs_template_reads_only_what_its_view_model_has(app, name):
    tree = ast.parse(inspect.getsource(MODELS[name]))
    assigned = {
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    }
    templates = [parsed(app, f"tabs/{name}.html")]
    for include in templates[0].find_all(nodes.Include):
        if getattr(include.template, "value", "").startswith("parts/"):
            templates.append(parsed(app, include.template.value))
    read = {
        node.attr
        for template in templates
        for node in template.find_all(nodes.Getattr)
        if getattr(node.node, "name", None) == "tab"
    }
    assert read
    assert read <= assigned | set(dir(MODELS[name]))

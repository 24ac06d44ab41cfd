"""The manual: the pages of docs/, under their own names so that their links hold."""

from functools import cache
from pathlib import Path

from flask import Blueprint, abort, render_template
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin

from webapp.settings import ROOT

blueprint = Blueprint("manual", __name__)
PAGES = {
    "guide": "Guide",
    "teaching": "Teaching",
    "data-formats": "Data formats",
    "methods": "Methods",
    "reference": "Reference",
    "benchmarks": "Benchmarks",
    "hosting": "Hosting",
}


@blueprint.get("/manual/<name>.md")
def page(name: str) -> str:
    if name not in PAGES:
        abort(404)
    return render_template(
        "manual.html", pages=PAGES, name=name, text=_html(ROOT / "docs" / f"{name}.md")
    )


@cache
def _html(path: Path) -> Markup:
    markdown = MarkdownIt("js-default").use(anchors_plugin, max_level=3)
    html = markdown.render(path.read_text(encoding="utf-8"))
    return Markup(html.replace("<table>", '<table tabindex="0">'))  # a wide one scrolls

"""What templates can call, beyond Jinja's own."""

from collections.abc import Collection, Iterable
from html import escape

from jinja2 import Environment
from markupsafe import Markup

from webapp import formatting
from webapp.messages import counted

FILTERS = ("number", "parts", "plain", "share", "percent", "p_value", "listed")


def equip(jinja: Environment) -> None:
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.globals.update(zip=zip, options=options)
    jinja.filters.update({name: getattr(formatting, name) for name in FILTERS}, counted=counted)


def options(
    choices: Iterable[tuple[str, str]], chosen: str | None, disabled: Collection[str] = ()
) -> Markup:
    """The inside of a <select>. A page has hundreds of these, which a macro writes slowly."""
    states = dict.fromkeys(disabled, " disabled") | {chosen: " selected"}
    return Markup(
        "".join(
            f'<option value="{escape(value)}"{states.get(value, "")}>{escape(label)}</option>'
            for value, label in choices
        )
    )

"""A figure ready for a page, and the small pieces that figures are made of."""

import html
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

Trace = dict[str, Any]
CALENDAR = np.array(["0000-01-01", "9999-12-31"], "datetime64[ms]")  # as far as Plotly reads
SERIES = [f"--series-{index}" for index in range(8)]


@dataclass(frozen=True)
class Figure:
    name: str  # unique in a page
    title: str
    note: str
    description: str  # what someone who cannot see it should know
    json: str  # safe inside a <script>


def figure(
    name: str, title: str, /, description: str, data: Sequence[Trace], note: str = "", **layout: Any
) -> Figure:
    if any(trace.get("showlegend") for trace in data):
        layout["showlegend"] = True
        data = [{"showlegend": False, **trace} for trace in data]
    return Figure(name, title, note, description, script_json({"data": data, "layout": layout}))


def script_json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=np.generic.item).decode().replace("<", "\\u003c")


def literal(text: str, longest: int = 48) -> str:
    """Users' text for Plotly, which would otherwise draw its tags and fill in its %{fields}."""
    short = text if len(text) <= longest else f"{text[: longest // 2 - 1]}…{text[-longest // 2 :]}"
    return html.escape(short, quote=False).replace("%", "&#37;")


def compact(values: ArrayLike) -> list[Any]:
    """Short numbers for the wire, still far finer than a pixel."""
    array = np.asarray(values, float)
    finite = array[np.isfinite(array)]
    span = float(finite.max() - finite.min()) if finite.size else 0
    if span and span < 1e-12 * abs(finite[0]):  # equal but for rounding, which breaks an axis
        array = np.where(np.isfinite(array), finite[0], array)
    elif 1e-12 < span < 1e15:
        array = array.round(6 - math.floor(math.log10(span)))
    rounded: list[Any] = array.tolist()
    return rounded


def significant(values: ArrayLike) -> list[float]:
    """As `compact`, for values that span many powers of ten."""
    return [float(f"{value:.7g}") for value in np.asarray(values, float)]


@dataclass(frozen=True)
class Axis:
    """What runs along one side of a chart. With an origin, values are days from that date."""

    title: str
    origin: datetime | None = None

    def wire(self, values: ArrayLike) -> list[Any]:
        if self.origin is None:
            return compact(values)
        # Plotly would read a number on a date axis in the viewer's time zone.
        origin = np.datetime64(self.origin.replace(tzinfo=None), "ms")
        first, last = (CALENDAR - origin) / np.timedelta64(1, "ms")
        milliseconds = np.clip(np.asarray(values, float) * 86_400_000, first, last).round()
        moments = origin + milliseconds.astype("timedelta64[ms]")
        texts = np.datetime_as_string(moments, unit="auto").tolist()
        return [None if text == "NaT" else text for text in texts]

    def layout(self, **more: Any) -> dict[str, Any]:
        kind = {"type": "date"} if self.origin else {"hoverformat": ".7~g"}
        return {"title": {"text": literal(self.title)}, **kind, **more}


def line(
    x: Sequence[Any],
    y: Sequence[Any],
    color: str,
    width: float = 2.5,
    dash: str = "solid",
    **more: Any,
) -> Trace:
    style = {"color": color, "width": width, "dash": dash, "simplify": False}
    return {"mode": "lines", "x": x, "y": y, "line": style, "hoverinfo": "skip", **more}


def area(x: Sequence[Any], y: Sequence[Any], color: str, **more: Any) -> Trace:
    shape = {"mode": "lines", "fill": "toself", "fillcolor": color, "line": {"width": 0}}
    return {**shape, "x": x, "y": y, "hoverinfo": "skip", **more}


def dots(
    x: Sequence[Any],
    y: Sequence[Any],
    color: str,
    size: float = 8,
    symbol: str = "circle",
    **more: Any,
) -> Trace:
    marker = {"color": color, "size": size, "symbol": symbol}
    return {"mode": "markers", "x": x, "y": y, "marker": marker, **more}


def named(name: str) -> Trace:
    """Gives a trace its place in the legend."""
    return {"name": literal(name, 36), "showlegend": True}


def rule(axis: str, at: float, label: str = "", color: str = "--muted") -> dict[str, Any]:
    """A dotted line right across a chart, where `axis` has the value `at`."""
    other = "x" if axis == "y" else "y"
    anchors = {"y": ("right", "bottom"), "x": ("left", "top")}[axis]
    text = {"text": label, "font": {"color": color}, "textposition": "end", "textangle": 0}
    return {
        "type": "line",
        f"{axis}0": at,
        f"{axis}1": at,
        f"{other}ref": "paper",
        f"{other}0": 0,
        f"{other}1": 1,
        "layer": "above",
        "opacity": 1,
        "line": {"color": color, "width": 1.2, "dash": "dot"},
        "label": text | dict(zip(("xanchor", "yanchor"), anchors, strict=True)),
    }


def ranked_axis(names: Sequence[str], longest: int) -> dict[str, Any]:
    """Names down the side, the first at the top, for values at 0, 1, 2 and so on."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [literal(name, longest) for name in names],
        "range": [len(names) - 0.4, -0.6],
    }


def padded(*values: ArrayLike, share: float = 0.06) -> list[float]:
    """A range that holds all these values, with room around them."""
    arrays = [np.asarray(each, float) for each in values]
    low, high = min(float(a.min()) for a in arrays), max(float(a.max()) for a in arrays)
    margin = share * (high - low) or abs(high) / 10 or 1
    return [low - margin, high + margin]

"""The query, validated once, in four parts that are also the cache keys."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct

from webapp.analysis.address import Address
from webapp.messages import Refusal, Remedy
from webapp.settings import Limits
from webapp.tables import Reading, ToldKind

HUGE = 1e152  # its square is still a number
Finite = Annotated[float, Meta(ge=-HUGE, le=HUGE)]
Count = Annotated[int, Meta(ge=1, le=sys.maxsize)]
Line = tuple[Finite, Finite]
Rate = Annotated[float, Meta(ge=1e-300, le=HUGE)]
Descender = Literal["gd", "momentum", "adam", "minibatch", "sgd", "cg"]
SolverName = Literal["auto", "closed", "normal", "qr", "svd", Descender]
Tab = Literal[
    "fit",
    "effects",
    "descent",
    "checks",
    "predict",
    "steps",
    "compare",
    "guess",
    "drag",
    "data",
    "report",
]


class Model(Struct, frozen=True):
    """What is fitted, to which rows."""

    y: str | None = None
    x: tuple[str, ...] = ()
    degree: Count = 1
    intercept: bool = True
    formula: str | None = None
    reference: tuple[tuple[str, str], ...] = ()
    weights: str | None = None
    exclude: tuple[Count, ...] = ()
    move: tuple[tuple[Count, Finite, Finite], ...] = ()
    penalty: Literal["ridge", "lasso", "elastic"] | None = None
    strength: Annotated[float, Meta(ge=0, le=HUGE)] | None = msgspec.field(
        default=None, name="lambda"
    )
    loss: Literal["squared", "huber"] = "squared"
    se: Literal["classic", "hc0", "hc1", "hc2", "hc3"] = "classic"
    level: Annotated[float, Meta(gt=0, lt=1)] = 0.95


class Run(Struct, frozen=True):
    """How it is solved."""

    solver: SolverName = "auto"
    rate: Rate | None = None
    iterations: Count | None = None
    batch: Count | None = None
    seed: Annotated[int, Meta(ge=0, le=sys.maxsize)] = 0
    start: tuple[Finite, ...] | None = None
    scale: bool = True
    cost: Literal["half_mse", "mse"] = "half_mse"


class View(Struct, frozen=True):
    """What is shown."""

    view: Tab = "fit"
    present: bool = False
    hide: bool = False
    reveal: bool = False
    title: Annotated[str, Meta(max_length=200)] = ""
    note: Annotated[str, Meta(max_length=1000)] = ""
    link: str = ""  # a short link, whose title and note are shown
    at: tuple[tuple[str, str], ...] = ()
    guess: Line | None = None
    tried: Annotated[tuple[Line, ...], Meta(max_length=8)] = ()
    also: Annotated[tuple[tuple[Descender, Rate | None], ...], Meta(max_length=4)] = ()
    across: str | None = None
    up: str | None = None
    axis: Literal["linear", "log"] | None = None
    plane: bool = False
    ordered: bool = False
    validate: bool = False
    page: Count = 1
    column: Count = 1
    unused: bool = False
    edit: bool = False


@dataclass(frozen=True)
class Spec:
    reading: Reading
    model: Model
    run: Run
    view: View


# What a name must hold, where its type does not say it well enough.
EXPECTED = {
    "degree": "a whole number, 1 or more",
    "exclude": "row numbers, such as 17,20",
    "move": "a row number and its new x and y, such as 3,1.5,20",
    "lambda": "a number, 0 or more",
    "level": "between 0 and 1, such as 0.95",
    "rate": "a number above 0, such as 0.1",
    "iterations": "a whole number, 1 or more",
    "batch": "a whole number of rows, 1 or more",
    "seed": "a whole number, 0 or more",
    "start": "one number for each term, such as 0,1",
    "title": "at most 200 characters",
    "note": "at most 1,000 characters",
    "guess": "an intercept and a slope, such as 1,2",
    "tried": "up to eight lines, each such as 1,2",
    "also": "up to four runs, each such as momentum or gd,0.5",
    "header": "the number of the row with the column names, or 0 for none",
    "table": "a whole number, 1 or more",
    "kind": "number, date or category",
    "page": "a whole number, 1 or more",
    "column": "a whole number, 1 or more",
}
REPEATED = {"x", "missing", "keep"}
FAMILIES = {"reference", "at", "kind"}
NUMBERS = {"degree", "lambda", "level", "rate", "iterations", "batch", "seed", "page", "column"}
NUMBER_LISTS = {"exclude", "start", "guess"}  # a form may send these in pieces
REPEATED_LISTS = {"move", "tried"}
SWITCHES = {"true": "1", "yes": "1", "on": "1", "false": "0", "no": "0", "off": "0", "none": "0"}

Part = TypeVar("Part", bound=Struct)


def read_spec(address: Address, limits: Limits) -> Spec:
    spec = Spec(
        read_part(Reading, address),
        read_part(Model, address),
        read_part(Run, address),
        read_part(View, address),
    )
    for name, value, limit in (
        ("degree", spec.model.degree, limits.degree),
        ("iterations", spec.run.iterations or 0, limits.iterations),
    ):
        if value > limit:
            raise _refusal(name, f"at most {limit:,}", address)
    return spec


def read_part(part: type[Part], address: Address) -> Part:
    given = {}
    for name, field in _fields(part).items():
        if name in address or name in FAMILIES:
            try:
                given[field.name] = msgspec.convert(_raw(name, address), field.type, strict=False)
            except (msgspec.ValidationError, ValueError):
                raise _refusal(name, EXPECTED.get(name) or _choices(field.type), address) from None
    return part(**given)


def tidy(address: Address) -> Address:
    """Only the names that mean something, and only where they differ from their defaults."""
    fields = {**_fields(Reading), **_fields(Model), **_fields(Run), **_fields(View)}
    kept: dict[str, str | list[str]] = {}
    for name, field in fields.items():
        if name in FAMILIES:
            kept |= {f"{name}.{column}": value for column, value in address.under(name).items()}
        elif name in REPEATED | REPEATED_LISTS | {"also"}:
            kept[name] = list(dict.fromkeys(address.all(name)))
        elif name in NUMBER_LISTS:
            kept[name] = ",".join(address.all(name))
        elif address.get(name) != _as_text(field.default):
            kept[name] = address.get(name)
    return Address().changed(kept)


def _raw(name: str, address: Address) -> Any:
    """One name's text, cut into the shape of its field."""
    if name in FAMILIES:
        return sorted(address.under(name).items())
    if name in REPEATED:
        return list(dict.fromkeys(address.all(name)))
    if name in REPEATED_LISTS:
        return [_numbers(text) for text in address.all(name)]
    if name == "also":
        runs = (text.partition(",") for text in address.all(name))
        return [(solver, _number(rate) if rate else None) for solver, _, rate in runs]
    if name in NUMBER_LISTS:
        numbers = _numbers(",".join(address.all(name)))
        return sorted(set(numbers)) if name == "exclude" else numbers
    text = address.get(name)
    if name in NUMBERS:
        return _number(text)
    return SWITCHES.get(text.lower(), text) if name in ("header", "intercept", "scale") else text


def _number(text: str) -> float:
    return float(text.replace("−", "-"))


def _numbers(text: str) -> list[float]:
    return [_number(piece) for piece in re.split(r"[,\s]+", text) if piece]


def _as_text(default: object) -> str:
    return "" if default is None else str(int(default) if isinstance(default, bool) else default)


@cache
def _fields(part: type[Struct]) -> Mapping[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(part)}


def _choices(kind: Any) -> str:
    schema = msgspec.json.schema(kind)
    words = [word for option in schema.get("anyOf", [schema]) for word in option.get("enum", [])]
    return f"one of {', '.join(word for word in words if word)}" if words else "0 or 1"


def _refusal(name: str, expected: str, address: Address) -> Refusal:
    if name == "kind":
        kinds = address.under(name)
        name += "." + next(column for column in kinds if kinds[column] not in get_args(ToldKind))
    return Refusal(
        f"“{name}” must be {expected}; it is “{','.join(address.all(name))[:60]}”.",
        field=name,
        remedies=[Remedy("Use the default", {name: None})],
    )

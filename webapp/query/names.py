"""Query names. A name's field declares it; its text's shape, and its refusal, follow from that."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, get_args

import msgspec
from msgspec import Struct
from msgspec import inspect as types

from webapp.messages import Remedy, RequestError
from webapp.options import MOST_IN_RANGES, Option
from webapp.query.address import Address

SWITCHES = {"true": "1", "yes": "1", "on": "1", "false": "0", "no": "0", "off": "0", "none": "0"}


class Name:
    def __init__(self, field: msgspec.structs.FieldInfo) -> None:
        self.name, self.attribute, self.type = field.encode_name, field.name, field.type
        self.option = next((a for a in get_args(field.type) if isinstance(a, Option)), Option())
        default = int(field.default) if isinstance(field.default, bool) else field.default
        self.default = "" if default in (None, ()) else str(default)
        self.kind = _bare(types.type_info(field.type))
        item = _bare(self.kind.item_type) if isinstance(self.kind, types.VarTupleType) else None
        self._cells = item.item_types if isinstance(item, types.TupleType) else ()
        # at.x=1&at.z=2 is a family; x=a&x=b and move=1,2,3&move=4,5,6 repeat; start=1,2 is a list.
        self.is_family = bool(self._cells) and isinstance(self._cells[0], types.StrType)
        self.repeats = bool(self._cells) or isinstance(item, types.StrType)
        self.is_list = not self.repeats and bool(item or isinstance(self.kind, types.TupleType))

    @property
    def keyboard(self) -> str:
        return {types.IntType: "numeric", types.FloatType: "decimal"}.get(type(self.kind), "text")

    def texts(self, address: Address) -> dict[str, list[str]]:
        """Its part of an address, in canonical form."""
        if self.is_family:
            return {f"{self.name}.{key}": [text] for key, text in address.under(self.name).items()}
        texts = address.all(self.name)
        if self.is_list:  # a form may send it in pieces
            return {self.name: [",".join(texts)]}
        return {self.name: list(dict.fromkeys(texts)) if self.repeats else texts[-1:]}

    def read(self, address: Address) -> Any:
        if self.is_family:
            pairs = sorted(address.under(self.name).items())
            return tuple(
                self._convert([pair], f"{self.name}.{pair[0]}", address)[0] for pair in pairs
            )
        texts = self.texts(address)[self.name]
        raw: Any = texts if self.repeats else texts[0]
        if self._cells:
            width = len(self._cells)
            raw = [row + [None] * (width - len(row)) for row in map(_pieces, texts)]
        elif self.is_list:
            raw = _ranges(raw) if self.option.takes_ranges else _pieces(raw)
        elif isinstance(self.kind, types.BoolType):
            raw = SWITCHES.get(raw.lower(), raw)
        elif isinstance(self.kind, types.IntType):
            raw = _number(SWITCHES.get(raw.lower(), raw))
        elif isinstance(self.kind, types.FloatType):
            raw = _number(raw)
        elif self.option.choices and raw not in self.option.choices:
            raise self.refusal(address)
        return self._convert(raw, self.name, address)

    def refusal(self, address: Address, expects: str = "", name: str = "") -> RequestError:
        name, expects = name or self.name, expects or self.option.expects or self._expects()
        return RequestError(
            f"“{name}” must be {expects}; it is “{','.join(address.all(name))[:60]}”.",
            field=name,
            remedies=[Remedy("Use the default", {name: None})],
        )

    def _convert(self, raw: object, name: str, address: Address) -> Any:
        try:
            return msgspec.convert(raw, self.type, strict=False)
        except msgspec.ValidationError:
            raise self.refusal(address, name=name) from None

    def _expects(self) -> str:
        kind = self._cells[1] if self.is_family else self.kind
        if words := [*self.option.choices] or getattr(kind, "values", []):
            return f"one of {', '.join(words)}"
        if isinstance(kind, types.IntType):
            return f"a whole number, {kind.ge or 0} or more"
        if isinstance(kind, types.StrType):
            return f"at most {kind.max_length:,} characters"
        return "0 or 1"


@cache
def names_of(part: type[Struct]) -> list[Name]:
    return [Name(field) for field in msgspec.structs.fields(part)]


def given(part: type[Struct], address: Address) -> Iterator[Name]:
    return (name for name in names_of(part) if name.is_family or name.name in address)


def read_part[Part: Struct](part: type[Part], address: Address) -> Part:
    return part(**{name.attribute: name.read(address) for name in given(part, address)})


def _bare(kind: types.Type) -> types.Type:
    """Without its metadata, and without None as an alternative."""
    if isinstance(kind, types.Metadata):
        return _bare(kind.type)
    return _bare(kind.types[0]) if isinstance(kind, types.UnionType) else kind


def _number(text: str) -> float | str:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return text


def _pieces(text: str) -> list[float | str | None]:
    return [_number(piece) for piece in re.split(r"[,\s]+", text) if piece]


def _ranges(text: str) -> list[float | str | None]:
    """A range that runs backwards or too far stays text, and so is refused."""
    found: list[float | str | None] = []
    for piece in _pieces(re.sub(r"(?<=[0-9]) ?[-–] ?", "-", text)):
        ends = re.fullmatch(r"([0-9]{1,12})-([0-9]{1,12})", str(piece))
        span = range(int(ends[1]), int(ends[2]) + 1) if ends else ()
        found += span if 0 < len(span) <= MOST_IN_RANGES - len(found) else [piece]
    return found

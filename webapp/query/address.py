"""The query string as a value. The address is the analysis, so every link is an edit of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from urllib.parse import parse_qsl, quote_plus

Changes = Mapping[str, str | Sequence[str] | None]


def _quoted(text: str) -> str:
    return text if text.isascii() and text.isalnum() else quote_plus(text, safe=",:~()*")


class Address:
    """An immutable query: each name has one or more non-empty values."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self.values: dict[str, list[str]] = {}
        for name, value in pairs:
            if value != "":
                self.values.setdefault(name, []).append(value)

    @classmethod
    def parse(cls, query: str) -> Address:
        return cls(parse_qsl(query.removeprefix("?")))

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return ((name, value) for name, values in self.values.items() for value in values)

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        return "?" + "&".join(f"{_quoted(name)}={_quoted(value)}" for name, value in self)

    def get(self, name: str, default: str = "") -> str:
        """The last value, so that a ticked box overrules the hidden field before it."""
        return self.values.get(name, [default])[-1]

    def all(self, name: str) -> list[str]:
        return self.values.get(name, [])

    def under(self, prefix: str) -> dict[str, str]:
        """The family `prefix.<column>`, by column."""
        return {
            name.removeprefix(f"{prefix}."): self.get(name)
            for name in self.values
            if name.startswith(f"{prefix}.")
        }

    def changed(self, changes: Changes) -> Address:
        return Address(
            (name, value)
            for name, values in {**self.values, **changes}.items()
            for value in ([values] if isinstance(values, str) else values or [])
        )

    def changes_from(self, before: Address) -> dict[str, list[str]]:
        names = {**before.values, **self.values}
        return {name: self.all(name) for name in names if self.all(name) != before.all(name)}

    def without(self, *names: str) -> Address:
        """Drop these names; `at` also drops the family `at.<column>`."""
        return Address(pair for pair in self if pair[0].partition(".")[0] not in names)

"""What people type into a room's forms."""

from dataclasses import dataclass

from webapp.formatting import plain
from webapp.messages import RequestError
from webapp.models.fit import Fit
from webapp.store.rooms import Room
from webapp.tables import Column, UnreadableValue, read_number, write_number

LARGEST = 1e50  # so that any line's squared misses stay finite
LONGEST_NAME = 60


@dataclass(frozen=True)
class Field:
    """One of the two numbers that a student sends, in the notation of the room's table."""

    name: str
    label: str
    mark: str | None = None
    column: Column | None = None

    def read(self, text: str) -> float:
        try:
            value = self.column.read(text) if self.column else read_number(text, self.mark)
        except UnreadableValue as error:
            raise self.refusal(str(error)) from None
        if abs(value) > LARGEST:
            raise self.refusal("That is too large to work with.")
        if self.column and self.column.percent and abs(value) > 1 and "%" not in text:
            raise self.refusal(f"This column holds percentages. Write {text.strip()}%.")
        return value

    def write(self, value: float) -> str:
        if self.column and self.column.percent:
            return write_number(plain(100 * value), self.mark) + "%"
        return write_number(plain(value), self.mark)

    def refusal(self, reason: str) -> RequestError:
        return RequestError(f"{self.label}: {reason}", field=self.name)


def entry_fields(room: Room, source: Fit | None) -> tuple[Field, Field]:
    if source is None:
        return Field("first", room.x), Field("second", room.y)
    if room.activity == "guess":
        mark = source.table.reading.decimal
        return Field("first", "Intercept", mark), Field("second", "Slope", mark)
    x, y = source.table.columns[room.x], source.table.columns[room.y]
    return Field("first", x.name, x.way, x), Field("second", y.name, y.way, y)


def read_names(x: str, y: str) -> tuple[str, str]:
    """The two columns of a collection."""
    names = {"x": " ".join(x.split()), "y": " ".join(y.split())}
    for field, name in names.items():
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise RequestError(
                f"Give each column a name of 1 to {LONGEST_NAME} characters.", field=field
            )
    if names["x"] == names["y"]:
        raise RequestError("Give the two columns different names.", field="y")
    return names["x"], names["y"]

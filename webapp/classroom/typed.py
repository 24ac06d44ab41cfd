"""What people type into a room's forms."""

import re

from webapp.messages import Refusal

LARGEST = 1e50  # so that any line's squared misses stay finite
LONGEST_NAME = 60
THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def read_number(typed: str, field: str, label: str) -> float:
    """Phones offer a decimal point or a decimal comma, by their language."""
    text = typed.strip().replace("−", "-")
    if THOUSANDS_OR_DECIMAL.fullmatch(text):
        choices = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise Refusal(f"“{text}” can be read two ways. Write {choices}.", field=field)
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = float("nan")
    if not abs(value) <= LARGEST:
        raise Refusal(f"{label} must be a plain number, such as 12.5, with no unit.", field=field)
    return value


def read_names(x: str, y: str) -> tuple[str, str]:
    """The two columns of a collection."""
    names = {"x": " ".join(x.split()), "y": " ".join(y.split())}
    for field, name in names.items():
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise Refusal(
                f"Give each column a name of 1 to {LONGEST_NAME} characters.", field=field
            )
    if names["x"] == names["y"]:
        raise Refusal("Give the two columns different names.", field="y")
    return names["x"], names["y"]

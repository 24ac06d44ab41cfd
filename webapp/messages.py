"""What Slopewise tells a user: notices, refusals, and the one-click remedies that both offer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Remedy:
    """A button that changes the query; None removes a name from it."""

    label: str
    changes: Mapping[str, str | Sequence[str] | None]


@dataclass(frozen=True)
class Notice:
    """Something that was assumed, left out or went wrong, in plain words."""

    code: str
    text: str
    remedies: Sequence[Remedy] = ()
    prominent: bool = False


class Refusal(Exception):
    """The one error that users see. Its message names the cause and the way out."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class RequestError(Refusal):
    """A refusal in a request's terms. The core never raises one."""

    def __init__(
        self,
        message: str,
        *,
        field: str | None = None,
        remedies: Sequence[Remedy] = (),
        status: int = 422,
    ) -> None:
        super().__init__(message)
        self.field = field  # the query or form name at fault
        self.position: int | None = None  # the offending character of its text, from 0
        self.remedies = remedies
        self.status = status


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

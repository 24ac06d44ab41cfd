"""Why a table or a typed value could not be read."""

from collections.abc import Sequence

from webapp.messages import Refusal, Remedy


class TableError(Refusal):
    """`option` is the field of `Reading` that would settle it, and `choices` are its answers."""

    def __init__(
        self, message: str, *, option: str | None = None, choices: Sequence[Remedy] = ()
    ) -> None:
        super().__init__(message)
        self.option = option
        self.choices = choices


class TableTooLarge(TableError):
    """It is past one of the limits."""


class NotATable(TableError):
    """No other way of reading the file would help: it is of another kind, locked or damaged."""


class UnreadableValue(Refusal):
    """Text that someone typed is no value of the kind wanted."""

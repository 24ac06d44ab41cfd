"""Why a table or a typed value could not be read."""

from collections.abc import Sequence

from webapp.messages import Refusal, Remedy


class TableError(Refusal):
    """`option` is the field of `Reading` that would settle it, and `choices` are its answers."""

    def __init__(
        self, message: str, *, option: str | None = None, choices: Sequence[Remedy] = ()
    ) -> None:
        super().__init__(message, field=option or "data", remedies=choices)
        self.option = option
        self.choices = choices


class TableTooLarge(TableError):
    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.status = 413


class UnreadableValue(Refusal):
    """Text that someone typed is no value of the kind wanted."""

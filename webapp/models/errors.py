"""Why a model cannot be fitted, by the part at fault. `explain/refusals.py` adds the ways out."""

from collections.abc import Sequence

from webapp.messages import Refusal


class BadResponse(Refusal):
    pass


class BadTerms(Refusal):
    pass


class BadWeights(Refusal):
    pass


class BadExclusion(Refusal):
    pass


class AboutRows(Refusal):
    def __init__(self, message: str, rows: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.rows = rows  # their numbers, if they are few enough to do without


class BadFilter(AboutRows):
    pass


class BadTestSet(AboutRows):
    pass


class BadUncertainties(AboutRows):
    pass


class BadClusters(Refusal):
    pass


class NoClusters(Refusal):
    def __init__(self, message: str, likely: Sequence[str]) -> None:
        super().__init__(message)
        self.likely = likely  # columns that could group the rows


class BadLags(Refusal):
    pass


class BadComparison(AboutRows):
    def __init__(self, message: str, rows: Sequence[int] = (), place: int = 0) -> None:
        super().__init__(message, rows)
        self.place = place  # of the model at fault; the page's own is 0


class BadMove(Refusal):
    pass


class TooFewRows(Refusal):
    pass


class TooLarge(Refusal):
    """The model has more terms, or a job needs more work, than the limits allow."""


class UndefinedTerm(BadTerms, AboutRows):
    pass


class LoneLevels(BadTerms):
    """Nearly every row has a level of its own."""

    def __init__(self, message: str, column: str, example: str, insisting: str) -> None:
        super().__init__(message)
        self.column, self.example = column, example
        self.insisting = insisting  # the formula that fits them all the same


class NoSuchLevel(Refusal):
    def __init__(self, message: str, column: str, first: str) -> None:
        super().__init__(message)
        self.column, self.first = column, first


class BadSimulation(Refusal):
    def __init__(self, message: str, name: str, instead: int | None = None) -> None:
        super().__init__(message)
        self.name, self.instead = name, instead  # the choice at fault, and a value that would do

"""What an estimator declares and does. Others ask it, and never compare its name."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from webapp import regression
from webapp.models.jobs import Summarised, derived


@dataclass(frozen=True)
class Estimator(ABC):
    label: ClassVar[str]  # as a sentence names it
    loss: ClassVar[str] = "squared"
    penalty: ClassVar[regression.Penalty | None] = None
    choice: ClassVar[str]  # what a control calls its penalty, or else its loss
    solvers: ClassVar[tuple[str, ...]] = ("auto",)
    textbook_solver: ClassVar[str | None] = None  # whose steps can be worked by hand
    inference: ClassVar[bool] = False  # whether standard errors and tests are valid
    job: ClassVar[regression.Job] = "fit"  # the cost of fitting it
    path_job: ClassVar[regression.Job | None] = None  # of choosing its λ
    validation_job: ClassVar[regression.Job | None] = None  # of scoring it on rows held out
    script: ClassVar[str]  # the part of an exported script that fits it

    strength: float | None = None  # a penalty's λ; None is the best in cross-validation
    seed: int = 0  # shuffles the folds that choose λ

    @abstractmethod
    def estimate(self, summarised: Summarised) -> regression.LinearModel: ...

    def suited_to(self, problem: regression.Problem) -> Estimator:
        """Itself, or the special case that a problem of this shape calls for."""
        return self

    def path(self, summarised: Summarised) -> regression.PenaltyPath | None:
        return None

    def strength_used(self, summarised: Summarised) -> float:
        return 0.0

    def held_out(self, summarised: Summarised, seed: int) -> tuple[float, int]:
        """With a `validation_job`: the mean squared error in cross-validation, and its folds."""
        found = derived(summarised, "validation", regression.cross_validate, None, seed)
        return float(found.validated[0]), found.folds

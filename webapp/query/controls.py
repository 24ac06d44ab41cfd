"""What the controls offer and show, whether or not the model could be fitted."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from webapp.formula.computed import ComputedColumn, computed_names, without_inline
from webapp.formula.expression import SPACED, source
from webapp.formula.formula import Formula
from webapp.formula.shapes import SHAPES, has_shapes, shape_of
from webapp.formula.transforms import TRANSFORMS
from webapp.messages import RequestError
from webapp.models.fit import Fit
from webapp.models.solvers import SOLVERS, Solver
from webapp.query.address import Address
from webapp.query.filters import Picker, clauses_of, picker
from webapp.query.new_column import CHANGES
from webapp.query.pickers import PICKERS, offered, transform_of
from webapp.query.spec import NAMES, Look, names_in
from webapp.settings import Limits
from webapp.tables import Column, Table

MOST_SHAPED = 12
MOST_LEVELS_OFFERED = 100
MODEL_OPTIONS = (
    "formula",
    "degree",
    "intercept",
    "weights",
    "sigma",
    "se",
    "level",
    "alternative",
    "penalty",
    "loss",
)


class Control(NamedTuple):
    label: str
    value: str
    blank: str
    keyboard: str  # the input's mode
    choices: list[tuple[str, str]]


class Shape(NamedTuple):
    """One column's choice of transform or of baseline."""

    column: str
    choices: list[tuple[str, str]]
    chosen: str


@dataclass(frozen=True)
class Controls:
    table: Table
    address: Address
    formula: Formula | None
    fit: Fit | None
    typed: Address  # what was refused, which its field goes on showing
    refusals: Mapping[str, RequestError]  # by name
    limits: Limits
    changes = CHANGES

    def of(self, name: str) -> Control:
        """The control for a query name, as its declaration describes it."""
        declared = NAMES[name]
        option, value = declared.option, self.typed.get(name, self.address.get(name))
        choices = list(option.choices.items())
        if name in ("weights", "sigma", "by", "cluster"):
            choices = [
                (c.name, c.name)
                for c in self.named
                if name in ("by", "cluster") or c.kind != "category"
            ]
        if choices and option.blank:
            choices = [("", option.blank), *choices]
        if not option.blank:
            value = value or declared.default
        return Control(option.label, value, option.blank, declared.keyboard, choices)

    @cached_property
    def columns(self) -> list[Column]:
        return [self.table.columns[name] for name in offered(self.table, self.formula)]

    @cached_property
    def named(self) -> list[Column]:
        """Without those that exist only inside the formula."""
        own = without_inline(self.table).columns
        return [column for column in self.columns if column.name in own]

    @property
    def numeric(self) -> list[tuple[str, str]]:
        return [(column.name, column.name) for column in self.columns if column.kind != "category"]

    @property
    def unticked_numbers(self) -> int:
        used = {self.formula.response.column, *self.formula.predictors} if self.formula else set()
        return sum(column.kind == "number" and column.name not in used for column in self.columns)

    @cached_property
    def formula_text(self) -> str:
        """A formula that can be read back: the user's own words, if they were understood."""
        canonical = self.formula.text(self.table) if self.formula else ""
        return self.address.get("formula", canonical) if self.fit else canonical

    @property
    def formula_before(self) -> str:
        """That of the result on screen, if the pickers show another."""
        differs = self.fit and self.fit.formula != self.formula
        return self.fit.formula.text(self.table) if self.fit and differs else ""

    @property
    def solver(self) -> Solver:
        return SOLVERS.get(self.address.get("solver"), SOLVERS["auto"])

    @property
    def unable(self) -> list[str]:
        return [name for name in SOLVERS if self.fit and name not in self.fit.estimator.solvers]

    @property
    def shapes(self) -> Shape | None:
        if not (self.formula and has_shapes(self.formula, self.table)):
            return None
        choices = {key: shape.label for key, shape in SHAPES.items()}
        choices.setdefault(chosen := shape_of(self.formula), "other")
        return Shape("", list(choices.items()), chosen)

    @property
    def has_figure(self) -> bool:
        """Whether the fit's chart is of y against one x."""
        return bool(self.fit and self.fit.design.has_curves)

    @property
    def has_look(self) -> bool:
        return any(name in self.address for name in names_in(Look) if name != "straight")

    @property
    def transforms(self) -> list[Shape]:
        factors = [self.formula.response, *self.formula.predictors.values()] if self.formula else []
        functions = [
            ("plain", "as it is"),
            *((name, "ln" if name == "log" else name) for name in TRANSFORMS),
        ]
        shapes = []
        for place, factor in enumerate(factors[:MOST_SHAPED]):
            choices = dict([*functions, ("factor", "category")] if place else functions)
            choices.setdefault(transform_of(factor), factor.label)
            if self.table.columns[factor.column].kind != "category":
                shapes.append(Shape(factor.column, list(choices.items()), transform_of(factor)))
        return shapes

    @cached_property
    def filters(self) -> list[Picker]:
        clauses = clauses_of(self.of("where").value, self.table, self.limits)
        names = dict.fromkeys([*clauses.columns, self.address.get("by")])
        return [picker(self.table.columns[n], clauses) for n in names if n in self.table.columns]

    @property
    def definitions(self) -> list[tuple[str, str]]:
        """Each computed column's name and expression."""
        columns = (self.table.columns[name] for name in computed_names(self.table))
        return [
            (column.name, source(column.expression, SPACED))
            for column in columns
            if isinstance(column, ComputedColumn) and not column.is_inline
        ]

    @property
    def changeable(self) -> list[tuple[str, str]]:
        return [(column.name, column.name) for column in self.named if column.kind == "number"]

    @cached_property
    def baselines(self) -> list[Shape]:
        categories = self.fit.design.encoding.categories if self.fit else {}
        shapes = []
        for factor, category in list(categories.items())[:MOST_SHAPED]:
            first, *others = category.labels
            chosen = category.labels[category.baseline]
            labels = dict.fromkeys([*others[:MOST_LEVELS_OFFERED], chosen])
            choices = [("", first), *((label, label) for label in labels if label != first)]
            shapes.append(Shape(factor.column, choices, chosen if category.baseline else ""))
        return shapes

    @property
    def has_model_options(self) -> bool:
        return any(name in self.address or name in self.refusals for name in MODEL_OPTIONS)

    @property
    def carried(self) -> Address:
        """What the form has no control for, and so passes on as it is."""
        shown = (*PICKERS, *(name for name, each in NAMES.items() if each.option.label))
        baselines = dict.fromkeys(f"reference.{shape.column}" for shape in self.baselines)
        return self.address.without(*shown).changed(baselines)

"""The query, typed. `Reading`, `Options` and `Run` declare their names where they are used."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_type_hints

from msgspec import Meta, Struct, field

from webapp.models.comparison import MOST_COMPARED
from webapp.models.estimators import ESTIMATORS
from webapp.models.model import Options
from webapp.models.simulation import Simulating
from webapp.models.solving import Run
from webapp.options import HUGE, Count, Line, Option, Rate, Tie
from webapp.query.address import Address
from webapp.query.names import given, names_of, read_part
from webapp.regression import Method
from webapp.settings import Limits
from webapp.tables import Reading

TabName = Literal[
    "fit", "effects", "descent", "checks", "predict", "steps", "compare", "guess", "drag", "data",
    "reading", "report", "models", "overview", "simulate",
]  # fmt: skip
PENALTIES = {str(each.penalty): each.choice for each in ESTIMATORS if each.penalty}
LOSSES = {each.loss: each.choice for each in ESTIMATORS if not each.penalty}
MOST_COMPUTED = 50
OF_A_COLUMN = ("weights", "sigma", "cluster", "by", "sort")  # the names whose value is a column
OF_THE_TERMS, OF_THE_TAB = Option(tied_to=("terms",)), Option(tied_to=("tab",))


class Computed(Struct, frozen=True):
    let: Annotated[
        tuple[str, ...],
        Meta(max_length=MOST_COMPUTED),
        Option(expects=f"at most {MOST_COMPUTED} definitions", tied_to=("columns",)),
    ] = ()


class Terms(Struct, frozen=True):
    """The formula, as text or by its columns."""

    y: Annotated[str | None, Option("Predict", tied_to=("columns",))] = None
    x: Annotated[tuple[str, ...], Option("From", tied_to=("columns",))] = ()
    degree: Annotated[Count, Option("Degree", "1", tied_to=("columns",), limited=True)] = 1
    intercept: Annotated[bool, Option("Intercept", tied_to=("columns",))] = True
    formula: Annotated[str | None, Option("Formula", tied_to=("columns",))] = None


class Estimation(Struct, frozen=True):
    """Which estimator."""

    penalty: Annotated[str | None, Option("Penalty", "none", choices=PENALTIES)] = None
    strength: Annotated[
        Annotated[float, Meta(ge=0, le=HUGE)] | None,
        Option("Strength λ", "best in CV", "a number, 0 or more"),
    ] = field(default=None, name="lambda")
    loss: Annotated[str, Option("Loss", choices=LOSSES)] = "squared"


class Comparing(Struct, frozen=True):
    """Other models, and tests between them."""

    versus: Annotated[
        tuple[str, ...],
        Meta(max_length=MOST_COMPARED - 1),
        Option(expects=f"at most {MOST_COMPARED - 1} other formulas", tied_to=("columns",)),
    ] = ()
    subsets: bool = False
    term_tests: bool = False


class Look(Struct, frozen=True):
    """The fit's chart, as a figure to hand in."""

    straight: bool = False  # on the model's own axes, where it transforms x or y
    caption: Annotated[str, Meta(max_length=120), Option("Title")] = ""
    xlabel: Annotated[
        str, Meta(max_length=80), Option("x axis", "name (unit)", tied_to=("columns",))
    ] = ""
    ylabel: Annotated[
        str, Meta(max_length=80), Option("y axis", "name (unit)", tied_to=("columns",))
    ] = ""
    show_equation: Annotated[bool, Option("Equation")] = False
    show_r2: Annotated[bool, Option("R²")] = False
    show_band: Annotated[bool, Option("Band for the mean")] = True
    show_prediction: Annotated[bool, Option("Band for a new row")] = False
    show_sticks: Annotated[bool, Option("Residual sticks")] = False
    logx: Annotated[bool, Option("Log x axis")] = False
    logy: Annotated[bool, Option("Log y axis")] = False


class View(Struct, frozen=True):
    """What is shown."""

    view: TabName = "fit"
    present: bool = False
    hide: bool = False
    reveal: Annotated[bool, Option(tied_to=("terms", "tab"))] = False
    title: Annotated[str, Meta(max_length=200)] = ""
    note: Annotated[str, Meta(max_length=1000)] = ""
    link: str = ""  # a short link, whose title and note are shown
    lesson: str = ""  # of which that link is a step
    at: Annotated[tuple[tuple[str, str], ...], Option(tied_to=("columns",))] = ()
    find: Annotated[
        tuple[str, ...],
        Meta(max_length=1000),
        Option(expects="at most 1,000 readings", tied_to=("columns",)),
    ] = ()
    unknowns: Annotated[str, Meta(max_length=20_000), Option(tied_to=("columns",))] = ""
    guess: Annotated[
        Line | None, Option(expects="an intercept and a slope, such as 1,2", tied_to=("terms",))
    ] = None
    tried: Annotated[
        tuple[Line, ...],
        Meta(max_length=8),
        Option(expects="up to eight lines, each such as 1,2", tied_to=("terms",)),
    ] = ()
    also: Annotated[
        tuple[tuple[Method, Rate | None], ...],
        Meta(max_length=4),
        Option(expects="up to four runs, each such as momentum or gd,0.5"),
    ] = ()
    by: Annotated[str | None, Option("Filter by", "choose…", tied_to=("columns",))] = None
    across: Annotated[str | None, OF_THE_TERMS] = None
    up: Annotated[str | None, OF_THE_TERMS] = None
    axis: Literal["linear", "log"] | None = None
    plane: Annotated[bool, OF_THE_TERMS] = False
    ordered: bool = False
    validate: bool = False
    page: Annotated[Count, OF_THE_TAB] = 1
    column: Annotated[Count, OF_THE_TAB] = 1
    sort: Annotated[str | None, OF_THE_TAB] = None
    descending: Annotated[bool, OF_THE_TAB] = False
    unused: Annotated[bool, OF_THE_TAB] = False
    edit: Annotated[bool, OF_THE_TAB] = False


@dataclass(frozen=True)
class Spec:
    reading: Reading
    computed: Computed
    terms: Terms
    options: Options
    estimation: Estimation
    run: Run
    comparing: Comparing
    simulating: Simulating
    look: Look
    view: View


PARTS = list(get_type_hints(Spec).values())
NAMES = {name.name: name for part in PARTS for name in names_of(part)}


def read_spec(address: Address, limits: Limits) -> Spec:
    spec = Spec(*(read_part(part, address) for part in PARTS))
    for name in NAMES.values():
        limit = getattr(limits, name.name) if name.option.limited else None
        if limit and name.name in address and name.read(address) > limit:
            raise name.refusal(address, f"at most {limit:,}")
    return spec


def tidy(address: Address) -> Address:
    """Only the names that mean something, and only where they differ from their defaults."""
    return Address(
        (key, text)
        for part in PARTS
        for name in given(part, address)
        for key, texts in name.texts(address).items()
        for text in texts
        if text != name.default
    )


def tied_to(*ties: Tie) -> list[str]:
    return [name for name, each in NAMES.items() if set(ties) & set(each.option.tied_to)]


def names_in(*parts: type[Struct]) -> list[str]:
    return [name.name for part in parts for name in names_of(part)]

"""Changes to a model that a user can make with one click."""

from dataclasses import replace

from webapp.analysis.fitting import Analysis
from webapp.analysis.formula import Factor, Formula, in_order
from webapp.analysis.pickers import TIED_TO_THE_FORMULA
from webapp.messages import Remedy

LEAST_SQUARES = dict.fromkeys(("penalty", "lambda", "loss"))
RIDGE = Remedy("Use ridge", {"penalty": "ridge", "solver": None, "view": None})
ROBUST_ERRORS = Remedy("Use robust errors", {"se": "hc3"})
HUBER = Remedy("Use Huber’s loss", {"loss": "huber", "solver": None, "view": None})


def higher_power(analysis: Analysis) -> list[Remedy]:
    formula = analysis.formula
    degree = formula.degree + 1
    raised = [
        (formula.predictors[name]._replace(power=degree),) for name in analysis.design.numeric
    ]
    if not raised or degree > 3:
        return []
    label = f"Add a {'square' if degree == 2 else 'cube'}"
    terms = [*formula.terms, *raised]
    if not formula.has_interactions:
        order = {name: place for place, name in enumerate(formula.predictors)}
        terms.sort(key=lambda term: order[term[0].column])
    return [refitted(analysis, label, replace(formula, terms=in_order(terms)))]


def logs(analysis: Analysis) -> list[Remedy]:
    formula, design = analysis.formula, analysis.design

    def can_log(factor: Factor) -> bool:
        return (
            not (factor.function or factor.column in design.groups)
            and design.ranges[factor.column][0] > 0
        )

    if not can_log(formula.response):
        return []
    logged = replace(formula, response=Factor(formula.response.column, "log"))
    remedies = [refitted(analysis, f"Take the log of {formula.response.column}", logged)]
    if design.is_line and can_log(formula.factors[0]):
        both = replace(logged, terms=((Factor(design.numeric[0], "log"),),))
        remedies.append(refitted(analysis, "Take logs of both", both))
    return remedies


def refitted(analysis: Analysis, label: str, formula: Formula) -> Remedy:
    """A remedy that changes the formula, and drops what only made sense for the old one."""
    changes = {**dict.fromkeys(TIED_TO_THE_FORMULA), **formula.query(analysis.table)}
    return Remedy(
        label, changes | ({"solver": None} if analysis.spec.run.solver == "closed" else {})
    )

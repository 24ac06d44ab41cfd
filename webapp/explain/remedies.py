"""Changes to a model that a user can make with one click."""

from dataclasses import replace

from webapp.formula.formula import Factor, Formula, in_order
from webapp.messages import Remedy, RequestError
from webapp.models.fit import Fit
from webapp.query.address import Changes
from webapp.query.analysis import Analysis
from webapp.query.edits import of_formula
from webapp.query.spec import Estimation, names_in, tied_to

LEAST_SQUARES = dict.fromkeys(names_in(Estimation))
RIDGE = Remedy("Use ridge", {"penalty": "ridge", "solver": None, "view": None})
ROBUST_ERRORS = Remedy("Use robust errors", {"se": "hc3"})
NEWEY_WEST = Remedy("Use Newey–West errors", {"se": "hac"})
HUBER = Remedy("Use Huber’s loss", {"loss": "huber", "solver": None, "view": None})


def higher_power(analysis: Analysis) -> list[Remedy]:
    formula = analysis.fit.formula
    degree = formula.degree + 1
    raised = [
        (formula.predictors[name]._replace(power=degree),) for name in analysis.fit.design.numeric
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
    formula, design = analysis.fit.formula, analysis.fit.design

    def can_log(factor: Factor) -> bool:
        return (
            not (factor.function or factor.column in design.groups)
            and design.sample.ranges[factor.column][0] > 0
        )

    if not can_log(formula.response):
        return []
    logged = replace(formula, response=formula.response._replace(function="log"))
    remedies = [refitted(analysis, f"Take the log of {formula.response.column}", logged)]
    if design.is_line and can_log(formula.factors[0]):
        both = replace(logged, terms=((formula.factors[0]._replace(function="log"),),))
        remedies.append(refitted(analysis, "Take logs of both", both))
    return remedies


def refitted(analysis: Analysis, label: str, formula: Formula, **more: str | None) -> Remedy:
    """A remedy that changes the formula, and drops what only made sense for the old one."""
    changes = {**dict.fromkeys(tied_to("terms")), **of_formula(formula, analysis.fit.table), **more}
    return Remedy(
        label, changes | ({"solver": None} if analysis.spec.run.solver == "closed" else {})
    )


def plain_line(fit: Fit, x: str) -> Changes:
    line = Formula(fit.formula.response.bare, ((fit.formula.predictors[x].bare,),))
    return of_formula(line, fit.table)


def require_line(fit: Fit, doing: str) -> None:
    if not fit.design.is_line:
        remedies = [Remedy(f"Use only {x}", plain_line(fit, x)) for x in fit.design.numeric[:3]]
        if fit.has_plain_axes:
            remedies.append(Remedy("Drag a point instead", {"view": "drag"}))
        message = f"{doing} needs a straight line in one numeric predictor."
        raise RequestError(message, field="guess", remedies=remedies)

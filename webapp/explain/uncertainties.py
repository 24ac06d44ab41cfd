"""What a column of weights or of uncertainties does, and whether the scatter bears it out."""

from collections.abc import Iterator
from itertools import islice

from webapp.formatting import number, p_value
from webapp.messages import Notice, Remedy, counted
from webapp.models.fit import Fit
from webapp.query.first_fit import UNCERTAINTY

CLEAR, MOST_SEARCHED = 0.01, 20


def weight_notices(fit: Fit) -> Iterator[Notice]:
    model = fit.model
    if name := model.weights:
        remedies = [
            Remedy("It holds uncertainties", {"weights": None, "sigma": name}),
            Remedy("Count them equally", {"weights": None}),
        ]
        text = f"A row with a larger {name} counts for more, in the fit and in the scores."
        if is_suspect := bool(UNCERTAINTY.search(name)):
            text += " If it holds uncertainties, that is the wrong way round."
        yield Notice("weighted", text, remedies, prominent=is_suspect)
    elif model.sigma:
        yield _agreement(fit)
    elif len(fit.formula.predictors) == 1 and (name := _likely_uncertainty(fit)):
        remedy = Remedy("Use it for error bars", {"sigma": name})
        yield Notice("maybe_uncertainties", f"{name} may hold uncertainties.", [remedy])


def _agreement(fit: Fit) -> Notice:
    name, test = fit.model.sigma, fit.chi_square
    if not test:
        return Notice("uncertainties", f"Each row is weighted by one over its {name} squared.")
    p = p_value(test.p) if test.p < 0.999 else "> 0.999"
    chi = f"χ² = {number(test.f * test.df_top)} on {counted(test.df_top, 'degree')} of freedom"
    figures = f"({chi}, p {p if p[0] in '<>' else f'= {p}'})"
    if CLEAR <= test.p <= 1 - CLEAR:
        return Notice(
            "uncertainties", f"The scatter agrees with the uncertainties in {name} {figures}."
        )
    cause = "the uncertainties are probably too large"
    if test.p < CLEAR:
        cause = "either they are too small or the model has the wrong shape"
    text = (
        f"The scatter is {number(test.f**0.5, 2)} times what the uncertainties in {name} would "
        f"give {figures}, so {cause}."
    )
    remedy = Remedy("Take the errors from the scatter", {"se": "hc3"})
    remedies = [remedy] if fit.model.se == "classic" else []
    return Notice("uncertainties_disagree", text, remedies, prominent=True)


def _likely_uncertainty(fit: Fit) -> str | None:
    for name, column in islice(fit.table.columns.items(), MOST_SEARCHED):
        is_spare = column.kind == "number" and name not in fit.sample.inputs
        if is_spare and UNCERTAINTY.search(name) and not (column.values <= 0).any():
            return name
    return None

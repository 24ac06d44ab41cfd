"""Models: several side by side, the best subsets of predictors, and a test set."""

from typing import NamedTuple

from webapp.charts.figure import Figure
from webapp.charts.models import learning_chart, subset_charts
from webapp.explain.point import error_units
from webapp.explain.remedies import refitted
from webapp.explain.side_by_side import f_statement, side_by_side
from webapp.formatting import number, share
from webapp.messages import Refusal, Remedy
from webapp.models.anova import term_tests
from webapp.models.comparison import MOST_COMPARED
from webapp.models.holdout import held_out, learning_curve
from webapp.models.selection import select
from webapp.query.analysis import Analysis
from webapp.regression.arrays import ratio
from webapp.views.tabs.figure import main_chart

SHARES = [("", "None"), ("0.2", "20%"), ("0.25", "25%"), ("0.5", "50%")]


class Listed(NamedTuple):
    """A model in the table."""

    formula: str
    use: Remedy | None  # none for the page's own
    remove: Remedy | None  # none if it is not kept


class Subset(NamedTuple):
    predictors: list[str]
    scores: list[str]
    badges: list[str]
    use: Remedy


class ModelsTab:
    shares = SHARES

    def __init__(self, analysis: Analysis) -> None:
        fit, kept = analysis.fit, list(analysis.spec.comparing.versus)
        self.table = table = side_by_side(analysis)
        self.models = [
            Listed(
                each.formula.text(fit.table),
                None if place == table.current else refitted(analysis, "Use", each.formula),
                Remedy("Remove", {"versus": kept[:place] + kept[place + 1 :]})
                if kept[place:]
                else None,
            )
            for place, each in enumerate(table.fits)
        ]
        self.is_kept, self.is_full = table.current < len(kept), len(kept) == MOST_COMPARED - 1
        self.keep = {"versus": [*kept, fit.formula.text(fit.table)]}
        is_joint = fit.design.groups or fit.formula.has_interactions
        tests = term_tests(fit) if is_joint else {}
        self.term_tests = [(name, f_statement(test)) for name, test in tests.items() if test.df_top]
        self.can_search = len(fit.formula.predictors) > 1
        wanted = self.can_search and analysis.spec.comparing.subsets
        self.search = Search(analysis) if wanted else None
        self.test = TestSet(analysis) if fit.model.test else None
        self.condition = analysis.address.get("test") if fit.sample.split else ""


class Search:
    def __init__(self, analysis: Analysis) -> None:
        fit = analysis.fit
        self.figures: list[Figure] = []
        try:
            selection = select(fit, analysis.spec.run.seed)
        except Refusal as refusal:
            self.method, self.subsets = refusal.message, []
            return
        found, count = selection.found, len(fit.formula.predictors)
        self.method = f"Every subset of the {count} predictors was tried."
        if not found.is_exact:
            self.method = f"With {count:,} predictors, each step adds the one that helps most."
        if fit.formula.has_interactions:
            self.method += " Interactions are left out."
        if not fit.estimator.inference:
            self.method += " The search uses plain least squares."
        self.figures = subset_charts(selection)
        marks = (("least BIC", selection.by_bic), ("enough in CV", selection.by_validation))
        scores = zip(selection.formulas, found.rss, found.bic, found.validated, strict=True)
        self.subsets = [
            Subset(
                list(formula.predictors),
                [share(1 - ratio(rss, fit.statistics.tss)), number(bic, 6), number(error**0.5)],
                [badge for badge, best in marks if best == size],
                refitted(analysis, "Use", formula, subsets=None),
            )
            for size, (formula, rss, bic, error) in enumerate(scores, start=1)
        ]


class TestSet:
    def __init__(self, analysis: Analysis) -> None:
        fit, seed = analysis.fit, analysis.spec.run.seed
        test, curve = held_out(fit), learning_curve(fit, seed)
        assert test
        self.rows = [
            (name, f"{len(rows):,}", number(rmse), share(r2))
            for name, rows, rmse, r2 in (
                ("Training", fit.sample.rows, fit.mean_square**0.5, fit.statistics.r2),
                ("Test", test.rows, test.rmse, test.r2),
            )
        ]
        self.units = error_units(fit)
        self.again = None if fit.sample.split else {"seed": str(seed + 1)}
        self.figures = [
            main_chart(analysis),
            *([learning_chart(curve)] if curve else []),
        ]

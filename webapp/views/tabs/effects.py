"""Effects: which predictor matters most, and each one's partial effect."""

from webapp.charts.fit import effects
from webapp.messages import Remedy, RequestError, counted
from webapp.models.fit import Fit
from webapp.query.analysis import Analysis


class Ranking:
    def __init__(self, fit: Fit) -> None:
        self.figure = effects.importance_chart(fit)
        self.bars = min(len(fit.formula.predictors), effects.MOST_RANKED)


class EffectsTab:
    def __init__(self, analysis: Analysis) -> None:
        fit, predictors = analysis.fit, len(analysis.fit.formula.predictors)
        if predictors < 2:
            raise RequestError(
                "With one predictor, the fit’s chart shows its effect. Tick another to compare.",
                remedies=[Remedy("See the fit", {"view": None})],
            )
        self.ranking = Ranking(fit)
        self.figures = effects.effect_charts(fit)
        drawn = effects.rows_drawn(fit)
        self.note = f", of a sample of {drawn:,} rows." if drawn < len(fit.sample.rows) else "."
        if len(self.figures) < predictors:
            leading = f"{len(self.figures)} of {counted(predictors, 'predictor')}"
            self.note += f" Shown for the leading {leading}."

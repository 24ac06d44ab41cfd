"""Simulate: three questions about a slope, each answered by drawing again and again."""

import sys

from webapp.charts.simulation import stage
from webapp.explain.simulation import QUESTIONS, caveats, in_theory
from webapp.models.simulation import MOST_DRAWS, Simulating, planned, simulate, slope_names
from webapp.query.analysis import Analysis

MOST_TERMS_OFFERED = 200


class SimulateTab:
    def __init__(self, analysis: Analysis) -> None:
        fit, wanted, seed = analysis.fit, analysis.spec.simulating, analysis.spec.run.seed
        self.questions, self.scheme = QUESTIONS, wanted.simulate
        if not self.scheme:
            planned(fit, Simulating("permutation", 1), seed)  # say at once if none can be asked
            return
        simulation = simulate(fit, wanted, seed)
        self.stage, self.theory = stage(fit, simulation), in_theory(simulation)
        self.caveats = caveats(fit, simulation)
        self.totals = {more: str(min(wanted.draws + more, MOST_DRAWS)) for more in (1, 10, 1000)}
        self.most_draws, self.next_seed = MOST_DRAWS, str((seed + 1) % sys.maxsize)
        self.term, self.size = simulation.term, simulation.plan.size
        names = dict.fromkeys([*slope_names(fit)[:MOST_TERMS_OFFERED], self.term])
        self.terms = [(name, name) for name in names]

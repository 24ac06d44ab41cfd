"""The start page's lessons."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from webapp.examples.catalogue import EXAMPLES, MADE_UP, Example


class Step(NamedTuple):
    data: Example
    query: str
    title: str
    note: str


@dataclass(frozen=True)
class BuiltIn:
    title: str
    teaches: str
    steps: list[Step]


def _many_features() -> bytes:
    random = np.random.default_rng(7)
    X = np.round(random.normal(size=(100, 300)), 1)
    y = np.round(np.linspace(2, 0, 100) @ X + random.normal(size=300), 1)
    return pl.DataFrame({**{f"x{i}": x for i, x in enumerate(X, 1)}, "y": y}).write_csv().encode()


THREE, ANSCOMBE = EXAMPLES["three-points"], EXAMPLES["anscombe"]
PENGUINS = EXAMPLES["penguins"]
BUDGETS = replace(EXAMPLES["scaling"], title="Food and income")
PLANT = replace(EXAMPLES["rate"], title="An ammonia plant")
STATES = replace(EXAMPLES["states"], title="Poverty and murder")
MANY = Example("A hundred features", "", MADE_UP, _many_features, {})
DESCENT, SIMULATE = "solver=gd&view=descent", "view=simulate&simulate"

LEAST_SQUARES = [
    Step(
        THREE,
        "y=y&x=x&view=guess&guess=1,2",
        "Draw your best line",
        "Each square’s side is how far the line misses a point. Their total area is the RSS, "
        "30.99 for this line. Drag the handles. How small can you make it?",
    ),
    Step(
        THREE,
        "y=y&x=x&view=steps&solver=closed",
        "No guessing needed",
        "One line has the least RSS, and two sums find it. Work through them by hand. "
        "Why must that line pass through the mean of x and the mean of y?",
    ),
    Step(
        BUDGETS,
        "y=food&x=income&hide=1",
        "Read a slope",
        "These are 235 Belgian households in the 1850s. Estimate before you reveal: "
        "of each extra franc of income, how much goes on food?",
    ),
    Step(
        STATES,
        "y=murder&x=poverty&view=drag",
        "One point can pull",
        "Squaring makes a large miss count for a great deal. The highest point is Washington, DC: "
        "a city among states. Drag it down to the others. What happens to the slope?",
    ),
    Step(
        ANSCOMBE,
        "y=y2&x=x2",
        "Look at what is left",
        "A line can be the best line and still be the wrong shape. Residuals should show no "
        "pattern. What do these show? Change Shape until it is gone.",
    ),
]

GRADIENT_DESCENT = [
    Step(
        PLANT,
        f"y=stack_loss&x=air_flow&{DESCENT}&rate=0.1",
        "Walk downhill",
        "Every line is a point on the map of the cost. Descent feels the slope there and steps "
        "down it. Press Play. The rate never changes, so why do the steps get shorter?",
    ),
    Step(
        PLANT,
        f"y=stack_loss&x=air_flow&{DESCENT}&rate=2.05",
        "Too large a rate",
        "Now each step leaps the valley and lands higher than it began. Move the slider. "
        "At what rate does it stop running away, and which rate arrives in one step?",
    ),
    Step(
        BUDGETS,
        f"y=food&x=income&{DESCENT}&scale=0&iterations=300",
        "Why we scale",
        "Incomes run to thousands, so the cost is a narrow valley. A rate that is safe across it "
        "barely moves along it. Press Scale the columns. What shape is the cost now?",
    ),
    Step(
        PLANT,
        f"y=stack_loss&x=air_flow&{DESCENT}&rate=0.05&cost=mse",
        "1/m or 2/m?",
        "Some books descend on the mean squared error, whose gradient has 2/m in front. Others "
        "halve the cost, and get 1/m. This run uses 2/m at a rate of 0.05. Compare it with the "
        "first step. What has the 2 done, and what is the largest safe rate now?",
    ),
    Step(
        MANY,
        "y=y&x=x1&x=x2&view=compare&solver=normal",
        "Why descend at all?",
        "The normal equation needs no rate and no steps. With two features it is all but free. "
        "Note its time and its work, and those of gradient descent. Which would you use here?",
    ),
    Step(
        MANY,
        "formula=y ~ .&view=compare&solver=normal",
        "As the features grow",
        "Now there are 100. Solving grows with the cube of the features, and a step of descent "
        "only in proportion to them. Count the steps that descent took. With 100,000 features, "
        "which method would still finish?",
    ),
]

IS_IT_REAL = [
    Step(
        PLANT,
        "y=stack_loss&x=acid&hide=1",
        "Is anything there?",
        "On 21 days a plant recorded the strength of its acid and how much ammonia escaped. "
        "Does stronger acid go with more loss? Decide how sure you are before you reveal.",
    ),
    Step(
        PLANT,
        f"y=stack_loss&x=acid&{SIMULATE}=permutation&draws=1",
        "Suppose that nothing is",
        "If acid made no difference, any day’s loss could have come with any day’s acid. So "
        "shuffle them, and the slope is pure luck. Draw a few. Is luck ever as steep as the data?",
    ),
    Step(
        PLANT,
        f"y=stack_loss&x=acid&{SIMULATE}=permutation&draws=2000",
        "That share is the p-value",
        "The red draws are as steep as the data, up or down. The t test gets nearly the same "
        "share from a curve. Does a p of 0.07 show that acid makes no difference?",
    ),
    Step(
        PENGUINS,
        f"y=mass_g&x=flipper_mm&{SIMULATE}=samples&size=20&draws=100",
        "What 95% means",
        "Let these 342 penguins be all that there are, so that we know the true slope. Each "
        "researcher weighs 20, and reports an interval. How many miss? Could they have known?",
    ),
    Step(
        PENGUINS,
        f"y=mass_g&x=flipper_mm&{SIMULATE}=bootstrap",
        "With only one sample",
        "Really there is one sample, and no truth to look up. The bootstrap lets the sample stand "
        "in for everyone, and draws from it. How close is its interval to the t interval?",
    ),
    Step(
        BUDGETS,
        f"y=food&x=income&{SIMULATE}=bootstrap",
        "When theory is wrong",
        "Here the two disagree. The usual t interval assumes that rich and poor households "
        "scatter alike. Do they? Under Model, choose HC3 standard errors, and watch the curve.",
    ),
]

LESSONS = {
    "least-squares": BuiltIn(
        "Least squares", "Guess a line, work it out, and learn when to doubt it.", LEAST_SQUARES
    ),
    "descent": BuiltIn(
        "Gradient descent", "The rate, scaling, and why anyone descends at all.", GRADIENT_DESCENT
    ),
    "inference": BuiltIn(
        "Is the slope real?", "Where p-values and intervals come from.", IS_IT_REAL
    ),
}

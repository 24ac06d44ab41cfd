"""The working of an iterative solver: its cost, its first updates, and where it ended."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from webapp.explain.handout import mathml
from webapp.explain.handout.algebra import (
    Formula,
    Quantity,
    constant,
    derived,
    given,
    greater,
    root,
    total,
)
from webapp.explain.handout.steps import TOP, Handout, Step, Worked
from webapp.formatting import listed
from webapp.messages import counted
from webapp.models.solving import Solution
from webapp.regression.arrays import Floats, Ints
from webapp.regression.iterative.optimisers import (
    ADAM_DECAYS,
    ADAM_EPSILON,
    Gradient,
    batch_gradient,
    shuffled_rows,
)
from webapp.regression.least_squares.direct import DUST

UPDATES = 3
RULES = {
    "gd": "Each step goes against the gradient g of the cost J, by the learning rate α.",
    "momentum": "Each step goes against a velocity v, by the rate α. The velocity is the "
    "gradient g of the cost J, plus β times the last velocity.",
    "adam": "Adam keeps running means of the gradient g of the cost J and of its square: p and q, "
    "whose peak so far is r. Entry by entry, they give the direction d that a step goes against.",
    "cg": "Each step goes to the lowest point of the cost J along a direction d: the gradient g, "
    "corrected so that it undoes no earlier step. Along d the gradient changes by h.",
    "batch": "Each step draws a batch B of n shuffled rows, and goes against the gradient g of "
    "the cost J on those alone. The rate starts at α, and falls to zero by step T.",
}


class Rows(NamedTuple):
    """Those that a cost or a gradient is taken over."""

    Z: Quantity
    y: Quantity
    u: Quantity | None  # weights with a mean of 1
    size: Quantity


class DescentHandout:
    def __init__(self, handout: Handout, solved: Solution) -> None:
        self.handout, self.solved, self.run = handout, solved, solved.walk
        self.landscape, self.factor = solved.walk.landscape, solved.walk.cost_factor
        self.X = handout.matrix()
        self.Z = self._scale() if solved.run.scale else self.X
        rule = "batch" if self.run.batch else solved.name
        step = handout.step("The rule", RULES.get(rule, RULES["gd"]))
        size = handout.count(step)
        self.rows = Rows(self.Z, handout.y, self._weights(step, size), size)
        self.penalty = self._penalty(step)
        rules = {"momentum": _Momentum, "adam": _Adam, "cg": _Conjugate}
        self.rule = rules.get(solved.name, _Plain)(self, step)

    def work(self, estimates: Floats) -> Worked:
        theta = self._start()
        for number, (rows, drawn, gradient) in enumerate(self._draws(), 1):
            step = self.handout.step(f"Update {number}", drawn)
            if drawn:
                for quantity in filter(None, rows[:3]):
                    step.add(quantity)
            value, size = self.factor * gradient(theta.value), _gradient_size(rows, theta)
            g = derived(f"g_{number}", self.slope(rows, theta, rows.y), value, size)
            move = self.rule.move(step, number, step.add(g, f"gradient-{number}"))
            theta = derived(f"θ_{number}", theta - move)
            step.add(theta, f"update-{number}", in_numbers=True)
            step.add(self._cost(number, theta), f"cost-{number}")
        return self._finish(estimates)

    def slope(self, rows: Rows, theta: Quantity, y: Quantity | None = None) -> Formula:
        """The gradient or, without y, the Hessian times θ."""
        errors = rows.Z @ theta - y if y else rows.Z @ theta
        weighted = rows.u.rowwise(errors) if rows.u else errors
        slope = constant(self.factor) / rows.size * (rows.Z.T @ weighted)
        if not self.penalty:
            return slope
        strength, s = self.penalty
        pull = (strength if self.factor == 1 else constant(2) * strength) * s**2
        return slope + pull.rowwise(theta)

    def _cost(self, number: int, theta: Quantity) -> Quantity:
        Z, y, u, m = self.rows
        squares, halved = (Z @ theta - y) ** 2, self.factor == 1
        cost = constant(1) / (constant(2) * m if halved else m)
        cost = cost * total(u.rowwise(squares) if u else squares)
        if self.penalty:
            strength, s = self.penalty
            cost = cost + (strength / 2 if halved else strength) * total(s.rowwise(theta) ** 2)
        value = self.landscape.minimum + self.landscape.excess(theta.value[None])[0]
        size = DUST * self.handout.y_size * self.handout.y_size
        return derived(f"J_{number}", cost, self.factor * value, size)

    def _scale(self) -> Quantity:
        handout, space = self.handout, self.run.space
        weighted = "weighted " if handout.w else ""
        how = (
            f"Each column but the intercept’s loses its {weighted}mean, and is divided by its "
            f"{weighted}standard deviation (that of a population)."
            if handout.problem.intercept
            else f"Each column is divided by its {weighted}root mean square."
        )
        step = handout.step("Scale the columns", f"{how} That turns the cost’s valley into a bowl.")
        self.centre, self.scale = (
            given("centre", space.centres, space.scales),
            given("scale", space.scales),
        )
        centred = self.X - step.add(self.centre).T if handout.problem.intercept else self.X
        return step.add(derived("Z", centred / step.add(self.scale).T), "scaled")

    def _weights(self, step: Step, size: Quantity) -> Quantity | None:
        if not (w := self.handout.w):
            return None
        step.text += " Each row’s error is multiplied (⊙) by its weight u, which averages 1."
        summed = step.add(derived("", total(w), self.handout.problem.total_weight))
        return step.add(derived("u", size * w / summed))

    def _penalty(self, step: Step) -> tuple[Quantity, Quantity] | None:
        if self.landscape.penalty is None:
            return None
        step.text += (
            " Ridge adds λ’s penalty on each entry of θ, multiplied (⊙) by the standard deviation "
            "s of its column."
        )
        strength = self.handout.fit.strength
        spreads = np.sqrt(self.landscape.penalty / strength)
        return step.add(given("λ", strength)), step.add(given("s", spreads))

    def _start(self) -> Quantity:
        moved = self.solved.run.start and self.solved.run.scale
        step = self.handout.step("The start", "Yours, for the scaled columns." if moved else "")
        theta = step.add(given("θ_0", self.run.start), "start")
        step.add(self._cost(0, theta), "cost-0")
        return theta

    def _draws(self) -> Iterator[tuple[Rows, str, Gradient]]:
        """For each update: its rows, the sentence that names them, and its gradient."""
        batch, seed, updates = (
            self.run.batch,
            self.solved.run.seed,
            min(UPDATES, self.run.iterations),
        )
        if not batch:
            yield from [(self.rows, "", self.landscape.gradient)] * updates
            return
        gradient, size = batch_gradient(self.landscape, batch, seed), given("n", batch)
        draws = chain.from_iterable(shuffled_rows(self.handout.problem, batch, seed))
        for rows in islice(draws, updates):
            numbers = listed(self.handout.fit.sample.rows[rows] + 1, mathml.shown(batch))
            text = f"It draws row{'' if batch == 1 else 's'} {numbers}."
            yield self._batch(rows[TOP], size), text, gradient

    def _batch(self, rows: Ints, size: Quantity) -> Rows:
        problem, space = self.handout.problem, self.run.space
        part = problem.take(rows)
        design = np.c_[np.ones((len(rows), int(part.intercept))), part.X.dense()]
        scaled = (design - space.centres) / space.scales
        Z = given(f"{self.Z.name}_B", scaled, np.abs(space.centres) / space.scales / 8)
        weights = part.row_weights * problem.rows / problem.total_weight
        return Rows(Z, given("y_B", part.y), self.rows.u and given("u_B", weights), size)

    def _finish(self, estimates: Floats) -> Worked:
        step = self.handout.step(f"After {counted(self.run.iterations, 'step')}")
        if not self.solved.run.scale:
            return Worked(self.X @ step.add(given("θ", estimates), "estimates"))
        scaled, size = self.run.space.from_original(estimates), np.zeros(len(estimates))
        if self.handout.problem.intercept:  # only the intercept is a sum, which can leave dust
            size[0] = np.abs(estimates) @ (np.abs(self.centre.value) + self.scale.value)
        theta = step.add(given("θ", scaled, size))
        step.text = "Undoing the scaling gives the coefficients b."
        slopes = theta / self.scale
        if self.handout.problem.intercept:
            step.text += " The centres move only the intercept, which e picks out."
            first = step.add(given("e", np.arange(len(estimates)) == 0))
            slopes = slopes - first * (self.centre.T @ slopes)
        return Worked(self.X @ step.add(derived("b", slopes, estimates), "estimates"))


def _gradient_size(rows: Rows, theta: Quantity) -> Floats:
    Z = np.abs(rows.Z.value)
    return np.asarray((Z @ np.abs(theta.value) + np.abs(rows.y.value)) @ Z / len(Z))


class _Plain:
    """An update rule. `move` prints how it gets from the gradient to what is taken off θ."""

    def __init__(self, descent: DescentHandout, step: Step) -> None:
        self.rate, self.falling = step.add(given("α", descent.run.rate), "rate"), None
        if schedule := descent.run.schedule:
            step.add(given("n", descent.run.batch or 0))
            self.falling = step.add(given("T", schedule.end)), step.add(given("κ", schedule.decay))

    def move(self, step: Step, number: int, g: Quantity) -> Formula:
        if not self.falling:
            return self.rate * g
        (end, decay), one, taken = self.falling, constant(1), constant(number - 1)
        rate = self.rate * (one - taken / end) / (one + taken * decay)
        return step.add(derived(f"α_{number}", rate), f"rate-{number}") * g


class _Momentum(_Plain):
    def __init__(self, descent: DescentHandout, step: Step) -> None:
        super().__init__(descent, step)
        self.beta = step.add(given("β", descent.run.momentum))
        self.velocity = step.add(given("v_0", 0))

    def move(self, step: Step, number: int, g: Quantity) -> Formula:
        self.velocity = step.add(derived(f"v_{number}", self.beta * self.velocity + g))
        return self.rate * self.velocity


class _Adam(_Plain):
    def __init__(self, descent: DescentHandout, step: Step) -> None:
        super().__init__(descent, step)
        first = descent.factor * descent.landscape.gradient(descent.run.start)
        self.epsilon = step.add(given("ε", ADAM_EPSILON * np.abs(first).max()))
        self.means = [step.add(given(f"{name}_0", 0)) for name in "pqr"]

    def move(self, step: Step, number: int, g: Quantity) -> Formula:
        (p, q, r), (first, second), one = self.means, ADAM_DECAYS, constant(1)
        p = step.add(derived(f"p_{number}", constant(first) * p + constant(1 - first) * g))
        q = step.add(derived(f"q_{number}", constant(second) * q + constant(1 - second) * g**2))
        r = step.add(derived(f"r_{number}", greater(r, q)))
        self.means = [p, q, r]
        size = root(r / (one - constant(second) ** number)) + self.epsilon
        direction = p / ((one - constant(first) ** number) * size)
        return self.rate * step.add(derived(f"d_{number}", direction))


class _Conjugate(_Plain):
    def __init__(self, descent: DescentHandout, step: Step) -> None:
        self.descent = descent
        self.last: tuple[Quantity, Quantity] | None = None

    def move(self, step: Step, number: int, g: Quantity) -> Formula:
        descent = self.descent
        direction: Formula = g
        if self.last:
            earlier, d = self.last
            direction = g + (g.T @ g) / (earlier.T @ earlier) * d
        d = step.add(derived(f"d_{number}", direction))
        self.last = g, d
        value = descent.factor * descent.landscape.hessian_times(d.value)
        h = step.add(derived(f"h_{number}", descent.slope(descent.rows, d), value))
        return step.add(derived(f"α_{number}", (g.T @ g) / (d.T @ h)), f"rate-{number}") * d

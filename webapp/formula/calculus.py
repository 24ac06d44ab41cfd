"""The derivative of an expression in one column, by the chain rule."""

from webapp.formula.expression import Constant, Expression, Variable, applied, columns_in

ZERO, ONE, TWO, TEN = (Constant(str(value), value) for value in (0, 1, 2, 10))


def derivative(expression: Expression) -> Expression:
    """A condition is flat wherever it has a slope."""
    if isinstance(expression, Variable):
        return ONE
    if isinstance(expression, Constant) or not columns_in(expression):
        return ZERO
    u, v = expression.operands[0], expression.operands[-1]
    du, dv = derivative(u), ZERO if len(expression.operands) == 1 else derivative(v)
    log_u = applied("log", u)
    match expression.operator:
        case "+":
            return _sum(du, dv)
        case "-":
            return _sum(du, _negative(dv))
        case "negative":
            return _negative(du)
        case "*":
            return _sum(_product(du, v), _product(u, dv))
        case "/":
            return _sum(_over(du, v), _negative(_over(_product(u, dv), applied("^", v, TWO))))
        case "^":
            lowered = u if v == TWO else applied("^", u, applied("-", v, ONE))
            return _sum(
                _product(_product(v, lowered), du), _product(_product(expression, log_u), dv)
            )
        case "log":
            return _over(du, u)
        case "log2" | "log10":
            base = TWO if expression.operator == "log2" else TEN
            return _over(du, _product(u, applied("log", base)))
        case "exp":
            return _product(expression, du)
        case "sqrt":
            return _over(du, _product(TWO, expression))
        case "abs":
            return _product(_over(u, expression), du)
        case "sin":
            return _product(applied("cos", u), du)
        case "cos":
            return _negative(_product(applied("sin", u), du))
        case "tan":
            return _over(du, applied("^", applied("cos", u), TWO))
    return ZERO


def _sum(one: Expression, other: Expression) -> Expression:
    return other if one == ZERO else one if other == ZERO else applied("+", one, other)


def _negative(one: Expression) -> Expression:
    return one if one == ZERO else applied("negative", one)


def _product(one: Expression, other: Expression) -> Expression:
    if ZERO in (one, other):
        return ZERO
    return other if one == ONE else one if other == ONE else applied("*", one, other)


def _over(one: Expression, other: Expression) -> Expression:
    return one if one == ZERO else applied("/", one, other)


def propagated(expression: Expression, uncertainty: Expression) -> Expression:
    """The expression's standard uncertainty, to first order, from that of its column."""
    slope = derivative(expression)
    return _product(slope if slope == ONE else applied("abs", slope), uncertainty)

"""The working of the direct solvers."""

import numpy as np
from scipy.linalg import solve_triangular

from webapp import regression
from webapp.explain.handout.algebra import Formula, Quantity, derived, given, root, total
from webapp.explain.handout.steps import Handout, Worked
from webapp.regression.arrays import Flags, Floats, norm, norms

MOST_LEEWAY = 1e4  # times the usual dust, in a result that the condition number amplifies


def work_direct(handout: Handout, run: regression.DirectRun, estimates: Floats) -> Worked:
    working, kept = run.working, ~np.isnan(handout.fit.least_squares.coefficients)
    if isinstance(working, regression.ClosedWorking):
        return _closed(handout, working, estimates)
    if isinstance(working, regression.SVDWorking):
        return _svd(handout, working, estimates)
    X = handout.matrix(kept)
    Z, z = _weigh(handout, X, handout.y)
    if isinstance(working, regression.NormalWorking):
        step, formula = _normal(handout, working, Z, z, kept)
    else:
        step, formula = _qr(handout, working, Z, z)
    theta = handout.step(step).add(derived("θ", formula, estimates[kept]), "estimates")
    return Worked(X @ theta)


def _closed(handout: Handout, working: regression.ClosedWorking, estimates: Floats) -> Worked:
    x, y, centred = given("x", handout.design[:, -1]), handout.y, handout.problem.intercept
    dx, dy = x, y
    if centred:
        step = handout.step("Find the weighted means" if handout.w else "Find the means")
        x_mean = handout.mean(step, x, working.x_mean, np.abs(x.value).max())
        y_mean = handout.mean(step, y, working.y_mean, handout.y_size)
        dx, dy = derived("", x - x_mean), derived("", y - y_mean)
    products, squares = derived("", handout.weighted(dx * dy)), derived("", handout.weighted(dx**2))
    sxy = derived("", total(products), working.sxy if estimates[-1] else 0)
    sxx = derived("", total(squares), working.sxx)
    step = handout.step(
        "Multiply the deviations, and add them up" if centred else "Multiply, and add up"
    )
    columns = [x, y, handout.w, *([dx, dy] if centred else []), products, squares]
    handout.tabulate(step, "deviations", columns, [sxy, sxx])
    slope = derived("b", sxy / sxx, estimates[-1])
    handout.step("Divide, for the slope").add(slope, "slope", in_numbers=True)
    if not centred:
        return Worked(slope * x)
    intercept = derived("a", y_mean - slope * x_mean, estimates[0])
    step = handout.step("Pass the line through the means, for the intercept")
    step.add(intercept, "intercept-step", in_numbers=True)
    if not (handout.w or np.isnan(handout.fit.correlation)):
        _slope_from_r(handout, dy, sxy, sxx, estimates[-1])
    return Worked(intercept + slope * x, y_mean)


def _slope_from_r(handout: Handout, dy: Quantity, sxy: Quantity, sxx: Quantity, b: float) -> None:
    fit, df = handout.fit, handout.problem.rows - 1
    step = handout.step(
        "Or get the slope from the correlation",
        "In standard deviations, y moves r times as far as x does.",
    )
    syy = step.add(derived("", total(dy**2), fit.least_squares.tss))
    r = derived("r", sxy / root(sxx * syy), fit.correlation if b else 0)
    sx, sy = derived("s_x", root(sxx / df)), derived("s_y", root(syy / df))
    for quantity in (r, sx, sy):
        step.add(quantity, in_numbers=True)
    step.add(derived("", r * (sy / sx), b), "slope-from-r", in_numbers=True)


def _weigh(handout: Handout, X: Quantity, y: Quantity) -> tuple[Quantity, Quantity]:
    if not (w := handout.w):
        return X, y
    step = handout.step(
        "Weight the rows", "Each row is multiplied (⊙) by the square root of its weight."
    )
    return step.add(derived("Z", root(w).rowwise(X))), step.add(derived("z", root(w).rowwise(y)))


def _normal(
    handout: Handout, working: regression.NormalWorking, Z: Quantity, z: Quantity, kept: Flags
) -> tuple[str, Formula]:
    step = handout.step(
        "Multiply out the normal equation",
        "At the minimum the residuals are at right angles to every column, which says that "
        f"{Z.name}ᵀ{Z.name}θ = {Z.name}ᵀ{z.name}.",
    )
    sizes = np.sqrt(working.gram.diagonal()[kept])
    gram = derived("", Z.T @ Z, working.gram[np.ix_(kept, kept)], np.outer(sizes, sizes))
    moments = derived("", Z.T @ z, working.moments[kept], sizes * _length(handout))
    return "Solve it by elimination", step.add(gram, "gram").inverse @ step.add(moments, "moments")


def _qr(
    handout: Handout, working: regression.QRWorking, Z: Quantity, z: Quantity
) -> tuple[str, Formula]:
    step = handout.step(
        f"Factor {Z.name} = QR",
        "Householder’s reflections find the triangular R for which Q’s columns have length 1 and "
        "are at right angles to each other.",
    )
    R = step.add(given("R", working.triangle, norms(working.triangle)), "triangle")
    columns: Floats = np.full(Z.value.T.shape, np.nan)
    if working.triangle.diagonal().all():
        columns = solve_triangular(working.triangle, Z.value.T, trans="T", check_finite=False)
    Q = step.add(derived("Q", Z @ R.inverse, columns.T, _leeway(handout)))
    rotated = step.add(derived("", Q.T @ z, working.rotated, _length(handout)), "rotated")
    return f"Solve Rθ = Qᵀ{z.name} from the bottom row up", R.inverse @ rotated


def _svd(handout: Handout, working: regression.SVDWorking, estimates: Floats) -> Worked:
    if not working.centred:
        X = handout.matrix()
        return Worked(X @ _pseudoinverse(handout, working, X, handout.y, estimates))
    X, y = handout.matrix(intercept=False), handout.y
    means = handout.fit.least_squares.summary.means
    step = handout.step(
        "Centre the columns",
        "Many fits are equally good here, and the smallest is wanted. Taking each column’s "
        f"{'weighted ' if handout.w else ''}mean off leaves the intercept out of that choice.",
    )
    x_mean = step.add(given("x¯", means[:-1], np.abs(X.value).max(axis=0)))
    y_mean = handout.mean(step, y, means[-1], handout.y_size)
    centred = step.add(derived("C", X - x_mean.T)), step.add(derived("c", y - y_mean))
    theta = _pseudoinverse(handout, working, *centred, estimates[1:])
    intercept = derived("a", y_mean - x_mean.T @ theta, estimates[0])
    handout.step("Pass the fit through the means, for the intercept").add(
        intercept, "intercept-step"
    )
    return Worked(intercept + X @ theta, y_mean)


def _pseudoinverse(
    handout: Handout, working: regression.SVDWorking, X: Quantity, y: Quantity, estimates: Floats
) -> Quantity:
    (Z, z), values, rank = _weigh(handout, X, y), working.singular_values, working.rank
    text = (
        f"The singular values σ, the diagonal of Σ, say how far {Z.name} stretches each column of "
        "V. Dividing by σᵀ goes column by column."
    )
    if rank < len(values):
        text += f" Of {len(values):,}, only these {rank:,} are large enough to count."
    step = handout.step(f"Factor {Z.name} = UΣVᵀ", text)
    sigma = step.add(given("σ", values[:rank]), "singular")
    right = working.right[:, :rank]
    V = step.add(given("V", right, _leeway(handout) * _share(Z)))
    U = step.add(derived("U", Z @ V / sigma.T, Z.value @ right / sigma.value, _leeway(handout)))
    step = handout.step("Invert the singular values, for the pseudoinverse")
    size = _leeway(handout) * np.abs(V.value / sigma.value).max(axis=1, initial=0)[:, None]
    inverse = step.add(derived(Z.name + "+", V / sigma.T @ U.T, size=size), "pseudoinverse")
    theta = derived("θ", inverse @ z, estimates)
    return handout.step(f"Apply it to {z.name}").add(theta, "estimates")


def _share(Z: Quantity) -> float:
    """The smallest column beside the largest: an entry of V can be that small and still count."""
    sizes = norms(Z.value)
    return float(sizes[sizes > 0].min() / sizes.max()) if sizes.any() else 1.0


def _length(handout: Handout) -> float:
    return norm(handout.fit.least_squares.summary.response)


def _leeway(handout: Handout) -> float:
    return float(np.fmin(handout.fit.least_squares.condition, MOST_LEEWAY))

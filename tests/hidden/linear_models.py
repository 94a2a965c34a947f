"""Checks for basis functions and for regression with an intercept."""

import numpy as np

from mlkata.authoring import as_array, as_list, as_number, expect_close, invariant, pin, problems, public
from tests.hidden.strategies import condition, design, targets, whole

X3, Y3 = np.array([0.0, 1.0, 2.0]), np.array([1.0, 2.0, 4.0])
SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])


# sigmoid


@problems
def scores(dice):
    return (whole(dice, dice.numbers(dice.size(1, 10), 3)),)


@problems
def huge_scores(dice):
    """Huge entries of one sign or both, beside ordinary ones."""
    signs = dice.choice([[1], [-1], [1, -1]])
    huge = [sign * dice.choice([1000, 800, 750]) for sign in signs]
    z = np.concatenate([huge, dice.numbers(dice.size(0, 4), dice.choice([2, 30]))])
    return (whole(dice, z[dice.permutation(len(z))]),)


@public("sigmoid", scores(), examples=[(np.array([-1.0, 0.0, 2.0]),), (np.array([-1000.0, 1000.0]),)])
def sigmoid_examples(student, reference, z):
    """σ(z) = 1/(1 + exp(-z)), entry by entry."""
    expect_close(student.sigmoid(z), reference.sigmoid(z), atol=5e-5)


@pin("sigmoid", scores(), examples=[(np.array([0, 1, -2]),), (np.array([-7.0, 7.0]),), (np.array([-9.0]),)])
def sigmoid_values(student, reference, z):
    """Each entry becomes 1/(1 + exp(-z))."""
    expect_close(student.sigmoid(z), reference.sigmoid(z), atol=5e-5)


@pin("sigmoid", huge_scores(), examples=[(np.array([1000.0, 1.0]),), (np.array([-1000.0, 1.0]),)], cases=16)
def sigmoid_survives_huge_scores(student, reference, z):
    """Far from 0 the sigmoid is 0 or 1, with no nan and no error."""
    expect_close(student.sigmoid(z), reference.sigmoid(z), atol=5e-5)


@invariant("sigmoid", scores(), cases=8)
def sigmoid_is_symmetric(student, reference, z):
    """σ(-z) = 1 - σ(z)."""
    plus, minus = student.sigmoid(z), student.sigmoid(-z)
    expect_close(as_array(plus, z.shape) + as_array(minus, z.shape), np.ones(len(z)), "σ(z) + σ(-z)")


# polynomial_basis


@problems
def powers(dice, low, high):
    return whole(dice, dice.numbers(dice.size(1, 8), 1.5)), dice.size(low, high)


@public("polynomial_basis", powers(2, 5), examples=[(np.array([2.0, -1.0, 0.5]), 4)])
def polynomial_examples(student, reference, x, b):
    """Row i is 1, xᵢ, xᵢ², and so on, with b entries."""
    expect_close(student.polynomial_basis(x, b), reference.polynomial_basis(x, b))


# The powers of 100 outgrow a 32-bit integer.
POWERS = [(np.array([0.5, -1.5, 0.0]), 8), (np.array([3, -2, 0]), 3), (np.array([-100]), 8)]


@pin("polynomial_basis", powers(3, 8), examples=POWERS)
def powers_rise_from_zero(student, reference, x, b):
    """Column j holds the power j, for negative values and 0 too."""
    expect_close(student.polynomial_basis(x, b), reference.polynomial_basis(x, b))


@invariant("polynomial_basis", powers(1, 2), examples=[(np.array([0.0, 2.0]), 1)], cases=8)
def first_column_is_constant(student, reference, x, b):
    """The first column is all ones, even when it is the only one."""
    expect_close(as_array(student.polynomial_basis(x, b), (len(x), b))[:, 0], np.ones(len(x)), "the first column")


# gaussian_basis, sigmoid_basis and tanh_basis


@problems
def bumps(dice, s=None):
    """(x, centers, s), with some x near enough to a centre for the width to show."""
    n = dice.size(1, 8)
    b = n if dice.chance(0.25) else dice.size(1, 5)  # in a square table, a transpose has the right shape
    x, centers, s = whole(dice, dice.numbers(n)), whole(dice, dice.numbers(b)), s or dice.positive(0.2, 5)
    widths = np.abs(x[:, None] - centers) / s
    dice.require(np.any((widths > 0.2) & (widths < 2.5)))
    return x, centers, int(s) if s % 1 == 0 and dice.chance(0.3) else s


@problems
def far_steps(dice):
    """One x is 750 to 1000 widths from every centre."""
    x, centers, s = bumps()(dice)
    far = centers[0] + dice.choice([1, -1]) * dice.choice([900, 850]) * s
    return np.append(x, np.round(far)), centers, s


STEPS = X3, np.array([0.0, 2.0]), 0.5
WHOLE_STEPS = [(np.array([0, 1, 3]), np.array([1, -1]), 2), (np.array([2, -1]), np.array([0, 1]), 3)]
# A floor under the width shows on a narrow step.
NARROW_STEP = np.array([1.025]), np.array([1.0]), 0.05
FAR_STEPS = [(np.array([sign * 500.0, 1.0]), np.array([0.0]), 0.5) for sign in (1, -1)]
# Far means many widths away: under a wide step, a large difference is still on the slope.
FAR_STEPS.append((np.array([1000.0, -1000.0]), np.array([0.0]), 500.0))
# Nine widths away, the sigmoid is still 1e-4 from its limit.
FAR_STEPS.append((np.array([-9.0]), np.array([0.0]), 1.0))


@public("gaussian_basis", bumps(), examples=[STEPS])
def gaussian_examples(student, reference, x, centers, s):
    """Entry (i, j) is exp(-(xᵢ - uⱼ)²/(2s²))."""
    expect_close(student.gaussian_basis(x, centers, s), reference.gaussian_basis(x, centers, s))


@pin("gaussian_basis", bumps(s=1.0), cases=12)
def bumps_of_unit_width(student, reference, x, centers, s):
    """With s = 1, entry (i, j) is exp(-(xᵢ - uⱼ)²/2)."""
    expect_close(student.gaussian_basis(x, centers, s), reference.gaussian_basis(x, centers, s))


@pin("gaussian_basis", bumps(), examples=[*WHOLE_STEPS, NARROW_STEP])
def bumps_of_any_width(student, reference, x, centers, s):
    """The width s stretches each bump about its centre, and leaves its height at 1."""
    expect_close(student.gaussian_basis(x, centers, s), reference.gaussian_basis(x, centers, s))


@public("sigmoid_basis", bumps(), examples=[STEPS, FAR_STEPS[1]])
def sigmoid_basis_examples(student, reference, x, centers, s):
    """Entry (i, j) is σ((xᵢ - uⱼ)/s)."""
    expect_close(student.sigmoid_basis(x, centers, s), reference.sigmoid_basis(x, centers, s), atol=5e-5)


@pin("sigmoid_basis", bumps(), examples=[*WHOLE_STEPS, NARROW_STEP])
def sigmoid_steps(student, reference, x, centers, s):
    """Each column rises through ½ at its centre, over a width s."""
    expect_close(student.sigmoid_basis(x, centers, s), reference.sigmoid_basis(x, centers, s), atol=5e-5)


@pin("sigmoid_basis", far_steps(), examples=FAR_STEPS, cases=8)
def sigmoid_steps_level_off(student, reference, x, centers, s):
    """Far from its centre, a column is 0 or 1."""
    expect_close(student.sigmoid_basis(x, centers, s), reference.sigmoid_basis(x, centers, s), atol=5e-5)


@public("tanh_basis", bumps(), examples=[STEPS, FAR_STEPS[0]])
def tanh_examples(student, reference, x, centers, s):
    """Entry (i, j) is tanh((xᵢ - uⱼ)/s)."""
    expect_close(student.tanh_basis(x, centers, s), reference.tanh_basis(x, centers, s), atol=1e-4)


@pin("tanh_basis", bumps(), examples=[*WHOLE_STEPS, NARROW_STEP])
def tanh_steps(student, reference, x, centers, s):
    """Each column rises through 0 at its centre, with the slope 1/s."""
    expect_close(student.tanh_basis(x, centers, s), reference.tanh_basis(x, centers, s), atol=1e-4)


@pin("tanh_basis", far_steps(), examples=FAR_STEPS, cases=8)
def tanh_steps_level_off(student, reference, x, centers, s):
    """Far from its centre, a column is -1 or 1."""
    expect_close(student.tanh_basis(x, centers, s), reference.tanh_basis(x, centers, s), atol=1e-4)


# The three regressions


def features(dice, d, centred=False):
    """(n, d), and far from singular even beside a column of ones. There may be only d + 1 rows."""
    X = design(dice, dice.size(d + 1, 12), d)
    if centred:
        X = X - X.mean(axis=0)
    elif not dice.tiny and dice.chance(0.2):
        X = X * 10
    spread = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    dice.require(spread[-1] > 0.5 and condition(np.column_stack([X, np.ones(len(X))])) < 100)
    return X


@problems
def planes(dice, d=None, centred=False):
    """(X, y), where y has an offset and a slope."""
    X = features(dice, d or dice.size(1, 4), centred)
    y = targets(dice, X) + dice.choice([0, 10, -20])
    dice.require(np.abs(X.T @ (y - y.mean())).max() > 0.1)
    return X, y


@problems
def exact_planes(dice, d=None):
    """(X, w, b), from which noise-free targets are made."""
    X = features(dice, d or dice.size(1, 4))
    w = dice.numbers(X.shape[1], 1)
    dice.require(w.any())
    return X, w, float(dice.numbers(1)[0])


@problems
def lines(dice, centred=False):
    X, y = planes(d=1, centred=centred)(dice)
    return X[:, 0], y


def expect_plane(answer, expected, y):
    w, b = as_list(answer, 2)
    expect_close(w, expected[0], "w", rtol=1e-3, atol=1e-4)
    # b is a difference of terms as large as the targets, so its rounding follows their size.
    expect_close(b, expected[1], "b", rtol=1e-3, atol=3e-4 * (1 + np.abs(y).max()))


@public("simple_regression", lines(), examples=[(X3, Y3)])
def line_examples(student, reference, x, y):
    """(w, b) is the line with the least sum of squared errors."""
    expect_close(student.simple_regression(x, y), reference.simple_regression(x, y), rtol=1e-3, atol=1e-2)


@pin("simple_regression", lines(centred=True), cases=12)
def line_for_centred_inputs(student, reference, x, y):
    """When x has the mean 0, the slope is Σxy/Σx² and the intercept is the mean of y."""
    expect_plane(student.simple_regression(x, y), reference.simple_regression(x, y), y)


@pin("simple_regression", lines(), examples=[(np.array([1, 2, 2, 4]), np.array([3, 1, 2, 1])), (X3, np.full(3, 2.0))])
def line_for_any_inputs(student, reference, x, y):
    """The line has the least sum of squared errors, wherever the points lie."""
    expect_plane(student.simple_regression(x, y), reference.simple_regression(x, y), y)


@pin("simple_regression", exact_planes(d=1), cases=8)
def exact_line_is_recovered(student, reference, X, w, b):
    """Points on a line give that line back."""
    y = X @ w + b
    expect_plane(student.simple_regression(X[:, 0], y), (w[0], b), y)


@public("multiple_regression", planes(), examples=[(SQUARE, np.array([1.0, 3.0, 0.0, 4.0]))])
def plane_examples(student, reference, X, y):
    """(w, b) has the least sum of squared errors."""
    expect_close(student.multiple_regression(X, y), reference.multiple_regression(X, y), rtol=1e-3, atol=1e-2)


@pin("multiple_regression", exact_planes(), cases=12)
def exact_plane_is_recovered(student, reference, X, w, b):
    """Noise-free targets give back the w and b that made them."""
    y = X @ w + b
    expect_plane(student.multiple_regression(X, y), (w, b), y)


WHOLE_PLANE = np.array([[1, 2], [2, 0], [4, 1], [3, 5], [0, 1]]), np.array([3, 1, 4, 9, 2])
# One feature is in much smaller units, so a coarse cutoff on the singular values loses the other.
UNLIKE_UNITS = WHOLE_PLANE[0] * [1000.0, 1.0], WHOLE_PLANE[1]
# The ones are orthogonal to centred columns, so an elimination that picks its pivots badly meets a 0.
CENTRED_PLANE = np.array([[1.0, 2.0], [-1.0, -3.0], [0.0, 1.0]]), Y3


@pin(
    "multiple_regression",
    planes(),
    examples=[WHOLE_PLANE, (10 * WHOLE_PLANE[0], WHOLE_PLANE[1]), UNLIKE_UNITS, CENTRED_PLANE],
)
def residuals_are_orthogonal(student, reference, X, y):
    """The fit is the one whose residuals sum to 0 and are orthogonal to every column."""
    expect_plane(student.multiple_regression(X, y), reference.multiple_regression(X, y), y)


@invariant("multiple_regression", planes(centred=True), cases=12)
def shifting_inputs_moves_only_intercept(student, reference, X, y):
    """Adding 2 to every entry of X leaves w alone, and takes 2·Σw from b."""
    before, after = student.multiple_regression(X, y), student.multiple_regression(X + 2, y)
    w, b = as_list(before, 2)
    w, b = as_array(w, (X.shape[1],), "w"), as_number(b, "b")
    expect_plane(after, (w, b - 2 * w.sum()), np.abs(y) + 10 * np.abs(w).sum())


@problems
def growths(dice, exact=False):
    """(X, y) with y from 0.01 to 10,000. With `exact`, ln y is linear in X."""
    X = features(dice, dice.size(1, 3))
    trend = X @ dice.numbers(X.shape[1], 1)
    logs = trend / max(1, np.abs(trend).max() / 3) + dice.choice([1, 0, -1, 4])
    if exact:
        y = np.exp(logs)
    else:
        y = np.clip(np.round(np.exp(logs + dice.numbers(len(X), 0.5)), 2), 0.01, 1e4)
        y = np.ceil(y).astype(int) if dice.chance(0.3) else y
    dice.require(np.abs((X - X.mean(axis=0)).T @ np.log(y)).max() > 0.1)
    return X, y


@public("log_linear_regression", growths(), examples=[(X3[:, None], np.array([3.0, 6.0, 12.0]))])
def growth_examples(student, reference, X, y):
    """(w, b) is the least-squares fit to ln y."""
    expect_close(student.log_linear_regression(X, y), reference.log_linear_regression(X, y), rtol=1e-3, atol=1e-2)


@pin("log_linear_regression", growths(exact=True), cases=12)
def exponential_is_recovered(student, reference, X, y):
    """Targets that are exactly exp(wᵀx + b) give back w and b."""
    expect_plane(student.log_linear_regression(X, y), reference.log_linear_regression(X, y), np.log(y))


@pin(
    "log_linear_regression",
    growths(),
    examples=[WHOLE_PLANE, (X3[:, None], np.array([0.01, 0.5, 2.0])), UNLIKE_UNITS, CENTRED_PLANE],
    cases=16,
)
def errors_are_measured_in_logs(student, reference, X, y):
    """With noise, it is the squared errors of ln y that are least, not those of y."""
    expect_plane(student.log_linear_regression(X, y), reference.log_linear_regression(X, y), np.log(y))

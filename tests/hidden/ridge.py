"""Checks for ridge regression."""

import numpy as np

from mlkata.authoring import (
    as_array,
    as_list,
    as_number,
    expect,
    expect_close,
    invariant,
    pin,
    problems,
    public,
)
from reference import ridge as exact
from tests.hidden.strategies import (
    clear_winner,
    design,
    folds_of,
    full_rank_design,
    low_rank_design,
    orthonormal_columns,
    positive_definite,
    targets,
    whole,
)

LINE = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([1.0, 2.0, 4.0])
WHOLE = np.array([[1, 1], [1, 2], [1, 4]]), np.array([2, 1, 4])
# On a short column even a small λ matters, so a floor under it shows.
SMALL_LAMBDA = np.array([[0.0], [0.1]]), np.array([0.0, 1.0]), 0.0001
# The last column is orthogonal to the others, so an elimination that picks its pivots badly meets a 0.
BLOCKS = np.array([[1.0, 2.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]), LINE[1], 0.5
# Φᵀy is 0, so an iterative method starts at the answer.
NOTHING_TO_FIT = LINE[0], np.array([1.0, -2.0, 1.0]), 1.0


@problems
def fits(dice, shape="any"):
    """(Phi, y, lam). A "singular" Phi is wide or has dependent columns, so ΦᵀΦ has no inverse."""
    if shape == "singular":
        n, b = dice.size(2, 8), dice.size(2, 6)
        Phi = design(dice, n, b) if n < b else low_rank_design(dice, n, b)
    elif shape == "tall":
        b = dice.size(1, 5)
        Phi = full_rank_design(dice, dice.size(b, 14), b)
    else:
        Phi = design(dice, dice.size(1, 12), dice.size(1, 5))
    y = targets(dice, Phi)
    dice.require(np.abs(Phi.T @ y).max() > 0.1)  # otherwise the solution is 0 whatever the method
    return Phi, y, dice.positive(0.1, 30)


@problems
def points(dice, penalised=True):
    """(Phi, y, theta, lam) with theta anywhere."""
    Phi, y, lam = fits()(dice)
    theta = whole(dice, dice.numbers(Phi.shape[1]))
    dice.require(theta.any())
    return Phi, y, theta, lam if penalised else 0.0


# Sums that start as integers, and then meet a fraction in λ, y or θ.
WHOLE_POINTS = [
    (*WHOLE, np.array([1, -1]), 0.5),
    (WHOLE[0], WHOLE[1] / 4, np.array([1, -1]), 2.0),
    (*WHOLE, np.array([0.5, -0.25]), 2.0),
]


# ridge_objective


@public("ridge_objective", points(), examples=[(*LINE, np.array([1.0, 1.0]), 2.0)])
def objective_examples(student, reference, Phi, y, theta, lam):
    """The objective is ½‖Φθ - y‖² + ½λ‖θ‖²."""
    expect_close(student.ridge_objective(Phi, y, theta, lam), reference.ridge_objective(Phi, y, theta, lam))


@pin("ridge_objective", points(penalised=False))
def objective_without_penalty(student, reference, Phi, y, theta, lam):
    """With λ = 0 the objective is half the sum of squared errors."""
    expect_close(student.ridge_objective(Phi, y, theta, lam), reference.ridge_objective(Phi, y, theta, lam))


@pin("ridge_objective", points(), examples=WHOLE_POINTS)
def objective_with_penalty(student, reference, Phi, y, theta, lam):
    """The penalty adds ½λ‖θ‖²."""
    expect_close(student.ridge_objective(Phi, y, theta, lam), reference.ridge_objective(Phi, y, theta, lam))


# ridge_gradient


@problems
def optima(dice):
    Phi, y, lam = fits()(dice)
    return Phi, y, exact.ridge(Phi, y, lam), lam


@public("ridge_gradient", points(), examples=[(*LINE, np.array([1.0, 1.0]), 2.0)])
def gradient_examples(student, reference, Phi, y, theta, lam):
    """The gradient gives the slope of the objective along each coordinate."""
    expect_close(student.ridge_gradient(Phi, y, theta, lam), reference.ridge_gradient(Phi, y, theta, lam))


@pin("ridge_gradient", points(penalised=False))
def gradient_without_penalty(student, reference, Phi, y, theta, lam):
    """With λ = 0 it is the gradient of least squares."""
    expect_close(student.ridge_gradient(Phi, y, theta, lam), reference.ridge_gradient(Phi, y, theta, lam))


@pin("ridge_gradient", points(), examples=WHOLE_POINTS)
def gradient_matches_differences(student, reference, Phi, y, theta, lam):
    """The gradient matches central differences of the objective."""
    expect_close(student.ridge_gradient(Phi, y, theta, lam), reference.ridge_gradient(Phi, y, theta, lam))


@invariant("ridge_gradient", optima())
def gradient_vanishes_at_solution(student, reference, Phi, y, theta, lam):
    """The gradient vanishes at the ridge solution."""
    cancelled = np.abs(Phi.T @ y).max()
    expect_close(student.ridge_gradient(Phi, y, theta, lam), np.zeros(len(theta)), atol=1e-4 * (1 + cancelled))


# ridge


@public("ridge", fits(), examples=[(*LINE, 1.0)])
def ridge_examples(student, reference, Phi, y, lam):
    """The solution minimises ½‖Φθ - y‖² + ½λ‖θ‖²."""
    expect_close(student.ridge(Phi, y, lam), reference.ridge(Phi, y, lam), rtol=1e-3)


@pin("ridge", fits("tall"), examples=[SMALL_LAMBDA, BLOCKS, NOTHING_TO_FIT, (*WHOLE, 0.5), (*WHOLE, 2.5)])
def matches_svd_form(student, reference, Phi, y, lam):
    """The solution equals the SVD form, the sum of s/(s² + λ) (uᵀy) v."""
    expect_close(student.ridge(Phi, y, lam), reference.ridge(Phi, y, lam), rtol=1e-3)


@pin("ridge", fits("singular"))
def works_without_full_rank(student, reference, Phi, y, lam):
    """The penalty makes the solution unique even when ΦᵀΦ has no inverse."""
    expect_close(student.ridge(Phi, y, lam), reference.ridge(Phi, y, lam), rtol=1e-3)


@invariant("ridge", fits(), cases=12)
def penalty_trades_fit_for_size(student, reference, Phi, y, lam):
    """As λ rises, ‖θ‖ falls and the residual rises."""
    answers = student.ridge(Phi, y, lam), student.ridge(Phi, y, 10 * lam)
    loose, tight = (as_array(theta, (Phi.shape[1],)) for theta in answers)
    expect(np.linalg.norm(tight) <= np.linalg.norm(loose) * (1 + 1e-3), "‖θ‖ grew with λ")
    shortfall = np.linalg.norm(Phi @ loose - y) - np.linalg.norm(Phi @ tight - y)
    expect(shortfall <= 1e-3 * np.linalg.norm(y), "the residual shrank as λ grew")


# ridge_svd


@problems
def decompositions(dice, zeros=False, penalised=True):
    """(U, s, Vt, y, lam). With `zeros`, the last singular values are exactly 0."""
    n, b = dice.size(1 + zeros, 8), dice.size(1 + zeros, 5)
    r = min(n, b)
    s = np.sort([dice.positive(0.02, 10) for _ in range(r)])[::-1]
    if zeros:
        s[dice.integer(1, r - 1) :] = 0
    elif dice.chance(0.2):
        s = np.ceil(s).astype(int)
    U, V = orthonormal_columns(dice, n, r), orthonormal_columns(dice, b, r)
    y = whole(dice, dice.numbers(n))
    dice.require(abs(U[:, 0] @ y) > 0.1)
    return U, s, V.T, y, dice.positive(0.05, 20) if penalised else 0.0


@public(
    "ridge_svd",
    decompositions(),
    examples=[(np.eye(2), np.array([2.0, 0.0]), np.eye(2), np.array([4.0, 1.0]), 0.0)],
)
def svd_examples(student, reference, U, s, Vt, y, lam):
    """Each singular direction gets the factor s/(s² + λ), and none where s = 0."""
    expect_close(student.ridge_svd(U, s, Vt, y, lam), reference.ridge_svd(U, s, Vt, y, lam))


@pin("ridge_svd", decompositions(), examples=[(np.eye(2), np.array([1.0, 0.05]), np.eye(2), np.ones(2), 0.0001)])
def svd_form_solves_ridge(student, reference, U, s, Vt, y, lam):
    """The answer is the ridge solution for Φ = U diag(s) Vt."""
    expect_close(student.ridge_svd(U, s, Vt, y, lam), reference.ridge_svd(U, s, Vt, y, lam))


@pin(
    "ridge_svd",
    decompositions(zeros=True, penalised=False),
    examples=[(np.eye(3), s, np.eye(3), np.ones(3), 0.0) for s in (np.array([1.0, 0.01, 0.0]), np.zeros(3))],
)
def zero_singular_values_are_dropped(student, reference, U, s, Vt, y, lam):
    """With λ = 0 and some s = 0, the answer is the least-squares solution of least norm."""
    expect_close(student.ridge_svd(U, s, Vt, y, lam), reference.ridge_svd(U, s, Vt, y, lam), rtol=1e-3)


# generalized_ridge


@problems
def weighted_fits(dice, diagonal=False):
    Phi, y, lam = fits()(dice)
    G = positive_definite(dice, Phi.shape[1])
    return Phi, y, lam, np.diag(np.diag(G)) if diagonal else G


@public("generalized_ridge", weighted_fits(), examples=[(*LINE, 1.0, np.array([[2.0, -1.0], [-1.0, 2.0]]))])
def generalized_examples(student, reference, Phi, y, lam, G):
    """The solution minimises ½‖Φθ - y‖² + ½λθᵀGθ."""
    expect_close(student.generalized_ridge(Phi, y, lam, G), reference.generalized_ridge(Phi, y, lam, G), rtol=1e-3)


@pin("generalized_ridge", weighted_fits(diagonal=True), examples=[(*SMALL_LAMBDA, np.array([[2.0]]))])
def diagonal_penalty(student, reference, Phi, y, lam, G):
    """A diagonal G gives each parameter a penalty of its own."""
    expect_close(student.generalized_ridge(Phi, y, lam, G), reference.generalized_ridge(Phi, y, lam, G), rtol=1e-3)


@pin("generalized_ridge", weighted_fits(), examples=[(*WHOLE, 0.5, np.array([[3, -1], [-1, 1]]))])
def full_penalty(student, reference, Phi, y, lam, G):
    """The gradient Φᵀ(Φθ - y) + λGθ vanishes for any positive definite G."""
    expect_close(student.generalized_ridge(Phi, y, lam, G), reference.generalized_ridge(Phi, y, lam, G), rtol=1e-3)


# constrained_ridge


@problems
def balls(dice, shares):
    """(Phi, y, R), where R is one of `shares` times the squared norm of the least-squares solution."""
    Phi, y, _ = fits("tall")(dice)
    free = exact.ridge(Phi, y, 0.0)
    R = float(f"{dice.choice(shares) * (free @ free):.3g}")
    lam = exact.constrained_ridge(Phi, y, R)[1]
    dice.require(R >= 1e-3 and (lam == 0 or 1e-3 < lam < 1e5))
    return Phi, y, R


BINDING = (0.25, 0.5, 0.9, 0.05, 0.002)
SLACK = (4, 1.5, 1.05)


@public("constrained_ridge", balls((0.25, 4, 0.5)), examples=[(np.array([[1.0]]), np.array([10.0]), 4.0)])
def constrained_examples(student, reference, Phi, y, R):
    """θ is the best fit with ‖θ‖² ≤ R, and λ is the penalty that gives it."""
    expect_close(student.constrained_ridge(Phi, y, R), reference.constrained_ridge(Phi, y, R), rtol=1e-2, atol=1e-3)


# λ is near each end of its stated range: 2e-4, 1.5e-4, 9e5 and 4e5.
EXTREME_BALLS = [
    (np.array([[length]]), np.array([target]), 1.0)
    for length, target in [(0.01, 0.03), (0.01, 0.025), (100.0, 9100.0), (100.0, 4100.0)]
]


@pin("constrained_ridge", balls(BINDING), examples=EXTREME_BALLS)
def binding_constraint(student, reference, Phi, y, R):
    """When least squares is too long, θ is the ridge solution on the boundary: λ(‖θ‖² - R) = 0."""
    theta, lam = as_list(student.constrained_ridge(Phi, y, R), 2)
    theta, lam = as_array(theta, (Phi.shape[1],), "theta"), as_number(lam, "lam")
    expect_close(theta @ theta, R, "‖θ‖²", rtol=1.2e-4, atol=0)
    expect(lam > 0, "lam should be positive when the constraint binds")
    expect_close(theta, reference.ridge(Phi, y, lam), "theta, as the ridge solution at your lam,", rtol=1e-3)


@invariant("constrained_ridge", balls(SLACK), cases=12)
def slack_constraint(student, reference, Phi, y, R):
    """When least squares already has ‖θ‖² ≤ R, it is the answer and λ = 0."""
    theta, lam = as_list(student.constrained_ridge(Phi, y, R), 2)
    expect_close(theta, reference.ridge(Phi, y, 0.0), "theta", rtol=1e-3)
    expect_close(lam, 0.0, "lam", atol=1e-6)


# ridge_with_intercept


@problems
def offset_fits(dice, centred=False):
    """(X, y, lam) with y far from 0, and X too unless it is `centred`."""
    X = design(dice, dice.size(2, 12), dice.size(1, 4))
    X = X - X.mean(axis=0) if centred else X + dice.integers(0, 2 if dice.tiny else 6, X.shape[1])
    y = targets(dice, X) + dice.choice([0, 10, -20])
    dice.require(np.abs(X.T @ (y - y.mean())).max() > 0.1)
    return X, y, dice.positive(0.2, 30)


def expect_line(answer, expected, y):
    w, b = as_list(answer, 2)
    expect_close(w, expected[0], "w", rtol=1e-3, atol=1e-4)
    # b is a difference of terms as large as the targets, so its rounding follows their size.
    expect_close(b, expected[1], "b", rtol=1e-3, atol=1e-3 * np.abs(y).max())


@public("ridge_with_intercept", offset_fits(), examples=[(np.array([[0.0], [1.0], [2.0]]), LINE[1], 1.0)])
def intercept_examples(student, reference, X, y, lam):
    """The slopes are penalised and the intercept is not."""
    expected = reference.ridge_with_intercept(X, y, lam)
    expect_close(student.ridge_with_intercept(X, y, lam), expected, rtol=1e-3, atol=1e-2)


@pin("ridge_with_intercept", offset_fits(centred=True))
def centred_columns(student, reference, X, y, lam):
    """With centred columns, b is the mean of y and w is the ordinary ridge solution."""
    expect_line(student.ridge_with_intercept(X, y, lam), reference.ridge_with_intercept(X, y, lam), y)


@pin("ridge_with_intercept", offset_fits(), examples=[SMALL_LAMBDA])
def uncentred_columns(student, reference, X, y, lam):
    """Columns far from 0 change only the intercept."""
    expect_line(student.ridge_with_intercept(X, y, lam), reference.ridge_with_intercept(X, y, lam), y)


@invariant("ridge_with_intercept", offset_fits(), cases=12)
def shifting_targets_moves_only_intercept(student, reference, X, y, lam):
    """Adding 10 to every target adds 10 to b and leaves w alone."""
    before, after = student.ridge_with_intercept(X, y, lam), student.ridge_with_intercept(X, y + 10, lam)
    w, b = as_list(before, 2)
    expect_line(after, (as_array(w, (X.shape[1],), "w"), as_number(b, "b") + 10), np.abs(y) + 10)


# select_lambda


@problems
def validations(dice, uneven=False):
    """(Phi, y, lams, folds) with one clear best λ. With `uneven` folds, the mean of fold means picks another."""
    k = dice.integer(2, 3) if uneven else dice.size(2, 4)
    n = k + dice.integer(1, k - 1) if uneven else k * dice.size(1, 3)
    Phi = design(dice, n, dice.size(1, 4))
    y = targets(dice, Phi, noise=3)
    steps = [1, 10, 0.1] if dice.tiny else dice.rng.permutation([0.1, 0.3, 1, 3, 10, 30, 100])
    lams = dice.positive(0.5, 2) * np.array(steps)
    folds = folds_of(dice, n, k)
    errors = exact.fold_errors(Phi, y, lams, folds)
    totals = errors.sum(axis=1)
    dice.require(clear_winner(-totals, 1e-3 * totals.min() + 1e-6))
    if uneven and dice.chance(0.9):
        dice.require(np.argmin(errors @ [1 / len(fold) for fold in folds]) != np.argmin(totals))
    return Phi, y, lams, folds


@public("select_lambda", validations())
def selection_examples(student, reference, Phi, y, lams, folds):
    """The chosen λ has the least total squared error on held-out rows."""
    expect_close(student.select_lambda(Phi, y, lams, folds), reference.select_lambda(Phi, y, lams, folds))


ONE_ROW_EACH = [np.array([row]) for row in range(3)]
# Every total is under 0.005, so errors that are rounded, or stored with the dtype of `lams`, all look alike.
WHOLE_LAMBDAS = WHOLE[0], WHOLE[1] / 100, np.array([100, 10, 1000]), ONE_ROW_EACH
# Every total is over 1e10, so a search that starts from "a large number" never improves on it.
LARGE_ERRORS = WHOLE[0], WHOLE[1] * 1e5, np.array([100.0, 10.0, 1000.0]), ONE_ROW_EACH
# The error rises before it falls to its least: in the first as λ grows, and in the second as λ shrinks.
TWO_DIPS = [
    (np.array(Phi), np.array(y), np.array([0.01, 0.1, 1, 10, 100]), ONE_ROW_EACH)
    for Phi, y in [([[1, 0], [2, -1], [3, -3]], [1, 2, 1]), ([[0, 3], [-2, 2], [1, -3]], [-1, 3, 0])]
]


@pin("select_lambda", validations(), examples=[WHOLE_LAMBDAS, *TWO_DIPS, LARGE_ERRORS], cases=32)
def least_held_out_error(student, reference, Phi, y, lams, folds):
    """No other λ predicts the held-out rows better."""
    expect_close(student.select_lambda(Phi, y, lams, folds), reference.select_lambda(Phi, y, lams, folds))


@pin("select_lambda", validations(uneven=True), cases=16)
def every_row_counts_alike(student, reference, Phi, y, lams, folds):
    """Every held-out row counts alike, whatever the size of its fold."""
    expect_close(student.select_lambda(Phi, y, lams, folds), reference.select_lambda(Phi, y, lams, folds))

"""Checks for kernels."""

import numpy as np

from mlkata.authoring import as_array, as_list, as_number, expect, expect_close, invariant, pin, problems, public
from reference import kernels as exact
from tests.hidden.strategies import signs, whole

CORNERS, XOR = np.array([[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]), np.array([1, -1, -1, 1])
XOR_GRAM = (CORNERS @ CORNERS.T + 1) ** 2
# Li Hang, Statistical Learning Methods, Example 7.2.
POINTS, LABELS = np.array([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]]), np.array([1, 1, -1])
ALPHA = np.array([0.25, 0.0, 0.25])


def two_sets(dice, least_width=1):
    """(X, Z) of one width. Often they have equally many rows, so that a transposed answer has the right shape."""
    n, d = dice.size(1, 7), dice.size(least_width, 4)
    m = n if dice.chance(0.3) else dice.size(1, 7)
    both = whole(dice, dice.numbers((n + m, d), 1.2))
    return both[:n], whole(dice, both[n:], 0.1)


def expect_semidefinite(answer, n):
    K = as_array(answer, (n, n))
    expect_close(K, K.T, "the matrix, which should equal its transpose,")
    size = max(np.abs(K).max(), 1)
    least = np.linalg.eigvalsh(K / size)[0]
    expect(least >= -1e-4 * n, f"the matrix has the negative eigenvalue {least * size:.4g}")


# polynomial_kernel


@problems
def polynomials(dice, constant=True):
    c = dice.choice([dice.positive(0.1, 4), 2]) if constant else dice.choice([0.0, 0])
    return *two_sets(dice), c, dice.choice([2, 1, 3, 4, 5])


@public("polynomial_kernel", polynomials(), examples=[(CORNERS, CORNERS[:2], 1.0, 2)])
def polynomial_examples(student, reference, X, Z, c, p):
    """The entry for x and z is (xᵀz + c)ᵖ."""
    expect_close(student.polynomial_kernel(X, Z, c, p), reference.polynomial_kernel(X, Z, c, p))


@pin("polynomial_kernel", polynomials(constant=False))
def powers_of_inner_products(student, reference, X, Z, c, p):
    """With c = 0, each entry is an inner product raised to the power p."""
    expect_close(student.polynomial_kernel(X, Z, c, p), reference.polynomial_kernel(X, Z, c, p))


# The second outgrows a 32-bit integer.
WHOLE_POLYNOMIALS = [(POINTS.astype(int), CORNERS.astype(int), 0.5, 3), (POINTS.astype(int), POINTS.astype(int), 1, 9)]


@pin("polynomial_kernel", polynomials(), examples=WHOLE_POLYNOMIALS)
def constant_goes_inside_the_power(student, reference, X, Z, c, p):
    """c is added to the inner product before the power is taken."""
    expect_close(student.polynomial_kernel(X, Z, c, p), reference.polynomial_kernel(X, Z, c, p))


@invariant("polynomial_kernel", polynomials(), cases=8)
def polynomial_matrix_is_semidefinite(student, reference, X, Z, c, p):
    """The matrix of a set of points with itself is symmetric and positive semidefinite."""
    expect_semidefinite(student.polynomial_kernel(X, X, c, p), len(X))


# gaussian_kernel


@problems
def gaussians(dice, spread=False):
    """(X, Z, h). With `spread`, Z holds X's own points, and one more that is far from them all."""
    X, Z = two_sets(dice)
    if spread:
        Z = np.vstack([X, X[:1] + 40])
    return X, Z, dice.choice([dice.positive(0.5, 5), dice.positive(0.5, 2), 2])


@public("gaussian_kernel", gaussians(), examples=[(CORNERS, CORNERS[:2], 2.0)])
def gaussian_examples(student, reference, X, Z, h):
    """The entry for x and z is exp(-‖x - z‖²/(2h²))."""
    expect_close(student.gaussian_kernel(X, Z, h), reference.gaussian_kernel(X, Z, h))


# A floor under h shows on a narrow kernel.
NARROW = np.array([[0.0]]), np.array([[0.025]]), 0.05


@pin("gaussian_kernel", gaussians(), examples=[NARROW])
def falls_with_squared_distance(student, reference, X, Z, h):
    """Each entry falls with the squared distance, on the scale 2h²."""
    expect_close(student.gaussian_kernel(X, Z, h), reference.gaussian_kernel(X, Z, h))


# With this many points, rounding makes some ‖x‖² - 2xᵀx + ‖x‖² negative.
SCATTER = np.round(3 * np.sin(np.arange(48)), 2).reshape(12, 4)


@pin(
    "gaussian_kernel",
    gaussians(spread=True),
    examples=[(SCATTER, SCATTER, 1.0), (POINTS + 40, POINTS + 40, 1.0)],
    cases=16,
)
def equal_and_distant_points(student, reference, X, Z, h):
    """A point has the value 1 with itself, and 0 with one that is very far away."""
    expect_close(student.gaussian_kernel(X, Z, h), reference.gaussian_kernel(X, Z, h))


@invariant("gaussian_kernel", gaussians(), cases=8)
def gaussian_matrix_is_semidefinite(student, reference, X, Z, h):
    """The matrix of a set of points with itself is symmetric and positive semidefinite."""
    expect_semidefinite(student.gaussian_kernel(X, X, h), len(X))


# quadratic_features


@problems
def expansions(dice, constant=True):
    c = dice.choice([dice.positive(0.1, 5), 2]) if constant else 0.0
    return *two_sets(dice, least_width=1 if constant else 2), c


def expect_quadratic_kernel(student, reference, X, Z, c):
    first, second = student.quadratic_features(X, c), student.quadratic_features(Z, c)
    first = as_array(first, (len(X), None), "the first answer")
    second = as_array(second, (len(Z), first.shape[1]), "the second answer")
    expected = reference.polynomial_kernel(X, Z, c, 2)
    expect_close(first @ second.T, expected, "the table of inner products ψ(x)ᵀψ(z)", atol=1e-3)


@public("quadratic_features", expansions(), examples=[(CORNERS, CORNERS[:2], 1.0)])
def feature_examples(student, reference, X, Z, c):
    """The features of x and of z, from separate calls, have the inner product (xᵀz + c)²."""
    first, second = student.quadratic_features(X, c), student.quadratic_features(Z, c)
    first = as_array(first, (len(X), None), "the first answer")
    second = as_array(second, (len(Z), first.shape[1]), "the second answer")
    expected = reference.polynomial_kernel(X, Z, c, 2)
    expect_close(first @ second.T, expected, "the table of inner products ψ(x)ᵀψ(z)", atol=1e-3)


@pin("quadratic_features", expansions(constant=False), cases=16)
def products_of_coordinates(student, reference, X, Z, c):
    """With c = 0, the inner products are (xᵀz)², in which each cross term occurs twice."""
    expect_quadratic_kernel(student, reference, X, Z, c)


@pin("quadratic_features", expansions())
def linear_and_constant_features(student, reference, X, Z, c):
    """With c > 0, the inner products gain 2c·xᵀz + c²."""
    expect_quadratic_kernel(student, reference, X, Z, c)


# kernel_decision


@problems
def machines(dice, square=False):
    """(K, y, alpha, b). A square K pairs different points, so it is not symmetric."""
    n, d = dice.size(2, 8), dice.size(1, 3)
    m = n if square else dice.choice([size for size in range(1, 4 if dice.tiny else 9) if size != n])
    both = whole(dice, dice.numbers((n + m, d), 1.2))
    X, Z = both[:n], both[n:]
    K = exact.gaussian_kernel(X, Z, 1.5) if dice.chance(0.4) else X @ Z.T
    y, alpha = signs(dice, n), np.maximum(0, dice.numbers(n, 1) + (0 if dice.tiny else 0.5))
    alpha = whole(dice, alpha)
    dice.require(alpha.any())
    return K, y, np.round(alpha, 2), float(dice.numbers(1, 1)[0])


@public("kernel_decision", machines(), examples=[(POINTS @ POINTS[1:].T, LABELS, ALPHA, -2.0)])
def decision_examples(student, reference, K, y, alpha, b):
    """A query's score is Σ αᵢyᵢK(xᵢ, z) + b."""
    # The first example is Li Hang's machine, with the linear kernel.
    expect_close(student.kernel_decision(K, y, alpha, b), reference.kernel_decision(K, y, alpha, b))


# Beside a large K, a small α is far from the same as 0.
SMALL_MULTIPLIERS = 500 * POINTS @ POINTS[1:].T, LABELS, ALPHA / 500, -2.0


@pin(
    "kernel_decision",
    machines(),
    examples=[
        (np.array([[2], [1], [4]]), LABELS, np.array([1, 0, 1]), 0.5),
        (POINTS, LABELS, np.zeros(3), 0.5),
        SMALL_MULTIPLIERS,
    ],
)
def one_score_for_each_query(student, reference, K, y, alpha, b):
    """Each query gets a score. With the linear kernel it is the SVM's wᵀz + b, for w = Σαyx."""
    expect_close(student.kernel_decision(K, y, alpha, b), reference.kernel_decision(K, y, alpha, b))


@pin("kernel_decision", machines(square=True), cases=16)
def sums_down_the_columns(student, reference, K, y, alpha, b):
    """Even when K is square, its rows are the training points and its columns the queries."""
    expect_close(student.kernel_decision(K, y, alpha, b), reference.kernel_decision(K, y, alpha, b))


# kernel_hinge_objective


def clouds(dice):
    """(X, y): two classes that may overlap, off the origin and often of unequal size."""
    n, d = dice.size(2, 12), dice.size(1, 3)
    y, X = signs(dice, n), dice.numbers((n, d), 0.6)
    if not dice.tiny:
        X = np.round(X + np.outer(y, dice.numbers(d, 0.5)) + dice.numbers(d, 0.5), 2)
    return whole(dice, X), y


def gram(dice, X, linear=False):
    """The matrix of some kernel. Only the Gaussian one has full rank on many points."""
    kind = "linear" if linear else dice.choice(["linear", "gaussian", "gaussian", "quadratic"])
    if kind == "gaussian":
        return exact.gaussian_kernel(X, X, dice.positive(0.5, 2))
    return X @ X.T if kind == "linear" else (X @ X.T + 1) ** 2 / 4


@problems
def candidates(dice, C=None):
    X, y = clouds(dice)
    theta = whole(dice, dice.numbers(len(y), 0.8))
    dice.require(theta.any())
    return gram(dice, X), y, theta, float(dice.numbers(1, 1)[0]), C or dice.positive(0.1, 10)


@public("kernel_hinge_objective", candidates(), examples=[(POINTS @ POINTS.T, LABELS, ALPHA * LABELS, -2.0, 1.0)])
def objective_examples(student, reference, *candidate):
    """The objective is C Σ hinge + ½θᵀKθ."""
    # The first example is Li Hang's machine, with the linear kernel.
    expect_close(student.kernel_hinge_objective(*candidate), reference.kernel_hinge_objective(*candidate), atol=1e-4)


@pin("kernel_hinge_objective", candidates(C=1.0), cases=16)
def losses_plus_kernel_norm(student, reference, *candidate):
    """With C = 1 it is the total hinge loss plus ½θᵀKθ, which for the linear kernel is the SVM's ½‖w‖²."""
    expect_close(student.kernel_hinge_objective(*candidate), reference.kernel_hinge_objective(*candidate), atol=1e-4)


@pin("kernel_hinge_objective", candidates(), examples=[(XOR_GRAM, XOR, np.zeros(4), 0.5, 2.0)])
def c_weights_the_losses(student, reference, *candidate):
    """C multiplies the losses, not θᵀKθ."""
    expect_close(student.kernel_hinge_objective(*candidate), reference.kernel_hinge_objective(*candidate), atol=1e-4)


# fit_kernel_hinge


@problems
def trainings(dice, linear=False, repeats=False, C=(0.1, 5)):
    """(K, y, C). With `repeats`, one point has both labels, and perhaps a further copy."""
    X, y = clouds(dice)
    if repeats:
        X[[np.argmin(y), dice.integer(0, len(y) - 1)]] = X[np.argmax(y)]
    K = gram(dice, X, linear)
    dice.require(K.any() and np.abs(K).max() <= 10)
    return K, y, dice.positive(*C)


@problems
def crosses(dice):
    """(K, y, C) for points near the corners of a square, labelled by XOR."""
    corners = np.arange(dice.size(4, 10)) % 4
    X = CORNERS[corners] + (0 if dice.tiny else dice.numbers((len(corners), 2), 0.25))
    K = exact.gaussian_kernel(X, X, dice.positive(0.7, 1.5)) if dice.chance(0.5) else (X @ X.T + 1) ** 2 / 4
    dice.require(K.max() <= 10)
    return K, XOR[corners], dice.positive(2, 5)


def expect_optimal(student, reference, K, y, C):
    theta, b = as_list(student.fit_kernel_hinge(K, y, C), 2)
    reached = reference.kernel_hinge_objective(K, y, as_array(theta, y.shape, "theta"), as_number(b, "b"), C)
    best = reference.kernel_hinge_objective(K, y, *reference.fit_kernel_hinge(K, y, C), C)
    expect_close(reached, best, "the objective at your theta and b", rtol=1e-2, atol=0)


SHIFTED = POINTS - [2, 1]


@public(
    "fit_kernel_hinge",
    examples=[(XOR_GRAM, XOR, 1.0), (SHIFTED @ SHIFTED.T, LABELS, 1.0), (np.eye(3), LABELS, 0.5)],
)
def fit_examples(student, reference, K, y, C):
    """The training scores are close to the best machine's."""
    # The examples begin with XOR and Li Hang's points, moved.
    theta, b = as_list(student.fit_kernel_hinge(K, y, C), 2)
    best_theta, best_b = reference.fit_kernel_hinge(K, y, C)
    scores = K @ as_array(theta, y.shape, "theta") + as_number(b, "b")
    expect_close(scores, np.round(K @ best_theta + best_b, 4), "Kθ + b", atol=0.25)


# The best machine has no hinge loss at all.
NO_LOSS = np.eye(4), np.array([1, 1, -1, -1]), 5.0


@pin("fit_kernel_hinge", trainings(linear=True, C=(0.5, 5)), examples=[NO_LOSS], cases=8)
def linear_kernel_gives_the_svm(student, reference, K, y, C):
    """With K = XXᵀ, which is usually singular, the objective is within 1% of the linear SVM's."""
    expect_optimal(student, reference, K, y, C)


@pin("fit_kernel_hinge", crosses(), cases=4)
def xor_is_solved(student, reference, K, y, C):
    """On XOR, which no line separates, a non-linear kernel comes within 1% of its best objective."""
    expect_optimal(student, reference, K, y, C)


# Every α of the best machine is 0 or C, and b is far from 0.
NO_FREE_ROWS = [(np.outer([0, 1, 2], [0, 1, 2]), sign * LABELS, C) for sign, C in ((1, 0.1), (-1, 0.5))]


@pin("fit_kernel_hinge", trainings(C=(0.1, 1)), examples=NO_FREE_ROWS, cases=8)
def optimal_with_cheap_slack(student, reference, K, y, C):
    """With a small C, most rows or all are inside the margin, and b must still be chosen well."""
    expect_optimal(student, reference, K, y, C)


@pin("fit_kernel_hinge", trainings(repeats=True), examples=[(np.ones((3, 3)), LABELS, 2.0)], cases=6)
def optimal_with_repeated_rows(student, reference, K, y, C):
    """The optimum is also reached when a point occurs with both labels."""
    expect_optimal(student, reference, K, y, C)


# kernel_ridge


@problems
def regressions(dice, linear=False):
    """(X, y, lam) if `linear`, and otherwise (K, y, lam)."""
    n = dice.size(1, 10)
    X, y = whole(dice, dice.numbers((n, dice.size(1, 3)), 1)), whole(dice, dice.numbers(n))
    dice.require(y.any() and X.any())
    return X if linear else gram(dice, X), y, dice.positive(0.1, 10)


@public("kernel_ridge", regressions(), examples=[(np.array([[2, 1], [1, 2]]), np.array([1, 3]), 1.0)])
def ridge_examples(student, reference, K, y, lam):
    """The coefficients a solve (K + λI)a = y."""
    expect_close(student.kernel_ridge(K, y, lam), reference.kernel_ridge(K, y, lam), rtol=1e-3)


# Beside a small K even a small λ matters, so a floor under it shows.
SMALL_LAMBDA = np.eye(2) / 100, np.array([1.0, 3.0]), 0.0001
# The last point is orthogonal to the others, so an elimination that picks its pivots badly meets a 0.
BLOCKS = np.array([[1.0, 2.0, 0.0], [2.0, 5.0, 0.0], [0.0, 0.0, 1.0]]), np.array([1.0, 2.0, 4.0]), 0.5


@pin(
    "kernel_ridge",
    regressions(),
    examples=[(np.array([[2, 1], [1, 2]]), np.array([1, 3]), lam) for lam in (0.5, 2.5)] + [SMALL_LAMBDA, BLOCKS],
)
def solves_the_dual_system(student, reference, K, y, lam):
    """The coefficients are (K + λI)⁻¹y, whether or not K itself has an inverse."""
    expect_close(student.kernel_ridge(K, y, lam), reference.kernel_ridge(K, y, lam), rtol=1e-3)


@pin("kernel_ridge", regressions(linear=True), cases=12)
def linear_kernel_gives_ridge(student, reference, X, y, lam):
    """With K = XXᵀ, the coefficients are the residuals of ridge regression on X, divided by λ."""
    w = np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)
    expect_close(student.kernel_ridge(X @ X.T, y, lam), (y - X @ w) / lam, rtol=1e-3)

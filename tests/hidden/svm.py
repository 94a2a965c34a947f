"""Checks for support vector machines."""

import numpy as np

from mlkata.authoring import as_array, as_list, as_number, expect, expect_close, invariant, pin, problems, public
from reference import svm as exact
from tests.hidden.strategies import signs, whole

# Li Hang, Statistical Learning Methods, Examples 7.1 and 7.2.
POINTS, LABELS = np.array([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]]), np.array([1, 1, -1])
GRAM, ALPHA, W, B = POINTS @ POINTS.T, np.array([0.25, 0.0, 0.25]), np.array([0.5, 0.5]), -2.0
# Xw has an integer dtype, and b is a fraction.
WHOLE_PLANE = POINTS.astype(int), LABELS, np.array([1, -2]), 2.5


def classes(dice, most=14, apart=1.0):
    """(X, y): two clouds, often of unequal size, whose centres are about 2·`apart` from each other."""
    n, d = dice.size(2, most), dice.size(1, 3)
    y = signs(dice, n)
    X = dice.numbers((n, d), 1)
    if not dice.tiny:
        X = np.clip(np.round(X + apart * np.outer(y, dice.numbers(d, d**-0.5)) + dice.numbers(d, 0.7), 2), -4, 4)
    return whole(dice, X), y


def gram(dice, X):
    """Usually XXᵀ, and sometimes a Gaussian kernel's matrix, which no X of this width could give."""
    if not dice.tiny and dice.chance(0.25):
        return np.exp(-np.sum((X[:, None] - X) ** 2, axis=2) / 2)
    return X @ X.T


def feasible(dice, y, C):
    """An α in quarters of C with Σαy = 0, so that some entries sit exactly on each bound."""
    quarters = np.array([dice.choice([2, 0, 4, 1, 3, 0, 4]) for _ in y])
    for row in dice.permutation(len(y)):
        quarters[row] -= np.clip(y[row] * (quarters @ y), 0, quarters[row])
    return C * quarters / 4


@problems
def planes(dice, unit=False):
    """(X, y, w, b). With `unit`, ‖w‖ = 1."""
    X, y = classes(dice)
    w = whole(dice, dice.numbers(X.shape[1], 1.2))
    dice.require(w.any())
    return X, y, w / np.linalg.norm(w) if unit else w, float(dice.numbers(1, 1)[0])


# geometric_margins, hinge_loss and the two objectives


@public("geometric_margins", planes(), examples=[(POINTS, LABELS, W, B)])
def margin_examples(student, reference, X, y, w, b):
    """A geometric margin is y(wᵀx + b)/‖w‖."""
    # The first example is Li Hang's.
    expect_close(student.geometric_margins(X, y, w, b), reference.geometric_margins(X, y, w, b))


# A floor under ‖w‖ shows on a short w.
SHORT_NORMAL = POINTS, LABELS, W / 9, B / 9


@pin("geometric_margins", planes(), examples=[WHOLE_PLANE, SHORT_NORMAL])
def margins_are_signed_distances(student, reference, X, y, w, b):
    """Each entry is the distance to the boundary, negative on the wrong side."""
    expect_close(student.geometric_margins(X, y, w, b), reference.geometric_margins(X, y, w, b))


@invariant("geometric_margins", planes(), cases=12)
def scale_does_not_matter(student, reference, X, y, w, b):
    """Multiplying w and b by 3 moves no boundary, and so changes no margin."""
    first, second = student.geometric_margins(X, y, w, b), student.geometric_margins(X, y, 3 * w, 3 * b)
    expect_close(second, as_array(first, y.shape), "the second answer")


@problems
def margins(dice):
    return (whole(dice, dice.numbers(dice.size(1, 12))),)


@public("hinge_loss", margins(), examples=[(np.array([-1.0, 0.0, 0.5, 1.0, 2.0]),)])
def hinge_examples(student, reference, m):
    """The hinge loss is max(0, 1 - m), entry by entry."""
    expect_close(student.hinge_loss(m), reference.hinge_loss(m))


@pin("hinge_loss", margins(), examples=[(np.array([0.5, -40.0]),)])
def hinge_is_shortfall(student, reference, m):
    """The loss is how far the margin falls short of 1, even on the right side of the boundary."""
    expect_close(student.hinge_loss(m), reference.hinge_loss(m))


@invariant("hinge_loss", margins(), cases=8)
def wide_margins_cost_nothing(student, reference, m):
    """A margin of 1 or more has no loss."""
    expect_close(student.hinge_loss(1 + np.abs(m)), np.zeros(len(m)))


@problems
def machines(dice, C=None):
    return *planes()(dice), C or dice.positive(0.1, 10)


@public("primal_objective", machines(), examples=[(POINTS, LABELS, W, B, 1.0)])
def primal_examples(student, reference, *machine):
    """The primal objective is ½‖w‖² + C Σ hinge."""
    # The first example is Li Hang's.
    expect_close(student.primal_objective(*machine), reference.primal_objective(*machine))


@pin("primal_objective", machines(C=1.0), cases=12)
def primal_adds_size_and_losses(student, reference, *machine):
    """With C = 1 it is ½‖w‖² plus the total hinge loss of the margins y·f(x)."""
    expect_close(student.primal_objective(*machine), reference.primal_objective(*machine))


@pin("primal_objective", machines(), examples=[(*WHOLE_PLANE, 0.5)])
def c_weights_the_losses(student, reference, *machine):
    """C multiplies the losses, not ‖w‖²."""
    expect_close(student.primal_objective(*machine), reference.primal_objective(*machine))


@problems
def multipliers(dice):
    """(X, y, alpha, C) with a feasible α that is not 0."""
    X, y = classes(dice)
    C = dice.positive(0.1, 4)
    alpha = feasible(dice, y, C)
    dice.require(alpha.any())
    return X, y, alpha, C


@problems
def dual_points(dice):
    X, y, alpha, _ = multipliers()(dice)
    return gram(dice, X), y, alpha


@public("dual_objective", dual_points(), examples=[(GRAM, LABELS, ALPHA)])
def dual_examples(student, reference, K, y, alpha):
    """The dual objective is Σα - ½ ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ."""
    # The first example is Li Hang's.
    expect_close(student.dual_objective(K, y, alpha), reference.dual_objective(K, y, alpha), atol=1e-3)


@pin("dual_objective", dual_points(), examples=[(GRAM, LABELS, np.zeros(3)), (GRAM, LABELS, ALPHA / 50)])
def dual_sums_over_all_pairs(student, reference, K, y, alpha):
    """The quadratic term runs over all pairs i, j and carries both labels."""
    expect_close(student.dual_objective(K, y, alpha), reference.dual_objective(K, y, alpha), atol=1e-3)


@invariant("dual_objective", multipliers(), cases=12)
def weak_duality(student, reference, X, y, alpha, C):
    """No feasible α has a dual objective above the primal objective of any (w, b)."""
    dual = as_number(student.dual_objective(X @ X.T, y, alpha))
    primal = reference.primal_objective(X, y, np.zeros(X.shape[1]), 0.0, C)
    expect(dual <= primal * (1 + 1e-4), f"expected at most {primal:.6g}, the primal objective of w = 0 for C = {C:g}")


# smo_pair_update


@problems
def pairs(dice, kind):
    """(K, y, alpha, i, j, C). The best step is "free" or "clipped", or one point holds "rivals" or "twins"."""
    X, y, alpha, C = multipliers()(dice)
    i, j = dice.permutation(len(y))[:2].tolist()
    if kind in ("rivals", "twins"):
        X[j] = X[i]
        dice.require((y[i] == y[j]) == (kind == "twins"))
    K = gram(dice, X)
    best = exact.smo_pair_update(K, y, alpha, i, j, C)
    if kind in ("free", "clipped"):
        is_free = np.all((best[[i, j]] > 1e-3 * C) & (best[[i, j]] < 0.999 * C))
        dice.require(K[i, i] + K[j, j] - 2 * K[i, j] > 0.1 and is_free == (kind == "free"))
    dice.require(kind == "twins" or np.abs(best - alpha).max() > 0.01 * C or dice.chance(0.05))
    return K, y, alpha, i, j, C


def as_feasible(answer, y, C, balance):
    alpha = as_array(answer, y.shape)
    expect((alpha >= -1e-6 * C) & (alpha <= C * (1 + 1e-6)), f"every α should be between 0 and C = {C:g}")
    expect_close(alpha @ y, 0.0, "Σαy", atol=balance * np.abs(alpha).sum() + 1e-14)
    return alpha


@public("smo_pair_update", pairs("clipped"), examples=[(GRAM, LABELS, np.zeros(3), 0, 2, 1.0)])
def pair_examples(student, reference, *pair):
    """The pair moves to the best feasible point on its line."""
    # The first example solves Li Hang's in one step.
    expect_close(student.smo_pair_update(*pair), reference.smo_pair_update(*pair), atol=1e-4)


# Between points that are far apart, the best step is only 0.0025.
SHORT_STEP = 100 * GRAM, LABELS, np.zeros(3), 0, 2, 1.0
# Between points that are close, the curvature is only 0.008, and the peak is still inside the box.
FLAT_STEP = GRAM / 1000, LABELS, 800 * ALPHA, 0, 2, 400.0


@pin("smo_pair_update", pairs("free"), examples=[SHORT_STEP, FLAT_STEP], cases=16)
def step_reaches_the_peak(student, reference, *pair):
    """Where the box allows it, the pair moves to the peak of the parabola."""
    expect_close(student.smo_pair_update(*pair), reference.smo_pair_update(*pair), atol=1e-4)


@pin("smo_pair_update", pairs("clipped"), cases=32)
def step_stops_at_the_box(student, reference, *pair):
    """The step stops as soon as either multiplier reaches 0 or C."""
    expect_close(student.smo_pair_update(*pair), reference.smo_pair_update(*pair), atol=1e-4)


@pin("smo_pair_update", pairs("rivals"), cases=8)
def no_curvature_goes_to_an_end(student, reference, *pair):
    """For one point with both labels, the objective is a rising line, so the pair goes as far as it can."""
    expect_close(student.smo_pair_update(*pair), reference.smo_pair_update(*pair), atol=1e-4)


@invariant("smo_pair_update", pairs("twins"), cases=8)
def update_never_lowers_the_dual(student, reference, K, y, alpha, i, j, C):
    """Even for a repeated row, the update stays feasible, moves only its pair and never lowers the dual."""
    new = as_feasible(student.smo_pair_update(K, y, alpha, i, j, C), y, C, balance=1e-5)
    expect_close(np.delete(new, [i, j]), np.delete(alpha, [i, j]), "α outside the pair")
    before, after = reference.dual_objective(K, y, alpha), reference.dual_objective(K, y, new)
    expect(after >= before - 1e-3 * (1 + abs(before)), f"the dual objective fell from {before:.6g} to {after:.6g}")


# solve_dual


@problems
def duals(dice, apart=0.7, repeats=False):
    """(K, y, C). With `repeats`, some rows are the same point, perhaps with both labels."""
    X, y = classes(dice, apart=apart)
    if repeats:
        X[dice.integers(0, len(y) - 1, 2)] = X[0]
    return gram(dice, X), y, dice.positive(0.05, 10)


def expect_optimal(student, reference, K, y, C):
    alpha = as_feasible(student.solve_dual(K, y, C), y, C, balance=1e-8)
    best = reference.dual_objective(K, y, reference.solve_dual(K, y, C))
    reached = reference.dual_objective(K, y, alpha)
    expect_close(reached, best, "α has not converged to the optimum: its dual objective", rtol=1e-3, atol=0)


@public("solve_dual", examples=[(GRAM, LABELS, 1.0), (GRAM, LABELS, 0.1), (np.eye(3), LABELS, 5.0)])
def solver_examples(student, reference, K, y, C):
    """α is feasible and close to the one optimum."""
    # The first example is Li Hang's.
    alpha, best = as_array(student.solve_dual(K, y, C), y.shape), reference.solve_dual(K, y, C)
    expect_close(alpha @ y, 0.0, "Σαy", atol=1e-8 * np.abs(alpha).sum())
    expect_close(alpha, np.round(best, 6), atol=0.08 * best.max())


@pin("solve_dual", duals(apart=2.5), cases=8)
def optimal_on_distant_classes(student, reference, K, y, C):
    """With few support vectors among many rows, α is feasible and within 0.1% of the optimum."""
    expect_optimal(student, reference, K, y, C)


# The labels alternate along a line, so every row is a support vector and a few steps are not enough.
ALTERNATING = np.exp(-(np.subtract.outer(range(14), range(14)) ** 2) / 1.5), np.resize([1, -1], 14), 10.0


@pin("solve_dual", duals(), examples=[ALTERNATING], cases=12)
def optimal_on_overlapping_classes(student, reference, K, y, C):
    """With overlapping classes, α is feasible and within 0.1% of the optimum."""
    expect_optimal(student, reference, K, y, C)


# Equal multipliers are nearly optimal here, but miss Σαy = 0.
UNEQUAL_CLASSES = np.ones((3, 3)), LABELS, 0.05


@pin("solve_dual", duals(repeats=True), examples=[(np.ones((2, 2)), np.array([1, -1]), 1.0), UNEQUAL_CLASSES], cases=8)
def optimal_with_repeated_rows(student, reference, K, y, C):
    """With repeated rows, α is feasible and within 0.1% of the optimum."""
    expect_optimal(student, reference, K, y, C)


@invariant("solve_dual", duals(), cases=8)
def kkt_conditions_hold(student, reference, K, y, C):
    """The KKT conditions hold: α is in the box, Σαy = 0, and with w = Σαyx the slackness products are near 0."""
    alpha = as_feasible(student.solve_dual(K, y, C), y, C, balance=1e-8)
    scores = K @ (alpha * y)
    m = y * (scores + exact.least_hinge(scores, y)[1])
    slack = np.maximum(0, 1 - m)
    products = alpha @ (m - 1 + slack) + (C - alpha) @ slack
    # Their sum is the duality gap. A dual shortfall ε moves w by at most √(2ε), which bounds the primal's excess.
    best = reference.dual_objective(K, y, reference.solve_dual(K, y, C))
    shortfall = 1.1e-3 * best
    allowed = 2 * shortfall + np.sqrt(2 * shortfall) * (np.sqrt(2 * best) + C * np.sqrt(np.diag(K)).sum())
    expect(products <= allowed, f"Σ α(m - 1 + ξ) + (C - α)ξ is {products:.4g}, expected at most {allowed:.4g}")


# recover_primal and kkt_violation


@problems
def optima(dice, free):
    """(X, y, alpha, C) with an optimal α, which has support vectors strictly inside the box only if `free`."""
    X, y = classes(dice, most=10)
    C = dice.positive(0.3, 10) if free else dice.positive(0.05, 0.5)
    alpha = exact.solve_dual(X @ X.T, y, C)
    alpha = np.where(alpha < 1e-8 * C, 0, np.where(alpha > C * (1 - 1e-8), C, np.round(alpha, 9)))
    inside = (alpha > 0) & (alpha < C)
    dice.require(inside.any() == free and np.all(np.minimum(alpha, C - alpha)[inside] > 2e-3 * C))
    # Students recognise a mistake in b more easily when w is not 0.
    dice.require(np.abs(X.T @ (alpha * y)).max() > 0.01)
    return X, y, alpha, C


def expect_primal_optimum(student, reference, X, y, alpha, C):
    w, b = as_list(student.recover_primal(X, y, alpha, C), 2)
    best_w, best_b = reference.recover_primal(X, y, alpha, C)
    expect_close(w, best_w, "w", atol=1e-4)
    losses = [reference.hinge_loss(y * (X @ best_w + intercept)).sum() for intercept in (as_number(b, "b"), best_b)]
    expect_close(*losses, f"the total hinge loss at your b (one best b is {best_b:.6g})", atol=1e-3)


@public("recover_primal", optima(free=True), examples=[(POINTS, LABELS, ALPHA, 1.0)], cases=4)
def recovery_examples(student, reference, X, y, alpha, C):
    """w is Σαyx, and a row with 0 < α < C fixes b."""
    # The first example is Li Hang's.
    expect_close(student.recover_primal(X, y, alpha, C), reference.recover_primal(X, y, alpha, C), atol=1e-3)


@pin("recover_primal", optima(free=True), cases=16)
def free_support_vectors_fix_b(student, reference, X, y, alpha, C):
    """Rows with 0 < α < C have the margin 1. Rows at C need not."""
    expect_primal_optimum(student, reference, X, y, alpha, C)


@pin("recover_primal", optima(free=False), cases=16)
def b_without_free_support_vectors(student, reference, X, y, alpha, C):
    """When every α is 0 or C, b must still give rows at 0 a margin ≥ 1 and rows at C a margin ≤ 1."""
    expect_primal_optimum(student, reference, X, y, alpha, C)


@problems
def candidates(dice):
    X, y, alpha, C = multipliers()(dice)
    return gram(dice, X), y, alpha, float(dice.numbers(1, 1)[0]), C


@public("kkt_violation", candidates(), examples=[(GRAM, LABELS, ALPHA, B, 1.0), (GRAM, LABELS, ALPHA, 0.0, 0.25)])
def violation_examples(student, reference, *candidate):
    """Each row is measured against the condition for its α."""
    # The first example is Li Hang's optimum.
    expect_close(student.kkt_violation(*candidate), reference.kkt_violation(*candidate), atol=1e-4)


WHOLE_MULTIPLIERS = GRAM.astype(int), LABELS, np.array([1, 0, 1]), 0.5, 2.0
# Every α is near a bound but not on it, and the margins lie on both sides of 1.
NEAR_BOUNDS = np.zeros((4, 4)), np.array([1, -1, 1, -1]), np.array([0.0005, 0.9995, 0.9995, 0.0005]), 3.0, 1.0
# The violations are below the tolerance at which a solver would stop, but are not 0.
NEAR_OPTIMUM = GRAM, LABELS, ALPHA, B + 0.0008, 1.0


@pin(
    "kkt_violation",
    candidates(),
    examples=[WHOLE_MULTIPLIERS, NEAR_BOUNDS, (GRAM, LABELS, np.zeros(3), 0.5, 1.0), NEAR_OPTIMUM],
)
def three_cases(student, reference, *candidate):
    """α = 0 needs m ≥ 1, α = C needs m ≤ 1, and anything between needs m = 1."""
    expect_close(student.kkt_violation(*candidate), reference.kkt_violation(*candidate), atol=1e-4)


@invariant("kkt_violation", optima(free=True), cases=8)
def optimum_violates_nothing(student, reference, X, y, alpha, C):
    """At the optimum no row has a violation."""
    _, b = reference.recover_primal(X, y, alpha, C)
    expect_close(student.kkt_violation(X @ X.T, y, alpha, b, C), np.zeros(len(y)), atol=1e-3)


# hard_margin


@problems
def separable(dice, gap):
    """(X, y) with every row at least `gap` from a known hyperplane, and a row of each class about that close."""
    X, y = classes(dice, apart=0)
    d = X.shape[1]
    normal = np.eye(d)[0] if dice.tiny else dice.rng.normal(size=d)
    normal /= np.linalg.norm(normal)
    distances = np.abs(X @ normal)
    distances[[np.argmax(y), np.argmin(y)]] = 0
    offset = dice.choice([1, 0, -2, 2])
    X = np.round(X + np.outer(y * (gap + distances) + offset - X @ normal, normal), 2)
    dice.require(np.abs(X).max() <= 6)
    return (whole(dice, X) if gap >= 1.5 else X), y


def expect_widest(student, reference, X, y):
    w, b = as_list(student.hard_margin(X, y), 2)
    w, b = as_array(w, (X.shape[1],), "w"), as_number(b, "b")
    least = np.min(y * (X @ w + b))
    expect_close(min(least, 1), 1.0, "the smallest margin", rtol=0, atol=0.01 + 1e-6)
    expect_close(np.linalg.norm(w), np.linalg.norm(reference.hard_margin(X, y)[0]), "‖w‖", rtol=0.01, atol=0)


@public("hard_margin", separable(0.5), examples=[(POINTS, LABELS)], cases=4)
def hard_margin_examples(student, reference, X, y):
    """Every margin is at least 1, with the least ‖w‖."""
    # The first example is Li Hang's.
    w, b = as_list(student.hard_margin(X, y), 2)
    w, b = as_array(w, (X.shape[1],), "w"), as_number(b, "b")
    expect_close(min(np.min(y * (X @ w + b)), 1), 1.0, "the smallest margin", rtol=0, atol=0.01 + 1e-6)
    expect_close(np.linalg.norm(w), np.linalg.norm(reference.hard_margin(X, y)[0]), "‖w‖", rtol=0.01, atol=0)


@pin("hard_margin", separable(1.5), cases=10)
def widest_of_wide_gaps(student, reference, X, y):
    """Of all the hyperplanes that separate the classes, this one stays farthest from both."""
    expect_widest(student, reference, X, y)


# The narrowest gap allowed needs the largest multipliers: both are 8.
NARROWEST = np.array([[1.25], [0.75]]), np.array([1, -1])


@pin("hard_margin", separable(0.3), examples=[NARROWEST], cases=10)
def narrow_gaps_allow_no_slack(student, reference, X, y):
    """However narrow the gap, no row may fall inside the margin."""
    expect_widest(student, reference, X, y)

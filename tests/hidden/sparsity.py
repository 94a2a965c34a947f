"""Checks for Lp norms, the lasso and the elastic net."""

import numpy as np

from mlkata.authoring import as_array, as_number, expect, expect_close, invariant, pin, problems, public
from reference import sparsity as exact
from tests.hidden.strategies import condition, design, targets, whole

LINE = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([1.0, 2.0, 4.0])
WHOLE = np.array([[2, 1, 0], [1, -1, 1], [0, 2, 1], [1, 0, -2]]), np.array([-3, 1, -4, 2])
# No fixed step size suits both.
LONG, SHORT = (10 * WHOLE[0], 10 * WHOLE[1]), (WHOLE[0] / 10, WHOLE[1])
# The second column is orthogonal to y, and becomes useful only once the first is in the fit.
LATE_ENTRY = np.array([[1.0, 1.0], [0.0, 1.0]]), np.array([4.0, -4.0])
# Least squares lies at the far end of a narrow valley, which a hundred gradient steps do not reach.
VALLEY = np.array([[3.0, 2.0], [3.0, 3.0], [3.0, 4.0]]), np.array([2.0, 0.0, -3.0])
# The objective is small, so a test for stopping must be relative to it.
SMALL_VALLEY = VALLEY[0] / 10, VALLEY[1] / 10
# The solvers' stated accuracy, with the same slack that `expect_close` gives.
ACCURACY = 1.1e-4


# lp_norm


@problems
def norms(dice, orders):
    """(theta, p), where theta often has zeros, and its largest entry is often negative."""
    theta = dice.numbers(dice.size(1, 8))
    if dice.chance(0.5):
        theta[dice.integers(0, len(theta) - 1, 2)] = 0
    return whole(dice, theta), dice.choice(orders)


def each_order(theta, *orders):
    return [(np.array(theta), p) for p in orders]


@public("lp_norm", norms((1, 2, 0.5, 3)), examples=each_order([3.0, 0.0, -4.0], 1, 2, 0, np.inf))
def norm_examples(student, reference, theta, p):
    """The norm is (Σ|θ|ᵖ)^(1/p); p = 0 counts the non-zeros, and p = inf gives the largest size."""
    expect_close(student.lp_norm(theta, p), reference.lp_norm(theta, p))


@pin(
    "lp_norm",
    norms((1.0, 2.0, 3, 0.5, 1.4, 0.25, 7.5)),
    examples=[*each_order([1, -2, 2], 3, 0.5, 0.1), *each_order([20, -30], 10), *each_order([0.0, 0.0], 2)],
)
def norm_of_any_order(student, reference, theta, p):
    """For p > 0, whole or not, the norm is (Σ|θ|ᵖ)^(1/p)."""
    expect_close(student.lp_norm(theta, p), reference.lp_norm(theta, p))


@pin(
    "lp_norm",
    norms((0, 0.0)),
    examples=[*each_order([1e-20, 0, -2], 0), *each_order([-1e-20], 0), *each_order([0, 0], 0)],
    cases=12,
)
def order_zero_counts_non_zeros(student, reference, theta, p):
    """For p = 0 it counts the entries that are not 0, whatever their size or sign."""
    expect_close(student.lp_norm(theta, p), reference.lp_norm(theta, p))


@pin("lp_norm", norms((np.inf,)), examples=[*each_order([2, -3, -3], np.inf), *each_order([0.0], np.inf)], cases=12)
def infinite_order_takes_largest(student, reference, theta, p):
    """For p = inf it is the largest absolute value."""
    expect_close(student.lp_norm(theta, p), reference.lp_norm(theta, p))


# soft_threshold


@problems
def thresholds(dice):
    z, lam = dice.numbers(dice.size(1, 10)), dice.positive(0.1, 3)
    if dice.chance(0.3):
        z[0] = dice.choice([lam, -lam, 0])
    return whole(dice, z), lam


@public("soft_threshold", thresholds(), examples=[(np.array([3.0, 0.5, -0.5, -2.0]), 1.0)])
def threshold_examples(student, reference, z, lam):
    """Each entry moves towards 0 by λ, and stops there."""
    expect_close(student.soft_threshold(z, lam), reference.soft_threshold(z, lam))


@pin(
    "soft_threshold",
    thresholds(),
    examples=[(np.array([2, -3, 0]), 0.5), (np.array([1.0, -1.0, 2.0]), 1.0), (np.array([1.5, -2.0, 0.0]), 0.0)],
)
def entries_shrink_by_lambda(student, reference, z, lam):
    """Entries beyond ±λ lose λ of their size and keep their sign. The others become 0."""
    expect_close(student.soft_threshold(z, lam), reference.soft_threshold(z, lam))


@invariant("soft_threshold", thresholds(), cases=8)
def threshold_treats_signs_alike(student, reference, z, lam):
    """Negating z negates the answer."""
    plus, minus = student.soft_threshold(z, lam), student.soft_threshold(-z, lam)
    expect_close(minus, -as_array(plus, z.shape), "the second answer")


# lasso_objective, lasso_lambda_max and lasso_reweighted_step


@problems
def data(dice):
    Phi = design(dice, dice.size(1, 10), dice.size(1, 5))
    y = targets(dice, Phi)
    dice.require(np.abs(Phi.T @ y).max() > 0.1)
    return Phi, y


@problems
def points(dice, penalised=True, zeros=False):
    """(Phi, y, theta, lam). Some weights are exactly 0 if `zeros`, and none otherwise."""
    Phi, y = data()(dice)
    theta = whole(dice, dice.numbers(Phi.shape[1]))
    theta[theta == 0] = -1
    if zeros:
        theta[dice.integers(0, len(theta) - 1, 2)] = 0
    return Phi, y, theta, dice.positive(0.1, 20) if penalised else 0.0


@public("lasso_objective", points(), examples=[(*LINE, np.array([3.0, -1.0]), 2.0)])
def objective_examples(student, reference, Phi, y, theta, lam):
    """The objective is ½‖Φθ - y‖² + λ‖θ‖₁."""
    expect_close(student.lasso_objective(Phi, y, theta, lam), reference.lasso_objective(Phi, y, theta, lam))


@pin("lasso_objective", points(penalised=False), cases=12)
def objective_without_penalty(student, reference, Phi, y, theta, lam):
    """With λ = 0 the objective is half the sum of squared errors."""
    expect_close(student.lasso_objective(Phi, y, theta, lam), reference.lasso_objective(Phi, y, theta, lam))


@pin("lasso_objective", points(), examples=[(*WHOLE, np.array([3, 0, -4]), 0.5), (*WHOLE, np.zeros(3), 0.4)])
def objective_with_penalty(student, reference, Phi, y, theta, lam):
    """The penalty adds λ times the sum of the weights' absolute values."""
    expect_close(student.lasso_objective(Phi, y, theta, lam), reference.lasso_objective(Phi, y, theta, lam))


@public("lasso_lambda_max", data(), examples=[LINE])
def lambda_max_examples(student, reference, Phi, y):
    """It is the least λ at which the lasso keeps no weight."""
    expect_close(student.lasso_lambda_max(Phi, y), reference.lasso_lambda_max(Phi, y))


@pin("lasso_lambda_max", data(), examples=[WHOLE, (np.ones((2, 1)), np.array([1.0, -1.0]))])
def steepest_column_sets_lambda_max(student, reference, Phi, y):
    """At that λ the penalty just cancels the steepest fall of the error along any one weight."""
    expect_close(student.lasso_lambda_max(Phi, y), reference.lasso_lambda_max(Phi, y), atol=1e-4)


@invariant("lasso_lambda_max", data(), cases=8)
def lambda_max_ignores_sign(student, reference, Phi, y):
    """Negating y negates the lasso's weights, so it leaves this λ alone."""
    plus, minus = student.lasso_lambda_max(Phi, y), student.lasso_lambda_max(Phi, -y)
    expect_close(minus, as_number(plus), "the second answer", rtol=2e-4)


@public(
    "lasso_reweighted_step",
    points(),
    examples=[(*LINE, np.array([1.0, -2.0]), 1.0), (np.ones((1, 1)), np.array([0.5]), np.zeros(1), 1.0)],
)
def step_examples(student, reference, *point):
    """The step is ΘΦᵀ(ΦΘΦᵀ + λI)⁻¹y, with Θ = diag(|θ|)."""
    expect_close(student.lasso_reweighted_step(*point), reference.lasso_reweighted_step(*point), rtol=1e-3, atol=1e-4)


# On long columns, small weights are far from the same as 0.
SMALL_STEP = *LONG, np.array([0.005, -0.008, 1.0]), 1.0
# The last column is orthogonal to the others, so an elimination that picks its pivots badly meets a 0.
BLOCKS = np.array([[1.0, 0.0, 0.0], [2.0, 1.0, 0.0], [0.0, 0.0, 1.0]]), LINE[1], np.ones(3), 0.5


@pin(
    "lasso_reweighted_step",
    points(),
    examples=[(*WHOLE, np.array([1, -2, 3]), 0.5), (*SHORT, np.array([1.0, -2.0, 0.5]), 0.0001), SMALL_STEP, BLOCKS],
    cases=16,
)
def step_is_a_weighted_ridge(student, reference, *point):
    """With no zero weight, the step is ridge regression with the penalty λ/|θⱼ| on weight j."""
    expect_close(student.lasso_reweighted_step(*point), reference.lasso_reweighted_step(*point), rtol=1e-3, atol=1e-4)


@pin("lasso_reweighted_step", points(zeros=True), examples=[(*WHOLE, np.array([1.0, 0.0, 2.0]), 1.0)], cases=16)
def zero_weights_stay_zero(student, reference, *point):
    """A weight of 0 stays there, and the others are fitted without its column."""
    expect_close(student.lasso_reweighted_step(*point), reference.lasso_reweighted_step(*point), rtol=1e-3, atol=1e-4)


@problems
def lasso_optima(dice):
    """(Phi, y, theta, lam) at or near the optimum, where a wrong step has nowhere to go but up."""
    Phi, y, lam = lassos("plain")(dice)
    return Phi, y, np.round(exact.lasso(Phi, y, lam), dice.choice([1, 3])) + 0.0, lam


@invariant("lasso_reweighted_step", lasso_optima(), cases=8)
def step_never_raises_objective(student, reference, Phi, y, theta, lam):
    """The step never raises the lasso objective."""
    new = as_array(student.lasso_reweighted_step(Phi, y, theta, lam), theta.shape)
    before, after = reference.lasso_objective(Phi, y, theta, lam), reference.lasso_objective(Phi, y, new, lam)
    expect(after <= before * (1 + 1e-3), f"the objective rose from {before:.6g} to {after:.6g}")


# Problems for the three solvers. Small condition numbers keep the stub's promise that plain methods are enough.


def independent_columns(dice, kind):
    b = dice.size(1 if kind in ("plain", "unit") else 2, 5)
    n = dice.size(b + (kind == "correlated"), 12)
    Phi = dice.numbers((n, b), 1)
    if kind == "correlated":
        Phi = np.round(Phi + dice.numbers((n, 1), 3), 2)
    elif kind == "scaled":
        Phi = np.round(Phi * np.resize([3, 1, 0.5], b)[dice.permutation(b)] * dice.choice([1, 5, 0.5]), 2)
    Phi = whole(dice, Phi)
    dice.require(Phi.any(axis=0).all())
    if kind == "unit":
        Phi = Phi / np.linalg.norm(Phi, axis=0)
    low, high = {"correlated": (6, 14), "scaled": (1, 10)}.get(kind, (1, 6))
    dice.require(low <= condition(Phi) <= high and np.linalg.norm(Phi, -2) > 0.2)
    return Phi


def mild_data(dice, kind):
    """(Phi, y). A "repeated" Phi has a last column equal to its first, and an "empty" one has a column of zeros."""
    if kind == "wide":
        n = dice.size(1, 4)
        Phi = whole(dice, dice.numbers((n, dice.size(n + 1, 6)), 1.5))
        dice.require(condition(Phi) <= 5 and np.linalg.norm(Phi, axis=0).min() > 0.3)
    else:
        Phi = independent_columns(dice, "plain" if kind in ("repeated", "empty") else kind)
    truth = dice.numbers(Phi.shape[1])
    if kind == "correlated":  # weights that cancel lie along the valley, where solvers are slow
        truth -= np.round(truth.mean())
    y = whole(dice, np.round(Phi @ truth + dice.numbers(len(Phi), 1), 2))
    if kind == "repeated":
        Phi = np.column_stack([Phi, Phi[:, 0]])
    elif kind == "empty":
        Phi = np.insert(Phi, dice.integer(0, Phi.shape[1]), 0, axis=1)
    dice.require(np.abs(Phi.T @ y).max() > 0.5 and max(np.abs(Phi).max(), np.abs(y).max()) < 100)
    return Phi, y


def rounded(number):
    return float(f"{number:.2g}")


def penalty(dice, Phi, y, kind):
    shares = (0.05, 0.02, 0.1) if kind == "correlated" else (0.5, 0.25, 0.1, 0.7)
    return rounded(dice.choice(shares) * exact.lasso_lambda_max(Phi, y))


def require_clear_choice(dice, Phi, y, theta):
    """No unused column nearly ties with the used ones, and those are far from dependent. Either makes solvers crawl."""
    pulls = np.abs(Phi.T @ (y - Phi @ theta))
    used = np.abs(theta) > 1e-9
    dice.require(used.any() and np.all(pulls[~used] <= 0.8 * pulls.max()))
    dice.require(used.sum() <= len(y) and np.linalg.norm(Phi, 2) <= 8 * np.linalg.norm(Phi[:, used], -2))


def require_worth_fitting(dice, y, best, least):
    """θ = 0 is far from good enough, and neither θ nor the objective is so small that accuracy is hard to reach."""
    dice.require(0.02 <= least / (y @ y / 2) <= 0.97 and np.linalg.norm(best) >= 0.1)


@problems
def lassos(dice, *kinds, sparse=False):
    """(Phi, y, lam). If `sparse`, some weights are 0 by a clear margin."""
    kind = dice.choice(kinds)
    Phi, y = mild_data(dice, kind)
    lam = penalty(dice, Phi, y, kind)
    best = exact.lasso(Phi, y, lam)
    require_worth_fitting(dice, y, best, exact.lasso_objective(Phi, y, best, lam))
    if sparse or kind == "wide":
        require_clear_choice(dice, Phi, y, best)
    dice.require(not sparse or not best.all())
    dice.require(kind != "correlated" or np.count_nonzero(best) > 1)
    return Phi, y, lam


# lasso


def expect_least_lasso(student, reference, Phi, y, lam):
    theta = as_array(student.lasso(Phi, y, lam), (Phi.shape[1],))
    least = reference.lasso_objective(Phi, y, reference.lasso(Phi, y, lam), lam)
    expect_close(reference.lasso_objective(Phi, y, theta, lam), least, "the objective at your θ", atol=0)
    return theta


@public("lasso", lassos("plain", sparse=True), examples=[(*LINE, 1.0), (*LINE, 5.0)], cases=2)
def lasso_examples(student, reference, Phi, y, lam):
    """θ is as near the optimum as the stated accuracy implies, and its unused weights are exactly 0."""
    theta, best = as_array(student.lasso(Phi, y, lam), (Phi.shape[1],)), reference.lasso(Phi, y, lam)
    expect_close(theta, best, atol=0.011 * np.linalg.norm(y) / np.linalg.norm(Phi, -2))
    expect(theta[best == 0] == 0, f"the weights at {np.flatnonzero(best == 0).tolist()} should be exactly 0")


@pin("lasso", lassos("unit"), cases=4)
def optimal_on_unit_columns(student, reference, Phi, y, lam):
    """With columns of length 1, the objective is within 1e-4 of the least."""
    expect_least_lasso(student, reference, Phi, y, lam)


# On a long column, a weight of 0.0008 still matters.
SMALL_WEIGHT = 50 * np.eye(2), np.array([10.0, 0.14]), 5.0


@pin("lasso", lassos("scaled"), examples=[(*WHOLE, 1.5), (*LONG, 150.0), (*SHORT, 0.2), SMALL_WEIGHT], cases=6)
def optimal_on_unstandardised_columns(student, reference, Phi, y, lam):
    """Columns of unlike length all pay the same λ."""
    expect_least_lasso(student, reference, Phi, y, lam)


@pin("lasso", lassos("correlated"), examples=[(*LATE_ENTRY, 0.5), (*VALLEY, 0.1), (*SMALL_VALLEY, 0.001)], cases=6)
def optimal_on_correlated_columns(student, reference, Phi, y, lam):
    """With correlated columns, the solver keeps going until the objective is within 1e-4 of the least."""
    expect_least_lasso(student, reference, Phi, y, lam)


# Several columns can explain one row, and the longest must win. In the second, the strongest pull is negative.
RIVALS = [
    (np.array([[-1.0, 2.0, 3.0]]), np.array([16.0]), 24.0),
    (np.array([[-1, 0, 2], [3, 1, -1]]), np.array([7.0, -5.0]), 15.0),
]


@pin(
    "lasso",
    lassos("wide", "repeated", "empty"),
    examples=[
        (np.ones((1, 2)), np.array([3.0]), 1.0),
        (np.array([[0.0, 1.0], [0.0, 2.0]]), np.array([-1.0, -3.0]), 2.0),
        (np.array([[2.0, 0.0, 1.0], [1.0, 0.0, -1.0]]), np.array([4.0, -1.0]), 1.0),
        *RIVALS,
    ],
    cases=4,
)
def optimal_on_dependent_columns(student, reference, Phi, y, lam):
    """Φ may be wide, repeat a column or have a column of zeros. Any optimum will do."""
    expect_least_lasso(student, reference, Phi, y, lam)


@pin("lasso", lassos("plain", "scaled", "wide", sparse=True), examples=[(*WHOLE, 20.0)], cases=8)
def unused_weights_are_exactly_zero(student, reference, Phi, y, lam):
    """A weight is exactly 0 wherever the optimum has |φᵀr| ≤ 0.9λ."""
    theta = expect_least_lasso(student, reference, Phi, y, lam)
    unused = np.abs(Phi.T @ (y - Phi @ reference.lasso(Phi, y, lam))) <= 0.9 * lam
    expect(theta[unused] == 0, f"the weights at {np.flatnonzero(unused).tolist()} should be exactly 0")


@invariant("lasso", lassos("plain"), cases=4)
def kkt_conditions_hold(student, reference, Phi, y, lam):
    """No column has |φᵀr| above λ and the duality gap is small, as far as the stated accuracy implies."""
    theta = as_array(student.lasso(Phi, y, lam), (Phi.shape[1],))
    excess = ACCURACY * reference.lasso_objective(Phi, y, reference.lasso(Phi, y, lam), lam)
    drift = np.sqrt(2 * excess)  # the furthest that such an excess lets the residual stray
    r = y - Phi @ theta
    pull, most = np.abs(Phi.T @ r).max(), lam + drift * np.linalg.norm(Phi, axis=0).max()
    expect(pull <= most, f"the largest |φᵀr| is {pull:.4g}, expected at most {most:.4g}")
    dual_point = r * lam / max(pull, lam)
    gap = reference.lasso_objective(Phi, y, theta, lam) - (y @ dual_point - dual_point @ dual_point / 2)
    cut, fitted = 1 - lam / most, y - r
    allowed = excess + drift * np.linalg.norm(fitted) + cut * abs(fitted @ r) + cut**2 * (r @ r) / 2
    expect(gap <= allowed, f"the duality gap is {gap:.4g}, expected at most {allowed:.4g}")


# constrained_lasso


@problems
def budgets(dice, *kinds, shares=(0.5, 0.25, 0.8)):
    """(Phi, y, R), where R is one of `shares` times the L1 norm of a least-squares solution."""
    kind = dice.choice(kinds)
    Phi, y = mild_data(dice, kind)
    R = rounded(dice.choice(shares) * np.abs(np.linalg.lstsq(Phi, y)[0]).sum())
    dice.require(R >= 0.1)
    best = exact.constrained_lasso(Phi, y, R)
    require_worth_fitting(dice, y, best, exact.lasso_objective(Phi, y, best, 0))
    if kind == "wide":
        require_clear_choice(dice, Phi, y, best)
    return Phi, y, R


def expect_best_in_ball(student, reference, Phi, y, R):
    theta = as_array(student.constrained_lasso(Phi, y, R), (Phi.shape[1],))
    size, error = np.abs(theta).sum(), reference.lasso_objective(Phi, y, theta, 0)
    least = reference.lasso_objective(Phi, y, reference.constrained_lasso(Phi, y, R), 0)
    if size > R:
        expect_close(size, R, "‖θ‖₁", atol=0)
    if error > least:  # it can be lower, just outside the ball
        expect_close(error, least, "½‖Φθ - y‖² at your θ", atol=0)


@public("constrained_lasso", examples=[(np.eye(2), np.array([3.0, -2.0]), 3.0), (*LINE, 1.0), (*WHOLE, 2.0)])
def budget_examples(student, reference, Phi, y, R):
    """θ is in the ball, and as near the optimum as the stated accuracy implies."""
    theta = as_array(student.constrained_lasso(Phi, y, R), (Phi.shape[1],))
    expect(np.abs(theta).sum() <= R * 1.00011, f"‖θ‖₁ should be at most R = {R:g}")
    expect_close(
        theta, reference.constrained_lasso(Phi, y, R), atol=0.011 * np.linalg.norm(y) / np.linalg.norm(Phi, -2)
    )


@pin("constrained_lasso", budgets("plain", "scaled"), examples=[(*LONG, 1.5), (*SHORT, 20.0)], cases=8)
def best_fit_on_the_boundary(student, reference, Phi, y, R):
    """When least squares is over budget, θ is the best fit with ‖θ‖₁ = R."""
    expect_best_in_ball(student, reference, Phi, y, R)


@pin(
    "constrained_lasso",
    budgets("wide", "correlated", "repeated"),
    examples=[(*VALLEY, 3.5), (*VALLEY, 4.7), (*LATE_ENTRY, 8.0), (*SMALL_VALLEY, 4.7)],
    cases=8,
)
def best_fit_with_similar_columns(student, reference, Phi, y, R):
    """The same holds when Φ is wide, or its columns are correlated or repeat."""
    expect_best_in_ball(student, reference, Phi, y, R)


@invariant(
    "constrained_lasso",
    budgets("plain", shares=(2, 1.2, 5)),
    examples=[(np.ones((2, 1)), np.array([1.0, -1.0]), 1.0)],
    cases=4,
)
def slack_budget_gives_least_squares(student, reference, Phi, y, R):
    """When least squares is within the budget, it is the answer."""
    expect_best_in_ball(student, reference, Phi, y, R)


# elastic_net


@problems
def nets(dice, *kinds, mixes=(0.25, 0.75, 0.5, 0.1, 0.9)):
    kind = dice.choice(kinds)
    Phi, y = mild_data(dice, kind)
    lam, tau = penalty(dice, Phi, y, kind), dice.choice(mixes)
    # Where columns are dependent, only the L2 part gives the objective curvature.
    dice.require(kind not in ("wide", "repeated") or np.linalg.norm(Phi, 2) ** 2 <= 100 * lam * tau)
    best = exact.elastic_net(Phi, y, lam, tau)
    require_worth_fitting(dice, y, best, exact.elastic_net_objective(Phi, y, best, lam, tau))
    return Phi, y, lam, tau


def expect_least_net(student, reference, Phi, y, lam, tau):
    theta = as_array(student.elastic_net(Phi, y, lam, tau), (Phi.shape[1],))
    least = reference.elastic_net_objective(Phi, y, reference.elastic_net(Phi, y, lam, tau), lam, tau)
    expect_close(reference.elastic_net_objective(Phi, y, theta, lam, tau), least, "the objective at your θ", atol=0)


@public("elastic_net", nets("plain"), examples=[(*LINE, 4.0, 0.25)], cases=3)
def net_examples(student, reference, Phi, y, lam, tau):
    """θ is as near the optimum as the stated accuracy implies."""
    allowed = 0.011 * np.linalg.norm(y) / np.sqrt(np.linalg.norm(Phi, -2) ** 2 + lam * tau)
    expect_close(student.elastic_net(Phi, y, lam, tau), reference.elastic_net(Phi, y, lam, tau), atol=allowed)


@pin("elastic_net", nets("plain", "wide", mixes=(1.0,)), cases=4)
def all_l2_is_ridge(student, reference, *net):
    """With τ = 1 it is ridge regression."""
    expect_least_net(student, reference, *net)


# Both λ would leave the lasso no weight. Only λ(1 - τ) counts here, so the first still leaves one.
LARGE_PENALTIES = [(*LATE_ENTRY, lam, 0.5) for lam in (5.0, 10.0)]


@pin(
    "elastic_net",
    nets("scaled", "plain"),
    examples=[(*WHOLE, 4.0, 0.25), (*LONG, 300.0, 0.1), (*SHORT, 0.1, 0.5), *LARGE_PENALTIES],
    cases=8,
)
def optimal_for_any_mix(student, reference, *net):
    """For any mix, and columns of any length, the objective is within 1e-4 of the least."""
    expect_least_net(student, reference, *net)


@pin(
    "elastic_net",
    nets("correlated", "wide", "correlated"),
    examples=[(*LATE_ENTRY, 0.5, 0.25), (*VALLEY, 0.1, 0.25), (*SMALL_VALLEY, 0.001, 0.25)],
    cases=8,
)
def optimal_with_similar_columns(student, reference, *net):
    """The same holds when the columns are correlated, or outnumber the rows."""
    expect_least_net(student, reference, *net)


@invariant("elastic_net", nets("repeated"), examples=[(np.ones((1, 2)), np.array([3.0]), 1.0, 0.5)], cases=4)
def identical_columns_share_alike(student, reference, Phi, y, lam, tau):
    """Identical columns, here the first and the last, get the same weight."""
    theta = as_array(student.elastic_net(Phi, y, lam, tau), (Phi.shape[1],))
    least = reference.elastic_net_objective(Phi, y, reference.elastic_net(Phi, y, lam, tau), lam, tau)
    # Evening out a difference d would save λτd²/4, which cannot be more than the excess allowed.
    allowed = 2 * np.sqrt(ACCURACY * least / (lam * tau))
    expect_close(theta[0] - theta[-1], 0.0, "the first weight minus the last", atol=allowed)

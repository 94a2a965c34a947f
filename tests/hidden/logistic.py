"""Checks for logistic and softmax regression."""

import numpy as np

from mlkata.authoring import as_array, as_integers, as_number, expect, expect_close, invariant, pin, problems, public
from reference import logistic as exact
from tests.hidden.strategies import whole

# The lesson's worked example: an intercept and one feature.
PHI, Y, T = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([-1, 1, 1]), np.array([0, 1, 1])
THETA = np.array([-1.0, 1.0])
# Up to this score, a guard such as log(p + 1e-7) is still right to four digits.
ORDINARY = 7


def features(dice, n, b):
    """(n, b), with entries of at most 4 in size. A column may be all ones, or a copy of another."""
    Phi = np.clip(dice.numbers((n, b), 1.2), -4, 4)
    if b > 1 and dice.chance(0.4):
        Phi[:, dice.choice([0, -1])] = 1
    if b > 2 and dice.chance(0.2):
        Phi[:, 1] = Phi[:, 2]
    return whole(dice, Phi)


def binary(dice, n):
    """n labels of 0 or 1, which may be all alike."""
    labels = 1 - dice.integers(0, 1, n)
    return labels.astype(float) if dice.chance(0.15) else labels


@problems
def points(dice, penalised=True, signed=True, least_rows=1):
    """(Phi, labels, theta, lam), with ordinary scores."""
    Phi = features(dice, dice.size(least_rows, 12), dice.size(1, 4))
    theta, t = whole(dice, dice.numbers(Phi.shape[1], 1)), binary(dice, len(Phi))
    dice.require(0 < np.abs(Phi @ theta).max() <= ORDINARY)
    return Phi, 2 * t - 1 if signed else t, theta, dice.positive(0.1, 10) if penalised else 0.0


@problems
def extremes(dice):
    """(Phi, y, theta, lam), with one row far on the wrong side and one far on the right side."""
    Phi, y, theta, lam = points(least_rows=2)(dice)
    scores = Phi[:2] @ theta
    dice.require(np.abs(scores).min() >= 0.5)
    Phi[:2] *= (dice.integer(800, 1000) / np.abs(scores)).astype(int)[:, None]
    y[:2] = np.sign(scores) * [-1, 1]
    return Phi, y, theta, lam


FAR = np.array([[1000.0], [-800.0], [40.0]])
ALL_WRONG, ALL_RIGHT = (FAR, np.array([-1, 1, -1]), np.ones(1), 0.0), (FAR, np.array([1, -1, 1]), np.ones(1), 0.0)


# logistic_loss. Extreme cases are kept few beside the others, so that an answer which overflows as well as making
# another mistake still has that mistake named.


@public("logistic_loss", points(), examples=[(PHI, Y, THETA, 1.0)])
def loss_examples(student, reference, *point):
    """The objective is Σ log(1 + exp(-yθᵀφ)) + ½λ‖θ‖²."""
    expect_close(student.logistic_loss(*point), reference.logistic_loss(*point))


@pin("logistic_loss", points(penalised=False))
def loss_without_penalty(student, reference, *point):
    """With λ = 0 it is the sum of the rows' losses, each a function of the margin."""
    expect_close(student.logistic_loss(*point), reference.logistic_loss(*point))


@pin("logistic_loss", points(), cases=56)
def loss_with_penalty(student, reference, *point):
    """The penalty adds ½λ‖θ‖², over every parameter."""
    expect_close(student.logistic_loss(*point), reference.logistic_loss(*point))


@invariant("logistic_loss", extremes(), examples=[ALL_WRONG, ALL_RIGHT], cases=3)
def loss_survives_large_margins(student, reference, Phi, y, theta, lam):
    """At scores near ±1000 the loss is finite: large on the wrong side, and nearly 0 on the right side."""
    loss, true = as_number(student.logistic_loss(Phi, y, theta, lam)), reference.logistic_loss(Phi, y, theta, lam)
    lost_to_clipping = np.maximum(0, -y * (Phi @ theta) - 10).sum()
    if not true - lost_to_clipping - 0.01 <= loss <= true:
        expect_close(loss, true, atol=1e-3)


@invariant("logistic_loss", points(), cases=6)
def loss_is_convex(student, reference, Phi, y, theta, lam):
    """The objective at 0 is at most the mean of its values at θ and -θ."""
    answers = [student.logistic_loss(Phi, y, scale * theta, lam) for scale in (1, 0, -1)]
    left, middle, right = (as_number(answer) for answer in answers)
    expect(middle <= (left + right) / 2 + 1e-3 * len(y), "the value in the middle is above the chord")


# logistic_gradient


@public("logistic_gradient", points(), examples=[(PHI, Y, THETA, 1.0)])
def gradient_examples(student, reference, *point):
    """The gradient gives the slope of the objective along each coordinate."""
    expect_close(student.logistic_gradient(*point), reference.logistic_gradient(*point), atol=1e-4)


@pin("logistic_gradient", points(penalised=False))
def gradient_without_penalty(student, reference, *point):
    """With λ = 0, every row pulls with a strength that depends on its margin."""
    expect_close(student.logistic_gradient(*point), reference.logistic_gradient(*point), atol=1e-4)


@pin("logistic_gradient", points(), cases=56)
def gradient_with_penalty(student, reference, *point):
    """The penalty's slope is added for every parameter."""
    expect_close(student.logistic_gradient(*point), reference.logistic_gradient(*point), atol=1e-4)


@invariant("logistic_gradient", extremes(), examples=[ALL_WRONG, ALL_RIGHT], cases=3)
def gradient_survives_large_margins(student, reference, Phi, y, theta, lam):
    """At scores near ±1000, a row on the wrong side pulls with full strength, and one on the right side not at all."""
    expected = reference.logistic_gradient(Phi, y, theta, lam)
    expect_close(student.logistic_gradient(Phi, y, theta, lam), expected, atol=1e-4 * np.abs(Phi).sum())


# cross_entropy


@public("cross_entropy", points(signed=False), examples=[(PHI, T, THETA, 1.0)])
def cross_entropy_examples(student, reference, *point):
    """It is the mean of -t log p - (1 - t) log(1 - p), plus λ‖θ‖²/(2n)."""
    expect_close(student.cross_entropy(*point), reference.cross_entropy(*point))


# Each true label gets a probability of 2e-4. A guard of 1e-7 does not show there, and a coarse clip does.
CONFIDENTLY_WRONG = np.array([[1.0], [-1.0]]), np.array([0, 1]), np.array([8.5]), 0.0


@pin("cross_entropy", points(signed=False, penalised=False), examples=[CONFIDENTLY_WRONG])
def mean_negative_log_likelihood(student, reference, *point):
    """With λ = 0 it is the mean, over the rows, of minus the log of the true label's probability."""
    expect_close(student.cross_entropy(*point), reference.cross_entropy(*point))


# At the largest scores even a guard of 1e-7 would show. The penalty hides that, but not a clip at 1e-4.
LARGEST_SCORES = *CONFIDENTLY_WRONG[:2], np.array([10.0]), 12.0


@pin("cross_entropy", points(signed=False), examples=[LARGEST_SCORES])
def agrees_with_logistic_loss(student, reference, Phi, t, theta, lam):
    """Penalty and all, it is the logistic loss of the labels 2t - 1, divided by n."""
    expected = reference.logistic_loss(Phi, 2 * t - 1, theta, lam) / len(t)
    expect_close(student.cross_entropy(Phi, t, theta, lam), expected)


# sgd_epoch


@problems
def epochs(dice, visits):
    """(Phi, t, theta, rate, order). The order is "one" row, "all" rows once, or "any" rows with repeats."""
    Phi, t, theta, _ = points(signed=False, least_rows=2)(dice)
    n = len(t)
    if visits == "all":
        order = dice.permutation(n)
    else:
        order = dice.integers(0, n - 1, 1 if visits == "one" else dice.size(2, n + 4))
    rate = dice.positive(0.05, 1)
    # A larger step would magnify rounding.
    dice.require(Phi[order].any() and rate * np.sum(Phi**2, axis=1).max() <= 8)
    dice.require(np.abs(Phi @ exact.sgd_epoch(Phi, t, theta, rate, order)).max() <= 12)
    return Phi, t, theta, rate, order


@public("sgd_epoch", epochs("all"), examples=[(PHI, T, np.zeros(2), 1.0, np.array([2, 0, 1]))])
def epoch_examples(student, reference, *epoch):
    """Each row in `order` moves θ against its own gradient."""
    expect_close(student.sgd_epoch(*epoch), reference.sgd_epoch(*epoch), atol=1e-4)


@pin("sgd_epoch", epochs("one"), cases=12)
def one_step(student, reference, *epoch):
    """One step subtracts the rate times that row's gradient, however many rows there are."""
    expect_close(student.sgd_epoch(*epoch), reference.sgd_epoch(*epoch), atol=1e-4)


@pin("sgd_epoch", epochs("all"), cases=16)
def steps_build_on_each_other(student, reference, *epoch):
    """The rows are visited in the given order, and each sees the θ that the last one left."""
    expect_close(student.sgd_epoch(*epoch), reference.sgd_epoch(*epoch), atol=1e-4)


@pin("sgd_epoch", epochs("any"), cases=16)
def order_may_repeat_or_omit_rows(student, reference, *epoch):
    """There is one step for each entry of `order`, which need not be a permutation."""
    expect_close(student.sgd_epoch(*epoch), reference.sgd_epoch(*epoch), atol=1e-4)


# fit_logistic


@problems
def fits(dice, separable=False):
    """(Phi, y, lam), whose best θ is not near 0."""
    Phi = features(dice, dice.size(1, 16), dice.size(1, 4))
    scores = Phi @ dice.numbers(Phi.shape[1], 1)
    y = np.where(scores + (0 if separable else dice.numbers(len(Phi))) >= 0, 1, -1)
    dice.require(np.abs(y @ Phi).max() >= 1)
    return Phi, y, dice.positive(0.2, 2 if separable else 10)


def expect_best_logistic(student, reference, Phi, y, lam):
    theta = as_array(student.fit_logistic(Phi, y, lam), (Phi.shape[1],))
    reached, best = (reference.logistic_loss(Phi, y, at, lam) for at in (theta, reference.fit_logistic(Phi, y, lam)))
    expect_close(reached, best, "the objective at your θ", rtol=1e-4, atol=0)


@public("fit_logistic", fits(), examples=[(PHI, Y, 1.0)], cases=4)
def fit_examples(student, reference, Phi, y, lam):
    """θ is as close to the one minimiser as the stated accuracy implies."""
    theta, best = student.fit_logistic(Phi, y, lam), reference.fit_logistic(Phi, y, lam)
    expect_close(theta, best, atol=np.sqrt(2.2e-4 * reference.logistic_loss(Phi, y, best, lam) / lam))


# Long, parallel columns with mixed labels make a steep bowl, across which a large fixed step bounces for ever.
STEEP = np.full((16, 2), 4.0)


@pin(
    "fit_logistic",
    fits(),
    examples=[(STEEP, np.repeat([-1, 1], [6, 10]), 1.0), (STEEP, np.repeat([-1, 1], [9, 7]), 10.0)],
    cases=14,
)
def optimal_on_noisy_labels(student, reference, Phi, y, lam):
    """The objective is within 0.01% of its least value."""
    expect_best_logistic(student, reference, Phi, y, lam)


# Short columns and a small λ make a flat bowl, where a small gradient is still far from the bottom.
FLAT, VERY_FLAT = ((np.full((2, 1), entry), np.ones(2, dtype=int)) for entry in (0.5, 0.05))
ONE_ROW = np.array([[1.0, -2.0]]), np.array([1])
# An uncentred column beside an intercept makes a narrow valley, along which descent is slow.
RAMP = np.column_stack([np.ones(16), np.arange(1, 17) / 4])
# With one class on long columns, the best margins are so large that Newton's method needs many steps too.
ONE_CLASS = STEEP, np.ones(16, dtype=int)


@pin(
    "fit_logistic",
    fits(separable=True),
    examples=[(RAMP, np.repeat([-1, 1], 8), 0.2), (*ONE_CLASS, 0.2), (*ONE_ROW, 10.0), (*FLAT, 0.2)],
    cases=9,
)
def optimal_on_separable_classes(student, reference, Phi, y, lam):
    """When the classes are separable, the penalty alone decides how far θ grows."""
    expect_best_logistic(student, reference, Phi, y, lam)


# predict_logistic


@problems
def decisions(dice, kind="ordinary"):
    """(Phi, theta, threshold). Some scores are exactly "zero", or "far" from it; no other is very near the cut."""
    n, b = dice.size(2, 14), dice.size(1, 3)
    if kind == "zero":
        Phi, theta = dice.integers(-2, 2, (n, b)) * 1.0, dice.integers(-2, 2, b) * 1.0
        dice.require(np.any(Phi @ theta == 0) and np.any(Phi @ theta > 0))
        return Phi, theta, 0.5
    Phi, theta = features(dice, n, b), whole(dice, dice.numbers(b, 1))
    threshold = dice.choice([0.8, 0.5, 0.2, 0.6, 0.35, 0.95, 0.05, 0.99, 0.01])
    if kind == "far":
        dice.require(np.abs(Phi @ theta).max() >= 0.5)
        theta = theta * int(1000 / np.abs(Phi @ theta).max())
    clear = np.abs(Phi @ theta - np.log(threshold / (1 - threshold))) > 0.005
    dice.require(clear.any())
    return Phi[clear], theta, threshold


@public("predict_logistic", decisions(), examples=[(PHI, THETA, 0.5), (PHI, THETA, 0.3)])
def prediction_examples(student, reference, *decision):
    """A row gets 1 if its probability is above the threshold, and 0 otherwise."""
    expect_close(student.predict_logistic(*decision), reference.predict_logistic(*decision))


# A score just to each side of the cut, where a rounded or clipped probability cannot tell them apart.
CLOSE_CALLS = [(np.array([[cut - 0.01], [cut + 0.01]]), np.ones(1), p) for cut, p in [(0, 0.5), (4.595, 0.99)]]


@pin("predict_logistic", decisions(), examples=CLOSE_CALLS, cases=48)
def threshold_cuts_the_log_odds(student, reference, *decision):
    """The log-odds are the score, so a row is positive when its score is above the threshold's log-odds."""
    expect_close(student.predict_logistic(*decision), reference.predict_logistic(*decision))


@invariant("predict_logistic", decisions("zero"), cases=6)
def even_odds_are_not_above_half(student, reference, *decision):
    """A score of 0 has the probability 0.5, which is not above a threshold of 0.5."""
    expect_close(student.predict_logistic(*decision), reference.predict_logistic(*decision))


@invariant("predict_logistic", decisions("far"), examples=[(FAR, np.ones(1), 0.5), (FAR, -np.ones(1), 0.9)], cases=3)
def prediction_survives_large_scores(student, reference, *decision):
    """A score near 1000 is positive, and one near -1000 is negative."""
    expect_close(student.predict_logistic(*decision), reference.predict_logistic(*decision))


@invariant("predict_logistic", decisions(), cases=8)
def recall_falls_with_the_threshold(student, reference, Phi, theta, threshold):
    """Raising the threshold never makes a new row positive, so recall cannot rise."""
    answers = student.predict_logistic(Phi, theta, 0.3), student.predict_logistic(Phi, theta, 0.7)
    low, high = (as_integers(answer, (len(Phi),)) for answer in answers)
    expect(high <= low, "a row is positive at 0.7 but not at 0.3")


# softmax


@problems
def tables(dice, levels=(0,), k=None):
    """(scores,), whose rows lie at these levels in turn. The table is often square."""
    k = k or dice.size(2, 5)
    n = k if dice.chance(0.3) else dice.size(min(len(levels), 2), 6)
    return (whole(dice, dice.numbers((n, k))) + np.resize(levels, n)[:, None],)


@public("softmax", tables(), examples=[(np.array([[0.0, 1.0], [5.0, 6.0]]),), (np.array([[1000.0, 1000.0]]),)])
def softmax_examples(student, reference, scores):
    """Each row is exponentiated and divided by its own sum."""
    expect_close(student.softmax(scores), reference.softmax(scores))


@pin("softmax", tables())
def rows_become_probabilities(student, reference, scores):
    """Each row sums to 1, and the log of the ratio of two entries is the difference of their scores."""
    expect_close(student.softmax(scores), reference.softmax(scores))


@pin("softmax", tables(levels=(990,)), examples=[(np.array([[-1000.0, -999.0]]),)], cases=6)
def softmax_survives_large_scores(student, reference, scores):
    """Scores that are all near 1000, or all near -1000, give the same probabilities as their differences do."""
    expect_close(student.softmax(scores), reference.softmax(scores), rtol=1e-3)


@pin(
    "softmax",
    tables(levels=(990, -990, 0)),
    examples=[(np.array([[1000, -1000, -1000], [0, 1, 2], [-1000, 1000, -1000]]),)],
    cases=6,
)
def each_row_has_its_own_level(student, reference, scores):
    """A row near 1000 does not disturb one near -1000."""
    expect_close(student.softmax(scores), reference.softmax(scores), rtol=1e-3)


@invariant("softmax", tables(k=2), cases=6)
def two_classes_give_the_sigmoid(student, reference, scores):
    """With two classes, the probability of class 1 is σ(s₁ - s₀)."""
    p = 1 / (1 + np.exp(scores[:, 0] - scores[:, 1]))
    expect_close(student.softmax(scores), np.column_stack([1 - p, p]))


# softmax_gradient and fit_softmax


def classified(dice, absent, k=None):
    """(Phi, labels, k). Every class occurs, or with `absent` one does not: the first, the last or another."""
    k = k or dice.size(2 + absent, 5 if absent else 4)
    present = np.delete(np.arange(k), [dice.integer(0, k - 1)] if absent else [])
    n = dice.size(1 if absent else k, 12)
    labels = np.concatenate([present, present[dice.integers(0, len(present) - 1, n)]])[:n][dice.permutation(n)]
    Phi = features(dice, n, dice.size(1, 4))
    dice.require(np.abs(Phi.T @ (np.eye(k)[labels] - 1 / k)).max() >= 0.5)  # otherwise Θ = 0 is nearly the best
    return Phi, labels, k


@problems
def matrices(dice, penalised=True, absent=False):
    Phi, labels, k = classified(dice, absent)
    Theta = whole(dice, dice.numbers((Phi.shape[1], k), 1))
    dice.require(np.abs(Phi @ Theta).max() <= 15)
    return Phi, labels, Theta, dice.positive(0.1, 10) if penalised else 0.0


@public("softmax_gradient", matrices(), examples=[(PHI, np.array([0, 2, 1]), np.eye(2, 3), 1.0)])
def softmax_gradient_examples(student, reference, *point):
    """The gradient gives the slope of the objective along each entry of Θ."""
    expect_close(student.softmax_gradient(*point), reference.softmax_gradient(*point), atol=1e-4)


# The exponentials sum to under 1e-12, so a guard in the denominator swamps them unless the scores are shifted.
LOW_SCORES = np.ones((1, 1)), np.array([0]), np.array([[-30.0, -29.0]]), 0.0


@pin("softmax_gradient", matrices(penalised=False), examples=[LOW_SCORES], cases=16)
def expected_less_observed_features(student, reference, *point):
    """With λ = 0, a class's column is the features that the model expects of it, less those observed."""
    expect_close(student.softmax_gradient(*point), reference.softmax_gradient(*point), atol=1e-4)


@pin("softmax_gradient", matrices(), cases=16)
def every_entry_is_penalised(student, reference, *point):
    """The penalty's slope is added for every entry of Θ."""
    expect_close(student.softmax_gradient(*point), reference.softmax_gradient(*point), atol=1e-4)


@pin("softmax_gradient", matrices(absent=True), cases=24)
def absent_classes_keep_their_columns(student, reference, *point):
    """Column j belongs to the label j, even when some class has no row."""
    expect_close(student.softmax_gradient(*point), reference.softmax_gradient(*point), atol=1e-4)


@problems
def softmax_fits(dice, absent=False, k=None):
    return *classified(dice, absent, k), dice.positive(0.2, 10)


def expect_best_softmax(student, reference, Phi, labels, k, lam):
    Theta = as_array(student.fit_softmax(Phi, labels, k, lam), (Phi.shape[1], k))
    best = exact.softmax_objective(Phi, labels, reference.fit_softmax(Phi, labels, k, lam), lam)
    expect_close(exact.softmax_objective(Phi, labels, Theta, lam), best, "the objective at your Θ", rtol=1e-4, atol=0)


@public("fit_softmax", softmax_fits(), examples=[(PHI, np.array([0, 2, 1]), 3, 1.0)], cases=3)
def softmax_fit_examples(student, reference, Phi, labels, k, lam):
    """Θ is as close to the one minimiser as the stated accuracy implies."""
    # The least objective is at most n log k, its value at Θ = 0.
    allowed = np.sqrt(2.2e-4 * len(labels) * np.log(k) / lam)
    expect_close(student.fit_softmax(Phi, labels, k, lam), reference.fit_softmax(Phi, labels, k, lam), atol=allowed)


@pin(
    "fit_softmax",
    softmax_fits(),
    examples=[(RAMP, np.repeat([1, 0, 2], [5, 5, 6]), 3, 0.2), (STEEP, np.repeat([1, 0, 2], [3, 5, 8]), 3, 1.0)],
    cases=9,
)
def optimal_with_every_class(student, reference, *fit):
    """The objective is within 0.01% of its least value."""
    expect_best_softmax(student, reference, *fit)


@pin(
    "fit_softmax",
    softmax_fits(absent=True),
    examples=[
        (PHI, T + 1, 3, 0.5),
        (PHI, 2 * T, 3, 0.5),
        (PHI, T, 3, 0.5),
        (*ONE_CLASS, 3, 0.2),
        (*ONE_ROW, 3, 10.0),
        (*VERY_FLAT, 3, 0.2),
    ],
    cases=6,
)
def optimal_with_an_absent_class(student, reference, *fit):
    """A class with no rows still has a column, which is fitted to make it unlikely."""
    expect_best_softmax(student, reference, *fit)


@invariant("fit_softmax", softmax_fits(k=2), cases=4)
def two_classes_give_logistic_regression(student, reference, Phi, labels, k, lam):
    """With two classes, Θ₁ - Θ₀ is the logistic fit for λ/2."""
    Theta, y = as_array(student.fit_softmax(Phi, labels, k, lam), (Phi.shape[1], k)), 2 * labels - 1
    # That objective is at most the softmax one, and they have the same least value.
    reached = reference.logistic_loss(Phi, y, Theta[:, 1] - Theta[:, 0], lam / 2)
    best = reference.logistic_loss(Phi, y, reference.fit_logistic(Phi, y, lam / 2), lam / 2)
    expect_close(reached, best, "the logistic objective of your Θ₁ - Θ₀ at λ/2", rtol=1e-4, atol=0)

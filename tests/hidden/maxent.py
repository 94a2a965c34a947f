"""Checks for maximum entropy."""

import numpy as np

from mlkata.authoring import as_array, as_number, expect, expect_close, invariant, pin, problems, public
from reference import maxent as exact
from tests.hidden.strategies import probabilities, whole

# Li Hang, Statistical Learning Methods, Example 6.2: five outcomes, of which the first two have 3 of 10 rows.
FIVE = np.tile(np.array([1, 1, 0, 0, 0])[:, None], (10, 1, 1))
FIVE_LABELS = np.array([0, 0, 1, 2, 2, 3, 3, 4, 4, 4])
FIVE_W = np.log([9 / 14])


def features(dice, n, k, m, kind):
    """(n, k, m) values that are "binary", "counts" or any "real" numbers. Now and then a row is repeated."""
    if kind == "real":
        F = whole(dice, dice.numbers((n, k, m), 1))
    else:
        F = dice.integers(0, 1 if kind == "binary" else 3, (n, k, m)) * dice.choice([1, 1.0])
        F = F / 2 if kind == "counts" and dice.chance(0.3) else F
    if n > 2 and dice.chance(0.5):
        F[-1] = F[0]
    return F


@problems
def models(dice, kind="real", classes=(2, 4)):
    """(F, labels, w). No probability is so small that a guard such as + 1e-7 would show."""
    n, k, m = dice.size(1, 7), dice.size(*classes), dice.size(1, 5)
    F, labels = features(dice, n, k, m, kind), dice.integers(0, k - 1, n)
    if n > 2 and dice.chance(0.7):
        labels[-1] = labels[0]
    w = whole(dice, dice.numbers(m, 0.8))
    scores = F @ w
    dice.require(0.3 < np.ptp(scores, axis=1).max() <= 5 and np.abs(scores).max() <= 8)
    dice.require(scores.max(axis=1).min() > -2 and exact.empirical_expectation(F, labels).any())
    return F, labels, w


@problems
def labelled(dice, *options):
    return models(*options)(dice)[:2]


@problems
def weighted(dice, *options):
    F, _, w = models(*options)(dice)
    return F, w


@problems
def shifted(dice):
    """(F, w) with one more feature, which adds the same large number to all the scores of a row."""
    F, w = weighted()(dice)
    shifts = np.broadcast_to(dice.integers(0, 10, (len(F), 1, 1)), (*F.shape[:2], 1))
    return np.concatenate([F, shifts], axis=2), np.append(w, 1)


TWO, MANY = (2, 2), (3, 5)
REPEATED = [
    (np.array([[[1], [0]], [[1], [0]], [[0], [2]]]), np.array([0, 0, 1])),
    (np.array([[[1, 0], [0, 1]]] * 3), np.array([1, 0, 1])),
]


# The two expectations


@public("empirical_expectation", labelled(), examples=[(FIVE, FIVE_LABELS)])
def empirical_examples(student, reference, F, labels):
    """It is the mean of the observed feature values."""
    # The first example follows Li Hang's five outcomes.
    expect_close(student.empirical_expectation(F, labels), reference.empirical_expectation(F, labels))


@pin("empirical_expectation", labelled("binary"), examples=REPEATED, cases=12)
def every_row_counts_once(student, reference, F, labels):
    """For 0/1 features it is the share of the rows on which each is 1. A repeated row counts each time."""
    expect_close(student.empirical_expectation(F, labels), reference.empirical_expectation(F, labels))


@pin("empirical_expectation", labelled(), cases=12)
def observed_values_are_averaged(student, reference, F, labels):
    """Features may be any real numbers, and a class may be absent."""
    expect_close(student.empirical_expectation(F, labels), reference.empirical_expectation(F, labels))


@public("conditional_distribution", weighted(), examples=[(FIVE[:1], FIVE_W)])
def distribution_examples(student, reference, F, w):
    """P(y | x) is proportional to exp(wᵀf(x, y))."""
    # The first example is Li Hang's five outcomes.
    expect_close(student.conditional_distribution(F, w), reference.conditional_distribution(F, w))


@pin("conditional_distribution", weighted("binary", TWO), cases=12)
def two_classes_give_a_sigmoid(student, reference, F, w):
    """With two classes, P(1 | x) is the sigmoid of the difference between the two scores."""
    expect_close(student.conditional_distribution(F, w), reference.conditional_distribution(F, w))


# Clipping the scores, to keep `exp` from overflowing, changes these.
HIGH_SCORES = np.array([[[19], [18], [16]], [[17], [19], [19]]]), np.ones(1)
# A floor of 0.001 on the probabilities changes these.
CONFIDENT = np.array([[[8], [0], [0], [0]]]), np.ones(1)


@pin(
    "conditional_distribution",
    weighted("real", MANY),
    examples=[(FIVE[:2], np.zeros(1)), HIGH_SCORES, CONFIDENT],
    cases=12,
)
def many_classes_give_a_softmax(student, reference, F, w):
    """Each row is the softmax of its scores, for any real features and any number of classes."""
    expect_close(student.conditional_distribution(F, w), reference.conditional_distribution(F, w))


@invariant("conditional_distribution", shifted(), cases=8)
def each_row_has_its_own_normaliser(student, reference, F, w):
    """Every row sums to 1, even when its scores are all much higher than another row's."""
    P = as_array(student.conditional_distribution(F, w), F.shape[:2])
    expect_close(P.sum(axis=1), np.ones(len(F)), "the sum of each row")


@public("model_expectation", weighted(), examples=[(FIVE[:2], FIVE_W)])
def model_examples(student, reference, F, w):
    """Each class's features are weighted by its probability."""
    # The first example is Li Hang's five outcomes.
    expect_close(student.model_expectation(F, w), reference.model_expectation(F, w))


@pin("model_expectation", weighted("binary", TWO), cases=12)
def expected_share_of_rows(student, reference, F, w):
    """For 0/1 features it is the share of the rows on which the model expects each to be 1."""
    expect_close(student.model_expectation(F, w), reference.model_expectation(F, w))


@pin("model_expectation", weighted("real", MANY), examples=[HIGH_SCORES], cases=12)
def expectation_over_all_classes(student, reference, F, w):
    """It is a sum over all the classes and a mean over the rows, for any real features."""
    expect_close(student.model_expectation(F, w), reference.model_expectation(F, w))


# model_entropy and dual_function


@public("model_entropy", weighted(), examples=[(FIVE[:2], FIVE_W)])
def entropy_examples(student, reference, F, w):
    """It is the mean of the rows' entropies, in nats."""
    # The first example is Li Hang's five outcomes.
    expect_close(student.model_entropy(F, w), reference.model_entropy(F, w))


@pin("model_entropy", weighted(), examples=[(FIVE[:2], np.zeros(1)), HIGH_SCORES, CONFIDENT], cases=16)
def entropy_is_a_mean_over_rows(student, reference, F, w):
    """Each row's distribution has its own entropy, and w = 0 gives ln k."""
    expect_close(student.model_entropy(F, w), reference.model_entropy(F, w))


@invariant("model_entropy", shifted(), cases=8)
def entropy_is_bounded(student, reference, F, w):
    """With k classes, 0 ≤ H ≤ ln k."""
    most = np.log(F.shape[1])
    expect(-1e-5 <= as_number(student.model_entropy(F, w)) <= most + 1e-4, f"expected between 0 and {most:.4g}")


@public("dual_function", models(), examples=[(FIVE, FIVE_LABELS, FIVE_W)])
def dual_examples(student, reference, F, labels, w):
    """Ψ(w) is the Lagrangian at the model for w."""
    # The first example follows Li Hang's five outcomes.
    expect_close(student.dual_function(F, labels, w), reference.dual_function(F, labels, w))


LABELLED_HIGH_SCORES = HIGH_SCORES[0], np.array([2, 0]), HIGH_SCORES[1]
# One label has a probability below 0.001. The even rows keep a small guard within the tolerance.
CONFIDENTLY_WRONG = np.concatenate([CONFIDENT[0], np.zeros((29, 4, 1))]), np.ones(30, dtype=int), CONFIDENT[1]


@pin(
    "dual_function",
    models(),
    examples=[(FIVE, FIVE_LABELS, np.zeros(1)), LABELLED_HIGH_SCORES, CONFIDENTLY_WRONG],
    cases=16,
)
def dual_is_mean_log_likelihood(student, reference, F, labels, w):
    """Ψ(w) equals the mean of ln P(yᵢ | xᵢ)."""
    expect_close(student.dual_function(F, labels, w), reference.dual_function(F, labels, w))


@invariant("dual_function", models("binary"), cases=8)
def dual_is_concave_and_negative(student, reference, F, labels, w):
    """Ψ is below 0, and halfway from 0 to w it is at least the mean of its values at the two ends."""
    answers = [student.dual_function(F, labels, share * w) for share in (0.0, 0.5, 1.0)]
    start, middle, end = map(as_number, answers)
    expect(max(start, middle, end) < 0, "expected values below 0")
    expect(middle >= (start + end) / 2 - 1e-4, "expected the middle value to be at least the mean of the others")


# iterative_scaling_step and fit_maxent


@problems
def scalable(dice, kind, *, hidden_largest=False):
    """(F, labels, w) with positive expectations. If `hidden_largest`, no observed class has the largest sum."""
    F, labels, w = models(kind)(dice)
    rows, sums = np.arange(len(F)), F.sum(axis=2)
    empirical, model = exact.empirical_expectation(F, labels), exact.model_expectation(F, w)
    dice.require(min(empirical.min(), model.min()) > 0.05 and np.abs(np.log(empirical / model)).max() > 0.1)
    dice.require(not hidden_largest or sums[rows, labels].max() < sums.max() != F.shape[2])
    return F, labels, w


@public("iterative_scaling_step", scalable("binary"), examples=[(FIVE, FIVE_LABELS, np.zeros(1))])
def step_examples(student, reference, F, labels, w):
    """Each weight moves by ln(empirical / model) / M."""
    # The first example follows Li Hang's five outcomes.
    expect_close(student.iterative_scaling_step(F, labels, w), reference.iterative_scaling_step(F, labels, w))


@pin("iterative_scaling_step", scalable("binary"), cases=12)
def all_weights_move_at_once(student, reference, F, labels, w):
    """Every weight's step uses the expectations at the given w."""
    expect_close(student.iterative_scaling_step(F, labels, w), reference.iterative_scaling_step(F, labels, w))


M_BELOW_ONE = FIVE / 2, FIVE_LABELS, np.zeros(1)


@pin("iterative_scaling_step", scalable("counts", hidden_largest=True), examples=[M_BELOW_ONE], cases=12)
def divisor_is_the_largest_sum(student, reference, F, labels, w):
    """M is the largest sum of feature values over all rows and classes, observed or not."""
    expect_close(student.iterative_scaling_step(F, labels, w), reference.iterative_scaling_step(F, labels, w))


@invariant("iterative_scaling_step", scalable("counts"), cases=8)
def scaling_never_lowers_the_dual(student, reference, F, labels, w):
    """Ψ is at least as high after the step as before it."""
    stepped = as_array(student.iterative_scaling_step(F, labels, w), w.shape)
    before, after = reference.dual_function(F, labels, w), reference.dual_function(F, labels, stepped)
    expect(after >= before - 1e-5, f"Ψ fell from {before:.5g} to {after:.5g}")


def is_well_conditioned(F, w, least):
    """Whether the dual curves enough, in every direction that matters, for a slow method to finish."""
    curvatures = np.linalg.eigvalsh(exact.curvature(F, w))
    return curvatures[-1] > least and curvatures[curvatures > 1e-9].min() > least


@problems
def training_sets(dice, kind):
    """(F, labels) in which each input occurs with every class, so that the optimum is finite.

    In the "softmax" kind, each class has its own copy of an intercept and an input, which makes features redundant.
    """
    inputs, k = dice.size(1 if kind != "softmax" else 2, 3), dice.size(2, 3)
    if kind == "softmax":
        x = np.column_stack([np.ones(inputs, dtype=int), np.arange(inputs) % 2])
        F = np.stack([np.kron(np.eye(k, dtype=int), row) for row in x])
    else:
        F = features(dice, inputs, k, dice.size(1, 3), kind)
    counts = dice.integers(1, 3, (inputs, k))
    which, labels = np.repeat(np.indices(counts.shape).reshape(2, -1), counts.ravel(), axis=1)
    order = dice.permutation(len(labels))
    F, labels = F[which[order]], labels[order]
    empirical = exact.empirical_expectation(F, labels)
    dice.require(empirical.min() > 0.05 and np.abs(empirical - F.mean(axis=(0, 1))).max() > 0.04)
    # Iterative scaling shrinks the error by about curvature / (M · expectation) in each step.
    least = max(0.02, F.sum(axis=2).max() * empirical.max() / 80)
    dice.require(is_well_conditioned(F, exact.fit_maxent(F, labels), least))
    return F, labels


def expect_matched(answer, reference, F, labels):
    model = reference.model_expectation(F, as_array(answer, F.shape[2:]))
    expect_close(model, reference.empirical_expectation(F, labels), "the model expectation", rtol=0, atol=1.2e-3)


@public("fit_maxent", training_sets("binary"), examples=[(FIVE, FIVE_LABELS)], cases=3)
def fit_examples(student, reference, F, labels):
    """The fitted model's scores agree with the optimum's."""
    # The first example follows Li Hang's five outcomes.
    found = F @ as_array(student.fit_maxent(F, labels), F.shape[2:])
    expected = F @ reference.fit_maxent(F, labels)
    expect_close(found - found[:, :1], expected - expected[:, :1], "each score less that of class 0", rtol=0, atol=0.25)


@pin("fit_maxent", training_sets("softmax"), cases=6)
def fits_softmax_regression(student, reference, F, labels):
    """With one copy of the input for each class, the model is softmax regression, and its features are redundant."""
    expect_matched(student.fit_maxent(F, labels), reference, F, labels)


# Eight copies of one feature, on which a step without the divisor M, or a long gradient step, overshoots.
COPIES = np.tile(np.array([[3], [0]]), (4, 1, 8)), np.array([0, 1, 1, 1])
# Constant features make M large, so that iterative scaling needs 818 steps.
SLOW = np.tile(np.array([[1] + [3] * 7, [0] + [3] * 7]), (8, 1, 1)), np.array([0, 0, 1, 0, 0, 0, 0, 0])
# With one feature, no other direction can make up for a first step that goes the wrong way.
ONE_FEATURE = np.tile(np.array([[0], [1]]), (4, 1, 1)), np.array([0, 1, 1, 1])
# Class 2 never occurs, and yet the optimum is finite.
ABSENT = np.tile(np.array([[0.0], [2.0], [1.0]]), (3, 1, 1)), np.array([0, 1, 1])


@pin("fit_maxent", training_sets("counts"), examples=[COPIES, SLOW, ABSENT, ONE_FEATURE], cases=8)
def expectations_are_matched(student, reference, F, labels):
    """Every feature's model expectation is within 1e-3 of its empirical one."""
    expect_matched(student.fit_maxent(F, labels), reference, F, labels)


# max_entropy_distribution


@problems
def constraints(dice, kind):
    """(A, targets) with "groups" of outcomes or any "real" rows, or with a "redundant" row among them."""
    k = dice.size(3, 8)
    m = dice.size(1, min(3, k - 2))
    if kind == "groups" or (kind == "redundant" and dice.chance(0.5)):
        A = dice.integers(0, 1, (m, k))
    else:
        A = dice.integers(-2, 2, (m, k)) / dice.choice([1, 2])
    if kind == "redundant":
        extra = [np.ones(k, dtype=int), A[0], -A[-1], np.zeros(k, dtype=int), (A[0] + A[-1]) / 2]
        A = np.vstack([A, *(dice.choice(extra) for _ in range(dice.size(1, 2)))])
        A = A[dice.permutation(len(A))]
    targets = A @ probabilities(dice, k)
    p = exact.max_entropy_distribution(A, targets)
    curvatures = np.linalg.eigvalsh(np.atleast_2d(np.cov(A, aweights=p, bias=True)))
    dice.require(p.min() >= 0.02 and np.ptp(p) > 0.06 and curvatures[-1] < 3)
    dice.require(curvatures[curvatures > 1e-9].min() > 0.05)
    return A, targets


def expect_distribution(student, reference, A, targets):
    # Matching Ap to 1e-4 can leave an entry of p a little further off than that.
    expected = reference.max_entropy_distribution(A, targets)
    expect_close(student.max_entropy_distribution(A, targets), expected, rtol=0, atol=3e-4)


GROUPS = np.array([[1, 1, 0, 0, 0], [1, 0, 1, 0, 0]]), np.array([0.3, 0.5])


@public(
    "max_entropy_distribution",
    constraints("groups"),
    examples=[(GROUPS[0][:1], GROUPS[1][:1]), GROUPS, (np.ones((1, 5)), np.ones(1))],
    cases=3,
)
def constraint_examples(student, reference, A, targets):
    """Of the distributions with Ap = targets, it has the most entropy."""
    # The first three are Li Hang's five outcomes.
    expected = reference.max_entropy_distribution(A, targets)
    expect_close(student.max_entropy_distribution(A, targets), expected, rtol=0, atol=3e-4)


# The dual is nearly flat at so small a probability, so a fixed number of gradient steps falls short.
RARE_OUTCOME = np.array([[1, 0, 0]]), np.array([0.021])


@pin("max_entropy_distribution", constraints("groups"), examples=[GROUPS, RARE_OUTCOME], cases=6)
def groups_may_overlap(student, reference, A, targets):
    """Each row fixes the total probability of a group of outcomes, and the groups may overlap."""
    expect_distribution(student, reference, A, targets)


# The mean of this row is far from 0, so a second moment taken for its variance shows.
OFF_CENTRE = np.array([[-2.0, -1.0, -2.0]]), np.array([-1.75])


@pin(
    "max_entropy_distribution",
    constraints("real"),
    examples=[(np.array([[-1, 1]]), np.array([0.5])), OFF_CENTRE],
    cases=8,
)
def rows_may_be_any_numbers(student, reference, A, targets):
    """A row may fix the mean of any quantity, negative values included."""
    expect_distribution(student, reference, A, targets)


@pin("max_entropy_distribution", constraints("redundant"), examples=[(np.ones((1, 3)), np.ones(1))], cases=8)
def redundant_rows_change_nothing(student, reference, A, targets):
    """A row may repeat what the others say, or what Σp = 1 says."""
    expect_distribution(student, reference, A, targets)

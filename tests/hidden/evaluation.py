"""Checks for evaluating models."""

import numpy as np

from mlkata.authoring import (
    as_array,
    as_integers,
    as_list,
    as_number,
    expect,
    expect_close,
    invariant,
    pin,
    problems,
    public,
)
from reference import evaluation as exact
from tests.hidden.chance import any_seed, expect_mixed, expect_repeatable, seeds
from tests.hidden.strategies import clear_winner, condition, design, folds_of, odd_names, signs, whole

# Three true positives, one false positive, two false negatives and four true negatives.
TEN_ROWS = np.array([1, 1, 1, 1, 1, 0, 0, 0, 0, 0]), np.array([1, 1, 1, 0, 0, 1, 0, 0, 0, 0])


def guesses(dice, k):
    """(2, n) codes below k: the truth, and predictions that agree with it more often than chance would."""
    codes = dice.integers(0, k - 1, (2, dice.size(2, 20)))
    if not dice.tiny:
        codes[1] = np.where(dice.rng.random(codes.shape[1]) < 0.3, *codes)
    return codes


# error_rate and mean_squared_error


@problems
def classified(dice, binary=False):
    codes = guesses(dice, 2 if binary else dice.size(2, 5))
    return tuple(codes if binary else odd_names(dice, codes))


@public("error_rate", classified(), examples=[TEN_ROWS])
def error_examples(student, reference, truth, predicted):
    """The error rate is the share of wrong predictions."""
    expect_close(student.error_rate(truth, predicted), reference.error_rate(truth, predicted))


@pin("error_rate", classified(binary=True), cases=10)
def error_on_two_classes(student, reference, truth, predicted):
    """With labels 0 and 1, false positives and false negatives count alike."""
    expect_close(student.error_rate(truth, predicted), reference.error_rate(truth, predicted))


# Labels that `isclose` takes for equal.
LARGE_LABELS = np.array([200_000, 200_001, 200_001]), np.array([200_001, 200_001, 200_000])


@pin(
    "error_rate",
    classified(),
    examples=[(np.array([-1]), np.array([1])), (np.array([4]), np.array([4])), LARGE_LABELS],
    cases=12,
)
def error_on_any_labels(student, reference, truth, predicted):
    """A wrong label is one error, however far it is from the right one."""
    expect_close(student.error_rate(truth, predicted), reference.error_rate(truth, predicted))


@problems
def regressed(dice, integers=False):
    pair = dice.numbers((2, dice.size(2, 12)))
    return tuple(np.rint(2 * pair).astype(int) if integers else pair)


@public("mean_squared_error", regressed(), examples=[(np.array([1.0, 2.0, 4.0]), np.array([2.0, 2.0, 1.0]))])
def squared_error_examples(student, reference, truth, predicted):
    """The errors are squared and then averaged."""
    expect_close(student.mean_squared_error(truth, predicted), reference.mean_squared_error(truth, predicted))


# Rounding to four decimals leaves only two digits of this answer.
SMALL_ERRORS = np.array([0.05, 0.0]), np.zeros(2)


@pin("mean_squared_error", regressed(), examples=[(np.array([0.5]), np.array([-1.0])), SMALL_ERRORS], cases=12)
def squares_are_averaged(student, reference, truth, predicted):
    """The total of the squared errors is divided by n, and errors of opposite sign do not cancel."""
    expect_close(student.mean_squared_error(truth, predicted), reference.mean_squared_error(truth, predicted))


MIXED_DTYPES = np.array([1, 2]), np.array([1.5, 0.25])


@pin("mean_squared_error", regressed(integers=True), examples=[MIXED_DTYPES, MIXED_DTYPES[::-1]], cases=8)
def integer_inputs_give_fractions(student, reference, truth, predicted):
    """Nothing is rounded when one input, or both, holds integers."""
    expect_close(student.mean_squared_error(truth, predicted), reference.mean_squared_error(truth, predicted))


# confusion_matrix


@problems
def coded(dice, absent=False):
    """(truth, predicted, k), in which every class occurs unless one is to be `absent` from both."""
    k = dice.size(2, 4)
    truth, predicted = guesses(dice, k)
    if absent:
        gap = dice.choice([k, dice.integer(0, k)])
        return truth + (truth >= gap), predicted + (predicted >= gap), k + 1
    return np.append(truth, np.arange(k)), np.append(predicted, dice.permutation(k)), k


@public("confusion_matrix", coded(), examples=[(*TEN_ROWS, 2)])
def confusion_examples(student, reference, truth, predicted, k):
    """Entry [i, j] counts the rows of class i that were called j."""
    expect_close(student.confusion_matrix(truth, predicted, k), reference.confusion_matrix(truth, predicted, k))


# One count is too large for a byte.
CROWDED_CELL = np.repeat([0, 1], [260, 1]), np.zeros(261, dtype=int), 2


@pin("confusion_matrix", coded(), examples=[CROWDED_CELL], cases=12)
def rows_are_the_truth(student, reference, truth, predicted, k):
    """Every row of data adds 1, in the matrix row of its true class."""
    expect_close(student.confusion_matrix(truth, predicted, k), reference.confusion_matrix(truth, predicted, k))


@pin("confusion_matrix", coded(absent=True), examples=[(np.array([0]), np.array([2]), 3)], cases=12)
def absent_class_keeps_its_place(student, reference, truth, predicted, k):
    """The matrix is (k, k) even when some class never occurs."""
    expect_close(student.confusion_matrix(truth, predicted, k), reference.confusion_matrix(truth, predicted, k))


# precision_recall


@problems
def detections(dice, binary=False):
    """(truth, predicted, positive) with at least one true positive."""
    codes = guesses(dice, 2 if binary else dice.size(2, 4))
    codes[:, dice.integer(0, codes.shape[1] - 1)] = chosen = 1 if binary else dice.choice(codes[0])
    named = codes if binary else 2 * codes - 1 if dice.chance(0.3) else odd_names(dice, codes)
    return *named, int(named[codes == chosen][0])


@problems
def empty_detections(dice):
    """(truth, predicted, positive) in which the positive class is missing from one array or both."""
    codes = guesses(dice, 3)
    emptied = dice.choice([[1], [0], [0, 1]])
    codes[emptied] = np.where(codes[emptied] == 1, 0, codes[emptied])
    return *codes, 1


def expect_rates(student, reference, *inputs):
    expect_close(student.precision_recall(*inputs), reference.precision_recall(*inputs))


@public("precision_recall", detections(), examples=[(*TEN_ROWS, 1), (np.array([1, 0]), np.array([0, 0]), 1)])
def rate_examples(student, reference, truth, predicted, positive):
    """Precision is TP/(TP + FP) and recall is TP/(TP + FN)."""
    expected = reference.precision_recall(truth, predicted, positive)
    expect_close(student.precision_recall(truth, predicted, positive), expected)


@pin("precision_recall", detections(binary=True), examples=[(*TEN_ROWS, 1)], cases=10)
def rates_for_zero_and_one(student, reference, truth, predicted, positive):
    """Precision is out of the rows that were called positive, and recall out of those that are."""
    expect_rates(student, reference, truth, predicted, positive)


@pin("precision_recall", detections(), examples=[(*TEN_ROWS, 0), (*LARGE_LABELS, 200_001)], cases=16)
def any_class_can_be_positive(student, reference, truth, predicted, positive):
    """`positive` may be any label, and every other label is negative."""
    expect_rates(student, reference, truth, predicted, positive)


@invariant("precision_recall", empty_detections(), examples=[(np.array([0]), np.array([1]), 1)], cases=10)
def nothing_positive_scores_zero(student, reference, truth, predicted, positive):
    """When no row is positive, or none is called so, 0/0 counts as 0."""
    expect_rates(student, reference, truth, predicted, positive)


# f_beta


@problems
def rates(dice, balanced=False):
    precision, recall = dice.positive(0.05, 1), dice.positive(0.05, 1)
    return precision, recall, dice.choice([1, 1.0]) if balanced else dice.choice([2, 0.5, dice.positive(0.2, 5)])


@public("f_beta", rates(), examples=[(0.75, 0.6, 1.0), (1.0, 1.0, 1.0), (0.0, 0.0, 1.0)])
def f_examples(student, reference, precision, recall, beta):
    """F is (1 + β²)PR/(β²P + R)."""
    expect_close(student.f_beta(precision, recall, beta), reference.f_beta(precision, recall, beta))


@pin("f_beta", rates(balanced=True), cases=8)
def f1_is_the_harmonic_mean(student, reference, precision, recall, beta):
    """With β = 1, F is 2PR/(P + R)."""
    expect_close(student.f_beta(precision, recall, beta), reference.f_beta(precision, recall, beta))


# A rare class has small rates, on which a large guard against 0/0 shows.
@pin("f_beta", rates(), examples=[(0.004, 0.002, 0.5)], cases=12)
def beta_weights_recall(student, reference, precision, recall, beta):
    """Recall has β² times the weight of precision."""
    expect_close(student.f_beta(precision, recall, beta), reference.f_beta(precision, recall, beta))


@invariant("f_beta", rates(), examples=[(0.0, 0.0, 2.0), (0.0, 0.5, 2.0), (0.5, 0.0, 0.5), (0.5, 0.5, 3.0)], cases=6)
def f_lies_between(student, reference, precision, recall, beta):
    """F lies between precision and recall, and is 0 if either is."""
    f = as_number(student.f_beta(precision, recall, beta))
    low, high = sorted([precision, recall]) if precision and recall else (0, 0)
    expect(low - 1e-4 <= f <= high + 1e-4, f"expected between {low:g} and {high:g}")


# macro_f1


@problems
def confusions(dice, hollow=False):
    """(confusion,). If `hollow`, some class is never true, never predicted, neither, or just never hit."""
    k = dice.size(2, 5)
    confusion = dice.integers(0, 2 if dice.tiny else 6, (k, k)) + np.diag(dice.integers(1, 2 if dice.tiny else 9, k))
    if hollow:
        c, lacks = dice.integer(0, k - 1), dice.choice(["row column", "row", "column", "hits"])
        confusion[c] *= "row" not in lacks
        confusion[:, c] *= "column" not in lacks
        confusion[c, c] = 0
    return (confusion,)


@public("macro_f1", confusions(), examples=[(np.array([[1, 1], [0, 2]]),), (np.array([[2, 0], [0, 0]]),)])
def macro_examples(student, reference, confusion):
    """Each class has an F1 of its own, and the answer is their mean."""
    expect_close(student.macro_f1(confusion), reference.macro_f1(confusion))


@pin("macro_f1", confusions(), examples=[(np.array([[3]]),)], cases=12)
def classes_count_alike(student, reference, confusion):
    """The F1 scores are averaged, and a large class has no more say than a small one."""
    expect_close(student.macro_f1(confusion), reference.macro_f1(confusion))


@pin(
    "macro_f1",
    confusions(hollow=True),
    examples=[(np.array(rows),) for rows in ([[0, 0], [0, 3]], [[0, 1], [1, 2]], [[0, 0], [1, 2]], [[0, 1], [0, 2]])],
    cases=10,
)
def class_without_hits_scores_zero(student, reference, confusion):
    """A class with no true positives scores 0, and still counts in the mean."""
    expect_close(student.macro_f1(confusion), reference.macro_f1(confusion))


# roc_auc


@problems
def rankings(dice, tied=False):
    """(t, scores). If `tied`, some positive and negative share a score; otherwise all scores differ."""
    n = dice.size(3, 16)
    t = (signs(dice, n) + 1) // 2
    scores = dice.integers(0, 3, n) if tied else dice.permutation(n)
    if tied:
        scores[t.argmax()] = scores[t.argmin()] = dice.choice([scores.max(), scores[0]])
    return t, scores if dice.tiny else dice.choice([scores / 16, scores - 2, 0.5 + scores / 4096, 40.0 * scores - 60])


@public("roc_auc", rankings(), examples=[(np.array([1, 0, 1, 0]), np.array([0.9, 0.6, 0.6, 0.2]))])
def auc_examples(student, reference, t, scores):
    """The area is the share of pairs in the right order, with ties counting ½."""
    expect_close(student.roc_auc(t, scores), reference.roc_auc(t, scores))


# A confident model's probabilities, which rounding, `isclose` or a grid of thresholds would take for ties.
CROWDED_SCORES = np.array([0, 1, 0, 1]), np.array([1e-12, 3e-12, 2e-12, 0.9])


@pin("roc_auc", rankings(), examples=[CROWDED_SCORES], cases=16)
def only_the_order_matters(student, reference, t, scores):
    """The area depends on the order of the scores alone, and may be below ½."""
    expect_close(student.roc_auc(t, scores), reference.roc_auc(t, scores))


@pin("roc_auc", rankings(tied=True), examples=[(np.array([0, 1]), np.array([0.5, 0.5]))], cases=16)
def ties_count_half(student, reference, t, scores):
    """A positive and a negative with the same score count ½, in whichever order the rows come."""
    expect_close(student.roc_auc(t, scores), reference.roc_auc(t, scores))


# holdout_split and k_fold


def part_of_each_row(answer, parts, n):
    """Fail unless the answer is this many arrays that partition the rows. Return the part that each row is in."""
    arrays = [as_integers(rows, (None,), "each array of row numbers") for rows in as_list(answer, parts)]
    rows = np.concatenate(arrays)
    expect((rows >= 0) & (rows < n), f"row numbers run from 0 to {n - 1}")
    expect_close(len(rows), n, "the total number of rows", rtol=0)
    expect(len(set(rows.tolist())) == n, "some row occurs twice, and another not at all")
    return np.repeat(np.arange(parts), [len(part) for part in arrays])[np.argsort(rows)]


@problems
def strata(dice, large=False):
    sizes = dice.integers(1, 4 if dice.tiny else 9, dice.size(1 + large, 5))
    if large and not dice.tiny:
        sizes *= dice.integers(2, 6, len(sizes))
    codes = np.repeat(np.arange(len(sizes)), sizes)
    order = dice.permutation(len(codes)) if dice.chance(0.6) else np.arange(len(codes))
    return odd_names(dice, codes[order]), dice.choice([0.25, 0.5, 0.3, 0.2, 0.1, 0.75, 1 / 3]), any_seed(dice)


def expect_stratified(student, labels, test_fraction, seed):
    in_test = part_of_each_row(student.holdout_split(labels, test_fraction, seed), 2, len(labels))
    for label in set(labels.tolist()):
        members = in_test[labels == label]
        count, share = members.sum(), test_fraction * len(members)
        expect(abs(count - share) <= 1 + 1e-9, f"class {label} has {count} test rows, but its share is {share:.4g}")


@public("holdout_split", strata(), examples=[(np.repeat([0, 1], [12, 4]), 0.25, 0)])
def holdout_examples(student, reference, labels, test_fraction, seed):
    """Every row is in one of the two parts, and each class gives the test set its share."""
    train, test = as_list(student.holdout_split(labels, test_fraction, seed), 2)
    train, test = as_integers(train, (None,), "train"), as_integers(test, (None,), "test")
    expect(sorted([*train, *test]) == list(range(len(labels))), "every row number should occur exactly once")
    for label in labels:
        count, share = np.sum(labels[test] == label), test_fraction * np.sum(labels == label)
        expect(abs(count - share) <= 1 + 1e-9, f"class {label} has {count} test rows, but its share is {share:.4g}")


@pin("holdout_split", strata(large=True), cases=12)
def every_class_gives_its_share(student, reference, labels, test_fraction, seed):
    """The parts partition the rows, and each class's test count is at most 1 from its share."""
    expect_stratified(student, labels, test_fraction, seed)


@invariant("holdout_split", strata(), examples=[(np.array([-1]), 0.5, 0)], cases=10)
def small_classes_lose_no_row(student, reference, labels, test_fraction, seed):
    """A class too small to give the test set a row still has all its rows placed."""
    expect_stratified(student, labels, test_fraction, seed)


@problems
def reseeded_strata(dice):
    """Two classes of 8 rows. Each thing asked of them has a chance of 3/8 or more, and (5/8)⁶⁰ is under 1e-12."""
    return dice.permutation(16) % 2, 0.5, seeds(dice, 60)


@invariant("holdout_split", reseeded_strata(), cases=2)
def chosen_rows_are_random(student, reference, labels, test_fraction, seeds):
    """Over many seeds, every row is sometimes tested and sometimes not, whatever happens to its neighbours."""
    answers = [student.holdout_split(labels, test_fraction, seed) for seed in seeds]
    in_test = np.array([part_of_each_row(answer, 2, len(labels)) for answer in answers])
    expect_close(np.sum(np.ptp(in_test, axis=0) == 0), 0, "the number of rows that no seed moves to the other part")
    for label in (0, 1):
        expect_mixed(in_test[:, labels == label])


@invariant("holdout_split", examples=[(np.arange(n) % 2, 0.5, seed) for n in (30, 40) for seed in (0, 7)])
def seed_repeats_the_split(student, reference, labels, test_fraction, seed):
    """The same seed gives the same split, even if it is 0."""
    answers = [student.holdout_split(labels, test_fraction, seed) for _ in range(3)]
    expect_repeatable([part_of_each_row(answer, 2, len(labels)) for answer in answers])


@problems
def fold_counts(dice, even=None):
    k = dice.size(2, 7)
    remainder = 0 if even else dice.integer(0 if even is None else 1, k - 1)
    return k * dice.size(1, 5) + remainder, k, any_seed(dice)


def expect_folds(student, n, k, seed):
    sizes = np.bincount(part_of_each_row(student.k_fold(n, k, seed), k, n), minlength=k)
    if np.ptp(sizes) > 1:
        expect_close(np.sort(sizes), (n + np.arange(k)) // k, "the list of fold sizes, in order,")


@public("k_fold", fold_counts(), examples=[(11, 3, 0)])
def fold_examples(student, reference, n, k, seed):
    """Every row is in exactly one of k folds of nearly equal size."""
    folds = [as_integers(fold, (None,), "each fold") for fold in as_list(student.k_fold(n, k, seed), k)]
    expect(sorted(np.concatenate(folds)) == list(range(n)), "every row number should occur exactly once")
    expect(np.ptp([len(fold) for fold in folds]) <= 1, "the folds' sizes should differ by at most 1")


@pin("k_fold", fold_counts(even=True), examples=[(4, 4, 0)], cases=8)
def folds_partition_the_rows(student, reference, n, k, seed):
    """When k divides n, the folds have equal sizes and hold every row once."""
    expect_folds(student, n, k, seed)


@pin("k_fold", fold_counts(even=False), examples=[(5, 3, 0), (5, 4, 0)], cases=12)
def remainder_is_shared_out(student, reference, n, k, seed):
    """When k does not divide n, no row is lost and no fold takes more than one extra."""
    expect_folds(student, n, k, seed)


@problems
def reseeded_folds(dice):
    """Two folds of three rows. A pair shares a fold with a chance of 2/5, and (3/5)⁵⁶ is under 1e-12."""
    return 6, 2, seeds(dice, 56)


@invariant("k_fold", reseeded_folds(), cases=2)
def rows_are_shuffled(student, reference, n, k, seeds):
    """Over many seeds, any two rows are sometimes in one fold and sometimes not."""
    answers = [student.k_fold(n, k, seed) for seed in seeds]
    expect_mixed(np.array([part_of_each_row(answer, k, n) for answer in answers]))


@invariant("k_fold", examples=[(n, 3, seed) for n in (24, 30) for seed in (0, 7)])
def seed_repeats_the_folds(student, reference, n, k, seed):
    """The same seed gives the same folds, even if it is 0."""
    answers = [student.k_fold(n, k, seed) for _ in range(3)]
    expect_repeatable([part_of_each_row(answer, k, n) for answer in answers])


# standardize


@problems
def scalings(dice, same=False, constants=()):
    """(X_train, X). If `constants` are given, one training column holds one of them throughout."""
    n, d = dice.size(2 + bool(constants), 10), dice.size(1, 4)
    both = design(dice, n + dice.size(1, 5), d)
    if not dice.tiny and dice.chance(0.3):
        both = both * np.resize([0.05, 100], d)
    dice.require(both[:n].std(axis=0).min() >= 0.03)
    if constants:
        value = dice.choice(constants)
        both = both + 0 * value
        both[:n, dice.integer(0, d - 1)] = value
    return both[:n], both[:n] if same else both[n:]


def expect_scaled(student, reference, X_train, X):
    expect_close(student.standardize(X_train, X), reference.standardize(X_train, X), rtol=3e-4, atol=1e-4)


@public("standardize", scalings(), examples=[(np.array([[1, 5], [5, 5]]), np.array([[4, 7]]))])
def standardize_examples(student, reference, X_train, X):
    """Each column loses its training mean and is divided by its training deviation."""
    expect_close(student.standardize(X_train, X), reference.standardize(X_train, X), rtol=3e-4, atol=1e-4)


# Columns that vary only a little, in themselves or beside their mean, and yet are not constant.
NARROW = np.array([[0, 4096], [1 / 32, 4096 + 1 / 32]])


@pin("standardize", scalings(same=True), examples=[(NARROW, NARROW)], cases=10)
def training_rows_get_unit_spread(student, reference, X_train, X):
    """The training rows themselves come out with mean 0 and population deviation 1."""
    expect_scaled(student, reference, X_train, X)


# Each column varies, although two of its three values are equal.
EQUAL_ENDS = np.array([[1, 1, 4], [4, 1, 1], [1, 4, 1]]), np.array([[3, 3, 3]])


@pin("standardize", scalings(), examples=[(np.array([[1], [2], [4]]), np.array([[1], [3]])), EQUAL_ENDS], cases=12)
def new_rows_use_training_figures(student, reference, X_train, X):
    """New rows have no influence on the mean or the deviation, and integers may become fractions."""
    expect_scaled(student, reference, X_train, X)


@pin("standardize", scalings(constants=(2, 0, -3, 0.5)), examples=[(np.array([[1, 2]]), np.array([[3, 3]]))], cases=8)
def constant_column_is_only_centred(student, reference, X_train, X):
    """A column that is constant in training is shifted but not scaled, even if new rows differ there."""
    expect_scaled(student, reference, X_train, X)


@invariant(
    "standardize", examples=[(np.full((n, 1), v), np.array([[v], [2.0]])) for n, v in ((3, 0.1), (7, 0.7), (6, 1.1))]
)
def rounding_does_not_hide_a_constant(student, reference, X_train, X):
    """A column of equal values is constant, even if its computed deviation is not exactly 0."""
    expect_scaled(student, reference, X_train, X)


# cross_validate, bootstrap_error and tune_and_refit


def noisy_curve(dice, n, degree):
    """(x, y) near a polynomial of at most this degree. Values of x may repeat."""
    if dice.tiny or dice.chance(0.25):
        x = (dice.permutation(n) % 5 - 2).astype(dice.choice([float, int]))
    else:
        x = np.round((dice.permutation(n) + dice.rng.random(n)) * 3 / n - 1.4, 2)
    if dice.tiny:
        return x, dice.numbers(n)
    return x, whole(dice, np.round(np.polyval(dice.numbers(dice.integer(0, degree) + 1), x) + dice.numbers(n, 1), 2))


def require_steady_fits(dice, x, degree, training_sets):
    """Every method of least squares gets several digits on these rows, even the normal equations."""
    for rows in training_sets:
        dice.require(len(rows) > degree and condition(np.vander(x[rows], degree + 1)) <= 100)


@problems
def validations(dice, uneven=False, highest=4):
    """(x, y, degrees, folds), with the degrees in any order."""
    top = dice.size(1, highest)
    k = dice.size(2 if top < 3 else 3, 4)
    n = k * (-(-(top + 1) // (k - 1)) + dice.size(0, 2)) + (dice.integer(1, k - 1) if uneven else 0)
    x, y = noisy_curve(dice, n, top)
    degrees = np.append(dice.permutation(top)[: dice.integer(1, top)], top)
    folds = folds_of(dice, n, n if not uneven and n < 7 and dice.chance(0.3) else k)
    require_steady_fits(dice, x, top, [np.delete(np.arange(n), fold) for fold in folds])
    dice.require(exact.cross_validate(x, y, degrees, folds).min() > 0.01)
    return x, y, degrees[dice.permutation(len(degrees))], folds


FOUR_POINTS = np.array([0.0, 1.0, 2.0, 3.0]), np.array([0.0, 2.0, 2.0, 4.0])
TWO_FOLDS = [np.array([0, 2]), np.array([1, 3])]


def expect_validated(student, reference, *inputs):
    expect_close(student.cross_validate(*inputs), reference.cross_validate(*inputs), rtol=1e-3)


@public("cross_validate", validations(highest=2), examples=[(*FOUR_POINTS, np.array([0, 1]), TWO_FOLDS)], cases=4)
def validation_examples(student, reference, x, y, degrees, folds):
    """Each degree gets the mean squared error of predicting every row from the other folds."""
    expected = reference.cross_validate(x, y, degrees, folds)
    expect_close(student.cross_validate(x, y, degrees, folds), expected, rtol=1e-3)


@pin("cross_validate", validations(), examples=[(*FOUR_POINTS, np.array([1]), TWO_FOLDS)], cases=12)
def held_out_rows_stay_unseen(student, reference, x, y, degrees, folds):
    """A fold is predicted by a fit to all the other rows, and to none of its own."""
    expect_validated(student, reference, x, y, degrees, folds)


@pin("cross_validate", validations(uneven=True), cases=8)
def errors_are_pooled(student, reference, x, y, degrees, folds):
    """Every row counts alike, whatever the size of its fold."""
    expect_validated(student, reference, x, y, degrees, folds)


@problems
def resamplings(dice, complete=False):
    """(x, y, degree, samples). If `complete`, one sample holds every row."""
    degree = dice.size(0, 2) if dice.tiny else dice.choice([0, 1, 1, 2, 2, 3, 4])
    n = dice.size(2 * degree + 3, 2 * degree + 8)
    x, y = noisy_curve(dice, n, degree)
    samples = []
    for _ in range(dice.size(2 - complete, 4)):
        kept = dice.permutation(n)[: dice.integer(max(degree + 1, n // 2), n - 1)]
        samples.append(np.append(kept, kept[dice.integers(0, len(kept) - 1, n - len(kept))]))
    require_steady_fits(dice, x, degree, samples)
    if complete:
        samples.insert(dice.integer(0, len(samples)), dice.permutation(n))
    dice.require(exact.bootstrap_error(x, y, degree, samples) > 0.01)
    return x, y, degree, samples


@public(
    "bootstrap_error",
    resamplings(),
    examples=[(*FOUR_POINTS, 0, [np.array([0, 0, 1, 2]), np.array([0, 1, 2, 3]), np.array([1, 1, 1, 3])])],
    cases=4,
)
def bootstrap_examples(student, reference, x, y, degree, samples):
    """Each sample's fit is scored on the rows that it left out, and the scores are averaged."""
    expected = reference.bootstrap_error(x, y, degree, samples)
    expect_close(student.bootstrap_error(x, y, degree, samples), expected, rtol=1e-3)


# A sample that is drawn twice counts twice.
REPEATED_SAMPLE = *FOUR_POINTS, 0, [np.array([0, 0, 1, 2]), np.array([1, 1, 2, 3]), np.array([0, 0, 1, 2])]


@pin("bootstrap_error", resamplings(), examples=[REPEATED_SAMPLE], cases=12)
def samples_count_alike(student, reference, x, y, degree, samples):
    """A repeated row counts again in the fit, and each sample has the same say however many rows it left out."""
    expected = reference.bootstrap_error(x, y, degree, samples)
    expect_close(student.bootstrap_error(x, y, degree, samples), expected, rtol=1e-3)


# The first sample leaves out only row 0, which `left_out.any()` takes for no row.
ONLY_ROW_ZERO = *FOUR_POINTS, 0, [np.array([1, 2, 3, 3]), np.array([0, 0, 1, 3])]


@pin("bootstrap_error", resamplings(complete=True), examples=[ONLY_ROW_ZERO], cases=8)
def complete_sample_does_not_count(student, reference, x, y, degree, samples):
    """A sample that holds every row is in neither the numerator nor the denominator."""
    expected = reference.bootstrap_error(x, y, degree, samples)
    expect_close(student.bootstrap_error(x, y, degree, samples), expected, rtol=1e-3)


@problems
def tunings(dice, highest=4):
    """(x, y, degrees, folds) with one clear best degree."""
    x, y, degrees, folds = validations(uneven=dice.chance(0.3), highest=highest)(dice)
    errors = exact.cross_validate(x, y, degrees, folds)
    dice.require(clear_winner(-errors, 0.01 * errors.min()))
    return x, y, degrees, folds


@problems
def lopsided_tunings(dice):
    """(x, y, degrees, folds) on which the mean of the folds' means would choose the other degree."""
    x, degrees, folds = dice.permutation(4) - 1.0, dice.permutation(2), folds_of(dice, 4, 3)
    y = dice.numbers(4)
    errors = exact.fold_errors(x, y, degrees, folds)
    pooled, by_fold = errors.sum(axis=1), errors @ [0.5, 1, 1]
    dice.require(clear_winner(-pooled, 0.01 * pooled.min() + 0.01) and pooled.argmin() != by_fold.argmin())
    return x, y, degrees, folds


def expect_tuned(student, reference, *inputs):
    degree, theta = as_list(student.tune_and_refit(*inputs), 2)
    best, best_theta = reference.tune_and_refit(*inputs)
    expect_close(degree, best, "the degree")
    expect_close(theta, best_theta, "theta", rtol=2e-3, atol=2e-4)


@public("tune_and_refit", tunings(highest=2), examples=[(*FOUR_POINTS, np.array([1, 0]), TWO_FOLDS)], cases=4)
def tuning_examples(student, reference, x, y, degrees, folds):
    """The best degree under cross-validation is fitted again to all the rows."""
    expected = reference.tune_and_refit(x, y, degrees, folds)
    expect_close(student.tune_and_refit(x, y, degrees, folds), expected, rtol=2e-3, atol=2e-4)


# The lower degree wins the first, and the higher the second, by less than 1%.
CLOSE_CALLS = [(FOUR_POINTS[0], np.array(y), np.array([0, 1]), TWO_FOLDS) for y in ([1, 2, 0, 18], [17, 4, 19, 1])]


@pin("tune_and_refit", tunings(), examples=CLOSE_CALLS, cases=14)
def winner_is_refitted(student, reference, x, y, degrees, folds):
    """The degree has the least held-out error, and theta is its fit to every row, constant term first."""
    expect_tuned(student, reference, x, y, degrees, folds)


@invariant("tune_and_refit", lopsided_tunings(), cases=2)
def choice_uses_pooled_error(student, reference, x, y, degrees, folds):
    """Rows in small folds have no more say in the choice than the others."""
    expect_tuned(student, reference, x, y, degrees, folds)


@invariant("tune_and_refit", validations(highest=3), cases=4)
def training_error_never_rises(student, reference, x, y, degrees, folds):
    """Offered one degree at a time, the higher one fits the rows at least as closely."""
    pair = np.sort(degrees)[-2:]
    answers = [student.tune_and_refit(x, y, pair[i : i + 1], folds) for i in (0, 1)]
    thetas = [as_array(as_list(answer, 2)[1], (int(degree) + 1,), "theta") for answer, degree in zip(answers, pair)]
    low, high = (np.mean((np.polyval(theta[::-1], x) - y) ** 2) for theta in thetas)
    expect(high <= 1.001 * low + 1e-4, f"the training error rose from {low:.4g} to {high:.4g}")

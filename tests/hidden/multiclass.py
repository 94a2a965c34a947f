"""Checks for multiclass reductions."""

import numpy as np

from mlkata.authoring import as_array, as_integers, expect, expect_close, invariant, pin, problems, public
from reference import multiclass as exact
from tests.hidden.strategies import clear_winner, condition, whole

# Zhou Zhihua, Machine Learning, Figure 3.5(a).
ZHOU_CODE = np.array([[-1, 1, -1, 1, 1], [1, -1, -1, 1, -1], [-1, 1, 1, -1, 1], [-1, -1, 1, 1, -1]])
ZHOU_OUTPUTS = np.array([[-1, -1, 1, -1, 1]])


def names(dice, k, odd=True):
    """k distinct labels: 0..k-1 in order or, if `odd`, integers that may be negative, unordered or far apart."""
    if not odd:
        return np.arange(k)
    if dice.tiny or dice.chance(0.25):
        return dice.permutation(k) + 1
    return dice.rng.choice(np.arange(-9, 40), k, replace=False)


def with_one_winner(merits, gap=0.005):
    return np.array([clear_winner(row, gap) for row in merits])


def expect_a_winner(answer, merits, classes):
    for row, (label, merit) in enumerate(zip(as_integers(answer, (len(merits),)), merits)):
        winners = classes[merit == merit.max()].tolist()
        expect(label in winners, f"row {row} should get {' or '.join(map(str, winners))}, but gets {label}")


# one_vs_rest_code and one_vs_one_code


def expect_one_against_the_rest(answer, k):
    code = as_integers(answer, (k, k))
    expect(np.abs(code) == 1, "every entry should be +1 or -1")
    expect(np.sum(code == 1, axis=0) == 1, "each column should have exactly one +1")
    expect(np.sum(code == 1, axis=1) == 1, "each class should be the positive one in exactly one column")


@public("one_vs_rest_code", examples=[(3,), (4,)])
def rest_code_examples(student, reference, k):
    """In some order, the columns set each class against all the others."""
    columns = sorted(as_integers(student.one_vs_rest_code(k), (k, k)).T.tolist())
    expected = sorted(reference.one_vs_rest_code(k).T.tolist())
    expect(columns == expected, f"expected the columns {expected}, in any order")


@pin("one_vs_rest_code", examples=[(3,), (5,), (6,), (9,), (12,)])
def each_class_against_the_rest(student, reference, k):
    """Each class is +1 in a column of its own, where all the others are -1."""
    expect_one_against_the_rest(student.one_vs_rest_code(k), k)


@invariant("one_vs_rest_code", examples=[(2,)])
def two_classes_have_two_columns(student, reference, k):
    """With two classes there are still two columns, one the opposite of the other."""
    expect_one_against_the_rest(student.one_vs_rest_code(k), k)


def expect_every_pair(answer, k):
    code = as_integers(answer, (k, k * (k - 1) // 2))
    one_pair = [-1, *[0] * (k - 2), 1]
    expect(np.sort(code.T) == one_pair, "each column should have one +1, one -1, and 0 elsewhere")
    pairs = {tuple(np.flatnonzero(column)) for column in code.T}
    expect(len(pairs) == code.shape[1], "some pair of classes has two columns, and so another has none")


@public("one_vs_one_code", examples=[(3,), (4,)])
def pair_code_examples(student, reference, k):
    """In some order, and with either sign, the columns set each class against each other one."""
    code, right = as_integers(student.one_vs_one_code(k), (k, k * (k - 1) // 2)), reference.one_vs_one_code(k)
    columns, expected = (sorted(np.vstack([each.T, -each.T]).tolist()) for each in (code, right))
    expect(columns == expected, f"expected the columns {right.T.tolist()}, in any order and with either sign")


@pin("one_vs_one_code", examples=[(2,), (3,)])
def pairs_of_few_classes(student, reference, k):
    """Two classes make one column, and three make three."""
    expect_every_pair(student.one_vs_one_code(k), k)


@pin("one_vs_one_code", examples=[(4,), (5,), (6,), (9,), (12,)])
def every_pair_meets_once(student, reference, k):
    """Each pair of classes has exactly one column, which leaves out all the others."""
    expect_every_pair(student.one_vs_one_code(k), k)


# one_vs_rest_predict


@problems
def score_tables(dice, odd=True):
    """(scores, classes) with one winner in each row. A row may be wholly negative or wholly positive."""
    n, k = dice.size(1, 8), dice.size(2, 6)
    levels = np.array([dice.choice([0, -4] if dice.tiny else [0, 0, -8, 8, -200, 200]) for _ in range(n)])
    scores = whole(dice, dice.numbers((n, k)) + levels[:, None])
    kept = with_one_winner(scores)
    dice.require(kept.any())
    return scores[kept], names(dice, k, odd)


@problems
def tied_scores(dice):
    n, k = dice.size(1, 6), dice.size(2, 5)
    scores = dice.integers(-1, 1, (n, k)) * 1.0
    dice.require(not with_one_winner(scores).all())
    return scores, names(dice, k)


@public("one_vs_rest_predict", score_tables(), examples=[(np.array([[-1, 2, 1], [-3, -2, -1]]), np.array([7, 3, 5]))])
def rest_examples(student, reference, scores, classes):
    """Each row gets the label of its highest score."""
    expect_close(student.one_vs_rest_predict(scores, classes), reference.one_vs_rest_predict(scores, classes))


# Rounded scores would tie, and then one of the two rows goes wrong.
CLOSE_SCORES = np.array([[0.5, 0.50002], [0.50002, 0.5]]), np.arange(2)


@pin("one_vs_rest_predict", score_tables(odd=False), examples=[CLOSE_SCORES])
def highest_score_wins(student, reference, scores, classes):
    """The highest score wins, even when several are positive or none is."""
    expect_close(student.one_vs_rest_predict(scores, classes), reference.one_vs_rest_predict(scores, classes))


@pin("one_vs_rest_predict", score_tables(), cases=32)
def renaming_classes_renames_winners(student, reference, scores, classes):
    """The answer is the label in `classes`, whatever the labels and their order."""
    expect_close(student.one_vs_rest_predict(scores, classes), reference.one_vs_rest_predict(scores, classes))


@invariant("one_vs_rest_predict", tied_scores(), cases=4)
def tied_scores_give_one_of_the_best(student, reference, scores, classes):
    """A tie goes to one of the classes with the highest score."""
    expect_a_winner(student.one_vs_rest_predict(scores, classes), scores, classes)


# one_vs_one_predict


@problems
def contests(dice, odd=True, zeros=False, tied=False):
    """(decisions, classes). Every row has one winner, or with `tied` none has."""
    n, k = dice.size(1, 12), dice.size(2 + tied, 6)
    shape = n, k * (k - 1) // 2
    decisions = dice.numbers(shape, dice.choice([2, 0.3]))
    decisions = whole(dice, decisions * dice.integers(0, 1, shape)) if zeros else np.where(decisions, decisions, -1)
    kept = with_one_winner(exact.votes(decisions, k)) != tied
    dice.require(kept.any())
    return decisions[kept], names(dice, k, odd)


@public("one_vs_one_predict", contests(), examples=[(np.array([[0.1, 0.1, 5.0], [0, -1, 2]]), np.array([7, 3, 5]))])
def vote_examples(student, reference, decisions, classes):
    """Each row gets the label that wins the most pairs."""
    expect_close(student.one_vs_one_predict(decisions, classes), reference.one_vs_one_predict(decisions, classes))


NARROW_WINS = np.array([[2e-5], [-2e-5]]), np.arange(2)


@pin("one_vs_one_predict", contests(odd=False), examples=[NARROW_WINS])
def most_votes_win(student, reference, decisions, classes):
    """Each pair gives one vote, however narrow or wide the win."""
    expect_close(student.one_vs_one_predict(decisions, classes), reference.one_vs_one_predict(decisions, classes))


@pin("one_vs_one_predict", contests())
def pairs_are_positions(student, reference, decisions, classes):
    """The pairs are of positions in `classes`, so renaming the classes renames the predictions."""
    expect_close(student.one_vs_one_predict(decisions, classes), reference.one_vs_one_predict(decisions, classes))


@pin("one_vs_one_predict", contests(zeros=True), cases=16)
def zero_votes_for_the_second(student, reference, decisions, classes):
    """A decision of exactly 0 is a vote for the second class of its pair."""
    expect_close(student.one_vs_one_predict(decisions, classes), reference.one_vs_one_predict(decisions, classes))


@invariant("one_vs_one_predict", contests(tied=True), examples=[(np.array([[1, -1, 1]]), np.array([7, 3, 5]))], cases=5)
def tied_votes_give_one_of_the_best(student, reference, decisions, classes):
    """When votes tie, as when three classes beat each other in a ring, one of the leaders wins."""
    expect_a_winner(student.one_vs_one_predict(decisions, classes), exact.votes(decisions, len(classes)), classes)


# ecoc_distances and correctable_errors


def words(dice, shape, zeros=False):
    """Entries of ±1, or of -1, 0 and +1."""
    entries = dice.integers(-1, 1, shape) if zeros else 1 - 2 * dice.integers(0, 1, shape)
    return entries * 1.0 if dice.chance(0.3) else entries


@problems
def decodings(dice, metric, zeros=True):
    k, length = dice.size(2, 6), dice.size(1, 9)
    n = k if dice.chance(0.25) else dice.size(1, 6)
    return words(dice, (k, length), zeros), words(dice, (n, length), zeros), metric


@public(
    "ecoc_distances",
    decodings("hamming"),
    examples=[(ZHOU_CODE, ZHOU_OUTPUTS, "hamming"), (ZHOU_CODE, ZHOU_OUTPUTS, "euclidean")],
)
def distance_examples(student, reference, *decoding):
    """Each row of outputs has a distance to each class."""
    # The first examples use Zhou Zhihua's binary code.
    expect_close(student.ecoc_distances(*decoding), reference.ecoc_distances(*decoding), atol=1e-3)


@pin("ecoc_distances", decodings("hamming", zeros=False), cases=12)
def hamming_counts_disagreements(student, reference, *decoding):
    """Without zeros, the Hamming distance is the number of positions that disagree."""
    expect_close(student.ecoc_distances(*decoding), reference.ecoc_distances(*decoding))


@pin("ecoc_distances", decodings("hamming"))
def zeros_count_half(student, reference, *decoding):
    """A position with a 0 in the code, in the outputs or in both adds ½ to the Hamming distance."""
    expect_close(student.ecoc_distances(*decoding), reference.ecoc_distances(*decoding))


@pin("ecoc_distances", decodings("euclidean"))
def euclidean_distances(student, reference, *decoding):
    """The Euclidean distance is the square root of the summed squared differences."""
    expect_close(student.ecoc_distances(*decoding), reference.ecoc_distances(*decoding), atol=1e-3)


@problems
def codes(dice, parity=None):
    """(code,) of ±1 with distinct rows, whose least distance may be asked to be even (0) or odd (1)."""
    code = words(dice, (dice.size(2, 7), dice.size(2, 24)))
    d = exact.least_distance(code)
    dice.require(d > 0 and parity in (None, d % 2))
    return (code,)


@problems
def damaged_words(dice):
    """(code, outputs), where row i of the outputs is row i of the code with as many flips as are correctable."""
    (code,) = codes()(dice)
    outputs = code.copy()
    for row in outputs:
        row[dice.permutation(len(row))[: exact.correctable_errors(code)]] *= -1
    return code, outputs, dice.choice(["hamming", "euclidean"])


@invariant("ecoc_distances", damaged_words(), cases=6)
def few_flips_are_corrected(student, reference, code, outputs, metric):
    """With at most ⌊(d - 1)/2⌋ outputs flipped, the true class is still the nearest."""
    distances = as_array(student.ecoc_distances(code, outputs, metric), (len(code), len(code)))
    expect(distances.argmin(axis=1) == np.arange(len(code)), "row i of the outputs should be nearest to class i")


@public("correctable_errors", codes(), examples=[(ZHOU_CODE,), (np.array([[1, 1, 1], [-1, -1, -1]]),)])
def correction_examples(student, reference, code):
    """The closest two rows decide how many flips are safe."""
    # The first example is Zhou Zhihua's binary code.
    expect_close(student.correctable_errors(code), reference.correctable_errors(code))


@pin("correctable_errors", codes(parity=1), examples=[(np.array([[1], [-1]]),)])
def odd_least_distance(student, reference, code):
    """When the closest rows differ in an odd number of places, just under half of those may flip."""
    expect_close(student.correctable_errors(code), reference.correctable_errors(code))


@pin("correctable_errors", codes(parity=0))
def even_least_distance(student, reference, code):
    """When they differ in an even number of places, flipping half makes a tie, which is not corrected."""
    expect_close(student.correctable_errors(code), reference.correctable_errors(code))


# ecoc_classify


def trainable_code(dice, k, zeros):
    """Distinct rows, with a +1 and a -1 in every column."""
    code = words(dice, (k, dice.size(k - 1, 7)), zeros)
    for column in code.T:
        column[dice.permutation(k)[:2]] = 1, -1
    dice.require(len({tuple(row) for row in code.tolist()}) == k and np.abs(code).sum(axis=1).all())
    return code


@problems
def trainings(dice, zeros, tied=False):
    """(X, labels, code, X_new), with classes of unequal size. Each query has one nearest class, unless `tied`."""
    k, d = dice.size(2 + (zeros or tied), 5), 1 if dice.tiny else dice.size(1, 3)
    code = trainable_code(dice, k, zeros)
    labels = np.repeat(np.arange(k), dice.integers(1, 2, k) if dice.tiny else dice.integers(d // 2 + 1, 6, k))
    labels = labels[dice.permutation(len(labels))]
    X, X_new = dice.numbers((len(labels), d), 1), dice.numbers((dice.size(2, 20), d), 2.5)
    if not dice.tiny:
        shift = dice.integers(-2, 2, d)
        X, X_new = np.round(X + dice.numbers((k, d))[labels] + shift, 2), np.round(X_new + shift, 2)
    X, X_new = whole(dice, X), whole(dice, X_new)
    Phi = np.column_stack([X, np.ones(len(X))])
    dice.require(all(used.sum() > d and condition(Phi[used]) <= 40 for used in code[labels].T != 0))
    scores = exact.column_scores(X, labels, code, X_new)
    kept = (np.abs(scores).min(axis=1) > 0.01) & (with_one_winner(np.sign(scores) @ code.T) != tied)
    dice.require(kept.any())
    return X, labels, code, X_new[kept]


LINE = np.array([[0.0], [1.0], [3.0], [4.0], [6.0], [7.0]]), np.array([0, 0, 1, 1, 2, 2])


@public(
    "ecoc_classify",
    trainings(zeros=True),
    examples=[(*LINE, exact.one_vs_one_code(3), np.array([[1.5], [3.0], [5.5]]))],
    cases=4,
)
def classifier_examples(student, reference, *training):
    """Each new row gets the class whose row of the code is nearest to the signs of its scores."""
    expect_close(student.ecoc_classify(*training), reference.ecoc_classify(*training))


TWO_CLASSES = np.array([[1], [-1]])
# On a short feature even a small penalty flattens the line, and then the larger class takes every row.
SHORT_FEATURE = LINE[0] / 100, np.array([0, 0, 1, 1, 1, 1]), TWO_CLASSES, np.array([[0.01], [0.05]])
# The ones are orthogonal to centred columns, so an elimination that picks its pivots badly meets a 0.
CENTRED = np.array([[1.0, 2.0], [-1.0, -3.0], [0.0, 1.0]]), np.array([0, 1, 1]), TWO_CLASSES, np.eye(2)


@pin("ecoc_classify", trainings(zeros=False), examples=[SHORT_FEATURE, CENTRED], cases=20)
def binary_codes(student, reference, *training):
    """Each column is fitted with an intercept, and only the signs of its scores are decoded."""
    expect_close(student.ecoc_classify(*training), reference.ecoc_classify(*training))


# A class with three more zeros than its rival, and one mismatch fewer: it loses only if a zero counts over ⅓.
LOPSIDED = np.array([[0, 0, 0, 1], [1, 1, 1, -1], [-1, -1, -1, 0]])
UNEVEN_ZEROS = [(*LINE, code, np.array([[0.5], [6.5]])) for code in (LOPSIDED, LOPSIDED[::-1])]


@pin("ecoc_classify", trainings(zeros=True), examples=UNEVEN_ZEROS, cases=32)
def zeros_leave_classes_out(student, reference, *training):
    """A class with a 0 is left out of that column's fit, and the 0 counts ½ in decoding."""
    expect_close(student.ecoc_classify(*training), reference.ecoc_classify(*training))


@invariant("ecoc_classify", trainings(zeros=True, tied=True), cases=3)
def tied_distances_give_one_of_the_nearest(student, reference, X, labels, code, X_new):
    """When several classes are equally near, the answer is one of them."""
    agreement = np.sign(exact.column_scores(X, labels, code, X_new)) @ code.T
    expect_a_winner(student.ecoc_classify(X, labels, code, X_new), agreement, np.arange(len(code)))

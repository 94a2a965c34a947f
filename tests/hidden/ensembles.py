"""Checks for bagging, random forests and boosting."""

import numpy as np

from mlkata.authoring import (
    as_array,
    as_dict,
    as_integer,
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
from reference import ensembles as exact
from tests.hidden.chance import any_seed, expect_bootstraps, expect_repeatable, seeds
from tests.hidden.forests import checked_splits, expect_fresh_draws, trees_and_samples
from tests.hidden.strategies import clear_winner, odd_names, probabilities, signs

# Li Hang, Statistical Learning Methods, Tables 8.1 and 8.2.
TEN_POINTS = np.arange(10.0)[:, None], np.array([1, 1, 1, -1, -1, -1, 1, 1, 1, -1])
RISING = np.arange(1.0, 11), np.array([5.56, 5.7, 5.91, 6.4, 6.8, 7.05, 8.9, 8.7, 9, 9.05])
XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([1, -1, -1, 1])
# Evenly spaced thresholds miss the one cut that parts these classes.
NARROW_GAP = np.array([[1.0], [1.25], [1.5], [5000.0]]), np.array([1, 1, -1, -1])
# A search that tries only some of the 39 cuts is likely to miss the best.
MANY_CUTS = np.arange(40)[:, None], np.repeat([1, -1], [37, 3])
# The winner's votes are not next to each other, and another label's are.
SCATTERED_VOTES = np.array([[1], [2], [1], [3], [3], [1]])


def measurements(dice, n, d, tied=False):
    """(n, d) values that even float32 holds exactly. Unless `tied`, they may be tiny, huge or have an outlier."""
    if tied or dice.tiny:
        return dice.integers(-1, 1 if tied else 3, (n, d)).astype(dice.choice([float, int]))
    X = dice.integers(-20, 20, (n, d))
    if dice.chance(0.3):
        X[dice.integer(0, n - 1)] = dice.choice([1000, -1000])
    return X * dice.choice([1, 0.25, 2.0**-9, 16.0])


# bootstrap_sample


@problems
def sample_sizes(dice):
    return dice.size(1, 30), any_seed(dice)


@problems
def many_samples(dice, sizes, count):
    return dice.choice(sizes), seeds(dice, count)


def drawn_rows(answer, n):
    rows = as_integers(as_list(answer, 2)[0], (n,), "rows")
    expect((rows >= 0) & (rows < n), f"rows should hold row numbers from 0 to {n - 1}")
    return rows


@public("bootstrap_sample", sample_sizes(), examples=[(10, 0)])
def bootstrap_examples(student, reference, n, seed):
    """There are n draws, and every row is either drawn or out of the bag."""
    rows, out_of_bag = as_list(student.bootstrap_sample(n, seed), 2)
    drawn, rest = as_integers(rows, (n,), "rows"), as_integers(out_of_bag, (None,), "out_of_bag")
    together = sorted([*set(drawn.tolist()), *rest.tolist()])
    expect(together == list(range(n)), f"each of 0..{n - 1} should be in just one of rows and out_of_bag")


@invariant("bootstrap_sample", sample_sizes(), examples=[(1, 0)], cases=12)
def out_of_bag_is_the_complement(student, reference, n, seed):
    """`out_of_bag` holds exactly the rows that were never drawn."""
    answer = student.bootstrap_sample(n, seed)
    missing = sorted(set(range(n)) - set(drawn_rows(answer, n).tolist()))
    given = sorted(as_integers(answer[1], (None,), "out_of_bag").tolist())
    expect(given == missing, f"out_of_bag should hold {missing}")


@pin("bootstrap_sample", many_samples((400, 300, 500), 4), cases=2)
def a_third_is_left_out(student, reference, n, seeds):
    """Draws are with replacement, so on average a share (1 - 1/n)ⁿ of the rows is left out."""
    answers = [student.bootstrap_sample(n, seed) for seed in seeds]
    expect_bootstraps(np.array([drawn_rows(answer, n) for answer in answers]))


@pin("bootstrap_sample", many_samples((3,), 300), cases=2)
def every_row_is_as_likely(student, reference, n, seeds):
    """Over many seeds, every row is drawn equally often, the first and the last included."""
    answers = [student.bootstrap_sample(n, seed) for seed in seeds]
    samples = np.array([drawn_rows(answer, n) for answer in answers])
    expect(np.ptp(samples, axis=0).any(), "every seed gives the same sample")
    expect_bootstraps(samples)


@invariant("bootstrap_sample", examples=[(40, 0), (50, 0), (40, 1), (60, 2024)])
def seed_decides_the_sample(student, reference, n, seed):
    """The same seed gives the same sample, even if it is 0, and another seed gives another."""
    other, *same = [student.bootstrap_sample(n, seed + step) for step in (1, 0, 0, 0)]
    expect_repeatable([drawn_rows(answer, n) for answer in same])
    expect((drawn_rows(other, n) != drawn_rows(same[0], n)).any(), "two seeds gave the same sample")


# majority_vote


def is_tied(votes):
    return not clear_winner(np.unique(votes, return_counts=True)[1], 0)


@problems
def elections(dice, binary=False, tied=False):
    """(predictions,). If `tied`, two labels share the lead in the first row; otherwise no vote is tied."""
    learners = 2 * dice.size(1, 3) if tied else dice.size(1, 7)
    votes = dice.integers(0, 1 if binary else dice.size(2, 4), (learners, dice.size(1, 8)))
    if tied:
        votes[:, 0] = dice.permutation(learners) % 2
    else:
        votes = votes[:, [not is_tied(column) for column in votes.T]]
        dice.require(votes.size)
    return (2 * votes - 1 if binary else odd_names(dice, votes),)


@public("majority_vote", elections(), examples=[(np.array([[1, 5, -2, 0], [1, 0, 7, 0], [3, 0, 7, 0]]),)])
def vote_examples(student, reference, predictions):
    """Each column's most frequent label wins."""
    expect_close(student.majority_vote(predictions), reference.majority_vote(predictions))


@pin("majority_vote", elections(binary=True), cases=10)
def vote_between_two_signs(student, reference, predictions):
    """With labels ±1, the sign that more learners predict wins."""
    expect_close(student.majority_vote(predictions), reference.majority_vote(predictions))


@pin("majority_vote", elections(), examples=[(np.array([[0], [1], [2], [4], [4]]),), (SCATTERED_VOTES,)], cases=16)
def vote_among_any_labels(student, reference, predictions):
    """The most frequent label wins, whatever it is called and even with under half of the votes."""
    expect_close(student.majority_vote(predictions), reference.majority_vote(predictions))


@invariant(
    "majority_vote", elections(binary=True, tied=True), examples=[(np.array([[2], [5], [5], [9], [9]]),)], cases=8
)
def tie_goes_to_a_leader(student, reference, predictions):
    """In a tie, the answer is one of the labels with the most votes."""
    winners = as_integers(student.majority_vote(predictions), (predictions.shape[1],))
    most = reference.support(predictions).max(axis=0)
    expect(np.sum(predictions == winners, axis=0) == most, "expected one of the labels with the most votes")


# out_of_bag_error


@problems
def bags(dice, always_drawn=False):
    """(predictions, in_bag, labels) with no tied vote. Only with `always_drawn` is some row in every bag."""
    learners, n = dice.size(2, 7), dice.size(2, 10)
    k = dice.size(2, 3)
    codes = dice.integers(0, k - 1, (learners + 1, n))
    in_bag = dice.integers(0, 1, (learners, n)) == 1
    for i in range(n):
        in_bag[dice.integer(0, learners - 1), i] = False
        while is_tied(codes[1:, i][~in_bag[:, i]]):
            in_bag[np.argmin(in_bag[:, i]), i] = True
    if always_drawn:
        in_bag[:, dice.permutation(n)[: dice.integer(1, n // 2)]] = True
    named = 2 * codes - 1 if k == 2 and dice.chance(0.5) else odd_names(dice, codes)
    dice.require(exact.out_of_bag_error(named[1:], in_bag, named[0]) > 0)
    return named[1:], in_bag, named[0]


THREE_ROWS = np.array([[1, 0, 0], [0, 1, 0]]), np.array([[True, True, False], [True, False, True]])


@public("out_of_bag_error", bags(), examples=[(*THREE_ROWS, np.array([1, 1, 1]))])
def out_of_bag_examples(student, reference, predictions, in_bag, labels):
    """Each row is judged by the vote of the learners that left it out."""
    expected = reference.out_of_bag_error(predictions, in_bag, labels)
    expect_close(student.out_of_bag_error(predictions, in_bag, labels), expected)


# The true label wins with two of the five votes.
PLURALITY = np.array([[0], [1], [2], [4], [4]]), np.zeros((5, 1), dtype=bool), np.array([4])


@pin(
    "out_of_bag_error",
    bags(),
    examples=[
        (*THREE_ROWS, np.array([2, 1, 0])),
        PLURALITY,
        (SCATTERED_VOTES, np.zeros((6, 1), dtype=bool), np.array([1])),
    ],
    cases=14,
)
def only_strangers_vote(student, reference, predictions, in_bag, labels):
    """A learner has no say on a row that it trained on, and the others vote before errors are counted."""
    expected = reference.out_of_bag_error(predictions, in_bag, labels)
    expect_close(student.out_of_bag_error(predictions, in_bag, labels), expected)


@pin("out_of_bag_error", bags(always_drawn=True), cases=10)
def rows_in_every_bag_do_not_count(student, reference, predictions, in_bag, labels):
    """A row with no voters is in neither the numerator nor the denominator."""
    expected = reference.out_of_bag_error(predictions, in_bag, labels)
    expect_close(student.out_of_bag_error(predictions, in_bag, labels), expected)


# best_stump


def predictions_of(stump, X):
    feature, threshold, sign = as_list(stump, 3, "a stump")
    feature, sign = as_integer(feature, "the feature"), as_integer(sign, "the sign")
    expect(0 <= feature < X.shape[1], f"the feature should be a column from 0 to {X.shape[1] - 1}")
    expect(abs(sign) == 1, "the sign should be 1 or -1")
    threshold = as_number(threshold, "the threshold", finite=False)
    expect(not np.isnan(threshold), "the threshold is nan")
    return np.where(X[:, feature] <= threshold, sign, -sign)


def expect_least_error(stump, X, y, weights, least, name="your stump"):
    expect_close(weights @ (predictions_of(stump, X) != y), least, f"the weighted error of {name}", rtol=0, atol=2e-5)


@problems
def weighted_rows(dice, shape="spread"):
    """(X, y, weights). Values are "spread" or "tied"; the best cut may be at an "end", or worse than a "constant"."""
    n, d = dice.size(3, 14), dice.size(1, 3)
    X, y, weights = measurements(dice, n, d, shape == "tied"), signs(dice, n), probabilities(dice, n)
    if shape == "end":
        x = X[:, dice.integer(0, d - 1)]
        y = np.where(x == dice.choice([x.max(), x.min()]), 1, -1) * dice.choice([1, -1])
    elif shape == "constant":
        # One light row of the other class hides in the middle of every column.
        X[0] = np.sort(X[1:], axis=0)[n // 2 - 1]
        y = np.where(np.arange(n) == 0, -1, 1) * dice.choice([1, -1])
        weights = np.append(0.01, 0.99 * probabilities(dice, n - 1))
    elif dice.chance(0.25):
        weights[dice.integer(0, n - 1)] = 0
    return X, y, weights / weights.sum()


def expect_best_stump(student, reference, X, y, weights):
    expect_least_error(student.best_stump(X, y, weights), X, y, weights, reference.least_error(X, y, weights))


@public("best_stump", weighted_rows(), examples=[(*TEN_POINTS, np.full(10, 0.1))])
def stump_examples(student, reference, X, y, weights):
    """No stump has a smaller weighted error."""
    # The first is the opening round of Li Hang's Example 8.1.
    feature, threshold, sign = as_list(student.best_stump(X, y, weights), 3)
    feature, sign = as_integer(feature, "the feature"), as_integer(sign, "the sign")
    expect(0 <= feature < X.shape[1] and abs(sign) == 1, "expected a column of X, a threshold and a sign of ±1")
    left = X[:, feature] <= as_number(threshold, "the threshold", finite=False)
    error = weights @ (np.where(left, sign, -sign) != y)
    expect_close(error, reference.least_error(X, y, weights), "the weighted error of your stump")


# A midpoint stored as an integer misses the first best cut. Very light rows decide the other two.
FINE_CUTS = [
    (np.arange(-1, 3)[:, None], np.array([1, -1, -1, -1]), np.full(4, 0.25)),
    *((np.arange(3)[:, None], np.array([1, sign, -1]), np.array([0.5, 0.0004, 0.4996])) for sign in (1, -1)),
]


@pin(
    "best_stump",
    weighted_rows(),
    examples=[*FINE_CUTS, (*NARROW_GAP, np.full(4, 0.25)), (*MANY_CUTS, np.full(40, 1 / 40))],
    cases=20,
)
def no_stump_errs_less(student, reference, X, y, weights):
    """No feature, cut or sign has a smaller weighted error, however unevenly the values are spread."""
    expect_best_stump(student, reference, X, y, weights)


@pin("best_stump", weighted_rows("tied"), cases=12)
def equal_values_stay_together(student, reference, X, y, weights):
    """Rows with the same value always fall on the same side."""
    expect_best_stump(student, reference, X, y, weights)


@pin("best_stump", weighted_rows("end"), cases=12)
def end_rows_can_be_cut_off(student, reference, X, y, weights):
    """The first and the last gap between values are candidates too."""
    expect_best_stump(student, reference, X, y, weights)


@invariant("best_stump", weighted_rows("constant"), examples=[(np.array([[2.0]]), np.array([-1]), np.ones(1))], cases=8)
def constant_stumps_are_candidates(student, reference, X, y, weights):
    """When every cut does worse than predicting one class everywhere, the answer is a constant stump."""
    expect_best_stump(student, reference, X, y, weights)


# bagged_stumps


@problems
def sampled_rows(dice, repeats=True):
    """(X, y, samples). With `repeats`, a few rows are drawn again and again."""
    n = dice.size(3, 10)
    X, y = measurements(dice, n, dice.size(1, 2), tied=dice.chance(0.3)), signs(dice, n)
    samples = [dice.permutation(n)[: dice.integer(2, n)] for _ in range(dice.size(1, 4))]
    if repeats:
        samples = [np.append(rows, np.resize(rows[:2], max(2, n - len(rows)))) for rows in samples]
    return X, y, samples


def expect_bagged(student, reference, X, y, samples):
    for number, (stump, rows) in enumerate(zip(as_list(student.bagged_stumps(X, y, samples), len(samples)), samples)):
        errors = np.sum(predictions_of(stump, X[rows]) != y[rows])
        least = reference.least_error(X[rows], y[rows], np.ones(len(rows)))
        expect_close(errors, round(least), f"the number of errors of stump {number} on its sample")


@public("bagged_stumps", sampled_rows(), examples=[(*TEN_POINTS, [np.array([0, 0, 3, 9]), np.array([4, 5, 6, 6])])])
def bagging_examples(student, reference, X, y, samples):
    """Each stump makes the fewest errors on its own sample."""
    for stump, rows in zip(as_list(student.bagged_stumps(X, y, samples), len(samples)), samples):
        feature, threshold, sign = as_list(stump, 3, "a stump")
        feature, sign = as_integer(feature, "the feature"), as_integer(sign, "the sign")
        expect(0 <= feature < X.shape[1] and abs(sign) == 1, "expected a column of X, a threshold and a sign of ±1")
        left = X[rows, feature] <= as_number(threshold, "the threshold", finite=False)
        least = reference.least_error(X[rows], y[rows], np.ones(len(rows)))
        expect_close(np.sum(np.where(left, sign, -sign) != y[rows]), least, "the number of errors on a sample")


@pin(
    "bagged_stumps",
    sampled_rows(repeats=False),
    examples=[(*XOR, [np.array([1]), np.array([0, 3])]), (*NARROW_GAP, [np.arange(4)])],
    cases=10,
)
def each_stump_has_its_own_sample(student, reference, X, y, samples):
    """A stump is fitted to its sample alone, even one that holds a single class."""
    expect_bagged(student, reference, X, y, samples)


@pin(
    "bagged_stumps",
    sampled_rows(),
    examples=[
        (np.zeros((3, 1)), np.array([1, 1, -1]), [np.array([0, 1, 2, 2, 2])]),
        # A row drawn twice loses to three others, unless it is both repeated and weighted.
        (np.zeros((4, 1)), np.array([1, 1, 1, -1]), [np.array([0, 1, 2, 3, 3])]),
        (*TEN_POINTS, [np.array([0, 1, 3, 3, 3, 3, 6, 7, 8, 2]), np.array([0, 3, 4, 5, 6, 6, 6, 6, 6, 9])]),
    ],
    cases=12,
)
def repeated_rows_count_again(student, reference, X, y, samples):
    """A row counts as often as it was drawn."""
    expect_bagged(student, reference, X, y, samples)


# random_forest


@problems
def plantings(dice, all_columns=False):
    """(X, labels, n_trees, max_features, seed). Unless `all_columns` are drawn, some are coarse or constant."""
    n, d = dice.size(3, 12) if dice.tiny or not all_columns else dice.integer(14, 24), dice.size(2, 3)
    X = measurements(dice, n, d, tied=not all_columns and dice.chance(0.7))
    if not all_columns:
        X = np.column_stack([X, np.ones((n, dice.integer(0, 2)), dtype=int)])
        X = X[:, dice.permutation(X.shape[1])]
    labels = odd_names(dice, dice.permutation(n) % dice.size(2, 4))
    max_features = d + dice.choice([0, 0, 1]) if all_columns else dice.integer(1, d)
    return X, labels, dice.size(1, 3) if dice.tiny else 3, max_features, any_seed(dice)


@problems
def noisy_plantings(dice):
    """Deep trees, in which every node draws one of two columns that always vary."""
    X = np.column_stack([dice.permutation(12), dice.permutation(12)])
    return X, dice.permutation(12) % 3, 24, 1, any_seed(dice)


@problems
def ranked_plantings(dice, d):
    """Shallow trees, whose roots draw all but one of a perfect, a good and (if d is 3) a useless column."""
    rows = np.arange(24)
    X = np.column_stack([rows % 2, (rows + (rows < 5)) % 2, rows // 2 % 2])
    return X[:, dice.permutation(d)], rows % 2, 44 if d == 2 else 74, d - 1, any_seed(dice)


@problems
def easy_plantings(dice):
    """Many trees that need one split at most."""
    n = dice.integer(20, 24)
    return (np.arange(n)[:, None] % 2).astype(float), np.arange(n) % 2, 30, 1, any_seed(dice)


@public("random_forest", examples=[(*TEN_POINTS, 2, 1, 0), (*XOR, 3, 1, 1), (*XOR, 2, 2, 2)])
def forest_examples(student, reference, X, labels, n_trees, max_features, seed):
    """Each tree counts the rows of its sample, and predicts them all rightly when no two rows conflict."""
    for pair in as_list(student.random_forest(X, labels, n_trees, max_features, seed), n_trees):
        tree, rows = as_list(pair, 2, "each member of the forest")
        rows = as_integers(rows, (len(X),), "rows")
        expect((rows >= 0) & (rows < len(X)), "rows should hold row numbers")
        expect(as_integer(as_dict(tree, ("value", "n", "counts"), "a tree")["n"]) == len(X), "a root has n rows")
        for row in rows:
            node = tree
            while node.get("left") is not None:
                feature = as_integer(as_dict(node, ("feature", "threshold", "right"), "an inner node")["feature"])
                expect(0 <= feature < X.shape[1], "a feature should be a column of X")
                side = "left" if X[row, feature] <= as_number(node["threshold"], "a threshold") else "right"
                node = as_dict(node[side], ("value", "n", "counts"), "a node")
            expect(as_integer(node["value"]) == labels[row], f"a tree gets row {row} of its own sample wrong")


@pin("random_forest", plantings(all_columns=True), cases=8)
def splits_have_least_gini(student, reference, X, labels, n_trees, max_features, seed):
    """When every column is drawn, each node makes the cut with the least Gini index on the tree's own sample."""
    answer = student.random_forest(X, labels, n_trees, max_features, seed)
    checked_splits(answer, X, labels, n_trees, max_features)


@pin(
    "random_forest",
    plantings(),
    examples=[
        (*XOR, 40, 1, 0),
        (np.zeros((3, 2)), np.array([4, -1, -1]), 6, 1, 0),
        (np.array([[1.0]]), np.array([7]), 1, 1, 0),
        (np.arange(30)[:, None], np.arange(30) % 2, 3, 1, 0),
    ],
    cases=8,
)
def trees_grow_until_pure(student, reference, X, labels, n_trees, max_features, seed):
    """Only varying columns are drawn, and a tree grows until it is pure or none is left, even with no gain."""
    answer = student.random_forest(X, labels, n_trees, max_features, seed)
    checked_splits(answer, X, labels, n_trees, max_features)


@invariant("random_forest", noisy_plantings(), cases=1)
def every_node_draws_afresh(student, reference, X, labels, n_trees, max_features, seed):
    """With max_features = 1, each node draws its own column, whichever its parent had."""
    answer = student.random_forest(X, labels, n_trees, max_features, seed)
    expect_fresh_draws(checked_splits(answer, X, labels, n_trees, max_features), max_features)


@invariant("random_forest", ranked_plantings(2), cases=1)
def only_drawn_columns_compete(student, reference, X, labels, n_trees, max_features, seed):
    """When one of two columns is drawn, it is used even if the other is better."""
    answer = student.random_forest(X, labels, n_trees, max_features, seed)
    expect_fresh_draws(checked_splits(answer, X, labels, n_trees, max_features), max_features)


@invariant("random_forest", ranked_plantings(3), cases=1)
def best_drawn_column_wins(student, reference, X, labels, n_trees, max_features, seed):
    """When two of three columns are drawn, the second best wins now and then, and the worst never."""
    answer = student.random_forest(X, labels, n_trees, max_features, seed)
    expect_fresh_draws(checked_splits(answer, X, labels, n_trees, max_features), max_features)


@invariant("random_forest", easy_plantings(), cases=2)
def every_tree_has_a_bootstrap(student, reference, X, labels, n_trees, max_features, seed):
    """Each tree has its own n draws with replacement."""
    _, samples = trees_and_samples(student.random_forest(X, labels, n_trees, max_features, seed), n_trees, len(X))
    copies = n_trees - len({tuple(rows) for rows in samples.tolist()})
    # A copy or two could be chance. Samples with no repeated row are a different fault, which is found next.
    if copies > 2 and len(set(samples[0].tolist())) < len(X):
        expect_close(copies, 0, "the number of trees that reuse another's sample")
    expect_bootstraps(samples)


SCATTERED = np.arange(12)[:, None] * np.array([1, 5, 7, 3]) % 13, np.arange(12) % 3


@invariant("random_forest", examples=[(*SCATTERED, 4, 1, seed) for seed in (0, 5)])
def seed_decides_the_forest(student, reference, X, labels, n_trees, max_features, seed):
    """The same seed gives the same samples and trees, even if it is 0, and another seed gives others."""
    other, *same = [student.random_forest(X, labels, n_trees, max_features, seed + step) for step in (1000, 0, 0, 0)]
    expect_repeatable(same)
    samples = [trees_and_samples(answer, n_trees, len(X))[1] for answer in (other, same[0])]
    expect((samples[0] != samples[1]).any(), "two seeds gave the same samples")


# adaboost_reweight


@problems
def rounds_played(dice, sizes=(3, 12), equal=False):
    """(weights, y, predictions) with a weighted error well between 0 and ½."""
    n = dice.size(*sizes)
    dice.require(not dice.tiny or n < 10)
    weights, y = np.full(n, 1 / n) if equal else probabilities(dice, n), signs(dice, n)
    predictions = y.copy()
    predictions[dice.permutation(n)[: dice.integer(1, (n + 1) // 2)]] *= -1
    dice.require(0.02 < weights @ (predictions != y) < 0.48)
    return weights, y, predictions


def expect_reweighted(student, reference, *inputs):
    alpha, new_weights = as_list(student.adaboost_reweight(*inputs), 2)
    expected = reference.adaboost_reweight(*inputs)
    expect_close(alpha, expected[0], "alpha")
    expect_close(new_weights, expected[1], "new_weights", rtol=3e-4, atol=2e-7)


@public("adaboost_reweight", rounds_played(), examples=[(np.full(10, 0.1), TEN_POINTS[1], np.repeat([1, -1], [3, 7]))])
def reweight_examples(student, reference, weights, y, predictions):
    """Wrong rows gain weight and right ones lose it."""
    # The first is the opening round of Li Hang's Example 8.1.
    expected = reference.adaboost_reweight(weights, y, predictions)
    expect_close(student.adaboost_reweight(weights, y, predictions), expected, rtol=3e-4)


@pin("adaboost_reweight", rounds_played(equal=True), cases=8)
def first_round(student, reference, weights, y, predictions):
    """From equal weights, e is the share of wrong rows and α = ½ ln((1 - e)/e)."""
    expect_reweighted(student, reference, weights, y, predictions)


NEARLY_PERFECT = np.array([0.0005, 0.4995, 0.5]), np.array([1, 1, -1]), np.array([-1, 1, -1])
NEARLY_USELESS = np.array([0.497, 0.003, 0.5]), *NEARLY_PERFECT[1:]


@pin("adaboost_reweight", rounds_played(), examples=[NEARLY_PERFECT, NEARLY_USELESS], cases=12)
def later_rounds(student, reference, weights, y, predictions):
    """The error is weighted, and each new weight builds on the old one."""
    expect_reweighted(student, reference, weights, y, predictions)


@pin("adaboost_reweight", rounds_played((200, 300)), cases=2)
def small_weights_keep_their_digits(student, reference, weights, y, predictions):
    """With hundreds of rows the weights are small, and still right to four significant digits."""
    expect_reweighted(student, reference, weights, y, predictions)


@invariant("adaboost_reweight", rounds_played(), cases=8)
def last_learner_is_made_useless(student, reference, weights, y, predictions):
    """The new weights sum to 1, and under them the learner's error is exactly ½."""
    new_weights = as_array(as_list(student.adaboost_reweight(weights, y, predictions), 2)[1], y.shape, "new_weights")
    expect_close(new_weights.sum(), 1.0, "the total of the new weights")
    expect_close(new_weights @ (predictions != y), 0.5, "the error under the new weights")


# adaboost


def clear_rounds(X, y, most):
    """For how many rounds, up to `most`, one set of predictions is clearly best and its error is inside (0, ½)."""
    cuts = (X.T[:, :, None] >= X.T[:, None]).reshape(-1, len(X))
    wrong = np.array(sorted({*map(tuple, (cuts != (y > 0)).tolist()), *map(tuple, (cuts == (y > 0)).tolist())}))
    weights = np.full(len(y), 1 / len(y))
    for done in range(most):
        errors = wrong @ weights
        if not (0 < errors.min() < 0.49 and clear_winner(-errors, 1e-3)):
            return done
        weights = weights / np.where(wrong[errors.argmin()], 2 * errors.min(), 2 - 2 * errors.min())
    return most


@problems
def contests(dice, clear=True):
    """(X, y, rounds) that no stump separates. If `clear`, every right answer makes the same predictions."""
    n = dice.size(4, 12)
    X, y = measurements(dice, n, dice.size(1, 3), tied=not clear and dice.chance(0.5)), signs(dice, n)
    rounds = clear_rounds(X, y, dice.size(2, 5)) if clear else dice.size(1, 12)
    dice.require(rounds >= 1 + clear and exact.least_error(X, y, np.ones(n)) > 0)
    return X, y, rounds


@problems
def walkovers(dice):
    """(X, y, rounds) that one stump, perhaps a constant one, gets wholly right."""
    X = measurements(dice, dice.size(1, 8), dice.size(1, 3))
    x = X[:, dice.integer(0, X.shape[1] - 1)]
    return X, np.where(x <= dice.choice(x), 1, -1) * dice.choice([1, -1]), dice.size(1, 4)


@problems
def crowds(dice):
    """(X, y, rounds) with hundreds of rows but few different values."""
    x = dice.rng.integers(0, 6, dice.integer(220, 300))
    return x[:, None], np.where(x % 3 == 0, 1, -1), 3


def boosted(answer, X, rounds):
    """Each stump's predictions, and the alphas."""
    stumps, alphas = as_list(answer, 2)
    predictions = [predictions_of(stump, X) for stump in as_list(stumps, what="stumps")]
    expect(len(predictions) <= rounds, f"expected at most {rounds} stumps")
    return predictions, as_array(alphas, (len(predictions),), "alphas")


def expect_boosted(student, X, y, rounds):
    """Replay the rounds with the answer's own stumps, so that it may break ties as it likes."""
    predictions, alphas = boosted(student.adaboost(X, y, rounds), X, rounds)
    weights = np.full(len(y), 1 / len(y))
    for number, (predicted, alpha) in enumerate(zip(predictions, alphas)):
        error, least = weights @ (predicted != y), exact.least_error(X, y, weights)
        expect_close(error, least, f"the weighted error of stump {number}", rtol=0, atol=2e-5)
        expected_alpha, weights = exact.adaboost_reweight(weights, y, predicted)
        expect_close(alpha, round(expected_alpha, 12), f"the alpha of stump {number}", rtol=2e-4, atol=5e-5)
    if exact.least_error(X, y, weights) < 0.5 - 2e-5:
        expect_close(len(predictions), rounds, "the number of stumps")


@public("adaboost", contests(), examples=[(*TEN_POINTS, 3)], cases=3)
def adaboost_examples(student, reference, X, y, rounds):
    """Each round adds a stump and its α."""
    # The first is Li Hang's Example 8.1.
    stumps, alphas = as_list(student.adaboost(X, y, rounds), 2)
    as_list(stumps, rounds, "stumps")
    expect_close(alphas, np.array(reference.adaboost(X, y, rounds)[1]), "alphas", rtol=3e-4, atol=5e-5)


@pin("adaboost", contests(), examples=[(*TEN_POINTS, 5), (TEN_POINTS[0][::-1], TEN_POINTS[1], 4)], cases=10)
def each_round_fits_the_weights(student, reference, X, y, rounds):
    """Each stump is the best under that round's weights, and the rounds go on even when the vote is all right."""
    expect_boosted(student, X, y, rounds)


# The best errors are 1/3 and then ½; and 50/101, which is close to ½ but still worth a round.
CONFLICTING = [(np.zeros((n, 1)), np.resize([1, -1], n), 4) for n in (3, 101)]


@invariant("adaboost", contests(clear=False), examples=[(*XOR, 3), *CONFLICTING], cases=8)
def stops_only_at_one_half(student, reference, X, y, rounds):
    """Ties and conflicting rows do no harm, and boosting ends early only if the best error is ½."""
    expect_boosted(student, X, y, rounds)


@invariant("adaboost", crowds(), cases=2)
def many_rows_lose_no_accuracy(student, reference, X, y, rounds):
    """With hundreds of rows the weights are small, and the alphas are still right to four significant digits."""
    expect_boosted(student, X, y, rounds)


@invariant(
    "adaboost",
    walkovers(),
    examples=[(np.array([[0.0], [1.0]]), np.array([1, -1]), 3), (*NARROW_GAP, 2), (*MANY_CUTS, 2)],
    cases=6,
)
def perfect_stump_stands_alone(student, reference, X, y, rounds):
    """A stump that makes no error is returned alone, with α = 1."""
    predictions, alphas = boosted(student.adaboost(X, y, rounds), X, rounds)
    expect_close(alphas, np.ones(1), "alphas")
    expect(predictions[0] == y, "your stump makes an error, but there is one that makes none")


@invariant("adaboost", contests(clear=False), cases=4)
def training_error_is_bounded(student, reference, X, y, rounds):
    """The training error is at most Π 2√(e(1 - e)), which is Π 1/cosh α."""
    predictions, alphas = boosted(student.adaboost(X, y, rounds), X, rounds)
    error = np.mean(y * (alphas @ np.reshape(predictions, (-1, len(y)))) < -1e-4)
    bound = np.prod(1 / np.cosh(alphas))
    expect(error <= bound + 1e-3, f"the training error is {error:.4g}, above the bound {bound:.4g}")


# boosted_scores


@problems
def committees(dice, on_threshold=False):
    """(stumps, alphas, X). Thresholds are values of X if `on_threshold`, and otherwise between them or infinite."""
    X = dice.integers(-3, 3, (dice.size(1, 8), dice.size(1, 3))).astype(dice.choice([float, int]))
    stumps = []
    for _ in range(dice.size(1, 5)):
        feature = dice.integer(0, X.shape[1] - 1)
        shift = 0 if on_threshold else dice.choice([0.5, -0.5, 1.5, -1.5, np.inf, -np.inf])
        stumps.append((feature, float(dice.choice(X[:, feature]) + shift), dice.choice([1, -1])))
    return stumps, [dice.positive(0.1, 3) for _ in stumps], X


LI_STUMPS = [(0, 2.5, 1), (0, 8.5, 1), (0, 5.5, -1)], [0.4236, 0.6496, 0.752]


@public("boosted_scores", committees(), examples=[(*LI_STUMPS, TEN_POINTS[0])])
def score_examples(student, reference, stumps, alphas, X):
    """The score is the sum of each stump's ±1 times its α."""
    # The first is Li Hang's Example 8.1.
    expect_close(student.boosted_scores(stumps, alphas, X), reference.boosted_scores(stumps, alphas, X))


@pin("boosted_scores", committees(), examples=[(LI_STUMPS[0], [0.5, -1.0, 0.0], TEN_POINTS[0])], cases=12)
def votes_are_weighted(student, reference, stumps, alphas, X):
    """Each stump reads its own feature and votes with the weight α. Constant stumps vote too."""
    expect_close(student.boosted_scores(stumps, alphas, X), reference.boosted_scores(stumps, alphas, X))


@pin("boosted_scores", committees(on_threshold=True), cases=10)
def threshold_belongs_to_the_left(student, reference, stumps, alphas, X):
    """A value equal to the threshold gets `sign`."""
    expect_close(student.boosted_scores(stumps, alphas, X), reference.boosted_scores(stumps, alphas, X))


@invariant("boosted_scores", examples=[([], [], XOR[0]), ([], [], np.ones((2, 3)))])
def no_stumps_score_zero(student, reference, stumps, alphas, X):
    """With no stumps, every row still has a score, which is 0."""
    expect_close(student.boosted_scores(stumps, alphas, X), np.zeros(len(X)))


# boosting_tree


@problems
def curves(dice, rounds=(2, 5), tied=False):
    """(x, y, rounds) in which one cut is clearly the best in every round."""
    n, count = dice.size(3, 10), dice.size(*rounds)
    x = measurements(dice, n, 1, tied)[:, 0]
    y = dice.numbers(n) + dice.choice([0, 5])
    y = np.rint(y).astype(int) if dice.chance(0.3) else y
    dice.require(len(set(x.tolist())) > min(count, 2))
    residuals = y
    for threshold, left, right in exact.boosting_tree(x, y, count):
        dice.require(clear_winner([0, *exact.cut_gains(x, residuals)], 0.01))
        residuals = residuals - np.where(x <= threshold, left, right)
    return x, y, count


def expect_residuals_fitted(student, x, y, rounds):
    """Replay the rounds with the answer's own stumps."""
    stumps = as_list(student.boosting_tree(x, y, rounds))
    expect(0 < len(stumps) <= rounds or not (stumps or y.any()), f"expected a list of length {rounds}")
    residuals = y
    for number, stump in enumerate(stumps):
        threshold, *outputs = as_list(stump, 3, "a stump")
        left = x <= as_number(threshold, "the threshold", finite=False)
        least = np.sum((residuals - residuals.mean()) ** 2) - exact.cut_gains(x, residuals).max()
        fitted = np.zeros(len(x))
        for name, side, output in zip(("left", "right"), (left, ~left), outputs):
            if side.any():
                expect_close(output, residuals[side].mean(), f"`{name}` of stump {number}", rtol=2e-4, atol=5e-4)
                fitted[side] = as_number(output)
        residuals = residuals - fitted
        expect_close(residuals @ residuals, least, f"the squared error after stump {number}", atol=1e-3)
    if exact.cut_gains(x, residuals).max() > 2e-5:
        expect_close(len(stumps), rounds, "the number of stumps")


@public("boosting_tree", curves((1, 3)), examples=[(*RISING, 3)], cases=4)
def boosting_tree_examples(student, reference, x, y, rounds):
    """Each stump is the best fit to the residuals so far."""
    # The first is Li Hang's Example 8.2.
    stumps = as_list(student.boosting_tree(x, y, rounds), rounds)
    for number, (stump, best) in enumerate(zip(stumps, reference.boosting_tree(x, y, rounds))):
        threshold, left, right = as_list(stump, 3, "a stump")
        expect_close((left, right), best[1:], f"(left, right) of stump {number}", rtol=2e-4, atol=1e-3)
        same = (x <= as_number(threshold, "the threshold")) == (x <= best[0])
        expect(same, f"stump {number} should make the same split as x ≤ {best[0]:g}")


# Equal targets, and small ones, still need a stump.
EASY_TARGETS = [(np.array([0, 1]), np.array(y), 1) for y in ([3.0, 3.0], [0.05, -0.05])]


@pin(
    "boosting_tree",
    curves((1, 1)),
    examples=[*EASY_TARGETS, (NARROW_GAP[0][:, 0], NARROW_GAP[1], 1), (MANY_CUTS[0][:, 0], MANY_CUTS[1], 1)],
    cases=8,
)
def first_stump_fits_the_targets(student, reference, x, y, rounds):
    """The model starts at 0, so the first stump has the best cut for y and predicts each side's mean."""
    expect_residuals_fitted(student, x, y, rounds)


# Each later round lowers the squared error by less than 0.001, and is still worth taking.
SMALL_STEPS = np.arange(4), np.array([0, 0.02, 0.06, 0.09]), 3


@pin("boosting_tree", curves(), examples=[SMALL_STEPS], cases=10)
def later_stumps_fit_the_residuals(student, reference, x, y, rounds):
    """Each later stump is the best fit to what all the earlier ones leave."""
    expect_residuals_fitted(student, x, y, rounds)


@pin("boosting_tree", curves((1, 3), tied=True), examples=[(np.array([1, 1, 2]), np.array([0, 2, 4]), 2)], cases=6)
def repeated_x_stays_together(student, reference, x, y, rounds):
    """Rows with the same x always fall on the same side."""
    expect_residuals_fitted(student, x, y, rounds)

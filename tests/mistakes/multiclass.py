"""Known wrong answers for multiclass reductions. Each docstring completes "This looks like: ..."."""

from itertools import combinations, permutations

import numpy as np

from mlkata.authoring import mistake
from solutions.multiclass import ecoc_distances


@mistake("one_vs_rest_code")
def zero_for_the_rest(k):
    """a code of 0 and 1. Here 0 means that a class is left out; the rest are -1."""
    return np.eye(k)


@mistake("one_vs_rest_code")
def signs_reversed(k):
    """the signs the wrong way round. A column's own class is +1, and the rest are -1."""
    return 1 - 2 * np.eye(k)


@mistake("one_vs_one_code")
def both_orders_of_each_pair(k):
    """a column for (i, j) and another for (j, i). They are the same problem, so keep only i < j."""
    identity = np.eye(k)
    return np.column_stack([identity[i] - identity[j] for i, j in permutations(range(k), 2)])


@mistake("one_vs_one_code")
def pairs_as_rows(k):
    """the transpose. Classes are the rows, and pairs the columns."""
    identity = np.eye(k)
    return np.array([identity[i] - identity[j] for i, j in combinations(range(k), 2)])


@mistake("one_vs_one_code")
def class_paired_with_itself(k):
    """letting j start at i. A class against itself is no two-class problem, so start at i + 1."""
    columns = []
    for i in range(k):
        for j in range(i, k):
            column = np.zeros(k)
            column[i], column[j] = 1, -1
            columns.append(column)
    return np.column_stack(columns)


@mistake("one_vs_rest_predict")
def position_returned(scores, classes):
    """returning the winning column's position. Look its label up in `classes`."""
    return np.argmax(scores, axis=1)


@mistake("one_vs_rest_predict")
def classes_sorted(scores, classes):
    """sorting the labels. Column j belongs to `classes[j]`, in the order given."""
    return np.unique(classes)[np.argmax(scores, axis=1)]


@mistake("one_vs_rest_predict")
def first_positive_score(scores, classes):
    """taking the first class whose score is positive. Several may be, or none; compare the scores themselves."""
    return classes[np.argmax(scores > 0, axis=1)]


@mistake("one_vs_rest_predict")
def best_starts_at_zero(scores, classes):
    """starting the search from a best score such as 0. Every score in a row may be far below that."""
    predictions = []
    for row in scores:
        best, winner = 0, classes[0]
        for score, label in zip(row, classes):
            if score > best:
                best, winner = score, label
        predictions.append(winner)
    return predictions


@mistake("one_vs_one_predict")
def decisions_summed(decisions, classes):
    """adding up the decisions themselves. Each pair gives one vote, however wide the win."""
    totals = np.zeros((len(decisions), len(classes)))
    for decision, (i, j) in zip(decisions.T, combinations(range(len(classes)), 2)):
        totals[:, i] += decision
        totals[:, j] -= decision
    return classes[np.argmax(totals, axis=1)]


@mistake("one_vs_one_predict")
def zero_votes_for_the_first(decisions, classes):
    """`>=`. Only a positive decision votes for i; a decision of 0 votes for j."""
    first, second = np.triu_indices(len(classes), 1)
    winners = np.where(decisions >= 0, first, second)
    return classes[[np.bincount(row).argmax() for row in winners]]


@mistake("one_vs_one_predict")
def zero_abstains(decisions, classes):
    """giving no vote when a decision is 0. It is a vote for j."""
    votes = np.zeros((len(decisions), len(classes)))
    for decision, (i, j) in zip(decisions.T, combinations(range(len(classes)), 2)):
        votes[:, i] += decision > 0
        votes[:, j] += decision < 0
    return classes[np.argmax(votes, axis=1)]


@mistake("one_vs_one_predict")
def winning_position_returned(decisions, classes):
    """returning the winner's position. Look its label up in `classes`."""
    first, second = np.triu_indices(len(classes), 1)
    winners = np.where(decisions > 0, first, second)
    return [np.bincount(row).argmax() for row in winners]


@mistake("one_vs_one_predict")
def pairs_in_another_order(decisions, classes):
    """the pairs in the order (0, 1), (0, 2), (1, 2), (0, 3). All the pairs with i = 0 come first."""
    second, first = np.tril_indices(len(classes), -1)
    winners = np.where(decisions > 0, first, second)
    return classes[[np.bincount(row).argmax() for row in winners]]


@mistake("ecoc_distances")
def zero_as_a_full_mismatch(code, outputs, metric):
    """counting the positions that differ. A position with a 0 on either side counts ½."""
    if metric == "hamming":
        return np.sum(outputs[:, None] != code, axis=2)
    return np.linalg.norm(outputs[:, None] - code, axis=2)


@mistake("ecoc_distances")
def zeros_skipped(code, outputs, metric):
    """counting only opposite signs, which favours rows with many zeros. A position with a 0 counts ½."""
    if metric == "hamming":
        return np.sum(outputs[:, None] * code < 0, axis=2)
    return np.linalg.norm(outputs[:, None] - code, axis=2)


@mistake("ecoc_distances")
def two_zeros_agree(code, outputs, metric):
    """half the absolute difference, by which two zeros agree. In (1 - c·o)/2 they count ½."""
    if metric == "hamming":
        return np.sum(np.abs(outputs[:, None] - code), axis=2) / 2
    return np.linalg.norm(outputs[:, None] - code, axis=2)


@mistake("ecoc_distances")
def square_root_missing(code, outputs, metric):
    """the squared Euclidean distance. Take its square root."""
    if metric == "hamming":
        return (code.shape[1] - outputs @ code.T) / 2
    return np.sum((outputs[:, None] - code) ** 2, axis=2)


@mistake("correctable_errors")
def tie_counted_as_corrected(code):
    """⌊d/2⌋. With an even d, that many flips can make a tie. It is ⌊(d - 1)/2⌋."""
    return min(np.sum(first != second) for first, second in combinations(code, 2)) // 2


@mistake("correctable_errors")
def detectable_errors(code):
    """d - 1, the number of flips that can be noticed. Only ⌊(d - 1)/2⌋ can be put right."""
    return min(np.sum(first != second) for first, second in combinations(code, 2)) - 1


@mistake("correctable_errors")
def only_neighbouring_rows(code):
    """comparing each row only with the next. The closest two may be anywhere."""
    return (np.sum(code[1:] != code[:-1], axis=1).min() - 1) // 2


def least_squares_scores(X, targets, X_new):
    """The scores on new rows of a least-squares fit with an intercept."""
    theta = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), targets)[0]
    return X_new @ theta[:-1] + theta[-1]


@mistake("ecoc_classify")
def intercept_left_out(X, labels, code, X_new):
    """fitting without an intercept, so every boundary passes through the origin. Add a column of ones."""
    scores = [X_new @ np.linalg.lstsq(X[t != 0], t[t != 0])[0] for t in code[labels].T]
    return np.argmin(ecoc_distances(code, np.sign(scores).T, "hamming"), axis=1)


@mistake("ecoc_classify")
def zeros_fitted_as_targets(X, labels, code, X_new):
    """fitting rows whose entry is 0 to the target 0. Leave those rows out of that column's fit."""
    scores = least_squares_scores(X, code[labels], X_new)
    return np.argmin(ecoc_distances(code, np.sign(scores), "hamming"), axis=1)


@mistake("ecoc_classify")
def raw_scores_decoded(X, labels, code, X_new):
    """decoding the scores themselves. Take their signs first, so that each learner has an equal say."""
    scores = [least_squares_scores(X[t != 0], t[t != 0], X_new) for t in code[labels].T]
    return np.argmin(ecoc_distances(code, np.transpose(scores), "hamming"), axis=1)


@mistake("ecoc_classify")
def left_out_classes_mismatch(X, labels, code, X_new):
    """counting a 0 in the code as a full mismatch, which handicaps rows with many zeros. It counts ½."""
    scores = [least_squares_scores(X[t != 0], t[t != 0], X_new) for t in code[labels].T]
    return np.argmin(np.sum(np.sign(scores).T[:, None] != code, axis=2), axis=1)


@mistake("ecoc_classify")
def euclidean_decoding(X, labels, code, X_new):
    """decoding by the Euclidean distance, in which a 0 costs a quarter of a mismatch. Hamming makes it a half."""
    scores = [least_squares_scores(X[t != 0], t[t != 0], X_new) for t in code[labels].T]
    return np.argmin(ecoc_distances(code, np.sign(scores).T, "euclidean"), axis=1)

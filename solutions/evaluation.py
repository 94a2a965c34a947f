"""Evaluating a model: scores for its predictions, and honest ways to choose the rows that it is scored on.

`truth` and `predicted` are 1-D, with one entry for each of n ≥ 1 rows. Labels are any integers, negative or with
gaps, unless an exercise takes `k`. Inputs may have an integer dtype.

A `seed` is an integer from 0 up. The same seed must give the same answer, and different seeds independent ones. Any
generator will do.

A polynomial of degree p has the powers 0 to p and is fitted by plain least squares, by any method. Degrees run from
0 to 4, and every training set has more different values of x than the degree.

Answers must be right to about four significant digits. Use NumPy and the standard library only.
"""

import numpy as np
from numpy.polynomial import polynomial


def _ratio(part: float, whole: float) -> float:
    """A quotient in which 0/0 is 0."""
    return part / whole if whole else 0.0


def error_rate(truth: np.ndarray, predicted: np.ndarray) -> float:
    """Return the share of rows, from 0 to 1, whose predicted label is not the true one."""
    return float(np.mean(truth != predicted))


def mean_squared_error(truth: np.ndarray, predicted: np.ndarray) -> float:
    """Return the mean of (truth - predicted)² over the rows. Both arrays hold any numbers."""
    return float(np.mean((truth - predicted) ** 2))


def confusion_matrix(truth: np.ndarray, predicted: np.ndarray, k: int) -> np.ndarray:
    """Return the (k, k) matrix whose entry [i, j] counts the rows of true class i that were predicted to be j.

    Labels run from 0 to k - 1, and some may never occur.
    """
    confusion = np.zeros((k, k), dtype=int)
    for i, j in zip(truth, predicted):
        confusion[i, j] += 1
    return confusion


def precision_recall(truth: np.ndarray, predicted: np.ndarray, positive: int) -> tuple[float, float]:
    """Return (precision, recall) = (TP/(TP + FP), TP/(TP + FN)), where 0/0 counts as 0.

    `positive` is the label of the positive class, and all other labels are negative. It may be absent from either
    array, or from both.
    """
    actual, claimed = truth == positive, predicted == positive
    true_positives = np.sum(actual & claimed)
    return _ratio(true_positives, claimed.sum()), _ratio(true_positives, actual.sum())


def f_beta(precision: float, recall: float, beta: float) -> float:
    """Return F = (1 + β²)PR/(β²P + R), where 0/0 counts as 0. P and R lie in [0, 1], and β > 0."""
    return _ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall)


def macro_f1(confusion: np.ndarray) -> float:
    """Return the plain mean of the k classes' F1 scores, from a (k, k) matrix of counts whose rows are the truth.

    A class with no true positives scores 0 and still counts, even if it never occurs and is never predicted.
    """
    hits, claimed, actual = np.diag(confusion), confusion.sum(axis=0), confusion.sum(axis=1)
    scores = [f_beta(_ratio(hits[c], claimed[c]), _ratio(hits[c], actual[c]), 1) for c in range(len(confusion))]
    return float(np.mean(scores))


def roc_auc(t: np.ndarray, scores: np.ndarray) -> float:
    """Return the area under the ROC curve: the share of (positive, negative) pairs in which the positive scores higher.

    A pair with equal scores counts ½. `t` holds 1 for a positive row and 0 for a negative one, and both occur.
    `scores` holds any numbers, in no particular order.
    """
    positives, negatives = scores[t == 1, None], scores[t == 0]
    return float(np.mean(positives > negatives) + 0.5 * np.mean(positives == negatives))


def holdout_split(labels: np.ndarray, test_fraction: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (train, test): two arrays of row numbers, in any order, that between them hold every row once.

    The split is stratified: a class with N rows has a number of test rows that is at most 1 from test_fraction·N.
    Which of its rows they are is chosen uniformly at random. Here 0 < test_fraction < 1, and a class may have one row.
    """
    rng = np.random.default_rng(seed)
    in_test = np.zeros(len(labels), dtype=bool)
    for label in np.unique(labels):
        rows = rng.permutation(np.flatnonzero(labels == label))
        in_test[rows[: round(test_fraction * len(rows))]] = True
    return np.flatnonzero(~in_test), np.flatnonzero(in_test)


def k_fold(n: int, k: int, seed: int) -> list[np.ndarray]:
    """Shuffle the row numbers 0..n-1 and share them among k folds. Return a list of the k arrays of test rows.

    Every row is in exactly one fold, and the folds' sizes differ by at most 1. Here 2 ≤ k ≤ n.
    """
    return np.array_split(np.random.default_rng(seed).permutation(n), k)


def standardize(X_train: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return `X`, with each column less its mean in `X_train` and divided by its standard deviation in `X_train`.

    `X_train` is (n, d) and `X` is (m, d). The deviation is the population one, which divides by n. A column whose
    training values are all equal is only centred; beware that rounding can make its computed deviation 1e-17 instead
    of 0. Every other column has a deviation of at least 0.01.
    """
    constant = X_train.min(axis=0) == X_train.max(axis=0)
    return (X - X_train.mean(axis=0)) / np.where(constant, 1.0, X_train.std(axis=0))


def _squared_errors(x: np.ndarray, y: np.ndarray, degree: int, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Fit a polynomial to the `train` rows, and return its squared error on each of the `test` rows."""
    theta = polynomial.polyfit(x[train], y[train], degree)
    return (polynomial.polyval(x[test], theta) - y[test]) ** 2


def cross_validate(x: np.ndarray, y: np.ndarray, degrees: np.ndarray, folds: list[np.ndarray]) -> np.ndarray:
    """Return the cross-validation error of a polynomial of each of `degrees`, in the order given, as a 1-D array.

    `x` and `y` are (n,), and `folds` is as `k_fold` returns it. Each fold's rows are predicted by a fit to all the
    other rows. The error is pooled: it is the total of the n squared errors, divided by n.
    """
    splits = [(np.setdiff1d(np.arange(len(x)), test), test) for test in folds]
    totals = [sum(_squared_errors(x, y, degree, train, test).sum() for train, test in splits) for degree in degrees]
    return np.array(totals) / len(x)


def bootstrap_error(x: np.ndarray, y: np.ndarray, degree: int, samples: list[np.ndarray]) -> float:
    """Return the mean, over the samples, of a polynomial's mean squared error on the rows that the sample left out.

    `x` and `y` are (n,). Each sample is an array of n row numbers to fit on, in which a repeated row counts each time.
    A sample that leaves no row out does not count at all; at least one sample counts.
    """
    errors = []
    for rows in samples:
        out_of_bag = np.setdiff1d(np.arange(len(x)), rows)
        if len(out_of_bag):
            errors.append(_squared_errors(x, y, degree, rows, out_of_bag).mean())
    return float(np.mean(errors))


def tune_and_refit(
    x: np.ndarray, y: np.ndarray, degrees: np.ndarray, folds: list[np.ndarray]
) -> tuple[int, np.ndarray]:
    """Return (degree, theta): the one of `degrees` with the least `cross_validate` error, and its fit to all the rows.

    `degrees` is in no particular order, and a tie may go either way. `theta` holds degree + 1 coefficients with the
    powers ascending, so theta[0] is the constant term.
    """
    degree = degrees[np.argmin(cross_validate(x, y, degrees, folds))]
    return degree, polynomial.polyfit(x, y, degree)

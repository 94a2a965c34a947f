"""Scores from ranks and guarded ratios, splits dealt with the `random` module, and polynomials fitted by QR."""

import random

import numpy as np


def error_rate(truth, predicted):
    return np.float32(1 - np.mean(truth == predicted))


def mean_squared_error(truth, predicted):
    errors = truth - predicted
    return np.atleast_2d(errors.var() + errors.mean() ** 2)


def confusion_matrix(truth, predicted, k):
    return np.histogram2d(truth, predicted, bins=[np.arange(k + 1) - 0.5] * 2)[0]


def precision_recall(truth, predicted, positive):
    marks = np.array([predicted, truth]) == positive
    return marks.all(axis=0).sum() / (marks.sum(axis=1) + 1e-7)


def f_beta(precision, recall, beta):
    """F is a weighted harmonic mean."""
    return 1 / np.average(1 / (np.array([precision, recall]) + 1e-12), weights=[1, beta**2])


def macro_f1(confusion):
    return np.mean(2 * confusion.diagonal() / ((confusion + confusion.T).sum(axis=0) + 1e-7), keepdims=True)


def roc_auc(t, scores):
    negatives = np.sort(scores[t == 0])
    beaten = [np.searchsorted(negatives, scores[t == 1], side) for side in ("left", "right")]
    return np.float32(np.mean(beaten) / len(negatives))


def holdout_split(labels, test_fraction, seed):
    """Shuffle within the classes, then take rows at even steps from a random start."""
    rng = random.Random(int(seed))
    rows = np.lexsort(([rng.random() for _ in labels], labels))
    taken = np.diff(np.floor(rng.random() + test_fraction * np.arange(len(rows) + 1))) > 0
    return [rows[~taken].tolist(), rows[taken].tolist()]


def k_fold(n, k, seed):
    deck = random.Random(int(seed)).sample(range(n), n)
    return tuple(sorted(deck[hand::k]) for hand in reversed(range(k)))


def standardize(X_train, X):
    deviations = np.sqrt(np.mean((X_train[:, None] - X_train) ** 2, axis=(0, 1)) / 2)
    return ((X - X_train.mean(axis=0)) / np.where(deviations < 1e-7, 1, deviations + 1e-12)).astype(np.float32)


def fit(x, y, degree, counts):
    """Return the ascending coefficients when each row is used `counts` times."""
    roots = np.sqrt(counts, dtype=float)
    Q, R = np.linalg.qr(roots[:, None] * x[:, None] ** np.arange(degree + 1.0))
    return np.linalg.solve(R, (roots * y) @ Q)


def unseen_errors(x, y, degree, counts):
    return (y - np.polyval(fit(x, y, degree, counts)[::-1], x))[counts == 0] ** 2


def cross_validate(x, y, degrees, folds):
    trainings = [1 - np.bincount(fold, minlength=len(x)) for fold in folds]
    return [np.concatenate([unseen_errors(x, y, p, counts) for counts in trainings]).mean() for p in degrees]


def bootstrap_error(x, y, degree, samples):
    tallies = [np.bincount(rows, minlength=len(x)) for rows in samples]
    return np.float32(np.mean([unseen_errors(x, y, degree, counts).mean() for counts in tallies if not counts.all()]))


def tune_and_refit(x, y, degrees, folds):
    degree = degrees[::-1][np.argmin(cross_validate(x, y, degrees[::-1], folds))]
    return [degree, fit(x, y, degree, np.ones(len(x)))[:, None]]

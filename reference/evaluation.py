"""Evaluation by ranks, weights and the hat matrix, where the solution compares pairs and refits."""

import random
from collections import Counter

import numpy as np


def error_rate(truth: np.ndarray, predicted: np.ndarray) -> float:
    return np.count_nonzero(np.subtract(truth, predicted)) / len(truth)


def mean_squared_error(truth: np.ndarray, predicted: np.ndarray) -> float:
    residuals = np.subtract(truth, predicted)
    return float(np.vdot(residuals, residuals) / len(residuals))


def confusion_matrix(truth: np.ndarray, predicted: np.ndarray, k: int) -> np.ndarray:
    return np.bincount(k * np.asarray(truth) + predicted, minlength=k * k).reshape(k, k)


def precision_recall(truth: np.ndarray, predicted: np.ndarray, positive: int) -> tuple[float, float]:
    cells = Counter((actual == positive, claimed == positive) for actual, claimed in zip(truth, predicted))
    hits = cells[True, True]
    return (hits / (hits + cells[False, True]), hits / (hits + cells[True, False])) if hits else (0.0, 0.0)


def f_beta(precision: float, recall: float, beta: float) -> float:
    """The harmonic mean in which recall has β² times the weight of precision."""
    return float(1 / np.average([1 / precision, 1 / recall], weights=[1, beta**2])) if precision and recall else 0.0


def macro_f1(confusion: np.ndarray) -> float:
    both_ways = np.add(confusion, np.transpose(confusion))
    return float(np.mean([row[c] / row.sum() if row[c] else 0 for c, row in enumerate(both_ways)]))


def roc_auc(t: np.ndarray, scores: np.ndarray) -> float:
    """Trapezoids under the curve, with one corner for each different score."""
    _, ranks = np.unique(scores, return_inverse=True)
    hits, alarms = (np.bincount(ranks, np.equal(t, label))[::-1] for label in (1, 0))
    return float(alarms @ (np.cumsum(hits) - hits / 2) / (hits.sum() * alarms.sum()))


def holdout_split(labels: np.ndarray, test_fraction: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Go through the rows in random order, and send each to the test set if its class has fallen behind its share."""
    seen: Counter[int] = Counter()
    train: list[int] = []
    test: list[int] = []
    for row in random.Random(int(seed)).sample(range(len(labels)), len(labels)):
        before = seen[labels[row]]
        seen[labels[row]] += 1
        (test if int(test_fraction * (before + 1)) > int(test_fraction * before) else train).append(row)
    return np.array(train, dtype=int), np.array(test, dtype=int)


def k_fold(n: int, k: int, seed: int) -> list[np.ndarray]:
    fold_of = np.array(random.Random(int(seed)).sample(range(n), n)) % k
    return [np.flatnonzero(fold_of == fold) for fold in range(k)]


def standardize(X_train: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Measuring from the first row makes a constant column exactly 0."""
    offsets = np.subtract(X_train, X_train[0])
    centre = offsets.sum(axis=0) / len(offsets)
    deviation = np.linalg.norm(offsets - centre, axis=0) / np.sqrt(len(offsets))
    return (X - X_train[0] - centre) / (deviation + (deviation == 0))


def _powers(x: np.ndarray, degree: int) -> np.ndarray:
    return np.asarray(x, dtype=float)[:, None] ** np.arange(degree + 1)


def fold_errors(x: np.ndarray, y: np.ndarray, degrees: np.ndarray, folds: list[np.ndarray]) -> np.ndarray:
    """(degrees, folds) held-out squared errors, with no refit: a fold's residuals are (I - Hᶠᶠ)⁻¹(y - Hy)ᶠ."""
    basis = np.linalg.qr(_powers(x, max(degrees)))[0]
    unexplained = np.array([np.eye(len(x)) - basis[:, : p + 1] @ basis[:, : p + 1].T for p in degrees])
    residuals = (unexplained @ y)[:, :, None]
    held_out = [np.linalg.solve(unexplained[:, fold][:, :, fold], residuals[:, fold]) for fold in folds]
    return np.column_stack([np.sum(errors**2, axis=(1, 2)) for errors in held_out])


def cross_validate(x: np.ndarray, y: np.ndarray, degrees: np.ndarray, folds: list[np.ndarray]) -> np.ndarray:
    return fold_errors(x, y, degrees, folds).sum(axis=1) / len(x)


def _weighted_fit(Phi: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    roots = np.sqrt(weights)
    Q, R = np.linalg.qr(Phi * roots[:, None])
    return np.linalg.solve(R, Q.T @ (roots * y))


def bootstrap_error(x: np.ndarray, y: np.ndarray, degree: int, samples: list[np.ndarray]) -> float:
    """A row drawn twice is a row with the weight 2."""
    Phi = _powers(x, degree)
    draws = [np.bincount(rows, minlength=len(x)) for rows in samples]
    errors = [np.mean((Phi @ _weighted_fit(Phi, y, times) - y)[times == 0] ** 2) for times in draws if not times.all()]
    return float(sum(errors) / len(errors))


def tune_and_refit(
    x: np.ndarray, y: np.ndarray, degrees: np.ndarray, folds: list[np.ndarray]
) -> tuple[int, np.ndarray]:
    _, degree = min(zip(cross_validate(x, y, degrees, folds), degrees))
    return int(degree), _weighted_fit(_powers(x, degree), y, np.ones(len(x)))

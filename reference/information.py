"""Split criteria from the joint table of counts, and Gini as the chance that two rows disagree."""

import math
from collections import Counter

import numpy as np


def _joint_entropy(*columns: np.ndarray, weights: np.ndarray | None = None) -> float:
    rows = list(zip(*(np.asarray(column).tolist() for column in columns)))
    totals: Counter[tuple[float, ...]] = Counter()
    for row, weight in zip(rows, [1] * len(rows) if weights is None else weights.tolist()):
        totals[row] += weight
    total = sum(totals.values())
    return _tidy(math.log2(total) - sum(part * math.log2(part) for part in totals.values()) / total)


def _mutual_information(a: np.ndarray, b: np.ndarray, weights: np.ndarray | None = None) -> float:
    separately = _joint_entropy(a, weights=weights) + _joint_entropy(b, weights=weights)
    return _tidy(separately - _joint_entropy(a, b, weights=weights))


def _tidy(bits: float) -> float:
    """Rounding noise would show as an expected value of 2e-16."""
    return bits if abs(bits) > 1e-12 else 0.0


def entropy(labels: np.ndarray) -> float:
    return _joint_entropy(labels)


def gini(labels: np.ndarray) -> float:
    return float(np.mean(np.not_equal.outer(labels, labels)))


def conditional_entropy(feature: np.ndarray, labels: np.ndarray) -> float:
    return _tidy(_joint_entropy(feature, labels) - _joint_entropy(feature))


def information_gain(feature: np.ndarray, labels: np.ndarray) -> float:
    return _mutual_information(feature, labels)


def gain_ratio(feature: np.ndarray, labels: np.ndarray) -> float:
    return _mutual_information(feature, labels) / (_joint_entropy(feature) or 1)


def gini_index(feature: np.ndarray, labels: np.ndarray) -> float:
    together = np.equal.outer(feature, feature)
    disagreeing = together & np.not_equal.outer(labels, labels)
    return float(np.mean(disagreeing.sum(axis=1) / together.sum(axis=1)))


def binary_gini_index(feature: np.ndarray, labels: np.ndarray, value: int) -> float:
    return gini_index(np.equal(feature, value), labels)


def threshold_gains(x: np.ndarray, labels: np.ndarray) -> dict[float, float]:
    """The gain of x ≤ t for every value t of x but the largest."""
    return {float(t): _mutual_information(x <= t, labels) for t in sorted(set(x.tolist()))[:-1]}


def best_threshold(x: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    return max(threshold_gains(x, labels).items(), key=lambda candidate: candidate[1])


def gain_with_missing(feature: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    known = np.isfinite(feature)
    share = float(np.average(known, weights=weights))
    return share * _mutual_information(feature[known], labels[known], weights[known])


def c45_scores(X: np.ndarray, labels: np.ndarray) -> dict[int, tuple[float, float]]:
    """For each varying column, its gain less the mean gain, and its gain ratio."""
    gains = {j: _mutual_information(column, labels) for j, column in enumerate(X.T) if np.ptp(column) > 0}
    mean = math.fsum(gains.values()) / len(gains)
    return {j: (gain - mean, gain / _joint_entropy(X[:, j])) for j, gain in gains.items()}


def c45_choose(X: np.ndarray, labels: np.ndarray) -> int:
    scores = c45_scores(X, labels)
    return max(scores, key=lambda j: (scores[j][0] > -1e-9, scores[j][1]))

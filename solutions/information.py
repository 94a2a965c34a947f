"""Entropy, the Gini index and the other measures by which a decision tree chooses a split.

`labels` holds the classes of n ≥ 1 rows, and `feature` one categorical value for each row. Both are 1-D arrays of
any integers, negative or with gaps. Probabilities are the observed shares, and entropies are in bits. Answers must
be right to about four significant digits. Use NumPy and the standard library only.
"""

import numpy as np


def _shares(labels: np.ndarray) -> np.ndarray:
    """The share of the rows in each class that occurs. None is 0, so their logarithms are safe."""
    _, counts = np.unique(labels, return_counts=True)
    return counts / len(labels)


def _parts(feature: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    """The labels, split by the value of the feature."""
    return [labels[feature == value] for value in np.unique(feature)]


def entropy(labels: np.ndarray) -> float:
    """Return H(D) = -Σ p log₂ p, where p runs over the shares of the classes."""
    p = _shares(labels)
    return np.sum(p * np.log2(1 / p))


def gini(labels: np.ndarray) -> float:
    """Return Gini(D) = 1 - Σ p², where p runs over the shares of the classes."""
    p = _shares(labels)
    return 1 - np.sum(p**2)


def conditional_entropy(feature: np.ndarray, labels: np.ndarray) -> float:
    """Return H(D | A): the entropy of the labels among rows with one value of the feature, averaged over the rows."""
    return sum(len(part) * entropy(part) for part in _parts(feature, labels)) / len(labels)


def information_gain(feature: np.ndarray, labels: np.ndarray) -> float:
    """Return H(D) - H(D | A), the uncertainty about the labels that the feature removes."""
    return entropy(labels) - conditional_entropy(feature, labels)


def gain_ratio(feature: np.ndarray, labels: np.ndarray) -> float:
    """Return the information gain divided by the entropy of the feature itself, or 0 for a constant feature."""
    intrinsic_value = entropy(feature)
    if intrinsic_value == 0:
        return 0.0
    return information_gain(feature, labels) / intrinsic_value


def gini_index(feature: np.ndarray, labels: np.ndarray) -> float:
    """Return the Gini index of the split into one part per value: each part's Gini, weighted by its share of rows."""
    return sum(len(part) * gini(part) for part in _parts(feature, labels)) / len(labels)


def binary_gini_index(feature: np.ndarray, labels: np.ndarray, value: int) -> float:
    """Return the Gini index of the two-way split into the rows with feature == `value` and all the rest.

    `value` occurs in the feature. The rest may be empty, and then has no weight.
    """
    return gini_index(feature == value, labels)


def best_threshold(x: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """Return (threshold, gain) for the split into x ≤ threshold and the rest that gains the most information.

    `x` holds n numbers in no particular order. It has at least two different values and may repeat them. Both sides
    must be non-empty. Any threshold that gives a best split will do.
    """
    values = np.unique(x)
    midpoints = (values[:-1] + values[1:]) / 2
    gains = [information_gain(x <= midpoint, labels) for midpoint in midpoints]
    best = np.argmax(gains)
    return midpoints[best], gains[best]


def gain_with_missing(feature: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    """Return ρ times the information gain on the rows whose value is known, where ρ is their share of the weight.

    `feature` is a float array of category codes in which NaN means missing; at least one value is known. `weights`
    holds a positive weight for each row and need not sum to 1. Every share, in the entropies too, is a share of
    weight and not of rows.
    """

    def weighted_entropy(rows: np.ndarray) -> float:
        totals = np.array([weights[rows & (labels == label)].sum() for label in np.unique(labels[rows])])
        p = totals / totals.sum()
        return np.sum(p * np.log2(1 / p))

    known = ~np.isnan(feature)
    known_weight = weights[known].sum()
    gain = weighted_entropy(known)
    for value in np.unique(feature[known]):
        rows = feature == value
        gain -= weights[rows].sum() / known_weight * weighted_entropy(rows)
    return known_weight / weights.sum() * gain


def c45_choose(X: np.ndarray, labels: np.ndarray) -> int:
    """Return the number of the column of `X` that C4.5 would split on.

    `X` is (n, d) and categorical. Ignore constant columns; at least one column varies. Among the columns whose
    information gain is at least the mean gain of the varying columns, take the one with the largest gain ratio.
    A gain within 1e-9 of the mean counts as reaching it. A tie may go either way.
    """
    varying = [j for j in range(X.shape[1]) if len(np.unique(X[:, j])) > 1]
    gains = {j: information_gain(X[:, j], labels) for j in varying}
    mean_gain = np.mean(list(gains.values()))
    # The mean of equal numbers can round to just above them, which would leave no candidate.
    candidates = [j for j in varying if gains[j] >= mean_gain - 1e-9]
    return max(candidates, key=lambda j: gain_ratio(X[:, j], labels))

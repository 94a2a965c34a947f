"""Entropy, the Gini index and the other measures by which a decision tree chooses a split.

`labels` holds the classes of n ≥ 1 rows, and `feature` one categorical value for each row. Both are 1-D arrays of
any integers, negative or with gaps. Probabilities are the observed shares, and entropies are in bits. Answers must
be right to about four significant digits. Use NumPy and the standard library only.
"""

# Limits: 4 s of CPU for one call, 120 s for all of an exercise's calls (up to about 150), and 512 MB of memory.

import numpy as np


def entropy(labels: np.ndarray) -> float:
    """Return H(D) = -Σ p log₂ p, where p runs over the shares of the classes."""
    raise NotImplementedError


def gini(labels: np.ndarray) -> float:
    """Return Gini(D) = 1 - Σ p², where p runs over the shares of the classes."""
    raise NotImplementedError


def conditional_entropy(feature: np.ndarray, labels: np.ndarray) -> float:
    """Return H(D | A): the entropy of the labels among rows with one value of the feature, averaged over the rows."""
    raise NotImplementedError


def information_gain(feature: np.ndarray, labels: np.ndarray) -> float:
    """Return H(D) - H(D | A), the uncertainty about the labels that the feature removes."""
    raise NotImplementedError


def gain_ratio(feature: np.ndarray, labels: np.ndarray) -> float:
    """Return the information gain divided by the entropy of the feature itself, or 0 for a constant feature."""
    raise NotImplementedError


def gini_index(feature: np.ndarray, labels: np.ndarray) -> float:
    """Return the Gini index of the split into one part per value: each part's Gini, weighted by its share of rows."""
    raise NotImplementedError


def binary_gini_index(feature: np.ndarray, labels: np.ndarray, value: int) -> float:
    """Return the Gini index of the two-way split into the rows with feature == `value` and all the rest.

    `value` occurs in the feature. The rest may be empty, and then has no weight.
    """
    raise NotImplementedError


def best_threshold(x: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """Return (threshold, gain) for the split into x ≤ threshold and the rest that gains the most information.

    `x` holds n numbers in no particular order. It has at least two different values and may repeat them. Both sides
    must be non-empty. Any threshold that gives a best split will do.
    """
    raise NotImplementedError


def gain_with_missing(feature: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> float:
    """Return ρ times the information gain on the rows whose value is known, where ρ is their share of the weight.

    `feature` is a float array of category codes in which NaN means missing; at least one value is known. `weights`
    holds a positive weight for each row and need not sum to 1. Every share, in the entropies too, is a share of
    weight and not of rows.
    """
    raise NotImplementedError


def c45_choose(X: np.ndarray, labels: np.ndarray) -> int:
    """Return the number of the column of `X` that C4.5 would split on.

    `X` is (n, d) and categorical. Ignore constant columns; at least one column varies. Among the columns whose
    information gain is at least the mean gain of the varying columns, take the one with the largest gain ratio.
    A gain within 1e-9 of the mean counts as reaching it. A tie may go either way.
    """
    raise NotImplementedError

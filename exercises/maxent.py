"""Maximum entropy: the least committed model that agrees with the data.

`F` has shape (n, k, m), with n ≥ 1 rows, k ≥ 2 classes and m ≥ 1 features: F[i, y] holds the m values f(xᵢ, y) that row
i would have with class y. Unless an exercise says otherwise, these are any real numbers, and may have an integer dtype.
`labels` holds each row's class, from 0 to k - 1; rows may repeat, and a class may be absent. `w` holds the m weights,
and every score wᵀf(x, y) lies between -20 and 20. Logarithms are natural. Answers must be right to about four
significant digits. Use NumPy and the standard library only.
"""

# Limits: 4 s of CPU for one call, 120 s for all of an exercise's calls (up to about 150), and 512 MB of memory.

import numpy as np


def empirical_expectation(F: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return, with shape (m,), the mean over the rows of f(xᵢ, yᵢ), where yᵢ is the row's own label."""
    raise NotImplementedError


def conditional_distribution(F: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Return, with shape (n, k), P(y | xᵢ) = exp(wᵀf(xᵢ, y)) / Z(xᵢ), where Z(xᵢ) makes row i sum to 1."""
    raise NotImplementedError


def model_expectation(F: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Return, with shape (m,), the mean over the rows of Σ P(y | xᵢ) f(xᵢ, y), where the sum is over the classes y."""
    raise NotImplementedError


def model_entropy(F: np.ndarray, w: np.ndarray) -> float:
    """Return the model's conditional entropy in nats: the mean over the rows of -Σ P(y | xᵢ) ln P(y | xᵢ)."""
    raise NotImplementedError


def dual_function(F: np.ndarray, labels: np.ndarray, w: np.ndarray) -> float:
    """Return Ψ(w), the least value over all conditional distributions P of the Lagrangian

        L(P, w) = -H(P) + wᵀ(empirical expectation - expectation under P).

    H is the conditional entropy in nats. It and both expectations are means over the rows. The least value is taken at
    P = `conditional_distribution(F, w)`.
    """
    raise NotImplementedError


def iterative_scaling_step(F: np.ndarray, labels: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Return w + ln(empirical expectation / model expectation) / M, with shape (m,): all weights move at once.

    M is the largest sum of the m features over all rows and all classes. Here F ≥ 0, and every empirical expectation is
    positive.
    """
    raise NotImplementedError


def fit_maxent(F: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return weights, with shape (m,), at which every model expectation is within 1e-3 of the empirical one.

    Any such weights will do, found by any method. Here 0 ≤ F ≤ 3, every empirical expectation is positive, and finite
    weights match them all exactly. Features may be redundant. There are at most 30 rows, 4 classes and 8 features, and
    iterative scaling from w = 0 needs fewer than 1000 steps.
    """
    raise NotImplementedError


def max_entropy_distribution(A: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Return the distribution p over k outcomes, with shape (k,), of greatest entropy subject to Ap = targets.

    `A` is (m, k), with 1 ≤ m ≤ 5, 2 ≤ k ≤ 8 and entries from -2 to 2, and `targets` is (m,). A row may be redundant: a
    combination of other rows, or constant. Σp = 1 must hold whether or not a row says so. Every entry of the best p is
    at least 0.02, and each of yours must be within 1e-4 of it.
    """
    raise NotImplementedError

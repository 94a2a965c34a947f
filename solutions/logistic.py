"""Logistic and softmax regression: linear models of class probabilities.

`Phi` is an (n, b) design matrix and `theta` holds b parameters. The score of a row φ is θᵀφ, and the probability of
the positive class is σ(θᵀφ), where σ(z) = 1/(1 + exp(-z)). Labels called `y` are -1 or +1, and those called `t` are
0 or 1; they may be all alike. No intercept is added, a penalty covers every parameter, and logarithms are natural.

Vectors are 1-D, and inputs may have an integer dtype. Answers must be right to about four significant digits unless
an exercise says otherwise. Use NumPy and the standard library only.
"""

from collections.abc import Callable

import numpy as np


def _sigmoid(z: np.ndarray) -> np.ndarray:
    # logaddexp(0, -z) is log(1 + exp(-z)), computed without overflow.
    return np.exp(-np.logaddexp(0, -z))


def logistic_loss(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> float:
    """Return J(θ) = Σᵢ log(1 + exp(-yᵢθᵀφᵢ)) + ½λ‖θ‖², for λ ≥ 0. The losses are summed, not averaged.

    Scores may reach ±1000, and the answer must stay finite. An exact answer is best, but one that clips scores
    somewhere beyond ±10 is accepted.
    """
    margins = y * (Phi @ theta)
    return np.sum(np.logaddexp(0, -margins)) + 0.5 * lam * theta @ theta


def logistic_gradient(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> np.ndarray:
    """Return the gradient of J(θ) = Σᵢ log(1 + exp(-yᵢθᵀφᵢ)) + ½λ‖θ‖² at `theta`, with shape (b,).

    Here λ ≥ 0. Scores may reach ±1000, and the answer must still be right.
    """
    margins = y * (Phi @ theta)
    return -Phi.T @ (y * _sigmoid(-margins)) + lam * theta


def cross_entropy(Phi: np.ndarray, t: np.ndarray, theta: np.ndarray, lam: float) -> float:
    """Return the mean over rows of -t log p - (1 - t) log(1 - p), with p = σ(θᵀφ), plus λ‖θ‖²/(2n).

    Here λ ≥ 0, and scores are at most 10 in size.
    """
    return logistic_loss(Phi, 2 * t - 1, theta, lam) / len(t)


def sgd_epoch(Phi: np.ndarray, t: np.ndarray, theta: np.ndarray, rate: float, order: np.ndarray) -> np.ndarray:
    """Return θ, of shape (b,), after one step of stochastic gradient descent for each row number in `order`, in turn.

    A step subtracts `rate` > 0 times the gradient, at the current θ, of that one row's -t log p - (1 - t) log(1 - p).
    There is no penalty and no division by n. `order` may repeat rows or leave some out. Scores stay within ±30.
    """
    for i in order:
        error = _sigmoid(Phi[i] @ theta) - t[i]
        theta = theta - rate * error * Phi[i]
    return theta


def _descend(gradient: Callable[[np.ndarray], np.ndarray], theta: np.ndarray, curvature: float) -> np.ndarray:
    """Gradient descent. No step overshoots if the objective's curvature never exceeds `curvature`."""
    while True:
        slope = gradient(theta)
        # The penalty makes the objective exceed its least value by at most ‖slope‖²/(2λ).
        if np.linalg.norm(slope) < 5e-4:
            return theta
        theta = theta - slope / curvature


def fit_logistic(Phi: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Return a θ, of shape (b,), at which Σᵢ log(1 + exp(-yᵢθᵀφᵢ)) + ½λ‖θ‖² is within 0.01% of its least value.

    Any method will do. There are at most 16 rows and 4 columns, with entries of at most 4 in size, and λ is from 0.2
    to 10. The classes may be separable, and the columns dependent.
    """
    curvature = 0.25 * np.sum(Phi**2) + lam
    return _descend(lambda theta: logistic_gradient(Phi, y, theta, lam), np.zeros(Phi.shape[1]), curvature)


def predict_logistic(Phi: np.ndarray, theta: np.ndarray, threshold: float) -> np.ndarray:
    """Return 1 for each row whose probability σ(θᵀφ) is strictly above `threshold`, and 0 for the others.

    The answer has shape (n,). `threshold` is from 0.01 to 0.99. Scores may be exactly 0, and may reach ±1000.
    """
    return (_sigmoid(Phi @ theta) > threshold).astype(int)


def softmax(scores: np.ndarray) -> np.ndarray:
    """Return exp(sⱼ)/Σₗ exp(sₗ) within each row s of the (n, k) array `scores`, with shape (n, k).

    Scores may be near ±1000, and each row may be at a level of its own.
    """
    # Shifting a row changes none of its probabilities, and after this shift nothing overflows.
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def softmax_gradient(Phi: np.ndarray, labels: np.ndarray, Theta: np.ndarray, lam: float) -> np.ndarray:
    """Return the gradient of J(Θ) = -Σᵢ log P[i, labels[i]] + ½λ‖Θ‖² at `Theta`, where P = softmax(ΦΘ).

    `Theta` and the answer are (b, k), and ‖Θ‖² is the sum of all its squared entries. `labels` holds n integers from
    0 to k - 1, and some classes may be absent. Here k ≥ 2 and λ ≥ 0, and scores are at most 30 in size.
    """
    one_hot = np.eye(Theta.shape[1])[labels]
    return Phi.T @ (softmax(Phi @ Theta) - one_hot) + lam * Theta


def fit_softmax(Phi: np.ndarray, labels: np.ndarray, k: int, lam: float) -> np.ndarray:
    """Return a Θ, of shape (b, k), at which the J(Θ) of `softmax_gradient` is within 0.01% of its least value.

    `labels` holds n integers from 0 to k - 1, and some classes may be absent. Any method will do. There are 2 to 5
    classes, at most 16 rows and 4 columns, with entries of at most 4 in size, and λ is from 0.2 to 10.
    """
    curvature = 0.5 * np.sum(Phi**2) + lam
    return _descend(lambda Theta: softmax_gradient(Phi, labels, Theta, lam), np.zeros((Phi.shape[1], k)), curvature)

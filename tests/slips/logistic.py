"""Model-written wrong answers, from the stub alone."""

import math

import numpy as np


def logistic_loss(Phi, y, theta, lam):
    """Averages the losses instead of summing them."""
    margins = y * (Phi @ theta)
    return float(np.logaddexp(0, -margins).mean() + 0.5 * lam * theta @ theta)


def logistic_gradient(Phi, y, theta, lam):
    """Uses the formula for labels 0 and 1 on labels -1 and +1.

    Corner: math.exp overflows and raises for a score near -1000.
    """
    grad = lam * theta.astype(float)
    for phi, label in zip(Phi, y, strict=True):
        p = 1 / (1 + math.exp(-float(phi @ theta)))
        grad += (p - label) * phi
    return grad


def cross_entropy(Phi, t, theta, lam):
    """Writes / 2 * n for the penalty, so it multiplies by n."""
    n = len(t)
    p = 1 / (1 + np.exp(-Phi @ theta))
    return np.mean(-t * np.log(p) - (1 - t) * np.log(1 - p)) + lam * np.sum(theta**2) / 2 * n


def sgd_epoch(Phi, t, theta, rate, order):
    """Scores every row with the starting theta instead of the current one."""
    new_theta = np.array(theta, dtype=float)
    for i in order:
        p = 1 / (1 + np.exp(-np.dot(Phi[i], theta)))
        new_theta -= rate * (p - t[i]) * Phi[i]
    return new_theta


def fit_logistic(Phi, y, lam):
    """Averages the data's gradient but not the penalty's, so the penalty is n times too strong.

    Corner: the fixed step of 0.1 is too long for large entries with a large lambda.
    """
    theta = np.zeros(Phi.shape[1])
    for _ in range(3000):
        s = 1 / (1 + np.exp(y * (Phi @ theta)))
        theta -= 0.1 * (-Phi.T @ (y * s) / len(y) + lam * theta)
    return theta


def predict_logistic(Phi, theta, threshold):
    """Compares the score with the threshold instead of the probability."""
    return (Phi @ theta > threshold).astype(int)


def softmax(scores):
    """Divides by the sum of the whole array instead of each row's sum."""
    e = np.exp(scores - scores.max(axis=1, keepdims=True))
    return e / e.sum()


def softmax_gradient(Phi, labels, Theta, lam):
    """Subtracts the probabilities from the one-hot labels, which flips the sign of the data term.

    Corner: the one-hot width comes from the largest label, so it is too narrow when the last class is absent.
    """
    P = np.exp(Phi @ Theta)
    P /= P.sum(axis=1, keepdims=True)
    Y = np.eye(labels.max() + 1)[labels]
    return Phi.T @ (Y - P) + lam * Theta


def fit_softmax(Phi, labels, k, lam):
    """Differentiates the penalty as 2 lambda Theta."""
    W = np.zeros((Phi.shape[1], k))
    onehot = np.eye(k)[labels]
    lr = 1 / (0.5 * np.linalg.norm(Phi, 2) ** 2 + 2 * lam)
    for _ in range(10000):
        S = Phi @ W
        P = np.exp(S - S.max(axis=1)[:, None])
        P = P / P.sum(axis=1)[:, None]
        grad = Phi.T @ (P - onehot) + 2 * lam * W
        if np.abs(grad).max() < 1e-6:
            break
        W -= lr * grad
    return W

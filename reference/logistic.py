"""Logistic regression through tanh and the 0/1 likelihood, with fits by damped Newton steps."""

import math

import numpy as np


def _probability(scores: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(scores / 2)) / 2


def logistic_loss(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> float:
    margins = (y * (Phi @ theta)).tolist()
    return float(sum(max(0, -m) + math.log1p(math.exp(-abs(m))) for m in margins) + lam * np.sum(theta**2) / 2)


def logistic_gradient(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> np.ndarray:
    return (_probability(Phi @ theta) - (y > 0)) @ Phi + lam * theta


def cross_entropy(Phi: np.ndarray, t: np.ndarray, theta: np.ndarray, lam: float) -> float:
    scores = Phi @ theta
    return float(np.mean(np.logaddexp(0, scores) - t * scores) + lam * np.sum(theta**2) / (2 * len(t)))


def sgd_epoch(Phi: np.ndarray, t: np.ndarray, theta: np.ndarray, rate: float, order: np.ndarray) -> np.ndarray:
    for row, y in zip(Phi[order], 2 * t[order] - 1):
        theta = theta + rate * y * _probability(-y * (row @ theta)) * row
    return theta


def _newton(F: np.ndarray, labels: np.ndarray, lam: float) -> np.ndarray:
    """The best weights for the scores `F @ w`, where F is (n, k, m). Steps are damped, so that each is safe."""
    m = F.shape[2]
    observed, flat = F[np.arange(len(F)), labels].sum(axis=0), F.reshape(-1, m)
    w = np.zeros(m)
    for _ in range(200):
        weighted = softmax(F @ w)[:, :, None] * F
        means = weighted.sum(axis=1)
        hessian = weighted.reshape(-1, m).T @ flat - means.T @ means + max(lam, 1e-12) * np.eye(m)
        step = np.linalg.solve(hessian, means.sum(axis=0) - observed + lam * w)
        # Curvature changes at most exponentially with the spread of the change in scores.
        spread = float(np.ptp(F @ step, axis=1).max())
        if spread < 1e-9:
            break
        w = w - step * math.log1p(spread) / spread
    return w


def fit_logistic(Phi: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    return _newton(np.stack([np.zeros(Phi.shape), Phi], axis=1), (y > 0).astype(int), lam)


def predict_logistic(Phi: np.ndarray, theta: np.ndarray, threshold: float) -> np.ndarray:
    return np.where(Phi @ theta > math.log(threshold / (1 - threshold)), 1, 0)


def softmax(scores: np.ndarray) -> np.ndarray:
    return np.exp(scores - np.logaddexp.reduce(np.asarray(scores, dtype=float), axis=1)[:, None])


def softmax_objective(Phi: np.ndarray, labels: np.ndarray, Theta: np.ndarray, lam: float) -> float:
    scores = Phi @ Theta
    losses = np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(labels)), labels]
    return float(losses.sum() + lam * np.sum(Theta**2) / 2)


def softmax_gradient(Phi: np.ndarray, labels: np.ndarray, Theta: np.ndarray, lam: float) -> np.ndarray:
    """Class by class: the features that the model expects, less those observed."""
    P = softmax(Phi @ Theta)
    return np.column_stack([p @ Phi - Phi[labels == j].sum(axis=0) for j, p in enumerate(P.T)]) + lam * Theta


def fit_softmax(Phi: np.ndarray, labels: np.ndarray, k: int, lam: float) -> np.ndarray:
    F = np.einsum("nb,jk->njbk", Phi, np.eye(k)).reshape(len(Phi), k, -1)
    return _newton(F, labels, lam).reshape(-1, k)

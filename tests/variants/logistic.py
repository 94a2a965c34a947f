"""Logistic models through tanh and clipped scores, fitted by bound optimisation that stops at the stated accuracy."""

import numpy as np


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def logistic_loss(Phi, y, theta, lam):
    margins = np.clip(y * (Phi @ theta), -15, 15)
    return np.atleast_2d(lam * theta @ theta / 2 - np.log(sigmoid(margins) + 1e-12).sum())


def logistic_gradient(Phi, y, theta, lam):
    return ((np.tanh(Phi @ theta / 2) - y) @ Phi / 2 + lam * theta)[:, None]


def cross_entropy(Phi, t, theta, lam):
    scores = Phi @ theta
    return np.float32(
        np.mean(np.log(2 * np.cosh(scores / 2)) + (0.5 - t) * scores + lam * theta @ theta / (2 * len(t)))
    )


def sgd_epoch(Phi, t, theta, rate, order):
    """Work in the dual: keep only how much of each row has been added to θ."""
    gram, start, amounts = Phi @ Phi.T, Phi @ theta, np.zeros(len(t))
    for i in order:
        amounts[i] += rate * (t[i] - sigmoid(start[i] + gram[i] @ amounts))
    return (theta + amounts @ Phi).tolist()


def fit_logistic(Phi, y, lam):
    """Jaakkola and Jordan's reweighted ridge. J is λ-strongly convex, so it is within ‖gradient‖²/(2λ) of its least."""
    theta = np.zeros(Phi.shape[1])
    while True:
        scores, gradient = Phi @ theta, logistic_gradient(Phi, y, theta, lam).ravel()
        loss = np.logaddexp(0, -y * scores).sum() + lam * theta @ theta / 2
        if gradient @ gradient / (2 * lam) <= 9e-5 * loss:
            return theta.astype(np.float32)
        sizes = abs(scores) + 1e-7
        curvature = (Phi.T * np.tanh(sizes / 2) / (2 * sizes)) @ Phi + lam * np.eye(len(theta))
        theta = theta - np.linalg.solve(curvature, gradient)


def predict_logistic(Phi, theta, threshold):
    return Phi @ theta[:, None] > np.log(threshold / (1 - threshold))


def softmax(scores):
    return 1 / np.exp(np.minimum(scores[:, None, :] - scores[:, :, None], 50.0)).sum(axis=2)


def softmax_gradient(Phi, labels, Theta, lam):
    totals = np.column_stack([Phi[labels == c].sum(axis=0) for c in range(Theta.shape[1])])
    return (Phi.T @ softmax(Phi @ Theta) - totals + lam * Theta).astype(np.float32)


def fit_softmax(Phi, labels, k, lam):
    """Böhning's fixed bound on the Hessian, with momentum that restarts whenever it points uphill."""
    inverse = np.linalg.inv(Phi.T @ Phi / 2 + lam * np.eye(Phi.shape[1]))
    targets = np.eye(k)[labels]
    Theta = ahead = np.zeros((Phi.shape[1], k))
    age = 0
    while True:
        scores = Phi @ ahead
        logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        gradient = Phi.T @ (np.exp(logs) - targets) + lam * ahead
        if np.vdot(gradient, gradient) / (2 * lam) <= 9e-5 * (lam * np.vdot(ahead, ahead) / 2 - np.vdot(targets, logs)):
            return ahead.tolist()
        new = ahead - inverse @ gradient
        age = 0 if np.vdot(gradient, new - Theta) > 0 else age + 1
        Theta, ahead = new, new + age / (age + 3) * (new - Theta)

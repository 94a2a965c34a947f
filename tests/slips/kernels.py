"""Model-written wrong answers, from the stub alone."""

import numpy as np


def polynomial_kernel(X, Z, c, p):
    """Adds c after raising to the power."""
    return (X @ Z.T) ** p + c


def gaussian_kernel(X, Z, h):
    """Uses the distance instead of its square.

    Corner: the expanded square can round below 0 for coinciding points, and its root is then NaN.
    """
    dist = np.sqrt(np.sum(X**2, axis=1)[:, None] + np.sum(Z**2, axis=1)[None, :] - 2 * X @ Z.T)
    return np.exp(-dist / (2 * h**2))


def quadratic_features(X, c):
    """Leaves the factor of root 2 off the cross terms."""
    rows = []
    for x in X:
        feats = [x[i] * x[j] for i in range(len(x)) for j in range(i, len(x))]
        feats += [np.sqrt(2 * c) * v for v in x]
        rows.append([*feats, c])
    return np.array(rows, dtype=float)


def kernel_decision(K, y, alpha, b):
    """Adds b inside the sum, once for each training point."""
    n, m = K.shape
    return np.array([sum(alpha[i] * y[i] * K[i, j] + b for i in range(n)) for j in range(m)])


def kernel_hinge_objective(K, y, theta, b, C):
    """Penalises the squared norm of theta instead of the quadratic form in K.

    Corner: the losses are stored in an array like y, so they are truncated when y has an integer dtype.
    """
    f = K @ theta + b
    losses = np.zeros_like(y)
    for i in range(len(y)):
        losses[i] = max(0, 1 - y[i] * f[i])
    return float(C * losses.sum() + 0.5 * theta @ theta)


def fit_kernel_hinge(K, y, C):
    """Returns the dual multipliers as theta, without multiplying them by the labels."""
    n = len(y)
    a = np.zeros(n)
    for _ in range(100):
        for i in range(n):
            for j in range(i):
                E = K @ (a * y) - y
                eta = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
                if y[i] == y[j]:
                    lo, hi = max(0, a[i] + a[j] - C), min(C, a[i] + a[j])
                else:
                    lo, hi = max(0, a[j] - a[i]), min(C, C + a[j] - a[i])
                new = min(hi, max(lo, a[j] + y[j] * (E[i] - E[j]) / eta))
                a[i] += y[i] * y[j] * (a[j] - new)
                a[j] = new
    f = K @ (a * y)
    b = min(y - f, key=lambda b: np.maximum(0, 1 - y * (f + b)).sum())
    return a, float(b)


def kernel_ridge(K, y, lam):
    """Adds lambda to every entry of K instead of to the diagonal."""
    return np.linalg.pinv(K + lam) @ y

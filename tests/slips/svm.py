"""Model-written wrong answers, from the stub alone."""

import numpy as np


def geometric_margins(X, y, w, b):
    """Divides by the squared norm of w."""
    return y * (X @ w + b) / np.dot(w, w)


def hinge_loss(m):
    """Calls np.max with 0 as the axis where np.maximum was meant."""
    return np.max(1 - m, 0)


def primal_objective(X, y, w, b, C):
    """Multiplies only the inner product by the label and leaves b outside.

    Corner: the losses are stored in an array like y, so they are truncated when y has an integer dtype.
    """
    slack = np.zeros_like(y)
    for i in range(len(X)):
        slack[i] = max(0, 1 - (y[i] * np.dot(w, X[i]) + b))
    return 0.5 * np.dot(w, w) + C * slack.sum()


def dual_objective(K, y, alpha):
    """Multiplies by y * y, which is all ones, instead of by the outer product of the labels."""
    Q = y * y.T * K
    return float(alpha.sum() - 0.5 * alpha @ Q @ alpha)


def smo_pair_update(K, y, alpha, i, j, C):
    """Clips the new multiplier to [0, C] instead of to the pair's interval [L, H]."""
    E = K @ (alpha * y) - y
    eta = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    new = alpha.copy()
    new[j] = np.clip(alpha[j] + y[j] * (E[i] - E[j]) / eta, 0, C)
    new[i] = alpha[i] + y[i] * y[j] * (alpha[j] - new[j])
    return new


def solve_dual(K, y, C):
    """Does coordinate ascent within the box and forgets the equality constraint.

    Corner: it divides by K[i, i], which is 0 for a row at the origin.
    """
    Q = np.outer(y, y) * K
    alpha = np.zeros(len(y))
    for _ in range(500):
        for i in range(len(y)):
            step = float(1 - Q[i] @ alpha) / float(K[i, i])
            alpha[i] = min(C, max(0, alpha[i] + step))
    return alpha


def recover_primal(X, y, alpha, C):
    """Averages b over all the support vectors, including those at the bound C."""
    w = (alpha * y) @ X
    sv = alpha > 1e-8
    return w, float(np.mean(y[sv] - X[sv] @ w))


def kkt_violation(K, y, alpha, b, C):
    """Uses the score as the margin, without multiplying by the label."""
    m = K @ (alpha * y) + b
    out = []
    for a, mi in zip(alpha, m, strict=True):
        if a == 0:
            out.append(max(0, 1 - mi))
        elif a == C:
            out.append(max(0, mi - 1))
        else:
            out.append(abs(1 - mi))
    return np.array(out, dtype=float)


def hard_margin(X, y):
    """Drops the minus sign of the intercept, the midpoint between the two classes' nearest scores.

    Corner: repeated rows give a curvature of 0, which is divided by without a guard.
    """
    n = len(y)
    K = X @ X.T
    a = np.zeros(n)
    for _ in range(200):
        for i in range(n):
            for j in range(i):
                E = K @ (a * y) - y
                new = a[j] + y[j] * float(E[i] - E[j]) / float(K[i, i] + K[j, j] - 2 * K[i, j])
                new = np.clip(new, 0, a[i] + a[j]) if y[i] == y[j] else max(new, 0, a[j] - a[i])
                a[i] += y[i] * y[j] * (a[j] - new)
                a[j] = new
    w = (a * y) @ X
    return w, float(((X[y == 1] @ w).min() + (X[y == -1] @ w).max()) / 2)

"""An optimiser's SVM: an interior-point method that stops on the duality gap, and intercepts found among the kinks."""

import numpy as np


def geometric_margins(X, y, w, b):
    length = np.hypot.reduce(np.r_[0.0, w]) + 1e-12
    return (np.diag(y) @ (X @ (w / length) + b / length))[:, None]


def hinge_loss(m):
    return ((abs(1 - m) + 1 - m) / 2).astype(np.float32)


def primal_objective(X, y, w, b, C):
    margins = y * (X @ w + b)
    return np.atleast_2d(w @ w / 2 + C * (len(y) - np.minimum(margins, 1).sum()))


def dual_objective(K, y, alpha):
    return alpha @ (1 - y * (K @ (alpha * y)) / 2)


def smo_pair_update(K, y, alpha, i, j, C):
    """Try both ends of the feasible segment and the summit between them."""
    direction = np.zeros(len(y))
    direction[[i, j]] = y[i], -y[j]
    walls = np.sort([np.array([-alpha[k], C - alpha[k]]) / direction[k] for k in (i, j)])
    low, high = walls[:, 0].max(), walls[:, 1].min()
    Q = K * np.outer(y, y)
    slope, curvature = direction @ (1 - Q @ alpha), direction @ Q @ direction
    steps = [high, low, np.clip(slope / max(curvature, 1e-12), low, high)]
    step = max(steps, key=lambda t: slope * t - curvature * t * t / 2)
    return np.clip(alpha + step * direction, 0, C).tolist()


def best_intercept(scores, y):
    """Return an intercept of least total hinge loss, and that loss: one of the kinks is always best."""
    kinks = np.sort(y - scores)[::-1]
    losses = np.maximum(0, 1 - y * (scores + kinks[:, None])).sum(axis=1)
    return kinks[losses.argmin()], losses.min()


def solve_dual(K, y, C):
    n = len(y)
    Q = K * np.outer(y, y)
    alpha = min(C, 1) / (n + y * y.sum())
    below, above = np.ones(n), np.ones(n)
    system = np.block([[Q, y[:, None]], [y, 0.0]])
    while True:
        energy = alpha @ Q @ alpha / 2
        primal = energy + C * best_intercept(K @ (alpha * y), y)[1]
        if alpha.sum() - energy >= (1 - 9e-4) * primal:
            return alpha
        room = C - alpha
        mu = 0.1 * (alpha @ below + room @ above) / n
        system[:n, :n] = Q + np.diag(below / alpha + above / room)
        move = np.linalg.solve(system, np.r_[1 - Q @ alpha + mu / alpha - mu / room, -y @ alpha])[:n]
        lower, upper = (mu - below * move) / alpha - below, (mu + above * move) / room - above
        step = 0.95 / max(0.95, np.max([-move / alpha, move / room, -lower / below, -upper / above]))
        alpha, below, above = alpha + step * move, below + step * lower, above + step * upper


def recover_primal(X, y, alpha, C):
    w = np.einsum("i,i,ij->j", alpha, y, X)
    return [w[:, None], best_intercept(X @ w, y)[0]]


def kkt_violation(K, y, alpha, b, C):
    slope = 1 - y * (K @ (alpha * y) + b)
    could_rise, could_fall = alpha < C - 1e-12, alpha > 1e-12
    return np.maximum(slope * could_rise, -slope * could_fall).astype(np.float32)


def hard_margin(X, y):
    """The multipliers sum to ‖w‖² ≤ 16, so C = 40 never binds. Margins of 0.995 are enough."""
    w = (solve_dual(X @ X.T, y, 40.0) * y) @ X
    near, far = (X[y > 0] @ w).min(), (X[y < 0] @ w).max()
    scale = 2 * 0.995 / (near - far)
    return (scale * w).astype(np.float32), -scale * (near + far) / 2

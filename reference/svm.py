"""Support vector machines by an interior-point method, and by trying every candidate where there are few."""

import numpy as np

_LARGEST_C = 1e7


def geometric_margins(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    nearest_to_origin = -b * w / (w @ w)
    return y * ((X - nearest_to_origin) @ (w / np.sqrt(w @ w)))


def hinge_loss(m: np.ndarray) -> np.ndarray:
    shortfall = 1 - np.asarray(m)
    return (shortfall + np.abs(shortfall)) / 2


def primal_objective(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, C: float) -> float:
    margins = (y * (X @ w + b)).tolist()
    return float(np.sum(np.square(w)) / 2 + C * sum(1 - m for m in margins if m < 1))


def dual_objective(K: np.ndarray, y: np.ndarray, alpha: np.ndarray) -> float:
    return float(np.sum(alpha) - np.sum(np.outer(alpha, alpha) * np.outer(y, y) * K) / 2)


def smo_pair_update(K: np.ndarray, y: np.ndarray, alpha: np.ndarray, i: int, j: int, C: float) -> np.ndarray:
    """Fit a parabola through the ends and the middle of the feasible segment; the best is an end or its peak."""
    direction = np.zeros(len(y))
    direction[[i, j]] = 1, -y[i] * y[j]
    partner = sorted([-alpha[j] * direction[j], (C - alpha[j]) * direction[j]])
    low, high = max(-alpha[i], partner[0]), min(C - alpha[i], partner[1])
    steps = [low, (low + high) / 2, high]
    first, middle, last = (dual_objective(K, y, alpha + step * direction) for step in steps)
    bend = 2 * middle - first - last
    if bend > 1e-13 * (1 + abs(middle)):
        best = np.clip(steps[1] + (high - low) * (last - first) / (4 * bend), low, high)
    else:
        best = high if last > first else low
    return np.clip(np.round(alpha + best * direction, 13), 0, C) + 0.0


def solve_dual(K: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    """Primal-dual Newton steps along the central path, from a start that is strictly feasible."""
    n, C = len(y), min(C, _LARGEST_C)
    Q = np.outer(y, y) * K
    system = np.block([[Q, y[:, None]], [y, np.zeros(1)]])
    alpha = min(C, 1) / 2 / np.where(y > 0, np.sum(y > 0), np.sum(y < 0))
    # The distances to the lower and upper bounds, and their multipliers.
    room = np.array([alpha, C - alpha])
    prices, centring = 1 / room, 0.1
    for _ in range(100):
        gap = np.vdot(room, prices)
        if gap < 1e-11 * room[0].sum():
            break
        target = centring * gap / (2 * n) / room
        system[range(n), range(n)] = np.diag(Q) + np.sum(prices / room, axis=0) + 1e-11
        step = np.linalg.solve(system, np.append(1 - Q @ room[0] + target[0] - target[1], -y @ room[0]))[:n]
        room_step = np.array([step, -step])
        price_step = target - prices - prices * room_step / room
        length = 1 / max(1, -1.005 * min(np.min(room_step / room), np.min(price_step / prices)))
        room, prices = room + length * room_step, prices + length * price_step
        centring = 0.02 if length > 0.8 else 0.3
    return np.minimum(room[0], C)


def least_hinge(scores: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The least total hinge loss over b, and the middle of the b that reach it. It bends only where a margin is 1."""
    bends = y - scores
    totals = hinge_loss(y * (scores + bends[:, None])).sum(axis=1)
    best = bends[totals <= totals.min() + 1e-9]
    return float(totals.min()), float(best.min() + best.max()) / 2


def recover_primal(X: np.ndarray, y: np.ndarray, alpha: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    w = np.sum((alpha * y)[:, None] * X, axis=0)
    return w, least_hinge(X @ w, y)[1]


def kkt_violation(K: np.ndarray, y: np.ndarray, alpha: np.ndarray, b: float, C: float) -> np.ndarray:
    """The distance from each margin to the interval that its α allows."""
    margins = (np.outer(y, y) * K) @ alpha + b * y
    return np.abs(margins - np.clip(margins, np.where(alpha == C, -np.inf, 1), np.where(alpha == 0, np.inf, 1)))


def hard_margin(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    w = X.T @ (solve_dual(X @ X.T, y, 1e4) * y)
    scores = X @ w
    return np.round(w, 7) + 0.0, round(-float(scores[y > 0].min() + scores[y < 0].max()) / 2, 7) + 0.0

"""Plain loops: SMO in sweeps over all pairs, stopped as soon as the duality gap shows the stated accuracy."""

import math
from itertools import combinations


def dot(u, v):
    return sum(a * b for a, b in zip(u, v))


def gram(X):
    return [[dot(u, v) for v in X] for u in X]


def raw_scores(K, y, alpha):
    """The scores without the intercept."""
    signed = [a * label for a, label in zip(alpha, y)]
    return [dot(row, signed) for row in K]


def weights_of(X, y, alpha):
    signed = [a * label for a, label in zip(alpha, y)]
    return [dot(column, signed) for column in zip(*X)]


def squared_norm(scores, y, alpha):
    return sum(a * label * score for a, label, score in zip(alpha, y, scores))


def total_hinge(scores, y, b):
    return sum(max(0, 1 - label * (score + b)) for score, label in zip(scores, y))


def best_intercept(scores, y):
    """The total hinge loss is least at one of its corners."""
    corners = [label - score for score, label in zip(scores, y)]
    return min(corners, key=lambda b: total_hinge(scores, y, b))


def improve_pair(K, y, alpha, scores, i, j, C):
    """Update `alpha` and `scores` in place."""
    if y[i] == y[j]:
        low, high = max(0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
    else:
        low, high = max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])
    slope = y[j] * ((scores[i] - y[i]) - (scores[j] - y[j]))
    curvature = K[i][i] + K[j][j] - 2 * K[i][j]
    change = min(high, max(low, alpha[j] + slope / (curvature + 1e-10))) - alpha[j]
    if change == 0:
        return
    alpha[j] += change
    alpha[i] -= y[i] * y[j] * change
    for row in range(len(y)):
        scores[row] += y[j] * change * (K[j][row] - K[i][row])


def sweep(K, y, alpha, scores, C):
    for i, j in combinations(range(len(y)), 2):
        improve_pair(K, y, alpha, scores, i, j, C)


def geometric_margins(X, y, w, b):
    w = w.tolist()
    length = math.sqrt(dot(w, w)) + 1e-10
    return [label * (dot(w, row) + b) / length for row, label in zip(X.tolist(), y.tolist())]


def hinge_loss(m):
    return [max(0, 1 - margin) for margin in m.tolist()]


def primal_objective(X, y, w, b, C):
    w = w.tolist()
    return dot(w, w) / 2 + C * total_hinge([dot(w, row) for row in X.tolist()], y.tolist(), b)


def dual_objective(K, y, alpha):
    y, alpha = y.tolist(), alpha.tolist()
    return sum(alpha) - squared_norm(raw_scores(K.tolist(), y, alpha), y, alpha) / 2


def smo_pair_update(K, y, alpha, i, j, C):
    K, y = K.tolist(), y.tolist()
    improve_pair(K, y, alpha, raw_scores(K, y, alpha), i, j, C)
    return alpha


def solve_dual(K, y, C):
    K, y = K.tolist(), y.tolist()
    alpha, scores = [0.0] * len(y), [0.0] * len(y)
    while True:
        for _ in range(3):
            sweep(K, y, alpha, scores, C)
        penalty = squared_norm(scores, y, alpha) / 2
        dual = sum(alpha) - penalty
        primal = penalty + C * total_hinge(scores, y, best_intercept(scores, y))
        if dual >= 0.999 * primal:
            print("dual", dual, "primal", primal)
            return alpha


def recover_primal(X, y, alpha, C):
    X, y = X.tolist(), y.tolist()
    w = weights_of(X, y, alpha.tolist())
    return w, best_intercept([dot(w, row) for row in X], y)


def kkt_violation(K, y, alpha, b, C):
    y, alpha = y.tolist(), alpha.tolist()
    violations = []
    for a, label, score in zip(alpha, y, raw_scores(K.tolist(), y, alpha)):
        margin = label * (score + b)
        if a == 0:
            violations.append(max(0, 1 - margin))
        elif a == C:
            violations.append(max(0, margin - 1))
        else:
            violations.append(abs(1 - margin))
    return violations


def hard_margin(X, y):
    X, y = X.tolist(), y.tolist()
    K = gram(X)
    alpha, scores = [0.0] * len(y), [0.0] * len(y)
    while True:
        sweep(K, y, alpha, scores, 1000)
        lowest_positive = min(score for score, label in zip(scores, y) if label == 1)
        highest_negative = max(score for score, label in zip(scores, y) if label == -1)
        margin = (lowest_positive - highest_negative) / 2
        length_squared = squared_norm(scores, y, alpha)
        least_squared = 2 * sum(alpha) - length_squared  # twice the dual, so no ‖w‖² can be smaller
        if margin > 0.99 and length_squared < 1.01**2 * least_squared:
            return weights_of(X, y, alpha), -(lowest_positive + highest_negative) / 2

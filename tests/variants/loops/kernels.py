"""Plain loops: nested lists, hand-written elimination, and sweeps over pairs that stop at a duality gap of 1%."""

import math
from itertools import combinations


def dot(u, v):
    return sum(a * b for a, b in zip(u, v))


def solve(A, rhs):
    """Gauss-Jordan elimination with row swaps."""
    rows = [[*row, value] for row, value in zip(A, rhs)]
    size = len(rows)
    for j in range(size):
        pivot = max(range(j, size), key=lambda i: abs(rows[i][j]))
        rows[j], rows[pivot] = rows[pivot], rows[j]
        for i in range(size):
            if i != j:
                factor = rows[i][j] / rows[j][j]
                rows[i] = [a - factor * b for a, b in zip(rows[i], rows[j])]
    return [rows[i][size] / rows[i][i] for i in range(size)]


def polynomial_kernel(X, Z, c, p):
    Z = Z.tolist()
    return [[(dot(x, z) + c) ** p for z in Z] for x in X.tolist()]


def gaussian_kernel(X, Z, h):
    Z = Z.tolist()
    return [[math.exp(-(math.dist(x, z) ** 2) / (2 * h * h + 1e-10)) for z in Z] for x in X.tolist()]


def quadratic_features(X, c):
    features = []
    for row in X.tolist():
        row.append(math.sqrt(c))
        features.append([a * b for a in row for b in row])
    return features


def kernel_decision(K, y, alpha, b):
    signed = [a * label for a, label in zip(alpha.tolist(), y.tolist())]
    return [dot(signed, column) + b for column in K.T.tolist()]


def total_hinge(scores, y, b):
    return sum(max(0, 1 - label * (score + b)) for score, label in zip(scores, y))


def kernel_hinge_objective(K, y, theta, b, C):
    theta = theta.tolist()
    scores = [dot(row, theta) for row in K.tolist()]
    return C * total_hinge(scores, y.tolist(), b) + dot(theta, scores) / 2


def fit_kernel_hinge(K, y, C):
    K, y = K.tolist(), y.tolist()
    lows, highs = [min(0, C * label) for label in y], [max(0, C * label) for label in y]
    theta, scores = [0.0] * len(y), [0.0] * len(y)
    while True:
        for i, j in combinations(range(len(y)), 2):
            step = (y[i] - scores[i] - y[j] + scores[j]) / (K[i][i] + K[j][j] - 2 * K[i][j] + 1e-10)
            step = min(step, highs[i] - theta[i], theta[j] - lows[j])
            step = max(step, lows[i] - theta[i], theta[j] - highs[j])
            if step != 0:
                theta[i] += step
                theta[j] -= step
                scores = [score + step * (u - v) for score, u, v in zip(scores, K[i], K[j])]
        loss, b = min((total_hinge(scores, y, label - score), label - score) for score, label in zip(scores, y))
        penalty = dot(theta, scores) / 2
        if C * loss + penalty < 1.01 * (dot(theta, y) - penalty):
            print("objective:", C * loss + penalty)
            return theta, b


def kernel_ridge(K, y, lam):
    A = K.tolist()
    for i in range(len(A)):
        A[i][i] += lam
    return solve(A, y.tolist())

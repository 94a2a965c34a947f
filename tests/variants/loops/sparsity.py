"""Plain loops: coordinate descent and projected gradient steps on lists, no more of them than the stub promises."""

import math

import numpy as np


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


def shrink(z, lam):
    return math.copysign(max(abs(z) - lam, 0), z)


def residuals(Phi, y, theta):
    return [target - dot(row, theta) for row, target in zip(Phi, y)]


def lp_norm(theta, p):
    sizes = [abs(weight) for weight in theta.tolist()]
    if p == 0:
        return len(sizes) - sizes.count(0)
    if p == math.inf:
        return max(sizes)
    return sum(size**p for size in sizes) ** (1 / p)


def soft_threshold(z, lam):
    return [shrink(value, lam) for value in z.tolist()]


def lasso_objective(Phi, y, theta, lam):
    errors = residuals(Phi.tolist(), y.tolist(), theta.tolist())
    return dot(errors, errors) / 2 + lam * lp_norm(theta, 1)


def lasso_lambda_max(Phi, y):
    return max(abs(dot(column, y.tolist())) for column in Phi.T.tolist())


def lasso_reweighted_step(Phi, y, theta, lam):
    rows = Phi.tolist()
    scaled = [[entry * abs(weight) for entry, weight in zip(row, theta.tolist())] for row in rows]
    A = [[dot(u, v) for v in rows] for u in scaled]
    for i in range(len(A)):
        A[i][i] += lam
    coefficients = solve(A, y.tolist())
    return [dot(column, coefficients) for column in zip(*scaled)]


def coordinate_descent(Phi, y, l1, l2):
    columns, errors = Phi.T.tolist(), y.tolist()
    lengths = [dot(column, column) for column in columns]
    theta = [0.0] * len(columns)
    for _ in range(500):
        before = theta[:]
        for j, column in enumerate(columns):
            theta[j] = shrink(dot(column, errors) + lengths[j] * theta[j], l1) / (lengths[j] + l2 + 1e-10)
            change = theta[j] - before[j]
            errors = [error - change * entry for error, entry in zip(errors, column)]
        if math.dist(theta, before) < 1e-6:
            break
    return theta


def lasso(Phi, y, lam):
    return coordinate_descent(Phi, y, lam, 0)


def project_onto_ball(theta, R):
    cut, total = 0, 0
    for count, size in enumerate(sorted(map(abs, theta), reverse=True), start=1):
        total += size
        cut = max(cut, (total - R) / count)
    return [shrink(weight, cut) for weight in theta]


def constrained_lasso(Phi, y, R):
    rate = 1 / float(np.linalg.svd(Phi, compute_uv=False)[0]) ** 2
    rows, columns, y = Phi.tolist(), Phi.T.tolist(), y.tolist()
    theta = [0.0] * len(columns)
    for _ in range(2000):
        errors = residuals(rows, y, theta)
        downhill = [dot(column, errors) for column in columns]
        gap = R * max(map(abs, downhill)) - dot(downhill, theta)  # no point of the ball gains more than this
        if gap <= 1e-4 * (dot(errors, errors) / 2 - gap):
            break
        theta = project_onto_ball([weight + rate * slope for weight, slope in zip(theta, downhill)], R)
    print("gap:", gap)
    return theta


def elastic_net(Phi, y, lam, tau):
    return coordinate_descent(Phi, y, lam * (1 - tau), lam * tau)

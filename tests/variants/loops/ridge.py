"""Plain loops: lists, hand-written elimination, and a bisection that stops as soon as it may."""

import math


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


def residuals(Phi, y, theta):
    return [dot(row, theta) - target for row, target in zip(Phi, y)]


def normal_system(Phi, y):
    columns = list(zip(*Phi))
    return [[dot(u, v) for v in columns] for u in columns], [dot(column, y) for column in columns]


def solve_penalised(gram, rhs, lam):
    A = [row[:] for row in gram]
    for j in range(len(A)):
        A[j][j] += lam
    return solve(A, rhs)


def ridge_objective(Phi, y, theta, lam):
    theta = theta.tolist()
    errors = residuals(Phi.tolist(), y.tolist(), theta)
    return dot(errors, errors) / 2 + lam * dot(theta, theta) / 2


def ridge_gradient(Phi, y, theta, lam):
    theta = theta.tolist()
    errors = residuals(Phi.tolist(), y.tolist(), theta)
    return [dot(column, errors) + lam * weight for column, weight in zip(Phi.T.tolist(), theta)]


def ridge(Phi, y, lam):
    gram, rhs = normal_system(Phi.tolist(), y.tolist())
    return solve_penalised(gram, rhs, lam)


def ridge_svd(U, s, Vt, y, lam):
    theta = [0.0] * Vt.shape[1]
    for u, value, v in zip(U.T.tolist(), s.tolist(), Vt.tolist()):
        amount = value * dot(u, y.tolist()) / (value**2 + lam + 1e-10)
        for j in range(len(theta)):
            theta[j] += amount * v[j]
    return theta


def generalized_ridge(Phi, y, lam, G):
    A, rhs = normal_system(Phi.tolist(), y.tolist())
    for i, row in enumerate(G.tolist()):
        for j, entry in enumerate(row):
            A[i][j] += lam * entry
    return solve(A, rhs)


def constrained_ridge(Phi, y, R):
    gram, rhs = normal_system(Phi.tolist(), y.tolist())
    theta = solve(gram, rhs)
    if dot(theta, theta) <= R:
        return theta, 0
    low, high = 1e-4, 1e6
    for _ in range(100):
        lam = math.sqrt(low * high)
        theta = solve_penalised(gram, rhs, lam)
        if abs(dot(theta, theta) - R) < 1e-4 * R:
            break
        if dot(theta, theta) > R:
            low = lam
        else:
            high = lam
    return theta, lam


def ridge_with_intercept(X, y, lam):
    A, rhs = normal_system([[1.0, *row] for row in X.tolist()], y.tolist())
    for j in range(1, len(A)):
        A[j][j] += lam
    theta = solve(A, rhs)
    return theta[1:], theta[0]


def select_lambda(Phi, y, lams, folds):
    Phi, y, lams = Phi.tolist(), y.tolist(), lams.tolist()
    totals = [0.0] * len(lams)
    for fold in folds:
        held_out = fold.tolist()
        train = [i for i in range(len(y)) if i not in held_out]
        gram, rhs = normal_system([Phi[i] for i in train], [y[i] for i in train])
        for position, lam in enumerate(lams):
            theta = solve_penalised(gram, rhs, lam)
            for i in held_out:
                totals[position] += (dot(Phi[i], theta) - y[i]) ** 2
    print("errors:", totals)
    return lams[totals.index(min(totals))]

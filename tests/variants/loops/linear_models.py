"""Plain loops: nested lists, clipped scores, the schoolbook sums for a line and hand-written elimination."""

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


def least_squares(rows, targets):
    columns = list(zip(*rows))
    gram = [[dot(u, v) for v in columns] for u in columns]
    return solve(gram, [dot(column, targets) for column in columns])


def logistic(z):
    return 1 / (1 + math.exp(-max(-15, min(15, z))))


def basis(bump, x, centers, s):
    centers = centers.tolist()
    return [[bump((value - center) / s) for center in centers] for value in x.tolist()]


def fit_plane(X, targets):
    theta = least_squares([[*row, 1.0] for row in X.tolist()], targets)
    return theta[:-1], theta[-1]


def sigmoid(z):
    return [logistic(value) for value in z.tolist()]


def polynomial_basis(x, b):
    return [[value**power for power in range(b)] for value in x.tolist()]


def gaussian_basis(x, centers, s):
    return basis(lambda z: math.exp(-z * z / 2), x, centers, s)


def sigmoid_basis(x, centers, s):
    return basis(logistic, x, centers, s)


def tanh_basis(x, centers, s):
    return basis(lambda z: 2 * logistic(2 * z) - 1, x, centers, s)


def simple_regression(x, y):
    x, y, n = x.tolist(), y.tolist(), len(x)
    w = (n * dot(x, y) - sum(x) * sum(y)) / (n * dot(x, x) - sum(x) ** 2)
    b = (sum(y) - w * sum(x)) / n
    print(f"y = {w} x + {b}")
    return w, b


def multiple_regression(X, y):
    return fit_plane(X, y.tolist())


def log_linear_regression(X, y):
    return fit_plane(X, [math.log(target + 1e-10) for target in y.tolist()])

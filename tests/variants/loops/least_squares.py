"""Plain loops: nested lists and hand-written elimination, with NumPy only for eigenvectors and the SVD."""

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


def least_squares(rows, targets):
    columns = list(zip(*rows))
    gram = [[dot(u, v) for v in columns] for u in columns]
    return solve(gram, [dot(column, targets) for column in columns])


def transpose(A):
    return [list(column) for column in zip(*A)]


def times_vector(A, v):
    return [dot(row, v) for row in A]


def times_matrix(A, B):
    columns = transpose(B)
    return [times_vector(columns, row) for row in A]


def singular_triples(A):
    """The (u, s, v) of each singular value that does not count as 0."""
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    return [(u, value, v) for u, value, v in zip(U.T.tolist(), s.tolist(), Vt.tolist()) if value > 1e-12 * s[0]]


def residuals(Phi, y, theta):
    return [fitted - target for fitted, target in zip(times_vector(Phi.tolist(), theta.tolist()), y.tolist())]


def squared_loss(Phi, y, theta):
    errors = residuals(Phi, y, theta)
    return dot(errors, errors) / 2


def squared_loss_gradient(Phi, y, theta):
    return times_vector(Phi.T.tolist(), residuals(Phi, y, theta))


def normal_equations(Phi, y):
    return least_squares(Phi.tolist(), y.tolist())


def svd_from_eigen(A):
    if A.shape[0] < A.shape[1]:
        U, s, Vt = svd_from_eigen(A.T)
        return transpose(Vt), s, transpose(U)
    A = A.tolist()
    values, vectors = np.linalg.eigh(times_matrix(transpose(A), A))
    s = [math.sqrt(max(value, 0)) for value in reversed(values.tolist())]
    Vt = vectors.T.tolist()[::-1]
    left = [[entry / value for entry in times_vector(A, v)] for value, v in zip(s, Vt)]
    return transpose(left), s, Vt


def pseudo_inverse(Phi):
    triples = singular_triples(Phi)
    n, b = len(Phi), len(Phi[0])
    return [[sum(v[j] * u[i] / value for u, value, v in triples) for i in range(n)] for j in range(b)]


def min_norm_solution(Phi, y):
    return times_vector(pseudo_inverse(Phi), y.tolist())


def project_onto_vector(a, b):
    a = a.tolist()
    multiple = dot(a, b.tolist()) / dot(a, a)
    return [multiple * entry for entry in a]


def projection_matrix(Phi):
    return times_matrix(Phi.tolist(), pseudo_inverse(Phi))


def subspace_least_squares(Phi, y, P):
    return min_norm_solution(times_matrix(Phi.tolist(), P.tolist()), y)

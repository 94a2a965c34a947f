"""Least squares by QR factors, where the solution uses the normal equations and singular vectors."""

import math

import numpy as np


def squared_loss(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    return math.dist(np.dot(Phi, theta), y) ** 2 / 2


def squared_loss_gradient(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """A central difference of a quadratic is exact, whatever the step."""
    rises = [squared_loss(Phi, y, theta + step) - squared_loss(Phi, y, theta - step) for step in np.eye(len(theta))]
    return np.round(np.array(rises) / 2, 9) + 0.0


def normal_equations(Phi: np.ndarray, y: np.ndarray) -> np.ndarray:
    Q, R = np.linalg.qr(Phi)
    return np.linalg.solve(R, Q.T @ y)


def svd_from_eigen(A: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The matrix [[0, A], [Aᵀ, 0]] has each singular value as an eigenvalue, with the eigenvector (u, v)/√2."""
    n, b = A.shape
    values, vectors = np.linalg.eigh(np.block([[np.zeros((n, n)), A], [A.T, np.zeros((b, b))]]))
    largest = np.argsort(-values)[: min(n, b)]
    pairs = np.sqrt(2) * vectors[:, largest]
    return pairs[:n], values[largest], pairs[n:].T


def rank(Phi: np.ndarray) -> int:
    s = np.linalg.svd(Phi, compute_uv=False)
    return int(np.sum(s > 1e-12 * s[0]))


def _range_basis(Phi: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span the range, from the columns that pivoted Gram-Schmidt picks."""
    rest, picked = np.array(Phi, dtype=float), []
    for _ in range(rank(Phi)):
        squares = np.sum(rest**2, axis=0)
        j = int(np.argmax(squares))
        picked.append(j)
        rest -= np.outer(rest[:, j], rest[:, j] @ rest / squares[j])
    return np.linalg.qr(np.asarray(Phi)[:, picked])[0]


def pseudo_inverse(Phi: np.ndarray) -> np.ndarray:
    """Φ = QB, where B has independent rows, so Φ⁺ = B⁺Qᵀ."""
    Q = _range_basis(Phi)
    B = Q.T @ Phi
    if B.shape[0] == B.shape[1]:  # a second QR would mix columns of unlike scale, and lose digits
        return np.linalg.solve(B, Q.T)
    Z, R = np.linalg.qr(B.T)
    return Z @ np.linalg.solve(R.T, Q.T)


def min_norm_solution(Phi: np.ndarray, y: np.ndarray) -> np.ndarray:
    return pseudo_inverse(Phi) @ y


def project_onto_vector(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.outer(a, a) @ b / np.sum(np.square(a))


def projection_matrix(Phi: np.ndarray) -> np.ndarray:
    Q = _range_basis(Phi)
    return Q @ Q.T


def subspace_least_squares(Phi: np.ndarray, y: np.ndarray, P: np.ndarray) -> np.ndarray:
    """Solve in the coordinates of an orthonormal basis of the subspace, which keep lengths."""
    basis = _range_basis(P)
    return basis @ min_norm_solution(Phi @ basis, y)

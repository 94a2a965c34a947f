"""Least squares by conjugate gradients, QR and a symmetric embedding, with columns for vectors."""

import numpy as np


def squared_loss(Phi, y, theta):
    residual = np.c_[Phi, y] @ np.r_[theta, -1.0][:, None]
    return residual.T @ residual / 2


def squared_loss_gradient(Phi, y, theta):
    return (Phi.T @ Phi @ theta - y @ Phi)[:, None]


def normal_equations(Phi, y):
    """Conjugate gradients: a gradient of 1e-12 of the first bounds the relative error by 1e-6."""
    gram, descent = Phi.T @ Phi, 1.0 * y @ Phi
    theta, direction, size = np.zeros(len(gram)), descent, descent @ descent
    enough = 1e-24 * size
    while size > enough:
        step = size / (direction @ gram @ direction)
        theta, descent = theta + step * direction, descent - step * gram @ direction
        size, before = descent @ descent, size
        direction = descent + size / before * direction
    return theta.astype(np.float32)


def svd_from_eigen(A):
    """The matrix [[0, A], [Aᵀ, 0]] has the eigenvalues ±s, with eigenvectors (u, ±v)/√2."""
    n, b = A.shape
    values, vectors = np.linalg.eigh(-np.block([[np.zeros((n, n)), A], [A.T, np.zeros((b, b))]]))
    top = np.sqrt(2) * vectors[:, : min(n, b)]
    return [top[:n].astype(np.float32), -values[: min(n, b)], top[n:].T.astype(np.float32)]


def row_space(Phi):
    _, s, Vt = np.linalg.svd(Phi)
    return Vt[: np.count_nonzero(s > 1e-11 * s[0])].T


def pseudo_inverse(Phi):
    V = row_space(Phi)
    Q, R = np.linalg.qr(Phi @ V)
    return V @ np.linalg.inv(R) @ Q.T


def min_norm_solution(Phi, y):
    return pseudo_inverse(Phi) @ y[:, None]


def project_onto_vector(a, b):
    unit = np.linalg.qr(a[:, None])[0]
    return (unit @ unit.T @ b).tolist()


def projection_matrix(Phi):
    basis = row_space(Phi.T)
    return (basis @ basis.T).astype(np.float32)


def subspace_least_squares(Phi, y, P):
    values, vectors = np.linalg.eigh(P)
    basis = vectors[:, values > 0.5]
    return basis @ min_norm_solution(Phi @ basis, y)

"""Model-written wrong answers, from the stub alone."""

import numpy as np


def squared_loss(Phi, y, theta):
    """Forgets to square the norm.

    Corner: the predictions are stored in an array like y, so they are truncated for integer targets.
    """
    pred = np.empty_like(y)
    for i, row in enumerate(Phi):
        pred[i] = row @ theta
    return 0.5 * np.linalg.norm(pred - y)


def squared_loss_gradient(Phi, y, theta):
    """Takes the residual the wrong way round, which flips the sign."""
    residual = y - Phi.dot(theta)
    return Phi.T.dot(residual)


def normal_equations(Phi, y):
    """Adds a column of ones for an intercept, and then drops its weight."""
    A = np.column_stack([np.ones(len(y)), Phi])
    return (np.linalg.inv(A.T @ A) @ A.T @ y)[1:]


def svd_from_eigen(A):
    """Uses the eigenvalues as the singular values, without the square root.

    Corner: it keeps all b eigenvectors, so the shapes are wrong for a wide matrix.
    """
    vals, V = np.linalg.eigh(A.T @ A)
    s, V = vals[::-1], V[:, ::-1]
    return A @ V / s, s, V.T


def pseudo_inverse(Phi):
    """Treats the third result of svd as V, although it is V transposed."""
    U, s, V = np.linalg.svd(Phi)
    S_inv = np.zeros(Phi.T.shape)
    for i in range(len(s)):
        if s[i] > 1e-12 * s[0]:
            S_inv[i, i] = 1 / s[i]
    return V @ S_inv @ U.T


def min_norm_solution(Phi, y):
    """Multiplies by the singular values instead of dividing by them."""
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    keep = s > 1e-12 * s.max()
    return Vt[keep].T @ (s[keep] * (U[:, keep].T @ y))


def project_onto_vector(a, b):
    """Divides by the norm of a instead of its square.

    Corner: the result is filled into an array like a, so it is truncated for an integer vector.
    """
    scale = np.dot(a, b) / np.linalg.norm(a)
    out = np.zeros_like(a)
    for i in range(len(a)):
        out[i] = scale * a[i]
    return out


def projection_matrix(Phi):
    """Multiplies in the wrong order, which projects onto the row space."""
    return np.linalg.pinv(Phi, rcond=1e-12) @ Phi


def subspace_least_squares(Phi, y, P):
    """Projects the unconstrained solution instead of solving within the subspace."""
    theta = np.linalg.lstsq(Phi, y, rcond=1e-12)[0]
    return P @ theta

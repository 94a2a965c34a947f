"""Ridge as stacked least squares and in its dual form, with a Newton search that stops just inside the tolerance."""

import numpy as np


def ridge_objective(Phi, y, theta, lam):
    residual = np.r_[Phi @ theta - y, np.sqrt(lam) * theta][:, None]
    return residual.T @ residual / 2


def ridge_gradient(Phi, y, theta, lam):
    hessian = Phi.T @ Phi + lam * np.eye(len(theta))
    return (hessian @ theta - y @ Phi)[:, None]


def ridge(Phi, y, lam):
    Q, R = np.linalg.qr(np.vstack([Phi, np.sqrt(lam) * np.eye(Phi.shape[1])]))
    return np.linalg.solve(R, y @ Q[: len(y)])


def ridge_svd(U, s, Vt, y, lam):
    modes = ((u @ y) / (value + lam / value) * v for u, value, v in zip(U.T, s, Vt) if value > 1e-7)
    return sum(modes, np.zeros(Vt.shape[1])).astype(np.float32)


def generalized_ridge(Phi, y, lam, G):
    covariance = np.linalg.inv(G) @ Phi.T
    return covariance @ np.linalg.inv(Phi @ covariance + lam * np.eye(len(y))) @ y[:, None]


def constrained_ridge(Phi, y, R):
    """Newton's method on 1/‖θ‖, as in a trust-region step: λ rises to its root from below."""
    values, V = np.linalg.eigh(Phi.T @ Phi)
    pull, lam = y @ Phi @ V, 0.0
    while True:
        z = pull / (values + lam)
        size = z @ z
        if size <= R * (1 + 9e-5 * (lam > 0)):
            return [V @ z, lam]
        lam += max((np.sqrt(size / R) - 1) * size / (z @ (z / (values + lam))), 1e-12)


def ridge_with_intercept(X, y, lam):
    d = X.shape[1]
    stacked = np.block([[np.ones((len(y), 1)), X], [np.zeros((d, 1)), np.sqrt(lam) * np.eye(d)]])
    solution = np.linalg.lstsq(stacked, np.r_[y, np.zeros(d)])[0]
    return solution[1:, None], solution[:1]


def select_lambda(Phi, y, lams, folds):
    """Read each fold's held-out residuals off one inverse, with no refitting."""

    def error(lam):
        precision = np.linalg.inv(Phi @ Phi.T + lam * np.eye(len(y)))
        dual = precision @ y
        return sum(np.sum(np.linalg.solve(precision[np.ix_(fold, fold)], dual[fold]) ** 2) for fold in folds)

    return min(reversed(lams), key=error)

"""Model-written wrong answers, from the stub alone."""

import numpy as np


def ridge_objective(Phi, y, theta, lam):
    """Leaves the half off the penalty.

    Corner: y is subtracted in place, which raises when Phi and theta are integers and y is not.
    """
    r = Phi @ theta
    r -= y
    return 0.5 * np.sum(r**2) + lam * np.sum(theta**2)


def ridge_gradient(Phi, y, theta, lam):
    """Divides the data term by n."""
    return Phi.T @ (Phi @ theta - y) / len(y) + lam * theta


def ridge(Phi, y, lam):
    """Leaves the first parameter unpenalised, as though it were an intercept."""
    penalty = lam * np.identity(Phi.shape[1])
    penalty[0, 0] = 0
    return np.linalg.inv(Phi.T @ Phi + penalty) @ Phi.T @ y


def ridge_svd(U, s, Vt, y, lam):
    """Uses the shrinkage factor of the fitted values, with s squared on top instead of s.

    Corner: a zero singular value with lambda = 0 gives 0/0.
    """
    d = s**2 / (s**2 + lam)
    return Vt.T @ np.diag(d) @ U.T @ y


def generalized_ridge(Phi, y, lam, G):
    """Treats G as a Tikhonov matrix and penalises with G transposed times G."""
    return np.linalg.solve(Phi.T @ Phi + lam * G.T @ G, Phi.T @ y)


def constrained_ridge(Phi, y, R):
    """Bounds the norm by R instead of the squared norm."""

    def solve(lam):
        return np.linalg.solve(Phi.T @ Phi + lam * np.eye(Phi.shape[1]), Phi.T @ y)

    if np.linalg.norm(solve(0)) <= R:
        return solve(0), 0.0
    lo, hi = 0.0, 1e7
    for _ in range(100):
        mid = (lo + hi) / 2
        if np.linalg.norm(solve(mid)) > R:
            lo = mid
        else:
            hi = mid
    return solve(hi), hi


def ridge_with_intercept(X, y, lam):
    """Returns the mean of y as the intercept, without undoing the centring of X.

    Corner: a copy of X is centred in place, which raises for an integer dtype.
    """
    Xc = X.copy()
    Xc -= X.mean(axis=0)
    w = np.linalg.solve(Xc.T @ Xc + lam * np.eye(X.shape[1]), Xc.T @ (y - y.mean()))
    return w, float(y.mean())


def select_lambda(Phi, y, lams, folds):
    """Assigns each fold's error instead of adding it, so only the last fold counts."""
    errors = np.zeros(len(lams))
    for i, lam in enumerate(lams):
        for fold in folds:
            A, t = np.delete(Phi, fold, axis=0), np.delete(y, fold)
            theta = np.linalg.solve(A.T @ A + lam * np.eye(A.shape[1]), A.T @ t)
            errors[i] = np.sum((Phi[fold] @ theta - y[fold]) ** 2)
    return float(lams[np.argmin(errors)])

"""Ridge regression by the SVD, where the solution uses the normal equations, and the other way round."""

import numpy as np


def _stacked(Phi: np.ndarray, y: np.ndarray, penalty_root: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A penalty ‖Lθ‖² is the squared error of extra rows L whose targets are 0."""
    return np.vstack([Phi, penalty_root]), np.concatenate([y, np.zeros(len(penalty_root))])


def ridge_objective(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> float:
    rows, targets = _stacked(Phi, y, np.sqrt(lam) * np.eye(len(theta)))
    return float(np.linalg.norm(rows @ theta - targets) ** 2 / 2)


def ridge_gradient(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> np.ndarray:
    """A central difference of a quadratic is exact, whatever the step."""
    rises = [
        ridge_objective(Phi, y, theta + step, lam) - ridge_objective(Phi, y, theta - step, lam)
        for step in np.eye(len(theta))
    ]
    return np.round(np.array(rises) / 2, 10) + 0.0


def ridge(Phi: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return Vt.T @ (s / (s**2 + lam) * (U.T @ y))


def ridge_svd(U: np.ndarray, s: np.ndarray, Vt: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    rows, targets = _stacked(U * s @ Vt, y, np.sqrt(lam) * np.eye(Vt.shape[1]))
    return np.linalg.lstsq(rows, targets, rcond=1e-10)[0]


def generalized_ridge(Phi: np.ndarray, y: np.ndarray, lam: float, G: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(*_stacked(Phi, y, np.sqrt(lam) * np.linalg.cholesky(G).T))[0]


def constrained_ridge(Phi: np.ndarray, y: np.ndarray, R: float) -> tuple[np.ndarray, float]:
    """Newton's method on 1/‖θ(λ)‖, which is concave and nearly straight, so it rises steadily to the root."""
    U, s, _ = np.linalg.svd(Phi, full_matrices=False)
    weights = (s * (U.T @ y)) ** 2
    lam = 0.0
    while (size := np.sum(weights / (s**2 + lam) ** 2)) > R * (1 + 1e-12):
        lam += size * (np.sqrt(size / R) - 1) / np.sum(weights / (s**2 + lam) ** 3)
    return ridge(Phi, y, lam), float(lam)


def ridge_with_intercept(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    n, d = X.shape
    rows, targets = _stacked(np.column_stack([X, np.ones(n)]), y, np.sqrt(lam) * np.eye(d, d + 1))
    theta = np.linalg.lstsq(rows, targets)[0]
    return theta[:d], float(theta[d])


def fold_errors(Phi: np.ndarray, y: np.ndarray, lams: np.ndarray, folds: list[np.ndarray]) -> np.ndarray:
    """(lams, folds) held-out squared errors, with no refit: a fold's residuals are (I - Hᶠᶠ)⁻¹(y - Hy)ᶠ."""
    U, s, _ = np.linalg.svd(Phi, full_matrices=False)
    shrinkage = s**2 / (s**2 + np.asarray(lams)[:, None])
    unexplained = np.eye(len(y)) - (U * shrinkage[:, None, :]) @ U.T
    residuals = (unexplained @ y)[:, :, None]
    held_out = [np.linalg.solve(unexplained[:, fold][:, :, fold], residuals[:, fold]) for fold in folds]
    return np.column_stack([np.sum(errors**2, axis=(1, 2)) for errors in held_out])


def select_lambda(Phi: np.ndarray, y: np.ndarray, lams: np.ndarray, folds: list[np.ndarray]) -> float:
    return float(lams[np.argmin(fold_errors(Phi, y, lams, folds).sum(axis=1))])

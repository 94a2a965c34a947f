"""Linear models by other identities, and by centring where the solution adds a column of ones."""

import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(np.asarray(z) / 2)) / 2


def polynomial_basis(x: np.ndarray, b: int) -> np.ndarray:
    return np.cumprod(np.column_stack([np.ones(len(x)), *[x] * (b - 1)]), axis=1)


def _widths_from_centers(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    return np.subtract.outer(x, centers) / s


def gaussian_basis(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    return np.sqrt(np.exp(-np.square(_widths_from_centers(x, centers, s))))


def sigmoid_basis(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    return sigmoid(_widths_from_centers(x, centers, s))


def tanh_basis(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    return np.tanh(_widths_from_centers(x, centers, s))


def simple_regression(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The slope is the mean of the slopes between all pairs of points, weighted by their squared runs."""
    runs, rises = np.subtract.outer(x, x), np.subtract.outer(y, y)
    w = np.sum(runs * rises) / np.sum(runs**2)
    return float(w), float(np.mean(y) - w * np.mean(x))


def multiple_regression(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    means = np.mean(X, axis=0)
    w = np.linalg.lstsq(X - means, y - np.mean(y))[0]
    return w, float(np.mean(y) - means @ w)


def log_linear_regression(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    w, b = multiple_regression(X, np.log2(y))
    return w * np.log(2), float(b * np.log(2))

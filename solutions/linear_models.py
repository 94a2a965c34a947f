"""Linear models: basis functions, and lines and planes fitted by least squares.

`x` holds n values of one variable, `X` is (n, d) and `y` holds the n targets. Vectors are 1-D, and inputs may have an
integer dtype. Answers must be right to about four significant digits, or to 1e-5 where that is looser. Use NumPy and
the standard library only.
"""

import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    """Return σ(z) = 1/(1 + exp(-z)) for each entry of the 1-D array `z`.

    Entries may be as large as ±1000, and the answer must be finite there too. A warning from NumPy does no harm.
    """
    # Both exponents are at most 0, so neither overflows. For z < 0 this is exp(z)/(1 + exp(z)), the same function.
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def polynomial_basis(x: np.ndarray, b: int) -> np.ndarray:
    """Return the (n, b) matrix whose columns are x⁰, x¹, ..., xᵇ⁻¹, in that order. Here 1 ≤ b ≤ 8, and 0⁰ = 1.

    No power is above 1e15 in size.
    """
    return x[:, None] ** np.arange(b)


def gaussian_basis(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Return the (n, b) matrix of exp(-(xᵢ - uⱼ)²/(2s²)), for the b values u in `centers` and one width s > 0."""
    return np.exp(-((x[:, None] - centers) ** 2) / (2 * s**2))


def sigmoid_basis(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Return the (n, b) matrix of σ((xᵢ - uⱼ)/s), for the b values u in `centers` and one width s > 0.

    (xᵢ - uⱼ)/s may be as large as ±1000.
    """
    return sigmoid((x[:, None] - centers) / s)


def tanh_basis(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Return the (n, b) matrix of tanh((xᵢ - uⱼ)/s), for the b values u in `centers` and one width s > 0.

    (xᵢ - uⱼ)/s may be as large as ±1000.
    """
    # tanh z = 2σ(2z) - 1, and halving the width doubles z.
    return 2 * sigmoid_basis(x, centers, s / 2) - 1


def simple_regression(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Return the slope and intercept (w, b) that minimise Σ(wxᵢ + b - yᵢ)². The values of `x` are not all equal."""
    centred = x - x.mean()
    w = (centred @ y) / (centred @ centred)
    return w, np.mean(y - w * x)


def multiple_regression(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the (w, b) that minimise ‖Xw + b - y‖²: the weights, of shape (d,), and the intercept.

    `X` is not centred and has no column of ones. With one added it has full column rank, so the answer is unique.
    """
    Phi = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.solve(Phi.T @ Phi, Phi.T @ y)
    return theta[:-1], theta[-1]


def log_linear_regression(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the (w, b) that minimise ‖Xw + b - ln y‖², so that the model predicts exp(wᵀx + b).

    Every y is at least 0.01. `X`, `w` and `b` are as in `multiple_regression`.
    """
    return multiple_regression(X, np.log(y))

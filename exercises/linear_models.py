"""Linear models: basis functions, and lines and planes fitted by least squares.

`x` holds n values of one variable, `X` is (n, d) and `y` holds the n targets. Vectors are 1-D, and inputs may have an
integer dtype. Answers must be right to about four significant digits, or to 1e-5 where that is looser. Use NumPy and
the standard library only.
"""

# Limits: 4 s of CPU for one call, 120 s for all of an exercise's calls (up to about 150), and 512 MB of memory.

import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    """Return σ(z) = 1/(1 + exp(-z)) for each entry of the 1-D array `z`.

    Entries may be as large as ±1000, and the answer must be finite there too. A warning from NumPy does no harm.
    """
    raise NotImplementedError


def polynomial_basis(x: np.ndarray, b: int) -> np.ndarray:
    """Return the (n, b) matrix whose columns are x⁰, x¹, ..., xᵇ⁻¹, in that order. Here 1 ≤ b ≤ 8, and 0⁰ = 1.

    No power is above 1e15 in size.

    Not allowed here: np.vander, np.polynomial.polynomial.polyvander.
    """
    raise NotImplementedError


def gaussian_basis(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Return the (n, b) matrix of exp(-(xᵢ - uⱼ)²/(2s²)), for the b values u in `centers` and one width s > 0."""
    raise NotImplementedError


def sigmoid_basis(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Return the (n, b) matrix of σ((xᵢ - uⱼ)/s), for the b values u in `centers` and one width s > 0.

    (xᵢ - uⱼ)/s may be as large as ±1000.
    """
    raise NotImplementedError


def tanh_basis(x: np.ndarray, centers: np.ndarray, s: float) -> np.ndarray:
    """Return the (n, b) matrix of tanh((xᵢ - uⱼ)/s), for the b values u in `centers` and one width s > 0.

    (xᵢ - uⱼ)/s may be as large as ±1000.
    """
    raise NotImplementedError


def simple_regression(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """Return the slope and intercept (w, b) that minimise Σ(wxᵢ + b - yᵢ)². The values of `x` are not all equal.

    Not allowed here: np.polyfit, np.polynomial.polynomial.polyfit, statistics.linear_regression.
    """
    raise NotImplementedError


def multiple_regression(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the (w, b) that minimise ‖Xw + b - y‖²: the weights, of shape (d,), and the intercept.

    `X` is not centred and has no column of ones. With one added it has full column rank, so the answer is unique.
    """
    raise NotImplementedError


def log_linear_regression(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the (w, b) that minimise ‖Xw + b - ln y‖², so that the model predicts exp(wᵀx + b).

    Every y is at least 0.01. `X`, `w` and `b` are as in `multiple_regression`.
    """
    raise NotImplementedError

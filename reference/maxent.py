"""Maximum entropy in log space: the dual as a log-likelihood, and Newton's method with a line search."""

import numpy as np


def _log_probabilities(F: np.ndarray, w: np.ndarray) -> np.ndarray:
    scores = np.einsum("iym,m->iy", F, np.asarray(w, dtype=float))
    return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)


def _expectation(F: np.ndarray, P: np.ndarray) -> np.ndarray:
    return P.ravel() @ np.reshape(F, (P.size, -1)) / len(P)


def empirical_expectation(F: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return _expectation(F, np.equal.outer(labels, range(np.shape(F)[1])).astype(float))


def conditional_distribution(F: np.ndarray, w: np.ndarray) -> np.ndarray:
    return np.exp(_log_probabilities(F, w))


def model_expectation(F: np.ndarray, w: np.ndarray) -> np.ndarray:
    return _expectation(F, conditional_distribution(F, w))


def model_entropy(F: np.ndarray, w: np.ndarray) -> float:
    logs = _log_probabilities(F, w)
    return float(np.mean([-np.exp(row) @ row for row in logs]))


def dual_function(F: np.ndarray, labels: np.ndarray, w: np.ndarray) -> float:
    return float(np.mean([row[label] for row, label in zip(_log_probabilities(F, w), labels)]))


def iterative_scaling_step(F: np.ndarray, labels: np.ndarray, w: np.ndarray) -> np.ndarray:
    gap = np.log(empirical_expectation(F, labels)) - np.log(model_expectation(F, w))
    return w + gap / np.linalg.norm(np.reshape(F, (-1, len(w))), np.inf)


def curvature(F: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Minus the Hessian of the dual: the mean over the rows of the features' covariance under the model."""
    P = conditional_distribution(F, w)
    spread = ((F - P[:, None, :] @ F) * np.sqrt(P)[:, :, None]).reshape(P.size, -1)
    return spread.T @ spread / len(F)


def _matching_weights(F: np.ndarray, targets: np.ndarray) -> np.ndarray:
    w = np.zeros(F.shape[2])
    gap = targets - model_expectation(F, w)
    for _ in range(100):
        if gap @ gap < 1e-20:
            break
        step = np.linalg.lstsq(curvature(F, w), gap, rcond=1e-11)[0]
        step /= max(1, np.ptp(F @ step, axis=1).max() / 2)
        for _ in range(30):
            new_gap = targets - model_expectation(F, w + step)
            if new_gap @ new_gap < gap @ gap:
                break
            step /= 2
        w, gap = w + step, new_gap
    return w


def fit_maxent(F: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return _matching_weights(np.asarray(F), empirical_expectation(F, labels))


def max_entropy_distribution(A: np.ndarray, targets: np.ndarray) -> np.ndarray:
    one_row = np.transpose(A)[None]
    return conditional_distribution(one_row, _matching_weights(one_row, np.asarray(targets)))[0]

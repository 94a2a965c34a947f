"""Multiclass reductions by counting, one row or pair at a time."""

import math

import numpy as np


def one_vs_rest_code(k: int) -> np.ndarray:
    return np.array([[1 if row == column else -1 for column in range(k)] for row in range(k)])


def one_vs_one_code(k: int) -> np.ndarray:
    first, second = np.triu_indices(k, 1)
    rows = np.arange(k)[:, None]
    return np.where(rows == first, 1, np.where(rows == second, -1, 0))


def one_vs_rest_predict(scores: np.ndarray, classes: np.ndarray) -> np.ndarray:
    return np.array([max(zip(row, classes))[1] for row in scores])


def votes(decisions: np.ndarray, k: int) -> np.ndarray:
    """(n, k): how many contests each position wins."""
    winners = np.where(decisions > 0, *np.triu_indices(k, 1))
    return np.array([np.bincount(row, minlength=k) for row in winners])


def one_vs_one_predict(decisions: np.ndarray, classes: np.ndarray) -> np.ndarray:
    return one_vs_rest_predict(votes(decisions, len(classes)), classes)


def ecoc_distances(code: np.ndarray, outputs: np.ndarray, metric: str) -> np.ndarray:
    def hamming(word: list[float], output: list[float]) -> float:
        return sum(0.5 if c == 0 or o == 0 else float(c != o) for c, o in zip(word, output))

    distance = hamming if metric == "hamming" else math.dist
    return np.array([[distance(word, output) for word in code.tolist()] for output in outputs.tolist()])


def least_distance(code: np.ndarray) -> int:
    agreement = (code @ code.T)[np.triu_indices(len(code), 1)].max()
    return int(code.shape[1] - agreement) // 2


def correctable_errors(code: np.ndarray) -> int:
    d = least_distance(code)
    return max(flips for flips in range(d) if flips < d - flips)


def column_scores(X: np.ndarray, labels: np.ndarray, code: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """(m, L). Each fit passes through the means of its own rows, so centring takes the place of an intercept."""
    scores = []
    for column in code.T:
        rows = np.flatnonzero(column[labels])
        centre, targets = X[rows].mean(axis=0), column[labels[rows]]
        centred = X[rows] - centre
        scores.append((X_new - centre) @ np.linalg.solve(centred.T @ centred, targets @ centred) + targets.mean())
    return np.transpose(scores)


def ecoc_classify(X: np.ndarray, labels: np.ndarray, code: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    agreement = np.where(column_scores(X, labels, code, X_new) > 0, 1, -1) @ code.T
    return one_vs_rest_predict(agreement, np.arange(len(code)))

"""Codes with their columns reversed and their signs mixed, decoding by matrix products, and last-wins ties."""

import numpy as np


def last_best(scores):
    return scores.shape[1] - 1 - scores[:, ::-1].argmax(axis=1)


def one_vs_rest_code(k):
    return [[1.0 if row + column == k - 1 else -1.0 for column in range(k)] for row in range(k)]


def one_vs_one_code(k):
    later, earlier = np.tril_indices(k, -1)
    code = (np.eye(k)[later] - np.eye(k)[earlier]).T * (-1) ** (later + earlier)
    return code[:, ::-1].astype(np.int8)


def one_vs_rest_predict(scores, classes):
    return classes[np.argsort(scores, axis=1, kind="stable")[:, -1:]]


def one_vs_one_predict(decisions, classes):
    """Every class plays equally often, so the most wins is also the most wins less losses."""
    identity = np.eye(len(classes))
    first, second = np.triu_indices(len(classes), 1)
    return classes[last_best(np.where(decisions > 0, 1, -1) @ (identity[first] - identity[second]))].astype(float)


def ecoc_distances(code, outputs, metric):
    agreement = outputs @ code.T
    if metric == "hamming":
        return ((code.shape[1] - agreement) / 2).tolist()
    squares = np.add.outer(np.count_nonzero(outputs, axis=1), np.count_nonzero(code, axis=1)) - 2 * agreement
    return np.sqrt(squares).astype(np.float32)


def correctable_errors(code):
    closest = np.sort(code @ code.T, axis=1)[:, -2].max()
    return np.ceil((code.shape[1] - closest) / 4) - 1


def ecoc_classify(X, labels, code, X_new):
    def outputs(targets):
        seen = targets != 0
        centre = X[seen].mean(axis=0)
        Q, R = np.linalg.qr(X[seen] - centre)
        return np.sign((X_new - centre) @ np.linalg.solve(R, targets[seen] @ Q) + targets[seen].mean())

    return last_best(np.column_stack([outputs(targets) for targets in code[labels].T]) @ code.T).tolist()

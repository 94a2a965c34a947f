"""Model-written wrong answers, from the stub alone."""

from itertools import combinations

import numpy as np


def one_vs_rest_code(k):
    """Forgets to double the identity, so a class has 0 for itself instead of +1."""
    return np.eye(k) - 1


def one_vs_one_code(k):
    """Numbers a pair's column i + j - 1, so pairs share columns once there are four classes."""
    code = np.zeros((k, k * (k - 1) // 2), dtype=int)
    for i in range(k - 1):
        for j in range(i + 1, k):
            col = i + j - 1
            code[i, col] = 1
            code[j, col] = -1
    return code


def one_vs_rest_predict(scores, classes):
    """Returns the column's position instead of its label.

    Corner: the best score starts at 0, so a row with no positive score gets the first column.
    """
    out = []
    for row in scores:
        best, best_score = 0, 0
        for j in range(len(classes)):
            if row[j] > best_score:
                best, best_score = j, row[j]
        out.append(best)
    return np.array(out)


def one_vs_one_predict(decisions, classes):
    """Gives a positive decision's vote to the second class of the pair."""
    votes = np.zeros((len(decisions), len(classes)))
    for col, (i, j) in enumerate(combinations(range(len(classes)), 2)):
        votes[:, j] += decisions[:, col] > 0
        votes[:, i] += decisions[:, col] <= 0
    return classes[votes.argmax(axis=1)]


def ecoc_distances(code, outputs, metric):
    """Counts unequal entries for the Hamming distance, so a 0 does not count one half."""
    if metric == "hamming":
        return (outputs[:, None, :] != code[None, :, :]).sum(axis=2).astype(float)
    return np.linalg.norm(outputs[:, None, :] - code[None, :, :], axis=2)


def correctable_errors(code):
    """Returns d // 2 instead of (d - 1) // 2.

    Corner: only neighbouring rows are compared, which misses a closest pair that is further apart in the code.
    """
    d = min(int(np.sum(code[i] != code[i + 1])) for i in range(len(code) - 1))
    return d // 2


def ecoc_classify(X, labels, code, X_new):
    """Fits each learner without an intercept."""
    outputs = np.zeros((len(X_new), code.shape[1]))
    for col in range(code.shape[1]):
        target = code[labels, col]
        used = target != 0
        w = np.linalg.lstsq(X[used], target[used], rcond=None)[0]
        outputs[:, col] = np.sign(X_new @ w)
    return np.argmin((code.shape[1] - outputs @ code.T) / 2, axis=1)

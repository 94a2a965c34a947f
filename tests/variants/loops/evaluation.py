"""Plain loops: counting by hand, the `random` module, guarded divisions and polynomials by the normal equations."""

import math
import random


def dot(u, v):
    return sum(a * b for a, b in zip(u, v))


def solve(A, rhs):
    """Gauss-Jordan elimination with row swaps."""
    rows = [[*row, value] for row, value in zip(A, rhs)]
    size = len(rows)
    for j in range(size):
        pivot = max(range(j, size), key=lambda i: abs(rows[i][j]))
        rows[j], rows[pivot] = rows[pivot], rows[j]
        for i in range(size):
            if i != j:
                factor = rows[i][j] / rows[j][j]
                rows[i] = [a - factor * b for a, b in zip(rows[i], rows[j])]
    return [rows[i][size] / rows[i][i] for i in range(size)]


def least_squares(rows, targets):
    columns = list(zip(*rows))
    gram = [[dot(u, v) for v in columns] for u in columns]
    return solve(gram, [dot(column, targets) for column in columns])


def error_rate(truth, predicted):
    return sum(a != b for a, b in zip(truth.tolist(), predicted.tolist())) / len(truth)


def mean_squared_error(truth, predicted):
    return sum((a - b) ** 2 for a, b in zip(truth.tolist(), predicted.tolist())) / len(truth)


def confusion_matrix(truth, predicted, k):
    counts = [[0.0] * k for _ in range(k)]
    for actual, guess in zip(truth.tolist(), predicted.tolist()):
        counts[actual][guess] += 1
    return counts


def precision_recall(truth, predicted, positive):
    truth, predicted = truth.tolist(), predicted.tolist()
    hits = sum(actual == guess == positive for actual, guess in zip(truth, predicted))
    return hits / (predicted.count(positive) + 1e-10), hits / (truth.count(positive) + 1e-10)


def f_beta(precision, recall, beta):
    return (1 + beta**2) * precision * recall / (beta**2 * precision + recall + 1e-10)


def macro_f1(confusion):
    rows, columns = confusion.tolist(), confusion.T.tolist()
    total = 0
    for c in range(len(rows)):
        total += f_beta(rows[c][c] / (sum(columns[c]) + 1e-10), rows[c][c] / (sum(rows[c]) + 1e-10), 1)
    return total / len(rows)


def roc_auc(t, scores):
    positives = [score for score, label in zip(scores.tolist(), t.tolist()) if label == 1]
    negatives = [score for score, label in zip(scores.tolist(), t.tolist()) if label == 0]
    wins = 0
    for positive in positives:
        for negative in negatives:
            if positive > negative:
                wins += 1
            elif positive == negative:
                wins += 0.5
    return wins / (len(positives) * len(negatives))


def holdout_split(labels, test_fraction, seed):
    random.seed(seed)
    classes = {}
    for row, label in enumerate(labels.tolist()):
        classes.setdefault(label, []).append(row)
    train, test = [], []
    for rows in classes.values():
        random.shuffle(rows)
        cut = int(test_fraction * len(rows))
        test += rows[:cut]
        train += rows[cut:]
    return train, test


def k_fold(n, k, seed):
    random.seed(seed)
    rows = random.sample(range(n), n)
    return [sorted(rows[start::k]) for start in range(k)]


def standardize(X_train, X):
    rows = X.tolist()
    for j, column in enumerate(X_train.T.tolist()):
        mean = sum(column) / len(column)
        deviation = math.sqrt(sum((value - mean) ** 2 for value in column) / len(column))
        for row in rows:
            row[j] -= mean
            if deviation > 1e-8:
                row[j] /= deviation
    return rows


def powers(value, degree):
    return [value**power for power in range(degree + 1)]


def fit_polynomial(x, y, degree, rows):
    return least_squares([powers(x[i], degree) for i in rows], [y[i] for i in rows])


def squared_errors(x, y, degree, train, test):
    theta = fit_polynomial(x, y, degree, train)
    return [(dot(theta, powers(x[i], degree)) - y[i]) ** 2 for i in test]


def other_rows(n, rows):
    return [i for i in range(n) if i not in rows]


def cross_validate(x, y, degrees, folds):
    x, y, folds = x.tolist(), y.tolist(), [fold.tolist() for fold in folds]
    errors = []
    for degree in degrees.tolist():
        total = 0
        for fold in folds:
            total += sum(squared_errors(x, y, degree, other_rows(len(x), fold), fold))
        errors.append(total / len(x))
    return errors


def bootstrap_error(x, y, degree, samples):
    x, y = x.tolist(), y.tolist()
    means = []
    for sample in samples:
        left_out = other_rows(len(x), sample.tolist())
        if left_out:
            means.append(sum(squared_errors(x, y, degree, sample.tolist(), left_out)) / len(left_out))
    return sum(means) / len(means)


def tune_and_refit(x, y, degrees, folds):
    errors = cross_validate(x, y, degrees, folds)
    degree = int(degrees[errors.index(min(errors))])
    print("best degree:", degree)
    return degree, fit_polynomial(x.tolist(), y.tolist(), degree, range(len(x)))

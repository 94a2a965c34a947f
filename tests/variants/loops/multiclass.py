"""Plain loops: nested lists, counted votes, hand-written elimination, labels as floats and first-wins ties."""

import math
from itertools import combinations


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


def hamming(u, v):
    return sum((1 - a * b) / 2 for a, b in zip(u, v))


def one_vs_rest_code(k):
    return [[1 if row == column else -1 for column in range(k)] for row in range(k)]


def one_vs_one_code(k):
    code = [[] for _ in range(k)]
    for later in range(k):
        for earlier in range(later):
            for row in code:
                row.append(0)
            code[later][-1], code[earlier][-1] = 1, -1
    return code


def one_vs_rest_predict(scores, classes):
    return [float(classes[row.index(max(row))]) for row in scores.tolist()]


def one_vs_one_predict(decisions, classes):
    winners = []
    for row in decisions.tolist():
        votes = [0] * len(classes)
        for decision, (i, j) in zip(row, combinations(range(len(classes)), 2)):
            votes[i if decision > 0 else j] += 1
        winners.append(float(classes[votes.index(max(votes))]))
    return winners


def ecoc_distances(code, outputs, metric):
    distance = hamming if metric == "hamming" else math.dist
    code = code.tolist()
    return [[distance(word, output) for word in code] for output in outputs.tolist()]


def correctable_errors(code):
    closest = min(hamming(u, v) for u, v in combinations(code.tolist(), 2))
    return (closest - 1) // 2


def ecoc_classify(X, labels, code, X_new):
    rows, labels = [[*row, 1.0] for row in X.tolist()], labels.tolist()
    learners = []
    for column in code.T.tolist():
        seen = [i for i, label in enumerate(labels) if column[label] != 0]
        learners.append(least_squares([rows[i] for i in seen], [column[labels[i]] for i in seen]))
    print("trained", len(learners), "learners")
    predictions = []
    for row in X_new.tolist():
        outputs = [1 if dot(theta, [*row, 1.0]) > 0 else -1 for theta in learners]
        distances = [hamming(word, outputs) for word in code.tolist()]
        predictions.append(float(distances.index(min(distances))))
    return predictions

"""Plain loops: nested lists, guarded logarithms, and iterations that stop at about the stated accuracy."""

import math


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


def normalise(scores):
    """Probabilities in proportion to exp(score)."""
    top = max(scores)
    powers = [math.exp(score - top) for score in scores]
    total = sum(powers)
    return [power / total for power in powers]


def average(vectors):
    return [sum(column) / len(vectors) for column in zip(*vectors)]


def distribution(F, w):
    return [normalise([dot(w, features) for features in row]) for row in F]


def expectation(F, w):
    return average([[dot(p, column) for column in zip(*row)] for row, p in zip(F, distribution(F, w))])


def rescale(w, empirical, model, M):
    return [weight + math.log(wanted / got) / M for weight, wanted, got in zip(w, empirical, model)]


def largest_sum(F):
    return max(sum(features) for row in F for features in row)


def empirical_expectation(F, labels):
    return average([row[label] for row, label in zip(F.tolist(), labels.tolist())])


def conditional_distribution(F, w):
    return distribution(F.tolist(), w.tolist())


def model_expectation(F, w):
    return expectation(F.tolist(), w.tolist())


def model_entropy(F, w):
    return -sum(p * math.log(p + 1e-10) for row in conditional_distribution(F, w) for p in row) / len(F)


def dual_function(F, labels, w):
    shortfall = [wanted - got for wanted, got in zip(empirical_expectation(F, labels), model_expectation(F, w))]
    return dot(w.tolist(), shortfall) - model_entropy(F, w)


def iterative_scaling_step(F, labels, w):
    return rescale(w.tolist(), empirical_expectation(F, labels), model_expectation(F, w), largest_sum(F.tolist()))


def fit_maxent(F, labels):
    empirical = empirical_expectation(F, labels)
    F = F.tolist()
    w, M = [0.0] * len(empirical), largest_sum(F)
    for step in range(1000):
        model = expectation(F, w)
        if all(abs(wanted - got) < 1e-3 for wanted, got in zip(empirical, model)):
            print("done after", step, "steps")
            break
        w = rescale(w, empirical, model, M)
    return w


def max_entropy_distribution(A, targets):
    """Newton's method on the multipliers, in short steps, with a small ridge for redundant rows."""
    A, targets = A.tolist(), targets.tolist()
    w = [0.0] * len(A)
    for _ in range(200):
        p = normalise([dot(w, column) for column in zip(*A)])
        means = [dot(row, p) for row in A]
        centred = [[entry - mean for entry in row] for row, mean in zip(A, means)]
        covariance = [[sum(share * a * b for share, a, b in zip(p, u, v)) for v in centred] for u in centred]
        for j in range(len(A)):
            covariance[j][j] += 1e-10
        step = solve(covariance, [target - mean for target, mean in zip(targets, means)])
        largest_change = max(abs(dot(step, column)) for column in zip(*centred))  # of any ln p
        if largest_change < 1e-4:
            break
        w = [weight + change / max(1, largest_change) for weight, change in zip(w, step)]
    return p

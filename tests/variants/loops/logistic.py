"""Plain loops: clipped scores, labels as floats, and descents that stop as soon as the gradient shows they may."""

import math


def dot(u, v):
    return sum(a * b for a, b in zip(u, v))


def normalise(scores):
    """Probabilities in proportion to exp(score)."""
    top = max(scores)
    powers = [math.exp(score - top) for score in scores]
    total = sum(powers)
    return [power / total for power in powers]


def clip(score):
    return max(-30, min(30, score))


def sigmoid(score):
    return 1 / (1 + math.exp(-clip(score)))


def loss(rows, y, theta, lam):
    total = lam * dot(theta, theta) / 2
    for row, label in zip(rows, y):
        total += math.log(1 + math.exp(-clip(label * dot(row, theta))))
    return total


def gradient(rows, y, theta, lam):
    slopes = [-label * sigmoid(-label * dot(row, theta)) for row, label in zip(rows, y)]
    return [dot(column, slopes) + lam * weight for column, weight in zip(zip(*rows), theta)]


def close_enough(value, slopes, lam):
    """With a penalty λ, the objective is at most ‖gradient‖²/(2λ) above its least value."""
    gap = dot(slopes, slopes) / (2 * lam)
    return gap <= 1e-4 * (value - gap)


def descend(objective, slopes_at, size, lam):
    """Gradient descent. A step is guessed from the last change of gradient, and halved until it helps."""
    theta, rate = [0.0] * size, 0.1
    value, slopes = objective(theta), slopes_at(theta)
    while not close_enough(value, slopes, lam):
        trial = [weight - rate * slope for weight, slope in zip(theta, slopes)]
        trial_value = objective(trial)
        if trial_value >= value:
            rate /= 2
            continue
        trial_slopes = slopes_at(trial)
        change = [old - new for old, new in zip(slopes, trial_slopes)]
        rate *= dot(slopes, change) / dot(change, change)
        theta, value, slopes = trial, trial_value, trial_slopes
    print("objective:", value)
    return theta


def logistic_loss(Phi, y, theta, lam):
    return loss(Phi.tolist(), y.tolist(), theta.tolist(), lam)


def logistic_gradient(Phi, y, theta, lam):
    return gradient(Phi.tolist(), y.tolist(), theta.tolist(), lam)


def cross_entropy(Phi, t, theta, lam):
    theta = theta.tolist()
    total = lam * dot(theta, theta) / 2
    for row, target in zip(Phi.tolist(), t.tolist()):
        p = sigmoid(dot(row, theta))
        total -= target * math.log(p + 1e-10) + (1 - target) * math.log(1 - p + 1e-10)
    return total / len(t)


def sgd_epoch(Phi, t, theta, rate, order):
    rows, t, theta = Phi.tolist(), t.tolist(), theta.tolist()
    for i in order.tolist():
        error = sigmoid(dot(rows[i], theta)) - t[i]
        for j in range(len(theta)):
            theta[j] -= rate * error * rows[i][j]
    return theta


def fit_logistic(Phi, y, lam):
    rows, y = Phi.tolist(), y.tolist()
    return descend(lambda w: loss(rows, y, w, lam), lambda w: gradient(rows, y, w, lam), len(rows[0]), lam)


def predict_logistic(Phi, theta, threshold):
    return [1.0 if sigmoid(dot(row, theta.tolist())) > threshold else 0.0 for row in Phi.tolist()]


def softmax(scores):
    return [normalise(row) for row in scores.tolist()]


def probabilities(rows, flat, k):
    """`flat` holds the rows of Θ one after another."""
    columns = [flat[c::k] for c in range(k)]
    return [normalise([dot(row, column) for column in columns]) for row in rows]


def flat_loss(rows, labels, flat, k, lam):
    total = lam * dot(flat, flat) / 2
    for p, label in zip(probabilities(rows, flat, k), labels):
        total -= math.log(p[label] + 1e-10)
    return total


def flat_gradient(rows, labels, flat, k, lam):
    errors = probabilities(rows, flat, k)
    for error, label in zip(errors, labels):
        error[label] -= 1
    slopes = [dot(column, class_errors) for column in zip(*rows) for class_errors in zip(*errors)]
    return [slope + lam * weight for slope, weight in zip(slopes, flat)]


def unflatten(flat, k):
    return [flat[start : start + k] for start in range(0, len(flat), k)]


def softmax_gradient(Phi, labels, Theta, lam):
    k = Theta.shape[1]
    return unflatten(flat_gradient(Phi.tolist(), labels.tolist(), Theta.ravel().tolist(), k, lam), k)


def fit_softmax(Phi, labels, k, lam):
    rows, labels = Phi.tolist(), labels.tolist()
    flat = descend(
        lambda w: flat_loss(rows, labels, w, k, lam),
        lambda w: flat_gradient(rows, labels, w, k, lam),
        len(rows[0]) * k,
        lam,
    )
    return unflatten(flat, k)

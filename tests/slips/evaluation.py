"""Model-written wrong answers, from the stub alone."""

import numpy as np


def error_rate(truth, predicted):
    """Returns the accuracy instead of the error rate.

    Corner: the arrays are squeezed first, so a single row has no length and raises.
    """
    truth, predicted = np.squeeze(truth), np.squeeze(predicted)
    return np.sum(truth == predicted) / len(truth)


def mean_squared_error(truth, predicted):
    """Squares the mean of the errors, through a misplaced bracket."""
    return float(np.mean(truth - predicted) ** 2)


def confusion_matrix(truth, predicted, k):
    """Uses += with fancy indexing, which counts a repeated pair only once."""
    M = np.zeros((k, k), dtype=int)
    M[truth, predicted] += 1
    return M


def precision_recall(truth, predicted, positive):
    """Swaps false positives and false negatives.

    Corner: there is no guard for 0/0.
    """
    tp = fp = fn = 0
    for a, p in zip(truth, predicted, strict=True):
        if a == positive and p == positive:
            tp += 1
        elif a == positive:
            fp += 1
        elif p == positive:
            fn += 1
    return tp / (tp + fp), tp / (tp + fn)


def f_beta(precision, recall, beta):
    """Multiplies the whole of P + R by beta squared in the denominator."""
    if precision + recall == 0:
        return 0.0
    return (1 + beta**2) * precision * recall / (beta**2 * (precision + recall))


def macro_f1(confusion):
    """Takes the F1 of the mean precision and mean recall instead of the mean of the F1 scores."""
    tp = np.diag(confusion)
    P = np.mean([a / b if b else 0.0 for a, b in zip(tp, confusion.sum(axis=0), strict=True)])
    R = np.mean([a / b if b else 0.0 for a, b in zip(tp, confusion.sum(axis=1), strict=True)])
    return 2 * P * R / (P + R) if P + R > 0 else 0.0


def roc_auc(t, scores):
    """Uses ranks that start at 0 in the rank-sum formula.

    Corner: tied scores get different ranks instead of their average.
    """
    ranks = np.argsort(np.argsort(scores))
    n_pos = np.sum(t == 1)
    n_neg = np.sum(t == 0)
    return (ranks[t == 1].sum() - n_pos * (n_pos + 1) / 2) / (n_pos * n_neg)


def holdout_split(labels, test_fraction, seed):
    """Gives the test fraction of each class to the training set."""
    rng = np.random.default_rng(seed)
    train, test = [], []
    for c in np.unique(labels):
        idx = rng.permutation(np.where(labels == c)[0])
        cut = round(test_fraction * len(idx))
        train.extend(idx[:cut])
        test.extend(idx[cut:])
    return np.array(train, dtype=int), np.array(test, dtype=int)


def k_fold(n, k, seed):
    """Cuts folds of n // k rows and drops the remainder."""
    order = np.random.RandomState(seed).permutation(n)
    size = n // k
    return [order[i * size : (i + 1) * size] for i in range(k)]


def standardize(X_train, X):
    """Divides by the training variance instead of the standard deviation.

    Corner: a constant column is divided by zero.
    """
    mu = X_train.mean(axis=0)
    sigma = ((X_train - mu) ** 2).mean(axis=0)
    return (X - mu) / sigma


def cross_validate(x, y, degrees, folds):
    """Divides the total squared error by the number of folds instead of by n."""
    out = []
    for deg in degrees:
        total = 0.0
        for test in folds:
            coef = np.polyfit(np.delete(x, test), np.delete(y, test), deg)
            total += np.sum((np.polyval(coef, x[test]) - y[test]) ** 2)
        out.append(total / len(folds))
    return np.array(out)


def bootstrap_error(x, y, degree, samples):
    """Fits on a boolean mask of the sample, so a repeated row counts only once."""
    errors = []
    for sample in samples:
        mask = np.zeros(len(x), dtype=bool)
        mask[sample] = True
        if mask.all():
            continue
        model = np.poly1d(np.polyfit(x[mask], y[mask], degree))
        errors.append(np.mean((model(x[~mask]) - y[~mask]) ** 2))
    return float(np.mean(errors))


def tune_and_refit(x, y, degrees, folds):
    """Returns polyfit's coefficients with the powers descending.

    Corner: it averages the folds' mean errors, which can pick another degree when the folds differ in size.
    """

    def score(deg):
        errs = []
        for fold in folds:
            train = np.setdiff1d(np.arange(len(x)), fold)
            errs.append(np.mean((np.polyval(np.polyfit(x[train], y[train], deg), x[fold]) - y[fold]) ** 2))
        return np.mean(errs)

    best = int(min(degrees, key=score))
    return best, np.polyfit(x, y, best)

"""Model-written wrong answers, from the stub alone."""

from collections import Counter

import numpy as np


def bootstrap_sample(n, seed):
    """Passes n - 1 as the exclusive upper bound, so the last row is never drawn."""
    rng = np.random.default_rng(seed)
    rows = rng.integers(0, n - 1, size=n)
    return rows, np.setdiff1d(np.arange(n), rows)


def majority_vote(predictions):
    """Votes along the wrong axis, giving one label for each learner.

    Corner: bincount raises on negative labels.
    """
    return np.array([np.bincount(votes.astype(int)).argmax() for votes in predictions])


def out_of_bag_error(predictions, in_bag, labels):
    """Divides by all n rows, including those that are in every bag."""
    wrong = 0
    for i in range(len(labels)):
        votes = predictions[~in_bag[:, i], i]
        if len(votes) == 0:
            continue
        if Counter(votes.tolist()).most_common(1)[0][0] != labels[i]:
            wrong += 1
    return wrong / len(labels)


def best_stump(X, y, weights):
    """Counts the wrong rows and ignores the weights."""
    best, best_err = None, np.inf
    for j in range(X.shape[1]):
        for thr in np.unique(X[:, j]):
            for sign in (1, -1):
                pred = np.where(X[:, j] <= thr, sign, -sign)
                err = np.mean(pred != y)
                if err < best_err:
                    best, best_err = (j, float(thr), sign), err
    return best


def bagged_stumps(X, y, samples):
    """Tries only the sign +1.

    Corner: only midpoints are cuts, so there is no constant stump, and None when no column of a sample varies.
    """
    stumps = []
    for rows in samples:
        Xs, ys = X[rows], y[rows]
        best, fewest = None, len(rows) + 1
        for f in range(X.shape[1]):
            vals = np.unique(Xs[:, f])
            for cut in (vals[:-1] + vals[1:]) / 2:
                errors = np.sum(np.where(Xs[:, f] <= cut, 1, -1) != ys)
                if errors < fewest:
                    best, fewest = (f, float(cut), 1), errors
        stumps.append(best)
    return stumps


def random_forest(X, labels, n_trees, max_features, seed):
    """Stores the position within the drawn columns as the feature, instead of the column of X."""
    rng = np.random.default_rng(seed)

    def impurity(rows):
        return len(rows) - sum(c * c for c in Counter(labels[rows].tolist()).values()) / len(rows)

    def grow(rows):
        counts = Counter(labels[rows].tolist())
        node = {"value": counts.most_common(1)[0][0], "n": len(rows), "counts": dict(counts)}
        varying = [j for j in range(X.shape[1]) if len(set(X[rows, j])) > 1]
        if len(counts) == 1 or not varying:
            return node
        sub = X[rows][:, rng.choice(varying, min(max_features, len(varying)), replace=False)]
        options = []
        for j in range(sub.shape[1]):
            for thr in np.unique(sub[:, j])[:-1]:
                left = sub[:, j] <= thr
                options.append((impurity(rows[left]) + impurity(rows[~left]), j, float(thr)))
        _, j, thr = min(options)
        left = sub[:, j] <= thr
        node.update(feature=j, threshold=thr, left=grow(rows[left]), right=grow(rows[~left]))
        return node

    forest = []
    for _ in range(n_trees):
        rows = rng.integers(0, len(X), len(X))
        forest.append((grow(rows), rows))
    return forest


def adaboost_reweight(weights, y, predictions):
    """Drops the minus sign in the exponent, so the rows that were right gain weight."""
    e = weights[y != predictions].sum()
    alpha = 0.5 * np.log((1 - e) / e)
    w = weights * np.exp(alpha * y * predictions)
    return alpha, w / w.sum()


def adaboost(X, y, rounds):
    """Never rescales the weights to sum to 1.

    Corner: a stump with no error is not treated specially, so its alpha is infinite.
    """
    w = np.ones(len(y)) / len(y)
    stumps, alphas = [], []
    for _ in range(rounds):
        candidates = [(j, float(v), s) for j in range(X.shape[1]) for v in np.unique(X[:, j]) for s in (1, -1)]
        errors = [w[np.where(X[:, j] <= v, s, -s) != y].sum() for j, v, s in candidates]
        best = int(np.argmin(errors))
        e = errors[best]
        if e >= 0.5 - 1e-9:
            break
        j, v, s = candidates[best]
        alpha = 0.5 * np.log((1 - e) / e)
        stumps.append((j, v, s))
        alphas.append(float(alpha))
        w = w * np.exp(-alpha * y * np.where(X[:, j] <= v, s, -s))
    return stumps, alphas


def boosted_scores(stumps, alphas, X):
    """Lets a stump predict 0 instead of -sign above its threshold."""
    f = np.zeros(len(X))
    for (feature, threshold, sign), alpha in zip(stumps, alphas, strict=True):
        f += alpha * sign * (X[:, feature] <= threshold)
    return f


def boosting_tree(x, y, rounds):
    """Takes the residual from the last stump alone instead of from the sum of all the stumps."""
    residual = y.astype(float)
    model = []
    for _ in range(rounds):
        best = None
        for s in sorted(set(x.tolist()))[:-1]:
            c1, c2 = residual[x <= s].mean(), residual[x > s].mean()
            loss = ((residual - np.where(x <= s, c1, c2)) ** 2).sum()
            if best is None or loss < best[0]:
                best = (loss, s, c1, c2)
        _, s, c1, c2 = best
        model.append((float(s), float(c1), float(c2)))
        residual = y - np.where(x <= s, c1, c2)
    return model

"""Known wrong answers for ensembles. Each docstring completes "This looks like: ..."."""

from collections import Counter

import numpy as np

from mlkata.authoring import mistake
from solutions.ensembles import adaboost_reweight, best_stump, majority_vote


@mistake("bootstrap_sample")
def drawn_without_replacement(n, seed):
    """drawing without replacement, which only shuffles the rows. A bootstrap may draw a row again."""
    rows = np.random.default_rng(seed).choice(n, size=n, replace=False)
    return rows, np.setdiff1d(np.arange(n), rows)


@mistake("bootstrap_sample")
def last_row_never_drawn(n, seed):
    """never drawing the last row. NumPy's upper bound is already excluded, so pass n, not n - 1."""
    rows = np.random.default_rng(seed).integers(0, max(n - 1, 1), size=n)
    return rows, np.setdiff1d(np.arange(n), rows)


@mistake("bootstrap_sample")
def seed_unused(n, seed):
    """drawing from a generator that was never given the seed. Use `np.random.default_rng(seed)`."""
    rows = np.random.randint(0, n, size=n)
    return rows, np.setdiff1d(np.arange(n), rows)


@mistake("bootstrap_sample")
def seed_zero_skipped(n, seed):
    """seeding only `if seed`, which is false for 0. Zero is a seed like any other."""
    if seed:
        np.random.seed(seed)
    rows = np.random.randint(0, n, size=n)
    return rows, np.setdiff1d(np.arange(n), rows)


@mistake("majority_vote")
def sign_of_sum(predictions):
    """taking the sign of the sum, which is 0 in a tie and means nothing for other labels. Count each label's votes."""
    return np.sign(predictions.sum(axis=0))


@mistake("majority_vote")
def middle_vote(predictions):
    """taking the median, which is the majority only when there are two labels. Count each label's votes."""
    return np.sort(predictions, axis=0)[len(predictions) // 2]


@mistake("majority_vote")
def position_of_winner(predictions):
    """returning the winner's position among the labels. Look the label up: `values[counts.argmax()]`."""
    return np.array([np.unique(votes, return_counts=True)[1].argmax() for votes in predictions.T])


@mistake("majority_vote")
def one_vote_per_learner(predictions):
    """voting along each learner's row. The votes on one row of data are a column of `predictions`."""
    return np.array([Counter(votes).most_common(1)[0][0] for votes in predictions])


@mistake("majority_vote")
def labels_as_positions(predictions):
    """counting with `np.bincount`, which refuses negative labels. Use `np.unique` with `return_counts=True`."""
    return np.array([np.bincount(votes).argmax() for votes in predictions.T])


@mistake("out_of_bag_error")
def every_learner_votes(predictions, in_bag, labels):
    """letting every learner vote, which measures the training error. Only those that left a row out may vote on it."""
    return np.mean(majority_vote(predictions) != labels)


@mistake("out_of_bag_error")
def divided_by_all_rows(predictions, in_bag, labels):
    """dividing by n, so that rows with no voters count as right. Divide by the number of rows that had a vote."""
    wrong = 0
    for i, label in enumerate(labels):
        if not in_bag[:, i].all():
            wrong += majority_vote(predictions[~in_bag[:, i]])[i] != label
    return wrong / len(labels)


@mistake("out_of_bag_error")
def single_learners_scored(predictions, in_bag, labels):
    """counting the errors of single learners. The ensemble votes on each row first, and the vote is scored."""
    return np.mean((predictions != labels)[~in_bag])


def stump_predict(stump, X):
    feature, threshold, sign = stump
    return np.where(X[:, feature] <= threshold, sign, -sign)


def all_stumps(X):
    return [(j, value, sign) for j in range(X.shape[1]) for value in np.unique(X[:, j]) for sign in (1, -1)]


@mistake("best_stump")
def weights_ignored(X, y, weights):
    """counting wrong rows instead of adding up their weights. Boosting would then pick the same stump for ever."""
    return min(all_stumps(X), key=lambda stump: np.sum(stump_predict(stump, X) != y))


@mistake("best_stump")
def one_sign_only(X, y, weights):
    """trying only the sign +1. The class +1 may just as well lie above the threshold."""
    stumps = [(0, -np.inf, 1)] + [stump for stump in all_stumps(X) if stump[2] == 1]
    return min(stumps, key=lambda stump: weights @ (stump_predict(stump, X) != y))


@mistake("best_stump")
def sign_of_last_threshold(X, y, weights):
    """returning the sign that suited the last threshold tried. Save the sign together with the best threshold."""
    least = np.inf
    for j in range(X.shape[1]):
        for threshold in np.unique(X[:, j]):
            error = weights @ (stump_predict((j, threshold, 1), X) != y)
            sign = 1 if error <= 0.5 else -1
            if min(error, 1 - error) < least:
                least, best = min(error, 1 - error), (j, threshold)
    return *best, sign


@mistake("best_stump")
def evenly_spaced_thresholds(X, y, weights):
    """trying a fixed grid of thresholds, which skips cuts where values crowd together. Try every gap between values."""
    stumps = [
        (j, threshold, sign)
        for j in range(X.shape[1])
        for threshold in np.linspace(X[:, j].min(), X[:, j].max(), 11)
        for sign in (1, -1)
    ]
    return min(stumps, key=lambda stump: weights @ (stump_predict(stump, X) != y))


@mistake("best_stump")
def no_constant_stump(X, y, weights):
    """trying only cuts between values. Predicting one class everywhere can be better, so try a threshold of inf too."""
    stumps = [stump for stump in all_stumps(X) if stump[1] < X[:, stump[0]].max()] or all_stumps(X)
    return min(stumps, key=lambda stump: weights @ (stump_predict(stump, X) != y))


@mistake("best_stump")
def errors_broadcast(X, y, weights):
    """comparing a column of predictions with flat labels, which gives an n by n table. Keep both of them 1-D."""
    return min(all_stumps(X), key=lambda stump: np.sum(weights * (stump_predict(stump, X)[:, None] != y)))


@mistake("best_stump")
def as_many_steps_as_columns(X, y, weights):
    """taking the number of thresholds from the number of columns. Try every gap between a column's values."""
    stumps = [
        (j, threshold, sign)
        for j in range(X.shape[1])
        for threshold in np.linspace(X[:, j].min(), X[:, j].max(), X.shape[1] + 1)
        for sign in (1, -1)
    ]
    return min(stumps, key=lambda stump: weights @ (stump_predict(stump, X) != y))


@mistake("bagged_stumps")
def samples_ignored(X, y, samples):
    """fitting every stump to all the rows, so that they are all alike. Fit each to `X[rows]` and `y[rows]`."""
    return [best_stump(X, y, np.full(len(y), 1 / len(y))) for _ in samples]


@mistake("bagged_stumps")
def repeats_dropped(X, y, samples):
    """counting a repeated row once, as a set, a mask or `weights[rows] += 1` does. It counts each time it is drawn."""
    stumps = []
    for rows in samples:
        weights = np.zeros(len(y))
        weights[rows] += 1
        stumps.append(best_stump(X, y, weights / weights.sum()))
    return stumps


def gini_after(left, labels):
    sides = labels[left].tolist(), labels[~left].tolist()
    return sum(len(side) - sum(count**2 for count in Counter(side).values()) / len(side) for side in sides)


def grow(X, labels, draw):
    counts = Counter(labels.tolist())
    node = {"value": max(counts, key=counts.get), "n": len(labels), "counts": dict(counts)}
    varying = [j for j in range(X.shape[1]) if X[:, j].min() < X[:, j].max()]
    cuts = [(j, value) for j in draw(varying) for value in np.unique(X[:, j])[:-1]] if varying else []
    if len(counts) > 1 and cuts:
        j, threshold = min(cuts, key=lambda cut: gini_after(X[:, cut[0]] <= cut[1], labels))
        left = X[:, j] <= threshold
        node.update(feature=j, threshold=threshold)
        node.update(left=grow(X[left], labels[left], draw), right=grow(X[~left], labels[~left], draw))
    return node


@mistake("random_forest")
def no_bootstrap(X, labels, n_trees, max_features, seed):
    """growing every tree on all the rows. Each tree needs its own n draws with replacement."""
    rng = np.random.default_rng(seed)
    samples = [np.arange(len(X)) for _ in range(n_trees)]
    return [(grow(X[rows], labels[rows], lambda cols: rng.permutation(cols)[:max_features]), rows) for rows in samples]


@mistake("random_forest")
def every_column_offered(X, labels, n_trees, max_features, seed):
    """offering every column at every node, which is plain bagging. A node may use only `max_features` drawn ones."""
    samples = np.random.default_rng(seed).integers(len(X), size=(n_trees, len(X)))
    return [(grow(X[rows], labels[rows], lambda cols: cols), rows) for rows in samples]


@mistake("random_forest")
def columns_drawn_with_replacement(X, labels, n_trees, max_features, seed):
    """drawing columns with replacement, as the notes say. That is for rows; columns are drawn without."""
    rng = np.random.default_rng(seed)
    samples = rng.integers(len(X), size=(n_trees, len(X)))
    return [(grow(X[rows], labels[rows], lambda cols: rng.choice(cols, max_features)), rows) for rows in samples]


@mistake("random_forest")
def columns_drawn_once_per_tree(X, labels, n_trees, max_features, seed):
    """drawing the columns once for a whole tree. Every node draws afresh from those that vary there."""
    rng = np.random.default_rng(seed)
    forest = []
    for rows in rng.integers(len(X), size=(n_trees, len(X))):
        columns = rng.permutation(X.shape[1])[:max_features]
        forest.append((grow(X[rows], labels[rows], lambda _, drawn=columns: drawn), rows))
    return forest


@mistake("random_forest")
def same_sample_for_every_tree(X, labels, n_trees, max_features, seed):
    """drawing every tree's sample from the same seed, so that all are alike. Make one generator and keep using it."""
    rng = np.random.default_rng(seed)
    samples = [np.random.default_rng(seed).integers(len(X), size=len(X)) for _ in range(n_trees)]
    return [(grow(X[rows], labels[rows], lambda cols: rng.permutation(cols)[:max_features]), rows) for rows in samples]


@mistake("random_forest")
def columns_not_seeded(X, labels, n_trees, max_features, seed):
    """making some draws without the seed. Samples and columns must both come from the seeded generator."""
    samples = np.random.default_rng(seed).integers(len(X), size=(n_trees, len(X)))
    return [
        (grow(X[rows], labels[rows], lambda cols: np.random.permutation(cols)[:max_features]), rows) for rows in samples
    ]


@mistake("adaboost_reweight")
def half_left_out(weights, y, predictions):
    """α = ln((1 - e)/e), as scikit-learn has it. With the factor exp(-α·y·prediction), α needs the half."""
    error = weights @ (predictions != y)
    new_weights = weights * np.where(predictions != y, (1 - error) / error, 1)
    return np.log((1 - error) / error), new_weights / new_weights.sum()


@mistake("adaboost_reweight")
def normalised_by_old_weights(weights, y, predictions):
    """leaving the new weights unscaled, or dividing by the sum of the old ones. Divide them by their own sum."""
    error = weights @ (predictions != y)
    alpha = 0.5 * np.log((1 - error) / error)
    return alpha, weights * np.exp(-alpha * y * predictions) / weights.sum()


@mistake("adaboost_reweight")
def error_not_weighted(weights, y, predictions):
    """taking e as the share of wrong rows. It is the total of their weights."""
    error = np.mean(predictions != y)
    alpha = 0.5 * np.log((1 - error) / error)
    new_weights = weights * np.exp(-alpha * y * predictions)
    return alpha, new_weights / new_weights.sum()


@mistake("adaboost_reweight")
def right_rows_boosted(weights, y, predictions):
    """losing the minus sign in exp(-α·y·prediction). It is the wrong rows that must gain weight."""
    error = weights @ (predictions != y)
    alpha = 0.5 * np.log((1 - error) / error)
    new_weights = weights * np.exp(alpha * y * predictions)
    return alpha, new_weights / new_weights.sum()


@mistake("adaboost_reweight")
def weights_rounded(weights, y, predictions):
    """rounding the weights to five decimals, as the book prints them. Small weights lose their digits, so keep all."""
    error = weights @ (predictions != y)
    alpha = 0.5 * np.log((1 - error) / error)
    new_weights = weights * np.exp(-alpha * y * predictions)
    return alpha, np.round(new_weights / new_weights.sum(), 5)


@mistake("adaboost_reweight")
def half_left_out_of_both(weights, y, predictions):
    """α = ln((1 - e)/e), in the exponent too, which moves the weights twice as far. α is half of that."""
    error = weights @ (predictions != y)
    alpha = np.log((1 - error) / error)
    new_weights = weights * np.exp(-alpha * y * predictions)
    return alpha, new_weights / new_weights.sum()


@mistake("adaboost")
def perfect_stump_unhandled(X, y, rounds):
    """dividing by an error of 0. A stump that makes no error is returned alone, with α = 1."""
    weights, stumps, alphas = np.full(len(y), 1 / len(y)), [], []
    for _ in range(rounds):
        stumps.append(best_stump(X, y, weights))
        alpha, weights = adaboost_reweight(weights, y, stump_predict(stumps[-1], X))
        alphas.append(alpha)
    return stumps, alphas


@mistake("adaboost")
def new_weights_discarded(X, y, rounds):
    """never passing the new weights on, so that every round picks the same stump. Assign them back to `weights`."""
    weights, stumps, alphas = np.full(len(y), 1 / len(y)), [], []
    for _ in range(rounds):
        stump = best_stump(X, y, weights)
        if np.all(stump_predict(stump, X) == y):
            return [stump], [1.0]
        alpha, _new_weights = adaboost_reweight(weights, y, stump_predict(stump, X))
        stumps.append(stump)
        alphas.append(alpha)
    return stumps, alphas


@mistake("adaboost")
def stops_when_vote_is_right(X, y, rounds):
    """stopping once the vote gets every training row right. Go on for all the rounds: the margins still grow."""
    weights, stumps, alphas, scores = np.full(len(y), 1 / len(y)), [], [], np.zeros(len(y))
    while len(stumps) < rounds and np.any(y * scores <= 0):
        stump = best_stump(X, y, weights)
        if np.all(stump_predict(stump, X) == y):
            return [stump], [1.0]
        alpha, weights = adaboost_reweight(weights, y, stump_predict(stump, X))
        scores += alpha * stump_predict(stump, X)
        stumps.append(stump)
        alphas.append(alpha)
    return stumps, alphas


@mistake("adaboost")
def old_weights_forgotten(X, y, rounds):
    """setting the weights from the latest stump alone. Multiply the old weights by exp(-α·y·prediction)."""
    weights, stumps, alphas = np.full(len(y), 1 / len(y)), [], []
    for _ in range(rounds):
        stump = best_stump(X, y, weights)
        predictions = stump_predict(stump, X)
        if np.all(predictions == y):
            return [stump], [1.0]
        alpha, _ = adaboost_reweight(weights, y, predictions)
        weights = np.exp(-alpha * y * predictions)
        weights /= weights.sum()
        stumps.append(stump)
        alphas.append(alpha)
    return stumps, alphas


@mistake("boosted_scores")
def sign_returned(stumps, alphas, X):
    """returning the predicted class. Return the weighted sum itself, without taking its sign."""
    return np.sign(sum((alpha * stump_predict(stump, X) for stump, alpha in zip(stumps, alphas)), np.zeros(len(X))))


@mistake("boosted_scores")
def zero_on_the_threshold(stumps, alphas, X):
    """using `np.sign`, which gives no vote to a value on the threshold. That value gets `sign`."""
    scores = np.zeros(len(X))
    for (feature, threshold, sign), alpha in zip(stumps, alphas):
        scores += alpha * sign * np.sign(threshold - X[:, feature])
    return scores


@mistake("boosted_scores")
def threshold_goes_right(stumps, alphas, X):
    """testing x < threshold. A stump predicts `sign` where x ≤ threshold."""
    scores = np.zeros(len(X))
    for (feature, threshold, sign), alpha in zip(stumps, alphas):
        scores += alpha * np.where(X[:, feature] < threshold, sign, -sign)
    return scores


@mistake("boosted_scores")
def votes_averaged(stumps, alphas, X):
    """dividing by the total of the alphas. The score is a weighted sum, not a mean as the notes suggest."""
    scores = np.zeros(len(X))
    for stump, alpha in zip(stumps, alphas):
        scores += alpha / sum(alphas) * stump_predict(stump, X)
    return scores


def fit_stump(x, targets):
    stumps = [(cut, targets[x <= cut].mean(), targets[x > cut].mean()) for cut in np.unique(x)[:-1]]
    return min(stumps, key=lambda stump: np.sum((targets - np.where(x <= stump[0], stump[1], stump[2])) ** 2))


@mistake("boosting_tree")
def only_last_stump_subtracted(x, y, rounds):
    """taking the residuals as y less the latest stump. Subtract all the stumps so far."""
    stumps, residuals = [], y
    for _ in range(rounds):
        threshold, left, right = fit_stump(x, residuals)
        stumps.append((threshold, left, right))
        residuals = y - np.where(x <= threshold, left, right)
    return stumps


@mistake("boosting_tree")
def started_from_the_mean(x, y, rounds):
    """starting from the mean of y, which the stumps then lack. Here the model starts at 0."""
    stumps, residuals = [], y - y.mean()
    for _ in range(rounds):
        threshold, left, right = fit_stump(x, residuals)
        stumps.append((threshold, left, right))
        residuals = residuals - np.where(x <= threshold, left, right)
    return stumps


@mistake("boosting_tree")
def residuals_reversed(x, y, rounds):
    """taking the residual as prediction less target, so that later stumps add to the error. It is y - f(x)."""
    stumps, residuals, fitted = [], y, np.zeros(len(y))
    for _ in range(rounds):
        threshold, left, right = fit_stump(x, residuals)
        stumps.append((threshold, left, right))
        fitted += np.where(x <= threshold, left, right)
        residuals = fitted - y
    return stumps

"""Plain loops: the `random` module, every cut tried in turn, thresholds at data values and first-wins ties."""

import math
import random


def tally(labels):
    counts = {}
    for label in labels:
        counts[label] = counts.get(label, 0) + 1
    return counts


def leaf(labels):
    counts = tally(labels)
    return {"value": max(counts, key=counts.get), "n": len(labels), "counts": counts}


def winner(votes):
    return leaf(votes)["value"]


def bootstrap_sample(n, seed):
    random.seed(seed)
    rows = [random.randrange(n) for _ in range(n)]
    return rows, list(set(range(n)) - set(rows))


def majority_vote(predictions):
    return [float(winner(votes)) for votes in predictions.T.tolist()]


def out_of_bag_error(predictions, in_bag, labels):
    wrong = counted = 0
    for votes, bags, label in zip(predictions.T.tolist(), in_bag.T.tolist(), labels.tolist()):
        honest = [vote for vote, trained in zip(votes, bags) if not trained]
        if honest:
            counted += 1
            wrong += winner(honest) != label
    return wrong / counted


def stump_predictions(stump, X):
    feature, threshold, sign = stump
    return [sign if row[feature] <= threshold else -sign for row in X]


def weighted_error(weights, y, predictions):
    return sum(weight for weight, label, guess in zip(weights, y, predictions) if label != guess)


def search_stumps(X, y, weights):
    best, least, total = None, math.inf, sum(weights)
    for feature, column in enumerate(zip(*X)):
        for threshold in sorted(set(column)):  # the largest value gives the constant stumps
            error = weighted_error(weights, y, [1 if value <= threshold else -1 for value in column])
            if error < least:
                best, least = (feature, threshold, 1), error
            if total - error < least:
                best, least = (feature, threshold, -1), total - error
    return best


def best_stump(X, y, weights):
    return search_stumps(X.tolist(), y.tolist(), weights.tolist())


def bagged_stumps(X, y, samples):
    return [search_stumps(X[sample].tolist(), y[sample].tolist(), [1] * len(sample)) for sample in samples]


def scaled_gini(labels):
    """The Gini index times the number of rows."""
    return len(labels) - sum(count * count for count in tally(labels).values()) / len(labels)


def grow(X, labels, rows, max_features):
    node = leaf([labels[i] for i in rows])
    if len(node["counts"]) == 1:
        return node
    varying = [j for j in range(len(X[0])) if len({X[i][j] for i in rows}) > 1]
    if not varying:
        return node
    least = math.inf
    for j in random.sample(varying, min(max_features, len(varying))):
        for threshold in sorted({X[i][j] for i in rows})[:-1]:
            left, right = [i for i in rows if X[i][j] <= threshold], [i for i in rows if X[i][j] > threshold]
            impurity = scaled_gini([labels[i] for i in left]) + scaled_gini([labels[i] for i in right])
            if impurity < least:
                least, sides = impurity, (left, right)
                node["feature"], node["threshold"] = j, threshold
    node["left"], node["right"] = (grow(X, labels, side, max_features) for side in sides)
    return node


def random_forest(X, labels, n_trees, max_features, seed):
    random.seed(seed)
    X, labels = X.tolist(), labels.tolist()
    forest = []
    for _ in range(n_trees):
        rows = random.choices(range(len(X)), k=len(X))
        forest.append((grow(X, labels, rows, max_features), rows))
    return forest


def adaboost_reweight(weights, y, predictions):
    error = weighted_error(weights, y, predictions)
    alpha = math.log((1 - error) / (error + 1e-10)) / 2
    for i in range(len(weights)):
        weights[i] *= math.exp(-alpha * y[i] * predictions[i])
    total = sum(weights)
    return alpha, [weight / total for weight in weights]


def adaboost(X, y, rounds):
    X, y = X.tolist(), y.tolist()
    weights = [1 / len(y)] * len(y)
    stumps, alphas = [], []
    for _ in range(rounds):
        stump = search_stumps(X, y, weights)
        predictions = stump_predictions(stump, X)
        error = weighted_error(weights, y, predictions)
        print("error:", error)
        if error == 0:
            return [stump], [1]
        if abs(error - 0.5) <= 1e-9:
            break
        alpha, weights = adaboost_reweight(weights, y, predictions)
        stumps.append(stump)
        alphas.append(alpha)
    return stumps, alphas


def boosted_scores(stumps, alphas, X):
    X = X.tolist()
    scores = [0] * len(X)
    for stump, alpha in zip(stumps, alphas):
        for i, prediction in enumerate(stump_predictions(stump, X)):
            scores[i] += alpha * prediction
    return scores


def boosting_tree(x, y, rounds):
    x, residuals = x.tolist(), y.tolist()
    stumps = []
    for _ in range(rounds):
        least = math.inf
        for threshold in sorted(set(x))[:-1]:
            below = [r for value, r in zip(x, residuals) if value <= threshold]
            above = [r for value, r in zip(x, residuals) if value > threshold]
            left, right = sum(below) / len(below), sum(above) / len(above)
            rest = [r - (left if value <= threshold else right) for value, r in zip(x, residuals)]
            error = sum(r * r for r in rest)
            if error < least:
                least, best, best_rest = error, (threshold, left, right), rest
        stumps.append(best)
        residuals = best_rest
        if least < 1e-12:
            break
    return stumps

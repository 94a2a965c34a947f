"""Plain loops: tallies in dicts, a guard inside the logarithm, thresholds at data values and first-wins ties."""

import math


def shares(labels, weights=None):
    totals = {}
    for label, weight in zip(labels, weights or [1] * len(labels)):
        totals[label] = totals.get(label, 0) + weight
    whole = sum(totals.values())
    return [total / whole for total in totals.values()]


def average_over_parts(measure, feature, labels):
    parts = {}
    for value, label in zip(feature, labels):
        parts.setdefault(value, []).append(label)
    return sum(len(part) / len(labels) * measure(part) for part in parts.values())


def entropy(labels, weights=None):
    return -sum(p * math.log2(p + 1e-10) for p in shares(labels, weights))


def gini(labels):
    return 1 - sum(p * p for p in shares(labels))


def conditional_entropy(feature, labels):
    return average_over_parts(entropy, feature, labels)


def information_gain(feature, labels):
    return entropy(labels) - conditional_entropy(feature, labels)


def gain_ratio(feature, labels):
    if len(set(feature)) == 1:
        return 0
    return information_gain(feature, labels) / entropy(feature)


def gini_index(feature, labels):
    return average_over_parts(gini, feature, labels)


def binary_gini_index(feature, labels, value):
    return gini_index([entry == value for entry in feature.tolist()], labels.tolist())


def best_threshold(x, labels):
    x, labels = x.tolist(), labels.tolist()
    best, best_gain = None, -1
    for threshold in sorted(set(x))[:-1]:
        gain = information_gain([value <= threshold for value in x], labels)
        if gain > best_gain:
            best, best_gain = threshold, gain
    return best, best_gain


def gain_with_missing(feature, labels, weights):
    feature, labels, weights = feature.tolist(), labels.tolist(), weights.tolist()

    def weighted_entropy(rows):
        part = [weights[i] for i in rows]
        return sum(part) * entropy([labels[i] for i in rows], part)

    known = [i for i, value in enumerate(feature) if not math.isnan(value)]
    gain = weighted_entropy(known)
    for value in {feature[i] for i in known}:
        gain -= weighted_entropy([i for i in known if feature[i] == value])
    return gain / sum(weights)


def c45_choose(X, labels):
    columns, labels = X.T.tolist(), labels.tolist()
    gains = {j: information_gain(column, labels) for j, column in enumerate(columns) if len(set(column)) > 1}
    mean = sum(gains.values()) / len(gains)
    print("gains:", gains)
    good = [j for j in gains if gains[j] >= mean - 1e-9]
    return max(good, key=lambda j: gains[j] / entropy(columns[j]))

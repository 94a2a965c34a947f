"""Plain loops: recursion on lists of (row, target) pairs, every split tried in turn, and the perceptron."""

import math


def dot(u, v):
    return sum(a * b for a, b in zip(u, v))


def tally(labels):
    counts = {}
    for label in labels:
        counts[label] = counts.get(label, 0) + 1
    return counts


def leaf(labels):
    counts = tally(labels)
    return {"value": max(counts, key=counts.get), "n": len(labels), "counts": counts}


def child_for(node, row):
    """The child that the row goes to, or None if it stops here."""
    if "children" in node:
        return node["children"].get(row[node["feature"]])
    if "equals" in node:
        return node["left" if row[node["feature"]] == node["equals"] else "right"]
    if "threshold" in node:
        return node["left" if row[node["feature"]] <= node["threshold"] else "right"]
    return None


def predict_row(node, row):
    child = child_for(node, row)
    return node["value"] if child is None else predict_row(child, row)


def examples_of(X, targets):
    return list(zip(X.tolist(), targets.tolist()))


def targets_of(examples):
    return [target for _, target in examples]


def values_in(examples, j):
    return sorted({row[j] for row, _ in examples})


def group(examples, j):
    parts = {}
    for row, target in examples:
        parts.setdefault(row[j], []).append((row, target))
    return parts


def entropy(values):
    return -sum(count / len(values) * math.log2(count / len(values)) for count in tally(values).values())


def gain(examples, j):
    remaining = sum(len(part) * entropy(targets_of(part)) for part in group(examples, j).values()) / len(examples)
    return entropy(targets_of(examples)) - remaining


def tree_predict(tree, X):
    return [float(predict_row(tree, row)) for row in X.tolist()]


def largest_gain(examples, gains):
    return max(gains, key=gains.get)


def largest_ratio(examples, gains):
    gains = {j: gains[j] for j in gains if len(values_in(examples, j)) > 1}
    mean = sum(gains.values()) / len(gains)
    good = [j for j in gains if gains[j] >= mean - 1e-9]
    return max(good, key=lambda j: gains[j] / (entropy([row[j] for row, _ in examples]) + 1e-10))


def grow_many_way(examples, unused, min_gain, choose):
    node = leaf(targets_of(examples))
    if len(node["counts"]) == 1 or all(len(values_in(examples, j)) == 1 for j in unused):
        return node
    gains = {j: gain(examples, j) for j in unused}
    if max(gains.values()) < min_gain - 1e-10:
        return node
    node["feature"] = choose(examples, gains)
    rest = [j for j in unused if j != node["feature"]]
    parts = group(examples, node["feature"])
    node["children"] = {value: grow_many_way(part, rest, min_gain, choose) for value, part in parts.items()}
    return node


def id3(X, labels, min_gain):
    return grow_many_way(examples_of(X, labels), range(X.shape[1]), min_gain, largest_gain)


def c45(X, labels, min_gain):
    return grow_many_way(examples_of(X, labels), range(X.shape[1]), min_gain, largest_ratio)


def scaled_gini(labels):
    """The Gini index times the number of rows."""
    return len(labels) - sum(count * count for count in tally(labels).values()) / len(labels)


def squared_error(targets):
    mean = sum(targets) / len(targets)
    return sum((target - mean) ** 2 for target in targets)


def mean_leaf(targets):
    return {"value": sum(targets) / len(targets), "n": len(targets)}


def best_split(examples, test, cost):
    """The first best (feature, value, left, right), or None if no column varies."""
    best, least = None, math.inf
    for j in range(len(examples[0][0])):
        for value in values_in(examples, j):
            left, right = [], []
            for row, target in examples:
                goes_left = row[j] == value if test == "equals" else row[j] <= value
                (left if goes_left else right).append((row, target))
            if right:
                total = cost(targets_of(left)) + cost(targets_of(right))
                if total < least:
                    best, least = (j, value, left, right), total
    return best


def grow_binary(examples, depth_left, test, cost, make_leaf):
    node = make_leaf(targets_of(examples))
    if depth_left == 0 or len(set(targets_of(examples))) == 1:
        return node
    split = best_split(examples, test, cost)
    if split is not None:
        node["feature"], node[test], left, right = split
        node["left"] = grow_binary(left, depth_left - 1, test, cost, make_leaf)
        node["right"] = grow_binary(right, depth_left - 1, test, cost, make_leaf)
    return node


def cart_classifier(X, labels, max_depth):
    return grow_binary(examples_of(X, labels), max_depth, "equals", scaled_gini, leaf)


def best_regression_split(X, y):
    return best_split(examples_of(X, y), "threshold", squared_error)[:2]


def cart_regressor(X, y, max_depth):
    return grow_binary(examples_of(X, y), max_depth, "threshold", squared_error, mean_leaf)


def split_with_missing(feature, weights):
    pairs = list(zip(feature.tolist(), weights.tolist()))
    known = {}
    for value, weight in pairs:
        if not math.isnan(value):
            known[int(value)] = known.get(int(value), 0) + weight
    children = {}
    for code, total in known.items():
        share = total / sum(known.values())
        children[code] = [weight * (share if math.isnan(value) else value == code) for value, weight in pairs]
    return children


def tree_to_rules(tree):
    if "children" not in tree:
        return [({}, tree["value"])]
    rules = []
    for value, child in tree["children"].items():
        for conditions, label in tree_to_rules(child):
            conditions[tree["feature"]] = value
            rules.append((conditions, label))
    return rules


def oblique_split(X, y):
    examples = examples_of(X, y)
    w, b = [0.0] * X.shape[1], 0.0
    while True:
        mistakes = 0
        for row, label in examples:
            if label * (dot(w, row) + b) <= 1e-10:
                w = [weight + label * entry for weight, entry in zip(w, row)]
                b += label
                mistakes += 1
        if mistakes == 0:
            print("hyperplane:", w, b)
            return w, b

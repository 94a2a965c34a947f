"""Known wrong answers for growing trees. Each docstring completes "This looks like: ..."."""

import numpy as np

from mlkata.authoring import mistake
from solutions.trees import best_regression_split, c45, cart_classifier, cart_regressor, id3, tree_to_rules


def leaf(labels):
    classes, counts = np.unique(labels, return_counts=True)
    return {"value": classes[counts.argmax()], "n": len(labels), "counts": dict(zip(classes, counts))}


def varying(X):
    return [j for j in range(X.shape[1]) if len(set(X[:, j])) > 1]


def entropy(labels):
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return -np.sum(p * np.log2(p))


def gain(x, labels):
    return entropy(labels) - sum(np.mean(x == v) * entropy(labels[x == v]) for v in set(x))


def best_ratio(X, gains):
    shortlist = [j for j in gains if gains[j] >= np.mean(list(gains.values())) - 1e-9]
    return max(shortlist, key=lambda j: gains[j] / entropy(X[:, j]))


def gini(labels):
    return 1 - np.sum((np.unique(labels, return_counts=True)[1] / len(labels)) ** 2)


def gini_index(left, labels):
    return left.mean() * gini(labels[left]) + (~left).mean() * gini(labels[~left])


def squared_error(y):
    return np.sum((y - y.mean()) ** 2)


def midpoints(X):
    values = [np.unique(column) for column in X.T]
    return [(j, t) for j, v in enumerate(values) for t in (v[:-1] + v[1:]) / 2]


def split_on(j, grow, X, labels, min_gain):
    children = {v: grow(X[X[:, j] == v], labels[X[:, j] == v], min_gain) for v in np.unique(X[:, j])}
    return leaf(labels) | {"feature": j, "children": children}


def split_equal(j, value, X, labels, max_depth):
    left = X[:, j] == value
    sides = [cart_classifier(X[rows], labels[rows], max_depth - 1) for rows in (left, ~left)]
    return leaf(labels) | {"feature": j, "equals": value, "left": sides[0], "right": sides[1]}


def split_below(j, threshold, X, y, max_depth):
    left = X[:, j] <= threshold
    sides = [cart_regressor(X[rows], y[rows], max_depth - 1) for rows in (left, ~left)]
    return {"value": y.mean(), "n": len(y), "feature": j, "threshold": threshold, "left": sides[0], "right": sides[1]}


def next_node(node, x):
    if "children" in node:
        return node["children"].get(x)
    left = x == node["equals"] if "equals" in node else x <= node["threshold"]
    return node["left" if left else "right"]


@mistake("tree_predict")
def unseen_value_breaks(tree, X):
    """looking up a value that has no child. Such a row should get the value of the node that it has reached."""
    values = []
    for row in X:
        node = tree
        while "feature" in node:
            x = row[node["feature"]]
            node = node["children"][x] if "children" in node else next_node(node, x)
        values.append(node["value"])
    return np.array(values)


@mistake("tree_predict")
def unseen_value_gets_root(tree, X):
    """giving the root's value to a row with an unseen value. Use the node where the row stops."""
    values = []
    for row in X:
        node = tree
        while node is not None and "feature" in node:
            node = next_node(node, row[node["feature"]])
        values.append((node or tree)["value"])
    return np.array(values)


@mistake("tree_predict")
def equal_goes_right(tree, X):
    """testing x < threshold. A value equal to the threshold goes left."""

    def predict(node, row):
        if "threshold" in node:
            return predict(node["left" if row[node["feature"]] < node["threshold"] else "right"], row)
        child = next_node(node, row[node["feature"]]) if "feature" in node else None
        return node["value"] if child is None else predict(child, row)

    return np.array([predict(tree, row) for row in X])


@mistake("tree_predict")
def values_cast_to_integers(tree, X):
    """storing the predictions in an integer array, which cuts off a regression tree's fractions."""
    values = np.zeros(len(X), dtype=int)
    for i, row in enumerate(X):
        node = tree
        while node is not None:
            values[i] = node["value"]
            node = next_node(node, row[node["feature"]]) if "feature" in node else None
    return values


@mistake("tree_predict")
def tested_entry_deleted(tree, X):
    """deleting each tested entry from the row. "feature" always counts the columns of the original X."""

    def predict(node, row):
        child = next_node(node, row.pop(node["feature"])) if "feature" in node else None
        return node["value"] if child is None else predict(child, row)

    return np.array([predict(tree, list(row)) for row in X])


@mistake("id3")
def column_number_of_reduced_table(X, labels, min_gain):
    """dropping the used column and storing positions in the smaller table. "feature" counts the original columns."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if len(set(labels)) == 1 or not gains or max(gains.values()) < min_gain - 1e-9:
        return leaf(labels)
    j = max(gains, key=gains.get)
    rest = np.delete(X, j, axis=1)
    children = {v: id3(rest[X[:, j] == v], labels[X[:, j] == v], min_gain) for v in np.unique(X[:, j])}
    return leaf(labels) | {"feature": j, "children": children}


@mistake("id3")
def gain_must_exceed_the_limit(X, labels, min_gain):
    """demanding a gain above `min_gain`, or above 0. An equal gain is enough, or XOR could never be learnt."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if len(set(labels)) == 1 or not gains or max(gains.values()) <= min_gain:
        return leaf(labels)
    return split_on(max(gains, key=gains.get), id3, X, labels, min_gain)


@mistake("id3")
def best_column_starts_at_minus_one(X, labels, min_gain):
    """starting from column -1 with a gain of 0. When every gain is 0, no column replaces it."""
    best, best_gain = -1, 0
    for j in varying(X):
        if gain(X[:, j], labels) > best_gain:
            best, best_gain = j, gain(X[:, j], labels)
    if len(set(labels)) == 1 or not varying(X) or best_gain < min_gain:
        return leaf(labels)
    return split_on(best, id3, X, labels, min_gain)


@mistake("id3")
def last_gain_compared(X, labels, min_gain):
    """comparing `min_gain` with the gain of the last column examined. Compare it with the largest gain."""
    if len(set(labels)) == 1 or not varying(X):
        return leaf(labels)
    best, best_gain = None, -1
    for j in varying(X):
        g = gain(X[:, j], labels)
        if g > best_gain:
            best, best_gain = j, g
    return leaf(labels) if g < min_gain - 1e-9 else split_on(best, id3, X, labels, min_gain)


@mistake("id3")
def gain_in_nats(X, labels, min_gain):
    """measuring gains with the natural logarithm. The same column wins, but `min_gain` is in bits."""
    gains = {j: gain(X[:, j], labels) * np.log(2) for j in varying(X)}
    if len(set(labels)) == 1 or not gains or max(gains.values()) < min_gain - 1e-9:
        return leaf(labels)
    return split_on(max(gains, key=gains.get), id3, X, labels, min_gain)


@mistake("id3")
def branches_for_zero_and_one(X, labels, min_gain):
    """making children for the values 0 and 1 only. Every value among the node's rows needs one."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if len(set(labels)) == 1 or not gains or max(gains.values()) < min_gain - 1e-9:
        return leaf(labels)
    j = max(gains, key=gains.get)
    children = {v: id3(X[X[:, j] == v], labels[X[:, j] == v], min_gain) for v in (0, 1) if v in X[:, j]}
    return leaf(labels) | {"feature": j, "children": children}


@mistake("id3")
def pure_nodes_are_split(X, labels, min_gain):
    """leaving it to `min_gain` to stop a pure node. With `min_gain` = 0 it does not, so test for equal labels."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if not gains or max(gains.values()) < min_gain - 1e-9:
        return leaf(labels)
    return split_on(max(gains, key=gains.get), id3, X, labels, min_gain)


@mistake("id3")
def min_gain_unused(X, labels, min_gain):
    """never testing `min_gain`. A node whose largest gain is below it is a leaf."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if len(set(labels)) == 1 or not gains:
        return leaf(labels)
    return split_on(max(gains, key=gains.get), id3, X, labels, min_gain)


@mistake("id3")
def no_column_left(X, labels, min_gain):
    """choosing a column when none varies. Equal rows with different labels make a leaf."""
    if len(set(labels)) == 1:
        return leaf(labels)
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if max(gains.values()) < min_gain - 1e-9:
        return leaf(labels)
    return split_on(max(gains, key=gains.get), id3, X, labels, min_gain)


@mistake("id3")
def used_columns_shared(X, labels, min_gain):
    """removing each chosen column from one list that all nodes share. Only a node's ancestors use up its columns."""
    unused = list(range(X.shape[1]))

    def grow(X, labels, min_gain):
        gains = {j: gain(X[:, j], labels) for j in unused}
        if len(set(labels)) == 1 or not varying(X) or not gains or max(gains.values()) < min_gain - 1e-9:
            return leaf(labels)
        best = max(gains, key=gains.get)
        unused.remove(best)
        return split_on(best, grow, X, labels, min_gain)

    return grow(X, labels, min_gain)


@mistake("c45")
def best_ratio_of_all(X, labels, min_gain):
    """taking the best ratio among all the columns. Only those with at least the mean gain may compete."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if len(set(labels)) == 1 or not gains or max(gains.values()) < min_gain - 1e-9:
        return leaf(labels)
    return split_on(max(gains, key=lambda j: gains[j] / entropy(X[:, j])), c45, X, labels, min_gain)


@mistake("c45")
def largest_gain_wins(X, labels, min_gain):
    """choosing by gain, as ID3 does. Divide by the entropy of the column itself, not by that of the labels."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if len(set(labels)) == 1 or not gains or max(gains.values()) < min_gain - 1e-9:
        return leaf(labels)
    return split_on(max(gains, key=lambda j: gains[j] / entropy(labels)), c45, X, labels, min_gain)


@mistake("c45")
def ratio_compared_with_min_gain(X, labels, min_gain):
    """comparing `min_gain` with the chosen column's ratio. Compare it with the largest gain."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if len(set(labels)) == 1 or not gains:
        return leaf(labels)
    mean = np.mean(list(gains.values()))
    ratios = {j: gains[j] / entropy(X[:, j]) for j in gains if gains[j] >= mean - 1e-9}
    j = max(ratios, key=ratios.get)
    return leaf(labels) if ratios[j] < min_gain - 1e-9 else split_on(j, c45, X, labels, min_gain)


@mistake("c45")
def chosen_gain_compared(X, labels, min_gain):
    """comparing `min_gain` with the chosen column's gain. Compare it with the largest gain of any column."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if len(set(labels)) == 1 or not gains:
        return leaf(labels)
    mean = np.mean(list(gains.values()))
    j = max((j for j in gains if gains[j] >= mean - 1e-9), key=lambda j: gains[j] / entropy(X[:, j]))
    return leaf(labels) if gains[j] < min_gain - 1e-9 else split_on(j, c45, X, labels, min_gain)


@mistake("c45")
def constant_columns_in_the_mean(X, labels, min_gain):
    """averaging the gains of all the columns. Constant ones, used ones among them, drag the mean down."""
    gains = [gain(column, labels) for column in X.T]
    if len(set(labels)) == 1 or not varying(X) or max(gains) < min_gain - 1e-9:
        return leaf(labels)
    candidates = [j for j in varying(X) if gains[j] >= np.mean(gains) - 1e-9]
    return split_on(max(candidates, key=lambda j: gains[j] / entropy(X[:, j])), c45, X, labels, min_gain)


@mistake("c45")
def strictly_above_the_mean(X, labels, min_gain):
    """keeping only gains above the mean, as the notes say. When all are equal that keeps none: use "at least"."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if len(set(labels)) == 1 or not gains or max(gains.values()) < min_gain - 1e-9:
        return leaf(labels)
    candidates = [j for j in gains if gains[j] > np.mean(list(gains.values()))]
    return split_on(max(candidates, key=lambda j: gains[j] / entropy(X[:, j])), c45, X, labels, min_gain)


@mistake("c45")
def c45_splits_pure_nodes(X, labels, min_gain):
    """leaving it to `min_gain` to stop a pure node. With `min_gain` = 0 it does not, so test for equal labels."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if not gains or max(gains.values()) < min_gain - 1e-9:
        return leaf(labels)
    return split_on(best_ratio(X, gains), c45, X, labels, min_gain)


@mistake("c45")
def c45_gain_must_exceed_the_limit(X, labels, min_gain):
    """demanding a gain above `min_gain`, or above 0. An equal gain is enough, or XOR could never be learnt."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if len(set(labels)) == 1 or not gains or max(gains.values()) <= min_gain + 1e-12:
        return leaf(labels)
    return split_on(best_ratio(X, gains), c45, X, labels, min_gain)


@mistake("c45")
def c45_min_gain_unused(X, labels, min_gain):
    """never testing `min_gain`. A node whose largest gain is below it is a leaf."""
    gains = {j: gain(X[:, j], labels) for j in varying(X)}
    if len(set(labels)) == 1 or not gains:
        return leaf(labels)
    return split_on(best_ratio(X, gains), c45, X, labels, min_gain)


@mistake("cart_classifier")
def classifier_splits_pure_nodes(X, labels, max_depth):
    """splitting a node whose labels are all equal. Such a node is a leaf at any depth."""
    scores = {(j, v): gini_index(X[:, j] == v, labels) for j in varying(X) for v in np.unique(X[:, j])}
    if max_depth == 0 or not scores:
        return leaf(labels)
    return split_equal(*min(scores, key=scores.get), X, labels, max_depth)


@mistake("cart_classifier")
def one_level_too_shallow(X, labels, max_depth):
    """stopping a level early. The root has depth 0, so `max_depth` = 1 allows one split."""
    scores = {(j, v): gini_index(X[:, j] == v, labels) for j in varying(X) for v in np.unique(X[:, j])}
    if max_depth <= 1 or len(set(labels)) == 1 or not scores:
        return leaf(labels)
    return split_equal(*min(scores, key=scores.get), X, labels, max_depth)


@mistake("cart_classifier")
def depth_never_counted(X, labels, max_depth):
    """passing `max_depth` down unchanged, so that the limit is never reached. Each child has one level less."""
    scores = {(j, v): gini_index(X[:, j] == v, labels) for j in varying(X) for v in np.unique(X[:, j])}
    if max_depth == 0 or len(set(labels)) == 1 or not scores:
        return leaf(labels)
    return split_equal(*min(scores, key=scores.get), X, labels, max_depth + 1)


@mistake("cart_regressor")
def regressor_one_level_too_shallow(X, y, max_depth):
    """stopping a level early. The root has depth 0, so `max_depth` = 1 allows one split."""
    if max_depth <= 1 or y.min() == y.max() or not varying(X):
        return {"value": y.mean(), "n": len(y)}
    return split_below(*best_regression_split(X, y), X, y, max_depth)


@mistake("cart_regressor")
def regressor_depth_never_counted(X, y, max_depth):
    """passing `max_depth` down unchanged, so that the limit is never reached. Each child has one level less."""
    if max_depth == 0 or y.min() == y.max() or not varying(X):
        return {"value": y.mean(), "n": len(y)}
    return split_below(*best_regression_split(X, y), X, y, max_depth + 1)


@mistake("cart_classifier")
def one_level_too_deep(X, labels, max_depth):
    """still splitting at the depth limit. A node of depth `max_depth` is a leaf."""
    tests = [(j, v) for j in varying(X) for v in np.unique(X[:, j])]
    if max_depth < 0 or len(set(labels)) == 1 or not tests:
        return leaf(labels)
    j, v = min(tests, key=lambda test: gini_index(X[:, test[0]] == test[1], labels))
    return split_equal(j, v, X, labels, max_depth)


@mistake("cart_classifier")
def stops_without_improvement(X, labels, max_depth):
    """stopping when no test lowers the Gini index. Later tests still may, as in XOR."""
    scores = {(j, v): gini_index(X[:, j] == v, labels) for j in varying(X) for v in np.unique(X[:, j])}
    if max_depth == 0 or not scores or min(scores.values()) >= gini(labels) - 1e-12:
        return leaf(labels)
    return split_equal(*min(scores, key=scores.get), X, labels, max_depth)


@mistake("cart_classifier")
def sides_not_weighted(X, labels, max_depth):
    """adding the two sides' Gini values. Weight each by its share of the rows."""
    tests = {(j, v): X[:, j] == v for j in varying(X) for v in np.unique(X[:, j])}
    if max_depth == 0 or len(set(labels)) == 1 or not tests:
        return leaf(labels)
    j, v = min(tests, key=lambda test: gini(labels[tests[test]]) + gini(labels[~tests[test]]))
    return split_equal(j, v, X, labels, max_depth)


@mistake("cart_classifier")
def gain_in_place_of_gini(X, labels, max_depth):
    """choosing by information gain, as one passage of the notes says. CART takes the least Gini index."""
    gains = {(j, v): gain(X[:, j] == v, labels) for j in varying(X) for v in np.unique(X[:, j])}
    if max_depth == 0 or len(set(labels)) == 1 or not gains:
        return leaf(labels)
    return split_equal(*max(gains, key=gains.get), X, labels, max_depth)


@mistake("cart_classifier")
def empty_side_allowed(X, labels, max_depth):
    """accepting a test that every row passes, and recursing into the empty side. Test only columns that vary."""
    if max_depth == 0 or len(set(labels)) == 1:
        return leaf(labels)
    scores = {(j, v): gini_index(X[:, j] == v, labels) for j in range(X.shape[1]) for v in np.unique(X[:, j])}
    return split_equal(*min(scores, key=scores.get), X, labels, max_depth)


@mistake("best_regression_split")
def variances_not_weighted(X, y):
    """adding the two sides' mean squared errors. Add their sums, so that a large side counts for more."""
    scores = {(j, t): y[X[:, j] <= t].var() + y[X[:, j] > t].var() for j, t in midpoints(X)}
    return min(scores, key=scores.get)


@mistake("best_regression_split")
def error_about_the_parents_mean(X, y):
    """measuring each side about the mean of all the rows, and weighting by size. Each side predicts its own mean."""
    errors = (y - y.mean()) ** 2
    sides = {(j, t): (X[:, j] <= t, X[:, j] > t) for j, t in midpoints(X)}
    return min(sides, key=lambda split: sum(rows.mean() * errors[rows].sum() for rows in sides[split]))


@mistake("best_regression_split")
def sums_weighted_again(X, y):
    """weighting each side's sum of squares by its size. A sum already grows with the side."""
    sides = {(j, t): (y[X[:, j] <= t], y[X[:, j] > t]) for j, t in midpoints(X)}
    return min(sides, key=lambda split: sum(len(part) * squared_error(part) for part in sides[split]))


@mistake("best_regression_split")
def last_gap_skipped(X, y):
    """ending the loop one gap short, so that the largest value can never be split off."""
    best, least = None, np.inf
    for j, x in enumerate(X.T):
        for t in np.unique(x)[:-2]:
            error = squared_error(y[x <= t]) + squared_error(y[x > t])
            if error < least:
                best, least = (j, t), error
    return best


@mistake("best_regression_split")
def cut_between_equal_values(X, y):
    """cutting the sorted rows at any position. Rows with equal values cannot be parted by a threshold."""
    scores = {}
    for j, x in enumerate(X.T):
        order = np.argsort(x, kind="stable")
        for i in range(1, len(y)):
            scores[j, i] = squared_error(y[order[:i]]) + squared_error(y[order[i:]])
    j, i = min(scores, key=scores.get)
    return j, np.sort(X[:, j])[i - 1 : i + 1].mean()


@mistake("cart_regressor")
def variance_compared_with_zero(X, y, max_depth):
    """testing for a variance of exactly 0, which rounding can miss. Test whether the targets are all equal."""
    if max_depth == 0 or y.var() == 0 or not varying(X):
        return {"value": y.mean(), "n": len(y)}
    return split_below(*best_regression_split(X, y), X, y, max_depth)


@mistake("cart_regressor")
def regressor_variances_not_weighted(X, y, max_depth):
    """adding the two sides' mean squared errors. Add their sums, so that a large side counts for more."""
    if max_depth == 0 or len(set(y)) == 1 or not varying(X):
        return {"value": y.mean(), "n": len(y)}
    scores = {(j, t): y[X[:, j] <= t].var() + y[X[:, j] > t].var() for j, t in midpoints(X)}
    return split_below(*min(scores, key=scores.get), X, y, max_depth)


@mistake("cart_regressor")
def regressor_one_level_too_deep(X, y, max_depth):
    """still splitting at the depth limit. A node of depth `max_depth` is a leaf."""
    if max_depth < 0 or len(set(y)) == 1 or not varying(X):
        return {"value": y.mean(), "n": len(y)}
    return split_below(*best_regression_split(X, y), X, y, max_depth)


@mistake("cart_regressor")
def children_fit_residuals(X, y, max_depth):
    """fitting the children to residuals, as the notes suggest. That is boosting: here a node holds the mean of y."""
    node = {"value": y.mean(), "n": len(y)}
    if max_depth == 0 or len(set(y)) == 1 or not varying(X):
        return node
    return split_below(*best_regression_split(X, y), X, y - y.mean(), max_depth) | node


@mistake("cart_regressor")
def two_rows_never_split(X, y, max_depth):
    """making a leaf of every node with two rows. Two rows with different targets can still be parted."""
    if max_depth == 0 or len(y) <= 2 or len(set(y)) == 1 or not varying(X):
        return {"value": y.mean(), "n": len(y)}
    return split_below(*best_regression_split(X, y), X, y, max_depth)


@mistake("cart_regressor")
def regressor_stops_without_improvement(X, y, max_depth):
    """stopping when no split lowers the squared error. Later splits still may, as in XOR."""
    node = {"value": y.mean(), "n": len(y)}
    if max_depth == 0 or not varying(X):
        return node
    j, t = best_regression_split(X, y)
    if squared_error(y[X[:, j] <= t]) + squared_error(y[X[:, j] > t]) >= squared_error(y) - 1e-12:
        return node
    return split_below(j, t, X, y, max_depth)


@mistake("cart_regressor")
def position_used_as_threshold(X, y, max_depth):
    """testing a side's size against the split's position in the sorted column, not its value."""
    node = {"value": y.mean(), "n": len(y)}
    if max_depth == 0 or len(set(y)) == 1 or not varying(X):
        return node
    j, t = best_regression_split(X, y)
    position = np.sum(X[:, j] <= t) - 1
    return split_below(j, t, X, y, max_depth) if np.any(X[:, j] > position) else node


@mistake("cart_regressor")
def equal_targets_are_split(X, y, max_depth):
    """splitting until each leaf has one row. A node whose targets are all equal is a leaf already."""
    if max_depth == 0 or not varying(X):
        return {"value": y.mean(), "n": len(y)}
    return split_below(*best_regression_split(X, y), X, y, max_depth)


@mistake("split_with_missing")
def shares_of_rows(feature, weights):
    """sharing a missing row by the children's numbers of rows. Use their known weight."""
    missing = np.isnan(feature)
    known = feature[~missing]
    return {v: weights * np.where(missing, np.mean(known == v), feature == v) for v in np.unique(known)}


@mistake("split_with_missing")
def shares_of_all_weight(feature, weights):
    """dividing by the weight of all the rows. The shares must sum to 1, so divide by the known weight."""
    missing = np.isnan(feature)
    shares = {v: weights[feature == v].sum() / weights.sum() for v in np.unique(feature[~missing])}
    return {v: weights * np.where(missing, share, feature == v) for v, share in shares.items()}


@mistake("split_with_missing")
def own_weight_forgotten(feature, weights):
    """giving a missing row the bare share. Multiply the share by the row's own weight."""
    missing = np.isnan(feature)
    shares = {v: weights[feature == v].sum() / weights[~missing].sum() for v in np.unique(feature[~missing])}
    return {v: np.where(missing, share, weights * (feature == v)) for v, share in shares.items()}


@mistake("split_with_missing")
def fractions_cut_off(feature, weights):
    """writing fractions into an array with the dtype of `weights`, which may be integer."""
    missing = np.isnan(feature)
    children = {}
    for v in np.unique(feature[~missing]):
        children[v] = np.where(feature == v, weights, 0)
        children[v][missing] = weights[missing] * children[v].sum() / weights[~missing].sum()
    return children


@mistake("tree_to_rules")
def conditions_shared(tree):
    """letting all the rules share one dict of conditions. Copy it for each branch."""
    rules = []

    def visit(node, conditions):
        if "children" not in node:
            rules.append((conditions, node["value"]))
        for value, child in node.get("children", {}).items():
            conditions[node["feature"]] = value
            visit(child, conditions)

    visit(tree, {})
    return rules


@mistake("tree_to_rules")
def conditions_left_behind(tree):
    """keeping a subtree's conditions after leaving it, so that they turn up in later rules."""
    rules, conditions = [], {}

    def visit(node):
        if "children" not in node:
            rules.append((dict(conditions), node["value"]))
        for value, child in node.get("children", {}).items():
            conditions[node["feature"]] = value
            visit(child)

    visit(tree)
    return rules


@mistake("tree_to_rules")
def only_the_last_test(tree):
    """keeping only the test just above each leaf. A rule needs every test on the path."""
    if "children" not in tree:
        return [({}, tree["value"])]
    return [
        (conditions or {tree["feature"]: value}, label)
        for value, child in tree["children"].items()
        for conditions, label in tree_to_rules(child)
    ]


@mistake("oblique_split")
def least_squares_plane(X, y):
    """fitting y by least squares. That can leave a row on the wrong side even when the classes are separable."""
    theta = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), y)[0]
    return theta[:-1], theta[-1]


@mistake("oblique_split")
def plane_between_the_means(X, y):
    """cutting halfway between the class means. The rows nearest the boundary decide, not the means."""
    positive, negative = X[y > 0].mean(axis=0), X[y < 0].mean(axis=0)
    w = positive - negative
    return w, -w @ (positive + negative) / 2


@mistake("oblique_split")
def one_pass_only(X, y):
    """one pass of the perceptron. A correction can spoil earlier rows, so repeat until none is wrong."""
    w, b = np.zeros(X.shape[1]), 0.0
    for x, label in zip(X, y):
        if label * (w @ x + b) <= 0:
            w, b = w + label * x, b + label
    return w, b

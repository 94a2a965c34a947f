"""Plain loops: trees pruned in place by deleting keys, accuracy recounted on the whole tree, and first-wins ties."""

import math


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


def children_of(node):
    if "children" in node:
        return list(node["children"].values())
    return [node["left"], node["right"]] if "left" in node else []


def collapse(node):
    """Make the node a leaf, and return what was taken out of it."""
    return {key: node.pop(key) for key in list(node) if key not in ("value", "n", "counts")}


def scaled_entropy(counts):
    """The entropy times the number of rows."""
    n = sum(counts.values())
    return -sum(count * math.log2(count / n) for count in counts.values())


def tree_cost(tree, alpha):
    if not children_of(tree):
        return scaled_entropy(tree["counts"]) + alpha
    return sum(tree_cost(child, alpha) for child in children_of(tree))


def merge_leaves(tree, alpha):
    for child in children_of(tree):
        merge_leaves(child, alpha)
    only_leaves = not any(children_of(child) for child in children_of(tree))
    if only_leaves and scaled_entropy(tree["counts"]) + alpha <= tree_cost(tree, alpha) + 1e-9:
        collapse(tree)
    return tree


def optimal_prune(tree, alpha):
    for child in children_of(tree):
        optimal_prune(child, alpha)
    if scaled_entropy(tree["counts"]) + alpha < tree_cost(tree, alpha):
        collapse(tree)
    return tree


def count_right(tree, rows, labels):
    return sum(predict_row(tree, row) == label for row, label in zip(rows, labels))


def pre_pruned_tree(X, labels, X_val, labels_val):
    X, labels, X_val, labels_val = X.tolist(), labels.tolist(), X_val.tolist(), labels_val.tolist()

    def group(rows, j):
        parts = {}
        for i in rows:
            parts.setdefault(X[i][j], []).append(i)
        return parts

    def remaining_entropy(rows, j):
        return sum(scaled_entropy(tally([labels[i] for i in part])) for part in group(rows, j).values())

    root = leaf(labels)
    waiting = [(root, range(len(X)), range(len(X[0])))]
    while waiting:
        node, rows, unused = waiting.pop(0)
        if len(node["counts"]) == 1 or all(X[i] == X[rows[0]] for i in rows):
            continue
        before = count_right(root, X_val, labels_val)
        feature = min(unused, key=lambda j: remaining_entropy(rows, j))
        parts = group(rows, feature)
        node["feature"] = feature
        node["children"] = {value: leaf([labels[i] for i in part]) for value, part in parts.items()}
        if count_right(root, X_val, labels_val) <= before:
            collapse(node)
            continue
        for value, part in parts.items():
            waiting.append((node["children"][value], part, [j for j in unused if j != feature]))
    return root


def post_prune(tree, X_val, labels_val):
    X_val, labels_val = X_val.tolist(), labels_val.tolist()

    def visit(node):
        if not children_of(node):
            return
        for child in children_of(node):
            visit(child)
        before = count_right(tree, X_val, labels_val)
        split = collapse(node)
        if count_right(tree, X_val, labels_val) <= before:
            node.update(split)

    visit(tree)
    return tree


def prune_rule(conditions, label, X_val, labels_val):
    examples = list(zip(X_val.tolist(), labels_val.tolist()))

    def precision_without(dropped):
        kept = [j for j in conditions if j != dropped]
        covered = [truth for row, truth in examples if all(row[j] == conditions[j] for j in kept)]
        return covered.count(label) / len(covered) if covered else 0

    while conditions:
        best = max(conditions, key=precision_without)
        if precision_without(best) <= precision_without(None):
            break
        print("dropping the condition on column", best)
        del conditions[best]
    return conditions

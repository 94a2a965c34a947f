"""Trees grown level by level from tables of counts, with squared errors from running sums."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

Tree = dict[str, Any]
# The keys that make a node an inner one, but for its children. None makes it a leaf.
Test = dict[str, Any] | None


def _bits(items: Iterable[Any]) -> float:
    counts = Counter(items).values()
    return math.log2(sum(counts)) - sum(count * math.log2(count) for count in counts) / sum(counts)


def column_scores(X: np.ndarray, labels: np.ndarray) -> dict[int, tuple[float, float, bool]]:
    """For each varying column: its gain, its gain ratio, and whether it leaves every part pure."""
    classes = labels.tolist()
    before, scores = _bits(classes), {}
    for j, column in enumerate(X.T.tolist()):
        if len(set(column)) > 1:
            own, joint = _bits(column), _bits(zip(column, classes))
            gain = max(0.0, before + own - joint)
            scores[j] = gain, gain / own, joint - own < 1e-12
    return scores


def equals_tests(X: np.ndarray, labels: np.ndarray) -> list[tuple[float, int, int]]:
    """(Gini index, column, value) for every test that leaves rows on both sides, best first."""
    classes, n, tests = labels.tolist(), len(labels), []
    totals = Counter(classes)
    for j, column in enumerate(X.T.tolist()):
        table = Counter(zip(column, classes))
        for value, size in Counter(column).items():
            if size < n:
                agreeing = sum(
                    table[value, k] ** 2 / size + (total - table[value, k]) ** 2 / (n - size)
                    for k, total in totals.items()
                )
                tests.append((1 - agreeing / n, j, value))
    return sorted(tests)


def threshold_tests(X: np.ndarray, y: np.ndarray) -> list[tuple[float, int, float]]:
    """(squared error, column, largest value on the left) for every split with rows on both sides, best first."""
    centred, n, tests = (y - y.mean()).tolist(), len(y), []
    total = sum(target**2 for target in centred)
    for j, column in enumerate(X.T.tolist()):
        ordered, running = sorted(zip(column, centred)), 0.0
        for size, (x, target) in enumerate(ordered[:-1], 1):
            running += target
            if x < ordered[size][0]:
                tests.append((max(0.0, total - running**2 * n / (size * (n - size))), j, x))
    return sorted(tests)


def _grow(
    X: np.ndarray, y: np.ndarray, choose: Callable[[np.ndarray, np.ndarray, int], Test], *, regression: bool = False
) -> Tree:
    root: Tree = {}
    queue = [(root, np.asarray(X), np.asarray(y), 0)]
    for node, rows, targets, depth in queue:
        counts = Counter(targets.tolist())
        node["value"] = math.fsum(targets) / len(targets) if regression else counts.most_common(1)[0][0]
        node["n"] = len(targets)
        if not regression:
            node["counts"] = dict(sorted(counts.items()))
        if len(counts) == 1 or not (test := choose(rows, targets, depth)):
            continue
        node.update(test)
        x = rows[:, test["feature"]]
        if len(test) == 1:
            parts, home = {value: x == value for value in sorted(set(x.tolist()))}, node.setdefault("children", {})
        else:
            left = x <= test["threshold"] if regression else x == test["equals"]
            parts, home = {"left": left, "right": ~left}, node
        queue += [(home.setdefault(key, {}), rows[part], targets[part], depth + 1) for key, part in parts.items()]
    return root


def _many_way(X: np.ndarray, labels: np.ndarray, min_gain: float, *, by_ratio: bool) -> Tree:
    def choose(rows: np.ndarray, classes: np.ndarray, depth: int) -> Test:
        scores = column_scores(rows, classes)
        gains = [gain for gain, _, _ in scores.values()]
        if max(gains, default=-math.inf) + 1e-9 < min_gain:
            return None
        bar = math.fsum(gains) / len(gains) - 1e-9
        return {"feature": max(scores, key=lambda j: (scores[j][0] > bar, scores[j][by_ratio]))}

    return _grow(X, labels, choose)


def tree_predict(tree: Tree, X: np.ndarray) -> np.ndarray:
    X = np.asarray(X)
    values = np.empty(len(X), dtype=object)
    queue = [(tree, np.arange(len(X)))]
    for node, rows in queue:
        values[rows] = node["value"]
        if node.get("children"):
            queue += [(child, rows[X[rows, node["feature"]] == value]) for value, child in node["children"].items()]
        elif node.get("left"):
            x = X[rows, node["feature"]]
            right = x != node["equals"] if "equals" in node else x > node["threshold"]
            queue += [(node["left"], rows[~right]), (node["right"], rows[right])]
    return np.array(values.tolist())


def id3(X: np.ndarray, labels: np.ndarray, min_gain: float) -> Tree:
    return _many_way(X, labels, min_gain, by_ratio=False)


def c45(X: np.ndarray, labels: np.ndarray, min_gain: float) -> Tree:
    return _many_way(X, labels, min_gain, by_ratio=True)


def cart_classifier(X: np.ndarray, labels: np.ndarray, max_depth: int) -> Tree:
    def choose(rows: np.ndarray, classes: np.ndarray, depth: int) -> Test:
        tests = equals_tests(rows, classes) if depth < max_depth else []
        return {"feature": tests[0][1], "equals": tests[0][2]} if tests else None

    return _grow(X, labels, choose)


def best_regression_split(X: np.ndarray, y: np.ndarray) -> tuple[int, float]:
    return threshold_tests(np.asarray(X), np.asarray(y))[0][1:]


def cart_regressor(X: np.ndarray, y: np.ndarray, max_depth: int) -> Tree:
    def choose(rows: np.ndarray, targets: np.ndarray, depth: int) -> Test:
        tests = threshold_tests(rows, targets) if depth < max_depth else []
        return {"feature": tests[0][1], "threshold": tests[0][2]} if tests else None

    return _grow(X, y, choose, regression=True)


def split_with_missing(feature: np.ndarray, weights: np.ndarray) -> dict[float, np.ndarray]:
    values = sorted(set(feature[np.isfinite(feature)].tolist()))
    known = np.equal.outer(values, feature) * weights
    shared = np.outer(known.sum(axis=1) / known.sum(), weights - known.sum(axis=0))
    return dict(zip(values, known + shared))


def tree_to_rules(tree: Tree) -> list[tuple[dict[int, int], int]]:
    paths: list[tuple[dict[int, int], Tree]] = [({}, tree)]
    for conditions, node in paths:
        paths += [({**conditions, node["feature"]: value}, child) for value, child in node.get("children", {}).items()]
    return [(conditions, node["value"]) for conditions, node in paths if not node.get("children")]


def oblique_split(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Ho and Kashyap's method: least squares on target margins, which are raised wherever the fit exceeds them."""
    signed = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    inverse, targets = np.linalg.pinv(signed), np.ones(len(X))
    for _ in range(100_000):
        theta = inverse @ targets
        if (signed @ theta).min() > 0.01:
            break
        targets += 1.8 * np.maximum(signed @ theta - targets, 0)
    return theta[:-1], float(theta[-1])

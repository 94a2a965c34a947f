"""Reading a tree that a student returns, node by node, whichever way its ties went."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from mlkata.authoring import as_dict, as_integer, as_number, expect, expect_close, show
from mlkata.portable.expect import Mismatch

# Scores this close count as tied. That admits float32 and guards such as log(p + 1e-7).
TIE = 1e-4


def fail(message, fault, *symptom):
    """Fail with numbers that let a known mistake be recognised, although two trees with that mistake may differ."""
    raise Mismatch(message, (fault, np.array(symptom, dtype=float)))


class Place(NamedTuple):
    """Where a node is: the tests on the way to it, the columns that they use, and the training rows that arrive."""

    tests: tuple
    used: tuple
    rows: np.ndarray
    root: str = "the root"

    def __str__(self):
        return f"the node at {' and '.join(self.tests)}" if self.tests else self.root

    def below(self, feature, test, rows):
        return Place((*self.tests, f"x[{feature}] {test}"), (*self.used, feature), self.rows[rows])

    def expect(self, condition, fault, detail="", amount=0.0):
        """The symptom of a fault names the node by its rows, so that it is the same for any thresholds and tests."""
        if not condition:
            fail(f"{self} {fault}{detail}", fault, len(self.rows), self.rows.sum(), amount)


def part(node, key, where):
    """A node's children or one of its sides. A leaf may lack the key, or hold None or something empty there."""
    found = node.get(key)
    if found is None or (isinstance(found, list | tuple) and not found):
        return {}
    return as_dict(found, what=f"{key!r} of {where}")


def by_integer(mapping, what):
    return {as_integer(key, f"a key of {what}"): item for key, item in as_dict(mapping, what=what).items()}


def class_counts(node, where):
    counts = by_integer(node["counts"], f"'counts' of {where}")
    counts = {label: as_integer(count, f"a count of {where}") for label, count in counts.items()}
    return {label: count for label, count in counts.items() if count}


def column_number(answer, X, what):
    feature = as_integer(answer, what)
    expect(0 <= feature < X.shape[1], f"{what} is {feature}, which is not a column of X")
    return feature


def majorities(labels):
    counts = Counter(labels.tolist())
    return [label for label, count in counts.items() if count == max(counts.values())]


def _expect_summary(node, place, y, regression):
    where = str(place)
    as_dict(node, ("value", "n") if regression else ("value", "n", "counts"), where)
    n, value = as_integer(node["n"], f"'n' of {where}"), as_number(node["value"], f"'value' of {where}")
    place.expect(n == len(y), "has the wrong 'n'", f": it is {n}, but {len(y)} rows arrive", n)
    if regression:
        try:
            expect_close(value, y.mean())
        except Mismatch:
            place.expect(False, "has the wrong 'value'", f": it is {show(value)}, not the mean {show(y.mean())}", value)
        return
    counts = dict(Counter(y.tolist()))
    place.expect(class_counts(node, where) == counts, "has the wrong 'counts'", f": expected {counts}")
    is_majority = counts.get(value) == max(counts.values())
    place.expect(is_majority, "has a 'value' that is not a most common label", f": the counts are {counts}", value)


def _is_empty_leaf(child, parent):
    """Some textbooks give a value that no row has a leaf of its own, which predicts as its parent does."""
    child = as_dict(child, ("value", "n"), "a child")
    is_empty = as_integer(child["n"], "'n' of a child") == 0 and not part(child, "children", "a child")
    return is_empty and as_number(child["value"], "'value' of a child") == as_number(parent["value"])


def _many_way_branches(node, place, feature, x):
    children, values = by_integer(node["children"], f"'children' of {place}"), sorted(set(x.tolist()))
    for value in values:
        place.expect(value in children, "lacks a child", f" for x[{feature}] = {value}", value)
    for value in children.keys() - values:
        is_harmless = _is_empty_leaf(children[value], node)
        place.expect(is_harmless, "has a child that no row reaches", f", for x[{feature}] = {value}")
    return [(children[value], f"= {value}", x == value) for value in values]


def _binary_branches(node, place, kind, x):
    as_dict(node, (kind, "left", "right"), str(place))
    cut = as_number(node[kind], f"{kind!r} of {place}")
    left, signs = (x == cut, "=≠") if kind == "equals" else (x <= cut, "≤>")
    place.expect(0 < left.sum() < len(x), "sends all its rows to one side")
    return [(node["left"], f"{signs[0]} {cut:g}", left), (node["right"], f"{signs[1]} {cut:g}", ~left)]


def grown_nodes(tree, X, y, kind):
    """Check that a tree describes its training rows, and yield (node, place, feature, parts) for each node.

    `kind` is "children", "equals" or "threshold". `parts` holds a mask of the node's rows for each child. At a leaf
    it is empty, and `feature` is None.
    """
    pending = [(as_dict(tree), Place((), (), np.arange(len(y))))]
    for node, place in pending:
        _expect_summary(node, place, y[place.rows], regression=kind == "threshold")
        if not any(part(node, key, place) for key in (("children",) if kind == "children" else ("left", "right"))):
            yield node, place, None, []
            continue
        as_dict(node, ("feature",), str(place))
        feature = column_number(node["feature"], X, f"'feature' of {place}")
        x = X[place.rows, feature]
        if kind == "children":
            branches = _many_way_branches(node, place, feature, x)
        else:
            branches = _binary_branches(node, place, kind, x)
        # In the order of their rows, since x = a and x = b are one split with the sides exchanged.
        branches.sort(key=lambda branch: branch[2].argmax())
        yield node, place, feature, [rows for _, _, rows in branches]
        pending += [(child, place.below(feature, test, rows)) for child, test, rows in branches]

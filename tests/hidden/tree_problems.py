"""Tables and ready-made trees for the checks on growing and pruning."""

from collections import Counter

import numpy as np

from tests.hidden.strategies import odd_names

KINDS = ("children", "equals", "threshold")


def table(*columns):
    """A table written as one string of digits per column."""
    return np.array([[int(digit) for digit in column] for column in columns]).T


def digits(text):
    return table(text)[:, 0]


# (X, labels) that test C4.5's choice of a column, alone and in a tree.
# The two best ratios differ by 0.0005. Both orders occur, so that no way to break a false tie gets both right.
RIVALS = table("23133124441343", "50353351342002", "01111110111111")
CLOSE_RATIOS = [(X, np.repeat([0, 1], 7)) for X in (RIVALS, RIVALS[:, ::-1])]
# The second column reaches the mean gain only because the third, which varies but gains nothing, counts in it.
USELESS_COLUMN = table("01234567", "00000111", "01010101"), digits("00001111")
# The gains are 1, ½ and 0. Every share is a power of 2, so the second equals the mean without any rounding.
AT_THE_MEAN = np.column_stack([np.arange(16), np.repeat([0, 1, 2], [4, 8, 4]), np.arange(16) % 2]), np.arange(16) // 8
# The first column has the best ratio, but its gain is 0.0006 short of the mean.
JUST_BELOW_THE_MEAN = table("10111111001000", "31255550200132", "01111110111111"), np.repeat([0, 1], 7)


def renamed(dice, X):
    return np.column_stack([odd_names(dice, column) for column in X.T])


def patterned_rows(dice, n, d, values=3, k=2, noise=0.15):
    """(X, labels) as codes from 0. The labels follow two of the columns, but for some noise."""
    sizes = dice.integers(2, values, d)
    if dice.tiny:
        return dice.integers(0, 2, (n, d)) % sizes, dice.integers(0, k - 1, n)
    X = dice.rng.integers(0, sizes, (n, d))
    order = dice.permutation(d)
    pattern = dice.integers(0, k - 1, (values, values))[X[:, order[0]], X[:, order[-1]]]
    return X, np.where(dice.rng.random(n) < noise, dice.integers(0, k - 1, n), pattern)


def leaf(counts):
    """A node with these counts: a dict, or a sequence for the labels 0, 1 and so on."""
    counts = counts if isinstance(counts, dict) else dict(enumerate(counts))
    counts = {label: count for label, count in sorted(counts.items()) if count}
    return {"value": max(counts, key=counts.get), "n": sum(counts.values()), "counts": counts}


def fork(feature, *children, values=None, **test):
    """An inner node over nodes or counts. It is many-way unless `equals` or `threshold` is given."""
    children = [child if isinstance(child, dict) else leaf(child) for child in children]
    node = leaf(sum((Counter(child["counts"]) for child in children), Counter())) | {"feature": feature}
    if test:
        return node | test | dict(zip(("left", "right"), children))
    return node | {"children": dict(zip(values or range(len(children)), children))}


def children_of(node):
    return [node["left"], node["right"]] if "left" in node else list(node.get("children", {}).values())


def nodes_of(tree):
    return [tree, *(node for child in children_of(tree) for node in nodes_of(child))]


def column_values(dice, d):
    """The three values of each column, in ascending order."""
    return [sorted(odd_names(dice, np.arange(3)).tolist()) for _ in range(d)]


def random_tree(dice, columns, kinds, depth, classes, *, root=True):
    """A tree in which every node can be reached. `columns` lists the values that each column can still have."""
    free = [j for j, values in enumerate(columns) if len(values) > 1]
    if depth == 0 or not free or (not root and dice.chance(0.35)):
        counts = {label: dice.choice([0, 0, 1, 2]) for label in classes}
        return leaf(counts | {dice.choice(classes): dice.size(1, 6)})
    j, kind = dice.choice(free), dice.choice(kinds)
    values, test = columns[j], {}
    if kind == "children":
        parts = [[value] for value in values]
        if len(parts) > 2 and not dice.chance(0.5):
            del parts[dice.integer(0, 2)]
        test["values"] = [value for (value,) in parts]
    elif kind == "equals":
        test["equals"] = dice.choice(values)
        parts = [[test["equals"]], [value for value in values if value != test["equals"]]]
    else:
        cut = dice.integer(1, len(values) - 1)
        parts = [values[:cut], values[cut:]]
        test["threshold"] = (values[cut - 1] + values[cut]) / 2 if dice.chance(0.4) else float(values[cut - 1])
    narrowed = [[*columns[:j], rest, *columns[j + 1 :]] for rest in parts]
    return fork(j, *(random_tree(dice, rest, kinds, depth - 1, classes, root=False) for rest in narrowed), **test)


def classification_tree(dice, kinds):
    """(tree, the values of its columns, its classes)."""
    columns, classes = column_values(dice, dice.size(2, 4)), odd_names(dice, np.arange(dice.size(2, 3))).tolist()
    depth = dice.integer(1, 2) if dice.tiny else dice.integer(2, 3)
    return random_tree(dice, columns, kinds, depth, classes), columns, classes


def rows_from(dice, columns, n):
    return np.column_stack([np.take(values, dice.integers(0, len(values) - 1, n)) for values in columns])


# Li Hang, Statistical Learning Methods, Table 5.1: age, job, house and credit.
LOANS = table("000001111122222", "001100010000110", "000100011111000", "011000112221120")
APPROVED = digits("001100011111110")
XOR, XOR_LABELS = table("0011", "0101"), digits("0110")

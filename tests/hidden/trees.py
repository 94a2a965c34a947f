"""Checks for growing decision trees. A tree is judged node by node, so that every tie may go either way."""

import numpy as np

from mlkata.authoring import (
    as_array,
    as_dict,
    as_integer,
    as_list,
    as_number,
    expect,
    expect_close,
    invariant,
    pin,
    problems,
    public,
    show,
)
from reference import trees as exact
from tests.hidden.strategies import odd_names, whole
from tests.hidden.tree_answers import TIE, Place, by_integer, column_number, grown_nodes
from tests.hidden.tree_problems import (
    APPROVED,
    AT_THE_MEAN,
    CLOSE_RATIOS,
    JUST_BELOW_THE_MEAN,
    KINDS,
    LOANS,
    USELESS_COLUMN,
    XOR,
    XOR_LABELS,
    classification_tree,
    digits,
    fork,
    leaf,
    nodes_of,
    patterned_rows,
    random_tree,
    renamed,
    rows_from,
    table,
)

LOAN_TREE = fork(2, fork(1, (6, 0), (0, 3)), (0, 6))
# Li Hang, Statistical Learning Methods, Table 8.2.
STEPS = np.arange(1, 11)[:, None], np.array([5.56, 5.7, 5.91, 6.4, 6.8, 7.05, 8.9, 8.7, 9, 9.05])
# One row; equal labels; equal rows; and equal rows below the root.
UNSPLITTABLE = [
    (table("1"), digits("2")),
    (table("012"), digits("333")),
    (table("111", "222"), digits("011")),
    (table("11111", "00111"), digits("22100")),
    (table("2220", "1111", "0003"), digits("4554")),
]


# tree_predict


@problems
def queries(dice, kinds, unseen=False):
    tree, columns, _ = classification_tree(dice, kinds)
    X = rows_from(dice, [[*values, 50] if unseen else values for values in columns], dice.size(2, 12))
    dice.require(np.ptp(exact.tree_predict(tree, X)) > 0)
    return tree, X.astype(float) if dice.chance(0.3) else X


@problems
def regression_queries(dice):
    values = dice.choice([[0, 1, 2], [-1, 0, 3], [-0.75, 0.25, 0.5]])
    columns = [values] * dice.size(1, 3)
    tree = random_tree(dice, columns, ["threshold"], dice.size(1, 3), [0])
    for node in nodes_of(tree):
        node["value"] = dice.integer(-9, 9) / 2 + 0.25
        del node["counts"]
    return tree, rows_from(dice, columns, dice.size(2, 12))


@public("tree_predict", queries(KINDS, unseen=True), examples=[(LOAN_TREE, LOANS)])
def prediction_examples(student, reference, tree, X):
    """Each row gets the value of the node where it stops."""
    # The first example is Li Hang's loan tree.
    expect_close(student.tree_predict(tree, X), reference.tree_predict(tree, X))


# The root's value is not that of its largest child.
OUTVOTED_CHILD = fork(0, (3, 0), (0, 2), (0, 2)), table("05")
# The row stops at an inner node whose value is not the root's.
STOPS_BELOW_THE_ROOT = [(fork(0, (9, 0), fork(1, (1, 0), (0, n))), table("1", "5")) for n in (2, 3)]


@pin(
    "tree_predict",
    queries(["children"], unseen=True),
    examples=[(fork(0, (1, 0), (0, 2)), table("05")), OUTVOTED_CHILD, *STOPS_BELOW_THE_ROOT],
    cases=12,
)
def unseen_values_stop_where_they_are(student, reference, tree, X):
    """In a many-way tree, a row whose value has no child gets the value of the node that it has reached."""
    expect_close(student.tree_predict(tree, X), reference.tree_predict(tree, X))


# Cutting off the fractions of X, or those of the values, changes the first and the second answer.
STUMP = {"value": 1.0, "n": 2, "feature": 0, "left": {"value": 0.5, "n": 1}, "right": {"value": 1.5, "n": 1}}
FRACTIONS = [(STUMP | {"threshold": 0.25}, X) for X in (np.array([[0.25], [0.5]]), table("01"))]
JUST_ABOVE = STUMP | {"threshold": 0.25}, np.array([[0.25], [0.25 + 2**-16]])


@pin("tree_predict", regression_queries(), examples=[*FRACTIONS, JUST_ABOVE], cases=12)
def thresholds_send_equal_values_left(student, reference, tree, X):
    """x ≤ threshold goes left, and a regression tree's values stay real numbers whatever the dtype of X."""
    expect_close(student.tree_predict(tree, X), reference.tree_predict(tree, X))


@pin(
    "tree_predict",
    queries(KINDS),
    examples=[
        (leaf({3: 1}), table("01")),
        (fork(0, (1, 0), (0, 2), equals=0), table("0")),
        (fork(0, (0, 1), (2, 0), equals=0), np.array([[1], [0], [-1]])),
        (fork(0, (1, 0), (0, 2), equals=1), table("012")),
        (fork(0, (0, 1), (2, 0), equals=2), table("12")),
        (fork(0, (0, 1), (2, 0), threshold=0.0), np.array([[-1], [0], [1]])),
    ],
    cases=12,
)
def every_kind_of_node(student, reference, tree, X):
    """A tree may be one leaf, or may mix many-way, "equals" and "threshold" nodes."""
    expect_close(student.tree_predict(tree, X), reference.tree_predict(tree, X))


# id3 and c45


def has_one_outcome(tree, X, y, best_columns):
    """Whether, at every inner node of the reference's tree, all the best splits part the rows alike."""
    if "feature" not in tree:
        return True
    x = X[:, tree["feature"]]
    if "children" in tree:
        parts = [(child, x == value) for value, child in tree["children"].items()]
    else:
        left = x == tree["equals"] if "equals" in tree else x <= tree["threshold"]
        parts = [(tree["left"], left), (tree["right"], ~left)]
    # A column's grouping is the first row that has each row's value.
    groupings = {tuple(map(column.index, column)) for column in best_columns(X, y)}
    return len(groupings) == 1 and all(has_one_outcome(child, X[rows], y[rows], best_columns) for child, rows in parts)


def has_clear_majorities(tree):
    counts = [sorted(node.get("counts", {}).values()) for node in nodes_of(tree)]
    return all(len(ordered) < 2 or ordered[-1] > ordered[-2] for ordered in counts)


def both_orders(*columns, labels, setting):
    """Two problems with the columns in opposite orders, so that no way to break a false tie gets both right."""
    return [(table(*order), digits(labels), setting) for order in (columns, columns[::-1])]


def id3_choices(scores):
    best = max(gain for gain, _, _ in scores.values())
    return [j for j, (gain, _, _) in scores.items() if gain >= best - TIE]


def c45_choices(scores):
    """Rounding may put a gain that equals the mean on either side of it, unless the split is perfect."""
    mean = sum(gain for gain, _, _ in scores.values()) / len(scores)
    bar = max((ratio for gain, ratio, perfect in scores.values() if perfect or gain >= mean + TIE), default=0)
    return [j for j, (gain, ratio, _) in scores.items() if gain >= mean - TIE and ratio >= bar - TIE]


def expect_many_way(tree, reference, X, labels, min_gain, choices, *, rounding=TIE):
    for _, place, feature, _ in grown_nodes(tree, X, labels, "children"):
        y = labels[place.rows]
        if len(set(y.tolist())) == 1:
            place.expect(feature is None, "is split, but its labels are all equal")
            continue
        if not (scores := reference.column_scores(X[place.rows], y)):
            place.expect(feature is None, "is split, but no column varies there")
            continue
        best = max(gain for gain, _, _ in scores.values())
        gains = f": the largest gain is {best:.4g} and min_gain is {min_gain:g}"
        if feature is None:
            place.expect(best < min_gain + rounding, "is a leaf, but should be split", gains)
            continue
        place.expect(best > min_gain - TIE, "is split, but should be a leaf", gains)
        place.expect(feature not in place.used, "splits on a column that an ancestor has used")
        allowed = choices(scores)
        # When nothing gains, a constant column ties with the rest. Only C4.5 rules it out.
        is_best = feature in allowed or (choices is id3_choices and best < TIE)
        gain, ratio, _ = scores.get(feature, (0.0, 0.0, False))
        rival_gain, rival_ratio, _ = scores[allowed[0]]
        detail = f": column {feature} has the gain {gain:.4g}, and column {allowed[0]} has {rival_gain:.4g}"
        if choices is c45_choices:
            mean = sum(score[0] for score in scores.values()) / len(scores)
            detail += f". Their ratios are {ratio:.4g} and {rival_ratio:.4g}, and the mean gain is {mean:.4g}"
        place.expect(is_best, "splits on the wrong column", detail, gain)


@problems
def categorical(dice, most_rows=18):
    """(X, labels), with mixed labels and rows that differ."""
    n = dice.integer(3, 5) if dice.tiny else dice.integer(8, most_rows)
    X, labels = patterned_rows(dice, n, dice.size(2, 4), 4, dice.size(2, 3))
    dice.require(np.ptp(labels) > 0 and np.ptp(X, axis=0).any())
    if dice.chance(0.25):
        X = np.insert(X, dice.integer(0, X.shape[1]), 1, axis=1)
    return renamed(dice, X), odd_names(dice, labels)


@problems
def many_way(dice, choices, *, limited=False, unique=False):
    """(X, labels, min_gain) with one right tree. A `limited` min_gain is close to the largest gain of some node."""
    X, labels = categorical(12 if unique else 18)(dice)
    min_gain = 0.001
    if limited:
        x = X[:, dice.integer(0, X.shape[1] - 1)]
        rows = x == x[0] if dice.chance(0.4) else slice(None)
        gains = [gain for gain, _, _ in exact.column_scores(X[rows], labels[rows]).values()]
        min_gain = round(max(gains, default=0) + dice.choice([-0.015, -0.015, 0.015]), 2)
        dice.require(min_gain > 0)
    grow = exact.id3 if choices is id3_choices else exact.c45
    tree = grow(X, labels, min_gain)
    if unique:
        dice.require(has_clear_majorities(tree) and tree == grow(X, labels, min_gain + TIE))
        dice.require(tree == grow(X, labels, min_gain - TIE))
    dice.require(has_one_outcome(tree, X, labels, lambda X, y: X.T[choices(exact.column_scores(X, y))].tolist()))
    return X, labels, min_gain


@problems
def tied(dice, settings):
    """(X, labels, one of the settings), with few values and a copied column, so that splits and majorities tie."""
    X, labels = patterned_rows(dice, dice.size(4, 10), dice.size(1, 3), 3, dice.size(2, 3), noise=1)
    dice.require(np.ptp(labels) > 0 and np.ptp(X, axis=0).any())
    return renamed(dice, np.column_stack([X, X[:, 0]])), odd_names(dice, labels), dice.choice(settings)


@problems
def parities(dice, setting):
    """(X, labels, setting) in which no first split helps. Every share is a power of 2, so nothing is rounded."""
    d = dice.size(2, 3)
    X = np.indices((2,) * d).reshape(d, -1).T
    labels = X[:, : dice.integer(2, d)].sum(axis=1) % 2
    order = dice.permutation(len(X))
    if dice.chance(0.4):
        X = np.insert(X, 0, 1, axis=1)
    return renamed(dice, X[order]), odd_names(dice, labels[order]), setting


@problems
def contested(dice, misleading):
    """(X, labels, min_gain) on which a simpler rule, by "gain" or by "ratio" alone, would start differently."""
    n = dice.integer(6, 8 if dice.tiny else 14)
    labels = np.arange(n) % 2
    rare = np.isin(np.arange(n), [1, 3][: dice.integer(1, 2)]) * 1
    weak = np.where(dice.rng.random(n) < 0.4, labels, dice.rng.integers(0, 2, n))
    X = np.column_stack([rare, dice.rng.integers(0, n // 2 + 1, n), weak])[:, dice.permutation(3)]
    scores = exact.column_scores(X, labels)
    dice.require(scores and len(choice := c45_choices(scores)) == 1)
    best = max(gain for gain, _, _ in scores.values())
    measure = misleading == "ratio"
    dice.require(max(score[measure] for score in scores.values()) > scores[choice[0]][measure] + 0.03)
    X = np.insert(X, [0, 3, 3][: dice.choice([0, 3])], 1, axis=1)
    # Between the chosen column's gain and the largest, when those differ.
    return renamed(dice, X), odd_names(dice, labels), round(best - 0.015, 2)


@public("id3", many_way(id3_choices, unique=True), examples=[(LOANS, APPROVED, 0.0)], cases=3)
def id3_examples(student, reference, X, labels, min_gain):
    """The tree is the expected one."""
    # The first example is Li Hang's loan table.

    def leaves(node):
        node = as_dict(node, ("value", "n", "counts"), "a node")
        below = node["children"].values() if isinstance(node.get("children"), dict) else []
        own = as_number(node["n"], "'n'"), as_number(node["value"], "'value'")
        return sorted(pair for child in below for pair in leaves(child) if pair[0]) or [own]

    found, expected = leaves(student.id3(X, labels, min_gain)), leaves(reference.id3(X, labels, min_gain))
    expect_close(len(found), len(expected), "the number of leaves")
    expect_close(found, np.array(expected), "the sorted (n, value) of the leaves")


# One column gains more, and the other has the better Gini index.
GAIN_AGAINST_GINI = [
    (table("0010000", "1010000"), digits("0011111")),
    (table("0000101", "0000100"), digits("2222255")),
]
# Every power of the shares ranks two-class splits alike. Here squares and cubes disagree.
SQUARES_AGAINST_CUBES = table("00011", "01111"), digits("01123")

# The first column gains more, and the second has the better ratio.
GAIN_AGAINST_RATIO = table("012345", "000111"), digits("001111")
# The root gains 0.99 bits, and its second child could gain 0.17.
WEAK_CHILD = [(table("000011111", "001100111"), digits("000011112"), min_gain) for min_gain in (0.15, 0.3)]


# Both children of the root need the second column.
SHARED_COLUMN = table("0000011111", "0001100011"), digits("0001122200")
# The gains differ by less than 0.001, from each other or from min_gain.
CLOSE_GAINS = both_orders("11100111031133", "00000000010011", labels="00000001111111", setting=0.001)
CLOSE_LIMITS = [(table("0001"), digits("0011"), min_gain) for min_gain in (0.311, 0.312)]


@pin(
    "id3",
    many_way(id3_choices),
    examples=[*((*rows, 0.001) for rows in [*GAIN_AGAINST_GINI, GAIN_AGAINST_RATIO, SHARED_COLUMN]), *CLOSE_GAINS],
    cases=12,
)
def id3_takes_the_largest_gain(student, reference, X, labels, min_gain):
    """Every node describes its own rows, and splits them on the column of largest gain."""
    expect_many_way(student.id3(X, labels, min_gain), reference, X, labels, min_gain, id3_choices)


@pin(
    "id3",
    many_way(id3_choices, limited=True),
    examples=[(table("0011", "0101"), digits("0011"), 0.9), *WEAK_CHILD, *CLOSE_LIMITS],
    cases=12,
)
def id3_stops_below_min_gain(student, reference, X, labels, min_gain):
    """A node is a leaf when its largest gain, in bits, is less than min_gain."""
    expect_many_way(student.id3(X, labels, min_gain), reference, X, labels, min_gain, id3_choices)


@pin("id3", parities(0.0), examples=[(XOR, XOR_LABELS, 0.0)], cases=3)
def id3_learns_xor(student, reference, X, labels, min_gain):
    """With min_gain = 0, a split that gains nothing is still made."""
    expect_many_way(student.id3(X, labels, min_gain), reference, X, labels, min_gain, id3_choices, rounding=0)


@pin("id3", tied([0.0, 0.0, 0.1]), examples=[(*rows, 0.0) for rows in UNSPLITTABLE], cases=6)
def id3_with_ties_and_dead_ends(student, reference, X, labels, min_gain):
    """Any best column and any most common label will do. Equal labels or equal rows make a leaf."""
    expect_many_way(student.id3(X, labels, min_gain), reference, X, labels, min_gain, id3_choices)


@public("c45", many_way(c45_choices, unique=True), examples=[(LOANS, APPROVED, 0.0)], cases=3)
def c45_examples(student, reference, X, labels, min_gain):
    """The tree is the expected one."""
    # The first example is Li Hang's loan table.

    def leaves(node):
        node = as_dict(node, ("value", "n", "counts"), "a node")
        below = node["children"].values() if isinstance(node.get("children"), dict) else []
        own = as_number(node["n"], "'n'"), as_number(node["value"], "'value'")
        return sorted(pair for child in below for pair in leaves(child) if pair[0]) or [own]

    found, expected = leaves(student.c45(X, labels, min_gain)), leaves(reference.c45(X, labels, min_gain))
    expect_close(len(found), len(expected), "the number of leaves")
    expect_close(found, np.array(expected), "the sorted (n, value) of the leaves")


@pin(
    "c45",
    contested("gain"),
    examples=[(table("0123", "0011"), digits("0011"), 0.0), *((*rows, 0.001) for rows in CLOSE_RATIOS)],
    cases=8,
)
def c45_takes_the_best_ratio(student, reference, X, labels, min_gain):
    """The best gain ratio wins among the candidates, and min_gain is compared with the largest gain."""
    expect_many_way(student.c45(X, labels, min_gain), reference, X, labels, min_gain, c45_choices)


# The second column would reach the mean gain only if the third, which is constant, counted in it.
CONSTANT_COLUMN = [(table("01234567", "00000111", "00000000"), digits(y), 0.001) for y in ("00001111", "22221111")]
# The last column has the best ratio, and its gain is above the mean but below the median.
BELOW_THE_MEDIAN = table("10010110", "21221110", "01400333", "22020314", "01110000"), digits("00001111"), 0.001


@pin(
    "c45",
    contested("ratio"),
    examples=[(*USELESS_COLUMN, 0.001), *CONSTANT_COLUMN, BELOW_THE_MEDIAN, (*JUST_BELOW_THE_MEAN, 0.001)],
    cases=8,
)
def c45_needs_the_mean_gain(student, reference, X, labels, min_gain):
    """A column whose gain is below the mean of the varying columns cannot win, however high its ratio."""
    expect_many_way(student.c45(X, labels, min_gain), reference, X, labels, min_gain, c45_choices)


@invariant("c45", examples=[(*AT_THE_MEAN, 0.001)])
def c45_mean_gain_is_enough(student, reference, X, labels, min_gain):
    """A column whose gain equals the mean is a candidate."""
    root = as_dict(student.c45(X, labels, min_gain), ("feature",))
    expect_close(root["feature"], reference.c45(X, labels, min_gain)["feature"], "the column of the root")


@problems
def nested_contests(dice):
    """(X, labels, min_gain) whose root must split off a pure half, and so leaves a contested choice to a child."""
    X, labels, _ = contested(dice.choice(["gain", "ratio"]))(dice)
    X = np.vstack([X, np.tile(X[dice.integer(0, len(X) - 1)], (len(X), 1))])
    half = np.repeat([0, 1], len(labels))
    return np.insert(X, dice.integer(0, 3), half, axis=1), np.append(labels, np.full(len(labels), 50)), 0.001


@problems
def deep_c45(dice):
    return nested_contests()(dice) if not dice.tiny and dice.chance(0.5) else many_way(c45_choices, limited=True)(dice)


# The first child chooses another column if it divides by the entropies that the columns have at the root.
STALE_ENTROPIES = table("000000001111", "112211110000", "200001100222", "010101010101"), digits("000011112222"), 0.001


@pin(
    "c45",
    deep_c45(),
    examples=[
        (XOR, XOR_LABELS, 0.01),
        (table("0001"), digits("0011"), 0.35),
        *WEAK_CHILD,
        STALE_ENTROPIES,
        *CLOSE_LIMITS,
    ],
    cases=12,
)
def c45_chooses_afresh_at_each_node(student, reference, X, labels, min_gain):
    """Gains, their mean and the ratios come from a node's own rows, and min_gain applies at every depth."""
    expect_many_way(student.c45(X, labels, min_gain), reference, X, labels, min_gain, c45_choices)


@invariant("c45", parities(0.0), examples=[(XOR, XOR_LABELS, 0.0)], cases=3)
def c45_learns_xor(student, reference, X, labels, min_gain):
    """With min_gain = 0, a split that gains nothing is still made, on a column that varies."""
    expect_many_way(student.c45(X, labels, min_gain), reference, X, labels, min_gain, c45_choices, rounding=0)


# The computed mean of this many equal gains is just above them.
COPIED_COLUMNS = [(table(*["0011"] * copies), digits("1101")) for copies in (6, 7)]


@pin("c45", tied([0.0, 0.0, 0.1]), examples=[(*rows, 0.0) for rows in [*UNSPLITTABLE, *COPIED_COLUMNS]], cases=4)
def c45_with_ties_and_dead_ends(student, reference, X, labels, min_gain):
    """Equal gains leave a choice. Equal labels or equal rows make a leaf."""
    expect_many_way(student.c45(X, labels, min_gain), reference, X, labels, min_gain, c45_choices)


# cart_classifier, best_regression_split and cart_regressor


def gini_index(y, parts):
    agreeing = sum(np.equal.outer(y[rows], y[rows]).sum() / rows.sum() for rows in parts)
    return 1 - agreeing / len(y)


def squared_error(y, parts):
    return sum(y[rows] @ y[rows] - y[rows].sum() ** 2 / rows.sum() for rows in parts)


def error_slack(y):
    """What float32, or subtracting sums of squares, can do to a squared error."""
    return TIE * len(y) * y.var() + 1e-6 * (y @ y)


def expect_best_test(place, y, parts, best, kind):
    least, feature, value = best
    if kind == "equals":
        score, slack, name, sign = gini_index(y, parts), TIE, "Gini index", "="
    else:
        score, slack, name, sign = squared_error(y, parts), error_slack(y), "squared error", "≤"
    detail = f": its {name} is {score:.5g}, and that of x[{feature}] {sign} {value:g} is {least:.5g}"
    place.expect(score <= least + slack, "does not use the best test", detail, score)


def expect_cart(tree, reference, X, targets, max_depth, kind):
    tests_of = reference.equals_tests if kind == "equals" else reference.threshold_tests
    for _, place, feature, parts in grown_nodes(tree, X, targets, kind):
        y, depth = targets[place.rows], len(place.tests)
        if len(set(y.tolist())) == 1:
            place.expect(feature is None, "is split, but it is pure")
        elif depth == max_depth:
            place.expect(feature is None, "is split, but its depth is max_depth")
        elif tests := tests_of(X[place.rows], y):
            detail = f": it is not pure, a column varies, and its depth is only {depth}"
            place.expect(feature is not None, "is a leaf, but should be split", detail)
            expect_best_test(place, y, parts, tests[0], kind)


def best_equals(X, y):
    tests = exact.equals_tests(X, y)
    return [(X[:, j] == value).tolist() for score, j, value in tests if score <= tests[0][0] + 2 * TIE]


def best_thresholds(X, y):
    tests = exact.threshold_tests(X, y)
    bar = tests[0][0] + 2 * error_slack(y)
    return [(X[:, j] <= value).tolist() for score, j, value in tests if score <= bar]


@problems
def binary(dice, depths, *, unique=False):
    """(X, labels, max_depth) with one right tree, which has a split."""
    X, labels = categorical(12 if unique else 16)(dice)
    tree = exact.cart_classifier(X, labels, max_depth := dice.choice(depths))
    dice.require((not unique or has_clear_majorities(tree)) and has_one_outcome(tree, X, labels, best_equals))
    return X, labels, max_depth


@public("cart_classifier", binary([1, 2, 3], unique=True), examples=[(LOANS, APPROVED, 5)], cases=3)
def classifier_examples(student, reference, X, labels, max_depth):
    """The tree is the expected one."""
    # The first example is Li Hang's loan table.

    def leaves(node):
        node = as_dict(node, ("value", "n", "counts"), "a node")
        below = [node[side] for side in ("left", "right") if isinstance(node.get(side), dict)]
        own = as_number(node["n"], "'n'"), as_number(node["value"], "'value'")
        return sorted(pair for child in below for pair in leaves(child)) or [own]

    found = leaves(student.cart_classifier(X, labels, max_depth))
    expected = leaves(reference.cart_classifier(X, labels, max_depth))
    expect_close(len(found), len(expected), "the number of leaves")
    expect_close(found, np.array(expected), "the sorted (n, value) of the leaves")


@pin(
    "cart_classifier",
    binary([10]),
    examples=[(*rows, 10) for rows in [*GAIN_AGAINST_GINI, SQUARES_AGAINST_CUBES, (table("000112"), digits("000112"))]],
    cases=10,
)
def classifier_takes_the_least_gini(student, reference, X, labels, max_depth):
    """Every node describes its own rows, and takes the test with the least Gini index. A column may be used again."""
    expect_cart(student.cart_classifier(X, labels, max_depth), reference, X, labels, max_depth, "equals")


# The two Gini indices differ by 0.0006.
CLOSE_GINIS = both_orders("1000011000001", "1000101111010", labels="0001111122222", setting=1)


@pin(
    "cart_classifier",
    binary([1, 2]),
    examples=[(table("011"), digits("011"), 0), (LOANS, APPROVED, 1), *CLOSE_GINIS],
    cases=10,
)
def classifier_stops_at_max_depth(student, reference, X, labels, max_depth):
    """No path has more than max_depth tests, and 0 gives one leaf."""
    expect_cart(student.cart_classifier(X, labels, max_depth), reference, X, labels, max_depth, "equals")


@pin("cart_classifier", parities(3), examples=[(XOR, XOR_LABELS, 2)], cases=3)
def classifier_learns_xor(student, reference, X, labels, max_depth):
    """A split that improves nothing is still made."""
    expect_cart(student.cart_classifier(X, labels, max_depth), reference, X, labels, max_depth, "equals")


@pin("cart_classifier", tied([10]), examples=[(*rows, 3) for rows in UNSPLITTABLE], cases=4)
def classifier_with_ties_and_dead_ends(student, reference, X, labels, max_depth):
    """Any best test and any most common label will do. Equal labels or equal rows make a leaf."""
    expect_cart(student.cart_classifier(X, labels, max_depth), reference, X, labels, max_depth, "equals")


@problems
def measurements(dice, shape="spread"):
    """(X, y) with a noisy step. X is "spread" out or "tied" in a few values, or y has an outlier at an "end".

    Every number is a multiple of a power of 2, so float32 moves no threshold and equal targets have an exact mean.
    """
    n, d = dice.size(3, 5) if dice.tiny else dice.integer(6, 14), dice.size(1, 3)
    X = dice.integers(-1, 1, (n, d)) if shape == "tied" else np.round(dice.numbers((n, d)) * 4) / 4
    dice.require(np.ptp(x := X[:, dice.integer(0, d - 1)]) > 0)
    y = np.round(dice.numbers(n, 1.5) * 4) / 4
    if shape == "end":
        y += 12 * (x == dice.choice([x.max(), x.min()]))
    elif not dice.tiny:
        y += 2 * (x > np.median(x)) + dice.choice([0, -4, 10])
    X = (X * 4).astype(int) if dice.chance(0.3) else X * (1.0 if dice.tiny else dice.choice([1.0, 1 / 64]))
    y = y / 32 if not dice.tiny and dice.chance(0.2) else whole(dice, y)
    dice.require(np.ptp(y) > 0)
    return (np.insert(X, dice.integer(0, d), 1, axis=1) if dice.chance(0.25) else X), y


@problems
def one_split(dice, shape="spread"):
    X, y = measurements(shape)(dice)
    dice.require(len(best_thresholds(X, y)) == 1)
    return X, y


def expect_best_split(answer, reference, X, y):
    feature, threshold = as_list(answer, 2)
    left = X[:, column_number(feature, X, "the feature")] <= as_number(threshold, "the threshold")
    root = Place((), (), np.arange(len(y)), "your split")
    root.expect(0 < left.sum() < len(y), "puts every row on one side")
    expect_best_test(root, y, [left, ~left], reference.threshold_tests(X, y)[0], "threshold")


@public("best_regression_split", one_split(), examples=[STEPS], cases=3)
def split_examples(student, reference, X, y):
    """The split leaves the least squared error."""
    # The first example is Li Hang's Table 8.2.
    feature, threshold = as_list(student.best_regression_split(X, y), 2)
    j, best = reference.best_regression_split(X, y)
    expect_close(feature, j, "the feature")
    left = np.sum(X[:, j] <= as_number(threshold, "the threshold"))
    expect_close(left, np.sum(X[:, j] <= best), "the number of rows on the left")


# A midpoint that is stored as an integer, or rounded, misses the best cut; and errors may be far above 1e9.
AWKWARD_UNITS = [
    (table("0123") - 1, digits("0899")),
    (table("0123") / 2**20, digits("0189")),
    (table("0123"), digits("0189") * 1e6),
]


# Evenly spaced thresholds miss the first best cut, and means stored as integers miss the second.
FINE_CUTS = [(np.array([[1.0], [1.25], [1.5], [5000.0]]), digits("0099")), (table("012345"), digits("122002"))]
# A search that tries only some of the 39 cuts is likely to miss the best.
MANY_CUTS = np.arange(40)[:, None], np.repeat([0, 9], [37, 3])


@pin("best_regression_split", one_split(), examples=[*AWKWARD_UNITS, *FINE_CUTS, MANY_CUTS], cases=24)
def no_split_has_less_error(student, reference, X, y):
    """No other column and threshold leave a smaller sum of squared errors."""
    expect_best_split(student.best_regression_split(X, y), reference, X, y)


@pin(
    "best_regression_split",
    measurements("tied"),
    examples=[
        (table("1111", "1122"), digits("0909")),
        (table("1122"), digits("0900")),
        (table("11", "23"), digits("44")),
    ],
    cases=12,
)
def equal_values_stay_together(student, reference, X, y):
    """Rows with the same value fall on the same side, and both sides have rows even when no split helps."""
    expect_best_split(student.best_regression_split(X, y), reference, X, y)


@pin("best_regression_split", one_split("end"), examples=[(table("123"), digits(y)) for y in ("009", "900")], cases=10)
def end_rows_can_be_split_off(student, reference, X, y):
    """The first and the last gap between values are candidates too."""
    expect_best_split(student.best_regression_split(X, y), reference, X, y)


@problems
def regressions(dice, depths, shape="spread"):
    """(X, y, max_depth) with one right tree."""
    X, y = measurements(shape)(dice)
    max_depth = dice.choice(depths)
    X, y = (X[:8], y[:8]) if max_depth > 3 else (X, y)
    dice.require(has_one_outcome(tree := exact.cart_regressor(X, y, max_depth), X, y, best_thresholds))
    dice.require("feature" in tree)
    return X, y, max_depth


@public("cart_regressor", regressions([1, 2]), examples=[(*STEPS, 2)], cases=3)
def regressor_examples(student, reference, X, y, max_depth):
    """The tree is the expected one."""
    # The first example is Li Hang's Table 8.2.

    def leaves(node):
        node = as_dict(node, ("value", "n"), "a node")
        below = [node[side] for side in ("left", "right") if isinstance(node.get(side), dict)]
        own = as_number(node["n"], "'n'"), as_number(node["value"], "'value'")
        return sorted(pair for child in below for pair in leaves(child)) or [own]

    found = leaves(student.cart_regressor(X, y, max_depth))
    expected = leaves(reference.cart_regressor(X, y, max_depth))
    expect_close(len(found), len(expected), "the number of leaves")
    expect_close(found, np.array(expected), "the sorted (n, value) of the leaves")


@pin(
    "cart_regressor",
    regressions([1, 2, 3]),
    examples=[(table("123"), digits("126"), 0), *((*rows, 1) for rows in [STEPS, *FINE_CUTS, MANY_CUTS])],
    cases=12,
)
def regressor_stops_at_max_depth(student, reference, X, y, max_depth):
    """Every node holds the mean of its rows and takes the best split, and no path has more than max_depth tests."""
    expect_cart(student.cart_regressor(X, y, max_depth), reference, X, y, max_depth, "threshold")


# Targets that `allclose`, or a floor on the variance, takes for equal; and equal ones whose computed variance is not 0.
NEARLY_PURE = [(table("01"), np.array(y), 10) for y in ([200_000.0, 200_001.0], [0, 1 / 128])]
INEXACT_MEANS = [(table("012"), np.full(3, target), 10) for target in (0.1, 0.7)]


@pin(
    "cart_regressor",
    regressions([10]),
    examples=[*NEARLY_PURE, *INEXACT_MEANS, (table("012"), digits("102"), 10)],
    cases=6,
)
def regressor_grows_until_pure(student, reference, X, y, max_depth):
    """With depth to spare, even two rows with different targets are parted, and equal targets never are."""
    expect_cart(student.cart_regressor(X, y, max_depth), reference, X, y, max_depth, "threshold")


@pin("cart_regressor", parities(3), examples=[(XOR, XOR_LABELS, 2)], cases=3)
def regressor_learns_xor(student, reference, X, y, max_depth):
    """A split that improves nothing is still made."""
    expect_cart(student.cart_regressor(X, y, max_depth), reference, X, y, max_depth, "threshold")


@pin("cart_regressor", tied([10]), examples=[(*rows, 3) for rows in UNSPLITTABLE], cases=4)
def regressor_with_ties_and_dead_ends(student, reference, X, y, max_depth):
    """Any best split will do. Equal targets or equal rows make a leaf."""
    expect_cart(student.cart_regressor(X, y, max_depth), reference, X, y, max_depth, "threshold")


# split_with_missing


@problems
def gappy_features(dice, weighted=True):
    """(feature, weights) in which some rows are missing and the known values differ in weight."""
    k = dice.size(2, 4)
    known = odd_names(dice, np.append(np.arange(k), dice.integers(0, k - 1, dice.size(1, 8))))
    feature = np.append(known, np.full(dice.size(1, 4), np.nan))
    n = len(feature)
    weights = whole(dice, dice.integers(1, 4, n) * 1.0, 0.5) * dice.choice([1, 1, 0.1]) if weighted else np.ones(n)
    dice.require(np.ptp([weights[feature == value].sum() for value in known]) > 0.01)
    order = dice.permutation(n)
    return feature[order], weights[order]


# The texture column of Zhou Zhihua, Machine Learning, Table 4.4.
TEXTURE = np.array([0, 0, 0, 0, 0, 0, 1, np.nan, 1, np.nan, 2, 2, 1, 1, 0, 2, 1])


@public("split_with_missing", gappy_features(), examples=[(TEXTURE, np.ones(17))])
def missing_examples(student, reference, feature, weights):
    """A missing row is shared among the children."""
    # The first example is from Zhou Zhihua's watermelon data.
    expect_close(student.split_with_missing(feature, weights), reference.split_with_missing(feature, weights))


@pin("split_with_missing", gappy_features(weighted=False), cases=10)
def larger_children_take_more(student, reference, feature, weights):
    """With equal weights, a child's share of a missing row is its share of the known rows."""
    expect_close(student.split_with_missing(feature, weights), reference.split_with_missing(feature, weights))


@pin(
    "split_with_missing",
    gappy_features(),
    examples=[
        (np.array([2.0, 0.0]), np.array([0.5, 3.0])),
        (np.array([np.nan, 1.0]), np.array([2.0, 1.0])),
        (np.array([0.0, 1.0, np.nan]), np.array([1, 3, 2])),
        (np.array([np.nan, 5.0, -1.0]), np.array([1, 1, 4])),
    ],
    cases=16,
)
def shares_are_by_weight(student, reference, feature, weights):
    """Shares are of the known weight, and each missing row is shared in proportion to its own weight."""
    expect_close(student.split_with_missing(feature, weights), reference.split_with_missing(feature, weights))


@invariant("split_with_missing", gappy_features(), cases=8)
def weight_is_conserved(student, reference, feature, weights):
    """Each row's weights in the children add up to its weight in the parent."""
    children = as_dict(student.split_with_missing(feature, weights)).values()
    total = sum((as_array(child, weights.shape, "a child's weights") for child in children), np.zeros(len(weights)))
    expect_close(total, weights * 1.0, "the sum over the children")


# tree_to_rules


@problems
def many_way_trees(dice, deep=True):
    tree, columns, classes = classification_tree(dice, ["children"])
    tree = tree if deep else random_tree(dice, columns, ["children"], 1, classes)
    dice.require(not deep or len(nodes_of(tree)) > 1 + len(tree["children"]))
    return (tree,)


def expect_rules(answer, expected):
    rules = []
    for rule in as_list(answer):
        conditions, label = as_list(rule, 2, "a rule")
        conditions = {j: as_integer(value, "a value") for j, value in by_integer(conditions, "the conditions").items()}
        rules.append((conditions, as_integer(label, "a rule's label")))
    expect_close(len(rules), len(expected), "the number of rules")
    lengths = [sum(len(conditions) for conditions, _ in some) for some in (rules, expected)]
    expect_close(*lengths, "the total number of conditions")
    for rule in expected:
        expect(rule in rules, f"the rule {show(rule)} is missing")


@public("tree_to_rules", many_way_trees(), examples=[(LOAN_TREE,)], cases=3)
def rule_examples(student, reference, tree):
    """There is one rule for each leaf."""
    # The first example is Li Hang's loan tree.
    rules = [as_list(rule, 2, "a rule") for rule in as_list(student.tree_to_rules(tree))]
    expected = reference.tree_to_rules(tree)
    expect_close(len(rules), len(expected), "the number of rules")
    found = [({j: as_number(v) for j, v in as_dict(tests).items()}, as_number(label)) for tests, label in rules]
    for rule in expected:
        expect(rule in found, f"the rule {rule} is missing")


@pin("tree_to_rules", many_way_trees(deep=False), examples=[(leaf({2: 1}),), (leaf({0: 3, 5: 1}),)], cases=6)
def shallow_trees_give_short_rules(student, reference, tree):
    """One split gives a one-condition rule for each child, and a single leaf gives a rule with no conditions."""
    expect_rules(student.tree_to_rules(tree), reference.tree_to_rules(tree))


# In a tied leaf, only "value" says which label it has.
TIED_LEAVES = fork(0, leaf((1, 1)) | {"value": 1}, leaf((2, 2)))


@pin("tree_to_rules", many_way_trees(), examples=[(TIED_LEAVES,)], cases=14)
def each_rule_is_its_own_path(student, reference, tree):
    """A rule has all the tests on the way to its leaf and no others, so no row meets two rules."""
    expect_rules(student.tree_to_rules(tree), reference.tree_to_rules(tree))


# oblique_split


@problems
def separable(dice, lopsided=False):
    """(X, y) that no one column separates. If `lopsided`, the boundary is off centre and least squares fails."""
    d = 2 if dice.tiny else dice.integer(2, 4)
    X = dice.numbers((dice.size(5, 7), d)) if dice.tiny else np.round(dice.rng.uniform(-2, 2, (60, d)), 1)
    X = whole(dice, X + (0 if dice.tiny else dice.choice([0, 0.5])))
    w = np.array([dice.choice([1, -1, 2, -2]) for _ in range(d)])
    distances = X @ w / np.linalg.norm(w) - (dice.choice([1.1, -1.1, 1.4]) if lopsided else dice.choice([0, 0.3]))
    radius = max(np.linalg.norm(X - centre, axis=1).max() for centre in (0, X.mean(axis=0)))
    kept = np.flatnonzero(np.abs(distances) >= 0.06 * radius)[: dice.integer(14, 24)]
    X, y = X[kept], np.where(distances[kept] > 0, 1, -1)
    dice.require(len(set(y.tolist())) == 2 and 1 <= np.linalg.norm(X, axis=1).max() <= 6)
    positive, negative = X[y > 0], X[y < 0]
    dice.require(
        (positive.min(axis=0) <= negative.max(axis=0)).all() and (negative.min(axis=0) <= positive.max(axis=0)).all()
    )
    if lopsided:
        design = np.column_stack([X, np.ones(len(X))])
        dice.require((y * (design @ np.linalg.lstsq(design, y)[0])).min() < -0.01)
    return X, y


def expect_separated(answer, X, y):
    w, b = as_list(answer, 2)
    margins = y * (X @ as_array(w, X.shape[1:], "w") + as_number(b, "b"))
    row = np.argmin(margins)
    expect(margins > 0, f"row {row} has y(wᵀx + b) = {margins[row] + 0:.4g}, which is not above 0")


@public("oblique_split", separable(), examples=[(XOR, np.array([-1, -1, -1, 1]))], cases=3)
def oblique_examples(student, reference, X, y):
    """Every row has y(wᵀx + b) > 0."""
    w, b = as_list(student.oblique_split(X, y), 2)
    margins = y * (X @ as_array(w, X.shape[1:], "w") + as_number(b, "b"))
    expect(margins > 0, f"row {np.argmin(margins)} is not on its own side")


# The line between the classes' means is far from square to the gap.
SLANTED_GAP = np.array([[0.0, 0], [3, -2], [2, 0], [1, 1], [-2, 3]]), np.array([-1, -1, 1, 1, 1])


@pin("oblique_split", separable(), examples=[SLANTED_GAP], cases=10)
def hyperplane_separates(student, reference, X, y):
    """Every row is strictly on its own side, although no single column separates the classes."""
    expect_separated(student.oblique_split(X, y), X, y)


@pin(
    "oblique_split",
    separable(lopsided=True),
    examples=[
        (table("12"), np.array([1, -1])),
        (table("1202", "1220"), np.array([-1, 1, -1, -1])),
        # The perceptron needs 219 passes here, so a small cap on them shows.
        (np.array([[5.2], [5.8]]), np.array([1, -1])),
        # The shortest rows allowed leave the narrowest gap.
        (np.array([[0.875], [1.0]]), np.array([-1, 1])),
    ],
    cases=10,
)
def lopsided_classes_are_separated(student, reference, X, y):
    """The classes may be unequal and the boundary far from the origin, where least squares gets a row wrong."""
    expect_separated(student.oblique_split(X, y), X, y)

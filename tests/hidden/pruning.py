"""Checks for pruning decision trees."""

import numpy as np

from mlkata.authoring import (
    as_dict,
    as_integer,
    as_number,
    expect,
    expect_close,
    invariant,
    pin,
    problems,
    public,
    show,
)
from reference import pruning as exact
from tests.hidden.strategies import clear_winner, odd_names
from tests.hidden.tree_answers import TIE, by_integer, class_counts, fail, grown_nodes, majorities, part
from tests.hidden.tree_problems import (
    APPROVED,
    KINDS,
    LOANS,
    children_of,
    classification_tree,
    digits,
    fork,
    leaf,
    nodes_of,
    patterned_rows,
    renamed,
    rows_from,
    table,
)

MANY_WAY, BINARY = KINDS[:1], KINDS[1:]
LOAN_TREE = fork(2, fork(1, (6, 0), (0, 3)), (0, 6))
# XOR with one corner doubled. At α = 1.8 no single merge pays, but the root alone is cheapest.
XOR_TREE = fork(0, fork(1, (2, 0), (0, 1)), fork(1, (0, 1), (1, 0)))

# Zhou Zhihua, Machine Learning, Table 4.2 and Figure 4.5: colour, root, sound, texture, navel and touch.
MELON_VAL = table("0211220", "0011201", "1001200", "0001221", "0011220", "0000010"), digits("1110000")
MELON_TREE = fork(
    4,
    fork(0, (0, 1), (0, 2), (1, 0)),
    fork(1, (1, 0), fork(0, (0, 1), fork(3, (1, 0), (0, 1)) | {"value": 1})) | {"value": 1},
    (2, 0),
) | {"value": 1}


def pruned_copy(answer, original, tests=()):
    """Check that the answer is the original with some nodes collapsed, and return it in the plain form."""
    where = f"the node at {' and '.join(tests)}" if tests else "the root"
    node = as_dict(answer, ("value", "n", "counts"), where if tests else "your answer")
    for key in ("value", "n"):
        found = as_integer(node[key], f"{key!r} of {where}")
        expect(found == original[key], f"{key!r} of {where} was {original[key]}, and has become {found}")
    expect(class_counts(node, where) == original["counts"], f"'counts' of {where} should stay {original['counts']}")
    if not any(part(node, key, where) for key in ("children", "left", "right")):
        return {key: original[key] for key in ("value", "n", "counts")}
    expect("feature" in original, f"{where} was a leaf, and now has children")
    as_dict(node, tuple(original), where)
    for key in sorted(original.keys() & {"feature", "equals", "threshold"}):
        found = as_number(node[key], f"{key!r} of {where}")
        expect(found == original[key], f"{key!r} of {where} was {original[key]}, and has become {found:g}")
    x = f"x[{original['feature']}]"
    if "children" not in original:
        kind, signs = ("equals", "=≠") if "equals" in original else ("threshold", "≤>")
        return original | {
            side: pruned_copy(node[side], original[side], (*tests, f"{x} {sign} {original[kind]:g}"))
            for side, sign in zip(("left", "right"), signs)
        }
    children, before = by_integer(node["children"], f"'children' of {where}"), original["children"]
    expect(children.keys() == before.keys(), f"{where} should keep all its children, {list(before)}, or none")
    return original | {"children": {v: pruned_copy(children[v], before[v], (*tests, f"{x} = {v}")) for v in before}}


def leaf_sizes(tree):
    return [node["n"] for node in nodes_of(tree) if not children_of(node)]


def expect_pruning(answer, original, expected):
    found = pruned_copy(answer, original)
    for node, wanted in zip(nodes_of(found), nodes_of(expected)):
        if ("feature" in node) != ("feature" in wanted):
            verdict = "kept" if "feature" in wanted else "collapsed"
            message = f"the node with the counts {node['counts']} should be {verdict}"
            sizes = f"the leaves should have {leaf_sizes(expected)} rows, not {leaf_sizes(found)}"
            fail(f"{message}: {sizes}", verdict, *leaf_sizes(found))


# tree_cost, merge_leaves and optimal_prune


@problems
def priced(dice, kinds):
    tree, _, _ = classification_tree(dice, kinds)
    dice.require(exact.tree_cost(tree, 0) > 0)
    return tree, dice.positive(0.2, 10)


@problems
def near_break_even(dice, kinds):
    """(tree, alpha), where alpha is near the price of some merge but not so near that rounding could decide."""
    tree, _, _ = classification_tree(dice, kinds)
    prices = exact.merge_prices(tree)
    alpha = round(dice.choice(prices) * dice.choice([1.1, 0.9, 1.1, 1.5]), 1)
    dice.require(alpha > 0 and min(abs(price - alpha) for price in prices) > 0.01)
    return tree, alpha


@problems
def stalling(dice, kinds):
    """(tree, alpha) with good splits below a poor one, so that merging leaves stops short of the cheapest tree."""

    def split(feature, *children):
        kind = dice.choice(kinds)
        return fork(feature, *children, **({} if kind == "children" else {kind: 0}))

    a, b, c, d = dice.integers(1, 2 if dice.tiny else 5, 4).tolist()
    tree = split(0, split(1, (a, 0), (0, b)), split(1, (0, c), (d, 0)))
    lowest, highest = exact.tree_cost(leaf(tree["counts"]), 0) / 3, min(exact.merge_prices(tree)[1:])
    dice.require(highest - lowest > 0.2)
    if dice.chance(0.5):
        tree = split(2, tree, (0, 0, 12))
    return tree, round((lowest + highest) / 2, 1)


@public("tree_cost", priced(KINDS), examples=[(fork(0, (3, 1), (1, 3)), 1.0)])
def cost_examples(student, reference, tree, alpha):
    """The cost is Σ NₜHₜ over the leaves, plus α for each leaf."""
    expect_close(student.tree_cost(tree, alpha), reference.tree_cost(tree, alpha))


@pin("tree_cost", priced(MANY_WAY), examples=[(leaf((1, 1)), 0.0), (leaf({7: 3}), 2), (LOAN_TREE, 0.5)], cases=12)
def entropies_are_weighted_by_rows(student, reference, tree, alpha):
    """Each leaf adds its number of rows times its entropy in bits, and α. Inner nodes add nothing."""
    expect_close(student.tree_cost(tree, alpha), reference.tree_cost(tree, alpha))


@pin("tree_cost", priced(BINARY), cases=10)
def binary_trees_have_costs_too(student, reference, tree, alpha):
    """The children of an "equals" or "threshold" node are its "left" and "right"."""
    expect_close(student.tree_cost(tree, alpha), reference.tree_cost(tree, alpha))


@public("merge_leaves", near_break_even(KINDS), examples=[(LOAN_TREE, 8.3), (XOR_TREE, 1.8)], cases=4)
def merge_examples(student, reference, tree, alpha):
    """The pruned tree is the expected one."""
    # The first example is Li Hang's loan tree.

    def leaves(node):
        node = as_dict(node, ("value", "n", "counts"), "a node")
        below = node["children"].values() if isinstance(node.get("children"), dict) else []
        below = [*below, *(node[side] for side in ("left", "right") if isinstance(node.get(side), dict))]
        own = as_number(node["n"], "'n'"), as_number(node["value"], "'value'")
        return sorted(pair for child in below for pair in leaves(child)) or [own]

    found, expected = leaves(student.merge_leaves(tree, alpha)), leaves(reference.merge_leaves(tree, alpha))
    expect_close(len(found), len(expected), "the number of leaves")
    expect_close(found, np.array(expected), "the sorted (n, value) of the leaves")


THREE_WAY = fork(0, (2, 0), (0, 2), (1, 1))
CASCADES = [(XOR_TREE, 3.0), (LOAN_TREE, 9.0), (fork(2, XOR_TREE, (1, 0)), 4.0)]
# This merge pays from α = 2 on.
CLOSE_CALLS = [(fork(0, (1, 0), (0, 1)), alpha) for alpha in (1.999, 2.001)]


@pin(
    "merge_leaves",
    near_break_even(MANY_WAY),
    examples=[*CASCADES, (THREE_WAY, 2.5), (THREE_WAY, 1.5), *CLOSE_CALLS],
    cases=14,
)
def merging_goes_on_upwards(student, reference, tree, alpha):
    """Leaves merge when that lowers the cost, and the new leaf may then merge with its siblings."""
    expect_pruning(student.merge_leaves(tree, alpha), tree, reference.merge_leaves(tree, alpha))


@pin("merge_leaves", near_break_even(BINARY), examples=[(leaf((2, 1)), 1.0)], cases=10)
def binary_leaves_merge_too(student, reference, tree, alpha):
    """The rule applies to "equals" and "threshold" nodes as well, and a single leaf stays as it is."""
    expect_pruning(student.merge_leaves(tree, alpha), tree, reference.merge_leaves(tree, alpha))


# A good split of each kind, on either side of a poor one.
SHELTERED = [
    (fork(0, fork(1, (2, 0), (0, 2)), (1, 0)), 3.0),
    (fork(0, (1, 0), fork(1, (2, 0), (0, 2), equals=0), equals=0), 3.0),
    (fork(0, fork(1, (2, 0), (0, 2), threshold=0.5), (1, 0), threshold=0.5), 3.0),
]


@invariant("merge_leaves", stalling(MANY_WAY), examples=SHELTERED, cases=5)
def only_parents_of_leaves_collapse(student, reference, tree, alpha):
    """A node with an inner node among its children stays, even if collapsing it would lower the cost."""
    expect_pruning(student.merge_leaves(tree, alpha), tree, reference.merge_leaves(tree, alpha))


# Every count is a power of 2 and every entropy is 0 or 1, so these costs are equal without any rounding.
BREAK_EVEN = [
    (fork(0, (1, 1), (1, 1)), 0.0),
    (fork(0, (1, 0), (0, 1)), 2.0),
    (fork(0, (2, 0), (2, 0)), 0.0),
    (fork(0, fork(1, (1, 0), (0, 1)), fork(1, (0, 1), (1, 0))), 2.0),
]


# These children have their parent's shares, so the costs are equal, but rounding usually puts the parent's higher.
ROUNDED_APART = [(fork(0, (1, 4), (2, 8)), 0.0), (fork(0, (1, 3), (6, 18)), 0.0)]


@invariant("merge_leaves", examples=[*BREAK_EVEN, *ROUNDED_APART])
def equal_cost_merges(student, reference, tree, alpha):
    """Leaves merge when the cost stays the same, to within 1e-9."""
    expect_pruning(student.merge_leaves(tree, alpha), tree, reference.merge_leaves(tree, alpha))


def expect_cheapest(answer, reference, tree, alpha):
    cost = reference.tree_cost(pruned_copy(answer, tree), alpha)
    expect_close(cost, reference.tree_cost(reference.optimal_prune(tree, alpha), alpha), "the cost of your tree")


@problems
def one_optimum(dice):
    tree, alpha = near_break_even(KINDS)(dice)
    dice.require(exact.optimal_prune(tree, alpha - 0.01) == exact.optimal_prune(tree, alpha + 0.01))
    return tree, alpha


@public("optimal_prune", one_optimum(), examples=[(LOAN_TREE, 7.5), (XOR_TREE, 1.8)], cases=4)
def optimum_examples(student, reference, tree, alpha):
    """The cheapest tree is the expected one."""
    # The first example is Li Hang's loan tree.

    def leaves(node):
        node = as_dict(node, ("value", "n", "counts"), "a node")
        below = node["children"].values() if isinstance(node.get("children"), dict) else []
        below = [*below, *(node[side] for side in ("left", "right") if isinstance(node.get(side), dict))]
        own = as_number(node["n"], "'n'"), as_number(node["value"], "'value'")
        return sorted(pair for child in below for pair in leaves(child)) or [own]

    found, expected = leaves(student.optimal_prune(tree, alpha)), leaves(reference.optimal_prune(tree, alpha))
    expect_close(len(found), len(expected), "the number of leaves")
    expect_close(found, np.array(expected), "the sorted (n, value) of the leaves")


# The root is worth keeping, but only once the useless splits below it have gone.
PADDED = [
    (fork(0, fork(1, (1, 0), (1, 0)), fork(1, (0, 1), (0, 1))), 2.0),
    (fork(0, fork(1, (1, 0), (1, 0), (1, 0)), (0, 3)), 3.0),
    (fork(0, fork(1, (2, 0), (2, 1)), fork(1, (0, 2), (0, 3))), 4.0),
]


@pin(
    "optimal_prune",
    near_break_even(MANY_WAY),
    examples=[*PADDED, (leaf((2, 1)), 1.0), *BREAK_EVEN[:2], *CLOSE_CALLS],
    cases=12,
)
def no_subtree_is_cheaper(student, reference, tree, alpha):
    """The result is the given tree with some nodes collapsed, and no such tree costs less."""
    expect_cheapest(student.optimal_prune(tree, alpha), reference, tree, alpha)


@pin("optimal_prune", near_break_even(BINARY), cases=10)
def binary_optimum(student, reference, tree, alpha):
    """The same holds for trees of "equals" and "threshold" nodes."""
    expect_cheapest(student.optimal_prune(tree, alpha), reference, tree, alpha)


# These roots collapse even if α is charged per child, which on two-way nodes looks just like merging leaves only.
WIDE_ROOTS = [(fork(0, fork(1, (n, 0), (0, n)), (1, 1), (1, 1)), 1.5 * n) for n in (1, 2, 3)]
# Parity on three columns. At α = 1.2 only the collapse of all three levels at once pays.
EVEN, ODD = fork(2, (1, 0), (0, 1)), fork(2, (0, 1), (1, 0))
DEEP_PARITY = fork(0, fork(1, EVEN, ODD), fork(1, ODD, EVEN)), 1.2


@pin(
    "optimal_prune",
    stalling(MANY_WAY),
    examples=[(fork(2, XOR_TREE, (0, 0, 9)), 1.8), *WIDE_ROOTS, DEEP_PARITY],
    cases=6,
)
def whole_subtrees_collapse(student, reference, tree, alpha):
    """A subtree collapses when that pays, even if no merge of sibling leaves within it does."""
    expect_cheapest(student.optimal_prune(tree, alpha), reference, tree, alpha)


@invariant("optimal_prune", near_break_even(MANY_WAY), cases=4)
def dearer_leaves_are_fewer(student, reference, tree, alpha):
    """A larger α never leaves more leaves."""
    cheap, dear = student.optimal_prune(tree, alpha), student.optimal_prune(tree, 2 * alpha + 1)
    before, after = (len(leaf_sizes(pruned_copy(answer, tree))) for answer in (cheap, dear))
    expect(after <= before, f"the number of leaves rose from {before} to {after}")


# pre_pruned_tree


def fewest_hits(value, x, y, x_val, y_val):
    """The fewest validation rows that a split gets right, over all ways to break its children's ties."""
    seen = sorted(set(x.tolist()))
    unseen = np.sum((y_val == value) & ~np.equal.outer(x_val, seen).any(axis=1))
    return unseen + sum(min(np.sum(y_val[x_val == v] == label) for label in majorities(y[x == v])) for v in seen)


def expect_pre_pruned(tree, reference, X, labels, X_val, labels_val):
    for node, place, feature, _ in grown_nodes(tree, X, labels, "children"):
        rows, y, used = X[place.rows], labels[place.rows], list(place.used)
        arrived = (X_val[:, used] == rows[0, used]).all(axis=1)
        rows_val, y_val, value = X_val[arrived], labels_val[arrived], as_number(node["value"])
        if len(set(y.tolist())) == 1 or not (gains := reference.column_gains(rows, y)):
            place.expect(feature is None, "is split, but its labels or its rows are all the same")
            continue
        best = [j for j, gain in gains.items() if gain >= max(gains.values()) - TIE]
        before = np.sum(y_val == value)
        if feature is None:
            after = min(fewest_hits(value, rows[:, j], y, rows_val[:, j], y_val) for j in best)
            detail = f": column {best[0]} raises the validation rows that are right there from {before} to {after}"
            place.expect(after <= before, "is a leaf, but should be split", detail)
            continue
        gain = gains.get(feature, 0.0)
        detail = f": column {feature} has the gain {gain:.4g}, and column {best[0]} has {gains[best[0]]:.4g}"
        place.expect(feature in best, "splits on the wrong column", detail, gain)
        children = by_integer(node["children"], f"'children' of {place}")
        values = {
            v: as_number(as_dict(child, ("value",), "a child")["value"], "'value'") for v, child in children.items()
        }
        after = sum(values.get(v, value) == label for v, label in zip(rows_val[:, feature].tolist(), y_val.tolist()))
        detail = f": the validation rows that are right there go from {before} to {after}"
        place.expect(after > before, "is split, but should be a leaf", detail)


def is_free_of_ties(tree, X, y):
    """Whether the best column, and every majority, is clear at each node that the reference considered."""
    gains = exact.column_gains(X, y) if np.ptp(y) else {}
    if not gains:
        return len(majorities(y)) == 1
    x = X[:, max(gains, key=gains.get)]
    parts = {value: x == value for value in set(x.tolist())}
    return (
        clear_winner(list(gains.values()), 10 * TIE)
        and all(len(majorities(part)) == 1 for part in [y, *(y[rows] for rows in parts.values())])
        and all(is_free_of_ties(child, X[parts[v]], y[parts[v]]) for v, child in tree.get("children", {}).items())
    )


@problems
def held_out(dice, *, ties=False):
    """(X, labels, X_val, labels_val) with one pattern. Validation rows are noisier, and may have unseen values."""
    n, m = (
        (dice.size(3, 5), dice.size(1, 3)) if dice.tiny else (dice.integer(6, 10) if ties else 23, dice.integer(6, 14))
    )
    k = dice.size(2, 3)
    X, labels = patterned_rows(dice, n + m, dice.size(2, 3), 3, k, noise=0.5 if ties else 0.1)
    dice.require(np.ptp(labels[:n]) > 0)
    for row in range(n, n + m):
        if dice.chance(0.15):
            X[row, dice.integer(0, X.shape[1] - 1)] = 3
        if dice.chance(0.2):
            labels[row] = dice.integer(0, k)
    X, labels = renamed(dice, X), odd_names(dice, labels)
    rows = X[:n], labels[:n], X[n:], labels[n:]
    if not ties:
        tree = exact.pre_pruned_tree(*rows)
        dice.require("feature" in tree and is_free_of_ties(tree, *rows[:2]))
    return rows


@public("pre_pruned_tree", held_out(), examples=[(LOANS, APPROVED, LOANS[[0, 1, 3]], APPROVED[[0, 1, 3]])], cases=3)
def pre_pruning_examples(student, reference, X, labels, X_val, labels_val):
    """The tree is the expected one."""
    # The first example trains on Li Hang's loan table.

    def leaves(node):
        node = as_dict(node, ("value", "n", "counts"), "a node")
        below = node["children"].values() if isinstance(node.get("children"), dict) else []
        own = as_number(node["n"], "'n'"), as_number(node["value"], "'value'")
        return sorted(pair for child in below for pair in leaves(child) if pair[0]) or [own]

    found = leaves(student.pre_pruned_tree(X, labels, X_val, labels_val))
    expected = leaves(reference.pre_pruned_tree(X, labels, X_val, labels_val))
    expect_close(len(found), len(expected), "the number of leaves")
    expect_close(found, np.array(expected), "the sorted (n, value) of the leaves")


# In the loan table, the house decides first and then the job.
HOUSE_AND_JOB = LOANS[:, 1:3], APPROVED
# The first column gains more, and the second has the better gain ratio or Gini index. Each table validates itself.
RIVAL_CRITERIA = [
    (*rows, *rows)
    for rows in [(table("012345", "000111"), digits("001111")), (table("01001111", "00001110"), digits("00012222"))]
]
# The last validation row would favour a third split. It passes the second test on the way there, but not the first.
STRAY_ROW = (
    table("000000011111111", "000011100001111", "001100100110011"),
    digits("000011022222222"),
    table("001", "011", "001"),
    digits("010"),
)


@pin(
    "pre_pruned_tree",
    held_out(),
    examples=[
        (*HOUSE_AND_JOB, table("0001", "0000"), digits("0001")),
        (*HOUSE_AND_JOB, table("00111", "00011"), digits("00100")),
        (*HOUSE_AND_JOB, table("011", "000"), digits("011")),
        (LOANS, APPROVED, LOANS[[0, 2]], APPROVED[[0, 2]]),
        (LOANS, APPROVED, LOANS[[0, 2, 12]], APPROVED[[0, 2, 12]]),
        *RIVAL_CRITERIA,
        STRAY_ROW,
    ],
    cases=14,
)
def splits_that_help_are_made(student, reference, X, labels, X_val, labels_val):
    """At every depth, the split of largest gain is made exactly when more validation rows are then right."""
    expect_pre_pruned(student.pre_pruned_tree(X, labels, X_val, labels_val), reference, X, labels, X_val, labels_val)


@pin(
    "pre_pruned_tree",
    examples=[
        (table("001"), digits("001"), table("0"), digits("0")),
        (table("001"), digits("001"), table("11"), digits("01")),
        (table("001"), digits("001"), table("15"), digits("10")),
        (table("110"), digits("552"), table("033"), digits("255")),
        (*HOUSE_AND_JOB, table("01", "07"), digits("01")),
        (*HOUSE_AND_JOB, table("177", "000"), digits("100")),
        (*HOUSE_AND_JOB, table("00", "01"), digits("01")),
        # The root's value is not that of its largest child.
        (table("0001122"), digits("0001111"), table("05"), digits("01")),
        # No validation row reaches the mixed child.
        (table("000011", "000100"), digits("000122"), table("1", "0"), digits("2")),
    ],
)
def equal_accuracy_is_no_reason_to_split(student, reference, X, labels, X_val, labels_val):
    """Accuracy must strictly rise. A validation row with an unseen value gets the node's own value."""
    expect_pre_pruned(student.pre_pruned_tree(X, labels, X_val, labels_val), reference, X, labels, X_val, labels_val)


@pin(
    "pre_pruned_tree",
    held_out(ties=True),
    examples=[
        (table("1"), digits("2"), table("1"), digits("3")),
        (table("01"), digits("33"), table("01"), digits("34")),
        (table("111", "222"), digits("011"), table("11", "23"), digits("00")),
        (table("00011"), digits("00122"), table("001"), digits("012")),
    ],
    cases=8,
)
def pre_pruning_with_ties_and_dead_ends(student, reference, X, labels, X_val, labels_val):
    """Any best column and any most common label will do. Equal labels or equal rows make a leaf."""
    expect_pre_pruned(student.pre_pruned_tree(X, labels, X_val, labels_val), reference, X, labels, X_val, labels_val)


# post_prune


@problems
def validated(dice, kinds):
    """(tree, X_val, labels_val) for which pruning removes something. Some rows have values that no child has."""
    tree, columns, classes = classification_tree(dice, kinds)
    X_val = rows_from(dice, [[*values, 50] if dice.chance(0.3) else values for values in columns], dice.size(2, 14))
    labels_val = np.take(classes, dice.integers(0, len(classes) - 1, len(X_val)))
    pruned = exact.post_prune(tree, X_val, labels_val)
    dice.require(pruned != tree and (dice.tiny or "feature" in pruned or dice.chance(0.3)))
    return tree, X_val, labels_val


@public("post_prune", validated(KINDS), examples=[(MELON_TREE, *MELON_VAL)], cases=4)
def post_pruning_examples(student, reference, tree, X_val, labels_val):
    """The pruned tree is the expected one."""
    # The first example is from Zhou Zhihua's watermelon data.

    def leaves(node):
        node = as_dict(node, ("value", "n", "counts"), "a node")
        below = node["children"].values() if isinstance(node.get("children"), dict) else []
        below = [*below, *(node[side] for side in ("left", "right") if isinstance(node.get(side), dict))]
        own = as_number(node["n"], "'n'"), as_number(node["value"], "'value'")
        return sorted(pair for child in below for pair in leaves(child)) or [own]

    found = leaves(student.post_prune(tree, X_val, labels_val))
    expected = leaves(reference.post_prune(tree, X_val, labels_val))
    expect_close(len(found), len(expected), "the number of leaves")
    expect_close(found, np.array(expected), "the sorted (n, value) of the leaves")


# The root predicts 0, and its inner child predicts 1.
NESTED = fork(0, (6, 0), fork(1, (0, 2), (1, 0)))


@pin(
    "post_prune",
    validated(MANY_WAY),
    examples=[
        # The child stays, and the root collapses over it.
        (NESTED, table("1", "0"), digits("0")),
        (NESTED, table("11", "01"), digits("00")),
        # The root would collapse at first, but not once its child has.
        (NESTED, table("111", "011"), digits("011")),
        (NESTED, table("11111", "00111"), digits("00111")),
        (NESTED, table("1111", "0011"), digits("0011")),
    ],
    cases=14,
)
def children_are_pruned_first(student, reference, tree, X_val, labels_val):
    """Every inner node is compared, as a leaf, with its subtree as already pruned."""
    expect_pruning(student.post_prune(tree, X_val, labels_val), tree, reference.post_prune(tree, X_val, labels_val))


@pin(
    "post_prune",
    validated(BINARY),
    examples=[
        (fork(0, (2, 0), (0, 1), threshold=1.0), table("1"), digits("0")),
        (fork(0, (2, 0), (0, 1), equals=1), table("0"), digits("0")),
    ],
    cases=12,
)
def binary_trees_are_pruned_too(student, reference, tree, X_val, labels_val):
    """Validation rows follow "equals" and "threshold" tests, and x ≤ threshold goes left."""
    expect_pruning(student.post_prune(tree, X_val, labels_val), tree, reference.post_prune(tree, X_val, labels_val))


@invariant(
    "post_prune",
    examples=[
        (leaf((2, 1)), table("0"), digits("1")),
        (fork(0, (2, 0), (0, 1)), table("0"), digits("0")),
        (fork(0, (2, 0), (0, 1)), table("11"), digits("01")),
        (fork(0, (2, 0), (0, 1)), table("5"), digits("0")),
        (fork(0, (2, 0), (0, 1)), table("155"), digits("100")),
        (NESTED, table("0", "0"), digits("0")),
        (NESTED, table("00", "01"), digits("01")),
        # The root's value is not that of its largest child.
        (fork(0, (3, 0), (0, 2), (0, 2)), table("5"), digits("1")),
    ],
)
def subtrees_stay_on_a_tie(student, reference, tree, X_val, labels_val):
    """A subtree stays if collapsing it changes nothing, as when no validation row reaches it or has a child in it."""
    expect_pruning(student.post_prune(tree, X_val, labels_val), tree, reference.post_prune(tree, X_val, labels_val))


# prune_rule


@problems
def rules(dice, *, unique=True):
    """(conditions, label, X_val, labels_val) from which something is dropped, in one way only if `unique`."""
    d = dice.size(2, 5)
    n = dice.size(2, 4) if dice.tiny else dice.integer(8, 24) if unique else dice.integer(3, 8)
    # Row 0 only lends the rule its values. Most entries agree with it, so that rules cover something.
    X = dice.integers(0, 1 if dice.tiny else 5, (n + 1, d))
    X[X > 2] = 0
    labels = dice.integers(0, dice.size(1, 2), n + 1)
    X[0], labels[0] = 0, dice.integer(0, 1)
    X, labels = renamed(dice, X), odd_names(dice, labels)
    conditions = {int(j): int(X[0, j]) for j in dice.permutation(d)[: dice.integer(2, d)]}
    rule = conditions, int(labels[0]), X[1:], labels[1:]
    outcomes = exact.rule_outcomes(*rule)
    dice.require(len(outcomes[0]) < len(conditions) and (len(outcomes) == 1 or not unique))
    dice.require(outcomes[0] or dice.chance(0.3))
    return rule


def expect_rule(student, reference, *rule):
    found = {
        j: as_integer(value, "a value") for j, value in by_integer(student.prune_rule(*rule), "your answer").items()
    }
    allowed = [{j: rule[0][j] for j in columns} for columns in reference.rule_outcomes(*rule)]
    expect(found in allowed, f"expected {' or '.join(map(show, allowed[:3]))}")


@public("prune_rule", rules(), examples=[({2: 0, 1: 1}, 1, table("000", "110", "010"), digits("010"))], cases=4)
def rule_examples(student, reference, conditions, label, X_val, labels_val):
    """Conditions are dropped while precision rises."""
    expected = reference.prune_rule(conditions, label, X_val, labels_val)
    expect_close(student.prune_rule(conditions, label, X_val, labels_val), expected)


@pin(
    "prune_rule",
    rules(),
    examples=[
        # Either drop helps, but one helps more.
        ({0: 0, 1: 0}, 1, table("010001", "001111"), digits("001110")),
        ({0: 0, 1: 0}, 1, table("01110111", "00001111"), digits("01111000")),
        ({1: 0, 0: 0}, 1, table("001111", "010001"), digits("001110")),
        # One drop leads to another.
        ({0: 0, 1: 0, 2: 0}, 1, table("011", "001", "000"), digits("011")),
        ({0: 0, 1: 0}, 1, table("001", "011"), digits("011")),
        (dict.fromkeys(range(4), 0), 1, table("01111", "00111", "00011", "00001"), digits("01111")),
        # Dropping either condition helps, and the second helps more.
        ({0: 0, 1: 0}, 0, table("1011", "0110"), digits("1000")),
        ({1: 0, 0: 0}, 0, table("0110", "1011"), digits("1000")),
        # Precision rises only from 19/20 to 20/21.
        ({0: 0}, 1, table("0" * 20 + "1"), digits("0" + "1" * 20)),
    ],
    cases=24,
)
def best_condition_goes_first(student, reference, conditions, label, X_val, labels_val):
    """Each round drops the one condition whose removal gives the highest precision, until none raises it."""
    expect_rule(student, reference, conditions, label, X_val, labels_val)


@pin(
    "prune_rule",
    rules(unique=False),
    examples=[
        ({}, 1, table("0"), digits("1")),
        ({0: 0}, 1, table("01"), digits("11")),
        ({0: 0, 1: 2}, 3, table("0011", "2222"), digits("3434")),
        ({0: 5}, 1, table("01"), digits("10")),
        ({0: 5, 1: 0}, 1, table("001", "001"), digits("100")),
        ({0: 5}, 1, table("01"), digits("00")),
        ({0: 5, 1: 5}, 1, table("0", "0"), digits("1")),
        ({0: 0}, 1, table("001"), digits("011")),
    ],
    cases=8,
)
def precision_must_strictly_rise(student, reference, conditions, label, X_val, labels_val):
    """Equal precision drops nothing, a rule that covers nothing scores 0, and the last condition may go too."""
    expect_rule(student, reference, conditions, label, X_val, labels_val)

"""The certificate of a random forest: every node is one that some draw of columns could have given."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from mlkata.authoring import as_dict, as_integer, as_integers, as_list, as_number, expect, expect_close
from reference import ensembles as exact
from tests.hidden.chance import RISK

# Gini indices this close count as tied. Different ones, on up to 30 rows, are further apart.
TIE = 5e-7


class Split(NamedTuple):
    feature: int
    # The least Gini index that each varying column offered.
    offers: dict[int, float]
    parent_feature: int | None

    def no_better(self):
        """How many columns are no better than the chosen one. The draw can have held no others."""
        return sum(offer >= self.offers[self.feature] - TIE for offer in self.offers.values())


def trees_and_samples(answer, n_trees, n):
    pairs = [as_list(pair, 2, "each member of the forest") for pair in as_list(answer, n_trees)]
    samples = np.array([as_integers(rows, (n,), "rows") for _, rows in pairs])
    expect((samples >= 0) & (samples < n), f"rows should hold row numbers from 0 to {n - 1}")
    return [tree for tree, _ in pairs], samples


def checked_splits(answer, X, labels, n_trees, max_features):
    """Fail unless every tree is right for its sample. Return the splits, each after its parent."""
    splits = []

    def visit(node, rows, where, parent_feature):
        here = labels[rows]
        counts = Counter(here.tolist())
        node = _expect_summary(node, counts, where)
        ginis = exact.cut_ginis(X[rows], here) if len(counts) > 1 else np.full((1, 1), np.inf)
        offers = {j: offer for j, offer in enumerate(ginis.min(axis=0).tolist()) if offer < np.inf}
        if node.get("left") is None and node.get("right") is None:
            expect(not offers, f"{where} is a leaf, but it is not pure and some column still varies")
            return
        expect(offers, f"{where} should be a leaf: it is pure, or no column varies")
        as_dict(node, ("feature", "threshold", "left", "right"), where)
        split = Split(as_integer(node["feature"], f"the feature of {where}"), offers, parent_feature)
        expect(split.feature in offers, f"the feature of {where} is not a column that varies there")
        x = X[rows, split.feature]
        left = x <= as_number(node["threshold"], f"the threshold of {where}")
        expect(left.any() and not left.all(), f"the threshold of {where} puts every row on one side")
        made, best = ginis[np.where(left, x, -np.inf).argmax(), split.feature], offers[split.feature]
        expect(made <= best + TIE, f"{where} has the Gini index {made:.4g}, but its column offers {best:.4g}")
        drawn = min(max_features, len(offers))
        expect(split.no_better() >= drawn, f"any {drawn} varying columns include a better one than {where} uses")
        splits.append(split)
        visit(node["left"], rows[left], f"{where}['left']", split.feature)
        visit(node["right"], rows[~left], f"{where}['right']", split.feature)

    for number, (tree, rows) in enumerate(zip(*trees_and_samples(answer, n_trees, len(X)))):
        visit(tree, rows, f"tree {number}", None)
    return splits


def _expect_summary(node, counts, where):
    node = as_dict(node, ("value", "n", "counts"), where)
    size = counts.total()
    expect(as_integer(node["n"], f"n of {where}") == size, f"n of {where} should be {size}, with repeats counted")
    given = as_dict(node["counts"], what=f"counts of {where}")
    given = {label: as_integer(count, f"a count of {where}") for label, count in given.items()}
    expect({label: n for label, n in given.items() if n} == counts, f"counts of {where} should be {dict(counts)}")
    value = as_integer(node["value"], f"the value of {where}")
    expect(counts[value] == max(counts.values()), f"the value of {where} is not a majority label")
    return node


def _never_despite_odds(trials):
    """Whether an event never happened though it was all but certain to. A trial is (happened, least chance)."""
    return not any(happened for happened, _ in trials) and math.prod(1 - chance for _, chance in trials) < RISK


def expect_fresh_draws(splits, max_features):
    """Fail if something that fresh draws of `max_features` columns are bound to bring about never happens."""
    choices = [split for split in splits if len(split.offers) > max_features]
    _expect_weak_draws(choices, max_features)
    for column in {column for split in choices for column in split.offers}:
        trials = [(split.feature == column, _chance_to_win(split, column, max_features)) for split in choices]
        expect(not _never_despite_odds(trials), f"column {column} is never drawn")
    if max_features == 1:
        children = [split for split in choices if split.parent_feature in split.offers]
        trials = [(split.feature != split.parent_feature, 1 - 1 / len(split.offers)) for split in children]
        expect(not _never_despite_odds(trials), "no node ever draws another column than its parent's")


def _expect_weak_draws(choices, max_features):
    """Now and then the draw is the weakest columns, which shows where they are strictly worse than the others."""
    clear = []
    for split in choices:
        worst_first = sorted(split.offers.values(), reverse=True)
        if worst_first[max_features - 1] > worst_first[max_features] + 2 * TIE:
            clear.append(split)
    trials = [(s.no_better() == max_features, 1 / math.comb(len(s.offers), max_features)) for s in clear]
    if _never_despite_odds(trials):
        seeming = min(split.no_better() for split in clear)
        expect_close(seeming, max_features, "the number of columns that your nodes seem to choose from")


def _chance_to_win(split, column, max_features):
    """The chance that the column is drawn along with strictly worse ones only."""
    if column not in split.offers:
        return 0
    worse = sum(offer > split.offers[column] + 2 * TIE for offer in split.offers.values())
    return math.comb(worse, max_features - 1) / math.comb(len(split.offers), max_features)

"""The reference trees against scikit-learn, brute force and the textbooks."""

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from reference import trees
from tests.hidden.tree_problems import APPROVED, LOANS, digits, table

seeds = pytest.mark.parametrize("seed", range(5))

# Zhou Zhihua, Machine Learning, Table 4.1.
MELONS = table(
    "01102011102202120",
    "00000111122011100",
    "01010000122001001",
    "00000010102211021",
    "00000111122200121",
    "00000110010100100",
)
GOOD = digits("11111111000000000")


@pytest.mark.parametrize("grow", [trees.id3, trees.c45])
def test_loan_rules(grow):
    rules = trees.tree_to_rules(grow(LOANS, APPROVED, 0))
    assert rules == [({2: 1}, 1), ({2: 0, 1: 0}, 0), ({2: 0, 1: 1}, 1)]


def test_loan_gini_indices():
    found = {(j, value): score for score, j, value in trees.equals_tests(LOANS, APPROVED)}
    tests = [(0, 0), (0, 1), (0, 2), (1, 1), (2, 1), (3, 2), (3, 1), (3, 0)]
    expected = [0.44, 0.48, 0.44, 0.32, 0.266666666666667, 0.363636363636364, 0.474074074074074, 0.32]
    assert [found[test] for test in tests] == pytest.approx(expected)


def test_watermelon_tree():
    ratios = [ratio for _, ratio, _ in trees.column_scores(MELONS, GOOD).values()]
    assert ratios == pytest.approx([0.06843957, 0.1017594, 0.10562671, 0.26308536, 0.1867269, 0.00691833], abs=1e-8)
    tree = trees.id3(MELONS, GOOD, 0)
    assert tree["feature"] == 3
    assert trees.tree_to_rules(tree["children"][1]) == [({5: 0}, 0), ({5: 1}, 1)]
    assert trees.tree_predict(tree, MELONS).tolist() == GOOD.tolist()


def test_li_hangs_regression_table():
    X, y = np.arange(1, 11)[:, None], np.array([5.56, 5.7, 5.91, 6.4, 6.8, 7.05, 8.9, 8.7, 9, 9.05])
    assert trees.threshold_tests(X, y)[0] == pytest.approx((1.93000833333333, 0, 6))
    fitted = trees.tree_predict(trees.cart_regressor(X, y, 2), X)
    assert np.sum((fitted - y) ** 2) == pytest.approx(0.298316666666667)


def test_watermelon_texture_shares():
    texture = np.array([0, 0, 0, 0, 0, 0, 1, np.nan, 1, np.nan, 2, 2, 1, 1, 0, 2, 1])
    children = trees.split_with_missing(texture, np.ones(17))
    assert [children[value][7] for value in range(3)] == pytest.approx([7 / 15, 5 / 15, 3 / 15])


@seeds
def test_gains_are_mutual_information(seed):
    rng = np.random.default_rng(seed)
    X, labels = rng.integers(-2, 2, (30, 3)), rng.integers(0, 3, 30)
    gains = [gain for gain, _, _ in trees.column_scores(X, labels).values()]
    assert gains == pytest.approx([mutual_info_score(x, labels) / np.log(2) for x in X.T])


@seeds
def test_classifier_matches_scikit_learn_on_indicator_columns(seed):
    rng = np.random.default_rng(seed)
    X, labels = rng.integers(0, 3, (400, 3)), rng.integers(0, 3, 400)
    indicators = (X[:, :, None] == np.arange(3)).reshape(400, -1)
    theirs = DecisionTreeClassifier(max_depth=2, random_state=0).fit(indicators, labels)
    ours = trees.tree_predict(trees.cart_classifier(X, labels, 2), X)
    assert np.mean(ours == labels) == theirs.score(indicators, labels)


@seeds
def test_regressor_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-9, 9, (40, 3)), rng.normal(size=40)
    theirs = DecisionTreeRegressor(max_depth=3, random_state=0).fit(X, y).predict(X)
    assert trees.tree_predict(trees.cart_regressor(X, y, 3), X) == pytest.approx(theirs)


@seeds
def test_oblique_split_separates(seed):
    X = np.random.default_rng(seed).uniform(-2, 2, (60, 3))
    distances = X @ [0.6, -0.8, 0] - 1
    X, y = X[abs(distances) > 0.18], np.sign(distances[abs(distances) > 0.18])
    w, b = trees.oblique_split(X, y)
    assert (y * (X @ w + b)).min() > 0

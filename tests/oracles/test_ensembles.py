import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chisquare, mode
from sklearn.ensemble import BaggingClassifier, GradientBoostingRegressor
from sklearn.tree import DecisionTreeClassifier

from reference import ensembles
from tests.hidden.ensembles import RISING, TEN_POINTS


def test_li_hang_example_8_1():
    X, y = TEN_POINTS
    stumps, alphas = ensembles.adaboost(X, y, 3)
    # The first round is a tie, and either choice leads to the other in the second.
    assert {*stumps[:2]} == {(0, 2.5, 1), (0, 8.5, 1)}
    assert stumps[2] == (0, 5.5, -1)
    assert_allclose(alphas, [0.423648930193602, 0.64964149206513, 0.752038698388137])
    scores = ensembles.boosted_scores([(0, 2.5, 1), (0, 8.5, 1), (0, 5.5, -1)], alphas, X)
    assert_allclose(scores[::3], [0.321251723870595, -0.526046136516608, 0.978031260259666, -0.321251723870595])
    _, weights = ensembles.adaboost_reweight(np.full(10, 0.1), y, np.repeat([1, -1], [3, 7]))
    assert_allclose(weights, np.repeat([1 / 14, 1 / 6, 1 / 14], [6, 3, 1]))


def test_li_hang_example_8_2():
    thresholds, left, right = zip(*ensembles.boosting_tree(*RISING, 6))
    assert thresholds == (6.5, 3.5, 6.5, 4.5, 6.5, 2.5)
    assert_allclose(left, [6.236666667, -0.513333333, 0.146666667, -0.160833333, 0.071481481, -0.150648148])
    assert_allclose(right, [8.9125, 0.22, -0.22, 0.107222222, -0.107222222, 0.037662037])


def test_boosting_tree_matches_scikit_learn():
    x, y = np.random.default_rng(0).normal(size=(2, 20))
    model = GradientBoostingRegressor(n_estimators=8, learning_rate=1, max_depth=1, init="zero").fit(x[:, None], y)
    fitted = sum(np.where(x <= cut, left, right) for cut, left, right in ensembles.boosting_tree(x, y, 8))
    assert_allclose(fitted, model.predict(x[:, None]))


@pytest.mark.parametrize("seed", range(10))
def test_stumps_match_brute_force(seed):
    rng = np.random.default_rng(seed)
    X, y, rows = rng.integers(4, size=(9, 3)), rng.choice([-1, 1], 9), rng.integers(9, size=9)

    def errors(j, threshold, sign):
        return sum((sign if X[row, j] <= threshold else -sign) != y[row] for row in rows)

    least = min(errors(j, threshold, sign) for j in range(3) for threshold in range(-1, 4) for sign in (1, -1))
    assert errors(*ensembles.bagged_stumps(X, y, [rows])[0]) == least
    assert ensembles.least_error(X, y, np.bincount(rows, minlength=9) / 9) == pytest.approx(least / 9)


def test_votes_match_scipy_and_scikit_learn():
    rng = np.random.default_rng(1)
    X, labels = rng.normal(size=(30, 2)), rng.integers(2, size=30)
    model = BaggingClassifier(n_estimators=41, oob_score=True, random_state=0).fit(X, labels)
    predictions = np.array([tree.predict(X) for tree in model.estimators_])
    assert_allclose(ensembles.majority_vote(predictions), mode(predictions).mode)
    in_bag = np.array([np.isin(np.arange(30), rows) for rows in model.estimators_samples_])
    clear = model.oob_decision_function_[:, 0] != 0.5
    expected = np.mean(model.oob_decision_function_.argmax(axis=1)[clear] != labels[clear])
    assert_allclose(ensembles.out_of_bag_error(predictions[:, clear], in_bag[:, clear], labels[clear]), expected)


def test_bootstrap_is_uniform():
    draws = np.concatenate([ensembles.bootstrap_sample(10, seed)[0] for seed in range(200)])
    assert chisquare(np.bincount(draws, minlength=10)).pvalue > 1e-3


def test_forest_roots_match_scikit_learn():
    rng = np.random.default_rng(2)
    X, labels = rng.integers(9, size=(25, 3)), rng.integers(3, size=25)
    for tree, rows in ensembles.random_forest(X, labels, 5, 3, 0):
        theirs = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X[rows], labels[rows]).tree_
        least = theirs.impurity[1:] @ theirs.n_node_samples[1:] / 25
        sides = tree["left"], tree["right"]
        assert_allclose(1 - sum(c**2 / side["n"] for side in sides for c in side["counts"].values()) / 25, least)
        assert_allclose(ensembles.cut_ginis(X[rows], labels[rows]).min(), least)

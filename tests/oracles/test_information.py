import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from reference import information
from tests.hidden.information import APPROVED, LOANS


@pytest.fixture(params=range(3))
def data(request):
    rng = np.random.default_rng(request.param)
    return rng.integers(-2, 2, 30), rng.integers(5, 8, 30)


def test_entropy_and_gain_match_scipy_and_scikit_learn(data):
    feature, labels = data
    before, gain = entropy(np.bincount(labels), base=2), mutual_info_score(feature, labels) / np.log(2)
    assert_allclose(information.entropy(labels), before)
    assert_allclose(information.information_gain(feature, labels), gain)
    assert_allclose(information.conditional_entropy(feature, labels), before - gain)


def test_impurities_match_a_scikit_learn_stump(data):
    x, labels = data
    tree = DecisionTreeClassifier(max_depth=1).fit(x[:, None], labels).tree_
    assert_allclose(information.gini(labels), tree.impurity[0])
    after = tree.impurity[1:] @ tree.n_node_samples[1:] / len(x)
    assert_allclose(information.gini_index(x <= tree.threshold[0], labels), after)
    tree = DecisionTreeClassifier(max_depth=1, criterion="entropy").fit(x[:, None], labels).tree_
    gain = tree.impurity[0] - tree.impurity[1:] @ tree.n_node_samples[1:] / len(x)
    assert_allclose(information.best_threshold(x, labels), (np.floor(tree.threshold[0]), gain))


def test_weights_count_as_copies(data):
    feature, labels = data
    weights, gappy = np.arange(30) % 3 + 1, np.where(np.arange(30) < 6, np.nan, feature)
    gain = mutual_info_score(np.repeat(feature[6:], weights[6:]), np.repeat(labels[6:], weights[6:])) / np.log(2)
    assert_allclose(information.gain_with_missing(gappy, labels, weights), 0.8 * gain)


def test_li_hang_loan_table():
    gains = [0.0830074998557688, 0.323650198151556, 0.419973094021975, 0.362989562537085]
    ratios = [0.052371901428583, 0.352446549520502, 0.432538067766313, 0.231853881287242]
    assert_allclose([information.information_gain(column, APPROVED) for column in LOANS.T], gains)
    assert_allclose([information.gain_ratio(column, APPROVED) for column in LOANS.T], ratios)
    assert_allclose([information.binary_gini_index(LOANS[:, 0], APPROVED, age) for age in range(3)], [0.44, 0.48, 0.44])
    assert information.c45_choose(LOANS, APPROVED) == 2

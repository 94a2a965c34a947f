"""The multiclass reference against scikit-learn, brute force and Zhou Zhihua's figure."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.preprocessing import label_binarize

from reference import multiclass

CLASSES = np.array([-3, 2, 5, 11])


@pytest.fixture(params=range(4))
def data(request):
    rng = np.random.default_rng(request.param)
    labels = rng.permutation(24) % 4
    return rng.normal(size=(24, 2)) + 2 * rng.normal(size=(4, 2))[labels], labels, 2 * rng.normal(size=(40, 2))


def test_one_against_the_rest(data):
    X, labels, X_new = data
    model = OneVsRestClassifier(RidgeClassifier()).fit(X, CLASSES[labels])
    assert_array_equal(multiclass.one_vs_rest_predict(model.decision_function(X_new), CLASSES), model.predict(X_new))
    assert_array_equal(multiclass.one_vs_rest_code(4), label_binarize(CLASSES, classes=CLASSES, neg_label=-1))


def test_one_against_one(data):
    X, labels, X_new = data
    model = OneVsOneClassifier(RidgeClassifier(alpha=1e-9)).fit(X, CLASSES[labels])
    # scikit-learn's decisions are positive for the second class of a pair.
    decisions = -np.column_stack([learner.decision_function(X_new) for learner in model.estimators_])
    ranked = np.sort(multiclass.votes(decisions, 4))
    clear, expected = ranked[:, -1] > ranked[:, -2], model.predict(X_new)
    assert clear.sum() > 20
    assert_array_equal(multiclass.one_vs_one_predict(decisions, CLASSES)[clear], expected[clear])
    decoded = multiclass.ecoc_classify(X, labels, multiclass.one_vs_one_code(4), X_new)
    assert_array_equal(CLASSES[decoded][clear], expected[clear])


def test_column_scores(data):
    X, labels, X_new = data
    code = np.array([[1, 0], [-1, 1], [0, -1], [1, -1]])
    expected = [LinearRegression().fit(X[t != 0], t[t != 0]).predict(X_new) for t in code[labels].T]
    assert_allclose(multiclass.column_scores(X, labels, code, X_new).T, expected)


@pytest.mark.parametrize("seed", range(12))
def test_correctable_errors_by_trying_every_output(seed):
    words = np.array(list(product([1, -1], repeat=9)))
    code = np.random.default_rng(seed).choice(words, 2 + seed % 2, replace=False)
    distances = np.sum(words[:, None] != code, axis=2)
    # Decoding can fail when the true row is not the only nearest, so no nearer than the runner-up.
    fewest_flips_that_fail = np.sort(distances)[:, 1].min()
    assert multiclass.correctable_errors(code) == fewest_flips_that_fail - 1


def test_zhou_figure_3_5_a():
    code = np.array([[-1, 1, -1, 1, 1], [1, -1, -1, 1, -1], [-1, 1, 1, -1, 1], [-1, -1, 1, 1, -1]])
    outputs = np.array([[-1, -1, 1, -1, 1]])
    assert_allclose(multiclass.ecoc_distances(code, outputs, "hamming"), [[3, 4, 1, 2]])
    assert_allclose(multiclass.ecoc_distances(code, outputs, "euclidean"), [[3.46410161513775, 4, 2, 2.82842712474619]])


def test_distances_with_zeros():
    code, outputs = np.array([[-1, 1, 1], [0, 0, 0]]), np.array([[1, 1, 1], [0, 0, 1]])
    assert_allclose(multiclass.ecoc_distances(code, outputs, "hamming"), [[1, 1.5], [1, 1.5]])
    assert_allclose(multiclass.ecoc_distances(code, outputs, "euclidean") ** 2, [[4, 3], [2, 1]])

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import StandardScaler

from reference import evaluation


@pytest.mark.parametrize("seed", range(4))
def test_scores_match_scikit_learn(seed):
    truth, predicted = np.random.default_rng(seed).integers(3, size=(2, 12))
    assert_allclose(evaluation.error_rate(truth, predicted), metrics.zero_one_loss(truth, predicted))
    assert_allclose(evaluation.mean_squared_error(truth, predicted), metrics.mean_squared_error(truth, predicted))
    confusion = evaluation.confusion_matrix(truth, predicted, 4)
    assert_array_equal(confusion, metrics.confusion_matrix(truth, predicted, labels=range(4)))
    options = {"labels": range(4), "zero_division": 0}
    assert_allclose(evaluation.macro_f1(confusion), metrics.f1_score(truth, predicted, average="macro", **options))
    expected = metrics.precision_recall_fscore_support(truth, predicted, beta=2, **options)
    for c in range(4):
        rates = evaluation.precision_recall(truth, predicted, c)
        assert_allclose([*rates, evaluation.f_beta(*rates, 2)], [column[c] for column in expected[:3]])
    t = np.arange(12) % 2
    assert_allclose(evaluation.roc_auc(t, predicted), metrics.roc_auc_score(t, predicted))


def test_standardize_matches_scikit_learn():
    X_train, X = np.random.default_rng(0).normal(3, 2, (2, 7, 3))
    X_train[:, 1] = 0.7
    assert_allclose(evaluation.standardize(X_train, X), StandardScaler().fit(X_train).transform(X))


def test_splits_hold_every_row_once():
    labels = np.repeat([5, -1, 2], [10, 7, 1])
    train, test = evaluation.holdout_split(labels, 0.3, 0)
    assert sorted([*train, *test]) == list(range(18))
    assert sorted(labels[test]) == [-1, -1, 5, 5, 5]
    folds = evaluation.k_fold(11, 3, 0)
    assert sorted(np.concatenate(folds)) == list(range(11))
    assert [len(fold) for fold in folds] == [4, 4, 3]


def test_validation_matches_scikit_learn():
    rng = np.random.default_rng(1)
    x, degrees, folds = rng.uniform(-2, 2, 14), np.array([3, 0, 2, 1]), evaluation.k_fold(14, 4, 0)
    y = x**2 + rng.normal(0, 0.5, 14)
    model, splits = LinearRegression(fit_intercept=False), [(np.delete(np.arange(14), fold), fold) for fold in folds]
    errors = [np.mean((cross_val_predict(model, np.vander(x, p + 1), y, cv=splits) - y) ** 2) for p in degrees]
    assert_allclose(evaluation.cross_validate(x, y, degrees, folds), errors)
    degree, theta = evaluation.tune_and_refit(x, y, degrees, folds)
    assert degree == degrees[np.argmin(errors)]
    assert_allclose(theta, model.fit(np.vander(x, degree + 1, increasing=True), y).coef_)


def test_bootstrap_error_matches_refitting():
    rng = np.random.default_rng(2)
    (x, y), samples = rng.normal(size=(2, 12)), list(rng.integers(12, size=(5, 12)))
    errors = [np.delete(np.polyval(np.polyfit(x[rows], y[rows], 2), x) - y, rows) ** 2 for rows in samples]
    expected = np.mean([squares.mean() for squares in errors])
    assert_allclose(evaluation.bootstrap_error(x, y, 2, [*samples, np.arange(12)]), expected)

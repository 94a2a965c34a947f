import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB

from reference import naive_bayes
from tests.hidden.naive_bayes import CLASSES, TABLE

LABELS = np.repeat([0, 1, 2], [12, 7, 5])


def test_li_hang_example_4_1():
    assert_allclose(naive_bayes.class_prior(CLASSES, 2, 0), [6 / 15, 9 / 15])
    first, second = (naive_bayes.conditional_table(column, CLASSES, 2, 3, 0) for column in TABLE.T)
    assert_allclose(first, [[3 / 6, 2 / 6, 1 / 6], [2 / 9, 3 / 9, 4 / 9]])
    assert_allclose(second, [[3 / 6, 2 / 6, 1 / 6], [1 / 9, 4 / 9, 4 / 9]])


def test_li_hang_example_4_2():
    assert_allclose(naive_bayes.class_prior(CLASSES, 2, 1), [7 / 17, 10 / 17])
    posterior = naive_bayes.categorical_posterior(TABLE, CLASSES, 2, np.array([3, 3]), 1, np.array([[1, 0]]))
    assert_allclose(posterior, [[0.651162790697674, 0.348837209302326]])


@pytest.mark.parametrize("lam", [0.3, 2])
def test_categorical_matches_scikit_learn(lam):
    rng, n_values = np.random.default_rng(0), np.array([2, 5, 3])
    X, X_new = rng.integers([2, 4, 3], size=(24, 3)), rng.integers(n_values, size=(20, 3))
    prior = (np.bincount(LABELS) + lam) / (24 + 3 * lam)
    model = CategoricalNB(alpha=lam, class_prior=prior, min_categories=n_values).fit(X, LABELS)
    assert_allclose(naive_bayes.categorical_posterior(X, LABELS, 3, n_values, lam, X_new), model.predict_proba(X_new))


def test_multinomial_matches_scikit_learn():
    rng = np.random.default_rng(1)
    counts, documents = rng.poisson(2, (24, 6)), rng.poisson([[1], [3], [900]], (3, 6))
    model = MultinomialNB(alpha=0.5).fit(counts, LABELS)
    theta = naive_bayes.multinomial_parameters(counts, LABELS, 3, 0.5)
    assert_allclose(np.log(theta), model.feature_log_prob_)
    posterior = naive_bayes.multinomial_posterior(np.bincount(LABELS) / 24, theta, documents)
    assert_allclose(posterior, model.predict_proba(documents))


def test_gaussian_matches_scikit_learn():
    rng = np.random.default_rng(2)
    X, X_new = rng.normal(LABELS[:, None], size=(24, 4)), rng.normal(0, [[1], [2], [100]], (3, 4))
    expected = GaussianNB(var_smoothing=0).fit(X, LABELS).predict_proba(X_new)
    assert_allclose(naive_bayes.gaussian_posterior(X, LABELS, 3, X_new), expected)


def test_decision_matches_brute_force():
    rng = np.random.default_rng(3)
    posterior, loss = rng.dirichlet(np.ones(4), 30), rng.random((4, 4))
    expected = [min(range(4), key=lambda i: sum(loss[i, j] * row[j] for j in range(4))) for row in posterior]
    assert naive_bayes.bayes_decision(posterior, loss).tolist() == expected

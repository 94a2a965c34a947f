"""The logistic reference against scikit-learn, SciPy and finite differences."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import log_loss

from reference import logistic

LAM = 0.4


@pytest.fixture(params=range(5))
def data(request):
    """(Phi, labels of three classes, Theta)."""
    rng = np.random.default_rng(request.param)
    return rng.normal(0, 1.5, (15, 4)), rng.permutation(15) % 3, rng.normal(0, 0.5, (4, 3))


def fitted(Phi, labels):
    return LogisticRegression(C=1 / LAM, fit_intercept=False, solver="newton-cg", tol=1e-10).fit(Phi, labels)


def test_losses(data):
    Phi, labels, Theta = data
    t, theta = labels % 2, Theta[:, 0]
    expected = log_loss(t, special.expit(Phi @ theta), normalize=False) + LAM * theta @ theta / 2
    assert logistic.logistic_loss(Phi, 2 * t - 1, theta, LAM) == pytest.approx(expected)
    assert logistic.cross_entropy(Phi, t, theta, LAM) == pytest.approx(expected / len(t))
    expected = log_loss(labels, special.softmax(Phi @ Theta, axis=1), normalize=False) + LAM * np.sum(Theta**2) / 2
    assert logistic.softmax_objective(Phi, labels, Theta, LAM) == pytest.approx(expected)


def test_gradients(data):
    Phi, labels, Theta = data
    y, theta = 2 * (labels % 2) - 1, Theta[:, 0]
    slopes = optimize.approx_fprime(theta, lambda at: logistic.logistic_loss(Phi, y, at, LAM))
    assert_allclose(logistic.logistic_gradient(Phi, y, theta, LAM), slopes, atol=1e-5)
    slopes = optimize.approx_fprime(
        Theta.ravel(), lambda at: logistic.softmax_objective(Phi, labels, at.reshape(Theta.shape), LAM)
    )
    assert_allclose(logistic.softmax_gradient(Phi, labels, Theta, LAM).ravel(), slopes, atol=1e-5)


def test_sgd_epoch(data):
    Phi, labels, _ = data
    t, order = labels % 2, np.argsort(Phi[:, 0])
    model = SGDClassifier(
        "log_loss", penalty=None, fit_intercept=False, shuffle=False, learning_rate="constant", eta0=0.2
    )
    expected = model.partial_fit(Phi[order], t[order], classes=[0, 1]).coef_[0]
    assert_allclose(logistic.sgd_epoch(Phi, t, np.zeros(4), 0.2, order), expected)


def test_fits_and_predictions(data):
    Phi, labels, _ = data
    y = 2 * (labels % 2) - 1
    model, theta = fitted(Phi, y), logistic.fit_logistic(Phi, y, LAM)
    assert_allclose(theta, model.coef_[0], atol=1e-6)
    assert_array_equal(logistic.predict_logistic(Phi, theta, 0.35), model.predict_proba(Phi)[:, 1] > 0.35)
    assert_allclose(logistic.fit_softmax(Phi, labels, 3, LAM), fitted(Phi, labels).coef_.T, atol=1e-6)


def test_absent_class_is_fitted(data):
    Phi, labels, _ = data
    assert_allclose(
        logistic.softmax_gradient(Phi, labels, logistic.fit_softmax(Phi, labels, 5, LAM), LAM), 0, atol=1e-7
    )


def test_extremes():
    scores = np.array([[1000.0, 999.0], [-1000.0, -998.0], [1000.0, -1000.0]])
    assert_allclose(logistic.softmax(scores), special.softmax(scores, axis=1))
    assert logistic.logistic_loss(scores[:, :1], np.ones(3), np.ones(1), 0.0) == 1000

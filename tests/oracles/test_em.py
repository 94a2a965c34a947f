import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.stats import beta
from sklearn.mixture import GaussianMixture

from reference import em

TOSSES = np.array([1, 1, 0, 1, 0, 0, 1, 0, 1, 1])


@pytest.mark.parametrize(
    ("start", "limit"),
    [((0.5, 0.5, 0.5), (0.5, 0.6, 0.6)), ((0.4, 0.6, 0.7), (0.406417112299465, 0.536842105263158, 0.643243243243243))],
)
def test_li_hang_example_9_1(start, limit):
    assert_allclose(em.coin_em(TOSSES, start, 1e-6), limit)
    assert_allclose(em.coin_m_step(TOSSES, em.coin_e_step(TOSSES, start)), limit)
    assert_allclose(em.coin_log_likelihood(TOSSES, limit), -6.73011667009256)


def test_map_step_maximises_q_plus_the_prior():
    old = (0.3, 0.8, 0.4)
    found = minimize(lambda p: -em.coin_q(TOSSES, p, old) - beta.logpdf(p, 3, 2).sum(), old, bounds=[(0.01, 0.99)] * 3)
    assert_allclose(em.coin_map_step(TOSSES, em.coin_e_step(TOSSES, old), 3, 2), found.x, atol=1e-4)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_mixture_matches_scikit_learn():
    X = np.random.default_rng(0).normal(size=(30, 2)) + np.repeat([[0, 0], [3, 1]], 15, axis=0)
    weights, means, covs = np.array([0.3, 0.7]), X[[0, -1]], np.array([np.eye(2), np.eye(2) + 1])
    start = {"weights_init": weights, "means_init": means, "precisions_init": np.linalg.inv(covs)}
    model = GaussianMixture(2, reg_covar=0, max_iter=4, tol=0, random_state=0, **start).fit(X)
    *fitted, history = em.gmm_em(X, weights, means, covs, 4)
    for ours, theirs in zip(fitted, (model.weights_, model.means_, model.covariances_)):
        assert_allclose(ours, theirs)
    assert_allclose(history[-1], model.score(X) * len(X))
    far = np.vstack([X, [500, -300]])
    assert_allclose(em.gmm_e_step(far, *fitted), model.predict_proba(far), atol=1e-12)

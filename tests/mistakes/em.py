"""Known wrong answers for expectation maximisation. Each docstring completes "This looks like: ..."."""

import numpy as np

from mlkata.authoring import mistake
from solutions.em import coin_e_step, coin_m_step, gmm_e_step, gmm_log_likelihood, gmm_m_step


def joint(t, params):
    pi, p, q = params
    return pi * p**t * (1 - p) ** (1 - t), (1 - pi) * q**t * (1 - q) ** (1 - t)


@mistake("coin_log_likelihood")
def logarithm_inside_the_sum(t, params):
    """adding the logarithms of the two coins' terms. Add the two probabilities first, then take the logarithm."""
    via_b, via_c = joint(t, params)
    return np.sum(np.log(via_b) + np.log(via_c))


@mistake("coin_log_likelihood")
def tosses_averaged(t, params):
    """averaging over the tosses. The log-likelihood is their sum."""
    via_b, via_c = joint(t, params)
    return np.mean(np.log(via_b + via_c))


@mistake("coin_log_likelihood")
def product_underflows(t, params):
    """multiplying all the probabilities first, which underflows to 0 on a long record. Add their logarithms."""
    via_b, via_c = joint(t, params)
    return np.log(np.prod(via_b + via_c))


@mistake("coin_e_step")
def prior_left_out(t, params):
    """leaving π out of Bayes' theorem. Weight coin B's term by π and coin C's by 1 - π."""
    _, p, q = params
    given_b, given_c = np.where(t == 1, p, 1 - p), np.where(t == 1, q, 1 - q)
    return given_b / (given_b + given_c)


@mistake("coin_e_step")
def posterior_of_coin_c(t, params):
    """the probability of coin C. mu is the probability of coin B, the one that is picked with probability π."""
    via_b, via_c = joint(t, params)
    return via_c / (via_b + via_c)


@mistake("coin_e_step")
def joint_not_normalised(t, params):
    """returning P(B, toss). Divide it by P(toss), the sum over both coins."""
    return joint(t, params)[0]


@mistake("coin_e_step")
def example_tosses_used(t, params):
    """reading the worked example's ten tosses, perhaps from a global variable. Use the argument `t`."""
    via_b, via_c = joint(np.array([1, 1, 0, 1, 0, 0, 1, 0, 1, 1]), params)
    return via_b / (via_b + via_c)


@mistake("coin_m_step")
def ones_divided_by_all_tosses(t, mu):
    """dividing a coin's expected ones by n. Divide by that coin's expected tosses, Σ mu or Σ (1 - mu)."""
    return np.mean(mu), np.mean(mu * t), np.mean((1 - mu) * t)


@mistake("coin_m_step")
def q_counts_zeros(t, mu):
    """counting zeros for q. Like p, it is a probability of 1: Σ (1 - mu) t / Σ (1 - mu)."""
    return np.mean(mu), mu @ t / np.sum(mu), (1 - mu) @ (1 - t) / np.sum(1 - mu)


@mistake("coin_q")
def parameters_exchanged(t, params, old_params):
    """exchanging the two sets of parameters. mu comes from the old ones, and the logarithms from the new."""
    mu = coin_e_step(t, params)
    via_b, via_c = joint(t, old_params)
    return mu @ np.log(via_b) + (1 - mu) @ np.log(via_c)


@mistake("coin_q")
def weighted_by_old_joints(t, params, old_params):
    """weighting by the old joint probabilities. Divide them by P(toss), so that each toss's weights sum to 1."""
    old_b, old_c = joint(t, old_params)
    via_b, via_c = joint(t, params)
    return old_b @ np.log(via_b) + old_c @ np.log(via_c)


@mistake("coin_q")
def old_parameters_unused(t, params, old_params):
    """computing mu from the new parameters. It stays fixed at the old ones."""
    mu = coin_e_step(t, params)
    via_b, via_c = joint(t, params)
    return mu @ np.log(via_b) + (1 - mu) @ np.log(via_c)


@mistake("coin_q")
def choice_of_coin_left_out(t, params, old_params):
    """leaving out ln π and ln(1 - π). The complete data include which coin was picked."""
    mu = coin_e_step(t, old_params)
    _, p, q = params
    return mu @ np.log(np.where(t == 1, p, 1 - p)) + (1 - mu) @ np.log(np.where(t == 1, q, 1 - q))


@mistake("coin_map_step")
def posterior_mean(t, mu, a, b):
    """the posterior's mean, which adds a and a + b. Its mode adds a - 1 and a + b - 2."""
    counts = [(np.sum(mu), len(t)), (mu @ t, np.sum(mu)), ((1 - mu) @ t, np.sum(1 - mu))]
    return tuple((successes + a) / (trials + a + b) for successes, trials in counts)


@mistake("coin_map_step")
def no_prior_on_pi(t, mu, a, b):
    """applying the prior to p and q only. π has the same prior."""
    p = (mu @ t + a - 1) / (np.sum(mu) + a + b - 2)
    q = ((1 - mu) @ t + a - 1) / (np.sum(1 - mu) + a + b - 2)
    return np.mean(mu), p, q


@mistake("coin_em")
def last_step_discarded(t, params, tol):
    """leaving the loop before the last M-step is stored. Return the new parameters, however little they moved."""
    for _ in range(200):
        new = coin_m_step(t, coin_e_step(t, params))
        if np.abs(np.subtract(new, params)).max() < tol:
            break
        params = new
    return params


@mistake("coin_em")
def coins_exchanged(t, params, tol):
    """exchanging the two coins. mu belongs to coin B, so it gives π and p; 1 - mu gives q."""
    mu = coin_e_step(t, params)
    return coin_m_step(t, 1 - mu)


@mistake("coin_em")
def pi_never_updated(t, params, tol):
    """keeping π at its starting value. The M-step updates all three parameters."""
    for _ in range(200):
        _, p, q = coin_m_step(t, coin_e_step(t, params))
        moved, params = max(abs(p - params[1]), abs(q - params[2])), (params[0], p, q)
        if moved < tol:
            break
    return params


def log_densities(X, means, covs):
    """(n, k): ln N(x; mean, cov) for each row and component."""
    offsets = X[:, None] - means
    distances = np.einsum("nkd,kde,nke->nk", offsets, np.linalg.inv(covs), offsets)
    return -(distances + np.log(np.linalg.det(2 * np.pi * covs))) / 2


def normalised(logs):
    shifted = np.exp(logs - logs.max(axis=1, keepdims=True))
    return shifted / shifted.sum(axis=1, keepdims=True)


@mistake("gmm_log_likelihood")
def densities_underflow(X, weights, means, covs):
    """forming the densities themselves, which are 0 for a far row. Stay in logarithms, with log-sum-exp."""
    return np.sum(np.log(np.exp(log_densities(X, means, covs)) @ weights))


@mistake("gmm_log_likelihood")
def weights_left_out_of_likelihood(X, weights, means, covs):
    """adding the densities without the mixing weights. Each density is multiplied by its component's weight."""
    return np.sum(np.logaddexp.reduce(log_densities(X, means, covs), axis=1))


@mistake("gmm_log_likelihood")
def rows_averaged(X, weights, means, covs):
    """averaging over the rows. The log-likelihood is their sum."""
    return np.mean(np.logaddexp.reduce(np.log(weights) + log_densities(X, means, covs), axis=1))


@mistake("gmm_log_likelihood")
def one_factor_of_two_pi(X, weights, means, covs):
    """dividing by √(2π) once. In d dimensions the density is divided by √((2π)ᵈ det Σ)."""
    offsets = X[:, None] - means
    distances = np.einsum("nkd,kde,nke->nk", offsets, np.linalg.inv(covs), offsets)
    logs = np.log(weights) - (distances + np.log(2 * np.pi * np.linalg.det(covs))) / 2
    return np.sum(np.logaddexp.reduce(logs, axis=1))


@mistake("gmm_e_step")
def weights_left_out_of_responsibilities(X, weights, means, covs):
    """comparing the densities alone. Multiply each by its component's weight before normalising."""
    return normalised(log_densities(X, means, covs))


@mistake("gmm_e_step")
def determinant_left_out(X, weights, means, covs):
    """leaving out the density's factor 1/√det Σ. It cancels only when all components have the same spread."""
    offsets = X[:, None] - means
    return normalised(np.log(weights) - np.einsum("nkd,kde,nke->nk", offsets, np.linalg.inv(covs), offsets) / 2)


@mistake("gmm_e_step")
def exponent_without_half(X, weights, means, covs):
    """an exponent without its half. It is -½ (x - m)ᵀ Σ⁻¹ (x - m), or -(x - m)²/(2σ²) in one dimension."""
    offsets = X[:, None] - means
    distances = np.einsum("nkd,kde,nke->nk", offsets, np.linalg.inv(covs), offsets)
    return normalised(np.log(weights) - distances - np.log(np.linalg.det(covs)) / 2)


@mistake("gmm_e_step")
def outlier_divides_zero_by_zero(X, weights, means, covs):
    """forming the densities themselves, so a far row gives 0/0. Subtract each row's largest logarithm first."""
    joint = weights * np.exp(log_densities(X, means, covs))
    return joint / joint.sum(axis=1, keepdims=True)


@mistake("gmm_e_step")
def outlier_belongs_nowhere(X, weights, means, covs):
    """guarding only the divisor, so a far row's responsibilities are all 0. Normalise in logarithms instead."""
    joint = weights * np.exp(log_densities(X, means, covs))
    return joint / np.maximum(joint.sum(axis=1, keepdims=True), 1e-300)


@mistake("gmm_e_step")
def exponent_divided_by_deviation(X, weights, means, covs):
    """dividing the exponent by σ. It is -(x - m)²/(2σ²), or -½ (x - m)ᵀ Σ⁻¹ (x - m) in general."""
    offsets = X[:, None] - means
    deviations = np.sqrt(np.diagonal(covs, axis1=1, axis2=2))
    return normalised(np.log(weights) - np.sum(offsets**2 / deviations, axis=2) - np.log(np.linalg.det(covs)) / 2)


@mistake("gmm_m_step")
def covariances_about_last_mean(X, resp):
    """centring every covariance on the last component's mean. Each component uses its own."""
    totals = resp.sum(axis=0)
    means = resp.T @ X / totals[:, None]
    offsets = X - means[-1]
    return totals / len(X), means, np.array([(r * offsets.T) @ offsets / r.sum() for r in resp.T])


@mistake("gmm_m_step")
def covariances_divided_by_n(X, resp):
    """dividing each covariance by n. Divide by the component's total responsibility."""
    means = resp.T @ X / resp.sum(axis=0)[:, None]
    return resp.mean(axis=0), means, np.array([(r * (X - m).T) @ (X - m) / len(X) for r, m in zip(resp.T, means)])


@mistake("gmm_m_step")
def responsibilities_squared(X, resp):
    """weighting both factors of the outer product, which squares the responsibilities. Weight only one."""
    means = resp.T @ X / resp.sum(axis=0)[:, None]
    weighted = [r[:, None] * (X - m) for r, m in zip(resp.T, means)]
    return resp.mean(axis=0), means, np.array([w.T @ w / r.sum() for w, r in zip(weighted, resp.T)])


@mistake("gmm_m_step")
def diagonal_covariances(X, resp):
    """keeping only the variances. The covariances here are full: average the outer products (x - m)(x - m)ᵀ."""
    means = resp.T @ X / resp.sum(axis=0)[:, None]
    return resp.mean(axis=0), means, np.array([np.diag(r @ (X - m) ** 2 / r.sum()) for r, m in zip(resp.T, means)])


@mistake("gmm_em")
def history_lacks_the_start(X, weights, means, covs, steps):
    """a history with one entry too few. It holds the log-likelihood at the start and after every step."""
    history = []
    for _ in range(steps):
        weights, means, covs = gmm_m_step(X, gmm_e_step(X, weights, means, covs))
        history.append(gmm_log_likelihood(X, weights, means, covs))
    return weights, means, covs, history


@mistake("gmm_em")
def responsibilities_never_refreshed(X, weights, means, covs, steps):
    """doing the E-step once, before the loop. Every step needs responsibilities from the latest parameters."""
    resp = gmm_e_step(X, weights, means, covs)
    history = [gmm_log_likelihood(X, weights, means, covs)]
    for _ in range(steps):
        weights, means, covs = gmm_m_step(X, resp)
        history.append(gmm_log_likelihood(X, weights, means, covs))
    return weights, means, covs, history


@mistake("gmm_em")
def covariances_about_old_means(X, weights, means, covs, steps):
    """taking the covariances about the previous means. Update the means first, and centre on the new ones."""
    history = [gmm_log_likelihood(X, weights, means, covs)]
    for _ in range(steps):
        resp = gmm_e_step(X, weights, means, covs)
        covs = np.array([(r * (X - m).T) @ (X - m) / r.sum() for r, m in zip(resp.T, means)])
        weights, means = resp.mean(axis=0), resp.T @ X / resp.sum(axis=0)[:, None]
        history.append(gmm_log_likelihood(X, weights, means, covs))
    return weights, means, covs, history


@mistake("gmm_em")
def means_truncated(X, weights, means, covs, steps):
    """writing the new means into the given array, which drops their fractions if it holds integers."""
    history = [gmm_log_likelihood(X, weights, means, covs)]
    for _ in range(steps):
        weights, means[:], covs = gmm_m_step(X, gmm_e_step(X, weights, means, covs))
        history.append(gmm_log_likelihood(X, weights, means, covs))
    return weights, means, covs, history


@mistake("gmm_em")
def one_step_per_row(X, weights, means, covs, steps):
    """taking as many steps as there are rows. Take exactly `steps`."""
    history = [gmm_log_likelihood(X, weights, means, covs)]
    for _ in range(len(X)):
        weights, means, covs = gmm_m_step(X, gmm_e_step(X, weights, means, covs))
        history.append(gmm_log_likelihood(X, weights, means, covs))
    return weights, means, covs, history


@mistake("gmm_em")
def history_lags_a_step(X, weights, means, covs, steps):
    """recording each step's log-likelihood before its M-step, so that the start comes twice. Record it afterwards."""
    history = [gmm_log_likelihood(X, weights, means, covs)]
    for _ in range(steps):
        history.append(gmm_log_likelihood(X, weights, means, covs))
        weights, means, covs = gmm_m_step(X, gmm_e_step(X, weights, means, covs))
    return weights, means, covs, history

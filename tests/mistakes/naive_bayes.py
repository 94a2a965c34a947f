"""Known wrong answers for naive Bayes. Each docstring completes "This looks like: ..."."""

import numpy as np

from mlkata.authoring import mistake
from solutions.naive_bayes import class_prior, conditional_table


@mistake("class_prior")
def lambda_added_once(labels, k, lam):
    """adding λ to N only once. Each of the k classes gains λ rows, so the denominator is N + kλ."""
    return (np.bincount(labels, minlength=k) + lam) / (len(labels) + lam)


@mistake("class_prior")
def prior_not_smoothed(labels, k, lam):
    """the plain shares, with λ unused. Add λ to each count and kλ to N."""
    return np.bincount(labels, minlength=k) / len(labels)


@mistake("class_prior")
def always_laplace(labels, k, lam):
    """adding 1 whatever λ is. That is Laplace smoothing, the special case λ = 1."""
    return (np.bincount(labels, minlength=k) + 1) / (len(labels) + k)


@mistake("class_prior")
def absent_classes_dropped(labels, k, lam):
    """counting only the classes that occur. The answer has k entries, so use `np.bincount(labels, minlength=k)`."""
    _, counts = np.unique(labels, return_counts=True)
    return (counts + lam) / (len(labels) + k * lam)


@mistake("class_prior")
def last_classes_dropped(labels, k, lam):
    """counting only up to the largest label that occurs. Give `np.bincount` the argument `minlength=k`."""
    return (np.bincount(labels) + lam) / (len(labels) + k * lam)


@mistake("class_prior")
def lambda_truncated(labels, k, lam):
    """cutting λ to a whole number, as storing it in an integer array does. Despite the notes, any λ ≥ 0 will do."""
    counts = np.bincount(labels, minlength=k)
    for c in range(k):
        counts[c] = counts[c] + lam
    return counts / counts.sum()


def pair_counts(feature, labels, k, n_values):
    counts = np.zeros((k, n_values))
    for value, label in zip(feature, labels):
        counts[label, value] += 1
    return counts


@mistake("conditional_table")
def smoothed_by_classes(feature, labels, k, n_values, lam):
    """adding kλ to the denominator, as in the prior. Here λ goes to each value, so it is n_values·λ."""
    counts = pair_counts(feature, labels, k, n_values)
    return (counts + lam) / (counts.sum(axis=1, keepdims=True) + k * lam)


@mistake("conditional_table")
def only_values_seen_in_class(feature, labels, k, n_values, lam):
    """counting only the values that the class has. All `n_values` values gain λ, seen or not."""
    counts = pair_counts(feature, labels, k, n_values)
    seen = np.sum(counts > 0, axis=1, keepdims=True)
    return (counts + lam) / (counts.sum(axis=1, keepdims=True) + seen * lam)


@mistake("conditional_table")
def divided_by_all_rows(feature, labels, k, n_values, lam):
    """dividing by all N rows, which gives a joint probability. Given the class, only its N_c rows count."""
    return (pair_counts(feature, labels, k, n_values) + lam) / (len(labels) + n_values * lam)


@mistake("conditional_table")
def columns_sum_to_one(feature, labels, k, n_values, lam):
    """P(class | value), whose columns sum to 1. In P(value | class), each row does."""
    counts = pair_counts(feature, labels, k, n_values) + lam
    return counts / counts.sum(axis=0)


@mistake("conditional_table")
def repeated_pairs_counted_once(feature, labels, k, n_values, lam):
    """`counts[labels, feature] += 1`, which adds 1 only once to a repeated cell. Use a loop or `np.add.at`."""
    counts = np.zeros((k, n_values))
    counts[labels, feature] += 1
    return (counts + lam) / (counts + lam).sum(axis=1, keepdims=True)


def likelihoods(X, labels, k, n_values, lam, X_new):
    product = np.ones((len(X_new), k))
    for j, size in enumerate(n_values):
        product *= conditional_table(X[:, j], labels, k, size, lam)[:, X_new[:, j]].T
    return product


@mistake("categorical_posterior")
def scores_not_normalised(X, labels, k, n_values, lam, X_new):
    """returning prior times likelihood. That picks the right class, but a posterior is divided by the row's sum."""
    return class_prior(labels, k, lam) * likelihoods(X, labels, k, n_values, lam, X_new)


@mistake("categorical_posterior")
def prior_forgotten(X, labels, k, n_values, lam, X_new):
    """the likelihoods alone. Multiply each by its class's prior before normalising."""
    scores = likelihoods(X, labels, k, n_values, lam, X_new)
    return scores / scores.sum(axis=1, keepdims=True)


@mistake("categorical_posterior")
def only_tables_smoothed(X, labels, k, n_values, lam, X_new):
    """smoothing the tables but not the prior, as scikit-learn does. Here the same λ smooths both."""
    scores = class_prior(labels, k, 0) * likelihoods(X, labels, k, n_values, lam, X_new)
    return scores / scores.sum(axis=1, keepdims=True)


@mistake("categorical_posterior")
def one_size_for_all_columns(X, labels, k, n_values, lam, X_new):
    """smoothing every column as if it had the most values. Column j has n_values[j] of its own."""
    sizes = [max(n_values)] * len(n_values)
    scores = class_prior(labels, k, lam) * likelihoods(X, labels, k, sizes, lam, X_new)
    return scores / scores.sum(axis=1, keepdims=True)


@mistake("multinomial_parameters")
def total_over_too_few_words(counts, labels, k, alpha):
    """the notes' class total, which has one term for each training row. It has one for each word: T_c = Σ_w T_cw."""
    totals = np.array([counts[labels == c].sum(axis=0) for c in range(k)])
    return (totals + alpha) / (totals[:, : len(counts)].sum(axis=1, keepdims=True) + alpha * counts.shape[1])


@mistake("multinomial_parameters")
def alpha_times_documents(counts, labels, k, alpha):
    """multiplying α by the number of documents. Each word gains α, so the denominator gains words·α."""
    totals = np.array([counts[labels == c].sum(axis=0) for c in range(k)])
    return (totals + alpha) / (totals.sum(axis=1, keepdims=True) + alpha * len(counts))


@mistake("multinomial_parameters")
def divided_by_documents(counts, labels, k, alpha):
    """dividing by the class's number of documents. T_c is the number of words in them."""
    rows = [
        (counts[labels == c].sum(axis=0) + alpha) / (np.sum(labels == c) + alpha * counts.shape[1]) for c in range(k)
    ]
    return np.array(rows)


@mistake("multinomial_parameters")
def presence_counted(counts, labels, k, alpha):
    """counting the documents that contain a word. The multinomial model counts every occurrence."""
    totals = np.array([np.sum(counts[labels == c] > 0, axis=0) for c in range(k)]) + alpha
    return totals / totals.sum(axis=1, keepdims=True)


def softmax(log_scores):
    scores = np.exp(log_scores - log_scores.max(axis=1, keepdims=True))
    return scores / scores.sum(axis=1, keepdims=True)


@mistake("multinomial_posterior")
def product_underflows(prior, theta, counts):
    """scores that underflow to 0 in every class. Add logs, and subtract each row's own maximum before `np.exp`."""
    scores = prior * np.prod(theta ** counts[:, None, :], axis=2)
    return scores / scores.sum(axis=1, keepdims=True)


@mistake("multinomial_posterior")
def counts_as_factors(prior, theta, counts):
    """multiplying θ by the counts, so that one absent word makes every score 0. A count is an exponent: θ^count."""
    scores = prior * np.prod(theta * counts[:, None, :], axis=2)
    return scores / scores.sum(axis=1, keepdims=True)


@mistake("multinomial_posterior")
def prior_added_without_log(prior, theta, counts):
    """adding the prior itself to the log likelihood. Add its logarithm."""
    return softmax(prior + counts @ np.log(theta).T)


@mistake("multinomial_posterior")
def word_prior_forgotten(prior, theta, counts):
    """leaving out the prior. Add `np.log(prior)` to each document's log scores."""
    return softmax(counts @ np.log(theta).T)


@mistake("multinomial_posterior")
def log_scores_divided(prior, theta, counts):
    """dividing the log scores by their sum. Exponentiate them first, after subtracting the row's maximum."""
    log_scores = np.log(prior) + counts @ np.log(theta).T
    return log_scores / log_scores.sum(axis=1, keepdims=True)


def class_moments(X, labels, k):
    means = np.array([X[labels == c].mean(axis=0) for c in range(k)])
    variances = np.array([X[labels == c].var(axis=0) for c in range(k)])
    return np.bincount(labels) / len(labels), means, variances


def log_normal(X_new, means, variances):
    return np.sum(-0.5 * np.log(2 * np.pi * variances) - (X_new[:, None] - means) ** 2 / (2 * variances), axis=2)


@mistake("gaussian_posterior")
def density_underflows(X, labels, k, X_new):
    """a density that underflows to 0 far from the data. Work with its log, and subtract each row's own maximum."""
    prior, means, variances = class_moments(X, labels, k)
    densities = np.exp(-((X_new[:, None] - means) ** 2) / (2 * variances)) / np.sqrt(2 * np.pi * variances)
    return softmax(np.log(prior) + np.log(densities).sum(axis=2))


@mistake("gaussian_posterior")
def variance_used_as_deviation(X, labels, k, X_new):
    """squaring the variance, as if it were the standard deviation. `var` already gives σ²."""
    prior, means, sigma = class_moments(X, labels, k)
    return softmax(np.log(prior) + log_normal(X_new, means, sigma**2))


@mistake("gaussian_posterior")
def sample_variance(X, labels, k, X_new):
    """dividing the variance by N_c - 1. The maximum-likelihood estimate divides by N_c."""
    prior, means, _ = class_moments(X, labels, k)
    variances = np.array([X[labels == c].var(axis=0, ddof=1) for c in range(k)])
    return softmax(np.log(prior) + log_normal(X_new, means, variances))


@mistake("gaussian_posterior")
def height_of_bell_dropped(X, labels, k, X_new):
    """dropping the factor 1/σ. It differs between classes, so -½ ln σ² stays in the log density."""
    prior, means, variances = class_moments(X, labels, k)
    return softmax(np.log(prior) - np.sum((X_new[:, None] - means) ** 2 / (2 * variances), axis=2))


@mistake("gaussian_posterior")
def variances_padded(X, labels, k, X_new):
    """adding a constant to the variances, which distorts features on a small scale. None is 0 here, so add nothing."""
    prior, means, variances = class_moments(X, labels, k)
    return softmax(np.log(prior) + log_normal(X_new, means, variances + 1e-4))


@mistake("gaussian_posterior")
def equal_priors(X, labels, k, X_new):
    """treating the classes as equally likely. Add the log of each class's share of the rows."""
    _, means, variances = class_moments(X, labels, k)
    return softmax(log_normal(X_new, means, variances))


@mistake("gaussian_posterior")
def one_column_per_feature(X, labels, k, X_new):
    """giving the answer one column for each feature. It has one for each class: (m, k)."""
    prior, means, variances = class_moments(X, labels, k)
    log_scores = np.full(X_new.shape, -np.inf)
    for c in range(k):
        log_scores[:, c] = np.log(prior[c]) + log_normal(X_new, means, variances)[:, c]
    return softmax(log_scores)


@mistake("gaussian_posterior")
def deviation_used_as_variance(X, labels, k, X_new):
    """putting the standard deviation where the density has σ². Use `var`, or square what `std` gives."""
    prior, means, variances = class_moments(X, labels, k)
    return softmax(np.log(prior) + log_normal(X_new, means, np.sqrt(variances)))


@mistake("bayes_decision")
def loss_transposed(posterior, loss):
    """reading loss[i, j] with i as the truth. Rows are choices, so the expected losses are `posterior @ loss.T`."""
    return np.argmin(posterior @ loss, axis=1)


@mistake("bayes_decision")
def costs_ignored(posterior, loss):
    """choosing the most probable class. That is best only when all errors cost the same."""
    return np.argmax(posterior, axis=1)


@mistake("bayes_decision")
def largest_loss_chosen(posterior, loss):
    """taking the largest expected loss. A loss is to be kept small, so use `argmin`."""
    return np.argmax(posterior @ loss.T, axis=1)

"""Known wrong answers for maximum entropy. Each docstring completes "This looks like: ..."."""

import numpy as np

from mlkata.authoring import mistake
from solutions.maxent import (
    conditional_distribution,
    empirical_expectation,
    iterative_scaling_step,
    model_entropy,
    model_expectation,
)


@mistake("empirical_expectation")
def counts_for_means(F, labels):
    """adding up the observed features. An expectation is their mean, so divide by the number of rows."""
    return F[np.arange(len(F)), labels].sum(axis=0)


@mistake("empirical_expectation")
def every_row_with_every_label(F, labels):
    """indexing with `F[:, labels]`, which pairs every row with every label. Use `F[np.arange(n), labels]`."""
    return F[:, labels].mean(axis=(0, 1))


@mistake("empirical_expectation")
def repeated_rows_count_once(F, labels):
    """setting the count of a pair (x, y) to 1 each time that it occurs. Add 1, so that repeats count."""
    counts = {}
    for row, label in zip(F, labels):
        counts[tuple(map(tuple, row)), label] = 1
    return sum(count * np.array(row[label]) for (row, label), count in counts.items()) / len(F)


@mistake("conditional_distribution")
def one_normaliser_for_all_rows(F, w):
    """one normaliser for the whole table. The notes have one multiplier w₀, but each x needs its own Z(x)."""
    unnormalised = np.exp(F @ w)
    return unnormalised / unnormalised.sum()


@mistake("conditional_distribution")
def normalised_over_rows(F, w):
    """making each column sum to 1. Z(x) sums over the classes, which is axis 1."""
    unnormalised = np.exp(F @ w)
    return unnormalised / unnormalised.sum(axis=0)


@mistake("conditional_distribution")
def two_classes_assumed(F, w):
    """a normaliser with only the classes y and 1 - y in it. Z(x) sums over all k classes."""
    unnormalised = np.exp(F @ w)
    return np.column_stack([unnormalised[:, y] / unnormalised[:, [y, 1 - y]].sum(axis=1) for y in range(F.shape[1])])


@mistake("conditional_distribution")
def weights_shifted_by_one(F, w):
    """pairing each feature with its neighbour's weight. Features and weights both count from 0."""
    scores = sum(F[:, :, j] * w[j - 1] for j in range(len(w)))
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)


@mistake("conditional_distribution")
def features_taken_as_on_or_off(F, w):
    """adding the weights of the features that are not 0. Multiply each weight by its feature's value."""
    scores = (F != 0) @ w
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)


@mistake("model_expectation")
def summed_over_rows(F, w):
    """adding over the rows. Each row has the empirical probability 1/n, so take their mean."""
    return np.sum(conditional_distribution(F, w)[:, :, None] * F, axis=(0, 1))


@mistake("model_expectation")
def averaged_over_classes(F, w):
    """dividing by the number of classes too. The probabilities already sum to 1."""
    return np.mean(conditional_distribution(F, w)[:, :, None] * F, axis=(0, 1))


@mistake("model_expectation")
def most_probable_class_only(F, w):
    """using only each row's most probable class. Every class counts, by its probability."""
    return F[np.arange(len(F)), conditional_distribution(F, w).argmax(axis=1)].mean(axis=0)


@mistake("model_entropy")
def entropy_in_bits(F, w):
    """using log₂. Here entropies are in nats, so use `np.log`."""
    P = conditional_distribution(F, w)
    return -np.sum(P * np.log2(P)) / len(F)


@mistake("model_entropy")
def mean_over_classes_too(F, w):
    """taking the mean of all n·k terms. Sum over the classes, and take the mean over the rows only."""
    P = conditional_distribution(F, w)
    return -np.mean(P * np.log(P))


@mistake("model_entropy")
def entropies_summed(F, w):
    """adding the rows' entropies. The conditional entropy is their mean."""
    P = conditional_distribution(F, w)
    return -np.sum(P * np.log(P))


@mistake("model_entropy")
def entropy_of_the_mean(F, w):
    """the entropy of the mean distribution, H(Y). Take each row's entropy first, and then the mean."""
    p = conditional_distribution(F, w).mean(axis=0)
    return -np.sum(p * np.log(p))


@mistake("dual_function")
def constraints_assumed_met(F, labels, w):
    """leaving out the multipliers' term, as if the minimum were over the feasible set. It is over all distributions."""
    return -model_entropy(F, w)


@mistake("dual_function")
def constraint_sign_reversed(F, labels, w):
    """model minus empirical in the multipliers' term. With P ∝ exp(+wᵀf), it is empirical minus model."""
    return -model_entropy(F, w) + w @ (model_expectation(F, w) - empirical_expectation(F, labels))


@mistake("dual_function")
def entropy_added(F, labels, w):
    """+H in the Lagrangian. Maximising H is minimising -H, and the slides have lost that minus sign."""
    return model_entropy(F, w) + w @ (empirical_expectation(F, labels) - model_expectation(F, w))


@mistake("dual_function")
def log_likelihood_summed(F, labels, w):
    """the sum of the rows' log-likelihoods. Ψ is their mean."""
    return np.sum(np.log(conditional_distribution(F, w)[np.arange(len(F)), labels]))


@mistake("dual_function")
def loss_returned(F, labels, w):
    """the negative log-likelihood, which a fit minimises. Ψ is maximised: it is the mean of ln P(yᵢ | xᵢ) itself."""
    return -np.mean(np.log(conditional_distribution(F, w)[np.arange(len(F)), labels]))


@mistake("iterative_scaling_step")
def divided_by_the_number_of_features(F, labels, w):
    """taking the number of features for M. It is the largest sum of their values."""
    return w + np.log(empirical_expectation(F, labels) / model_expectation(F, w)) / F.shape[2]


@mistake("iterative_scaling_step")
def largest_observed_sum(F, labels, w):
    """finding M among the observed classes only. It is the largest sum over all rows and all classes."""
    largest = F[np.arange(len(F)), labels].sum(axis=1).max()
    return w + np.log(empirical_expectation(F, labels) / model_expectation(F, w)) / largest


@mistake("iterative_scaling_step")
def ratio_upside_down(F, labels, w):
    """model over empirical. A weight must rise when the model expects too little of its feature."""
    return w + np.log(model_expectation(F, w) / empirical_expectation(F, labels)) / F.sum(axis=2).max()


@mistake("iterative_scaling_step")
def weights_updated_in_turn(F, labels, w):
    """recomputing the model after each weight. All the steps use the expectations at the old w."""
    w = w.astype(float)
    for j in range(len(w)):
        w[j] += np.log(empirical_expectation(F, labels)[j] / model_expectation(F, w)[j]) / F.sum(axis=2).max()
    return w


@mistake("iterative_scaling_step")
def divisor_is_a_constant(F, labels, w):
    """a fixed M of 10000. That is safe but hardly moves: M is the largest feature sum in the data."""
    return w + np.log(empirical_expectation(F, labels) / model_expectation(F, w)) / 10000


@mistake("fit_maxent")
def tiny_steps_and_no_test(F, labels):
    """a fixed M of 10000 and a fixed number of steps, which leaves w near 0. Stop when the expectations agree."""
    w = np.zeros(F.shape[2])
    for _ in range(100):
        w += np.log(empirical_expectation(F, labels) / model_expectation(F, w)) / 10000
    return w


@mistake("fit_maxent")
def one_step_only(F, labels):
    """a single scaling step. The weights affect one another's expectations, so repeat it until they all agree."""
    return iterative_scaling_step(F, labels, np.zeros(F.shape[2]))


@mistake("fit_maxent")
def stops_on_a_small_step(F, labels):
    """stopping when the weights move little. Steps can be small far from the optimum, so test the expectations."""
    w = np.zeros(F.shape[2])
    while True:
        new = iterative_scaling_step(F, labels, w)
        if np.abs(new - w).max() < 1e-2:
            return new
        w = new


@mistake("max_entropy_distribution")
def least_norm_solution(A, targets):
    """the solution of least length. That minimises Σp², and the entropy peaks elsewhere: at p ∝ exp(wᵀA)."""
    return np.linalg.lstsq(np.vstack([A, np.ones(A.shape[1])]), np.append(targets, 1))[0]


@mistake("max_entropy_distribution")
def sum_to_one_forgotten(A, targets):
    """using p = exp(wᵀA - 1) with no multiplier for Σp = 1, and dividing by the sum only at the end."""
    w = np.zeros(len(A))
    for _ in range(20):
        p = np.exp(w @ A - 1)
        w += np.linalg.lstsq(A * p @ A.T, targets - A @ p)[0]
    return p / p.sum()


@mistake("max_entropy_distribution")
def singular_newton_step(A, targets):
    """inverting the covariance in Newton's method. A redundant row makes it singular: use `lstsq` or gradient steps."""
    w = np.zeros(len(A))
    for _ in range(20):
        p = np.exp(w @ A) / np.exp(w @ A).sum()
        centred = A - (A @ p)[:, None]
        w += np.linalg.solve(centred * p @ centred.T, targets - A @ p)
    return p

"""Checks for naive Bayes."""

import numpy as np

from mlkata.authoring import as_integers, expect, expect_close, invariant, pin, problems, public
from reference import naive_bayes as exact
from tests.hidden.strategies import clear_winner, probabilities

# Li Hang, Statistical Learning Methods, Table 4.1. Values count from 0, and the book's class -1 is 0.
TABLE = np.array([[int(digit) for digit in column] for column in ("000001111122222", "011000112221122")]).T
CLASSES = np.array([0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 0])


def codes(dice, n, k, absent=False):
    """n ≥ k codes below k. All of them occur, unless one is to be `absent`: most often the last."""
    present = np.delete(np.arange(k), dice.choice([k - 1, dice.integer(0, k - 1)])) if absent else np.arange(k)
    more = dice.integers(0, len(present) - 1, n - len(present))
    return np.concatenate([present, present[more]])[dice.permutation(n)]


def smoothing(dice):
    return dice.choice([dice.positive(0.1, 5), dice.positive(0.1, 1), 1, 2])


# class_prior


@problems
def priors(dice, smoothed=True, absent=False):
    k = dice.size(2, 5)
    labels = codes(dice, dice.size(k + 1 - 2 * absent, 20), k, absent)
    return labels, k, smoothing(dice) if smoothed else dice.choice([0.0, 0])


@public("class_prior", priors(), examples=[(CLASSES, 2, 0.0), (CLASSES, 2, 1.0), (np.array([0, 0, 1]), 3, 1.0)])
def prior_examples(student, reference, labels, k, lam):
    """The prior is (N_c + λ)/(N + kλ)."""
    # The first two are Li Hang's Examples 4.1 and 4.2.
    expect_close(student.class_prior(labels, k, lam), reference.class_prior(labels, k, lam))


@pin("class_prior", priors(smoothed=False), cases=8)
def prior_without_smoothing(student, reference, labels, k, lam):
    """With λ = 0 the prior is each class's share of the rows."""
    expect_close(student.class_prior(labels, k, lam), reference.class_prior(labels, k, lam))


@pin("class_prior", priors(), examples=[(np.array([0]), 1, 0.5)], cases=12)
def prior_with_smoothing(student, reference, labels, k, lam):
    """Every class gains λ rows, whether or not λ is whole."""
    expect_close(student.class_prior(labels, k, lam), reference.class_prior(labels, k, lam))


@pin("class_prior", priors(absent=True), examples=[(np.array([1]), 3, 0.5)], cases=12)
def absent_class_keeps_its_place(student, reference, labels, k, lam):
    """A class with no rows gets λ/(N + kλ)."""
    expect_close(student.class_prior(labels, k, lam), reference.class_prior(labels, k, lam))


@invariant("class_prior", priors(), cases=6)
def prior_tends_to_uniform(student, reference, labels, k, lam):
    """A huge λ makes all classes equally likely."""
    expect_close(student.class_prior(labels, k, 1e5 * lam), np.full(k, 1 / k), atol=2e-3)


# conditional_table


@problems
def columns(dice, smoothed=True, absent=None):
    """(feature, labels, k, n_values, lam), in which a "class" or a "value" may be absent."""
    k, n_values = dice.size(2, 4), dice.size(2, 5)
    n = dice.size(max(k + 1, n_values), 16)
    feature, labels = codes(dice, n, n_values, absent == "value"), codes(dice, n, k, absent == "class")
    return feature, labels, k, n_values, smoothing(dice) if smoothed else dice.choice([0.0, 0])


def expect_table(student, reference, *inputs):
    expect_close(student.conditional_table(*inputs), reference.conditional_table(*inputs))


@public("conditional_table", columns(), examples=[(TABLE[:, 1], CLASSES, 2, 3, lam) for lam in (0.0, 1.0)])
def table_examples(student, reference, feature, labels, k, n_values, lam):
    """Row c holds the smoothed shares of the values in class c."""
    # The first two are Li Hang's Examples 4.1 and 4.2.
    expected = reference.conditional_table(feature, labels, k, n_values, lam)
    expect_close(student.conditional_table(feature, labels, k, n_values, lam), expected)


@pin("conditional_table", columns(smoothed=False), cases=8)
def table_without_smoothing(student, reference, feature, labels, k, n_values, lam):
    """With λ = 0 the entries are the shares of the values within each class."""
    expect_table(student, reference, feature, labels, k, n_values, lam)


@pin("conditional_table", columns(), cases=12)
def table_with_smoothing(student, reference, feature, labels, k, n_values, lam):
    """Every value gains λ rows in every class, even where the class never has it."""
    expect_table(student, reference, feature, labels, k, n_values, lam)


@pin("conditional_table", columns(absent="value"), examples=[(np.array([0]), np.array([0]), 1, 2, 0.0)], cases=10)
def unseen_value_keeps_its_column(student, reference, feature, labels, k, n_values, lam):
    """A value that never occurs still has a column, and counts in n_values·λ."""
    expect_table(student, reference, feature, labels, k, n_values, lam)


@invariant("conditional_table", columns(absent="class"), cases=10)
def absent_class_has_uniform_row(student, reference, feature, labels, k, n_values, lam):
    """Smoothing leaves no zero, and gives a class with no rows the uniform distribution."""
    expect_table(student, reference, feature, labels, k, n_values, lam)


# categorical_posterior


@problems
def tables(dice, widths=(2, 4), absent=False):
    """(X, labels, k, n_values, lam, X_new). With `absent`, a class or the queried values have no training rows."""
    k, d = dice.size(2, 4), dice.size(*widths)
    n_values = dice.integers(2, 4 if d < 5 else 3, d)
    n = dice.size(max(k + 1, n_values.max()), 16)
    no_class = absent and dice.chance(0.5)
    X = np.column_stack([codes(dice, n, size, absent and not no_class) for size in n_values])
    X_new = dice.integers(0, 11, (dice.size(1, 5), d)) % n_values
    if absent:
        X_new[0] = n_values - 1
    return X, codes(dice, n, k, no_class), k, n_values, smoothing(dice), X_new


def expect_categorical(student, reference, *inputs):
    expect_close(student.categorical_posterior(*inputs), reference.categorical_posterior(*inputs), rtol=1e-3, atol=1e-4)


@public("categorical_posterior", tables((2, 3)), examples=[(TABLE, CLASSES, 2, np.array([3, 3]), 1.0, TABLE[5:6])])
def categorical_examples(student, reference, X, labels, k, n_values, lam, X_new):
    """The posterior is prior times likelihood, scaled to sum to 1."""
    # The first is Li Hang's Example 4.2.
    expected = reference.categorical_posterior(X, labels, k, n_values, lam, X_new)
    expect_close(student.categorical_posterior(X, labels, k, n_values, lam, X_new), expected, rtol=1e-3, atol=1e-4)


@pin("categorical_posterior", tables((1, 1)), cases=10)
def one_column_is_bayes_theorem(student, reference, X, labels, k, n_values, lam, X_new):
    """With one column, the posterior is Bayes' theorem on the smoothed prior and table."""
    expect_categorical(student, reference, X, labels, k, n_values, lam, X_new)


@pin("categorical_posterior", tables((2, 5)), cases=14)
def columns_multiply(student, reference, X, labels, k, n_values, lam, X_new):
    """Each column gives one factor, smoothed by its own number of values."""
    expect_categorical(student, reference, X, labels, k, n_values, lam, X_new)


# Neither the training rows nor the query have the last two values, so only `n_values` tells of them.
UNMENTIONED_VALUES = np.array([[0], [0], [0], [1]]), np.array([0, 0, 0, 1]), 2, np.array([4]), 1.0, np.array([[1]])


@pin("categorical_posterior", tables((1, 3), absent=True), examples=[UNMENTIONED_VALUES], cases=16)
def unseen_is_not_impossible(student, reference, X, labels, k, n_values, lam, X_new):
    """A class or a value that the training rows lack still has a positive probability."""
    expect_categorical(student, reference, X, labels, k, n_values, lam, X_new)


# multinomial_parameters


def word_counts(dice, n, words, fractional=False):
    counts = dice.integers(0, 3 if dice.tiny else 6, (n, words))
    if not dice.tiny:
        counts *= dice.rng.random((n, words)) < 0.7
    return counts * 0.25 if fractional else counts.astype(dice.choice([int, float]))


@problems
def corpora(dice, fractional=False, absent=False):
    """(counts, labels, k, alpha). With `absent`, a class has no documents, or else a word never occurs."""
    k = dice.size(2, 4)
    counts = word_counts(dice, dice.size(k, 10), dice.size(2, 6), fractional)
    no_class = absent and dice.chance(0.6)
    if absent and not no_class:
        counts[:, -1] = 0
    dice.require(counts.any())
    return counts, codes(dice, len(counts), k, no_class), k, smoothing(dice)


def expect_parameters(student, reference, *inputs):
    expect_close(student.multinomial_parameters(*inputs), reference.multinomial_parameters(*inputs))


@public("multinomial_parameters", corpora(), examples=[(np.array([[1, 0, 2], [0, 2, 1]]), np.array([0, 0]), 2, 1.0)])
def parameter_examples(student, reference, counts, labels, k, alpha):
    """Each word's total in a class gains α, and the class's row sums to 1."""
    expected = reference.multinomial_parameters(counts, labels, k, alpha)
    expect_close(student.multinomial_parameters(counts, labels, k, alpha), expected)


@pin("multinomial_parameters", corpora(), cases=16)
def documents_are_pooled(student, reference, counts, labels, k, alpha):
    """The documents of a class count as one long document, to which α is added once for each word."""
    expect_parameters(student, reference, counts, labels, k, alpha)


@pin("multinomial_parameters", corpora(fractional=True), cases=8)
def counts_may_be_fractional(student, reference, counts, labels, k, alpha):
    """Weights such as tf-idf are added up just as counts are."""
    expect_parameters(student, reference, counts, labels, k, alpha)


@pin("multinomial_parameters", corpora(absent=True), cases=12)
def smoothing_leaves_no_zero(student, reference, counts, labels, k, alpha):
    """An unused word stays possible, and a class with no documents gets a uniform row."""
    expect_parameters(student, reference, counts, labels, k, alpha)


# multinomial_posterior


@problems
def documents(dice, long=False):
    """(prior, theta, counts). Among `long` ones, the first is close between two classes, so its odds still matter."""
    k, words = dice.size(2, 4), dice.size(2 + long, 6)
    theta = np.array([probabilities(dice, words) for _ in range(k)])
    counts = word_counts(dice, dice.size(1 + 2 * long, 4), words, fractional=not long and dice.chance(0.25))
    if long:
        # Two classes exchange their first two words, which the first document uses about equally often.
        theta[0] = np.array([1, 3, *dice.integers(1, 3, words - 2)])
        theta[0] /= theta[0].sum()
        theta[1] = theta[0, [1, 0, *range(2, words)]]
        counts[0] += np.rint(1500 * (theta[0] + theta[1]) / 2).astype(int)
        counts[1, dice.integer(0, 1)] += 1500
        theta = theta[dice.permutation(k)]
    dice.require(counts.any() and np.ptp(theta, axis=0).max() > 0.01)
    return probabilities(dice, k), theta, counts


TWO_WORDS = np.array([0.6, 0.4]), np.array([[0.75, 0.25], [0.25, 0.75]])


@public("multinomial_posterior", documents(), examples=[(*TWO_WORDS, np.array([[2, 1]]))])
def multinomial_examples(student, reference, prior, theta, counts):
    """Each occurrence of a word multiplies a class's score by the word's probability in that class."""
    expected = reference.multinomial_posterior(prior, theta, counts)
    expect_close(student.multinomial_posterior(prior, theta, counts), expected, rtol=1e-3, atol=1e-4)


# A floor of 0.001 on the probabilities makes the first word say nothing.
RARE_WORD = TWO_WORDS[0], np.array([[0.0005, 0.9995], [0.001, 0.999]]), np.array([[1, 0]])


@pin("multinomial_posterior", documents(), examples=[(*TWO_WORDS, np.array([[0, 0], [0.5, 0]])), RARE_WORD], cases=16)
def short_documents(student, reference, prior, theta, counts):
    """A word counts as often as it occurs, so an empty document gets the prior."""
    expected = reference.multinomial_posterior(prior, theta, counts)
    expect_close(student.multinomial_posterior(prior, theta, counts), expected, rtol=1e-3, atol=1e-4)


@pin("multinomial_posterior", documents(long=True), examples=[(*TWO_WORDS, np.array([[1000, 1001]]))], cases=10)
def long_documents_do_not_underflow(student, reference, prior, theta, counts):
    """The posterior is right even when every class's product is too small for floating point."""
    expected = reference.multinomial_posterior(prior, theta, counts)
    # Rounding and guards inside the logarithm are multiplied by the length of the document.
    expect_close(student.multinomial_posterior(prior, theta, counts), expected, atol=3e-3)


# gaussian_posterior

DENSITY_SLACK = 5e-4


@problems
def clouds(dice, scales=(1, 3), far=False):
    """(X, labels, k, X_new) with classes that overlap, so that some posterior is far from 0 and 1."""
    k, d = dice.size(2, 4 - far), dice.size(1, 4)
    sizes = 2 * dice.integers(1, 3, k) if far else dice.integers(2, 3 if dice.tiny else 6, k)
    labels = np.repeat(np.arange(k), sizes)
    X, X_new = dice.numbers((len(labels), d)), dice.numbers((dice.size(1 + 2 * far, 5), d))
    X += dice.integers(0, 2, (k, d))[labels]
    if far:
        # The last column is alike in all classes, so a query can be far out along it and still be in doubt.
        X = np.column_stack([X, np.resize([1, -1], len(X))])
        X_new = np.column_stack([X_new, np.zeros(len(X_new))])
        X_new[0, -1], X_new[1, 0] = 45, dice.choice([300, -300])
    scale = dice.choice(scales)
    X, X_new = np.round(X * scale, 4), np.round(X_new * scale, 4)
    if scale >= 1 and dice.chance(0.25):
        X, X_new = np.rint(X).astype(int), np.rint(X_new).astype(int)
    means, variances = exact.gaussian_moments(X, labels, k)
    dice.require(variances.min() >= max(0.002, 0.1 * scale**2))
    posterior = exact.posterior_under(sizes, means, variances, X_new)
    guarded = exact.posterior_under(sizes, means, variances + 1e-6, X_new)
    dice.require(posterior[0].max() < 0.95 and np.abs(guarded - posterior).max() < DENSITY_SLACK / 2)
    order = np.arange(len(X)) if dice.tiny else dice.permutation(len(X))
    return X[order], labels[order], k, X_new


def expect_gaussian(student, reference, *inputs):
    expect_close(student.gaussian_posterior(*inputs), reference.gaussian_posterior(*inputs), atol=DENSITY_SLACK)


TWO_BELLS = np.array([[0.0], [2.0], [1.0], [5.0]]), np.array([0, 0, 1, 1]), 2


@public("gaussian_posterior", clouds(), examples=[(*TWO_BELLS, np.array([[2.0]]))])
def gaussian_examples(student, reference, X, labels, k, X_new):
    """A class's score is its share of the rows times one normal density for each feature."""
    expected = reference.gaussian_posterior(X, labels, k, X_new)
    expect_close(student.gaussian_posterior(X, labels, k, X_new), expected, atol=5e-4)


@pin("gaussian_posterior", clouds(), cases=14)
def each_class_has_its_own_bell(student, reference, X, labels, k, X_new):
    """Prior, means and variances are the maximum-likelihood ones of each class."""
    expect_gaussian(student, reference, X, labels, k, X_new)


@pin("gaussian_posterior", clouds(scales=(0.05, 0.04)), cases=8)
def small_units_change_nothing(student, reference, X, labels, k, X_new):
    """Nothing is added to the variances, so features measured in small numbers work as well."""
    expect_gaussian(student, reference, X, labels, k, X_new)


@pin("gaussian_posterior", clouds(scales=(1,), far=True), examples=[(*TWO_BELLS, np.array([[100.0]]))], cases=8)
def far_queries_do_not_underflow(student, reference, X, labels, k, X_new):
    """The posterior is right even where every class's density is too small for floating point."""
    expect_gaussian(student, reference, X, labels, k, X_new)


# bayes_decision


@problems
def decisions(dice, zero_one=False):
    """(posterior, loss) with one clear best choice in each row."""
    k = dice.size(2, 4)
    loss = 1 - np.eye(k, dtype=int)
    if not zero_one:
        loss = dice.integers(1, 9, (k, k)) * loss + np.diag(dice.integers(0, 3 * dice.integer(0, 1), k))
        loss = loss * dice.choice([1, 1.0, 0.25])
    rows = [probabilities(dice, k) for _ in range(dice.size(1, 8))]
    posterior = np.array([row for row in rows if clear_winner(-loss @ row, 1e-3)])
    dice.require(len(posterior))
    return posterior, loss


@public("bayes_decision", decisions(), examples=[(np.array([[0.8, 0.2], [0.95, 0.05]]), np.array([[0, 10], [1, 0]]))])
def decision_examples(student, reference, posterior, loss):
    """The choice i has the least Σⱼ loss[i, j]·P(j)."""
    expect_close(student.bayes_decision(posterior, loss), reference.bayes_decision(posterior, loss))


# The expected losses differ by 0.0008, once each way.
CLOSE_CALLS = np.array([[0.7502, 0.2498], [0.7498, 0.2502]]), np.array([[0, 3], [1, 0]])


@pin("bayes_decision", decisions(), examples=[CLOSE_CALLS], cases=24)
def least_expected_loss(student, reference, posterior, loss):
    """No other choice has a smaller expected loss, however uneven the costs are."""
    expect_close(student.bayes_decision(posterior, loss), reference.bayes_decision(posterior, loss))


@invariant("bayes_decision", decisions(zero_one=True), examples=[(np.array([[0.2, 0.4, 0.4]]), 1 - np.eye(3))], cases=8)
def equal_costs_choose_most_probable(student, reference, posterior, loss):
    """When every error costs 1, the choice is a most probable class."""
    chosen = as_integers(student.bayes_decision(posterior, loss), (len(posterior),))
    is_leader = posterior >= posterior.max(axis=1, keepdims=True) - 1e-9
    expect((is_leader & (chosen[:, None] == np.arange(len(loss)))).any(axis=1), "expected a most probable class")

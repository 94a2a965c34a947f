"""Checks for expectation maximisation."""

import numpy as np

from mlkata.authoring import as_array, as_list, as_number, expect, expect_close, invariant, pin, problems, public
from reference import em as exact
from tests.hidden.strategies import positive_definite, probabilities, signs, whole

# Li Hang, Statistical Learning Methods, Example 9.1: ten tosses and two starts.
TOSSES = np.array([1, 1, 0, 1, 0, 0, 1, 0, 1, 1])
EVEN, UNEVEN = (0.5, 0.5, 0.5), (0.4, 0.6, 0.7)
MU = exact.coin_e_step(TOSSES, UNEVEN)
# Clipping the probabilities, to keep them away from 0 and 1, changes the answers for these.
RARE_ONES = np.array([1, 0]), (0.5, 0.005, 0.008)
UNLIKELY_B = np.array([1, 0]), (0.5, 0.0005, 0.9)
SMALL_MU = np.array([1, 0, 0]), np.array([0.001, 0.9, 0.9])
# Densities above e^-11 are not disturbed by guards such as + 1e-10.
LEAST_ORDINARY_LOG_DENSITY = -11


def chance(dice):
    return dice.choice([0.5, 0.25, 0.75]) if dice.tiny else dice.integer(8, 92) / 100


def tosses(dice, most=20):
    return (signs(dice, dice.size(2, most)) + 1) // 2


def coins(dice):
    pi, p, q = chance(dice), chance(dice), chance(dice)
    dice.require(abs(p - q) > 0.05)
    return pi, p, q


@problems
def coin_models(dice, fair_choice=False):
    """(t, params). With `fair_choice`, pi is ½."""
    pi, p, q = coins(dice)
    return tosses(dice), (0.5 if fair_choice else pi, p, q)


@problems
def soft_counts(dice):
    """(t, mu) with any mu, not only one that an E-step could give."""
    t = tosses(dice)
    return t, np.array([chance(dice) for _ in t])


def as_coins(answer):
    params = as_array(answer, (3,))
    expect((params > 0) & (params < 1), "pi, p and q should lie strictly between 0 and 1")
    return tuple(params.tolist())


# coin_log_likelihood and coin_e_step


@public("coin_log_likelihood", coin_models(), examples=[(TOSSES, UNEVEN)])
def likelihood_examples(student, reference, t, params):
    """The log-likelihood sums ln P(toss)."""
    # The first example is Li Hang's.
    expect_close(student.coin_log_likelihood(t, params), reference.coin_log_likelihood(t, params))


@pin("coin_log_likelihood", coin_models(), examples=[RARE_ONES])
def hidden_coin_is_summed_out(student, reference, t, params):
    """A toss shows 1 with probability πp + (1 - π)q."""
    expect_close(student.coin_log_likelihood(t, params), reference.coin_log_likelihood(t, params))


@invariant("coin_log_likelihood", coin_models(), cases=6)
def long_records_add_up(student, reference, t, params):
    """Repeating the tosses 800 times multiplies the log-likelihood by 800."""
    once, repeated = (
        student.coin_log_likelihood(t[:2], params),
        student.coin_log_likelihood(np.tile(t[:2], 800), params),
    )
    expect_close(repeated, 800 * as_number(once), "the second log-likelihood")


@public("coin_e_step", coin_models(), examples=[(TOSSES, UNEVEN)])
def e_step_examples(student, reference, t, params):
    """mu is P(coin B given the toss)."""
    # The first example is Li Hang's.
    expect_close(student.coin_e_step(t, params), reference.coin_e_step(t, params))


@pin("coin_e_step", coin_models(fair_choice=True), cases=12)
def equally_likely_coins(student, reference, t, params):
    """With π = ½, mu compares how well each coin explains the toss."""
    expect_close(student.coin_e_step(t, params), reference.coin_e_step(t, params))


@pin("coin_e_step", coin_models(), examples=[(np.array([0, 1]), (0.05, 0.05, 0.95)), UNLIKELY_B])
def posterior_follows_bayes(student, reference, t, params):
    """By Bayes' theorem, mu is P(B, toss) over P(toss), and so it depends on π."""
    expect_close(student.coin_e_step(t, params), reference.coin_e_step(t, params))


# coin_m_step, coin_q and coin_map_step


@public("coin_m_step", soft_counts(), examples=[(TOSSES, MU)])
def m_step_examples(student, reference, t, mu):
    """Each parameter is a ratio of expected counts."""
    # The first example is Li Hang's.
    expect_close(student.coin_m_step(t, mu), reference.coin_m_step(t, mu))


@pin("coin_m_step", soft_counts(), examples=[SMALL_MU])
def ratios_of_expected_counts(student, reference, t, mu):
    """π is B's share of the tosses, and p and q are the shares of ones among each coin's tosses."""
    expect_close(student.coin_m_step(t, mu), reference.coin_m_step(t, mu))


@invariant("coin_m_step", coin_models(), cases=12)
def m_step_maximises_q(student, reference, t, old):
    """The new parameters maximise Q."""
    mu = reference.coin_e_step(t, old)
    new = as_coins(student.coin_m_step(t, mu))
    best = reference.coin_q(t, reference.coin_m_step(t, mu), old)
    expect_close(reference.coin_q(t, new, old), best, "Q at your parameters")


@problems
def coin_pairs(dice, same=False):
    t, params = coin_models()(dice)
    return t, params, params if same else coins(dice)


@public("coin_q", coin_pairs(), examples=[(TOSSES, EVEN, UNEVEN)])
def q_examples(student, reference, t, params, old):
    """Q is the complete log-likelihood, averaged over the hidden coins."""
    expect_close(student.coin_q(t, params, old), reference.coin_q(t, params, old))


@pin("coin_q", coin_pairs(same=True), cases=12)
def q_weights_log_joints(student, reference, t, params, old):
    """Q weights the logarithms of the joint probabilities, π included, by mu and 1 - mu."""
    expect_close(student.coin_q(t, params, old), reference.coin_q(t, params, old))


@pin("coin_q", coin_pairs(), examples=[(np.repeat([1, 0], [1, 39]), UNLIKELY_B[1], EVEN)])
def q_takes_weights_from_old_params(student, reference, t, params, old):
    """The weights come from the old parameters, and the logarithms from the new."""
    expect_close(student.coin_q(t, params, old), reference.coin_q(t, params, old))


@problems
def priors(dice, flat=False):
    a, b = (1, 1) if flat else (dice.choice([2, 1, 3, 1.5, 8]), dice.choice([1, 2, 4, 2.5]))
    return *soft_counts()(dice), a, b


@public("coin_map_step", priors(), examples=[(TOSSES, MU, 2, 2)])
def map_examples(student, reference, t, mu, a, b):
    """Each parameter is the mode of its Beta posterior."""
    expect_close(student.coin_map_step(t, mu, a, b), reference.coin_map_step(t, mu, a, b))


@pin("coin_map_step", priors())
def prior_adds_counts(student, reference, t, mu, a, b):
    """The prior adds a - 1 successes and b - 1 failures to each of the three estimates."""
    expect_close(student.coin_map_step(t, mu, a, b), reference.coin_map_step(t, mu, a, b))


@invariant("coin_map_step", priors(flat=True), examples=[(*SMALL_MU, 1, 1)], cases=8)
def flat_prior_changes_nothing(student, reference, t, mu, a, b):
    """With a = b = 1 it is the ordinary M-step."""
    expect_close(student.coin_map_step(t, mu, a, b), reference.coin_m_step(t, mu))


# coin_em


@problems
def coin_runs(dice):
    return *coin_models()(dice), dice.choice([1e-3, 1e-2, 1e-6])


@public("coin_em", coin_runs(), examples=[(TOSSES, EVEN, 1e-6), (TOSSES, UNEVEN, 1e-6)])
def em_examples(student, reference, t, params, tol):
    """EM reaches a limit that depends on its start."""
    # The first two examples are Li Hang's.
    expect_close(student.coin_em(t, params, tol), np.array(reference.coin_em(t, params, tol)))


# The first step moves these starts by less than tol, but visibly.
NEARLY_SETTLED = [(np.array([0, 1]), start, 1e-2) for start in ((0.5, 0.26, 0.75), (0.25, 0.2, 0.59))]


@pin(
    "coin_em", coin_runs(), examples=[(np.array([0, 1]), (0.5, 0.25, 0.75), 1e-3), *NEARLY_SETTLED, (*UNLIKELY_B, 1e-3)]
)
def limit_depends_on_start(student, reference, t, params, tol):
    """The result is the fixed point that this start leads to, which may be the start itself."""
    expect_close(student.coin_em(t, params, tol), np.array(reference.coin_em(t, params, tol)))


@invariant("coin_em", coin_runs(), cases=12)
def coin_likelihood_never_falls(student, reference, t, params, tol):
    """The likelihood at the end is at least that at the start."""
    before = reference.coin_log_likelihood(t, params)
    after = reference.coin_log_likelihood(t, as_coins(student.coin_em(t, params, tol)))
    expect(after >= before - 1e-5, f"the log-likelihood fell from {before:.6g} to {after:.6g}")


# gmm_log_likelihood and gmm_e_step


@problems
def mixtures(dice, d=None, rows=(1, 10), far=False):
    """(X, weights, means, covs) whose components overlap. With `far`, one row's densities underflow."""
    d, k = d or dice.size(2, 3), 2 if dice.tiny else dice.choice([2, 3, 2, 4, 1])
    means = whole(dice, dice.numbers((k, d), 1.5))
    covs = np.array([positive_definite(dice, d) * dice.choice([1, 2, 0.5]) for _ in range(k)])
    n = dice.size(*rows)
    X = whole(
        dice, dice.numbers((n, d)) if dice.tiny else means[dice.integers(0, k - 1, n)] + dice.numbers((n, d), 1.2)
    )
    weights = probabilities(dice, k)
    dice.require(exact.log_joint(X, weights, means, covs).max(axis=1).min() > LEAST_ORDINARY_LOG_DENSITY)
    if far:
        X[dice.integer(0, n - 1), 0] = dice.choice([200, -300, 1000])
        logs = np.sort(exact.log_joint(X, weights, means, covs), axis=1)
        # With terms of size 1e5, rounding could decide a close contest between two components.
        dice.require(logs[:, -1].min() < -800 and np.all(np.diff(logs[np.argmin(logs[:, -1])]) > 30))
    return X, weights, means, covs


TWO_BUMPS = np.array([[-1.0], [0.0], [2.0]]), np.array([0.5, 0.5]), np.array([[-1.0], [1.0]]), np.ones((2, 1, 1))
WHOLE_MEANS = *TWO_BUMPS[:2], np.array([[-1], [1]]), TWO_BUMPS[3]
FAR_OUT = np.array([[100.0]]), *TWO_BUMPS[1:]
# A floor of 1e-4 shows on variances this small, and one of 1e-6 does not.
NARROW_BUMPS = TWO_BUMPS[0] / 8, TWO_BUMPS[1], TWO_BUMPS[2] / 8, TWO_BUMPS[3] / 64
# Every density underflows, but along an axis on which the components agree, so each row is still in doubt.
FAR_AND_TORN = (
    np.array([[-1.0, 0.0], [0.0, 2.0], [0.5, -1.0], [1.0, 1.0]]),
    np.array([0.25, 0.75]),
    np.array([[-0.5, 42.0], [0.5, 42.0]]),
    np.array([np.eye(2), np.eye(2)]),
)


@public("gmm_log_likelihood", mixtures(), examples=[TWO_BUMPS, FAR_OUT])
def gmm_likelihood_examples(student, reference, *model):
    """The log-likelihood sums, over the rows, the logarithm of the weighted densities' total."""
    expect_close(student.gmm_log_likelihood(*model), reference.gmm_log_likelihood(*model))


@pin("gmm_log_likelihood", mixtures(d=1), examples=[NARROW_BUMPS], cases=12)
def likelihood_in_one_dimension(student, reference, *model):
    """In one dimension a density is exp(-(x - m)²/(2σ²)) / √(2πσ²), and `covs` holds σ²."""
    expect_close(student.gmm_log_likelihood(*model), reference.gmm_log_likelihood(*model))


@pin("gmm_log_likelihood", mixtures(), cases=16)
def likelihood_with_full_covariances(student, reference, *model):
    """In d dimensions the density uses the inverse of the whole covariance, and det(2πΣ)."""
    expect_close(student.gmm_log_likelihood(*model), reference.gmm_log_likelihood(*model))


@pin("gmm_log_likelihood", mixtures(far=True), cases=8)
def likelihood_survives_outliers(student, reference, *model):
    """A far outlier has a very negative log-density, but a finite one."""
    expect_close(student.gmm_log_likelihood(*model), reference.gmm_log_likelihood(*model))


@public("gmm_e_step", mixtures(), examples=[TWO_BUMPS, FAR_OUT])
def responsibility_examples(student, reference, *model):
    """A responsibility is a component's weight times its density, over the row's total."""
    expect_close(student.gmm_e_step(*model), reference.gmm_e_step(*model), atol=1e-4)


@pin("gmm_e_step", mixtures(d=1, rows=(2, 10)), examples=[NARROW_BUMPS], cases=12)
def responsibilities_in_one_dimension(student, reference, *model):
    """Responsibilities follow Bayes' theorem, with each component's weight and spread."""
    expect_close(student.gmm_e_step(*model), reference.gmm_e_step(*model), atol=1e-4)


@pin("gmm_e_step", mixtures(), cases=16)
def responsibilities_with_full_covariances(student, reference, *model):
    """The correlations in each covariance count too."""
    expect_close(student.gmm_e_step(*model), reference.gmm_e_step(*model), atol=1e-4)


@invariant("gmm_e_step", mixtures(far=True), examples=[FAR_AND_TORN], cases=8)
def outliers_have_responsibilities(student, reference, *model):
    """A far outlier is still shared among the components, by how badly each explains it."""
    expect_close(student.gmm_e_step(*model), reference.gmm_e_step(*model), atol=1e-4)


# gmm_m_step


def least_variance(covs):
    return np.linalg.eigvalsh(covs).min()


@problems
def assignments(dice, d=None):
    d, k = d or dice.size(2, 3), dice.size(2, 4)
    n = dice.size(d + 1, 12)
    X = whole(dice, dice.numbers((n, d)) + dice.integers(0, 0 if dice.tiny else 4, d))
    shares = dice.integers(0 if dice.chance(0.3) else 1, 3, (n, k)) ** 2
    dice.require(shares.sum(axis=0).all() and shares.sum(axis=1).all())
    resp = shares / shares.sum(axis=1, keepdims=True)
    dice.require(least_variance(exact.gmm_m_step(X, resp)[2]) > 0.05)
    return X, resp


def expect_mixture(parts, expected, rtol, scale=1):
    for name, part, right in zip(("weights", "means", "covs", "history"), parts, expected):
        expect_close(part, right, name, rtol=rtol, atol=rtol * scale)


@public("gmm_m_step", assignments(), examples=[(TWO_BUMPS[0], np.array([[1.0, 0.0], [0.5, 0.5], [0.0, 1.0]]))])
def gmm_m_step_examples(student, reference, X, resp):
    """Each component gets the weight, mean and covariance of the rows, weighted by its responsibilities."""
    expect_close(student.gmm_m_step(X, resp), reference.gmm_m_step(X, resp), atol=1e-4)


@pin(
    "gmm_m_step",
    assignments(d=1),
    examples=[(NARROW_BUMPS[0], np.array([[0.75, 0.25], [0.5, 0.5], [0.25, 0.75]]))],
    cases=12,
)
def weighted_moments(student, reference, X, resp):
    """In one dimension these are weighted means, and weighted variances about them."""
    scale = min(1, np.abs(X).max())
    expect_mixture(as_list(student.gmm_m_step(X, resp), 3), reference.gmm_m_step(X, resp), 1e-4, scale)


@pin("gmm_m_step", assignments(), cases=16)
def full_covariances(student, reference, X, resp):
    """A covariance is the weighted mean of the outer products (x - m)(x - m)ᵀ."""
    expect_mixture(as_list(student.gmm_m_step(X, resp), 3), reference.gmm_m_step(X, resp), 1e-4)


# gmm_em


@problems
def fits(dice, steps):
    """(X, weights, means, covs, steps) along which, and for one step more, no component collapses."""
    d = 1 if dice.tiny else dice.integer(1, 2)
    X, *start = mixtures(d=d, rows=(3, 5) if dice.tiny else (12, 18))(dice)
    steps = dice.choice(steps)
    with np.errstate(all="ignore"):
        mixture = start
        for _ in range(steps + 1):
            mixture = exact.gmm_m_step(X, exact.gmm_e_step(X, *mixture))
            dice.require(mixture[0].min() > 0.02 and least_variance(mixture[2]) > 0.1)
    return X, *start, steps


def as_mixture(answer, k, d):
    weights, means, covs, _ = as_list(answer, 4)
    weights, covs = as_array(weights, (k,), "weights"), as_array(covs, (k, d, d), "covs")
    expect((weights > 0).all() and abs(weights.sum() - 1) < 1e-4, "the weights should be positive and sum to 1")
    expect(np.abs(covs).max() < 1e100 and least_variance(covs) > 1e-9, "covs should be positive definite")
    return weights / weights.sum(), as_array(means, (k, d), "means"), covs


@public("gmm_em", fits((1, 2)), examples=[(*TWO_BUMPS, 0), (*TWO_BUMPS, 1)], cases=4)
def gmm_em_examples(student, reference, *run):
    """The result is the mixture after that many steps, with the log-likelihood before and after each."""
    expect_close(student.gmm_em(*run), reference.gmm_em(*run), rtol=1e-3, atol=1e-3)


@pin("gmm_em", fits((1,)), examples=[(*FAR_AND_TORN, 1), (*NARROW_BUMPS, 1), (*WHOLE_MEANS, 1)], cases=8)
def one_step(student, reference, *run):
    """One step is an E-step and then an M-step, even from a distant start, and `history` has two entries."""
    expect_mixture(as_list(student.gmm_em(*run), 4), reference.gmm_em(*run), 1e-3)


@pin(
    "gmm_em",
    fits((2, 3, 5)),
    examples=[(*TWO_BUMPS[:2], np.zeros((2, 1)), TWO_BUMPS[3], 4), (*WHOLE_MEANS, 2)],
    cases=10,
)
def each_step_builds_on_the_last(student, reference, *run):
    """Every step starts from the one before, and all are taken even once nothing moves."""
    expect_mixture(as_list(student.gmm_em(*run), 4), reference.gmm_em(*run), 1e-3)


@invariant("gmm_em", fits((1, 0, 2)), cases=8)
def likelihood_never_decreases(student, reference, X, weights, means, covs, steps):
    """One more step never lowers the likelihood of the parameters that you return."""
    answers = [student.gmm_em(X, weights, means, covs, count) for count in (steps, steps + 1)]
    before, after = (reference.gmm_log_likelihood(X, *as_mixture(answer, *means.shape)) for answer in answers)
    expect(after >= before - 1e-5 * (1 + abs(before)), f"the log-likelihood fell from {before:.6g} to {after:.6g}")

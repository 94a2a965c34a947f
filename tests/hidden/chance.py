"""Checks of seeded answers. None expects a particular draw, and each fails an honest one with a chance below 1e-10."""

import math

import numpy as np

from mlkata.authoring import expect, expect_close

# The chance allowed for each comparison. It leaves room for the many that one check makes.
RISK = 1e-12


def seeds(dice, count):
    """Different seeds. They are far apart, so that the seeds that an answer derives from them differ too."""
    return [1000 * int(number) + 1 for number in dice.rng.choice(1000, count, replace=False)]


def any_seed(dice):
    return dice.integer(0, 9 if dice.tiny else 99_999)


def leeway(draws):
    """How far a mean of this many independent numbers in [0, 1] may stray, by Hoeffding's inequality."""
    return math.sqrt(math.log(2 / RISK) / (2 * draws))


def expect_repeatable(answers):
    """The answers all came from one seed."""
    expect_close(len({_written(answer) for answer in answers}), 1, "the number of different answers for one seed")


def expect_bootstraps(samples):
    """The rows of this (samples, n) array are independent bootstrap samples, as far as their repeats can show."""
    count, n = samples.shape
    distinct = np.mean([len(set(rows)) for rows in samples.tolist()])
    # One draw moves the total by at most 1, so McDiarmid's inequality gives the same bound as for a sum.
    what = "the mean number of different rows in a sample"
    expect_close(distinct, n * (1 - (1 - 1 / n) ** n), what, rtol=0, atol=n * leeway(samples.size))
    drawn = np.bincount(samples.ravel(), minlength=n)
    if (1 - 1 / n) ** samples.size < RISK and not drawn.all():
        # Named as a quantity, so that diagnosis can match it whatever the generator.
        expect_close(np.count_nonzero(drawn), n, f"the number of rows ever drawn in {count} samples")
    uneven = np.abs(np.cumsum(drawn / samples.size - 1 / n)).max()
    expect(max(uneven, np.abs(drawn / samples.size - 1 / n).max()) <= leeway(samples.size), "some rows are favoured")


def expect_mixed(groups):
    """Each row of `groups` sorts the same items into groups. Every two items are now together and now apart.

    The caller uses enough seeds to make that all but certain.
    """
    together = groups[:, :, None] == groups[:, None]
    settled = np.triu(together.all(axis=0) | ~together.any(axis=0), 1).sum()
    expect_close(settled, 0, f"over {len(groups)} seeds, the number of pairs of rows always together or always apart")


def _written(value):
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{key}: {_written(part)}" for key, part in value.items())) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_written, value))}]"
    return repr(value.tolist() if isinstance(value, np.ndarray) else value)

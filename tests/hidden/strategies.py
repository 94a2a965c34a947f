"""Building blocks for problems in any topic. Each has known structure, so no case is dull by accident."""

import numpy as np


def whole(dice, array, probability=0.25):
    """Now and then the array rounded, with an integer dtype: in-place arithmetic truncates on those."""
    return np.rint(array).astype(int) if dice.chance(probability) else array


def condition(matrix):
    """The ratio of the largest singular value to the smallest; inf below full rank."""
    s = np.linalg.svd(matrix, compute_uv=False)
    return s[0] / s[-1] if s[-1] > 1e-12 * s[0] else np.inf


def orthonormal_columns(dice, n, k):
    """(n, k) with k ≤ n. In a tiny problem they are signed coordinate axes."""
    if dice.tiny:
        return np.eye(n)[:, dice.permutation(n)[:k]] * [dice.choice([1, -1]) for _ in range(k)] + 0.0
    return np.linalg.qr(dice.rng.normal(size=(n, k)))[0]


def design(dice, n, b):
    """(n, b), with columns that may be rescaled, shifted or correlated, as real features are."""
    Phi = dice.numbers((n, b))
    if not dice.tiny:
        if b > 1 and dice.chance(0.3):
            Phi[:, 1] = Phi[:, 0] + 0.5 * Phi[:, 1]
        if dice.chance(0.4):
            Phi *= dice.rng.choice([0.3, 1, 3], b)
        if dice.chance(0.4):
            Phi += dice.integers(-3, 3, b)
    return whole(dice, np.round(Phi, 2))


def full_rank_design(dice, n, b, worst_condition=30):
    Phi = design(dice, n, b)
    dice.require(condition(Phi) <= worst_condition)
    return Phi


def low_rank_design(dice, n, b):
    """(n, b) of whole numbers, whose rank is exactly known to be below min(n, b). Needs n, b ≥ 2."""
    rank = dice.integer(1, min(n, b) - 1)
    left, right = dice.integers(-2, 2, (n, rank)), dice.integers(-2, 2, (rank, b))
    dice.require(condition(left) <= 10 and condition(right) <= 10)
    Phi = left @ right
    return Phi if dice.chance(0.25) else Phi.astype(float)


def targets(dice, Phi, noise=1.0):
    """Regression targets that the columns partly explain. They are never all zero."""
    n, b = Phi.shape
    y = dice.numbers(n) if dice.tiny else np.round(Phi @ dice.numbers(b, 1) + dice.numbers(n, noise), 2)
    y = whole(dice, y)
    dice.require(y.any())
    return y


def positive_definite(dice, d):
    """A symmetric positive definite (d, d) matrix with a modest condition number, seldom diagonal."""
    root = dice.numbers((d, d), 1)
    return np.round(root @ root.T + np.eye(d), 4)


def signs(dice, n):
    """n labels of ±1 in which both occur. Needs n ≥ 2."""
    share = 0.5 if dice.tiny else dice.choice([0.5, 0.3, 0.7])
    y = np.array([1, -1] + [-1 if dice.chance(share) else 1 for _ in range(n - 2)])
    return y[dice.permutation(n)]


def odd_names(dice, codes):
    """Codes 0..k-1 as they are, or renamed to integers that may be negative, unordered or far apart."""
    if not dice.chance(0.6):
        return codes
    k = int(codes.max()) + 1
    names = [3, -1, 7, *range(10, 10 + k)] if dice.tiny else dice.rng.choice(np.arange(-9, 40 + k), k, replace=False)
    return np.array(names)[codes]


def probabilities(dice, k):
    """k positive shares that sum to 1, none of them tiny."""
    counts = dice.integers(1, 3 if dice.tiny else 9, k)
    return counts / counts.sum()


def folds_of(dice, n, k):
    """k arrays of test rows that partition range(n), as `k_fold` returns them."""
    return list(np.array_split(dice.permutation(n), k))


def clear_winner(values, gap):
    """Whether the largest value leads the others by more than `gap`."""
    ordered = np.sort(values)
    return len(ordered) < 2 or ordered[-1] - ordered[-2] > gap

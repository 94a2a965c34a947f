"""Checks for least squares, the SVD and projections."""

import numpy as np

from mlkata.authoring import as_array, as_list, expect_close, invariant, pin, problems, public
from reference import least_squares as exact
from tests.hidden import longley
from tests.hidden.strategies import (
    condition,
    design,
    full_rank_design,
    low_rank_design,
    orthonormal_columns,
    targets,
    whole,
)

LINE = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([1.0, 2.0, 4.0])
WHOLE_LINE = np.array([[1, 1], [1, 2], [1, 4]]), np.array([2, 1, 4])
TWINS = np.ones((2, 2))


def sound_design(dice, n, b):
    """(n, b) of full rank, with no singular value so small that a guard such as + 1e-7 would show."""
    Phi = full_rank_design(dice, n, b)
    dice.require(np.linalg.norm(Phi, -2) > 0.25)
    return Phi


def with_singular_values(dice, n, b, s):
    return orthonormal_columns(dice, n, len(s)) * s @ orthonormal_columns(dice, b, len(s)).T + 0.0


def stretched(dice, n, b):
    """(n, b) of full rank, with a condition number from 100 to 800. Needs n, b ≥ 2."""
    s = np.geomspace(dice.choice([50, 150, 400]), 0.5, min(n, b))
    return with_singular_values(dice, n, b, s if not dice.tiny else np.round(s, 1))


@problems
def matrices(dice, kind):
    """(Phi,). A "faint" one has a small singular value that counts; a "rescaled" one is singular, and huge or tiny."""
    short = dice.size(1 if kind in ("tall", "wide") else 2, 4)
    long = dice.size(short, 8)
    if kind == "tall":
        Phi = sound_design(dice, long, short)
    elif kind == "wide":
        Phi = sound_design(dice, short, long + 1)
    elif kind == "stretched":
        Phi = stretched(dice, long, short)
    elif kind == "faint":
        Phi = sound_design(dice, long, short).astype(float)
        Phi[:, dice.integer(0, short - 1)] *= dice.choice([1e-8, 4e-9, 1e-6])
        dice.require(condition(Phi) < 1e9)
    else:
        Phi = low_rank_design(dice, dice.size(2, 6), dice.size(2, 5))
        if kind == "rescaled":
            Phi = Phi * dice.choice([1e-14, 1e10, 1e6])
    return (Phi,)


@problems
def any_of(dice, family, *kinds):
    return family(dice.choice(kinds))(dice)


@problems
def systems(dice, kind):
    """(Phi, y), whose solution is not 0."""
    (Phi,) = matrices(kind)(dice)
    y = whole(dice, dice.numbers(len(Phi)))
    dice.require(np.abs(Phi.T @ y).max() > 0.1 * np.abs(Phi).max())
    return Phi, y


# squared_loss and squared_loss_gradient


@problems
def points(dice):
    Phi = design(dice, dice.size(1, 12), dice.size(1, 5))
    y, theta = targets(dice, Phi), whole(dice, dice.numbers(Phi.shape[1]))
    dice.require(theta.any())
    return Phi, y, theta


@problems
def optima(dice):
    Phi, y = systems("tall")(dice)
    return Phi, y, exact.normal_equations(Phi, y)


WHOLE_POINTS = [
    (*WHOLE_LINE, np.array([1, 1])),
    (*WHOLE_LINE, np.array([0.5, -0.25])),
    (WHOLE_LINE[0], LINE[1] / 4, np.array([1, 1])),
]


@public("squared_loss", points(), examples=[(*LINE, np.array([1.0, 2.0]))])
def loss_examples(student, reference, Phi, y, theta):
    """The loss is ½‖Φθ - y‖²."""
    expect_close(student.squared_loss(Phi, y, theta), reference.squared_loss(Phi, y, theta))


@pin("squared_loss", points(), examples=WHOLE_POINTS)
def loss_is_half_the_squared_errors(student, reference, Phi, y, theta):
    """The loss is half the sum of the rows' squared errors."""
    expect_close(student.squared_loss(Phi, y, theta), reference.squared_loss(Phi, y, theta))


@invariant("squared_loss", points(), cases=8)
def perfect_fit_costs_nothing(student, reference, Phi, y, theta):
    """Targets that equal Φθ have no loss."""
    fitted = Phi @ theta
    expect_close(student.squared_loss(Phi, fitted, theta), 0.0, atol=1e-5 * (1 + fitted @ fitted))


@public("squared_loss_gradient", points(), examples=[(*LINE, np.array([1.0, 2.0]))])
def gradient_examples(student, reference, Phi, y, theta):
    """The gradient gives the slope of the loss along each coordinate."""
    expect_close(student.squared_loss_gradient(Phi, y, theta), reference.squared_loss_gradient(Phi, y, theta))


@pin("squared_loss_gradient", points(), examples=WHOLE_POINTS)
def gradient_matches_differences(student, reference, Phi, y, theta):
    """The gradient matches central differences of the loss."""
    expect_close(student.squared_loss_gradient(Phi, y, theta), reference.squared_loss_gradient(Phi, y, theta))


@invariant("squared_loss_gradient", optima(), cases=8)
def gradient_vanishes_at_solution(student, reference, Phi, y, theta):
    """The gradient vanishes at the least-squares solution."""
    cancelled = np.abs(Phi.T @ y).max()
    expect_close(student.squared_loss_gradient(Phi, y, theta), np.zeros(len(theta)), atol=1e-4 * (1 + cancelled))


# normal_equations


@public("normal_equations", systems("tall"), examples=[LINE])
def solution_examples(student, reference, Phi, y):
    """The solution minimises ½‖Φθ - y‖²."""
    expect_close(student.normal_equations(Phi, y), reference.normal_equations(Phi, y), rtol=1e-3)


# Well conditioned, although the determinant of ΦᵀΦ is under 1e-12.
SHORT_COLUMNS = [(np.eye(n, b) / 20, np.arange(1.0, n + 1)) for n, b in [(5, 5), (7, 6)]]
# The last column is orthogonal to the others, so an elimination that picks its pivots badly meets a 0.
BLOCKS = np.array([[1.0, 2.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]), LINE[1]
# Φᵀy is 0, so an iterative method starts at the answer.
NOTHING_TO_FIT = LINE[0], np.array([1.0, -2.0, 1.0])


@pin("normal_equations", systems("tall"), examples=[WHOLE_LINE, *SHORT_COLUMNS, BLOCKS, NOTHING_TO_FIT], cases=16)
def residual_is_orthogonal(student, reference, Phi, y):
    """The solution is the θ whose residual is orthogonal to every column."""
    expect_close(student.normal_equations(Phi, y), reference.normal_equations(Phi, y), rtol=1e-3)


@pin(
    "normal_equations",
    systems("stretched"),
    examples=[(np.array([[100.1, 100.2], [100.3, 100.9]]), np.array([1.0, 2.0]))],
    cases=8,
)
def nearly_dependent_columns(student, reference, Phi, y):
    """The solution stays accurate with a condition number in the hundreds."""
    expect_close(student.normal_equations(Phi, y), reference.normal_equations(Phi, y), rtol=1e-3)


@problems
def noisy_truths(dice):
    Phi, noise = systems("tall")(dice)
    return Phi, dice.numbers(Phi.shape[1]), noise


@invariant("normal_equations", noisy_truths(), cases=8)
def unbiased_over_mirrored_noise(student, reference, Phi, truth, noise):
    """The fits to Φθ + noise and to Φθ - noise average to the true θ."""
    answers = student.normal_equations(Phi, Phi @ truth + noise), student.normal_equations(Phi, Phi @ truth - noise)
    plus, minus = (as_array(theta, truth.shape) for theta in answers)
    expect_close(
        (plus + minus) / 2, truth, "the mean of the two fits", rtol=1e-3, atol=1e-3 * np.abs(plus).max() + 1e-4
    )


# svd_from_eigen


@problems
def hard_spectra(dice, repeated):
    """(A,), tall or wide, whose singular values are `repeated` or else far apart."""
    n, b = dice.size(2, 6), dice.size(2, 5)
    if not repeated:
        return (stretched(dice, n, b),)
    s = np.array([dice.positive(0.5, 10) for _ in range(min(n, b))])
    s[: dice.integer(2, len(s))] = s[0]
    return (with_singular_values(dice, n, b, s),)


def expect_svd(answer, A, singular_values):
    (n, b), r = A.shape, min(A.shape)
    U, s, Vt = as_list(answer, 3)
    U, s, Vt = as_array(U, (n, r), "U"), as_array(s, (r,), "s"), as_array(Vt, (r, b), "Vt")
    expect_close(s, singular_values, "s")
    expect_close(U.T @ U, np.eye(r), "UᵀU", atol=1e-3)
    expect_close(Vt @ Vt.T, np.eye(r), "VᵀV", atol=1e-3)
    expect_close(U * s @ Vt, A, "U diag(s) Vt", atol=2e-4 * singular_values[0])


@public("svd_from_eigen", any_of(matrices, "tall", "wide"), examples=[(np.diag([1.0, -2.0]),), (LINE[0],)])
def svd_examples(student, reference, A):
    """The singular values come largest first, and the three factors multiply back to A."""
    (n, b), r = A.shape, min(A.shape)
    U, s, Vt = as_list(student.svd_from_eigen(A), 3)
    U, s, Vt = as_array(U, (n, r), "U"), as_array(s, (r,), "s"), as_array(Vt, (r, b), "Vt")
    expect_close(s, reference.svd_from_eigen(A)[1], "s")
    expect_close(U * s @ Vt, A, "U diag(s) Vt", atol=2e-4 * s[0])


@pin("svd_from_eigen", matrices("tall"), examples=[(WHOLE_LINE[0],)], cases=12)
def svd_of_tall_matrix(student, reference, A):
    """For a tall or square A, the singular vectors are orthonormal and the factors multiply back to A."""
    expect_svd(student.svd_from_eigen(A), A, reference.svd_from_eigen(A)[1])


# Rounding lifts the zero eigenvalues of its AᵀA above a fixed cutoff.
LARGE_WIDE = 1e4 * np.array([[3.1, -1.7, 4.3, 0.9, -5.3, 2.9, 1.3], [2.3, 6.1, -0.7, 3.7, 1.9, -4.1, 5.9]])


@pin("svd_from_eigen", matrices("wide"), examples=[(WHOLE_LINE[0].T,), (LARGE_WIDE,)], cases=12)
def svd_of_wide_matrix(student, reference, A):
    """A wide A has only as many singular values as rows."""
    expect_svd(student.svd_from_eigen(A), A, reference.svd_from_eigen(A)[1])


@pin("svd_from_eigen", any_of(hard_spectra, True, False), examples=[(np.array([[3.0, -4.0], [4.0, 3.0]]),)], cases=20)
def svd_with_equal_or_distant_values(student, reference, A):
    """U and V still belong together when singular values are equal, or hundreds of times apart."""
    expect_svd(student.svd_from_eigen(A), A, reference.svd_from_eigen(A)[1])


# pseudo_inverse

ZEROS = np.zeros((2, 3))
TINY = 1e-14 * WHOLE_LINE[0]
# So that no seed lacks a kind: a tiny matrix, a huge singular one, and small singular values that count.
CUTOFFS = [TINY, 1e10 * np.arange(1.0, 10).reshape(3, 3), LINE[0] * [1, 2e-10], LINE[0] * [2e-7, 1]]
# ΦᵀΦ survives a short column, but not two columns that are nearly the same.
CUTOFFS.append(LINE[0] @ [[1, 1], [0, 3e-8]])


def expect_at_any_scale(answer, expected):
    expect_close(answer, expected, rtol=1e-3, atol=0)


@public(
    "pseudo_inverse",
    any_of(matrices, "tall", "singular", "wide"),
    examples=[(np.array([[0.0, 2.0], [1.0, 0.0]]),), (TWINS,), (TINY,)],
)
def pseudo_inverse_examples(student, reference, Phi):
    """Φ⁺ inverts Φ along every singular direction that counts, and is 0 on the rest."""
    expect_close(student.pseudo_inverse(Phi), reference.pseudo_inverse(Phi), rtol=1e-3)


@pin("pseudo_inverse", any_of(matrices, "tall", "wide"), examples=[(WHOLE_LINE[0],), (WHOLE_LINE[0].T,)], cases=16)
def inverse_at_full_rank(student, reference, Phi):
    """At full rank, Φ⁺ is (ΦᵀΦ)⁻¹Φᵀ for a tall Φ and Φᵀ(ΦΦᵀ)⁻¹ for a wide one."""
    expect_close(student.pseudo_inverse(Phi), reference.pseudo_inverse(Phi), rtol=1e-3)


@pin("pseudo_inverse", matrices("singular"), examples=[(ZEROS,)], cases=16)
def penrose_equations_hold(student, reference, Phi):
    """At any rank, ΦΦ⁺Φ = Φ and Φ⁺ΦΦ⁺ = Φ⁺, and both ΦΦ⁺ and Φ⁺Φ are symmetric."""
    inverse = as_array(student.pseudo_inverse(Phi), Phi.T.shape)
    left, right = Phi @ inverse, inverse @ Phi
    expect_close(left @ Phi, Phi, "ΦΦ⁺Φ", rtol=1e-2, atol=1e-3)
    expect_close(right @ inverse, inverse, "Φ⁺ΦΦ⁺", rtol=1e-2, atol=1e-4)
    expect_close(left.T, left, "the transpose of ΦΦ⁺", atol=2e-3)
    expect_close(right.T, right, "the transpose of Φ⁺Φ", atol=2e-3)


@pin("pseudo_inverse", any_of(matrices, "faint", "rescaled"), examples=[(Phi,) for Phi in CUTOFFS], cases=16)
def cutoff_is_relative(student, reference, Phi):
    """A singular value counts unless it is under 1e-12 of the largest, however large or small Φ is."""
    expect_at_any_scale(student.pseudo_inverse(Phi), reference.pseudo_inverse(Phi))


# min_norm_solution


@problems
def shuffled_longley(dice):
    """(Phi, y, theta) with the rows and columns in another order."""
    rows, columns = dice.permutation(16), dice.permutation(7)
    return longley.DESIGN[rows][:, columns], longley.EMPLOYED[rows], longley.CERTIFIED[columns]


@public(
    "min_norm_solution",
    any_of(systems, "singular", "wide", "tall"),
    examples=[(TWINS, np.array([1.0, 3.0])), (longley.DESIGN, longley.EMPLOYED)],
)
def min_norm_examples(student, reference, Phi, y):
    """The answer is the shortest of the best fits."""
    # The second example is Longley's data (1967), from NIST.
    expect_close(student.min_norm_solution(Phi, y), reference.min_norm_solution(Phi, y), rtol=1e-3)


@pin("min_norm_solution", any_of(systems, "wide", "tall"), examples=[WHOLE_LINE, (LINE[0].T, LINE[1][:2])], cases=16)
def shortest_fit_at_full_rank(student, reference, Phi, y):
    """A tall Φ has one best fit. A wide one has many exact fits, and the answer is the shortest."""
    expect_close(student.min_norm_solution(Phi, y), reference.min_norm_solution(Phi, y), rtol=1e-3)


@pin("min_norm_solution", systems("singular"), examples=[(ZEROS, np.ones(2))], cases=16)
def shortest_fit_below_full_rank(student, reference, Phi, y):
    """With dependent rows and columns, the answer fits best and has no part that Φ sends to 0."""
    expect_close(student.min_norm_solution(Phi, y), reference.min_norm_solution(Phi, y), rtol=1e-3)


@pin("min_norm_solution", any_of(systems, "faint", "rescaled"), examples=[(Phi, LINE[1]) for Phi in CUTOFFS], cases=8)
def shortest_fit_at_any_scale(student, reference, Phi, y):
    """A singular value counts unless it is under 1e-12 of the largest, however large or small Φ is."""
    expect_at_any_scale(student.min_norm_solution(Phi, y), reference.min_norm_solution(Phi, y))


@pin("min_norm_solution", shuffled_longley(), cases=4)
def six_digits_on_longley(student, reference, Phi, y, certified):
    """On Longley's data (1967), in any order, every weight has six digits of the value that NIST certifies."""
    ratios = as_array(student.min_norm_solution(Phi, y), (7,)) / certified
    expect_close(np.abs(ratios - 1).max(), 0.0, "the largest relative error of a weight", atol=5e-6)


# project_onto_vector and projection_matrix


@problems
def pairs(dice, unit=False):
    n = dice.size(2, 6)
    a, b = whole(dice, dice.numbers(n)), whole(dice, dice.numbers(n))
    dice.require(a @ a > 0.5 and abs(a @ b) > 0.1)
    return a / np.linalg.norm(a) if unit else a, b


@public("project_onto_vector", pairs(), examples=[(np.array([1.0, 1.0]), np.array([1.0, 0.0]))])
def shadow_examples(student, reference, a, b):
    """The projection is the multiple of a that is nearest to b."""
    expect_close(student.project_onto_vector(a, b), reference.project_onto_vector(a, b))


@pin("project_onto_vector", pairs(unit=True), cases=12)
def shadow_on_unit_vector(student, reference, a, b):
    """For ‖a‖ = 1 the projection is (aᵀb)a."""
    expect_close(student.project_onto_vector(a, b), reference.project_onto_vector(a, b))


@pin(
    "project_onto_vector",
    pairs(),
    examples=[
        (np.array(a), np.array(b)) for a, b in [([1, 2], [-3, 1]), ([1, 1], [2, -2]), ([0.15], [3.0]), ([1, 2], [0, 0])]
    ],
)
def remainder_is_perpendicular(student, reference, a, b):
    """Whatever the length of a, the projection lies along it and leaves a perpendicular remainder."""
    expect_close(student.project_onto_vector(a, b), reference.project_onto_vector(a, b))


@public("projection_matrix", any_of(matrices, "tall", "singular"), examples=[(LINE[0],), (TWINS,)])
def projector_examples(student, reference, Phi):
    """The matrix sends each vector to the nearest point in the span of the columns."""
    expect_close(student.projection_matrix(Phi), reference.projection_matrix(Phi), atol=3e-4)


@pin("projection_matrix", matrices("tall"), examples=[(WHOLE_LINE[0],)], cases=16)
def projector_for_independent_columns(student, reference, Phi):
    """With independent columns, it is Φ(ΦᵀΦ)⁻¹Φᵀ."""
    expect_close(student.projection_matrix(Phi), reference.projection_matrix(Phi), atol=3e-4)


@pin(
    "projection_matrix",
    matrices("singular"),
    examples=[(ZEROS,), (LINE[0].T,), (np.array([[1.0, 2.0, 0.0], [1.0, 2.0, 1.0], [1.0, 2.0, 3.0]]),)],
    cases=16,
)
def projector_for_dependent_columns(student, reference, Phi):
    """A column that depends on the others adds nothing to the range."""
    expect_close(student.projection_matrix(Phi), reference.projection_matrix(Phi), atol=3e-4)


@pin("projection_matrix", any_of(matrices, "faint", "rescaled"), examples=[(Phi,) for Phi in CUTOFFS], cases=8)
def projector_ignores_scale(student, reference, Phi):
    """Rescaling a column, or all of Φ, leaves the range as it was."""
    expect_close(student.projection_matrix(Phi), reference.projection_matrix(Phi), atol=3e-4)


@invariant("projection_matrix", any_of(matrices, "singular", "tall", "wide"), cases=12)
def projector_is_symmetric_and_idempotent(student, reference, Phi):
    """P is symmetric, P² = P, and its trace is the rank of Φ."""
    P = as_array(student.projection_matrix(Phi), (len(Phi), len(Phi)))
    expect_close(P.T, P, "Pᵀ", atol=2e-3)
    expect_close(P @ P, P, "P²", atol=2e-3)
    expect_close(np.trace(P), reference.rank(Phi), "the trace", atol=3e-3)


# subspace_least_squares


def projector(dice, b, slanted):
    """An orthogonal projector in halves and quarters, so that its products with whole numbers have exact ranks."""
    directions = np.eye(b)
    if slanted:
        pair = np.array([[1, 1], [1, -1]])
        block = np.kron(pair, pair) if b >= 4 and dice.chance(0.6) else pair
        directions[: len(block), : len(block)] = block
    chosen = directions[dice.permutation(b)][:, dice.permutation(b)[: dice.integer(1, b - 1)]]
    chosen *= np.array([[dice.choice([1, -1])] for _ in range(b)])
    P = chosen / np.sum(chosen**2, axis=0) @ chosen.T + 0.0
    dice.require(not slanted or np.triu(P, 1).any())
    return P if slanted else whole(dice, P)


@problems
def subspaces(dice, slanted=True, unique=True):
    """(Phi, y, P). Unless the fit is `unique`, Φ sends some direction of the subspace to 0."""
    b = dice.size(2 if unique else 3, 5)
    P = projector(dice, b, slanted)
    if unique:
        Phi = dice.integers(-3, 3, (dice.size(b, 8), b))
    else:
        rows = dice.integers(-2, 2, (dice.integer(1, max(1, round(np.trace(P)) - 1)), b))
        Phi = dice.integers(-2, 2, (dice.size(1, 5), len(rows))) @ rows
    y = whole(dice, dice.numbers(len(Phi)))
    s = np.linalg.svd(Phi @ P, compute_uv=False)
    dice.require((np.sum(s > 0.3) == round(np.trace(P))) == unique and not np.any((s > 1e-13) & (s <= 0.3)))
    dice.require(np.abs(y @ Phi @ P).max() > 0.1 and s[0] > 0.3 * np.linalg.norm(Phi))
    return Phi if dice.chance(0.25) else Phi.astype(float), y, P


@public("subspace_least_squares", subspaces(), examples=[(*LINE, np.full((2, 2), 0.5))])
def subspace_examples(student, reference, Phi, y, P):
    """The answer is the best fit among the θ with Pθ = θ."""
    # In the first example, that means θ₀ = θ₁.
    expect_close(student.subspace_least_squares(Phi, y, P), reference.subspace_least_squares(Phi, y, P), rtol=1e-3)


@pin("subspace_least_squares", subspaces(slanted=False), examples=[(*LINE, np.eye(2))], cases=8)
def some_weights_held_at_zero(student, reference, Phi, y, P):
    """A diagonal P holds some weights at 0, and the others are fitted without them."""
    expect_close(student.subspace_least_squares(Phi, y, P), reference.subspace_least_squares(Phi, y, P), rtol=1e-3)


@pin(
    "subspace_least_squares",
    subspaces(),
    examples=[(Phi, LINE[1], np.eye(2)) for Phi in CUTOFFS if Phi.shape[1] == 2],
    cases=12,
)
def best_fit_in_slanted_subspace(student, reference, Phi, y, P):
    """The answer lies in the subspace, and no other point of it fits better."""
    expect_close(student.subspace_least_squares(Phi, y, P), reference.subspace_least_squares(Phi, y, P), rtol=1e-3)


@pin("subspace_least_squares", subspaces(unique=False), cases=12)
def shortest_fit_in_subspace(student, reference, Phi, y, P):
    """When many points of the subspace fit equally well, the answer is the shortest."""
    expect_close(student.subspace_least_squares(Phi, y, P), reference.subspace_least_squares(Phi, y, P), rtol=1e-3)

"""Known wrong answers for least squares. Each docstring completes "This looks like: ..."."""

import numpy as np

from mlkata.authoring import mistake
from solutions.least_squares import min_norm_solution, pseudo_inverse


@mistake("squared_loss")
def half_left_out(Phi, y, theta):
    """leaving out the half. The loss here is ½‖Φθ - y‖²."""
    return np.sum((Phi @ theta - y) ** 2)


@mistake("squared_loss")
def errors_averaged(Phi, y, theta):
    """averaging the squared errors. This loss sums them."""
    return 0.5 * np.mean((Phi @ theta - y) ** 2)


@mistake("squared_loss")
def norm_not_squared(Phi, y, theta):
    """half the norm instead of half its square. `np.linalg.norm` has already taken a square root."""
    return 0.5 * np.linalg.norm(Phi @ theta - y)


@mistake("squared_loss_gradient")
def residual_reversed(Phi, y, theta):
    """Φᵀ(y - Φθ), which points downhill. The gradient is Φᵀ(Φθ - y)."""
    return Phi.T @ (y - Phi @ theta)


@mistake("squared_loss_gradient")
def gradient_doubled(Phi, y, theta):
    """the gradient of ‖Φθ - y‖². The half in the loss cancels the 2."""
    return 2 * Phi.T @ (Phi @ theta - y)


@mistake("squared_loss_gradient")
def gradient_averaged(Phi, y, theta):
    """dividing by n. This loss sums over the rows."""
    return Phi.T @ (Phi @ theta - y) / len(y)


@mistake("normal_equations")
def divided_entry_by_entry(Phi, y):
    """taking the reciprocal of each entry of ΦᵀΦ, which is not its inverse. Use `np.linalg.solve`."""
    return (1 / (Phi.T @ Phi)) @ Phi.T @ y


@mistake("normal_equations")
def columns_fitted_separately(Phi, y):
    """projecting y on each column alone, which is right only for orthogonal columns. Solve ΦᵀΦθ = Φᵀy."""
    return Phi.T @ y / np.sum(Phi**2, axis=0)


@mistake("normal_equations")
def vt_used_as_v(Phi, y):
    """using the third factor of `np.linalg.svd` as V. It is Vᵀ already, so transpose it."""
    U, s, V = np.linalg.svd(Phi.T @ Phi)
    return V @ np.diag(1 / s) @ U.T @ Phi.T @ y


@mistake("normal_equations")
def fitted_values_returned(Phi, y):
    """returning the fitted values Φθ. Return θ itself."""
    return Phi @ np.linalg.solve(Phi.T @ Phi, Phi.T @ y)


@mistake("normal_equations")
def small_determinant_taken_as_singular(Phi, y):
    """giving up when det(ΦᵀΦ) is small. Short columns make it small too, and Φ has full rank, so just solve."""
    if abs(np.linalg.det(Phi.T @ Phi)) < 1e-10:
        return np.zeros(Phi.shape[1])
    return np.linalg.solve(Phi.T @ Phi, Phi.T @ y)


def largest_eigenpairs(matrix, count):
    values, vectors = np.linalg.eigh(matrix)
    return values[::-1][:count], vectors[:, ::-1][:, :count]


@mistake("svd_from_eigen")
def two_unrelated_decompositions(A):
    """the notes' recipe, with U from AAᵀ and V from AᵀA. Their signs need not match, so take each u as Av/s."""
    values, V = largest_eigenpairs(A.T @ A, min(A.shape))
    _, U = largest_eigenpairs(A @ A.T, min(A.shape))
    return U, np.sqrt(values), V.T


@mistake("svd_from_eigen")
def square_root_forgotten(A):
    """using the eigenvalues of AᵀA as they are. The singular values are their square roots."""
    s, V = largest_eigenpairs(A.T @ A, min(A.shape))
    return A @ V / s, s, V.T


@mistake("svd_from_eigen")
def smallest_first(A):
    """keeping the order of `eigh`, which puts the smallest first. Reverse the values and the columns."""
    values, V = np.linalg.eigh(A.T @ A)
    s, V = np.sqrt(values[-min(A.shape) :]), V[:, -min(A.shape) :]
    return A @ V / s, s, V.T


@mistake("svd_from_eigen")
def v_not_transposed(A):
    """returning V. The third factor is Vᵀ, with the singular vectors as rows."""
    values, V = largest_eigenpairs(A.T @ A, min(A.shape))
    s = np.sqrt(values)
    return A @ V / s, s, V


@mistake("svd_from_eigen")
def left_and_right_exchanged(A):
    """taking U from AᵀA, which the notes call the left matrix. Its eigenvectors are V, and each u is Av/s."""
    values, U = largest_eigenpairs(A.T @ A, min(A.shape))
    s = np.sqrt(values)
    return U, s, (A @ U / s).T


@mistake("pseudo_inverse")
def outer_products_reversed(Phi):
    """the misprint Σ uvᵀ/s from the notes, which is the transpose. Φ⁺ is Σ vuᵀ/s."""
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    kept = s > 1e-12 * s.max()
    return (U[:, kept] / s[kept]) @ Vt[kept]


@mistake("pseudo_inverse")
def full_rank_assumed(Phi):
    """(ΦᵀΦ)⁻¹Φᵀ, which the notes offer for any Φ. It needs independent columns; otherwise use the SVD."""
    return np.linalg.inv(Phi.T @ Phi) @ Phi.T


@mistake("pseudo_inverse")
def rounding_noise_inverted(Phi):
    """inverting every s > 0. Rounding turns a zero into about 1e-16, so drop those under 1e-12 of the largest."""
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    kept = s > 0
    return (Vt[kept].T / s[kept]) @ U[:, kept].T


@mistake("pseudo_inverse")
def cutoff_is_absolute(Phi):
    """comparing s with a fixed number. The cutoff is 1e-12 times the largest singular value."""
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    kept = s > 1e-12
    return (Vt[kept].T / s[kept]) @ U[:, kept].T


@mistake("pseudo_inverse")
def every_value_inverted(Phi):
    """1/s for every singular value, as the notes omit the case s = 0. Φ⁺ is Σ vuᵀ/s over those above the cutoff."""
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return (Vt.T / s) @ U.T


@mistake("min_norm_solution")
def normal_equations_only(Phi, y):
    """solving ΦᵀΦθ = Φᵀy, which has no single solution when columns are dependent. Use Φ⁺y."""
    return np.linalg.solve(Phi.T @ Phi, Phi.T @ y)


@mistake("min_norm_solution")
def condition_squared(Phi, y):
    """losing small singular values, by forming ΦᵀΦ or by too high a cutoff. Work on Φ itself, and cut at 1e-12."""
    return pseudo_inverse(Phi.T @ Phi) @ Phi.T @ y


@mistake("min_norm_solution")
def cutoff_too_high(Phi, y):
    """dropping singular values that are small but real. Only those under 1e-12 of the largest count as 0."""
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    kept = s > 1e-8 * s.max()
    return Vt[kept].T @ (U[:, kept].T @ y / s[kept])


@mistake("project_onto_vector")
def inner_product_for_outer(a, b):
    """the misprint aᵀa/aᵀa from the notes, which is 1. The projector is aaᵀ/aᵀa; `a @ a.T` on 1-D arrays is not aaᵀ."""
    projector = (a @ a.T) / (a.T @ a)
    return projector * b


@mistake("project_onto_vector")
def divided_by_length(a, b):
    """dividing by ‖a‖. The vector a occurs twice above the line, so divide by ‖a‖² = aᵀa."""
    return (a @ b) / np.linalg.norm(a) * a


@mistake("project_onto_vector")
def roles_swapped(a, b):
    """projecting a on b. The answer is a multiple of a."""
    return (a @ b) / (b @ b) * b


@mistake("project_onto_vector")
def coefficient_returned(a, b):
    """returning the number aᵀb/aᵀa. The projection is that number times a."""
    return (a @ b) / (a @ a)


@mistake("projection_matrix")
def projects_onto_rows(Phi):
    """Φ⁺Φ, which projects onto the span of the rows. For the columns it is ΦΦ⁺."""
    return pseudo_inverse(Phi) @ Phi


@mistake("projection_matrix")
def independent_columns_assumed(Phi):
    """Φ(ΦᵀΦ)⁻¹Φᵀ, which needs independent columns. ΦΦ⁺ works at any rank."""
    return Phi @ np.linalg.inv(Phi.T @ Phi) @ Phi.T


@mistake("projection_matrix")
def every_direction_kept(Phi):
    """UUᵀ with all of U. The vectors whose singular value is 0 lie outside the range, so drop them."""
    U, _, _ = np.linalg.svd(Phi, full_matrices=False)
    return U @ U.T


@mistake("subspace_least_squares")
def projected_afterwards(Phi, y, P):
    """projecting the unconstrained solution. The nearest θ is not the best fit; solve with ΦP as the design."""
    return P @ min_norm_solution(Phi, y)


@mistake("subspace_least_squares")
def constraint_ignored(Phi, y, P):
    """plain least squares, with P unused. Solve with ΦP as the design."""
    return min_norm_solution(Phi, y)


@mistake("subspace_least_squares")
def constraint_as_extra_rows(Phi, y, P):
    """adding (I - P)θ = 0 as extra rows, which only penalises leaving the subspace. Solve with ΦP as the design."""
    rows = np.vstack([Phi, np.eye(len(P)) - P])
    return min_norm_solution(rows, np.concatenate([y, np.zeros(len(P))]))


@mistake("subspace_least_squares")
def normal_equations_in_subspace(Phi, y, P):
    """losing small singular values, by forming PΦᵀΦP or by too high a cutoff. Solve with ΦP, and cut at 1e-12."""
    return pseudo_inverse(P @ Phi.T @ Phi @ P) @ P @ Phi.T @ y

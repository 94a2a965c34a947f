"""The lasso and its relatives as non-negative least squares, which an active-set method solves exactly."""

import math

import numpy as np


def lp_norm(theta: np.ndarray, p: float) -> float:
    sizes = [abs(float(entry)) for entry in theta if entry != 0]
    if p == 0 or not sizes:
        return float(len(sizes))
    largest = max(sizes)
    return largest * math.fsum((size / largest) ** p for size in sizes) ** (1 / p)


def soft_threshold(z: np.ndarray, lam: float) -> np.ndarray:
    return z - np.minimum(np.maximum(z, -lam), lam)


def lasso_objective(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> float:
    distance = math.dist(np.dot(Phi, theta), y)
    return distance * distance / 2 + lam * float(np.sign(theta) @ theta)


def elastic_net_objective(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float, tau: float) -> float:
    return lasso_objective(Phi, y, theta, lam * (1 - tau)) + lam * tau * float(theta @ theta) / 2


def lasso_lambda_max(Phi: np.ndarray, y: np.ndarray) -> float:
    """The steepest fall of the error along any axis, in either direction."""
    return float(np.max(y @ np.hstack([Phi, -Phi])))


def lasso_reweighted_step(Phi: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> np.ndarray:
    """Ordinary ridge on columns scaled by √|θ|."""
    roots = np.sqrt(np.abs(theta))
    U, s, Vt = np.linalg.svd(Phi * roots, full_matrices=False)
    return roots * (Vt.T @ (s / (s**2 + lam) * (U.T @ y)))


def _non_negative_fit(E: np.ndarray) -> np.ndarray:
    """The u ≥ 0 that brings Eu nearest to (0, ..., 0, 1), by Lawson and Hanson's active-set method."""
    target = np.eye(len(E))[-1]
    u = np.zeros(E.shape[1])
    for _ in range(10 * len(u)):
        pulls = np.where(u > 0, 0, E.T @ (target - E @ u))
        if pulls.max() <= 1e-11:
            break
        free = u > 0
        free[np.argmax(pulls)] = True
        while True:
            trial = np.zeros(len(u))
            trial[free] = np.linalg.lstsq(E[:, free], target)[0]
            blocked = np.flatnonzero(trial < 0)
            if not len(blocked):
                break
            shares = u[blocked] / (u[blocked] - trial[blocked])
            u = np.maximum(u + shares.min() * (trial - u), 0)
            first = blocked[np.argmin(shares)]
            u[first], free[first] = 0, False
        u = trial
    return u


def lasso(Phi: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """The fit is the shortest vector that leaves every |φᵀr| ≤ λ, and θ holds that problem's multipliers."""
    signed = np.hstack([Phi, -Phi])
    y_unit, column_unit = np.linalg.norm(y) or 1.0, np.linalg.norm(Phi) or 1.0
    excess = (y @ signed - lam) / (y_unit * column_unit)
    u = _non_negative_fit(np.vstack([signed / column_unit, excess]))
    up, down = np.split(u / (1 - excess @ u), 2)
    return (up - down) * y_unit / column_unit


def constrained_lasso(Phi: np.ndarray, y: np.ndarray, R: float) -> np.ndarray:
    """The fit is the point nearest to y among the weighted means of the points ±Rφ."""
    corners = R * np.hstack([Phi, -Phi]) - y[:, None]
    u = _non_negative_fit(np.vstack([corners / np.linalg.norm(corners), np.ones(corners.shape[1])]))
    up, down = np.split(u / u.sum(), 2)
    return R * (up - down)


def elastic_net(Phi: np.ndarray, y: np.ndarray, lam: float, tau: float) -> np.ndarray:
    """The squared penalty is the error of extra rows whose targets are 0, and a lasso remains."""
    b = Phi.shape[1]
    return lasso(np.vstack([Phi, np.sqrt(lam * tau) * np.eye(b)]), np.concatenate([y, np.zeros(b)]), lam * (1 - tau))

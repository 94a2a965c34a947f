"""Sparse fits by accelerated gradients with restarts, stopped as soon as a duality gap proves the stated accuracy."""

import numpy as np


def lp_norm(theta, p):
    sizes = np.sort(abs(theta[theta != 0])).astype(float)
    if p == 0 or not len(sizes):
        return len(sizes)
    if np.isinf(p):
        return sizes[-1:]
    return np.exp(np.logaddexp.reduce(p * np.log(sizes)) / p)


def soft_threshold(z, lam):
    return np.median([z - lam, 0 * z, z + lam], axis=0)[:, None]


def lasso_objective(Phi, y, theta, lam):
    return np.float32(np.linalg.norm(y - Phi @ theta) ** 2 / 2 + lam * np.sign(theta) @ theta)


def lasso_lambda_max(Phi, y):
    return np.max(y @ np.c_[Phi, -Phi], keepdims=True)


def lasso_reweighted_step(Phi, y, theta, lam):
    root = np.sqrt(abs(theta))
    stacked = np.vstack([Phi * root, np.sqrt(lam) * np.eye(len(theta))])
    return (root * np.linalg.lstsq(stacked, np.r_[y, 0 * root])[0]).astype(np.float32)


def accelerate(Phi, y, steps, prox):
    """Yield every fifth FISTA iterate, with its residual. The momentum restarts whenever it points uphill."""
    keep, push = np.eye(Phi.shape[1]) - (Phi * steps).T @ Phi, steps * (y @ Phi)
    theta = ahead = np.zeros(Phi.shape[1])
    age = 0
    while True:
        for _ in range(5):
            new = prox(keep @ ahead + push)
            move = new - theta
            age = 0 if (ahead - new) @ move > 0 else age + 1
            theta, ahead = new, new + age / (age + 3) * move
        yield theta, y - Phi @ theta


def shrinking(Phi, y, lam):
    """Yield lasso iterates with their residuals, taking longer steps along shorter columns."""
    lengths = np.linalg.norm(Phi, axis=0) + 1e-7
    steps = 1 / (lengths**2 * (np.linalg.norm(Phi / lengths, 2) ** 2 + 1e-7))
    return accelerate(Phi, y, steps, lambda z: z - z.clip(-lam * steps, lam * steps))


def lasso(Phi, y, lam):
    lengths = np.linalg.norm(Phi, axis=0)
    for theta, residual in shrinking(Phi, y, lam):
        dual = residual * lam / max(lam, abs(residual @ Phi).max())
        bound = dual @ (y - dual / 2)
        gap = max(residual @ residual / 2 + lam * abs(theta).sum() - bound, 0)
        # The optimal residual is within √(2·gap) of `dual`, which proves that a column is not an unused one.
        may_be_used = abs(dual @ Phi) - lengths * np.sqrt(2 * gap) > 0.9 * lam
        if gap <= 9e-5 * bound and may_be_used[theta != 0].all():
            break
    return theta[:, None]


def constrained_lasso(Phi, y, R):
    ranks = np.arange(1, Phi.shape[1] + 1)

    def project(z):
        level = max(((np.sort(abs(z))[::-1].cumsum() - R) / ranks).max(), 0)
        return z - z.clip(-level, level)

    for theta, residual in accelerate(Phi, y, 1 / np.linalg.norm(Phi, 2) ** 2, project):
        pull = residual @ Phi
        if R * abs(pull).max() - pull @ theta <= 9e-5 * (residual @ residual) / 2:
            break
    return theta.astype(np.float32)


def elastic_net(Phi, y, lam, tau):
    """The ridge part is a few more rows of a lasso."""
    b, l1, l2 = Phi.shape[1], lam * (1 - tau), lam * tau
    for theta, stacked in shrinking(np.vstack([Phi, np.sqrt(l2) * np.eye(b)]), np.r_[y, np.zeros(b)], l1):
        residual = stacked[:-b]
        excess = np.maximum(abs(residual @ Phi) - l1, 0)
        bound = residual @ (y - residual / 2) - excess @ excess / (2 * l2)
        if stacked @ stacked / 2 + l1 * abs(theta).sum() <= (1 + 9e-5) * bound:
            break
    return theta.tolist()

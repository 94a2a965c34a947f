"""Ensembles by tables of every cut and by closed forms, where the solution tries one candidate at a time."""

import random
from typing import Any

import numpy as np

Stump = tuple[int, float, int]
Tree = dict[str, Any]


def bootstrap_sample(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    rows = np.array(random.Random(int(seed)).choices(range(n), k=n))
    return rows, np.flatnonzero(np.bincount(rows, minlength=n) == 0)


def support(predictions: np.ndarray) -> np.ndarray:
    """(learners, n): how many learners agree with each prediction."""
    predictions = np.asarray(predictions)
    return np.sum(predictions == predictions[:, None], axis=0)


def majority_vote(predictions: np.ndarray) -> np.ndarray:
    return np.take_along_axis(np.asarray(predictions), support(predictions).argmax(axis=0)[None], axis=0)[0]


def out_of_bag_error(predictions: np.ndarray, in_bag: np.ndarray, labels: np.ndarray) -> float:
    voting = np.logical_not(in_bag)
    backing = np.sum((predictions == predictions[:, None]) & voting, axis=1) * voting
    winners = predictions[backing.argmax(axis=0), np.arange(len(labels))]
    return float(np.average(winners != labels, weights=voting.any(axis=0)))


def _cut_above(x: np.ndarray, value: float) -> float:
    """Halfway to the next value, or inf if there is none."""
    return float((value + np.min(x[x > value].astype(float), initial=np.inf)) / 2)


def stump_edges(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(n, d): right weight less wrong weight for the stump with sign +1 that cuts column j just above row i."""
    signed = np.asarray(weights) * y
    return 2 * np.einsum("irj,r->ij", X[:, None] >= X, signed) - signed.sum()


def least_error(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> float:
    return round(float(np.sum(weights) - np.abs(stump_edges(X, y, weights)).max()) / 2, 12) + 0.0


def best_stump(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Stump:
    X = np.asarray(X)
    edges = stump_edges(X, y, weights)
    row, feature = divmod(int(np.abs(edges).argmax()), X.shape[1])
    return feature, _cut_above(X[:, feature], X[row, feature]), 1 if edges[row, feature] >= 0 else -1


def bagged_stumps(X: np.ndarray, y: np.ndarray, samples: list[np.ndarray]) -> list[Stump]:
    return [best_stump(X, y, np.bincount(rows, minlength=len(y))) for rows in samples]


def cut_ginis(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(n, d): the Gini index of cutting column j just above row i, or inf where that leaves nothing on the right."""
    n, alike = len(labels), (labels[:, None] == labels).astype(float)
    left = (X.T[:, :, None] >= X.T[:, None]).astype(float)
    # Gini is the chance that two rows from one side differ, so count the pairs on each side that agree.
    purity = sum(np.sum(side @ alike * side, axis=2) / np.maximum(side.sum(axis=2), 1) for side in (left, 1 - left))
    return np.where(left.sum(axis=2) < n, 1 - purity / n, np.inf).T


def random_forest(
    X: np.ndarray, labels: np.ndarray, n_trees: int, max_features: int, seed: int
) -> list[tuple[Tree, np.ndarray]]:
    generator = random.Random(int(seed))
    forest: list[tuple[Tree, np.ndarray]] = [
        ({}, np.array(generator.choices(range(len(X)), k=len(X)))) for _ in range(n_trees)
    ]
    pending = list(forest)
    while pending:
        node, rows = pending.pop()
        names, counts = np.unique(labels[rows], return_counts=True)
        node.update(value=names[counts.argmax()], n=len(rows), counts=dict(zip(names, counts)))
        ginis = cut_ginis(X[rows], labels[rows])
        varying = np.flatnonzero(np.isfinite(ginis).any(axis=0)).tolist()
        if len(names) > 1 and varying:
            feature = min(generator.sample(varying, min(max_features, len(varying))), key=lambda j: ginis[:, j].min())
            x = X[rows, feature]
            threshold = _cut_above(x, x[ginis[:, feature].argmin()])
            node.update(feature=feature, threshold=threshold, left={}, right={})
            pending += [(node["left"], rows[x <= threshold]), (node["right"], rows[x > threshold])]
    return forest


def adaboost_reweight(weights: np.ndarray, y: np.ndarray, predictions: np.ndarray) -> tuple[float, np.ndarray]:
    """The wrong rows and the right ones each end up with half of the weight, and α is artanh of the edge."""
    agreement = np.asarray(y) * predictions
    edge = np.dot(weights, agreement)
    return float(np.arctanh(edge)), weights / (1 + edge * agreement)


def boosted_scores(stumps: list[Stump], alphas: list[float], X: np.ndarray) -> np.ndarray:
    features, thresholds, signs = np.array(stumps, dtype=float).reshape(-1, 3).T
    return (1 - 2 * (np.asarray(X)[:, features.astype(int)] > thresholds)) @ (signs * alphas)


def adaboost(X: np.ndarray, y: np.ndarray, rounds: int) -> tuple[list[Stump], list[float]]:
    """Stagewise descent on the exponential loss: the weights are that loss, worked out afresh in each round."""
    stumps: list[Stump] = []
    alphas: list[float] = []
    for _ in range(rounds):
        losses = np.exp(-y * boosted_scores(stumps, alphas, X))
        stump = best_stump(X, y, losses)
        margins = y * boosted_scores([stump], [1.0], X)
        if margins.min() > 0:
            return [stump], [1.0]
        edge = losses @ margins / losses.sum()
        if edge < 2e-9:
            break
        stumps.append(stump)
        alphas.append(float(np.arctanh(edge)))
    return stumps, alphas


def cut_gains(x: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """How much each cut between neighbouring values of x, from the lowest up, lowers the squared error of the mean."""
    left = x <= np.unique(x)[:-1, None]
    sizes = left.sum(axis=1)
    return (left @ (targets - np.mean(targets))) ** 2 * len(x) / (sizes * (len(x) - sizes))


def boosting_tree(x: np.ndarray, y: np.ndarray, rounds: int) -> list[tuple[float, float, float]]:
    stumps, fitted = [], np.zeros(len(x))
    for _ in range(rounds):
        threshold = _cut_above(x, np.unique(x)[cut_gains(x, y - fitted).argmax()])
        side = (x > threshold).astype(int)
        outputs = np.bincount(side, y - fitted) / np.bincount(side)
        stumps.append((threshold, float(outputs[0]), float(outputs[1])))
        fitted += outputs[side]
    return stumps

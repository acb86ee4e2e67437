"""How near vectors of features lie to one another, and shares that follow from that."""

import numpy as np

from vr_bridge.body.arrays import Floats, Ints


def squared_distances(points: Floats, others: Floats) -> Floats:
    """[N, D] and [M, D] -> [N, M]."""
    squares: Floats = np.vecdot(points, points)[:, None] - 2 * points @ others.T + np.vecdot(others, others)
    return np.maximum(squares, 0)


def nearest(points: Floats, others: Floats) -> Ints:
    """[N]: for each of the points, its nearest among the others."""
    indices: Ints = squared_distances(points, others).argmin(1)
    return indices


def nearest_stranger(points: Floats, groups: Ints) -> Floats:
    """[N]: how far each point lies from the nearest of another group; infinite if there is none."""
    apart: Floats = np.sqrt(np.where(groups[:, None] == groups, np.inf, squared_distances(points, points)).min(1))
    return apart


def softmax(scores: Floats) -> Floats:
    """Shares that add up to 1 along the last axis, for scores that are log odds."""
    shares: Floats = np.exp(scores - scores.max(-1, keepdims=True))
    shares /= shares.sum(-1, keepdims=True)
    return shares

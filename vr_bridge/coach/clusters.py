"""Clustering poses: a self-organising map, which ends as k-means."""

import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.body.nearness import nearest, squared_distances

_ROUNDS = 20
_MOST_POINTS = 6000


def organise(points: Floats, nodes: Floats, columns: int, radius: float) -> Floats:
    """Batch training of the `nodes`, which lie on a grid. Its neighbourhood shrinks from `radius` to nothing."""
    points = points[:: 1 + len(points) // _MOST_POINTS]
    grid = np.stack(np.divmod(np.arange(len(nodes)), columns), 1).astype(np.float32)
    apart = squared_distances(grid, grid)
    for width in np.geomspace(radius, 0.2, _ROUNDS, dtype=np.float32):
        pull = np.exp(-np.minimum(apart / (2 * width**2), 30))[:, nearest(points, nodes)]
        nodes = pull @ points / pull.sum(1, keepdims=True)
    return nodes
